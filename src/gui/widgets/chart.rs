//! A [`Chart`] in the window.

use eframe::egui::{Align2, Color32, FontId, Label, RichText, Sense, Shape, TextStyle, Ui, vec2};
use egui_plot::{Arrows, FilledArea, GridInput, GridMark, Line, LineStyle, MarkerShape, Plot, PlotUi, Points, Polygon};

use super::card_with;
use crate::exchange::svg;
use crate::gui::Workspace;
use crate::gui::theme::{self, CHART_HEIGHT, GAP};
use crate::view::{Chart, Ink, Series, Stroke, tick_text, ticks};

/// Shows the chart in a card, with a button that saves it.
pub fn chart(ui: &mut Ui, chart: &Chart, workspace: &mut Workspace) {
    chart_with(ui, chart, workspace, |_| {});
}

/// The same, with something to say below the chart.
pub fn chart_with(ui: &mut Ui, chart: &Chart, workspace: &mut Workspace, below: impl FnOnce(&mut Ui)) {
    show(ui, chart, workspace, &mut [], below);
}

/// A chart in which the nearest of the `handles` follows a click or a drag. Returns whether one moved.
///
/// The chart draws the handles itself, as any other series.
pub fn draggable_chart(
    ui: &mut Ui,
    chart: &Chart,
    workspace: &mut Workspace,
    handles: &mut [[f64; 2]],
    hint: &str,
) -> bool {
    let before = handles.to_vec();
    show(ui, chart, workspace, handles, |ui| _ = ui.weak(hint));
    before != handles
}

/// While a handle is held, the axes stand still, or it would run away from the pointer.
fn drag(plot: &mut PlotUi<'_>, handles: &mut [[f64; 2]]) {
    let (ctx, response) = (plot.ctx().clone(), plot.response().clone());
    let is_held = response.is_pointer_button_down_on() || response.clicked();
    plot.set_auto_bounds(!is_held);
    let Some(pointer) = response.interact_pointer_pos().filter(|_| is_held) else {
        return ctx.data_mut(|data| data.remove::<usize>(response.id));
    };
    let distance = |index: &usize| plot.screen_from_plot(handles[*index].into()).distance(pointer);
    let nearest = (0..handles.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    let held = ctx.data_mut(|data| *data.get_temp_mut_or(response.id, nearest));
    let place = plot.plot_from_screen(response.rect.clamp(pointer));
    handles.get_mut(held).into_iter().for_each(|handle| *handle = [place.x, place.y]);
}

fn show(ui: &mut Ui, chart: &Chart, workspace: &mut Workspace, handles: &mut [[f64; 2]], below: impl FnOnce(&mut Ui)) {
    let save = |ui: &mut Ui| {
        if ui.small_button("Save").on_hover_text("Save this plot as SVG").clicked() {
            let picture = svg::render(chart, &workspace.provenance());
            workspace.ask_to_save(&chart.title, "svg", picture.into_bytes());
        }
    };
    card_with(ui, &chart.title, save, |ui| {
        let colours: Vec<Color32> = chart.series.iter().map(|series| theme::ink(ui, series.ink)).collect();
        // The wheel scrolls the page; Ctrl and the wheel zoom, and a double click goes back.
        let mut plot = Plot::new("plot")
            .height(CHART_HEIGHT)
            .allow_scroll(false)
            .allow_drag(handles.is_empty())
            .x_grid_spacer(grid)
            .y_grid_spacer(grid)
            .grid_fade(0.0)
            .grid_color(theme::colours(ui).line)
            .y_axis_min_width(30.0)
            .x_axis_formatter(|mark, _| tick_label(mark))
            .y_axis_formatter(|mark, _| tick_label(mark))
            .x_axis_label(RichText::new(&chart.x_label).small())
            .y_axis_label(RichText::new(&chart.y_label).small());
        if chart.equal_axes {
            plot = plot.data_aspect(1.0).height((0.62 * ui.available_width()).clamp(CHART_HEIGHT, 2.0 * CHART_HEIGHT));
        }
        plot.show(ui, |plot| {
            chart.series.iter().zip(&colours).for_each(|(series, &colour)| draw(plot, series, colour));
            if !handles.is_empty() {
                drag(plot, handles);
            }
        });
        legend(ui, chart);
        below(ui);
    });
}

fn grid(input: GridInput) -> Vec<GridMark> {
    let (step, values) = ticks(input.bounds.0, input.bounds.1);
    // The plot fades the labels of marks that it thinks are close, so they claim a larger step.
    values.map(|value| GridMark { value, step_size: step * 2.0 }).collect()
}

fn tick_label(mark: GridMark) -> String {
    tick_text(mark.value, mark.step_size / 2.0)
}

fn draw(plot: &mut PlotUi<'_>, series: &Series, colour: Color32) {
    let (name, points) = (series.name.clone(), series.points.clone());
    let style = series.ink.dash().map_or(LineStyle::Solid, |length| LineStyle::Dashed { length });
    match &series.stroke {
        Stroke::Line => plot.line(Line::new(name, points).color(colour).style(style).width(1.8)),
        Stroke::Thin => plot.line(Line::new(name, points).color(colour).style(style).width(0.9)),
        Stroke::Markers => plot.points(Points::new(name, points).color(colour).shape(marker(series.ink).0).radius(3.5)),
        Stroke::Crosses => plot.points(Points::new(name, points).color(colour).shape(MarkerShape::Cross).radius(5.0)),
        Stroke::Specks => plot.points(Points::new(name, points).color(colour).radius(1.3)),
        Stroke::Arrows => {
            let ends = |first: usize| points.iter().skip(first).step_by(2).copied().collect::<Vec<_>>();
            plot.arrows(Arrows::new(name, ends(0), ends(1)).color(colour));
        }
        Stroke::Area => {
            plot.polygon(Polygon::new(name, points).fill_color(colour.gamma_multiply(0.15)).stroke((0.0, colour)))
        }
        Stroke::Band(reach) => {
            let xs: Vec<f64> = points.iter().map(|[x, _]| *x).collect();
            let edge = |sign: f64| points.iter().zip(reach).map(|([_, y], reach)| y + sign * reach).collect::<Vec<_>>();
            plot.add(FilledArea::new(name, &xs, &edge(-1.0), &edge(1.0)).fill_color(colour.gamma_multiply(0.2)));
        }
    }
}

fn marker(ink: Ink) -> (MarkerShape, &'static str) {
    match ink {
        Ink::Green => (MarkerShape::Square, "■"),
        Ink::Blue => (MarkerShape::Up, "▲"),
        Ink::Accent => (MarkerShape::Diamond, "◆"),
        _ => (MarkerShape::Circle, "●"),
    }
}

/// Below the plot, where it hides no data, with each series' dashes and marker.
fn legend(ui: &mut Ui, chart: &Chart) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(GAP / 2.0, 0.0);
        let mut seen: Vec<&str> = Vec::new();
        for name in chart.series.iter().map(|series| series.name.as_str()) {
            if seen.contains(&name) {
                continue;
            }
            seen.push(name);
            // A sample and its name stay on one line.
            let width = ui
                .painter()
                .layout_no_wrap(name.into(), TextStyle::Small.resolve(ui.style()), Color32::PLACEHOLDER)
                .size()
                .x;
            if ui.available_size_before_wrap().x < width + 26.0 + GAP {
                ui.end_row();
            }
            let (sample, _) = ui.allocate_exact_size(vec2(26.0, 14.0), Sense::hover());
            for series in chart.series.iter().filter(|series| series.name == name) {
                let colour = theme::ink(ui, series.ink);
                let ends = [sample.left_center(), sample.right_center()];
                let glyph = |text: &str| {
                    let font = FontId::monospace(13.0);
                    ui.painter().text(sample.center(), Align2::CENTER_CENTER, text, font, colour);
                };
                match series.stroke {
                    Stroke::Markers => glyph(marker(series.ink).1),
                    Stroke::Crosses => glyph("×"),
                    Stroke::Specks => glyph("·"),
                    Stroke::Arrows => glyph("→"),
                    Stroke::Band(_) | Stroke::Area => {
                        _ = ui.painter().rect_filled(sample, 2.0, colour.gamma_multiply(0.2))
                    }
                    Stroke::Line | Stroke::Thin => {
                        let dash = series.ink.dash().unwrap_or(sample.width());
                        ui.painter().extend(Shape::dashed_line(&ends, (1.6, colour), dash, dash * 0.6));
                    }
                }
            }
            ui.add(Label::new(RichText::new(name).small()).extend());
            ui.add_space(GAP);
        }
    });
}

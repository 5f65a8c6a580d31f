//! A profile as one HTML page that needs no other file.

use crate::colour::Observer;
use crate::display::Spectra;
use crate::display::checks::Assumption;
use crate::exchange::svg::{self, escape};
use crate::profile::Profile;
use crate::view::methods::Background;
use crate::view::{Chart, Table, checks, display as view, methods};

/// The rows of spectra that fit on a printed page.
const ROWS_PER_PAGE: usize = 51;

pub fn render(profile: &Profile, observer: &Observer, background: Background) -> String {
    let (model, caption) = (&profile.model, view::caption(profile));
    let figure = |chart: &Chart| format!("<figure>{}</figure>", svg::render(chart, &caption));
    let mut charts = vec![view::curves(profile), view::residuals(profile)];
    charts.extend(
        model
            .spectra()
            .iter()
            .flat_map(|spectra| [view::spectra(spectra, profile.unit_of_light()), view::gamut(model, spectra)]),
    );
    let matrices = match model.cone_matrix(observer) {
        Ok(matrix) => in_pairs(view::matrices(profile, &matrix, observer).iter().map(table)),
        Err(error) => paragraph("label", &error.to_string()),
    };
    let verdict = profile.verdict().map_or("none was measured".into(), |verdict| {
        format!("{verdict} ({} of {} measured)", profile.checks.len(), Assumption::ALL.len())
    });
    let cost = "A cost is the worst error on any cone in a 10% L, 10% M or 50% S stimulus. A point is 1% of contrast.";
    let body = [
        format!("<h1>Calibration of {}</h1>", escape(profile.name())),
        paragraph("weak", &format!("{caption}. Fitted by {}. Checks: {verdict}.", profile.fitted_by)),
        profile.labels().iter().map(|warning| paragraph("label", warning)).collect(),
        "<h2>Methods</h2>".into(),
        paragraph("methods", &methods::paragraph(profile, observer, background)),
        paragraph("weak", methods::LEFT_TO_THE_AUTHOR),
        "<h2>Conditions</h2>".into(),
        table(&Table { title: String::new(), ..view::conditions(profile) }),
        "<h2>The model</h2>".into(),
        in_pairs(view::overview(profile).iter().map(table)),
        matrices,
        in_pairs(charts.iter().map(figure)),
        "<h2>Checks</h2>".into(),
        paragraph("weak", cost),
        Assumption::ALL.map(|assumption| check(profile, assumption, figure)).concat(),
        table(&view::left_out(&profile.readings)),
        model.spectra().map(|spectra| tabulated(profile, spectra, background)).unwrap_or_default(),
    ];
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <title>{}</title>\n<style>\n{}</style></head>\n<body>\n{}\n</body></html>\n",
        escape(&caption),
        include_str!("report.css"),
        body.join("\n")
    )
}

fn paragraph(class: &str, text: &str) -> String {
    format!(r#"<p class="{class}">{}</p>"#, escape(text))
}

/// Rows of two, which a page break never cuts.
fn in_pairs(blocks: impl Iterator<Item = String>) -> String {
    let blocks: Vec<String> = blocks.collect();
    blocks.chunks(2).map(|pair| format!(r#"<div class="pair">{}</div>"#, pair.concat())).collect()
}

fn table(table: &Table) -> String {
    if table.rows.is_empty() {
        return String::new();
    }
    let cells = |tag: &str, cells: &[String]| -> String {
        cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell))).collect()
    };
    let (class, head) = match &table.header[..] {
        [] => ("facts", String::new()),
        header => ("figures", format!("<thead><tr>{}</tr></thead>", cells("th", header))),
    };
    let rows: String = table
        .rows
        .iter()
        .map(|row| format!("<tr>{}{}</tr>\n", cells("th", &row[..1]), cells("td", &row[1..])))
        .collect();
    format!(r#"<table class="{class}"><caption>{}</caption>{head}<tbody>{rows}</tbody></table>"#, escape(&table.title))
}

fn check(profile: &Profile, assumption: Assumption, figure: impl Fn(&Chart) -> String) -> String {
    let about = assumption.about();
    let (verdict, lines, plot) = match profile.check(assumption) {
        Some(check) => (
            format!(r#"<span class="{}">{}</span>"#, check.verdict, check.verdict.to_string().to_uppercase()),
            vec![format!("{}.", check.account()), format!("Costs {}.", checks::cost(check)), check.advice().into()],
            figure(&checks::chart(check, profile.unit_of_light())),
        ),
        None => ("no verdict".into(), vec![format!("{}.", checks::not_measured(assumption))], String::new()),
    };
    let lines: String = lines.iter().map(|line| paragraph("finding", line)).collect();
    let claim = paragraph("weak", about.claim);
    format!(r#"<section class="check"><div><h3>{}: {verdict}</h3>{claim}{lines}</div>{plot}</section>"#, about.title)
}

fn tabulated(profile: &Profile, spectra: &Spectra, background: Background) -> String {
    let background = profile.model.light_of(spectra, profile.model.intensities(background.levels()));
    let [red, green, blue] = &spectra.guns;
    let wavelengths: Vec<f64> = red.samples().map(|(nm, _)| nm).collect();
    let columns = wavelengths.len().div_ceil(2 * ROWS_PER_PAGE) * 2;
    let column = |wavelengths: &[f64]| {
        let mut part = Table::new("", &["nm", "red", "green", "blue", "ambient", "backgr."]);
        for &nm in wavelengths {
            let lights = [red, green, blue, &spectra.ambient, &background];
            part.row(((nm * 100.0).round() / 100.0).to_string(), lights.map(|it| format!("{:.4}", it.at(nm) * 1000.0)));
        }
        table(&part)
    };
    format!(
        r#"<h2>{}, in {}</h2><div class="spectra">{}</div>"#,
        if spectra.borrowed.is_some() { "Borrowed spectra" } else { "Spectra" },
        if profile.is_relative() { "an arbitrary unit" } else { "mW/(sr m² nm)" },
        in_pairs(wavelengths.chunks(wavelengths.len().div_ceil(columns)).map(column))
    )
}

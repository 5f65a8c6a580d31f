//! Draws a scene in whole pixels, whatever the scale factor.

use eframe::egui::{
    self, Align2, Color32, ColorImage, FontId, LayerId, Mesh, Painter, Pos2, Rect, Stroke, TextureHandle,
    TextureOptions, Vec2, pos2, vec2,
};

use crate::display::{Depth, Fill, Levels, Patch};
use crate::screen::Scene;

const CAPTION_COLOUR: Color32 = Color32::from_gray(190);
const CAPTION_MARGIN: f32 = 12.0;

/// A scene, ready to be drawn.
pub struct Picture {
    scene: Scene,
    /// One period of the fill.
    tile: TextureHandle,
}

impl Picture {
    pub fn new(ctx: &egui::Context, scene: &Scene) -> Self {
        let patch = patch_of(scene);
        let pixels = patch.tile(Depth::EIGHT).into_iter().map(pixel).collect();
        let tile = ColorImage::new([patch.fill.period() as usize; 2], pixels);
        Self { scene: scene.clone(), tile: ctx.load_texture("patch", tile, TextureOptions::NEAREST_REPEAT) }
    }

    /// Fills the current viewport, laid out for a screen of `size` pixels. A `prompt` goes far from the patch.
    pub fn paint(&self, ctx: &egui::Context, size: [u32; 2], prompt: Option<&str>) {
        let patch = patch_of(&self.scene);
        let screen = ctx.viewport_rect();
        let painter = Painter::new(ctx.clone(), LayerId::background(), screen.expand(1.0));
        let [left, top, side] = patch.region.pixels(size).map(|pixels| pixels as f32);
        let square = Rect::from_min_size(pos2(left, top), Vec2::splat(side)) / ctx.pixels_per_point();

        // Meshes, because shapes have their edges feathered.
        let mut flat = Mesh::default();
        flat.add_colored_rect(painter.clip_rect(), colour(patch.surround));
        flat.add_colored_rect(square, colour(patch.levels));
        painter.add(flat);
        if patch.fill != Fill::Uniform {
            let periods = Rect::from_min_size(Pos2::ZERO, Vec2::splat(side / patch.fill.period() as f32));
            painter.image(self.tile.id(), square, periods, Color32::WHITE);
        }
        if let Scene::Target { caption, .. } = &self.scene {
            paint_cross_hairs(&painter, square, colour(patch.levels));
            paint_caption(&painter, screen, square, caption);
        } else if let Some(prompt) = prompt {
            paint_caption(&painter, screen, square, prompt);
        }
    }
}

fn patch_of(scene: &Scene) -> &Patch {
    let (Scene::Patch(patch) | Scene::Target { patch, .. }) = scene;
    patch
}

fn colour(levels: Levels) -> Color32 {
    pixel(levels.codes(Depth::EIGHT))
}

fn pixel(codes: [u16; 3]) -> Color32 {
    let [red, green, blue] = codes.map(|code| code.min(255) as u8);
    Color32::from_rgb(red, green, blue)
}

/// A ring with four arms. The middle stays clear, for the meter's own spot.
fn paint_cross_hairs(painter: &Painter, square: Rect, behind: Color32) {
    let stroke = Stroke::new(2.0, if behind.intensity() > 0.4 { Color32::BLACK } else { CAPTION_COLOUR });
    let (centre, reach) = (square.center(), square.width() / 2.0);
    painter.circle_stroke(centre, reach / 2.0, stroke);
    for direction in [Vec2::LEFT, Vec2::RIGHT, Vec2::UP, Vec2::DOWN] {
        painter.line_segment([centre + direction * reach / 4.0, centre + direction * reach], stroke);
    }
}

/// Puts the caption at the top or the bottom of the screen, whichever is further from the patch.
pub fn paint_caption(painter: &Painter, screen: Rect, square: Rect, caption: &str) {
    let text = painter.layout(caption.to_owned(), FontId::proportional(20.0), CAPTION_COLOUR, screen.width() * 0.8);
    let edge = if square.center().y > screen.center().y + 1.0 { Align2::CENTER_TOP } else { Align2::CENTER_BOTTOM };
    let place = edge.align_size_within_rect(text.size(), screen.shrink2(vec2(0.0, 3.0 * CAPTION_MARGIN)));
    painter.rect_filled(place.expand(CAPTION_MARGIN), CAPTION_MARGIN / 2.0, Color32::BLACK);
    painter.galley(place.min, text, CAPTION_COLOUR);
}

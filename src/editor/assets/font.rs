//! A font: sample text, as the game would draw it.

use egui::emath::{GuiRounding, TSTransform};
use egui::{DragValue, Sense, TextEdit, Ui};

use super::Shown;
use super::pictures::FigurePainter;
use crate::base::Color;
use crate::content::fonts::{Align, Font, TextBlock};
use crate::editor::{Commands, style};
use crate::world::Figure;

const SAMPLE: &str = "Sphinx of black quartz, judge my vow! 0123456789";
const PADDING: f32 = 14.0;

pub struct FontView {
    text: String,
    size: u32,
    painter: FigurePainter,
}

impl Default for FontView {
    fn default() -> Self {
        Self { text: SAMPLE.into(), size: 32, painter: FigurePainter::default() }
    }
}

impl FontView {
    pub fn show(&mut self, ui: &mut Ui, shown: Shown, commands: &mut Commands) {
        shown.bar(ui, |ui| {
            ui.label("Size");
            ui.add(DragValue::new(&mut self.size).range(4..=256).speed(0.2));
            let text =
                TextEdit::singleline(&mut self.text).hint_text("Sample text").char_limit(500);
            ui.add(text.desired_width(ui.available_size_before_wrap().x - 16.0));
        });
        shown.details(ui, |ui| shown.form(ui, &[], commands));
        // A font that cannot be loaded has the built-in pixel font in its place.
        let font = shown.catalog().fonts.get(shown.name);
        let is_built_in =
            shown.entry()["file"].as_str().is_some_and(|it| it.starts_with("builtin:"));
        let is_loaded = |font: &&Font| {
            is_built_in || font.faces().first().is_some_and(|face| face.file().is_some())
        };
        let Some(font) = font.filter(is_loaded) else { return };
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
        let (area, width) = (response.rect, (response.rect.width() - 2.0 * PADDING).max(1.0));
        let (text, size) = (self.text.as_str().into(), self.size as f32);
        let block = TextBlock { text, font: font.clone(), size, align: Align::Left, width };
        let center = [f64::from(width) / 2.0, block.bounds().height / 2.0];
        let figure = Figure::Text { center, block, color: Color(style::TEXT.to_array()) };
        let corner = area.shrink(PADDING).min.round_to_pixels(ui.pixels_per_point());
        let view = TSTransform::from_translation(corner.to_vec2());
        self.painter.paint(&painter, &[figure], view, shown.catalog().screen.is_pixel_art);
    }
}

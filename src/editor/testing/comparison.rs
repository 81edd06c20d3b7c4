//! A snapshot beside what a run gave: the lines of a diff, or pictures.

use std::cell::OnceCell;

use egui::{
    Align2, Color32, ColorImage, FontId, Image, Rect, ScrollArea, Sense, TextureHandle,
    TextureOptions, Ui, vec2,
};
use similar::ChangeTag;

use crate::editor::style;
use crate::editor::widgets::help_text;
use crate::game::render::Screenshot;
use crate::tools::testing::diff::DiffLine;
use crate::tools::testing::{Mismatch, SnapshotKind, pixels_differ};

const ROW_HEIGHT: f32 = 17.0;
/// A larger picture is shown reduced.
const LONGEST_SIDE: usize = 1024;

pub enum Comparison {
    Nothing,
    /// With the characters of the longest.
    Lines(Vec<DiffLine>, usize),
    Pictures(Vec<Picture>),
}

pub struct Picture {
    caption: &'static str,
    image: ColorImage,
    texture: OnceCell<TextureHandle>,
}

impl Comparison {
    /// This is slow, so it is done where the test runs.
    pub fn of(mismatch: &Mismatch) -> Self {
        match mismatch.kind {
            SnapshotKind::Checksums => Self::Nothing,
            SnapshotKind::Trace => {
                let lines = mismatch.changed_lines();
                let longest = lines.iter().map(|line| line.text.chars().count()).max();
                Self::Lines(lines, longest.unwrap_or(0))
            }
            SnapshotKind::Picture => Self::Pictures(pictures(mismatch)),
        }
    }

    pub fn show(&self, ui: &mut Ui) {
        match self {
            Self::Nothing => {}
            Self::Lines(lines, _) if lines.is_empty() => help_text(ui, "The trace is empty."),
            Self::Lines(lines, longest) => {
                ui.horizontal(|ui| {
                    ui.colored_label(style::ERROR, "- snapshot");
                    ui.colored_label(style::GOOD, "+ this run");
                });
                ScrollArea::horizontal().show(ui, |ui| show_lines(ui, lines, *longest));
            }
            Self::Pictures(pictures) => {
                let across = if ui.available_width() < 720.0 { 2 } else { 3 };
                for row in pictures.chunks(across) {
                    ui.columns(across, |columns| {
                        row.iter().zip(columns).for_each(|(picture, ui)| picture.show(ui));
                    });
                }
            }
        }
    }
}

/// Only the rows in view are laid out, since a diff may have a million.
fn show_lines(ui: &mut Ui, lines: &[DiffLine], longest: usize) {
    let font = FontId::monospace(12.0);
    let glyph = ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'));
    let width_of = |characters: usize| glyph * characters as f32 + 16.0;
    let size = vec2(width_of(longest).max(ui.available_width()), ROW_HEIGHT * lines.len() as f32);
    let (area, response) = ui.allocate_exact_size(size, Sense::hover());
    let row_at = |y: f32| ((y - area.top()) / ROW_HEIGHT) as usize;
    // The bar that scrolls sideways is at the very end, so a line that is cut off gets a tooltip.
    let hovered = response.hover_pos().and_then(|pointer| lines.get(row_at(pointer.y)));
    if let Some(line) =
        hovered.filter(|it| width_of(it.text.chars().count()) > ui.clip_rect().width())
    {
        response.on_hover_text_at_pointer(line.text[1..].trim());
    }
    let [first, last] = [ui.clip_rect().top(), ui.clip_rect().bottom()].map(row_at);
    for (at, line) in lines.iter().enumerate().take(last + 1).skip(first) {
        let (color, fill) = match line.tag {
            ChangeTag::Equal => (style::DIM, style::PANEL),
            ChangeTag::Delete => (style::ERROR, style::PANEL.lerp_to_gamma(style::ERROR, 0.13)),
            ChangeTag::Insert => (style::GOOD, style::PANEL.lerp_to_gamma(style::GOOD, 0.11)),
        };
        let corner = area.min + vec2(0.0, ROW_HEIGHT * at as f32);
        let row = Rect::from_min_size(corner, vec2(area.width(), ROW_HEIGHT));
        ui.painter().rect_filled(row, 0, fill);
        let start = row.left_center() + vec2(8.0, 0.0);
        ui.painter().text(start, Align2::LEFT_CENTER, &line.text, font.clone(), color);
    }
}

fn pictures(mismatch: &Mismatch) -> Vec<Picture> {
    let [old, new] =
        [mismatch.old.as_ref(), Some(&mismatch.new)].map(|file| Screenshot::decode(file?).ok());
    let plain = |caption, picture: &Screenshot| {
        let rgba = picture.rgba();
        Picture::new(caption, picture.size(), |at| {
            Color32::from_rgb(rgba[at], rgba[at + 1], rgba[at + 2])
        })
    };
    let both = old.as_ref().zip(new.as_ref()).filter(|(old, new)| old.size() == new.size());
    let marked = both.map(|(old, new)| {
        Picture::new("What differs", new.size(), |at| {
            let [old, new] = [old, new].map(|picture| &picture.rgba()[at..at + 4]);
            let faded = || Color32::from_gray(24 + new[1] / 5);
            if pixels_differ(old, new) { Color32::MAGENTA } else { faded() }
        })
    });
    let own = [("Snapshot", &old), ("This run", &new)].into_iter();
    own.filter_map(|(caption, it)| Some(plain(caption, it.as_ref()?))).chain(marked).collect()
}

impl Picture {
    /// `color` is given the index of a pixel's first byte.
    fn new(caption: &'static str, size: [u32; 2], color: impl Fn(usize) -> Color32) -> Self {
        let [width, height] = size.map(|side| side as usize);
        let stride = width.max(height).div_ceil(LONGEST_SIDE).max(1);
        let row = |y| (0..width).step_by(stride).map(move |x| 4 * (y * width + x));
        let pixels = (0..height).step_by(stride).flat_map(row).map(color).collect();
        let image = ColorImage::new([width, height].map(|side| side.div_ceil(stride)), pixels);
        Self { caption, image, texture: OnceCell::new() }
    }

    fn show(&self, ui: &mut Ui) {
        let options =
            TextureOptions { magnification: egui::TextureFilter::Nearest, ..Default::default() };
        let load = || ui.ctx().load_texture(self.caption, self.image.clone(), options);
        let texture = self.texture.get_or_init(load);
        help_text(ui, self.caption);
        ui.add(Image::new(texture).fit_to_exact_size(vec2(ui.available_width(), 360.0)));
    }
}

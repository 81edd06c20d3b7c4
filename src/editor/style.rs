//! How the editor looks.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, Margin,
    Painter, Rect, Stroke, TextStyle, vec2,
};

use crate::base::Color;
use crate::content::fonts::{Face, Font};
use crate::tools::draw::theme;

pub const PANEL: Color32 = Color32::from_rgb(0x1B, 0x1D, 0x22);
pub const RAISED: Color32 = Color32::from_rgb(0x24, 0x27, 0x2E);
pub const LINE: Color32 = Color32::from_rgb(0x34, 0x38, 0x41);
pub const ACCENT: Color32 = Color32::from_rgb(0x5B, 0xA3, 0xFF);
/// What is running, and where it has stopped.
pub const LIVE: Color32 = Color32::from_rgb(0xFF, 0xC8, 0x4A);
pub const GOOD: Color32 = Color32::from_rgb(0x6F, 0xD6, 0x8B);
pub const WARNING: Color32 = Color32::from_rgb(0xF0, 0xB3, 0x5A);
pub const ERROR: Color32 = opaque(theme::ERROR);
pub const TEXT: Color32 = opaque(theme::TEXT);
pub const DIM: Color32 = opaque(theme::DIM_TEXT);
pub const EXPRESSION: Color32 = opaque(theme::EXPRESSION);

const BOLD: &str = "bold";

const fn opaque(Color([red, green, blue, _]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn paint(Color([red, green, blue, alpha]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

/// Maps a share of the profile to a heat from 0 to 1. Few nodes of a real game reach a quarter.
pub fn warmth(share: f64) -> f32 {
    (share as f32 * 4.0).sqrt().min(1.0)
}

/// From sand through orange to red.
pub fn heat(share: f64) -> Color32 {
    const MILD: Color32 = Color32::from_rgb(0xB8, 0xA2, 0x7C);
    const WARM: Color32 = Color32::from_rgb(0xFF, 0x96, 0x32);
    const HOT: Color32 = Color32::from_rgb(0xFF, 0x4D, 0x2E);
    match 2.0 * warmth(share) {
        low @ ..1.0 => MILD.lerp_to_gamma(WARM, low),
        high => WARM.lerp_to_gamma(HOT, high - 1.0),
    }
}

pub fn font(size: f32, is_bold: bool) -> FontId {
    let family = if is_bold { FontFamily::Name(BOLD.into()) } else { FontFamily::Proportional };
    FontId::new(size, family)
}

pub fn paint_outlined(painter: &Painter, area: Rect, radius: u8, fill: Color32, line: Color32) {
    painter.rect(area, radius, fill, Stroke::new(1.0, line), egui::StrokeKind::Inside);
}

pub fn panel() -> Frame {
    Frame::NONE.fill(PANEL).inner_margin(Margin::symmetric(10, 6))
}

pub fn popup() -> Frame {
    let shadow =
        egui::Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(140) };
    let frame = Frame::NONE.fill(RAISED).stroke(Stroke::new(1.0, LINE));
    frame.corner_radius(8).inner_margin(10).shadow(shadow)
}

pub fn install(context: &Context) {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let families =
        [(Font::Sans, FontFamily::Proportional), (Font::SansBold, font(0.0, true).family)];
    for (font, family) in families {
        let [Face::Sans(sans)] = font.faces() else { continue };
        fonts.font_data.insert(family.to_string(), Arc::new(FontData::from_static(sans.bytes)));
        let names = [vec![family.to_string()], fallbacks.clone()].concat();
        fonts.families.insert(family, names);
    }
    context.set_fonts(fonts);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, font(12.0, false)),
            (TextStyle::Body, font(13.0, false)),
            (TextStyle::Button, font(13.0, false)),
            (TextStyle::Heading, font(17.0, true)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]
        .into();
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        (style.spacing.item_spacing, style.spacing.button_padding) =
            (vec2(6.0, 5.0), vec2(8.0, 3.0));
        style.spacing.interact_size.y = 22.0;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, RAISED);
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.extreme_bg_color = paint(theme::BACKGROUND);
        visuals.selection.bg_fill = Color32::from_rgb(0x27, 0x4A, 0x7D);
        visuals.selection.stroke = Stroke::new(1.0, TEXT);
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
        widgets.noninteractive.fg_stroke.color = paint(theme::LABEL);
        widgets.inactive.fg_stroke.color = paint(theme::LABEL);
        let fills = [
            (&mut widgets.inactive, 0x2E),
            (&mut widgets.hovered, 0x3C),
            (&mut widgets.active, 0x48),
            (&mut widgets.open, 0x3C),
        ];
        for (widget, grey) in fills {
            let fill = |grey: u8| Color32::from_rgb(grey, grey + 3, grey + 11);
            // An empty checkbox has no label inside it, so it needs more contrast than a button.
            (widget.bg_fill, widget.weak_bg_fill) = (fill(grey + 0x16), fill(grey));
            widget.expansion = 0.0;
            widget.corner_radius = CornerRadius::same(4);
        }
    });
}

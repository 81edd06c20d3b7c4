//! A game's pictures as egui draws them, for lists, pickers and palettes.

use std::sync::{Arc, Weak};

use egui::emath::{GuiRounding, TSTransform};
use egui::{
    Color32, ColorImage, Context, Id, Painter, Rect, TextureFilter, TextureHandle, TextureId,
    TextureOptions, Vec2, pos2, vec2,
};
use rustc_hash::FxHashMap;

use crate::base::{Picture, Region, Sprite};
use crate::editor::style;
use crate::platform::window::{self, toolkit::KeptPainter};
use crate::world::{Catalog, Figure};

/// Enlarged pixels stay sharp, and a shrunk picture does not shimmer.
const FILTERS: TextureOptions = TextureOptions {
    magnification: TextureFilter::Nearest,
    mipmap_mode: Some(TextureFilter::Linear),
    ..TextureOptions::LINEAR
};

/// By each picture's address, which its entry keeps from being reused.
type Textures = FxHashMap<usize, (Weak<Picture>, TextureHandle)>;

/// A picture is uploaded once, and its texture is freed some time after it is.
fn texture(context: &Context, picture: &Arc<Picture>) -> TextureId {
    let (id, address) = (Id::unique("pictures"), Arc::as_ptr(picture).addr());
    let known = context.data_mut(|data| {
        data.get_temp_mut_or_default::<Textures>(id).get(&address).map(|(_, it)| it.id())
    });
    known.unwrap_or_else(|| {
        let (mut fitting, largest) = (picture, context.input(|input| input.max_texture_side));
        while fitting.width.max(fitting.height) as usize > largest {
            fitting = fitting.half();
        }
        let size = fitting.size().map(|side| side as usize);
        let image = ColorImage::from_rgba_unmultiplied(size, &fitting.rgba);
        let handle = context.load_texture("picture", image, FILTERS);
        context.data_mut(|data| {
            let textures = data.get_temp_mut_or_default::<Textures>(id);
            textures.retain(|_, (picture, _)| picture.strong_count() > 0);
            textures.entry(address).or_insert((Arc::downgrade(picture), handle)).1.id()
        })
    })
}

pub fn rect(Region { x, y, width, height }: Region) -> Rect {
    Rect::from_min_size(pos2(x as f32, y as f32), vec2(width as f32, height as f32))
}

/// The sprite with this name, if its picture could be loaded and cut.
pub fn sprite<'a>(catalog: &'a Catalog, name: &str) -> Option<&'a Sprite> {
    catalog.sprites.get(name)?.as_deref()
}

/// Stretches a part of a picture over `area`.
pub fn paint(painter: &Painter, picture: &Arc<Picture>, source: Rect, area: Rect, tint: Color32) {
    let size = Vec2::from(picture.size().map(|side| side as f32));
    let [min, max] = [source.min, source.max].map(|at| (at.to_vec2() / size).to_pos2());
    painter.image(texture(painter.ctx(), picture), area, Rect { min, max }, tint);
}

/// The largest rectangle of these proportions in the middle of `area`. It is enlarged only by whole
/// numbers, which keeps pixels equal.
pub fn fitted(size: Vec2, area: Rect, pixels_per_point: f32) -> Rect {
    let scale = (area.size() * pixels_per_point / size).min_elem();
    let size = size * if scale > 1.0 { scale.floor() } else { scale } / pixels_per_point;
    Rect::from_min_size((area.center() - size / 2.0).round_to_pixels(pixels_per_point), size)
}

/// Draws a frame in the middle of `area`, as large as fits. One that the sprite lacks is left blank.
pub fn paint_frame(painter: &Painter, sprite: &Sprite, frame: u32, area: Rect) {
    if let Some(source) = sprite.frame(frame.into()).map(rect) {
        let area = fitted(source.size(), area, painter.pixels_per_point());
        paint(painter, &sprite.picture, source, area, Color32::WHITE);
    }
}

/// A chequerboard, against which clear pixels can be told from dark and from light ones.
pub fn paint_backing(painter: &Painter, area: Rect) {
    const SQUARE: f32 = 8.0;
    let shown = area.intersect(painter.clip_rect());
    let painter = painter.with_clip_rect(shown);
    painter.rect_filled(shown, 0, Color32::from_gray(0x3A));
    let [columns, rows] = [0, 1].map(|axis| (shown.size()[axis] / SQUARE).ceil() as u32);
    let mut squares = egui::Mesh::default();
    for (x, y) in (0..rows).flat_map(|y| (y % 2..columns).step_by(2).map(move |x| (x, y))) {
        let corner = shown.min + vec2(x as f32, y as f32) * SQUARE;
        let square = Rect::from_min_size(corner, Vec2::splat(SQUARE));
        squares.add_colored_rect(square, Color32::from_gray(0x44));
    }
    painter.add(squares);
}

/// Small text that can be read over any picture.
pub fn paint_label(painter: &Painter, corner: egui::Pos2, text: impl ToString, color: Color32) {
    let galley = painter.layout_no_wrap(text.to_string(), style::font(10.0, true), color);
    let area = Rect::from_min_size(corner, galley.size() + vec2(4.0, 0.0));
    painter.rect_filled(area, 2, Color32::from_black_alpha(190));
    painter.galley(corner + vec2(2.0, 0.0), galley, color);
}

/// Draws a game's figures as the game does. It keeps their textures from frame to frame.
#[derive(Default)]
pub struct FigurePainter(KeptPainter);

impl FigurePainter {
    /// `view` leads from game pixels to the window.
    pub fn paint(
        &mut self,
        target: &Painter,
        figures: &[Figure],
        view: TSTransform,
        is_sharp: bool,
    ) {
        let (area, density) = (target.clip_rect(), target.pixels_per_point());
        let pixels = |points: Vec2| <[f32; 2]>::from((points * density).round()).map(f64::from);
        let ([x, y], window) = (pixels(view.translation - area.min.to_vec2()), pixels(area.size()));
        let viewport = window::Viewport {
            window,
            area: Region { x, y, ..Region::default() },
            scale: (view.scaling * density).into(),
            is_pixel_art: is_sharp,
        };
        let painter = self.0.on(target);
        painter.figures(figures, viewport);
        painter.end_frame();
    }
}

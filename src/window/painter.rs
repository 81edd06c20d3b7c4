//! Draws figures with the graphics card, at the display's own resolution.

use std::sync::{Arc, Weak};

use macroquad::camera::{Camera2D, set_camera};
use macroquad::math::{Affine2, Vec2, Vec4, vec2};
use macroquad::models::{Mesh, Vertex, draw_mesh};
use macroquad::texture::{FilterMode, Texture2D};
use macroquad::window::clear_background;
use rustc_hash::FxHashMap;

use super::viewport::Viewport;
use crate::assets::{Align, Font, TextBlock};
use crate::base::{Color, Picture, Region, Text};
use crate::render::{letter, outline, reduced};
use crate::world::{Drawing, Figure};

/// All that decides a text's pixels: the block, the bits of its lengths, and the part that is visible.
type TextKey = (Text, Font, Align, [u32; 4], [i32; 4]);

#[derive(Default)]
pub struct Painter {
    /// By the picture's address, which the entry keeps from being reused, and whether it is sharp. A canvas that
    /// is drawn on gets a new address, so only one that has changed is uploaded again.
    pictures: Cache<(usize, bool), (Texture2D, Weak<Picture>)>,
    texts: Cache<TextKey, Option<(Texture2D, Region)>>,
    /// The grid of the drawing, which is written over in each frame.
    cells: Option<Texture2D>,
    /// How the figure that is being drawn is turned.
    turn: Affine2,
}

/// Keeps what has been drawn lately.
struct Cache<K, V> {
    /// Each with the frames since it was last used.
    entries: FxHashMap<K, (V, u32)>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default() }
    }
}

impl<K: std::hash::Hash + Eq, V> Cache<K, V> {
    fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &V {
        let (value, idle) = self.entries.entry(key).or_insert_with(|| (make(), 0));
        *idle = 0;
        value
    }

    fn age(&mut self, most_idle: u32) {
        self.entries.retain(|_, (_, idle)| std::mem::replace(idle, *idle + 1) < most_idle);
    }
}

impl Painter {
    pub fn draw(&mut self, drawing: &Drawing, viewport: Viewport) {
        let [width, height] = viewport.window;
        let half = vec2(width as f32, height as f32) / 2.0;
        set_camera(&Camera2D { target: half, zoom: half.recip(), ..Camera2D::default() });
        let background = drawing.screen.background;
        clear_background(background.0.into());
        self.cells = drawing.cells.as_ref().map(|cells| refill(self.cells.take(), cells));
        self.figures(&drawing.figures, viewport);
        // Whatever reaches past the game's screen is covered again.
        let Region { x, y, .. } = viewport.area;
        let (right, bottom) = (x + viewport.area.width, y + viewport.area.height);
        for [x, y] in [[x - width, 0.0], [right, 0.0], [0.0, y - height], [0.0, bottom]] {
            quad(self.turn, Region { x, y, width, height }, [[0.0; 2]; 2], background, None);
        }
    }

    pub fn figures(&mut self, figures: &[Figure], viewport: Viewport) {
        for figure in figures {
            match *figure {
                Figure::Shape { area, radii, fill, border_width, border_color } => {
                    let (area, radii) = (
                        viewport.region_to_window(area),
                        radii.map(|radius| radius * viewport.scale),
                    );
                    shape(self.turn, area, radii, None, fill);
                    if border_width > 0.0 {
                        shape(
                            self.turn,
                            area,
                            radii,
                            Some(border_width * viewport.scale),
                            border_color,
                        );
                    }
                }
                Figure::Sprite { area, ref picture, source, flipped, tint } => {
                    self.sprite(
                        viewport.region_to_window(area),
                        picture,
                        source,
                        flipped,
                        tint,
                        viewport.is_pixel_art,
                    );
                }
                Figure::Turned { center, degrees, ref figures, .. } => {
                    let center = Vec2::from(viewport.to_window(center).map(|along| along as f32));
                    let turn = Affine2::from_angle_translation(
                        (degrees % 360.0).to_radians() as f32,
                        center,
                    );
                    let about = turn * Affine2::from_translation(-center);
                    let outer = std::mem::replace(&mut self.turn, about);
                    self.figures(figures, viewport);
                    self.turn = outer;
                }
                Figure::Cells { area, tint } => {
                    if let Some(cells) = &self.cells {
                        quad(
                            self.turn,
                            viewport.region_to_window(area),
                            [[0.0, 1.0]; 2],
                            tint,
                            Some(cells),
                        );
                    }
                }
                Figure::Text { center, ref block, color } => {
                    self.text(viewport.to_window(center), block, color, viewport)
                }
            }
        }
    }

    pub fn end_frame(&mut self) {
        self.pictures.entries.retain(|_, ((_, picture), _)| picture.strong_count() > 0);
        self.pictures.age(600);
        self.texts.age(2);
    }

    fn sprite(
        &mut self,
        area: Region,
        picture: &Arc<Picture>,
        source: Region,
        flipped: [bool; 2],
        tint: Color,
        is_sharp: bool,
    ) {
        let (picture, source) = if is_sharp {
            (picture, source)
        } else {
            reduced(picture, source, [area.width, area.height])
        };
        let upload = || (texture(picture.size(), &picture.rgba, is_sharp), Arc::downgrade(picture));
        let (texture, _) = self.pictures.get((Arc::as_ptr(picture).addr(), is_sharp), upload);
        let ends = |start: f64, length: f64, whole: u32, is_flipped: bool| {
            // Staying half a pixel inside a frame keeps its neighbours from bleeding in.
            let inset =
                if length < whole.into() && !is_sharp { length.min(1.0) / 2.0 } else { 0.0 };
            let [near, far] = [start + inset, start + length - inset]
                .map(|edge| (edge / f64::from(whole)) as f32);
            if is_flipped { [far, near] } else { [near, far] }
        };
        let across = ends(source.x, source.width, picture.width, flipped[0]);
        quad(
            self.turn,
            area,
            [across, ends(source.y, source.height, picture.height, flipped[1])],
            tint,
            Some(texture),
        );
    }

    fn text(&mut self, center: [f64; 2], block: &TextBlock, color: Color, viewport: Viewport) {
        /// The visible part grows by this much at a time, so moving text is seldom drawn anew.
        const TILE: f64 = 512.0;
        /// Larger letters are drawn at this size and stretched.
        const LARGEST_GLYPH: f64 = 1024.0;
        let [x, y] = center.map(f64::round);
        let [left, top] = [-x, -y].map(|edge| (edge / TILE).floor() * TILE);
        let [width, height] = viewport.window.map(|side| ((side / TILE).ceil() + 1.0) * TILE);
        let stretch = match viewport.is_pixel_art {
            true => viewport.scale,
            false => (f64::from(block.size) * viewport.scale / LARGEST_GLYPH).max(1.0),
        };
        let scale = (viewport.scale / stretch) as f32;
        let visible =
            Region { x: left, y: top, width, height }.scaled(stretch.recip(), stretch.recip());
        let lengths = [block.size, block.width, scale, stretch as f32].map(f32::to_bits);
        let key = (
            Text::clone(&block.text),
            block.font,
            block.align,
            lengths,
            [left, top, width, height].map(|edge| edge as i32),
        );
        let upload = || {
            let lettering = letter(block, scale, visible)?;
            let rgba: Vec<u8> =
                lettering.coverage.iter().flat_map(|&coverage| [255, 255, 255, coverage]).collect();
            let ([x, y], [width, height]) =
                (lettering.corner.map(f64::from), lettering.size.map(|side| side as u32));
            Some((
                texture([width, height], &rgba, viewport.is_pixel_art),
                Region { x, y, width: width.into(), height: height.into() },
            ))
        };
        if let Some((texture, area)) = self.texts.get(key, upload) {
            let area = area.scaled(stretch, stretch);
            quad(
                self.turn,
                Region { x: x + area.x, y: y + area.y, ..area },
                [[0.0, 1.0]; 2],
                color,
                Some(texture),
            );
        }
    }
}

/// A texture with sharp pixels that holds `picture`: the old one, if that has its size.
fn refill(old: Option<Texture2D>, picture: &Picture) -> Texture2D {
    let Picture { width, height, ref rgba, .. } = *picture;
    if let Some(old) = old.filter(|old| old.size() == vec2(width as f32, height as f32)) {
        old.update_from_bytes(width, height, rgba);
        return old;
    }
    texture([width, height], rgba, true)
}

fn texture([width, height]: [u32; 2], rgba: &[u8], is_sharp: bool) -> Texture2D {
    let texture = Texture2D::from_rgba8(width as u16, height as u16, rgba);
    texture.set_filter(if is_sharp { FilterMode::Nearest } else { FilterMode::Linear });
    texture
}

fn vertex(turn: Affine2, point: [f32; 2], uv: [f32; 2], Color(color): Color) -> Vertex {
    Vertex {
        position: turn.transform_point2(point.into()).extend(0.0),
        uv: uv.into(),
        color,
        normal: Vec4::ZERO,
    }
}

/// `across` and `down` are where the quad's edges lie in its texture.
fn quad(
    turn: Affine2,
    area: Region,
    [across, down]: [[f32; 2]; 2],
    color: Color,
    texture: Option<&Texture2D>,
) {
    let corner = |(column, row): (usize, usize)| {
        let position = [area.x + area.width * column as f64, area.y + area.height * row as f64];
        vertex(turn, position.map(|along| along as f32), [across[column], down[row]], color)
    };
    let vertices = [(0, 0), (1, 0), (1, 1), (0, 1)].map(corner).into();
    draw_mesh(&Mesh { vertices, indices: vec![0, 1, 2, 0, 2, 3], texture: texture.cloned() });
}

/// Fills a shape, or a border of this width inside its edge. Each edge fades out over one pixel.
fn shape(turn: Affine2, area: Region, radii: [f64; 2], border: Option<f64>, color: Color) {
    if color.is_clear() {
        return;
    }
    let thickness = border.unwrap_or(area.width.min(area.height));
    let (solid, clear) = (color.faded(thickness), color.faded(0.0));
    let mut rings = vec![(-0.5, clear), (0.5, solid)];
    rings.extend(
        border
            .iter()
            .flat_map(|width| [((width - 0.5).max(0.5), solid), ((width + 0.5).max(1.5), clear)]),
    );
    let ring = |&(inset, color): &(f64, Color)| {
        outline(area, radii, inset)
            .into_iter()
            .map(move |point| vertex(turn, point, [0.0; 2], color))
    };
    let vertices: Vec<Vertex> = rings.iter().flat_map(ring).collect();
    let points = (vertices.len() / rings.len()) as u16;
    // A band at a time, since macroquad takes only so many indices in one mesh.
    for band in vertices.windows(2 * usize::from(points)).step_by(points.into()) {
        let side = |at: u16| {
            [
                at,
                (at + 1) % points,
                points + at,
                (at + 1) % points,
                points + (at + 1) % points,
                points + at,
            ]
        };
        draw_mesh(&Mesh {
            vertices: band.into(),
            indices: (0..points).flat_map(side).collect(),
            texture: None,
        });
    }
    if border.is_none() {
        let indices = (1..points - 1).flat_map(|at| [0, at, at + 1]).collect();
        draw_mesh(&Mesh { vertices: vertices[points.into()..].into(), indices, texture: None });
    }
}

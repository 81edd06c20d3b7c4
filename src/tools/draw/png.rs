//! Paints a sheet into a PNG.

use tiny_skia::{
    FillRule, GradientStop, LinearGradient, Paint, Path, PathBuilder, Pixmap, Rect, Shader,
    SpreadMode, Stroke, StrokeDash, Transform,
};

use super::area::{Area, difference};
use super::curve::point_on;
use super::draw_list::Primitive;
use super::sheet::Sheet;
use super::{text, theme};
use crate::base::Color;
use crate::content::fonts::{Align, TextBlock};
use crate::content::pictures;
use crate::game::render::paint_letters;
use crate::tools::diagram::Point;

const MOST_PIXELS: f64 = 32_000_000.0;
const LONGEST_SIDE: f64 = 16_000.0;
/// Below this a card is a speck, and wires are slow to paint for nothing.
const LEAST_SCALE: f32 = 0.02;

impl Sheet {
    /// Pixels to a unit of the canvas: 2, unless the picture would be too large.
    pub fn png_scale(&self) -> f32 {
        let [width, height] = self.area.size().map(f64::from);
        let by_area = (MOST_PIXELS / (width * height)).sqrt();
        by_area.min(LONGEST_SIDE / width.max(height)).min(2.0) as f32
    }

    pub fn to_png(&self) -> Vec<u8> {
        let scale = self.png_scale();
        let [width, height] = self.area.size().map(|side| ((side * scale) as u32).max(1));
        let pixmap = Pixmap::new(width, height).expect("the size is bounded, and not zero");
        let mut painter = Painter { pixmap, scale, origin: self.area.min };
        painter.pixmap.fill(skia_color(theme::BACKGROUND));
        painter.grid(theme::GRID_STEP, theme::GRID);
        painter.grid(theme::GRID_MAJOR_STEP, theme::GRID_MAJOR);
        for primitive in self.draw_list.primitives().filter(|_| scale >= LEAST_SCALE) {
            painter.primitive(primitive);
        }
        pictures::png([width, height], painter.pixmap.data())
    }
}

struct Painter {
    /// Opaque throughout, so its premultiplied pixels are plain ones too.
    pixmap: Pixmap,
    scale: f32,
    origin: Point,
}

impl Painter {
    fn transform(&self) -> Transform {
        Transform::from_translate(-self.origin[0], -self.origin[1])
            .post_scale(self.scale, self.scale)
    }

    fn grid(&mut self, step: f32, color: Color) {
        let (spacing, thickness) = (step * self.scale, self.scale.round().max(1.0));
        if spacing < 8.0 {
            return;
        }
        let size = [self.pixmap.width() as f32, self.pixmap.height() as f32];
        let paint = Paint { anti_alias: false, ..solid(color) };
        for axis in [0, 1] {
            let first = (-self.origin[axis]).rem_euclid(step) * self.scale;
            for line in 0..=(size[axis] / spacing) as usize {
                let (mut corner, mut sides) = ([0.0; 2], size);
                corner[axis] = (first + line as f32 * spacing - thickness / 2.0).round();
                sides[axis] = thickness;
                if let Some(line) = Rect::from_xywh(corner[0], corner[1], sides[0], sides[1]) {
                    self.pixmap.fill_rect(line, &paint, Transform::identity(), None);
                }
            }
        }
    }

    /// Gives `None` for a primitive that has no shape.
    fn primitive(&mut self, primitive: &Primitive) -> Option<()> {
        match *primitive {
            Primitive::Box { area, radii, fill, stroke } => {
                self.shape(&rounded(area, radii)?, fill, stroke)
            }
            Primitive::Dot { center: [x, y], radius, fill, stroke } => {
                self.shape(&PathBuilder::from_circle(x, y, radius)?, fill, stroke)
            }
            Primitive::Polygon { ref points, fill } => {
                self.shape(&polyline(points.iter().copied()).finish()?, fill, None)
            }
            Primitive::Curve { points, width, from, to, is_dashed } => {
                // The stroke of a long cubic comes out uneven, and that of short lines does not.
                let path = polyline((0..=96).map(|step| point_on(points, step as f32 / 96.0)));
                let paint =
                    Paint { shader: fade([points[0], points[3]], [from, to])?, ..Paint::default() };
                // Dashes smaller than a pixel cannot be seen, and there may be millions.
                let is_dashed = is_dashed && self.scale > 0.2;
                let dash = StrokeDash::new(Primitive::DASHES.into(), 0.0).filter(|_| is_dashed);
                let stroke = Stroke { width, dash, ..Stroke::default() };
                self.pixmap.stroke_path(&path.finish()?, &paint, &stroke, self.transform(), None);
            }
            Primitive::Label { at, ref text, size, color, is_bold } => {
                let (text, font) = (text.as_str().into(), text::font(is_bold));
                let block = TextBlock { text, font, size, align: Align::Left, width: 0.0 };
                self.label(at, &block, color);
            }
        }
        Some(())
    }

    fn shape(&mut self, path: &Path, fill: Color, stroke: Option<(f32, Color)>) {
        let transform = self.transform();
        let bounds = path.bounds();
        if bounds.width().min(bounds.height()) * self.scale < 0.1 {
            return;
        }
        if !fill.is_clear() {
            self.pixmap.fill_path(path, &solid(fill), FillRule::Winding, transform, None);
        }
        if let Some((width, color)) = stroke {
            let stroke = Stroke { width, ..Stroke::default() };
            self.pixmap.stroke_path(path, &solid(color), &stroke, transform, None);
        }
    }

    fn label(&mut self, at: Point, block: &TextBlock, color: Color) {
        if block.size * self.scale < 2.0 {
            return;
        }
        let center = difference(at, self.origin).map(|it| f64::from(it * self.scale));
        let size = [self.pixmap.width(), self.pixmap.height()];
        let (pixels, _) = self.pixmap.data_mut().as_chunks_mut::<4>();
        paint_letters(block, self.scale, center, size, |[x, y], coverage| {
            let pixel = &mut pixels[y * size[0] as usize + x];
            *pixel = color.faded(f64::from(coverage) / 255.0).over(Color(*pixel)).0;
        });
    }
}

fn skia_color(Color([red, green, blue, alpha]): Color) -> tiny_skia::Color {
    tiny_skia::Color::from_rgba8(red, green, blue, alpha)
}

fn solid(color: Color) -> Paint<'static> {
    Paint { shader: Shader::SolidColor(skia_color(color)), ..Paint::default() }
}

fn fade(ends: [Point; 2], [from, to]: [Color; 2]) -> Option<Shader<'static>> {
    if from == to {
        return Some(solid(from).shader);
    }
    let [start, end] = ends.map(|[x, y]| tiny_skia::Point::from_xy(x, y));
    let stops = [(0.0, from), (1.0, to)].map(|(at, it)| GradientStop::new(at, skia_color(it)));
    LinearGradient::new(start, end, stops.into(), SpreadMode::Pad, Transform::identity())
}

fn polyline(points: impl Iterator<Item = Point>) -> PathBuilder {
    let mut path = PathBuilder::new();
    for [x, y] in points {
        if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path
}

fn rounded(area: Area, [a, b, c, d]: [f32; 4]) -> Option<Path> {
    /// How far from a corner, in radii, the handles of a quarter circle lie.
    const K: f32 = 0.448;
    let ([left, top], [right, bottom]) = (area.min, area.max);
    let mut path = PathBuilder::new();
    path.move_to(left, top + a);
    path.cubic_to(left, top + K * a, left + K * a, top, left + a, top);
    path.line_to(right - b, top);
    path.cubic_to(right - K * b, top, right, top + K * b, right, top + b);
    path.line_to(right, bottom - c);
    path.cubic_to(right, bottom - K * c, right - K * c, bottom, right - c, bottom);
    path.line_to(left + d, bottom);
    path.cubic_to(left + K * d, bottom, left, bottom - K * d, left, bottom - d);
    path.close();
    path.finish()
}

//! The renderer for screenshots.

use std::ops::Range;
use std::sync::Arc;

use tiny_skia::{FillRule, FilterQuality, Paint, PathBuilder, Pixmap, PixmapPaint, Transform};

use super::{Seams, outline, paint_letters, reduced};
use crate::base::tiles::Flips;
use crate::base::vectors::{minus, plus, rotated};
use crate::base::{Color, Picture, Region};
use crate::content::fonts::TextBlock;
use crate::world::{Drawing, Figure};

/// Gives rows from the top, four bytes a pixel. The background is solid, so every pixel is.
pub fn draw(drawing: &Drawing) -> Vec<u8> {
    let [width, height] = drawing.screen.size;
    let Some(mut canvas) = Pixmap::new(width, height) else { return Vec::new() };
    let Color([red, green, blue, _]) = drawing.screen.background;
    canvas.fill(tiny_skia::Color::from_rgba8(red, green, blue, 255));
    let seams = Seams::find(&drawing.figures, drawing.screen.size.map(f64::from), |area| area);
    draw_figures(&mut canvas, &drawing.figures, &seams, drawing);
    canvas.take()
}

fn draw_figures(canvas: &mut Pixmap, mut figures: &[Figure], seams: &Seams, drawing: &Drawing) {
    while let Some(figure) = figures.split_off_first() {
        match *figure {
            Figure::Shape { area, radii, fill, border_width, border_color } => {
                let area = seams.close(area, radii);
                fill_between(canvas, [outline(area, radii, 0.0)], fill);
                if border_width > 0.0 {
                    let edges = [0.0, border_width].map(|inset| outline(area, radii, inset));
                    fill_between(canvas, edges, border_color);
                }
            }
            Figure::Sprite { area, picture, source, flips, tint } => {
                let is_sharp = drawing.screen.is_pixel_art;
                let (picture, source) = reduced(picture, source, flips.upright(area), is_sharp);
                draw_sprite(canvas, area, picture, source, flips, tint, is_sharp)
            }
            Figure::Turned { center, degrees, bounds, count } => {
                let (turned, rest) = figures.split_at(count);
                draw_turned(canvas, center, degrees, bounds, turned, drawing);
                figures = rest;
            }
            Figure::Cells { area, tint } => {
                drawing.cells.iter().for_each(|cells| draw_cells(canvas, area, cells, tint))
            }
            Figure::Text { center, ref block, color } => draw_text(canvas, center, block, color),
        }
    }
}

/// Draws the figures upright on a clear sheet, and lays that on at an angle.
fn draw_turned(
    canvas: &mut Pixmap,
    center: [f64; 2],
    degrees: f64,
    bounds: Region,
    figures: &[Figure],
    drawing: &Drawing,
) {
    let corner = [bounds.x.floor(), bounds.y.floor()];
    let Some(mut sheet) = Pixmap::new(bounds.width as u32 + 2, bounds.height as u32 + 2) else {
        return;
    };
    let mut figures = figures.to_vec();
    figures.iter_mut().for_each(|figure| figure.shift(corner.map(|along| -along)));
    draw_figures(&mut sheet, &figures, &Seams::default(), drawing);
    let [cosine, sine] = rotated([1.0, 0.0], degrees).map(|part| part as f32);
    let [x, y] = plus(center, rotated(minus(corner, center), degrees)).map(|along| along as f32);
    let quality =
        if drawing.screen.is_pixel_art { FilterQuality::Nearest } else { FilterQuality::Bilinear };
    let paint = PixmapPaint { quality, ..PixmapPaint::default() };
    let turn = Transform::from_row(cosine, sine, -sine, cosine, x, y);
    canvas.draw_pixmap(0, 0, sheet.as_ref(), &paint, turn, None);
}

/// Fills one outline, or the band between two.
fn fill_between(
    canvas: &mut Pixmap,
    outlines: impl IntoIterator<Item = impl Iterator<Item = [f32; 2]>>,
    Color([red, green, blue, alpha]): Color,
) {
    let mut path = PathBuilder::new();
    for outline in outlines {
        for (at, [x, y]) in outline.enumerate() {
            if at == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
        }
        path.close();
    }
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    if let Some(path) = path.finish() {
        canvas.fill_path(&path, &paint, FillRule::EvenOdd, Transform::identity(), None);
    }
}

fn blend(canvas: &mut Pixmap, [x, y]: [usize; 2], Color(color): Color) {
    let at = (y * canvas.width() as usize + x) * 4;
    let alpha = u32::from(color[3]);
    for (under, &over) in
        canvas.data_mut()[at..at + 4].iter_mut().zip(&[color[0], color[1], color[2], 255])
    {
        *under = ((u32::from(over) * alpha + u32::from(*under) * (255 - alpha) + 127) / 255) as u8;
    }
}

/// Covers the pixels whose middles lie in `area`, as a graphics card does.
fn draw_sprite(
    canvas: &mut Pixmap,
    area: Region,
    picture: &Arc<Picture>,
    source: Region,
    flips: Flips,
    tint: Color,
    is_sharp: bool,
) {
    let along = |area: Region| [[area.x, area.width], [area.y, area.height]];
    let (screen, size) = ([canvas.width(), canvas.height()], flips.transposed(picture.size()));
    let [column_step, row_step] = flips.transposed([4, 4 * picture.width as usize]);
    let [columns, rows] = [0, 1].map(|axis| {
        let (area, source) = (along(area)[axis], flips.transposed(along(source))[axis]);
        taps(area, source, flips.mirrors()[axis], screen[axis], size[axis], is_sharp)
    });
    for &(y, row_taps) in &rows {
        for &(x, column_taps) in &columns {
            let (mut sums, mut alpha) = ([0u64; 3], 0);
            for ((row, row_weight), (column, weight)) in
                row_taps.into_iter().flat_map(|row| column_taps.map(|column| (row, column)))
            {
                let pixel = &picture.rgba[row * row_step + column * column_step..][..4];
                let weight = row_weight * weight * u64::from(pixel[3]);
                alpha += weight;
                sums.iter_mut()
                    .zip(pixel)
                    .for_each(|(sum, &channel)| *sum += weight * u64::from(channel));
            }
            let [red, green, blue] = sums.map(|sum| ((sum + alpha / 2) / alpha.max(1)) as u8);
            blend(canvas, [x, y], Color([red, green, blue, (alpha >> 16) as u8]).tinted(tint));
        }
    }
}

fn draw_cells(canvas: &mut Pixmap, area: Region, cells: &Picture, tint: Color) {
    let along = |[start, length]: [f64; 2], screen: u32, count: u32| {
        covered(start, length, screen).map(move |pixel| {
            let cell = (pixel as f64 + 0.5 - start) * f64::from(count) / length;
            (pixel, (cell as usize).min(count as usize - 1))
        })
    };
    let (pixels, _) = cells.rgba.as_chunks();
    for (y, row) in along([area.y, area.height], canvas.height(), cells.height) {
        for (x, column) in along([area.x, area.width], canvas.width(), cells.width) {
            blend(canvas, [x, y], Color(pixels[row * cells.width as usize + column]).tinted(tint));
        }
    }
}

/// Along one axis, the pixels of the screen whose middles lie in a stretch.
fn covered(start: f64, length: f64, screen: u32) -> Range<usize> {
    let [first, end] = [start, start + length]
        .map(|edge| Region::first_pixel(edge).clamp(0.0, screen.into()) as usize);
    first..end
}

/// Along one axis: each covered pixel of the screen, with the two pixels of the picture that it
/// blends and their weights out of 256. Neither lies outside the frame.
fn taps(
    [start, length]: [f64; 2],
    [from, span]: [f64; 2],
    is_flipped: bool,
    screen: u32,
    picture: u32,
    is_sharp: bool,
) -> Vec<(usize, [(usize, u64); 2])> {
    let last_pixel = ((from + span).ceil() - 1.0).clamp(0.0, f64::from(picture - 1));
    let tap = |pixel: usize| {
        let along = (pixel as f64 + 0.5 - start) / length;
        let at = (from + span * if is_flipped { 1.0 - along } else { along } - 0.5)
            .max(from.floor())
            .min(last_pixel);
        let at = if is_sharp { (at + 0.5).floor() } else { at };
        let weight = (at.fract() * 256.0) as u64;
        (pixel, [(at as usize, 256 - weight), ((at + 1.0).min(last_pixel) as usize, weight)])
    };
    covered(start, length, screen).map(tap).collect()
}

fn draw_text(canvas: &mut Pixmap, center: [f64; 2], block: &TextBlock, color: Color) {
    paint_letters(block, 1.0, center, [canvas.width(), canvas.height()], |pixel, coverage| {
        blend(canvas, pixel, color.tinted(Color([255, 255, 255, coverage])))
    });
}

//! Shrinking by exact area averaging. It uses only integers, so every machine gets the same bytes.

use image::RgbaImage;

/// Alpha-weighted red, green and blue, then the sum of the weights.
type Sum = [u64; 4];

/// Shrinks a picture until its shorter side is at most `short_side` and its longer side at most
/// `long_side`. It keeps its aspect, never grows and keeps at least one pixel a side.
pub fn shrink_to_fit(picture: RgbaImage, short_side: u32, long_side: u32) -> RgbaImage {
    let (width, height) = picture.dimensions();
    let (short, long) = (u64::from(width.min(height)), u64::from(width.max(height)));
    let (short_limit, long_limit) = (u64::from(short_side), u64::from(long_side));
    if short == 0 || (short <= short_limit && long <= long_limit) {
        return picture;
    }
    let short_side_is_tighter = short_limit * long <= long_limit * short;
    let (limit, side) =
        if short_side_is_tighter { (short_limit, short) } else { (long_limit, long) };
    let scale = |length: u32| divide_rounding(u64::from(length) * limit, side).max(1) as u32;
    average_areas(&picture, scale(width), scale(height))
}

fn average_areas(source: &RgbaImage, width: u32, height: u32) -> RgbaImage {
    let source_width = source.width() as usize;
    let (source_pixels, _) = source.as_chunks::<4>();
    let area = u64::from(source.width()) * u64::from(source.height());
    let mut column_sums = vec![Sum::default(); source_width];
    let mut target = RgbaImage::new(width, height);
    for (y, target_row) in (0..).zip(target.rows_mut()) {
        column_sums.fill(Sum::default());
        for (source_y, weight) in overlaps(y, height, source.height()) {
            let source_row = &source_pixels[source_y * source_width..][..source_width];
            add_row(&mut column_sums, source_row, weight);
        }
        for (x, pixel) in (0..).zip(target_row) {
            let mut sum = Sum::default();
            for (source_x, weight) in overlaps(x, width, source.width()) {
                for (total, part) in sum.iter_mut().zip(column_sums[source_x]) {
                    *total += part * weight;
                }
            }
            pixel.0 = average(sum, area);
        }
    }
    target
}

/// The source pixels under one target pixel along an axis, with weights that add up to
/// `source_length`.
fn overlaps(
    index: u32,
    target_length: u32,
    source_length: u32,
) -> impl Iterator<Item = (usize, u64)> {
    let step = u64::from(target_length);
    let start = u64::from(index) * u64::from(source_length);
    let end = start + u64::from(source_length);
    (start / step..end.div_ceil(step)).map(move |source| {
        (source as usize, end.min((source + 1) * step) - start.max(source * step))
    })
}

/// Weighting by alpha keeps the colour of invisible pixels from bleeding into edges.
fn add_row(sums: &mut [Sum], row: &[[u8; 4]], weight: u64) {
    for (sum, &[red, green, blue, alpha]) in sums.iter_mut().zip(row) {
        let weight = weight * u64::from(alpha);
        sum[0] += weight * u64::from(red);
        sum[1] += weight * u64::from(green);
        sum[2] += weight * u64::from(blue);
        sum[3] += weight;
    }
}

fn average([red, green, blue, alpha]: Sum, area: u64) -> [u8; 4] {
    let colour = |sum| divide_rounding(sum, alpha.max(1)) as u8;
    [colour(red), colour(green), colour(blue), divide_rounding(alpha, area) as u8]
}

fn divide_rounding(dividend: u64, divisor: u64) -> u64 {
    (dividend + divisor / 2) / divisor
}

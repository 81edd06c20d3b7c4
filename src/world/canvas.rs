//! Drawing on a canvas. Pixels outside it are left out, and only those inside count as work.

use std::ops::Range;
use std::sync::Arc;

use crate::base::arithmetic::{floor, whole_index};
use crate::base::{Budget, Color, Outcome, Picture};

/// A canvas that nothing else holds, for as long as one thing is drawn on it.
pub struct Painting<'a> {
    pixels: &'a mut [[u8; 4]],
    size: [i64; 2],
    budget: &'a mut Budget,
}

/// Far beyond any canvas, and still safe to multiply.
const FARTHEST: f64 = (1u64 << 60) as f64;

/// The pixel that a point lies in. One that is too far is brought nearer in the same direction.
#[inline]
pub fn pixel_at(point: [f64; 2]) -> Option<[i64; 2]> {
    if let [Some(x), Some(y)] = point.map(whole_index) {
        return Some([x as i64, y as i64]);
    }
    if point.iter().all(|along| along.abs() <= FARTHEST) {
        return Some(point.map(|along| floor(along) as i64));
    }
    let point = point.map(|along| along.clamp(f64::MIN, f64::MAX));
    let shrink = (FARTHEST / point[0].abs().max(point[1].abs())).min(1.0);
    (!point.iter().any(|along| along.is_nan()))
        .then(|| point.map(|along| (along * shrink).floor() as i64))
}

impl<'a> Painting<'a> {
    /// A canvas that is shared is copied first, so that whatever else holds it keeps what it had.
    pub fn begin(canvas: &'a mut Arc<Picture>, budget: &'a mut Budget) -> Outcome<Self> {
        if Arc::strong_count(canvas) > 1 {
            budget.allocate(canvas.rgba.len() as u64)?;
        }
        let canvas = Arc::make_mut(canvas);
        let size = [canvas.width.into(), canvas.height.into()];
        Ok(Self { pixels: canvas.pixels_mut(), size, budget })
    }

    fn pixel(&mut self, [x, y]: [i64; 2]) -> Option<&mut [u8; 4]> {
        let is_inside = (0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y);
        is_inside.then(|| &mut self.pixels[(y * self.size[0] + x) as usize])
    }

    pub fn plot(&mut self, at: [i64; 2], color: Color) {
        self.pixel(at).into_iter().for_each(|pixel| *pixel = color.0);
    }

    /// Lets `paint` change each pixel from the corner `first` up to the corner `end`.
    fn within(
        &mut self,
        first: [i64; 2],
        end: [i64; 2],
        paint: impl Fn([i64; 2], &mut [u8; 4]),
    ) -> Outcome {
        let [columns, rows]: [Range<i64>; 2] = [0, 1].map(|axis| {
            let start = first[axis].clamp(0, self.size[axis]);
            start..end[axis].clamp(start, self.size[axis])
        });
        self.budget
            .spend(((columns.end - columns.start + 4) * (rows.end - rows.start)) as u64 / 4)?;
        for y in rows {
            let row = &mut self.pixels[(y * self.size[0]) as usize..];
            columns.clone().for_each(|x| paint([x, y], &mut row[x as usize]));
        }
        Ok(())
    }

    pub fn fill(&mut self, color: Color) -> Outcome {
        self.within([0; 2], self.size, |_, pixel| *pixel = color.0)
    }

    /// Bresenham's line with both its ends, walked from the left if it is wider than tall, and else
    /// from the top. The walk starts where the line reaches the canvas.
    pub fn line(&mut self, mut from: [i64; 2], mut to: [i64; 2], color: Color) -> Outcome {
        let long = usize::from(from[1].abs_diff(to[1]) >= from[0].abs_diff(to[0]));
        let short = 1 - long;
        if from[long] > to[long] {
            (from, to) = (to, from);
        }
        let (length, rise) =
            (i128::from(to[long] - from[long]), i128::from(to[short].abs_diff(from[short])));
        let (first, last) = (from[long].max(0), to[long].min(self.size[long] - 1));
        self.budget.spend((last - first).max(0) as u64 / 4)?;
        let skipped = i128::from(first - from[long]);
        let risen = (2 * rise * skipped + length - 1).checked_div(2 * length).unwrap_or(0);
        let mut error = 2 * rise * (skipped + 1) - length - 2 * length * risen;
        let toward = (to[short] - from[short]).signum();
        let mut at = [0; 2];
        at[short] = from[short].saturating_add(toward * risen as i64);
        for along in first..=last {
            at[long] = along;
            self.plot(at, color);
            if error > 0 {
                (at[short], error) = (at[short] + toward, error - 2 * length);
            }
            error += 2 * rise;
        }
        Ok(())
    }

    pub fn rectangle(
        &mut self,
        corner: [i64; 2],
        size: [i64; 2],
        color: Color,
        is_filled: bool,
    ) -> Outcome {
        let end = [0, 1].map(|axis| corner[axis] + size[axis]);
        self.within(corner, end, |at, pixel| {
            if is_filled || (0..2).any(|axis| at[axis] == corner[axis] || at[axis] == end[axis] - 1)
            {
                *pixel = color.0;
            }
        })
    }

    /// A disc is the pixels less than half a pixel beyond the radius; its outline, those beside one that is not.
    pub fn circle(
        &mut self,
        center: [i64; 2],
        radius: f64,
        color: Color,
        is_filled: bool,
    ) -> Outcome {
        let reach = (radius + 0.5).clamp(0.0, FARTHEST);
        let is_inside = |x: f64, y: f64| x * x + y * y < reach * reach;
        self.within(
            center.map(|along| along - reach as i64),
            center.map(|along| along + reach as i64 + 1),
            |at, pixel| {
                let [x, y] = [0, 1].map(|axis| at[axis].abs_diff(center[axis]) as f64);
                if is_inside(x, y)
                    && (is_filled || !is_inside(x + 1.0, y) || !is_inside(x, y + 1.0))
                {
                    *pixel = color.0;
                }
            },
        )
    }

    pub fn stamp(&mut self, source: &Picture, corner: [i64; 2]) -> Outcome {
        let end = [corner[0] + i64::from(source.width), corner[1] + i64::from(source.height)];
        self.within(corner, end, |[x, y], pixel| {
            *pixel = source.pixel([x - corner[0], y - corner[1]]).over(Color(*pixel)).0;
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Limits;
    use crate::world::Rng;

    /// The whole walk, with nothing skipped.
    fn plain_line(a: [i64; 2], b: [i64; 2]) -> Vec<[i64; 2]> {
        let is_wide = (b[1] - a[1]).abs() < (b[0] - a[0]).abs();
        let turn = |[x, y]: [i64; 2]| if is_wide { [x, y] } else { [y, x] };
        let ([start, mut side], [end, last]) = (turn(a).min(turn(b)), turn(a).max(turn(b)));
        let (long, short, toward) = (end - start, (last - side).abs(), (last - side).signum());
        let (mut error, mut points) = (2 * short - long, Vec::new());
        for along in start..=end {
            points.push(turn([along, side]));
            if error > 0 {
                (side, error) = (side + toward, error - 2 * long);
            }
            error += 2 * short;
        }
        points
    }

    #[test]
    fn a_clipped_line_has_the_pixels_of_the_whole_one() {
        let (mut rng, mut budget) = (Rng::new(1), Budget::new(Limits::DEFAULT));
        for _ in 0..3000 {
            let [a, b] = [(); 2].map(|()| [(); 2].map(|()| rng.below(50) as i64 - 20));
            let [mut drawn, mut expected] =
                [(); 2].map(|()| Arc::new(Picture::canvas([11, 9], Color::CLEAR)));
            Painting::begin(&mut drawn, &mut budget).unwrap().line(a, b, Color::WHITE).unwrap();
            let mut painting = Painting::begin(&mut expected, &mut budget).unwrap();
            plain_line(a, b).into_iter().for_each(|at| painting.plot(at, Color::WHITE));
            assert!(drawn == expected, "{a:?} to {b:?}");
        }
    }
}

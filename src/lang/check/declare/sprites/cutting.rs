//! Cuts a sprite sheet into frames, and warns of one that its frames do not fill.

use super::flipbook;
use crate::base::words::{count, quoted};
use crate::base::{Diagnostics, Flipbook, IS_WEB_PLAYER, Lint, Region, Sprite};
use crate::content::format::{Spanned, SpriteEntry};
use crate::content::pictures::LONGEST_SIDE;

/// The widest margin, and spacing, that a warning suggests.
const WIDEST_GUESS: u32 = 16;

/// One direction of a sheet, as far as its entry describes it.
#[derive(Clone, Copy)]
struct Axis {
    pixels: u32,
    size: Option<u32>,
    count: Option<u32>,
    margin: u32,
    spacing: u32,
}

impl Axis {
    /// How many frames there are, and the pixels from the start of the first to the end of the last.
    fn frames(self) -> Option<(u32, u32)> {
        let Self { pixels, margin, spacing, .. } = self;
        let Some(size) = self.size else {
            let (count, extent) = (self.count.unwrap_or(1), pixels.checked_sub(2 * margin)?);
            return (extent > (count - 1) * spacing).then_some((count, extent));
        };
        // As in Tiled, the far margin may be missing.
        let most = (pixels.checked_sub(margin)? + spacing) / (size + spacing);
        let count = self.count.unwrap_or(most);
        (1..=most).contains(&count).then(|| (count, count * (size + spacing) - spacing))
    }

    /// The size of a frame, if that is whole and the frames fill all but the margins.
    fn exact_size(self) -> Option<u32> {
        let (count, extent) = self.frames()?;
        let pitch = (extent + self.spacing) / count;
        let is_exact =
            pitch * count == extent + self.spacing && extent + 2 * self.margin == self.pixels;
        is_exact.then(|| pitch - self.spacing)
    }

    fn is_even(self) -> bool {
        let Self { margin, spacing, .. } = self;
        let (Some(size), Some((_, extent))) = (self.size, self.frames()) else {
            return self.exact_size().is_some();
        };
        // Some tools put spacing after the last frame too, and a count may leave whole frames out.
        let rest = self.pixels - margin - extent;
        [0, margin, spacing, margin + spacing].contains(&rest) || rest >= size + spacing
    }
}

/// Checks the entry's numbers even if its picture could not be loaded.
pub fn cut(
    whole: Option<Sprite>,
    entry: &SpriteEntry,
    allowed: &[Lint],
    diagnostics: &mut Diagnostics,
) -> Option<Sprite> {
    let errors = diagnostics.error_count();
    let mut within = |written: Option<&Spanned<u64>>, least: u32, most: u32| {
        let written = written?;
        if !(least.into()..=most.into()).contains(&written.value) {
            diagnostics
                .error_once(written.span, format!("expected a number from {least} to {most}"));
        }
        Some(written.value.clamp(least.into(), most.into()) as u32)
    };
    let counts = [&entry.columns, &entry.rows].map(|it| within(it.as_ref(), 1, Sprite::MAX_CUTS));
    let gaps = [&entry.margin, &entry.spacing].map(|it| within(it.as_ref(), 0, LONGEST_SIDE));
    let sizes = [0, 1].map(|side| {
        let size = entry.size.as_ref().map(|size| Spanned { value: size[side], span: size.span });
        within(size.as_ref(), 1, LONGEST_SIDE)
    });
    let (whole, path) = (whole?, &entry.picture);
    if let Some(flipbook) = flipbook(&whole) {
        let is_own = |side: usize| sizes[side].is_none_or(|size| size == flipbook.frame_size[side]);
        if counts != [None; 2] || gaps != [None; 2] || !(is_own(0) && is_own(1)) {
            diagnostics
                .error(
                    path.span,
                    format!("{} has frames of its own, so it cannot be cut", quoted(path)),
                )
                .help("remove `size`, `columns`, `rows`, `margin` and `spacing`");
        }
        return Some(paged(flipbook, &whole));
    }
    let [margin, spacing] = gaps.map(Option::unwrap_or_default);
    let pixels @ [width, height] = whole.picture.size();
    let axes = [0, 1].map(|side| Axis {
        pixels: pixels[side],
        size: sizes[side],
        count: counts[side],
        margin,
        spacing,
    });
    let spans = [&entry.columns, &entry.rows, &entry.margin, &entry.spacing]
        .map(|it| it.as_ref().map(|it| it.span));
    let mut spans = spans.into_iter().chain([entry.size.as_ref().map(|size| size.span)]).flatten();
    if diagnostics.error_count() > errors || spans.any(|span| diagnostics.is_wrong(span)) {
        return None;
    }
    let picture = || format!("{} is {width} by {height} pixels", quoted(path));
    let [Some((columns, across)), Some((rows, down))] = axes.map(Axis::frames) else {
        diagnostics.error(path.span, format!("{}, which is too small for these frames", picture()));
        return None;
    };
    if columns.max(rows) > Sprite::MAX_CUTS {
        let message =
            format!("{}, which makes more than {} columns or rows", picture(), Sprite::MAX_CUTS);
        diagnostics.error(path.span, message);
        return None;
    }
    if !IS_WEB_PLAYER
        && !allowed.contains(&Lint::UnevenSheet)
        && !axes.iter().all(|axis| axis.is_even())
    {
        let frames = match sizes {
            [Some(width), Some(height)] => format!("frames of {width} by {height} do not fill"),
            _ => format!(
                "{} and {} do not divide",
                count(columns as usize, "column"),
                count(rows as usize, "row")
            ),
        };
        let message = format!("{}, which {frames} evenly", picture());
        diagnostics.warn(Lint::UnevenSheet, path.span, message).help(suggestion(axes));
    }
    let [x, width, height] = [margin, across, down].map(f64::from);
    Some(Sprite {
        spacing: spacing.into(),
        ..whole.recut(Region { x, y: x, width, height }, columns, rows)
    })
}

fn paged(flipbook: &Flipbook, whole: &Sprite) -> Sprite {
    let [columns, rows] = [0, 1].map(|side| whole.picture.size()[side] / flipbook.frame_size[side]);
    Sprite {
        blanks: columns * rows - flipbook.frame_count(),
        ..whole.recut(whole.region, columns, rows)
    }
}

/// Several layouts may fit. Narrow gaps are the likeliest, and so are square frames.
fn suggestion(axes: [Axis; 2]) -> String {
    let gaps = (0..=WIDEST_GUESS)
        .flat_map(|margin| (0..=WIDEST_GUESS).map(move |spacing| (margin, spacing)));
    let fitting = gaps.filter_map(|(margin, spacing)| {
        let [width, height] = axes.map(|axis| Axis { margin, spacing, ..axis }.exact_size());
        Some((margin, spacing, width?, height?))
    });
    let oddness = |&(margin, spacing, width, height): &_| {
        2 * margin + spacing + 3 * u32::from(width != height)
    };
    let Some((margin, spacing, width, height)) = fitting.min_by_key(oddness) else {
        return "no spacing fits; check `size`, `columns` and `rows` against the picture".into();
    };
    let with_margin =
        if margin == axes[0].margin { String::new() } else { format!("\"margin\": {margin}, ") };
    format!("`{with_margin}\"spacing\": {spacing}` fits, with frames of {width} by {height}")
}

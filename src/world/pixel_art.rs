//! Puts figures on whole pixels, with hard edges, for a screen whose pixels are seen large.

use super::Figure;
use crate::base::{Color, Region};

/// Adds a figure, with a shape as plain rectangles, so that no renderer smooths it.
pub fn add_snapped<'a>(mut figure: Figure<'a>, screen: Region, figures: &mut Vec<Figure<'a>>) {
    match &mut figure {
        Figure::Sprite { area, .. } | Figure::Cells { area, .. } => *area = area.snapped(),
        Figure::Turned { .. } => {}
        Figure::Text { center, .. } => *center = center.map(f64::round),
        &mut Figure::Shape { area, radii, fill, border_width, border_color } => {
            let area = area.snapped();
            let border = border_width.round().max(f64::from(border_width > 0.0));
            add_rows(area, screen, fill, figures, |y| [span(area, radii, 0.0, y), None]);
            return add_rows(area, screen, border_color.faded(border), figures, |y| {
                match (span(area, radii, 0.0, y), span(area, radii, border, y)) {
                    (Some([left, right]), Some([inner_left, inner_right])) => {
                        [Some([left, inner_left]), Some([inner_right, right])]
                    }
                    (whole, _) => [whole, None],
                }
            });
        }
    }
    figures.push(figure);
}

/// Where a row of pixels starts and ends inside a rounded rectangle that is moved `inset` inward.
fn span(area: Region, radii: [f64; 2], inset: f64, row: f64) -> Option<[f64; 2]> {
    let [across, down] = radii.map(|radius| (radius - inset).max(0.0));
    let depth = (row + 0.5 - area.y).min(area.y + area.height - row - 0.5) - inset;
    let height = if depth < down { 1.0 - depth / down } else { 0.0 };
    let indent = (inset + across * (1.0 - (1.0 - height * height).sqrt())).round();
    (depth > 0.0 && 2.0 * indent < area.width)
        .then_some([area.x + indent, area.x + area.width - indent])
}

/// Adds a rectangle for each span, over as many rows as have the same spans.
fn add_rows(
    area: Region,
    screen: Region,
    fill: Color,
    figures: &mut Vec<Figure>,
    spans: impl Fn(f64) -> [Option<[f64; 2]>; 2],
) {
    let (mut top, bottom) =
        (area.y.max(screen.y.floor()), (area.y + area.height).min(screen.y + screen.height));
    while top < bottom && !fill.is_clear() {
        let (same, mut height) = (spans(top), 1.0);
        while top + height < bottom && spans(top + height) == same {
            height += 1.0;
        }
        figures.extend(same.into_iter().flatten().filter(|[left, right]| left < right).map(
            |[left, right]| {
                Figure::plain(Region { x: left, y: top, width: right - left, height }, fill)
            },
        ));
        top += height;
    }
}

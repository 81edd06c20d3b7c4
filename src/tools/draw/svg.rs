//! Writes a sheet as SVG, with its words as text that can be searched.

use super::area::Area;
use super::draw_list::Primitive;
use super::sheet::Sheet;
use super::{text, theme};
use crate::base::Color;
use crate::tools::diagram::Point;

/// Ours is Inter. Those named after it are no wider, and `textLength` holds any other in its place.
const FONTS: &str = "Inter, Helvetica, Arial, 'Liberation Sans', 'Nimbus Sans', sans-serif";

impl Sheet {
    pub fn to_svg(&self) -> String {
        let ([x, y], [width, height]) = (self.area.min.map(number), self.area.size().map(number));
        let whole = format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#);
        let mut lines = vec![
            format!(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
                 viewBox=\"{x} {y} {width} {height}\" font-family=\"{FONTS}\" xml:space=\"preserve\">"
            ),
            format!("<title>{}</title>", escaped(&self.title)),
            grid_pattern(),
            format!("<rect {whole}{}/>", paint("fill", theme::BACKGROUND)),
            format!(r#"<rect {whole} fill="url(#grid)"/>"#),
        ];
        for (index, group) in self.draw_list.groups.iter().enumerate() {
            lines.push(element(group, index));
        }
        lines.join("\n") + "\n</svg>\n"
    }
}

fn grid_pattern() -> String {
    let (step, side) = (theme::GRID_STEP, theme::GRID_MAJOR_STEP);
    let cross = |at: f32| format!("M{at} 0V{side}M0 {at}H{side}");
    let minor: String = (1..(side / step) as usize).map(|line| cross(line as f32 * step)).collect();
    let path = |lines: String, color| format!(r#"<path d="{lines}"{}/>"#, paint("stroke", color));
    let paths = path(minor, theme::GRID) + &path(cross(0.0) + &cross(side), theme::GRID_MAJOR);
    format!(
        r#"<pattern id="grid" width="{side}" height="{side}" patternUnits="userSpaceOnUse">{paths}</pattern>"#
    )
}

/// `index` tells a group's gradient from the others.
fn element(group: &[Primitive], index: usize) -> String {
    match &group[0] {
        Primitive::Box { area, radii, fill, stroke } => {
            format!("<{}{}/>", rounded(*area, *radii), paints(*fill, *stroke))
        }
        Primitive::Dot { center, radius, fill, stroke } => {
            let [x, y] = center.map(number);
            format!(r#"<circle cx="{x}" cy="{y}" r="{radius}"{}/>"#, paints(*fill, *stroke))
        }
        Primitive::Polygon { points, fill } => {
            format!(r#"<polygon points="{}"{}/>"#, pairs(points), paint("fill", *fill))
        }
        Primitive::Curve { points, width, from, to, is_dashed } => {
            let (gradient, stroke) = if from == to {
                (String::new(), paint("stroke", *from))
            } else {
                (gradient(index, points, *from, *to), format!(r#" stroke="url(#fade{index})""#))
            };
            let [dash, gap] = Primitive::DASHES;
            let dashes = is_dashed.then(|| format!(r#" stroke-dasharray="{dash} {gap}""#));
            format!(
                r#"{gradient}<path d="M{}C{}" fill="none"{stroke} stroke-width="{width}"{}/>"#,
                pairs(&points[..1]),
                pairs(&points[1..]),
                dashes.unwrap_or_default(),
            )
        }
        Primitive::Label { size, color, is_bold, .. } => {
            let weight = if *is_bold { r#" font-weight="600""# } else { "" };
            let style = format!(r#"font-size="{size}"{weight}{}"#, paint("fill", *color));
            let lines: Vec<_> = group.iter().filter_map(placed_line).collect();
            if let [(place, words)] = &lines[..] {
                return format!("<text {place} {style}>{words}</text>");
            }
            let spans =
                lines.iter().map(|(place, words)| format!("<tspan {place}>{words}</tspan>"));
            format!("<text {style}>{}</text>", spans.collect::<String>())
        }
    }
}

/// The attributes that place a label, and its content.
fn placed_line(primitive: &Primitive) -> Option<(String, String)> {
    let Primitive::Label { at, text, size, is_bold, .. } = primitive else { return None };
    let (_, to_baseline) = text::font(*is_bold).line(*size);
    let [x, y, length] =
        [at[0], at[1] + to_baseline, text::width(text, *size, *is_bold)].map(number);
    let place = format!(r#"x="{x}" y="{y}" textLength="{length}" lengthAdjust="spacingAndGlyphs""#);
    Some((place, escaped(text)))
}

/// The name and geometry of the element for a box.
fn rounded(area: Area, radii: [f32; 4]) -> String {
    let ([left, top], [right, bottom]) = (area.min, area.max);
    if radii == [radii[0]; 4] {
        let ([x, y], [width, height]) = (area.min.map(number), area.size().map(number));
        return format!(
            r#"rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{}""#,
            radii[0]
        );
    }
    let [a, b, c, d] = radii;
    let corner = |radius: f32, start: Point, end: Point| match radius {
        0.0 => pairs(&[start]),
        _ => format!("{}A{radius} {radius} 0 0 1 {}", pairs(&[start]), pairs(&[end])),
    };
    let corners = [
        corner(a, [left, top + a], [left + a, top]),
        corner(b, [right - b, top], [right, top + b]),
        corner(c, [right, bottom - c], [right - c, bottom]),
        corner(d, [left + d, bottom], [left, bottom - d]),
    ];
    format!(r#"path d="M{}Z""#, corners.join("L"))
}

fn gradient(index: usize, points: &[Point; 4], from: Color, to: Color) -> String {
    let ([x1, y1], [x2, y2]) = (points[0].map(number), points[3].map(number));
    let ends = format!(r#"x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}""#);
    let stops = format!(r#"<stop stop-color="{from}"/><stop offset="1" stop-color="{to}"/>"#);
    format!(
        r#"<linearGradient id="fade{index}" gradientUnits="userSpaceOnUse" {ends}>{stops}</linearGradient>"#
    )
}

fn paints(fill: Color, stroke: Option<(f32, Color)>) -> String {
    let stroke = stroke
        .map(|(width, color)| format!(r#"{} stroke-width="{width}""#, paint("stroke", color)));
    paint("fill", fill) + &stroke.unwrap_or_default()
}

/// Not every reader of SVG takes a colour with alpha in it.
fn paint(property: &str, Color([red, green, blue, alpha]): Color) -> String {
    let solid = Color([red, green, blue, 255]);
    match alpha {
        0 => format!(r#" {property}="none""#),
        255 => format!(r#" {property}="{solid}""#),
        _ => {
            format!(r#" {property}="{solid}" {property}-opacity="{:.2}""#, f32::from(alpha) / 255.0)
        }
    }
}

fn pairs(points: &[Point]) -> String {
    let pairs = points.iter().map(|point| point.map(number).join(","));
    pairs.collect::<Vec<_>>().join(" ")
}

fn number(length: f32) -> String {
    ((f64::from(length) * 10.0).round() / 10.0 + 0.0).to_string()
}

fn escaped(text: &str) -> String {
    // XML has no way to hold these.
    let is_forbidden = |c| matches!(c, '\0'..='\x1F' | '\u{FFFE}' | '\u{FFFF}');
    quick_xml::escape::partial_escape(text.replace(is_forbidden, "\u{FFFD}")).into()
}

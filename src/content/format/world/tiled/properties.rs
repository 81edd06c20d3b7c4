//! Custom properties, as the JSON that `game.json` would have in their place.

use super::Reading;
use super::xml::{Element, parsed};
use crate::base::{Color, Span};
use crate::content::format::{Json, Named, Spanned};

#[derive(Clone, Debug)]
pub struct Property {
    pub name: Spanned<String>,
    pub value: Spanned<Json>,
    /// The ID of the object that it refers to. Its `value` is then `null`.
    pub link: Option<u32>,
}

pub fn properties(owner: &Element) -> Reading<Vec<Property>> {
    let property = |element: &Element| {
        let (name, mut link) = (element.required("name")?, None);
        Ok(Property { name, value: value(element, Some(&mut link))?, link })
    };
    listed(owner).map(property).collect()
}

fn listed<'e, 'a>(owner: &'e Element<'a>) -> impl Iterator<Item = &'e Element<'a>> {
    owner.all("properties").flat_map(|all| all.all("property"))
}

/// `link` is where a reference to an object goes, if one may stand here.
fn value(element: &Element, link: Option<&mut Option<u32>>) -> Reading<Spanned<Json>> {
    const TYPES: [&str; 9] =
        ["string", "file", "int", "float", "bool", "color", "object", "class", "list"];
    // Text of several lines stands between the tags.
    let text = element.get("value").unwrap_or_else(|| Spanned {
        value: element.text.to_string(),
        span: Span { start: element.span.start - 1, ..element.span },
    });
    let value = match TYPES[element.choice("type", &TYPES)?.unwrap_or(0)] {
        "int" | "float" => {
            parsed(&text, "a number", |it: f64| it.is_finite().then_some(Json::Number(it)))?
        }
        "bool" => Json::Boolean(element.flag("value")?.unwrap_or(false)),
        "color" if text.is_empty() => Json::Text(Color::CLEAR.to_string()),
        "color" => Json::Text(color(&text)?.to_string()),
        "object" => {
            match (element.whole("value")?.filter(|id| *id != 0), link) {
                (id, Some(link)) => *link = id,
                (None, None) => {}
                (Some(_), None) => {
                    let message = "a reference to an object is not supported in a class or a list";
                    let help = "make it a string that holds the object's name";
                    return Err(super::refusal(text.span, message, Some(help)));
                }
            }
            Json::Null
        }
        "class" => {
            let field = |field: &Element| Ok((field.required("name")?, value(field, None)?));
            Json::Object(Named(listed(element).map(field).collect::<Reading<_>>()?))
        }
        "list" => {
            Json::Array(element.all("item").map(|it| value(it, None)).collect::<Reading<_>>()?)
        }
        _ => Json::Text(text.value),
    };
    Ok(Spanned { value, span: text.span })
}

/// Tiled writes `#RRGGBB` or `#AARRGGBB`, and sometimes no `#`.
pub fn color(text: &Spanned<String>) -> Reading<Color> {
    parsed(text, "a colour", |text: String| {
        let digits = text.trim_start_matches('#');
        let mut color = Color::parse(&format!("#{digits}"))?;
        color.0.rotate_left(usize::from(digits.len() == 8));
        Some(color)
    })
}

//! The `particles` of `game.json`. The doc comments here are the help that a text editor shows.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Json, Spanned};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ParticlesEntry {
    /// The sprite that each particle shows.
    #[schemars(extend("x-names" = "sprite"))]
    pub sprite: Option<Spanned<String>>,
    /// The frames of the sprite that it shows in turn over its life; all of them if left out.
    #[schemars(extend("x-noun" = "frame"))]
    pub frames: Option<Spanned<Vec<Spanned<u64>>>>,
    /// In place of `sprite`: its shape; `rectangle` if left out.
    #[schemars(extend("default" = "rectangle"))]
    pub shape: Option<Spanned<ParticleShape>>,
    /// How many a burst has; 10 if left out.
    #[schemars(extend("default" = 10))]
    pub count: Option<Spanned<u64>>,
    /// How many a stream gives in a second; 30 if left out.
    #[schemars(extend("default" = 30))]
    pub rate: Option<Spanned<f64>>,
    /// The seconds that each lasts, or `[least, most]`; 0.5 if left out.
    #[schemars(with = "Option<OneOrMore<f64>>", extend("default" = 0.5))]
    pub life: Option<Spanned<Json>>,
    /// Where they start, from the position of their object.
    #[schemars(extend("default" = [0, 0]))]
    pub offset: Option<Spanned<[f64; 2]>>,
    /// The width and height of a box round that point, anywhere in which they start.
    #[schemars(extend("default" = [0, 0], "x-parts" = ["width", "height"]))]
    pub area: Option<Spanned<[f64; 2]>>,
    /// Game pixels a second at the start, or `[least, most]`; `[50, 100]` if left out.
    #[schemars(with = "Option<OneOrMore<f64>>", extend("default" = [50, 100]))]
    pub speed: Option<Spanned<Json>>,
    /// Where they head, in degrees clockwise from the right; -90, which is up, if left out.
    #[schemars(extend("default" = -90))]
    pub direction: Option<Spanned<f64>>,
    /// The width in degrees of the fan round `direction`; 360 if left out.
    #[schemars(extend("default" = 360))]
    pub spread: Option<Spanned<f64>>,
    /// What is added to their velocity in a second.
    #[schemars(extend("default" = [0, 0]))]
    pub gravity: Option<Spanned<[f64; 2]>>,
    /// How fast they slow down: with 1, about a third of the speed is left after a second.
    #[schemars(extend("default" = 0))]
    pub drag: Option<Spanned<f64>>,
    /// The width of each, or a list that it goes through over its life; 4 or the sprite's if left out.
    #[schemars(with = "Option<OneOrMore<f64>>", extend("examples" = [4]))]
    pub size: Option<Spanned<Json>>,
    /// The colour of each, or a list that it goes through over its life. It tints a sprite.
    #[schemars(with = "Option<OneOrMore<String>>", extend("x-color" = true))]
    pub color: Option<Spanned<Json>>,
    /// The depth that they are drawn at; that of their object if left out.
    pub depth: Option<Spanned<f64>>,
    /// Whether they sort with objects by where they started, and are not in front of all at their depth.
    pub sort_by_y: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ParticleShape {
    /// A square.
    Rectangle,
    /// A circle.
    Ellipse,
}

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "it only describes the schema")]
enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

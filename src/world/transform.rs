//! What the engine keeps for every object: where it is and how it looks.

use std::sync::Arc;

use super::{Anchoring, no_such};
use crate::base::tiles::Tilemap;
use crate::base::{Color, ObjectId, Outcome, Sprite, SymbolKind, Text, Type, Value};
use crate::content::fonts::{Align, Font};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    None,
    Rectangle,
    Ellipse,
    Grid,
}

impl Shape {
    const ALL: [Shape; 4] = [Shape::None, Shape::Rectangle, Shape::Ellipse, Shape::Grid];
    const NAMES: [&str; 4] = ["none", "rectangle", "ellipse", "grid"];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collider {
    None,
    Box,
    Circle,
}

impl Collider {
    const ALL: [Collider; 3] = [Collider::None, Collider::Box, Collider::Circle];
    const NAMES: [&str; 3] = ["none", "box", "circle"];
}

/// A Rust type that a property is kept as. `from_value` is only given values of type `TYPE`.
trait Kept: Sized {
    const TYPE: Type;
    const CHOICES: &[&str] = &[];

    fn to_value(&self) -> Value;
    fn from_value(value: Value) -> Outcome<Self>;

    /// The parts of a vector, or a number as the only one.
    fn numbers(&self) -> &[f64] {
        &[]
    }

    fn numbers_mut(&mut self) -> &mut [f64] {
        &mut []
    }
}

macro_rules! kept_as_value {
    ($($rust:ty => $variant:ident or $empty:expr $(; $view:expr, $view_mut:expr)?),*) => {$(
        impl Kept for $rust {
            const TYPE: Type = Type::$variant;

            fn to_value(&self) -> Value {
                Value::$variant(self.clone())
            }

            fn from_value(value: Value) -> Outcome<Self> {
                Ok(if let Value::$variant(inner) = value { inner } else { $empty })
            }

            $(fn numbers(&self) -> &[f64] {
                $view(self)
            }

            fn numbers_mut(&mut self) -> &mut [f64] {
                $view_mut(self)
            })?
        }
    )*};
}

kept_as_value!(
    f64 => Number or 0.0; std::slice::from_ref, std::slice::from_mut,
    bool => Boolean or false,
    [f64; 2] => Vector or [0.0; 2]; <[f64; 2]>::as_slice, <[f64; 2]>::as_mut_slice,
    Color => Color or Color::CLEAR,
    Text => Text or Text::default()
);

macro_rules! kept_as_choice {
    ($($rust:ty => $what:literal),*) => {$(
        impl Kept for $rust {
            const TYPE: Type = Type::Text;
            const CHOICES: &[&str] = &Self::NAMES;

            fn to_value(&self) -> Value {
                Value::text(Self::NAMES[*self as usize])
            }

            fn from_value(value: Value) -> Outcome<Self> {
                let name = Text::from_value(value)?;
                let at = Self::NAMES.iter().position(|known| **known == *name);
                at.map(|at| Self::ALL[at]).ok_or_else(|| no_such($what, &name, Self::NAMES.into_iter()))
            }
        }
    )*};
}

kept_as_choice!(Shape => "shape", Align => "alignment", Collider => "collider");

/// A game's own font is set through its catalog.
impl Kept for Font {
    const TYPE: Type = Type::Text;

    fn to_value(&self) -> Value {
        Value::text(self.name())
    }

    fn from_value(value: Value) -> Outcome<Self> {
        let name = Text::from_value(value)?;
        Font::built_in(&name).ok_or_else(|| no_such("font", &name, Font::NAMES.into_iter()))
    }
}

impl Kept for Option<Arc<Sprite>> {
    const TYPE: Type = Type::Sprite;

    fn to_value(&self) -> Value {
        self.clone().map_or(Value::None, Value::Sprite)
    }

    fn from_value(value: Value) -> Outcome<Self> {
        Ok(value.as_sprite().cloned())
    }
}

impl Kept for Option<Arc<Tilemap>> {
    const TYPE: Type = Type::Tilemap;

    fn to_value(&self) -> Value {
        self.clone().map_or(Value::None, Value::Tilemap)
    }

    fn from_value(value: Value) -> Outcome<Self> {
        Ok(if let Value::Tilemap(tilemap) = value { Some(tilemap) } else { None })
    }
}

impl Kept for Option<ObjectId> {
    const TYPE: Type = Type::Object;

    fn to_value(&self) -> Value {
        (*self).into()
    }

    fn from_value(value: Value) -> Outcome<Self> {
        Ok(value.as_object())
    }
}

/// The properties in braces are kept in the [`Anchoring`].
macro_rules! properties {
    (
        $($variant:ident $name:ident: $rust:ty = $start:expr, $help:literal;)*
        { $($rare:ident $rare_name:ident: $rare_rust:ty, $rare_help:literal;)* }
    ) => {
        #[derive(Clone, Debug)]
        pub struct Transform {
            $(pub $name: $rust,)*
            pub anchoring: Option<Box<Anchoring>>,
        }

        impl Default for Transform {
            fn default() -> Self {
                Self { $($name: $start,)* anchoring: None }
            }
        }

        /// One property of a [`Transform`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Property {
            $($variant,)*
            $($rare,)*
        }

        impl Property {
            pub const ALL: &[Property] = &[$(Property::$variant,)* $(Property::$rare,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Property::$variant => stringify!($name),)*
                    $(Property::$rare => stringify!($rare_name),)*
                }
            }

            pub fn help(self) -> &'static str {
                match self {
                    $(Property::$variant => $help,)*
                    $(Property::$rare => $rare_help,)*
                }
            }

            pub fn ty(self) -> Type {
                match self {
                    $(Property::$variant => <$rust>::TYPE,)*
                    $(Property::$rare => <$rare_rust>::TYPE,)*
                }
            }

            /// The only texts that the property takes, if it is one of a few.
            pub fn choices(self) -> &'static [&'static str] {
                match self {
                    $(Property::$variant => <$rust>::CHOICES,)*
                    $(Property::$rare => <$rare_rust>::CHOICES,)*
                }
            }
        }

        impl Transform {
            pub fn get(&self, property: Property) -> Value {
                match property {
                    $(Property::$variant => self.$name.to_value(),)*
                    $(Property::$rare => self.anchoring().$rare_name.to_value(),)*
                }
            }

            /// The parts of a vector, or a number as the only one; nothing for any other property.
            #[inline]
            pub fn numbers(&self, property: Property) -> &[f64] {
                match property {
                    $(Property::$variant => self.$name.numbers(),)*
                    $(Property::$rare => self.anchoring().$rare_name.numbers(),)*
                }
            }

            #[inline]
            pub fn numbers_mut(&mut self, property: Property) -> &mut [f64] {
                match property {
                    $(Property::$variant => self.$name.numbers_mut(),)*
                    $(Property::$rare => self.anchoring_mut().$rare_name.numbers_mut(),)*
                }
            }

            pub fn set(&mut self, property: Property, value: Value) -> Outcome {
                match property {
                    $(Property::$variant => self.$name = Kept::from_value(value)?,)*
                    $(Property::$rare => self.anchoring_mut().$rare_name = Kept::from_value(value)?,)*
                }
                Ok(())
            }
        }
    };
}

properties! {
    Position position: [f64; 2] = [0.0; 2],
        "Where the object's `origin` is, in game pixels from the top left.";
    Size size: [f64; 2] = [0.0; 2],
        "Width and height before `scale`. A 0 stands for the size of the sprite's frame.";
    Scale scale: [f64; 2] = [1.0; 2],
        "Stretches the object about its `origin`. Text and borders follow the smaller of the two.";
    Rotation rotation: f64 = 0.0,
        "Degrees that it is turned clockwise about its `origin`. A box collider turns with it.";
    Depth depth: f64 = 0.0,
        "Objects of greater depth are in front; among equals, those made later.";
    Visible visible: bool = true,
        "A hidden object is not drawn and the pointer passes through it.";
    Opacity opacity: f64 = 1.0,
        "From 0, clear, to 1, solid.";
    Color color: Color = Color::WHITE,
        "Fills the shape. On an object with no shape it tints the sprite and the text.";
    Shape shape: Shape = Shape::None,
        "A shape of the object's size, behind its sprite and its text. `grid` shows the game's cells.";
    CornerRadius corner_radius: f64 = 0.0,
        "Rounds the corners of a rectangle.";
    BorderWidth border_width: f64 = 0.0,
        "The width of a line just inside the shape's edge.";
    BorderColor border_color: Color = Color::BLACK,
        "The colour of the border.";
    Sprite sprite: Option<Arc<Sprite>> = None,
        "The sprite that the object shows, stretched to its size.";
    Frame frame: f64 = 0.0,
        "The frame of the sprite, from 0 in reading order. One that the sprite lacks shows nothing.";
    Text text: Text = Text::default(),
        "Words in front of the shape and the sprite. They wrap at the object's width, if it has one.";
    TextSize text_size: f64 = 20.0,
        "The size of the text, in game pixels.";
    TextColor text_color: Color = Color::WHITE,
        "The colour of the text.";
    Align align: Align = Align::Center,
        "Where lines lie within the object's width or, if it has none, beside its position.";
    Font font: Font = Font::Sans,
        "The font of the text: an entry of `fonts`, `builtin:fonts/sans.otf`, `builtin:fonts/sans-bold.otf` or `builtin:fonts/pixel`.";
    Tilemap tilemap: Option<Arc<Tilemap>> = None,
        "Tiles, with their top left corner at the object's position. They are not scaled or turned.";
    Scrolls scrolls: bool = true,
        "If false, it is on the screen layer: in front of the world, and not moved by the camera.";
    Animation animation: Text = Text::default(),
        "The entry of `animations` that sets its frame, or an empty text. A new one starts at its beginning.";
    AnimationStep animation_step: f64 = 0.0,
        "How many steps of its animation have passed.";
    AnimationSpeed animation_speed: f64 = 1.0,
        "Multiplies the speed of its animation; 0 holds it.";
    Timeline timeline: Text = Text::default(),
        "The entry of `timelines` that moves it, or an empty text. A new one starts at its beginning.";
    TimelineStep timeline_step: f64 = 0.0,
        "How many steps of its timeline have passed.";
    Velocity velocity: [f64; 2] = [0.0; 2],
        "How fast it moves by itself, in game pixels a second.";
    Acceleration acceleration: [f64; 2] = [0.0; 2],
        "What its velocity gains in a second, as from gravity.";
    Bounce bounce: f64 = 0.0,
        "The share of its velocity that it comes back with when it is blocked.";
    Blocked blocked: bool = false,
        "Whether tiles and solid objects stop its velocity and its `move_object`, and push it.";
    Collider collider: Collider = Collider::None,
        "The shape with which it overlaps others. With `none`, it fires no `on_overlap`.";
    Hitbox hitbox: [f64; 2] = [0.0; 2],
        "The width and height of its collider and of its moves, before `scale`. A 0 stands for its size.";
    Solid solid: bool = false,
        "Whether the box of its collider stops, pushes and carries objects that are `blocked`.";
    Layers layers: f64 = 1.0,
        "The layers that it is on: a sum of 1, 2, 4, 8 and so on.";
    Checks checks: f64 = 1.0,
        "The layers that it looks at. Two colliders overlap only if one checks a layer of the other.";
    Player player: bool = false,
        "If true, the location that it walks into becomes the current one.";
    Active active: bool = true,
        "If false, it is still drawn, but it is still and hears only what is sent to it.";
    Pausable pausable: bool = true,
        "If false, it goes on while the game is paused.";
    {
        Parent parent: Option<ObjectId>,
            "The object that it moves, turns and scales with, and is shown, in play and destroyed with.";
        Offset offset: [f64; 2],
            "Where it is from its parent's position, before the parent's scale and rotation.";
        Origin origin: [f64; 2],
            "The point of it that is at `position`, from `[0, 0]` at its top left to `[1, 1]` at its bottom right.";
        HitboxOffset hitbox_offset: [f64; 2],
            "Where the middle of its hitbox is from its own middle, before `scale` and `rotation`.";
    }
}

impl Property {
    /// Whether it is set without the catalog, and changes no other property.
    pub fn is_plain(self) -> bool {
        use Property::{Animation, AnimationStep, Font, Timeline, TimelineStep};
        !matches!(self, Animation | AnimationStep | Font | Timeline | TimelineStep)
    }

    /// What the property's text is the name of.
    pub fn symbol_kind(self) -> Option<SymbolKind> {
        match self {
            Property::Animation => Some(SymbolKind::Animation),
            Property::Font => Some(SymbolKind::Font),
            Property::Timeline => Some(SymbolKind::Timeline),
            _ => None,
        }
    }

    pub fn holds_names_of(kind: SymbolKind) -> bool {
        Self::ALL.iter().any(|property| property.symbol_kind() == Some(kind))
    }

    pub fn named(name: &str) -> Option<Property> {
        Self::ALL.iter().copied().find(|property| property.name() == name)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|property| property.name())
    }
}

//! The values that graphs work with.

use std::borrow::Cow;
use std::hint::cold_path;
use std::sync::Arc;

use super::tiles::Tilemap;
use super::{
    Bank, Color, GridCopy, KindId, List, Map, ObjectId, Picture, Record, Scalar, Sprite, Text, Type,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// The empty object, kind, location, sprite, grid, canvas or tilemap.
    #[default]
    None,
    Number(f64),
    Boolean(bool),
    /// Also a location, which is an object.
    Object(ObjectId),
    Kind(KindId),
    Color(Color),
    /// By its number, which the game may have no element for.
    Element(u8),
    Grid(Arc<GridCopy>),
    Canvas(Arc<Picture>),
    Tilemap(Arc<Tilemap>),
    Vector([f64; 2]),
    Text(Text),
    Sprite(Arc<Sprite>),
    List(List),
    Map(Map),
    Structure(Record),
    /// How a local's value was shown before its last use freed it. Only traces and the debugger meet one.
    Released(Arc<str>),
}

const _: () = assert!(size_of::<Value>() <= 24);

impl Value {
    pub fn text(text: &str) -> Value {
        Value::Text(text.into())
    }

    pub fn list(items: Vec<Value>) -> Value {
        Value::List(List::from_iter(items))
    }

    /// The narrowest type that holds this value.
    pub fn ty(&self) -> Type {
        match self {
            Value::None => Type::None,
            Value::Number(_) => Type::Number,
            Value::Boolean(_) => Type::Boolean,
            Value::Object(_) => Type::Object,
            Value::Kind(_) => Type::Kind,
            Value::Color(_) => Type::Color,
            Value::Element(_) => Type::Element,
            Value::Grid(_) => Type::Grid,
            Value::Canvas(_) => Type::Canvas,
            Value::Tilemap(_) => Type::Tilemap,
            Value::Vector(_) => Type::Vector,
            Value::Text(_) => Type::Text,
            Value::Sprite(_) => Type::Sprite,
            Value::Released(_) => Type::Unknown,
            Value::Map(map) => Type::Map(map.types().into()),
            Value::Structure(record) => Type::Structure(Arc::clone(record.structure())),
            Value::List(list) => {
                list.iter().fold(Type::Unknown, |ty, item| ty.join(&item.ty())).list()
            }
        }
    }

    /// The sort of value, as a message names it.
    pub fn described(&self) -> String {
        match self {
            Value::List(_) => "a list".into(),
            Value::Map(_) => "a map".into(),
            Value::Released(_) => "a value that was freed after its last use".into(),
            _ => self.ty().described(),
        }
    }

    /// The value as the scalar bank stores it. Every empty value is 0.
    #[inline]
    pub fn to_scalar(&self) -> f64 {
        match *self {
            Value::Number(number) => number,
            Value::Boolean(boolean) => f64::from(u8::from(boolean)),
            Value::Object(object) => object.to_scalar(),
            Value::Kind(kind) => f64::from(kind.0 + 1),
            Value::Element(element) => element.into(),
            Value::Color(color) => f64::from(u32::from_be_bytes(color.0)),
            _ => 0.0,
        }
    }

    /// A vector, or else a scalar twice.
    #[inline]
    pub fn to_vector(&self) -> [f64; 2] {
        if let Value::Vector(vector) = *self { vector } else { [self.to_scalar(); 2] }
    }

    /// The value as registers of this bank have it, if they can.
    #[inline(always)]
    pub fn words(&self, bank: Bank) -> Option<[f64; 2]> {
        if let (&Value::Number(number), Bank::Scalar(Scalar::Number)) = (self, bank) {
            return Some([number; 2]);
        }
        cold_path();
        if let (&Value::Boolean(boolean), Bank::Scalar(Scalar::Boolean)) = (self, bank) {
            return Some([Scalar::of_boolean(boolean); 2]);
        }
        self.other_words(bank)
    }

    #[inline(never)]
    fn other_words(&self, bank: Bank) -> Option<[f64; 2]> {
        match (self, bank) {
            (&Value::Vector(vector), Bank::Vector) => Some(vector),
            (_, Bank::Scalar(sort)) => sort.holds(self).then(|| [self.to_scalar(); 2]),
            _ => None,
        }
    }

    /// The reverse, which leaves the value's weight as it is.
    #[inline(always)]
    pub fn set_words(&mut self, bank: Bank, words: [f64; 2]) -> Option<()> {
        if let (Value::Number(number), Bank::Scalar(Scalar::Number)) = (&mut *self, bank) {
            *number = words[0];
            return Some(());
        }
        cold_path();
        self.set_other_words(bank, words)
    }

    #[inline(never)]
    fn set_other_words(&mut self, bank: Bank, words: [f64; 2]) -> Option<()> {
        let is_weightless = matches!(self, Value::Vector(_)) || Scalar::of(self).is_some();
        is_weightless.then(|| *self = bank.read(&words, 0))
    }

    /// Whether it holds memory that counts among the game's values.
    #[inline(always)]
    pub fn is_allocated(&self) -> bool {
        let is_inline =
            matches!(self, Value::Vector(_) | Value::Text(Text::Short(_)) | Value::Released(_));
        !is_inline && Scalar::of(self).is_none()
    }

    /// The same as assigning, with no call to drop the old value if that is a plain one.
    #[inline(always)]
    pub fn set(&mut self, value: Value) {
        if matches!(self, Value::None | Value::Number(_) | Value::Text(Text::Short(_))) {
            std::mem::forget(std::mem::replace(self, value));
        } else {
            *self = value;
        }
    }

    /// How deep its lists, maps and structures nest.
    #[inline]
    pub fn depth(&self) -> u32 {
        match self {
            Value::List(list) => list.depth(),
            Value::Map(map) => map.depth(),
            Value::Structure(record) => record.depth(),
            _ => 0,
        }
    }

    /// The bytes that a full copy would take beyond the value's own cell.
    #[inline]
    pub fn weight(&self) -> u64 {
        match self {
            Value::Text(text) => text.len() as u64,
            Value::List(list) => list.weight(),
            Value::Map(map) => map.weight(),
            Value::Structure(record) => record.weight(),
            Value::Grid(copy) => copy.bytes(),
            Value::Tilemap(tilemap) => tilemap.bytes(),
            Value::Canvas(canvas) => canvas.rgba.len() as u64,
            Value::None
            | Value::Number(_)
            | Value::Boolean(_)
            | Value::Object(_)
            | Value::Kind(_) => 0,
            Value::Color(_)
            | Value::Element(_)
            | Value::Vector(_)
            | Value::Sprite(_)
            | Value::Released(_) => 0,
        }
    }

    pub fn as_text(&self) -> Option<&Text> {
        match self {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_object(&self) -> Option<ObjectId> {
        match *self {
            Value::Object(object) => Some(object),
            _ => None,
        }
    }

    pub fn as_sprite(&self) -> Option<&Arc<Sprite>> {
        match self {
            Value::Sprite(sprite) => Some(sprite),
            _ => None,
        }
    }

    /// The items of a list; nothing for any other value.
    pub fn items(&self) -> impl Iterator<Item = Cow<'_, Value>> {
        let list = if let Value::List(list) = self { Some(list) } else { None };
        list.into_iter().flat_map(List::iter)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Value::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::text(text)
    }
}

impl From<[f64; 2]> for Value {
    fn from(vector: [f64; 2]) -> Self {
        Value::Vector(vector)
    }
}

impl From<bool> for Value {
    fn from(boolean: bool) -> Self {
        Value::Boolean(boolean)
    }
}

impl From<Option<ObjectId>> for Value {
    fn from(object: Option<ObjectId>) -> Self {
        object.map_or(Value::None, Value::Object)
    }
}

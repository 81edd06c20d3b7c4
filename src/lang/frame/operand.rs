//! Operands: where an instruction finds a value, or puts one.

use smallvec::SmallVec;

use super::Register;
use crate::base::{Bank, Fault, FieldId, GlobalId, LocalId, Scalar, Value};
use crate::world::Member;

/// A location that is known at load.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Address {
    pub home: Home,
    pub bank: Bank,
    pub at: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    Frame,
    Global,
    /// Among the variables of `self`.
    Own,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Constant(Value),
    Address(Address),
    /// A boxed register at its last use. Its value is moved out, so it keeps no list shared.
    Moved(u32),
    This,
}

/// An input of a native node. One that is not boxed is in a register or a constant, so it needs no `Value`.
#[derive(Clone, Debug)]
pub struct Input {
    pub bank: Bank,
    pub register: Option<Register>,
    pub constant: [f64; 2],
    pub source: Source,
}

/// A value, or a part of one, that is reached without copying what it lies in.
#[derive(Clone, Debug)]
pub struct Place {
    pub root: Root,
    pub steps: SmallVec<[Step; 3]>,
}

#[derive(Clone, Debug)]
pub enum Root {
    Fixed(Source),
    /// A variable of an object.
    Member(Source, Member),
}

#[derive(Clone, Debug)]
pub enum Step {
    /// The item whose index is in this register.
    Item(Register),
    Axis(usize),
    /// The field of a structure, by its position.
    Field(usize),
    /// An entry of a map, or any part of an `any`.
    Key(Box<Lookup>),
}

#[derive(Clone, Debug)]
pub struct Lookup {
    pub key: Source,
    /// What a missing key stands for, unless that is an error.
    pub empty: Option<Value>,
}

/// A place that is to be changed.
#[derive(Clone, Debug)]
pub struct Target {
    pub place: Place,
    pub name: Name,
    /// Whether the variable's type depends on the object, so that a new value must be checked.
    pub is_checked: bool,
    /// The last step is `x` or `y` of an `any`, which means this variable unless that holds a vector.
    pub or_field: Option<FieldId>,
}

/// The variable that a fixed root is, for traces and tweens.
#[derive(Clone, Copy, Debug)]
pub enum Name {
    Local(LocalId),
    Global(GlobalId),
    Own(FieldId),
    /// The root says which, or is a temporary.
    None,
}

impl Address {
    pub fn register(bank: Bank, at: u32) -> Self {
        Self { home: Home::Frame, bank, at }
    }

    /// One part of the vector that is here.
    pub fn axis(self, axis: usize) -> Self {
        Self { bank: Bank::Scalar(Scalar::Number), at: self.at + axis as u32, ..self }
    }
}

impl Source {
    pub fn bank(&self) -> Bank {
        match self {
            Source::Constant(Value::List(_) | Value::Map(_)) | Source::Moved(_) => Bank::Boxed,
            Source::Constant(value) => value.ty().bank(),
            Source::Address(address) => address.bank,
            Source::This => Bank::Scalar(Scalar::Object),
        }
    }

    pub fn address(&self) -> Option<Address> {
        match *self {
            Source::Address(address) => Some(address),
            Source::Moved(at) => Some(Address::register(Bank::Boxed, at)),
            Source::Constant(_) | Source::This => None,
        }
    }
}

impl Place {
    pub fn source(&self) -> &Source {
        let (Root::Fixed(source) | Root::Member(source, _)) = &self.root;
        source
    }

    pub fn keys(&self) -> impl Iterator<Item = &Source> {
        self.steps
            .iter()
            .filter_map(|step| if let Step::Key(lookup) = step { Some(&lookup.key) } else { None })
    }

    /// Its root and its keys.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        [self.source()].into_iter().chain(self.keys())
    }

    /// Where it is, if that is known at load.
    #[inline]
    pub fn address(&self) -> Option<Address> {
        match (&self.root, &self.steps[..]) {
            (&Root::Fixed(Source::Address(address)), []) => Some(address),
            (&Root::Fixed(Source::Address(address)), &[Step::Axis(axis)])
                if address.bank == Bank::Vector =>
            {
                Some(address.axis(axis))
            }
            _ => None,
        }
    }
}

impl Target {
    pub fn unnamed(root: Root, steps: impl IntoIterator<Item = Step>) -> Self {
        Self {
            place: Place { root, steps: steps.into_iter().collect() },
            name: Name::None,
            is_checked: false,
            or_field: None,
        }
    }
}

#[cold]
pub(super) fn not_a_vector(found: &Value) -> Fault {
    Fault::new(format!("expected a vector, found {}", found.described()))
}

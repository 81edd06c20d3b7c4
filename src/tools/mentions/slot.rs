//! Where in a node something is written.

use std::fmt;

use serde_json::Value;

/// A place in a node that holds one input or one flow output.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// A key of the node, such as `value` or `next`.
    Key(String),
    /// An entry of an object, such as `args.amount` or `modes.Open`.
    Entry(String, String),
    /// An item of an array, such as `steps[2]`.
    Item(String, usize),
}

impl Slot {
    pub fn key(key: &str) -> Self {
        Self::Key(key.into())
    }

    /// The key of the node that it lies under.
    pub fn port(&self) -> &str {
        let (Self::Key(key) | Self::Entry(key, _) | Self::Item(key, _)) = self;
        key
    }

    /// What its row on a card is called. Items count from 1.
    pub fn label(&self) -> String {
        match self {
            Self::Key(name) | Self::Entry(_, name) => name.clone(),
            Self::Item(_, index) => (index + 1).to_string(),
        }
    }

    /// What a node has in this slot.
    pub fn read<'a>(&self, node: &'a Value) -> Option<&'a Value> {
        match self {
            Self::Key(key) => node.get(key),
            Self::Entry(key, name) => node[key].get(name),
            Self::Item(key, index) => node[key].get(index),
        }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Key(key) => write!(out, "{key}"),
            Self::Entry(key, name) => write!(out, "{key}.{name}"),
            Self::Item(key, index) => write!(out, "{key}[{index}]"),
        }
    }
}

//! What a node definition is. The checker, the compiler, the schema and the editor all read these.
//!
//! It never knows any particular node.

mod arguments;
mod call;
mod definition;
mod example;
mod node;
mod port;
mod signal;
mod types;

use std::sync::Arc;

pub use crate::lang::frame::Request;
pub use arguments::*;
pub use call::{Call, Native, NativeCall};
pub(crate) use definition::{behaviour, nodes};
pub use definition::{help, port_name};
pub use example::Example;
pub use node::{Behaviour, Closure, Custom, Gate, Intrinsic, Needs, Node, Primitive, Role, Wires};
pub use port::{Fallback, NameOf, Port, PortType, Sort};
pub use signal::{Parameters, PointerEvent, Signal};
pub use types::*;
pub(crate) use types::{choices, port_types};

use crate::base::Names;

/// The nodes that graphs may use, by type name.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    nodes: Names<usize, Arc<Node>>,
}

impl Registry {
    pub fn add_family(&mut self, family: &'static str, nodes: Vec<Node>) {
        for node in nodes {
            self.nodes.add(node.name, Arc::new(Node { family, ..node }));
        }
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Node>> {
        self.nodes.get(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Node>> {
        self.nodes.iter().map(|(_, node)| node)
    }
}

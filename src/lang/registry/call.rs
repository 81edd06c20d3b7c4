//! What a native node is given when it runs, and what it may ask the interpreter for.

use crate::base::{ColumnId, ObjectId, SignalId, StateId, TableId, Value};
use crate::world::{Blocked, World};

pub struct Call<'a> {
    pub world: &'a mut World,
    /// In the order of the node's ports. The checker has seen to it that each has its port's type.
    pub inputs: &'a mut [Value],
    pub request: Option<Request>,
}

/// What a native action cannot do by itself, because it involves other flows or the tracer. The interpreter
/// does it as soon as the node has returned.
pub enum Request {
    /// Fires `on_blocked`.
    TellBlocked(Blocked),
    SetState(StateId),
    Destroy(ObjectId),
    StartTimer {
        owner: ObjectId,
        timer: SignalId,
        steps: u64,
        repeats: bool,
    },
    StopTimer {
        owner: ObjectId,
        timer: SignalId,
    },
    WriteTable {
        table: TableId,
        row: usize,
        column: ColumnId,
        value: Value,
    },
}

impl Call<'_> {
    /// What a node returns for its outputs and its exit. Unless that is one value alone, it is a list of them.
    pub fn results(mut outputs: Vec<Value>, exit: Option<usize>) -> Value {
        match (&mut outputs[..], exit) {
            ([], None) => Value::None,
            ([only], None) => std::mem::take(only),
            _ => {
                outputs.extend(exit.map(|exit| Value::Number(exit as f64)));
                Value::list(outputs)
            }
        }
    }
}

//! A view of the running flow that changes nothing.

use super::dispatch::Dispatch;
use super::visits::Visits;
use super::{CallFrame, State};
use crate::base::Value;
use crate::lang::check::{Operation, Vertex};
use crate::lang::frame::{Cursor, Reader, Source, Stack};
use crate::lang::program::{Program, Site};
use crate::lang::registry::Signal;

#[derive(Clone, Copy)]
pub struct Inspector<'a> {
    pub state: &'a State,
    pub stack: &'a Stack,
    pub cursor: &'a Cursor,
    pub scalars: &'a [f64],
    pub calls: &'a [CallFrame],
    pub dispatches: &'a [Dispatch],
    pub visits: &'a Visits,
}

impl<'a> Inspector<'a> {
    /// Where the running op comes from.
    pub fn site(&self, program: &Program) -> Site {
        program.sites[self.cursor.op - 1]
    }

    pub fn reader(&self) -> Reader<'a> {
        let registers = self.scalars[self.cursor.base..].first_chunk();
        Reader::new(&self.state.world, registers.expect("the frame has been entered"), self.stack)
    }

    pub fn peek(&self, source: &Source) -> Value {
        self.reader().value(source)
    }

    /// The `call` node, if the running op is a part of an inlined call.
    fn inlined_call(&self, program: &Program) -> Option<Site> {
        Some(program.inlined_at(self.cursor.op.checked_sub(1)?)?.call)
    }

    /// The depth of the running flow's nodes.
    pub fn depth(&self, program: &Program) -> usize {
        2 * self.dispatches.len()
            + self.calls.len()
            + usize::from(self.inlined_call(program).is_some())
    }

    /// The branch or the mode that a node with such a probe takes, if it has any.
    pub fn branch_taken(&self, vertex: &Vertex, sources: &[Source]) -> Option<u32> {
        match (&vertex.operation, sources) {
            (Operation::If(comparison), [a, b]) => {
                Some(u32::from(!comparison.holds(&self.peek(a), &self.peek(b))))
            }
            (Operation::Branch, [condition]) => {
                Some(u32::from(self.peek(condition) != Value::Boolean(true)))
            }
            (Operation::Switch(_) | Operation::Gate(..), [.., exit]) => {
                Some(self.peek(exit).to_scalar() as u32)
            }
            (Operation::Trigger(trigger), _) if let Some(modes) = &trigger.modes => {
                let variables = &self.state.world.objects.variables;
                Some(variables.scalars[(self.cursor.own + modes.offset) as usize] as u32)
            }
            _ => None,
        }
    }

    /// The calls and events that led to the running node, innermost first.
    pub fn links(&self, program: &Program) -> Vec<(&'static str, Site)> {
        let mut links = Vec::from_iter(self.inlined_call(program).map(|call| ("called by", call)));
        let mut calls = self.calls;
        for (depth, dispatch) in self.dispatches.iter().enumerate().rev() {
            let (outer, own) = calls.split_at(dispatch.calls);
            let callers = own.iter().rev().filter(|call| call.return_to > 0);
            links.extend(
                callers.map(|call| ("called by", program.sites[call.return_to as usize - 1])),
            );
            let handler = program
                .handlers
                .get(dispatch.handler.0 as usize)
                .filter(|handler| handler.trigger.signal != Signal::Follow);
            links.extend(handler.map(|handler| ("started by", handler.site)));
            links
                .extend((depth > 0).then(|| ("set off by", program.sites[dispatch.sender.op - 1])));
            calls = outer;
        }
        links
    }
}

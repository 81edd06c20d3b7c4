//! The names in scripts.

use super::Finder;
use crate::base::Id;
use crate::content::format::{
    CommandEntry, GraphFile, PointerPosition, ScriptFile, Spanned, TraceEntry,
};
use crate::tools::rename::symbol::Sort;

impl<'a> Finder<'a> {
    pub fn script(&mut self, file: &'a ScriptFile, graphs: &[Spanned<GraphFile>]) {
        if let Some(trace) = &file.trace {
            self.filters(trace, graphs);
        }
        for command in &file.script {
            self.command(command);
        }
    }

    /// A name in a filter selects everything that has it, so one may be two uses.
    fn filters(&mut self, trace: &TraceEntry, graphs: &[Spanned<GraphFile>]) {
        let catalog = self.catalog;
        for name in &trace.objects {
            let kind = catalog.kinds.find(name);
            if kind.is_some() {
                self.refer(Sort::Kind.named(name), name.span);
            }
            let placement = catalog.placement_names.get(name);
            if placement.is_some_and(|id| Some(catalog.scene[id.index()].kind) != kind) {
                self.refer(Sort::Placement.named(name), name.span);
            }
        }
        for name in &trace.elements {
            self.refer(Sort::Element.named(name), name.span);
        }
        for name in &trace.graphs {
            let is_named = |graph: &&Spanned<GraphFile>| {
                graph.name().is_some_and(|own| own.value == name.value)
            };
            for graph in graphs.iter().filter(is_named) {
                self.refer(Sort::of_graph(graph.kind()).named(name), name.span);
            }
        }
    }

    fn command(&mut self, command: &'a CommandEntry) {
        for text in [&command.until, &command.expect, &command.print].into_iter().flatten() {
            self.expression(text, text.span);
        }
        command
            .set_cells
            .iter()
            .flat_map(|cells| cells.legend.iter())
            .for_each(|(_, cell)| self.cell(cell));
        if let Some(variable) = &command.set {
            self.expression(variable.as_text().unwrap_or_default(), variable.span);
        }
        let CommandEntry { click, pointer_down, pointer_up, pointer_move, .. } = command;
        for PointerPosition(position) in
            [click, pointer_down, pointer_up, pointer_move].into_iter().flatten()
        {
            self.input(position);
        }
        for input in command.value.iter().chain(&command.target) {
            self.input(input);
        }
        if let Some(name) = &command.send {
            let event = Sort::Event.named(name);
            for (key, value) in command.args.iter().flat_map(|args| args.iter()) {
                self.refer(event.member(Sort::EventValue, key), key.span);
                self.input(value);
            }
            self.refer(event, name.span);
        }
    }
}

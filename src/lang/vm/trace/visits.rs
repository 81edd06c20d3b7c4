//! The lines of a frame of the grid. A frame has too many visits to read, so they show only on request.

use super::Sort;
use crate::base::Text;
use crate::base::words::grouped;
use crate::content::format::TraceLevel;
use crate::lang::vm::trace::Observer;

impl Observer<'_> {
    pub fn trace_frame(&mut self) {
        if self.is_tracing() {
            let frame = format!("frame {}", self.flow.state.world.grid.frame);
            self.note(0, Sort::Cause, &Text::default(), frame, None);
        }
        let (step, names) = (self.flow.state.world.step, &self.flow.state.world.catalog.grid.names);
        let tracer = &mut *self.tracer;
        tracer.shows_visits = tracer.is_on(step) && tracer.options.shows_some_visits(names);
        tracer.watches_visits = tracer.shows_visits || tracer.meters.is_some();
        tracer.is_aside = true;
        self.meter_frame(true);
    }

    pub fn trace_visit(&mut self, is_deferred: bool) {
        self.meter_visit(is_deferred);
        let (tracer, Some(visit)) = (&mut *self.tracer, self.flow.visits.current) else { return };
        if tracer.shows_visits {
            let name = &self.flow.state.world.catalog.grid.names[usize::from(visit.element)];
            tracer.is_aside = !tracer.options.shows_visit(name, visit.origin);
            if self.is_tracing() {
                self.note_visit(is_deferred);
            }
        }
    }

    pub(super) fn note_visit(&mut self, is_deferred: bool) {
        let Some(visit) = self.flow.visits.current else { return };
        let name = self.flow.state.world.catalog.element_name(visit.element);
        let detail = if is_deferred { "at the end of the frame" } else { "" };
        self.note(1, Sort::Flow, &name, detail.into(), None);
    }

    /// With no filter, one line tells how many visits each element made.
    pub fn trace_end_of_frame(&mut self) {
        let tracer = &mut *self.tracer;
        (tracer.watches_visits, tracer.shows_visits, tracer.is_aside) = (false, false, false);
        let has_filter = tracer.options.has_filter();
        self.meter_frame(false);
        let world = &self.flow.state.world;
        let made = world
            .catalog
            .grid
            .names
            .iter()
            .zip(self.flow.visits.counts)
            .filter(|(_, visits)| *visits > 0);
        let made: Vec<String> =
            made.map(|(name, visits)| format!("{name} {}", grouped(visits.into()))).collect();
        if !made.is_empty() && !has_filter && self.is_tracing() {
            let line = format!("frame {}: {}", self.flow.state.world.grid.frame, made.join("; "));
            self.note(0, Sort::Cause, &Text::default(), line, Some(TraceLevel::Nodes));
        }
    }
}

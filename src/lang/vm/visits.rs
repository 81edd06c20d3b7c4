//! Runs a frame of the grid: a visit to each cell, and then what those left for the end of the frame.
//!
//! A frame has an allowance of work of its own, and each visit may use only so much of it.

use std::collections::VecDeque;

use super::dispatch::{Audience, Then};
use super::{Cursor, Machine};
use crate::base::words::quoted;
use crate::base::{Fault, GridCell, HandlerId, Limits, Outcome, Value};
use crate::lang::program::{Entry, Program};
use crate::world::{Grid, Rng, Spot, Store, Sweep, Turn};

/// One visit: the element that makes it, and the cell that it started at.
#[derive(Clone, Copy, Debug, Default)]
pub struct Visit {
    pub element: u8,
    pub origin: Spot,
}

/// The body of an `end_of_frame`, waiting for its turn.
#[derive(Debug)]
struct Deferred {
    visit: Visit,
    op: u32,
    me: Spot,
    turn: Turn,
    /// How many registers of each bank it has waiting with it.
    scalars: u16,
    boxed: u32,
    temporaries: u32,
}

impl Deferred {
    /// What it counts as, beside its registers.
    const BYTES: u64 = 40;
}

pub struct Visits {
    sweep: Sweep,
    /// By element: where its visit starts, which is op 0 if it does nothing or has been stopped.
    entries: [Entry; GridCell::ELEMENTS],
    /// By element: how many visits it has made in this frame.
    pub counts: [u32; GridCell::ELEMENTS],
    /// The visit that is running, while a frame is.
    pub current: Option<Visit>,
    /// The work that the frame had left when this visit began, and the visit's share of that.
    frame_work: i64,
    share: i64,
    most_share: i64,
    deferred: VecDeque<Deferred>,
    deferred_scalars: VecDeque<f64>,
    pub deferred_boxed: VecDeque<Value>,
}

impl Default for Visits {
    fn default() -> Self {
        let (sweep, current, deferred, deferred_scalars, deferred_boxed) = Default::default();
        let (entries, counts) = ([Entry::default(); _], [0; _]);
        Self {
            sweep,
            entries,
            counts,
            current,
            frame_work: 0,
            share: 0,
            most_share: 0,
            deferred,
            deferred_scalars,
            deferred_boxed,
        }
    }
}

impl Visits {
    /// The work that the frame has left, when the running visit has `work_left`.
    pub fn left_in_frame(&self, work_left: i64) -> i64 {
        self.frame_work - (self.share - work_left)
    }

    pub fn left_before_visit(&self) -> i64 {
        self.frame_work
    }

    /// Settles for the visit that has `work_left`, and gives the next one's share.
    #[inline(always)]
    fn next_share(&mut self, work_left: i64) -> i64 {
        self.frame_work -= self.share - work_left;
        self.share = self.frame_work.min(self.most_share);
        self.share
    }

    /// Begins the next visit. Gives its first op, and the work that it has left, which may be below 0.
    #[inline(never)]
    pub fn next(&mut self, grid: &mut Grid, rng: &mut Rng, work_left: i64) -> Option<(usize, i64)> {
        let entries = &self.entries;
        let (origin, cell) =
            self.sweep.next(grid, rng, |cell| entries[usize::from(cell.element())].op != 0)?;
        let element = cell.element();
        let entry = entries[usize::from(element)];
        (grid.me, grid.turn, self.current) =
            (origin, Turn::default(), Some(Visit { element, origin }));
        self.counts[usize::from(element)] += 1;
        Some((entry.op as usize, self.next_share(work_left) - i64::from(entry.work)))
    }
}

impl Machine {
    /// Runs a frame of the grid, if one is due.
    pub fn run_frame(&mut self, program: &Program) {
        let (world, visits) = (&mut self.state.world, &mut *self.visits);
        if world.scenes.is_paused || !world.grid.begin_frame() {
            return;
        }
        visits.entries.fill(Entry::default());
        visits.entries[..program.elements.len()].copy_from_slice(&program.elements);
        visits.counts.fill(0);
        visits.sweep.begin(&world.grid, &mut world.rng);
        let limits = world.budget.limits;
        (visits.frame_work, visits.share, visits.most_share) =
            (limits.work as i64, 0, limits.visit as i64);
        // No samples are taken of a frame, whose errors name the element.
        let step =
            (std::mem::take(&mut world.budget.work), std::mem::take(&mut self.samples.floor));
        self.observe(|it| it.trace_frame());
        // No handler has this id, so none is named in an error.
        self.push_dispatch(Audience::Cells, 0..0, 0, 0).handler = HandlerId(u32::MAX);
        self.run(program, Then::Dispatch);
        self.visits.current = None;
        self.observe(|it| it.trace_end_of_frame());
        let world = &mut self.state.world;
        (world.grid.me, world.grid.turn) = ([0; 2], Turn::default());
        (world.budget.work, self.samples.floor) = step;
    }

    /// Puts the cursor on the frame's next visit or deferred body. Gives false if there is none.
    pub(super) fn next_visit(&mut self) -> Outcome<bool> {
        // A body that ends its function leaves that function's outputs behind.
        self.arguments.clear();
        let world = &mut self.state.world;
        let begun = self.visits.next(&mut world.grid, &mut world.rng, world.budget.work);
        let Some((op, work)) = begun.or_else(|| self.next_deferred()) else { return Ok(false) };
        self.stack.cursor = Cursor { op, ..Cursor::default() };
        self.state.world.budget.work = work;
        self.observe(|it| it.trace_visit(begun.is_none()));
        self.state.world.budget.spend(0).inspect_err(|_| self.stack.cursor.op += 1)?;
        Ok(true)
    }

    fn next_deferred(&mut self) -> Option<(usize, i64)> {
        let (world, visits) = (&mut self.state.world, &mut *self.visits);
        loop {
            let Deferred { visit, op, me, turn, scalars, boxed, temporaries } =
                visits.deferred.pop_front()?;
            let scalars = visits.deferred_scalars.drain(..usize::from(scalars));
            let boxed = visits.deferred_boxed.drain(..boxed as usize);
            if visits.entries[usize::from(visit.element)].op != 0 {
                self.scalars.iter_mut().zip(scalars).for_each(|(register, kept)| *register = kept);
                self.stack
                    .boxed
                    .extend(std::iter::repeat_n(Value::None, temporaries as usize).chain(boxed));
                (world.grid.me, world.grid.turn, visits.current) = (me, turn, Some(visit));
                return Some((op as usize, visits.next_share(world.budget.work)));
            }
        }
    }

    /// Queues the code at `op` for the end of the frame, with a copy of the running frame.
    #[inline(never)]
    pub(super) fn defer(&mut self, program: &Program, op: u32) -> Outcome {
        /// Enough for a body in each rotation of each cell, twice over.
        const FOR_EACH_CELL: usize = 16;
        let (world, visits) = (&mut self.state.world, &mut *self.visits);
        let subgraph = &program.subgraphs[program.subgraph_of(op as usize)];
        let scalars = &self.scalars[self.stack.cursor.base..][..usize::from(subgraph.size)];
        let boxed = &self.stack.boxed[self.stack.boxed.len() - subgraph.kept_boxed as usize..];
        let most = world.budget.limits.waits + (FOR_EACH_CELL * world.grid.cells.len()) as u64;
        if visits.deferred.len() as u64 >= most {
            return Err(Limits::passed(
                "waits",
                "at most",
                most,
                "bodies wait for the end of a frame",
            ));
        }
        world.budget.go_through(Deferred::BYTES + Store::bytes_of(scalars.len(), boxed.len()))?;
        world.budget.spend(subgraph.frame_work.into())?;
        let bytes = Deferred::BYTES * visits.deferred.len() as u64
            + Store::bytes_of(visits.deferred_scalars.len(), visits.deferred_boxed.len());
        // A queue doubles its room when it grows.
        world.budget.allow_bytes(2 * bytes)?;
        let (visit, Grid { me, turn, .. }) = (visits.current.unwrap_or_default(), &world.grid);
        visits.deferred.push_back(Deferred {
            visit,
            op,
            me: *me,
            turn: *turn,
            scalars: subgraph.size,
            boxed: subgraph.kept_boxed,
            temporaries: subgraph.temporaries,
        });
        visits.deferred_scalars.extend(scalars);
        visits.deferred_boxed.extend(boxed.iter().cloned());
        Ok(())
    }

    /// Stops the element that has passed a limit for the rest of the frame, and says which it was.
    pub(super) fn stop_element(&mut self, fault: Fault) -> Fault {
        let (world, visits) = (&mut self.state.world, &mut *self.visits);
        let Some(visit) = visits.current.filter(|_| fault.is_limit()) else { return fault };
        visits.entries[usize::from(visit.element)] = Entry::default();
        if world.budget.work >= 0 {
            return fault;
        }
        let (limits, name) =
            (world.budget.limits, quoted(&world.catalog.element_name(visit.element)));
        world.budget.work = 0;
        if visits.share < visits.frame_work {
            let fault = Limits::passed(
                "visit",
                &format!("the element {name} took more than"),
                limits.visit,
                "units of work at one cell",
            );
            return fault.with_help("look for a loop that never ends; if so much is meant, raise `limits.visit` in game.json".to_string());
        }
        visits.sweep.end();
        visits.entries.fill(Entry::default());
        let after = format!("units of work, and ran out in the element {name}");
        Limits::passed("work", "this frame of the grid took more than", limits.work, &after)
    }
}

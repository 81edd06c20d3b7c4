//! Looking back through a play for a node: the last that ran, or the last that wrote a variable.
//!
//! The past is replayed in segments between checkpoints, the newest segment first.

use std::sync::Arc;

use super::history::{Act, History};
use super::player::Player;
use super::{Debugger, Moment, News};
use crate::lang::vm::watch::{Poke, StepPoint, Watch, Write, Writes};
use crate::world::{DeepCopy, WatchedPart, World};

/// Who changed a variable.
#[derive(Clone, Debug)]
pub struct Answer {
    pub watched: WatchedPart,
    pub name: String,
    /// `None` if it has had its value for the whole history.
    pub write: Option<(u64, Write)>,
}

enum Target {
    Node {
        enters_visits: bool,
    },
    /// The world is the one that `watched` belongs to.
    Write {
        watched: WatchedPart,
        world: Box<World>,
        includes_unchanged: bool,
    },
}

pub struct Search {
    target: Target,
    /// Only what came before this counts.
    before: Moment,
    /// The first and the last step of the segment that is being played, and the next to look at.
    segment: [u64; 2],
    next: u64,
    found: Option<(u64, Option<StepPoint>, Option<Write>)>,
}

impl Search {
    /// Runs one step. Says whether the search is over.
    fn go_on(&mut self, searcher: &mut Player, history: &mut History) -> bool {
        searcher.approach(history, self.next);
        if searcher.next() < self.next {
            searcher.run(history, Watch::default(), None);
            return false;
        }
        self.look_at_step(searcher, history);
        self.next += 1;
        let [first, last] = self.segment;
        if self.next <= last {
            return false;
        }
        if self.found.is_some() || first <= history.first() {
            return true;
        }
        self.next = history.checkpoint_before(first - 1).map_or(0, |(at, _)| at + 1);
        self.segment = [self.next, first - 1];
        false
    }

    fn look_at_step(&mut self, searcher: &mut Player, history: &mut History) {
        let (step, mut watch) = (self.next, Watch::default());
        watch.goal = self.before.1.filter(|_| step == self.before.0);
        let mut own_watched = None;
        match &self.target {
            &Target::Node { enters_visits } => {
                (watch.last_node, watch.enters_visits) = (Some(None), enters_visits);
            }
            Target::Write { watched, world, includes_unchanged } => {
                let catalog = searcher.game(history).catalog();
                let fresh = (step == 0).then(|| World::new(Arc::clone(catalog), 0));
                let before = fresh.as_ref().unwrap_or(searcher.play.world());
                own_watched = match Arc::ptr_eq(catalog, &world.catalog) {
                    true => Some(watched.clone()),
                    false => watched.carried(before, world),
                };
                watch.writes =
                    own_watched.clone().map(|it| Writes::new(it, *includes_unchanged, before));
            }
        }
        let watch = searcher.run(history, watch, None).watch;
        let mut write = watch.writes.and_then(|writes| writes.last);
        let acts = history.ticks.get(&step).filter(|_| watch.halt.is_none());
        for act in acts.into_iter().flat_map(|tick| &tick.acts) {
            if let Act::Set(edit) = act
                && let Poke::World(watched, value) = &edit.poke
                && let Some(own) = own_watched.as_ref().filter(|it| it.whole == watched.whole)
                && (own.path.starts_with(&watched.path) || watched.path.starts_with(&own.path))
            {
                let world = searcher.play.world();
                let value =
                    if own == watched { Some(value.clone()) } else { own.read(world).flatten() };
                write = Some(Write::by_hand(
                    value.map_or(Write::NO_ENTRY.into(), |it| world.show(&it)),
                ));
            }
        }
        if let Some(write) = write {
            self.found = Some((step, write.step_point, Some(write)));
        } else if let Some(Some(step_point)) = watch.last_node {
            self.found = Some((step, Some(step_point), None));
        }
    }
}

impl Debugger {
    /// Goes back to the node that ran before this moment.
    pub fn step_back(&mut self) {
        self.begin_search(Target::Node { enters_visits: self.enters_visits() });
    }

    /// Goes back to the node that last wrote something. With `includes_unchanged`, that may have left it as it was.
    pub fn who_wrote(&mut self, watched: WatchedPart, includes_unchanged: bool) {
        let mut world = Box::new(self.world().clone());
        DeepCopy::of_everything().separate_world(&mut world);
        self.begin_search(Target::Write { watched, world, includes_unchanged });
    }

    fn begin_search(&mut self, target: Target) {
        if self.test_run.is_none() {
            self.pause();
            let before @ (step, _) = self.moment();
            self.search =
                Some(Search { target, before, segment: [step; 2], next: step, found: None });
        }
    }

    /// The step that a search, or the playing of a script, has come to.
    pub fn busy_at(&self) -> Option<u64> {
        let searching = self.search.as_ref().map(|search| search.segment[1]);
        searching.or(self.test_run.as_ref().map(|_| self.step()))
    }

    pub fn is_running_test(&self) -> bool {
        self.test_run.is_some()
    }

    /// Goes on with a search or with playing the script, a step at a time while there is time.
    pub fn work(&mut self, mut has_time: impl FnMut() -> bool) {
        while self.busy_at().is_some() && has_time() {
            if self.test_run.is_some() {
                self.run_test_step();
                continue;
            }
            let searcher = self.searcher.get_or_insert_with(|| Player::new(&self.history.start));
            if let Some(search) =
                self.search.take_if(|search| search.go_on(searcher, &mut self.history))
            {
                self.end_search(search);
            }
        }
    }

    fn end_search(&mut self, Search { target, found, .. }: Search) {
        if let Some((step, step_point, _)) = &found {
            self.go_to(*step, *step_point);
        }
        if let Target::Write { watched, world, .. } = target {
            let write = found.and_then(|(step, _, write)| Some((step, write?)));
            let name = watched.name(&world);
            let watched = watched.carried(self.world(), &world).unwrap_or(watched);
            self.news.push(News::Answer(Answer { watched, name, write }));
        }
    }
}

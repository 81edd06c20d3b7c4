//! Turns what a search has found into scripts, each of which is checked by a replay from the start.

use super::command::Command;
use super::player::{Finding, Player, Sensing, Stop};
use super::shrink::shrink;
use super::suite::Test;
use super::writer::{Draft, Opening, Written};
use super::{Settings, Verdict};
use crate::base::words::{grouped, quoted, slug};
use crate::base::{Id, Problem};
use crate::game::script::Condition;

const SHRINKING_EFFORT: u64 = 4_000_000_000;
const SIGNATURE: &str = "Written by `wireplay explore`.";

pub fn about_failure(failure: &Problem) -> String {
    format!("{SIGNATURE} It ends in a failure: {}", failure.message())
}

pub struct Author<'a> {
    pub opening: &'a Opening,
    pub settings: &'a Settings,
    pub player: Player<'a>,
}

impl Author<'_> {
    fn write(
        &self,
        about: &str,
        path: &[Command],
        expects_goal: bool,
    ) -> Result<(Written, Option<Problem>), String> {
        let mut draft = Draft::new(self.opening, &self.settings.stem, about);
        draft.add(path, None, &self.player.picture.file);
        self.settings
            .goal
            .iter()
            .filter(|_| expects_goal)
            .for_each(|goal| draft.expect(&goal.text));
        draft.finish()
    }

    pub fn finding(&mut self, finding: &Finding, path: Vec<Command>) -> Result<Verdict, String> {
        self.player.sense(Sensing::Nothing);
        self.player.allow(u64::MAX, SHRINKING_EFFORT);
        let path = shrink(&mut self.player, path, &mut |player, path| match player.replay(path) {
            Err(Stop::Spent) => Err(Stop::Spent),
            Err(Stop::Found(found)) => Ok(found == *finding),
            _ => Ok(false),
        });
        let is_goal = *finding == Finding::Goal;
        match (self.write(&format!("{SIGNATURE} It reaches its goal."), &path, is_goal)?, is_goal) {
            ((written, None), true) => Ok(Verdict::GoalReached(written)),
            ((_, Some(failure)), false) => {
                let (written, _) = self.write(&about_failure(&failure), &path, false)?;
                Ok(Verdict::Failed(failure.into(), written))
            }
            _ => Err("what was found did not happen again when its script was replayed".into()),
        }
    }

    pub fn near_miss(&self, goal: &Condition, path: &[Command]) -> Result<Verdict, String> {
        let (written, failure) = self.write(&goal.text, path, true)?;
        Ok(Verdict::GoalMissed(written.steps, failure.map_or(Vec::new(), |it| it.notes)))
    }

    pub fn test(
        &self,
        test: &Test,
        is_taken: &dyn Fn(&str) -> bool,
    ) -> Result<(String, String, Written), String> {
        let program = self.opening.script.game().program(true);
        let mut by_graph = vec![0; program.graphs.len()];
        test.gain.iter().for_each(|(site, _)| by_graph[site.graph.index()] += 1);
        let most = (0..by_graph.len()).rev().max_by_key(|&graph| by_graph[graph]).unwrap_or(0);
        let graph = &program.graphs[most].name;
        let name = |number| match number {
            1 => format!("explored-{}", slug(graph)),
            _ => format!("explored-{}-{number}", slug(graph)),
        };
        let name = (1..).map(name).find(|name| !is_taken(name)).unwrap_or_default();
        let gain = format!(
            "{} that no other test did, {} of them in {}",
            match test.gain.len() {
                1 => "1 node or branch".into(),
                several => format!("{} nodes and branches", grouped(several as u64)),
            },
            grouped(by_graph[most]),
            quoted(graph)
        );
        let mut draft = Draft::new(self.opening, &name, &format!("{SIGNATURE} It reaches {gain}."));
        for (commands, (site, _)) in &test.parts {
            let graph = program.graph(*site);
            let note =
                format!("Reaches {} in {}.", quoted(graph.id(site.vertex)), quoted(&graph.name));
            draft.add(commands, Some(note), &self.player.picture.file);
        }
        draft.choose_trace()?;
        match draft.finish()? {
            (written, None) => Ok((name, gain, written)),
            (_, Some(failure)) => {
                Err(format!("a new test failed when it was replayed: {}", failure.in_one_line()))
            }
        }
    }
}

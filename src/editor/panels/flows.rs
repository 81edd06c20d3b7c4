//! The call stack, the flows that are waiting, and the breakpoints.

use egui::Ui;

use crate::base::words::count;
use crate::editor::widgets::{help_text, icon_button, section, tinted_line};
use crate::editor::{Command, Commands, style};
use crate::lang::check::Operation;
use crate::lang::vm::watch::Waiting;
use crate::tools::debug::{Debugger, NodeName};

const MOST_LISTED: usize = 100;

/// A line about a node, which returns the node if it is clicked.
fn node_line(ui: &mut Ui, before: &str, node: NodeName, after: &str) -> Option<NodeName> {
    let [before, after] = [before, after].map(|text| (text, style::DIM));
    let parts = [before, (&node.id, style::TEXT), (&node.graph, style::ACCENT), after];
    tinted_line(ui, &parts).clicked().then_some(node)
}

fn count_unlisted(ui: &mut Ui, total: usize) {
    if total > MOST_LISTED {
        help_text(ui, &format!("and {} more", total - MOST_LISTED));
    }
}

pub fn show(ui: &mut Ui, debugger: &Debugger, commands: &mut Commands) {
    let (program, world, mut clicked) = (debugger.program(), debugger.world(), None);
    ui.spacing_mut().item_spacing.y = 0.0;
    section(ui, "Call stack", |_| {});
    if let Some(halt) = debugger.stop().map(|stop| &stop.halt) {
        let callers = halt.chain.iter().filter(|link| **link != ("started by", halt.site));
        for &(how, site) in [("stopped at", halt.site)].iter().chain(callers).take(MOST_LISTED) {
            clicked = node_line(ui, how, NodeName::of(program, site), "").or(clicked);
        }
        count_unlisted(ui, halt.chain.len() + 1);
    } else {
        help_text(ui, "Stop at a node to see what led to it.");
    }
    section(ui, "Waiting flows and timers", |_| {});
    let waiting = debugger.state().waiting(program);
    for Waiting { owner, what, steps_left } in waiting.iter().take(MOST_LISTED) {
        let owner = world.printer().object_name(*owner);
        let left = format!("in {}", count(*steps_left as usize, "step"));
        match what {
            Ok(site) => {
                let is_polling = matches!(program.vertex(*site).operation, Operation::WaitUntil);
                let left = if is_polling { "until its condition is true".into() } else { left };
                clicked = node_line(ui, &owner, NodeName::of(program, *site), &left).or(clicked)
            }
            Err(timer) => {
                let timer = format!("timer {timer}");
                let [owner, left] = [&owner, &left].map(|text| (text.as_str(), style::DIM));
                tinted_line(ui, &[owner, (&timer, style::TEXT), left]);
            }
        }
    }
    count_unlisted(ui, waiting.len());
    if waiting.is_empty() {
        help_text(ui, "Nothing is waiting.");
    }
    section(ui, "Breakpoints", |_| {});
    if debugger.breakpoints.iter().next().is_none() {
        help_text(ui, "Select a node and press F9.");
    }
    for (node, condition) in debugger.breakpoints.iter() {
        ui.horizontal(|ui| {
            if icon_button(ui, "×", "Remove it") {
                commands.push(Command::ToggleBreakpoint(node.clone()));
            }
            clicked = node_line(ui, "", node.clone(), condition).or(clicked.take());
        });
    }
    commands.extend(clicked.map(Command::RevealNode));
}

//! The tooltip that says what a port is for and what it last held, or what is wrong with a node.

use egui::{PopupAnchor, Response, Tooltip};

use super::{Live, Target};
use crate::editor::open_graph::OpenGraph;
use crate::editor::style;
use crate::editor::widgets::{bold, error_text, marked};
use crate::tools::diagram::{Card, Content, End, Pin};

pub fn show(response: &Response, graph: &OpenGraph, hovered: &Target, live: &Live) {
    let (card, pin) = match *hovered {
        Target::Pin(End { card, pin }) => (card, Some(pin)),
        Target::Field { card, row, .. } => (card, Some(Pin::Input(row))),
        Target::Card(card) => (card, None),
        _ => return,
    };
    let last = pin.and_then(|pin| live.values.get(&End { card, pin }));
    let card = &graph.diagram.cards[card];
    let Card { inputs, outputs, .. } = card;
    let (title, help) = match pin {
        Some(Pin::Input(at)) => {
            (format!("{}: {}", inputs[at].slot, inputs[at].ty), &inputs[at].help)
        }
        Some(Pin::Output(at)) => {
            (format!("{}: {}", outputs[at].name, outputs[at].ty), &outputs[at].help)
        }
        Some(Pin::Exit(row)) => (card.exits[row].slot.to_string(), &card.exits[row].help),
        _ if card.error.is_some() && !graph.selection.contains(&card.id) => {
            (card.id.clone(), &String::new())
        }
        _ => return,
    };
    if response.ctx.input(|input| input.pointer.time_since_last_movement()) < 0.5 {
        return;
    }
    let (context, id) = (response.ctx.clone(), response.id.with("help"));
    Tooltip::always_open(context, response.layer_id, id, PopupAnchor::Pointer).gap(12.0).show(
        |ui| {
            ui.set_max_width(320.0);
            ui.label(bold(title));
            if !help.is_empty() {
                ui.label(marked(help, 13.0, style::DIM));
            }
            if let Some(Pin::Input(row)) = pin
                && let Content::Broken(from) = &card.inputs[row].content
            {
                ui.label(error_text(&format!("Wired to {from}, which is not an output port")));
            }
            if let Some(last) = last {
                ui.colored_label(style::LIVE, format!("Last value: {last}"));
            }
            card.error.iter().for_each(|error| _ = ui.label(error_text(error)));
        },
    );
}

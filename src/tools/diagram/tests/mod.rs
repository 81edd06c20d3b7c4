//! Tests of diagrams, and what they share.

mod diagrams;
mod fields;
mod titles;
mod values;
mod wiring;

use super::*;
use crate::content::format::Files;
use crate::tools::shipped::shipped_games;

const MAIN: &str = "components/main.json";
const DOUBLE: &str = "functions/double.json";

/// A small game whose one component has these nodes.
fn game(nodes: &str) -> Files {
    let mut files = Files::new();
    files.insert(
        "game.json",
        r#"{ "format": 1, "name": "Test", "variables": { "score": 0, "title": "", "path": [1, 2] },
        "events": { "scored": { "points": "number" } }, "states": ["Playing", "Won"],
        "sounds": { "Jump": { "notes": [[440, 0.1]] } }, "inputs": { "jump": ["Space"] },
        "tables": { "Shop": { "columns": { "price": "number" }, "rows": [{ "name": "apple", "price": 2 }] } },
        "objects": { "Ball": { "components": ["Main"] } }, "scene": [{ "object": "Ball", "name": "Target" }] }"#,
    );
    files.insert(
        DOUBLE,
        r#"{ "format": 1, "function": "Double", "inputs": { "amount": "number" }, "outputs": { "result": "number" },
        "nodes": { "in": { "type": "flow_in", "next": "out" },
                   "out": { "type": "return", "values": { "result": { "expr": "amount * 2" } } } } }"#,
    );
    let head = r#""format": 1, "component": "Main", "instance": { "speed": 1 }, "shared": { "goal": 3 },
        "locals": { "other": { "type": "object" } }"#;
    files.insert(MAIN, format!(r#"{{ {head}, "nodes": {{ {nodes} }} }}"#));
    files
}

struct Opened {
    files: Files,
    analysis: Analysis,
    diagram: Diagram,
}

fn open(nodes: &str) -> Opened {
    let files = game(nodes);
    let analysis = Analysis::of(&files);
    Opened { diagram: analysis.diagram(MAIN).unwrap(), analysis, files }
}

impl Opened {
    fn position(&self, id: &str) -> usize {
        self.diagram.cards.iter().position(|card| card.id == id).unwrap()
    }

    fn card(&self, id: &str) -> &Card {
        &self.diagram.cards[self.position(id)]
    }

    /// The card and the row of an input that is written `node.label`.
    fn row(&self, input: &str) -> (usize, usize) {
        let (id, label) = input.split_once('.').unwrap();
        (self.position(id), self.card(id).inputs.iter().position(|row| row.label == label).unwrap())
    }

    fn input(&self, input: &str) -> &InputRow {
        let (card, row) = self.row(input);
        &self.diagram.cards[card].inputs[row]
    }
}

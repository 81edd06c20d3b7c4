//! The built-in nodes, a file for each family.
//!
//! A node never knows any particular game, or how it is compiled.

mod angles;
mod animations;
mod camera;
mod canvases;
mod cells;
mod characters;
mod elements;
mod events;
mod examples;
mod flow;
mod gates;
mod grid;
mod input;
mod lists;
mod logic;
mod looks;
mod maps;
mod motion;
mod named_inputs;
mod numbers;
mod objects;
mod particles;
mod pictures;
mod random;
mod saves;
mod scenes;
mod screen;
mod sounds;
mod structures;
mod tables;
mod text;
mod tiles;
mod time;
mod variables;
mod vectors;

use std::sync::{Arc, LazyLock, OnceLock};

use crate::lang::registry::{Needs, Node, Registry, Role};

static OFFERED: OnceLock<Arc<Registry>> = OnceLock::new();

/// The nodes that this program offers: the built-in ones, unless it is a command with more.
pub fn offered() -> Arc<Registry> {
    OFFERED.get().cloned().unwrap_or_else(built_in)
}

#[cfg(feature = "cli")]
pub fn offer(registry: Arc<Registry>) {
    _ = OFFERED.set(registry);
}

pub fn built_in() -> Arc<Registry> {
    static REGISTRY: LazyLock<Arc<Registry>> = LazyLock::new(|| {
        let mut registry = Registry::default();
        let all = |nodes: Vec<Node>, change: fn(Node) -> Node| {
            Vec::from_iter(nodes.into_iter().map(change))
        };
        let both =
            |first: Vec<Node>, second: Vec<Node>| Vec::from_iter(first.into_iter().chain(second));
        let on_grid = |node: Node| node.needing(Needs::Grid);
        // Outside a visit there is no transformation, and a data node gives its vector as it is.
        let in_visit = |node: Node| Node {
            needs: if node.role == Role::Data { Needs::Grid } else { Needs::Visit },
            ..node
        };
        for (family, nodes) in [
            ("Flow", flow::nodes()),
            ("Gates", gates::nodes()),
            ("Events and states", events::nodes()),
            ("Time", time::nodes()),
            ("Variables", variables::nodes()),
            ("Logic", logic::nodes()),
            ("Numbers", both(numbers::nodes(), all(angles::nodes(), Node::numeric))),
            ("Vectors", vectors::nodes()),
            ("Chance", all(random::nodes(), Node::random)),
            ("Text", both(text::nodes(), characters::nodes())),
            ("Lists", lists::nodes()),
            ("Maps and structures", both(maps::nodes(), structures::nodes())),
            ("Tables", tables::nodes()),
            ("Objects", objects::nodes()),
            ("Looks", looks::nodes()),
            ("Animation", animations::nodes()),
            ("Particles", particles::nodes()),
            ("Motion and overlaps", all(motion::nodes(), Node::reading_places)),
            ("Tiles", all(tiles::nodes(), Node::reading_places)),
            ("Scenes and locations", scenes::nodes()),
            ("The screen", both(screen::nodes(), all(camera::nodes(), Node::reading_places))),
            ("Pictures", pictures::nodes()),
            ("Canvases", canvases::nodes()),
            ("Sound", sounds::nodes()),
            ("Input", both(input::nodes(), named_inputs::nodes())),
            ("Saves", all(saves::nodes(), |node| Node { uses_saves: true, ..node })),
            ("Cells", all(cells::nodes(), on_grid)),
            ("Elements", all(elements::nodes(), in_visit)),
            ("The grid", all(grid::nodes(), on_grid)),
        ] {
            registry.add_family(family, nodes);
        }
        Arc::new(registry)
    });
    Arc::clone(&REGISTRY)
}

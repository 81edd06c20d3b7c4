//! The built-in nodes, a file for each family.
//!
//! A node never knows any particular game, or how it is compiled.

mod angles;
mod animations;
mod camera;
mod canvases;
mod cells;
mod chance;
mod characters;
mod controls;
mod declarations;
mod events;
mod flow;
mod grid;
mod input;
mod lists;
mod logic;
mod looks;
mod motion;
mod numbers;
mod objects;
mod pictures;
mod saves;
mod scenes;
mod screen;
mod sounds;
mod tables;
mod text;
mod tiles;
mod time;
mod variables;
mod vectors;
mod visits;

use std::sync::{Arc, LazyLock, OnceLock};

use crate::lang::registry::{Node, Registry};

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
        let spatial = |nodes: Vec<Node>| nodes.into_iter().map(Node::reading_places);
        registry.add_family("Flow", flow::nodes());
        registry.add_family("Events and states", events::nodes());
        registry.add_family("Time", time::nodes());
        registry.add_family("Variables", variables::nodes());
        registry.add_family("Logic", logic::nodes());
        registry
            .add_family("Numbers", numbers::nodes().into_iter().chain(angles::nodes()).collect());
        registry.add_family("Vectors", vectors::nodes());
        registry.add_family("Chance", chance::nodes());
        registry.add_family("Text", text::nodes().into_iter().chain(characters::nodes()).collect());
        registry.add_family("Lists", lists::nodes());
        registry.add_family("Tables", tables::nodes());
        registry.add_family("Objects", objects::nodes());
        registry.add_family("Looks", looks::nodes());
        registry.add_family("Animation", animations::nodes());
        registry.add_family("Motion and overlaps", spatial(motion::nodes()).collect());
        registry.add_family("Tiles", spatial(tiles::nodes()).collect());
        registry.add_family("Scenes and locations", scenes::nodes());
        registry.add_family(
            "The screen",
            screen::nodes().into_iter().chain(spatial(camera::nodes())).collect(),
        );
        registry.add_family("Pictures", pictures::nodes());
        registry.add_family("Canvases", canvases::nodes());
        registry.add_family("Sound", sounds::nodes());
        registry.add_family("Input", input::nodes().into_iter().chain(controls::nodes()).collect());
        registry.add_family("Saves", saves::nodes());
        registry.add_family("Cells", cells::nodes());
        registry.add_family("Elements", visits::nodes());
        registry.add_family("The grid", grid::nodes());
        Arc::new(registry)
    });
    Arc::clone(&REGISTRY)
}

//! Bursts and streams of particles. The work that a node counts never depends on a style, or tuning one
//! could stop a game at its limit.

use super::examples::doing;
use crate::base::vectors::Vector;
use crate::base::{Outcome, SymbolKind};
use crate::lang::registry::{Example, Name, Object, Target, nodes};
use crate::world::{Catalog, Status, no_such};

nodes! {
    /// Sends out one burst of particles. They are only seen, and change nothing in the game.
    action emit_particles(
        world,
        /// One of `particles` in game.json.
        particles: Name [naming(SymbolKind::Particles)],
        /// Where they start. If left out, they start at the object, and are turned and mirrored with it.
        at: Option<Vector>,
        /// Where they head, in degrees clockwise from the right. If left out, it is as game.json says.
        direction: Option<f64>,
        /// How many there are. If left out, it is as game.json says.
        count: Option<f64>,
        /// The object whose depth, layer and scene they have. It may have been destroyed in this step.
        target: Object [or_self],
    ) {
        let style = named(&world.catalog, &particles)?;
        let entry = &world.catalog.particles[style];
        let source = target.and_then(|id| world.objects.get(id)).filter(|it| it.status != Status::Gone);
        world.particles.emit((style, entry), source, at, direction, count.unwrap_or(entry.count));
    }
    title "Emit {particles}"
    aliases "explosion, burst, spawn emitter, effect, vfx, niagara, sparks"
    example sparking(r#""type": "emit_particles", "particles": "Sparks""#);

    /// Makes an object give off a steady stream of particles, wherever it goes. One that is flowing goes on.
    action start_particles(
        world,
        /// One of `particles` in game.json.
        particles: Name [naming(SymbolKind::Particles)],
        /// The object that they come from.
        target: Target,
    ) {
        let style = named(&world.catalog, &particles)?;
        if let Some(source) = target {
            world.particles.start(source, style);
        }
    }
    .weighing(8)
    title "Start {particles}"
    aliases "emitter, particle system, trail, smoke"
    example sparking(r#""type": "start_particles", "particles": "Sparks""#);

    /// Stops a stream of particles. Those in the air live out their lives.
    action stop_particles(
        world,
        /// One of `particles` in game.json. If left out, all the object's streams stop.
        particles: Option<Name> [naming(SymbolKind::Particles)],
        /// The object that they come from.
        target: Target,
    ) {
        let style = particles.map(|name| named(&world.catalog, &name)).transpose()?;
        if let Some(source) = target {
            world.particles.stop(source, style);
        }
    }
    .weighing(8)
    title "Stop {particles}"
    aliases "emitter"
    example sparking(r#""type": "stop_particles", "particles": "Sparks""#);
}

fn named(Catalog { particles, .. }: &Catalog, name: &str) -> Outcome<usize> {
    particles
        .find(name)
        .ok_or_else(|| no_such(SymbolKind::Particles.noun(), name, particles.names()))
}

fn sparking(keys: &str) -> Example {
    const SPARKS: &str =
        r##""particles": { "Sparks": { "size": [6, 0], "color": ["#FF0", "#F00"] } }"##;
    doing("sparks", keys, "done").saying("done").declaring(SPARKS)
}

//! Random movers, thrown at random solids and at one another, against geometry that is worked out here.

use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};
use serde_json::{Value as Json, json};
use wireplay::{Effect, Files, Game, Play, Value};

type Vector = [f64; 2];

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("WIREPLAY_COLLISION_SEEDS").map_or(60, |it| it.parse().unwrap())
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

fn direction(degrees: f64) -> Vector {
    [libm::cos, libm::sin].map(|part| part(degrees.to_radians()))
}

fn within(random: &mut Random, reach: f64) -> Vector {
    [(); 2].map(|()| random.random_range(-reach..reach))
}

/// From a crawl to 500 pixels a step.
fn velocity(random: &mut Random) -> Vector {
    let speed = libm::pow(30_000.0, random.random_range(0.3..1.0));
    within(random, speed)
}

/// Upright as often as not.
fn rotation(random: &mut Random) -> f64 {
    if random.random() {
        90.0 * f64::from(random.random_range(0..4))
    } else {
        random.random_range(0.0..360.0)
    }
}

/// Places an object with each of these transforms, and with a component of these nodes. They are named by number.
fn start(transforms: &[Json], timelines: Json, nodes: Json) -> Play {
    let place = |(at, transform)| json!({ "object": "Thing", "name": format!("N{at}"), "transform": transform });
    let game = json!({ "format": 1, "name": "Collisions", "timelines": timelines,
        "objects": { "Thing": { "components": ["Act"] } },
        "scene": Vec::from_iter(transforms.iter().enumerate().map(place)) });
    let mut files = Files::new();
    files.insert("game.json", game.to_string());
    files.insert(
        "components/act.json",
        json!({ "format": 1, "component": "Act", "nodes": nodes }).to_string(),
    );
    Game::load(&files).unwrap_or_else(|report| panic!("{report}")).start(0)
}

fn position(play: &Play, at: usize) -> Vector {
    match play.variable_of(play.placed(&format!("N{at}")).unwrap(), "transform.position") {
        Some(Value::Vector(position)) => position,
        other => panic!("{other:?}"),
    }
}

fn mover(random: &mut Random) -> Json {
    let acceleration = if random.random() { [0.0, 900.0] } else { within(random, 2000.0) };
    json!({
        "blocked": true, "position": within(random, 40.0), "velocity": velocity(random),
        "size": ([(); 2].map(|()| random.random_range(0.5..30.0))), "acceleration": acceleration,
        "bounce": ([0.0, 0.0, 0.5, 1.0][random.random_range(0..4)]),
    })
}

/// Too long to go round, with the origin on the side that `degrees` points away from.
fn wall(random: &mut Random, degrees: f64) -> Json {
    let (distance, thickness) = (random.random_range(90.0..200.0), random.random_range(0.1..8.0));
    json!({ "collider": "box", "solid": true, "rotation": degrees, "size": [thickness, 1e6],
        "position": direction(degrees).map(|along| along * distance) })
}

fn numbers(json: &Json) -> Vector {
    [0, 1].map(|axis| json[axis].as_f64().unwrap())
}

/// How far a mover's box is from a wall, on the side where it started.
fn clearance(play: &Play, transforms: &[Json], wall: usize, mover: usize) -> f64 {
    let outward = direction(transforms[wall]["rotation"].as_f64().unwrap());
    let reach = dot(numbers(&transforms[mover]["size"]), outward.map(f64::abs))
        + numbers(&transforms[wall]["size"])[0];
    dot(position(play, wall), outward) - dot(position(play, mover), outward) - reach / 2.0
}

#[test]
fn no_mover_enters_or_passes_a_wall_that_is_still_moving_or_turned() {
    let mut touches = 0;
    for seed in seeds() {
        let random = &mut Random::seed_from_u64(seed);
        let degrees = rotation(random);
        let mut transforms = Vec::from_iter((0..8).map(|_| mover(random)));
        let at = random.random_range(0..=transforms.len());
        transforms.insert(at, wall(random, degrees));
        transforms[at]["velocity"] = json!(if seed % 3 == 0 { [0.0; 2] } else { velocity(random) });
        let mut play = start(&transforms, json!({}), json!({}));
        for step in 1..=40 {
            play.step();
            for mover in (0..transforms.len()).filter(|&mover| mover != at) {
                let gap = clearance(&play, &transforms, at, mover);
                assert!(
                    gap > -1e-3,
                    "seed {seed}, step {step}: mover {mover} is {gap} from the wall"
                );
                touches += usize::from(gap < 1e-3);
            }
        }
        assert_eq!(play.errors().len(), 0, "seed {seed}");
    }
    assert!(touches > 1000, "{touches}");
}

#[test]
fn no_mover_leaves_a_room_however_it_is_pushed_and_crushed() {
    let nodes = json!({ "caught": { "type": "on_crushed", "next": "say" }, "say": { "type": "log", "value": "" } });
    let mut crushes = 0;
    for seed in seeds() {
        let random = &mut Random::seed_from_u64(seed);
        let (walls, first) = (random.random_range(3..=6), rotation(random));
        let mut transforms = Vec::from_iter(
            (0..walls).map(|at| wall(random, first + 360.0 * at as f64 / walls as f64)),
        );
        for at in 0..6 {
            let mut mover = mover(random);
            mover["position"] = json!([at % 3 * 31 - 31, at / 3 * 32 - 16]);
            (mover["collider"], mover["solid"]) = (json!("box"), json!(random.random_ratio(1, 3)));
            transforms.push(mover);
        }
        let movers = walls..transforms.len();
        for _ in 0..4 {
            let (velocity, steps) = (velocity(random), random.random_range(3.0..30.0));
            // It may appear on top of a mover.
            let collider = json!({ "expr": "step() > 0 ? 'box' : 'none'" });
            transforms.push(json!({ "collider": collider, "solid": true, "rotation": rotation(random), "velocity": velocity,
                "position": velocity.map(|along| -along * steps / 60.0),
                "size": ([(); 2].map(|()| libm::pow(600.0, random.random()))) }));
        }
        let mut play = start(&transforms, json!({}), nodes.clone());
        for step in 1..=60 {
            play.step();
            for (wall, mover) in
                (0..walls).flat_map(|wall| movers.clone().map(move |mover| (wall, mover)))
            {
                let gap = clearance(&play, &transforms, wall, mover);
                assert!(
                    gap > -1e-3,
                    "seed {seed}, step {step}: mover {mover} is {gap} from wall {wall}"
                );
            }
        }
        assert_eq!(play.errors().len(), 0, "seed {seed}");
        crushes += play.take_effects().len();
    }
    assert!(crushes > 20, "{crushes}");
}

#[derive(Clone, Copy)]
struct Shape {
    half: Vector,
    degrees: f64,
    is_circle: bool,
}

impl Shape {
    fn axes(self) -> [Vector; 2] {
        [0.0, 90.0].map(|turn| direction(self.degrees + turn))
    }

    /// Below 0 if they overlap, and never more than the gap between them.
    fn gap(self, other: Shape, offset: Vector) -> f64 {
        match (self.is_circle, other.is_circle) {
            (true, true) => dot(offset, offset).sqrt() - self.half[0] - other.half[0],
            (true, false) => other.gap(self, offset),
            (false, true) => {
                let outside =
                    [0, 1].map(|at| (dot(offset, self.axes()[at]).abs() - self.half[at]).max(0.0));
                dot(outside, outside).sqrt() - other.half[0]
            }
            (false, false) => {
                let reach = |shape: Shape, axis| {
                    dot(shape.half, shape.axes().map(|own| dot(own, axis).abs()))
                };
                let gap = |axis| dot(offset, axis).abs() - reach(self, axis) - reach(other, axis);
                self.axes().into_iter().chain(other.axes()).map(gap).fold(f64::MIN, f64::max)
            }
        }
    }
}

#[test]
fn every_crossing_that_a_finer_step_finds_is_heard_in_order_and_no_other() {
    const PARTS: u32 = 400;
    // The way of one that a graph moves is written as its `acceleration`, and its `depth` picks the node.
    let goal = json!({ "expr": "self.transform.position + self.transform.acceleration" });
    let nodes = json!({
        "begin": { "type": "on_start", "next": "keep" },
        "keep": { "type": "store_value", "value": goal, "next": "calm" },
        "calm": { "type": "set_variable", "variable": "self.transform.acceleration", "value": [0, 0], "next": "wait" },
        "wait": { "type": "wait", "seconds": 0, "next": "choose" },
        "choose": { "type": "branch", "condition": { "expr": "self.transform.depth > 0" }, "true": "glide", "false": "go" },
        "glide": { "type": "tween", "variable": "self.transform.position", "to": { "from": "keep" }, "seconds": 0.01 },
        "go": { "type": "move_object", "to": { "from": "keep" } },
        "meet": { "type": "on_overlap", "next": "say" },
        "say": { "type": "log", "value": { "expr": "text(self, ' ', meet.other)" } }
    });
    let mut passes = 0;
    for seed in seeds() {
        let random = &mut Random::seed_from_u64(seed);
        let (mut shapes, mut transforms, mut timelines) = (Vec::new(), Vec::new(), json!({}));
        for at in 0..10 {
            let (half, is_circle) =
                ([(); 2].map(|()| libm::pow(40.0, random.random()) / 2.0), random.random());
            let shape = Shape {
                half: if is_circle { [half[0]; 2] } else { half },
                degrees: rotation(random),
                is_circle,
            };
            let mut transform = json!({ "collider": if is_circle { "circle" } else { "box" }, "rotation": shape.degrees,
                "size": shape.half.map(|half| 2.0 * half), "position": within(random, 60.0) });
            let way = within(random, 150.0);
            match random.random_range(0..5) {
                0 => transform["velocity"] = json!(way.map(|along| along * 60.0)),
                1 => {
                    timelines[format!("t{at}")] = json!({ "keys": [{ "step": 0, "offset": [0, 0] }, { "step": 1, "offset": way }], "loop": false });
                    transform["timeline"] = json!(format!("t{at}"));
                }
                by @ 2..4 => {
                    (transform["acceleration"], transform["depth"]) = (json!(way), json!(by - 2))
                }
                _ => {}
            }
            shapes.push(shape);
            transforms.push(transform);
        }
        let mut play = start(&transforms, timelines, nodes.clone());
        let starts = Vec::from_iter((0..shapes.len()).map(|at| position(&play, at)));
        play.step();
        let ends = Vec::from_iter((0..shapes.len()).map(|at| position(&play, at)));
        let logged = |effect| if let Effect::Log(text) = effect { Some(text) } else { None };
        let log: String = play.take_effects().into_iter().filter_map(logged).collect();
        let names =
            Vec::from_iter(log.split_whitespace().map(|name| name[1..].parse::<usize>().unwrap()));
        let heard = Vec::from_iter(names.as_chunks().0.iter().copied().filter(|[a, b]| a < b));
        assert_eq!(BTreeSet::from_iter(&heard).len(), heard.len(), "seed {seed}");

        // In one part of the step, no two come nearer by as much as this.
        let blur = 430.0 / f64::from(PARTS);
        let first_part_within = |[a, b]: [usize; 2], gap: f64| {
            let at = |it: usize, axis: usize, part| {
                starts[it][axis]
                    + (ends[it][axis] - starts[it][axis]) * f64::from(part) / f64::from(PARTS)
            };
            (0..=PARTS).find(|&part| {
                shapes[a].gap(shapes[b], [0, 1].map(|axis| at(a, axis, part) - at(b, axis, part)))
                    < gap
            })
        };
        for pair in (0..shapes.len()).flat_map(|b| (0..b).map(move |a| [a, b])) {
            assert!(
                heard.contains(&pair) || first_part_within(pair, -1e-4).is_none(),
                "seed {seed}: {pair:?} is missed"
            );
        }
        let mut earliest = 0;
        for &pair in &heard {
            let near = first_part_within(pair, blur)
                .unwrap_or_else(|| panic!("seed {seed}: {pair:?} never meet"));
            assert!(
                first_part_within(pair, -1e-4).is_none_or(|met| met >= earliest),
                "seed {seed}: {pair:?} is late"
            );
            earliest = earliest.max(near.saturating_sub(1));
            let [a, b] = pair;
            passes += usize::from(
                shapes[a].gap(shapes[b], [0, 1].map(|axis| ends[a][axis] - ends[b][axis])) > 0.0,
            );
        }
    }
    assert!(passes > 100, "{passes}");
}

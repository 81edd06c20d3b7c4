//! A game does the same with the debugger as without it.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;

/// The trace of a step, with all that could betray a debugger: the checksum, the work and the bytes.
fn told(lines: &[Line], world: &World) -> String {
    let mut text = format!("{} {} {}\n", world.checksum(), world.budget.work, world.budget.bytes);
    TraceText::default().write(lines, &mut text);
    text
}

fn assert_debugging_changes_nothing(game: &Game, steps: u64, keys: &[&str]) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    let input = |random: &mut Xoshiro256PlusPlus| {
        let key = Key::named(keys[random.random_range(0..keys.len())]).unwrap();
        let at = game.catalog().screen.size.map(|side| random.random_range(0..side).into());
        match random.random_range(0..8) {
            0 => vec![Input::KeyDown(key), Input::KeyUp(key)],
            1 => vec![
                Input::PointerDown(at, Default::default()),
                Input::PointerUp(at, Default::default()),
            ],
            _ => Vec::new(),
        }
    };
    let inputs: Vec<Vec<Input>> = (0..=steps).map(|_| input(&mut random)).collect();
    let options = TraceOptions { level: TraceLevel::Values, ..TraceOptions::default() };
    let mut play = game.start_traced(3, options.clone());
    let mut plain = vec![told(&play.take_trace_lines(), play.world())];
    for inputs in &inputs[1..] {
        inputs.iter().for_each(|input| play.queue(input.clone()));
        play.step();
        plain.push(told(&play.take_trace_lines(), play.world()));
    }

    let program = game.program(true);
    let named = program.sites.iter().filter(|&&site| program.vertex(site).node.is_some());
    let nodes: Vec<NodeName> = named.map(|&site| NodeName::of(program, site)).collect();
    let focus = Focus { trace: Some(options), ..Focus::default() };
    let mut debugger =
        Debugger::new(Start::of(game.clone(), 3), Breakpoints::default(), focus, Bounds::default());
    let (mut stops, conditions) = (0, ["", "step() % 2 == 0", "length(objects_at(vec(0, 0))) > 9"]);
    while *debugger.steps().end() < steps {
        let node = nodes[random.random_range(0..nodes.len())].clone();
        debugger.look_at(Focus {
            graph: Some((node.kind, node.graph.clone())),
            ..debugger.focus().clone()
        });
        debugger.go_to(u64::MAX, None);
        debugger.breakpoints = Breakpoints::default();
        let conditions = &conditions[..if node.kind == GraphKind::Component { 3 } else { 2 }];
        debugger
            .breakpoints
            .set(node, Some(conditions[random.random_range(0..conditions.len())].into()));
        for _ in 0..random.random_range(1..=(steps / 6).min(steps - debugger.step())) {
            if debugger.stop().is_some() {
                debugger.advance_step();
            }
            inputs[debugger.step() as usize + 1]
                .iter()
                .for_each(|input| debugger.receive(input.clone()));
            debugger.run_for(1);
            assert_eq!(
                told(debugger.trace(), debugger.player.play.world()),
                plain[debugger.step() as usize]
            );
        }
        debugger.go_to(random.random_range(0..debugger.step()), None);
        for stride in
            [Debugger::step_back, Debugger::step_into, Debugger::step_back, Debugger::step_back]
        {
            if debugger.is_in_the_past() {
                stride(&mut debugger);
            }
            debugger.work(|| true);
            stops += u32::from(debugger.stop().is_some());
            assert_eq!(
                told(debugger.trace(), debugger.player.play.world()),
                plain[debugger.step() as usize]
            );
        }
    }
    assert!(stops > 4, "{}", game.name());
}

/// The fixture gives each game of a group its steps, and the keys that mean something to it.
fn debug_shipped_games(group: &str) {
    let listed = include_str!("../../../../tests/fixtures/debugged-games.json");
    type Listed = (String, u64, Vec<String>);
    let groups: BTreeMap<&str, Vec<Listed>> = serde_json::from_str(listed).unwrap();
    for (name, steps, keys) in &groups[group] {
        let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
        assert_debugging_changes_nothing(&shipped(name), *steps, &keys);
    }
}

#[test]
fn debugging_changes_nothing() {
    assert_debugging_changes_nothing(&game_with(DOUBLE), 200, &["Space", "T"]);
    debug_shipped_games("objects");
}

#[test]
fn debugging_changes_nothing_on_a_canvas_or_a_grid() {
    debug_shipped_games("pixels");
}

#[test]
fn particles_and_a_shake_look_the_same_after_a_rewind() {
    let folder =
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1-additions/particles");
    let mut debugger = debug(Start::of(Game::open(folder).unwrap(), 1));
    let picture = |debugger: &Debugger| format!("{:?}", debugger.world().view().drawing().figures);
    let mut seen = Vec::new();
    for steps in [5, 200, 200] {
        debugger.run_for(steps);
        seen.push((debugger.step(), picture(&debugger)));
    }
    assert_ne!(seen[1].1, seen[2].1);
    for (step, expected) in seen {
        debugger.go_to(step, None);
        assert_eq!(picture(&debugger), expected, "step {step}");
    }
}

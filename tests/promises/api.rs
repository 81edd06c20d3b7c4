//! The public Rust API, as a program may rely on it. This fails to build if any of it is gone or has changed.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;

use wireplay::*;

fn shared<T: Clone + std::fmt::Debug + Send + Sync>() {}

fn error<T: std::error::Error + Clone + Send + Sync + 'static>() {}

#[expect(dead_code, reason = "it only has to build")]
fn signatures(game: &Game, play: &mut Play, script: &Script, runtime: Runtime, object: Object) {
    shared::<Game>();
    shared::<Files>();
    shared::<Script>();
    shared::<Runtime>();
    shared::<Problem>();
    shared::<Effect>();
    shared::<Input>();
    shared::<Value>();
    shared::<Cue>();
    shared::<TraceOptions>();
    error::<Report>();
    error::<Error>();

    let _: &mut Files = Files::new().insert("game.json", "").insert("a.png", vec![0u8]);
    let _: [Result<Game, Report>; 4] = [
        Game::load(&Files::new()),
        Game::open(Path::new("")),
        runtime.load(&Files::default()),
        runtime.open(""),
    ];
    let _: (&str, &Report) = (game.name(), game.warnings());
    let _: [Play; 3] =
        [game.start(0u64), game.start_traced(0, TraceOptions::default()), script.start()];
    let _: &[Problem] = game.warnings().problems();
    let problem = &game.warnings().problems()[0];
    let _: (bool, String, &str, String) =
        (problem.is_error(), problem.location(), problem.message(), problem.to_string());

    let _: [Result<Script, Report>; 2] =
        [Script::parse(game, "name", "json"), Script::open(game, "path")];
    let _: (u64, &Report, Result<(), Box<Problem>>) =
        (script.seed(), script.warnings(), script.run(play));
    let TraceOptions { level, objects, graphs, elements, cells, steps, .. } =
        script.trace_options().clone();
    let _: [Vec<String>; 3] = [objects, graphs, elements];
    let _: (Vec<[u32; 2]>, Option<RangeInclusive<u64>>) = (cells, steps);
    let _ = [level, TraceLevel::Events, TraceLevel::Changes, TraceLevel::Nodes, TraceLevel::Values];

    let (key, at): (Key, [f64; 2]) = (Key::named("A").unwrap(), [0.0; 2]);
    let inputs = [
        Input::KeyDown(key),
        Input::KeyUp(key),
        Input::Text(key.to_string()),
        Input::PointerDown(at, Button::Left),
        Input::PointerUp(at, Button::Right),
        Input::PointerUp(at, Button::Middle),
        Input::PointerMove(at),
        Input::Wheel(at),
        Input::PointerCancel,
        Input::FocusLost,
        Input::Picture(ChosenPicture::decode(&[0u8])),
    ];
    inputs.into_iter().for_each(|input| play.queue(input));
    let _: ((), u64, String, Vec<String>) =
        (play.step(), play.steps(), play.take_trace(), play.reload(game));
    let _: (usize, Option<(&Problem, u64)>) = (play.errors().len(), play.errors().next());
    let _: [Option<Value>; 2] = [play.variable("name"), play.variable_of(object, "name")];
    let _: (Option<Object>, Vec<Object>, HashSet<Object>) =
        (play.placed("name"), play.objects_of("kind"), [object].into());
    let _: Result<(), Error> = play.send("event", Some(object), &[("name", Value::None)]);
    let picture: Screenshot = play.screenshot();
    let _: ([u32; 2], &[u8], Vec<u8>) = (picture.size(), picture.rgba(), picture.to_png());
    let mut mixer = Mixer::new(48_000u32);
    mixer.fill(&mut [[0f32; 2]]);
    for effect in play.take_effects() {
        match effect {
            Effect::Log(lines) => drop::<String>(lines),
            Effect::Sound(cue) => mixer.take(cue),
            Effect::SavePicture { name, png } => drop::<(String, Vec<u8>)>((name, png)),
            Effect::Action { node, inputs } => drop::<(&'static str, Vec<Value>)>((node, inputs)),
            Effect::ChoosePicture | Effect::Quit => {}
            _ => {}
        }
    }

    let node = Node::data("Name", "help", "any", |_: &[Value]| Err(String::new()));
    let node = [node, Node::action("Name", "help")]
        .map(|it| it.input("a", "any", "").input_or("b", "any", 0.0, ""));
    let _: [Result<Runtime, Error>; 2] = node.map(|node| Runtime::default().with(node));
    type Given = (Option<Object>, Vec<f64>, Value);
    let function = |_: f64, _: bool, _: String, _: [f64; 2], _: [u8; 4], a, b, c| {
        let _: Given = (a, b, c);
        Ok(Answer::new().with(0.0).exit("name"))
    };
    let _: Node = Node::function("Name", "help", function).output("a", "any", "").exit("b", "");
    let _: std::process::ExitCode = Runtime::new().command_line();
}

#[test]
fn rust_values_become_the_game_s() {
    let made: [Value; 5] =
        [1.0.into(), true.into(), "a".into(), String::new().into(), [1.0, 2.0].into()];
    let [text, empty] = ["a", ""].map(|text| Value::Text(text.into()));
    assert_eq!(
        made,
        [Value::Number(1.0), Value::Boolean(true), text, empty, Value::Vector([1.0, 2.0])]
    );
    assert_ne!(Value::Color([0u8; 4]), Value::List(Vec::new()));
}

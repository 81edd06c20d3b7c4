//! Each warning fires for its mistake, not for the sound games nearest to it, and `allow` ends it.

use serde_json::{Value, json};
use wireplay::{Files, Game};

/// A game whose Object `Hero` has the components `A` and `B`, and whose `Foe` has `C`.
#[derive(Clone)]
struct Sketch(Value);

impl Sketch {
    fn new() -> Self {
        let component = |name| json!({ "format": 1, "component": name, "nodes": {} });
        Self(json!({
            "game": {
                "format": 1, "name": "Test",
                "objects": { "Hero": { "components": ["A", "B"] }, "Foe": { "components": ["C"] } },
                "scene": [{ "object": "Hero", "name": "Hero" }, { "object": "Foe", "name": "Foe" }]
            },
            "A": component("A"), "B": component("B"), "C": component("C")
        }))
    }

    /// Sets what a path such as `A/nodes/say` leads to.
    fn with(mut self, path: &str, value: Value) -> Self {
        *path.split('/').fold(&mut self.0, |json, key| &mut json[key]) = value;
        self
    }

    /// Gives a graph an `on_start` that runs the node `act`.
    fn doing(self, graph: &str, action: Value) -> Self {
        self.with(&format!("{graph}/nodes/start"), json!({ "type": "on_start", "next": "act" }))
            .with(&format!("{graph}/nodes/act"), action)
    }

    fn function(self, name: &str, action: Value) -> Self {
        let nodes = json!({ "start": { "type": "flow_in", "next": "act" }, "act": action });
        self.with(name, json!({ "format": 1, "function": name, "nodes": nodes }))
    }

    fn hearing(self, graph: &str, sort: &str, name: &str) -> Self {
        self.with(
            &format!("{graph}/nodes/hear"),
            json!({ "type": format!("on_{sort}"), sort: name }),
        )
    }

    fn report(&self) -> String {
        let mut files = Files::new();
        for (name, json) in self.0.as_object().unwrap() {
            let folder = match name.as_str() {
                "game" => "",
                "script" => "tests/",
                _ if json.get("function").is_some() => "functions/",
                _ => "components/",
            };
            files.insert(&format!("{folder}{name}.json"), format!("{json:#}"));
        }
        Game::load(&files).unwrap_or_else(|errors| panic!("{errors}")).warnings().to_string()
    }

    #[track_caller]
    fn is_clean(&self) {
        assert_eq!(self.report(), "");
    }

    /// It draws this one warning, which an `allow` in any one of `places` silences.
    #[track_caller]
    fn warns(&self, lint: &str, places: &[&str]) -> String {
        let report = self.report();
        assert!(report.starts_with(&format!("warning[{lint}]")), "{report}");
        for place in places {
            self.clone().with(&format!("{place}/allow"), json!([lint])).is_clean();
        }
        report.strip_suffix("1 warning").unwrap_or_else(|| panic!("{report}")).into()
    }
}

fn log(value: Value) -> Value {
    json!({ "type": "log", "value": value })
}

fn read(expression: &str) -> Value {
    log(json!({ "expr": expression }))
}

fn call(function: &str) -> Value {
    json!({ "type": "call", "function": function })
}

fn timer() -> Value {
    json!({ "type": "start_timer", "timer": "tick", "seconds": 1 })
}

#[test]
fn events() {
    let sending = Sketch::new().doing("A", json!({ "type": "send_event", "event": "hit" }));
    let to_foe = sending.clone().with("A/nodes/act/target", json!("Foe"));
    let listening = Sketch::new().hearing("C", "event", "hit");
    sending.clone().hearing("B", "event", "hit").is_clean();
    to_foe.clone().hearing("C", "event", "hit").is_clean();
    listening.clone().doing("A", json!({ "type": "broadcast", "event": "hit" })).is_clean();
    listening
        .clone()
        .with("script", json!({ "format": 1, "script": [{ "send": "hit" }] }))
        .is_clean();
    let to_anyone =
        to_foe.clone().with("A/nodes/act/target", json!({ "expr": "step() > 1 ? self : none" }));
    to_anyone.hearing("C", "event", "hit").is_clean();
    insta::assert_snapshot!(
        [
            sending.warns("unheard", &["A", "A/nodes/act"]),
            sending.clone().hearing("C", "event", "hit").warns("unheard", &["A"]),
            to_foe.hearing("B", "event", "hit").warns("unheard", &["A"]),
            listening.warns("unsent", &["C", "C/nodes/hear"]),
            listening.with("game/events/hit", json!({})).warns("unsent", &["game"]),
            sending.hearing("B", "event", "hti").report(),
        ]
        .concat()
    );
}

#[test]
fn timers() {
    let starting = Sketch::new().doing("A", timer());
    let heard = starting.clone().hearing("A", "timer", "tick");
    let by_function = Sketch::new()
        .function("Inner", timer())
        .function("Outer", call("Inner"))
        .doing("B", call("Outer"))
        .hearing("A", "timer", "tick");
    heard.is_clean();
    by_function.is_clean();
    // Another Object's timer is another timer, whatever its name.
    heard.clone().doing("C", timer()).hearing("C", "timer", "tick").is_clean();
    heard
        .clone()
        .with("A/nodes/act/next", json!("again"))
        .with("A/nodes/again", timer())
        .is_clean();
    let stopping = Sketch::new().doing("A", json!({ "type": "stop_timer", "timer": "tick" }));
    insta::assert_snapshot!(
        [
            starting.warns("unheard", &["A/nodes/act"]),
            stopping.warns("unsent", &["A/nodes/act"]),
            heard.clone().hearing("C", "timer", "tick").warns("unsent", &["C"]),
            heard
                .doing("B", timer())
                .warns("shared_timer", &["A", "B", "A/nodes/act", "B/nodes/act", "game"]),
            by_function.doing("A", timer()).warns("shared_timer", &["B", "Inner/nodes/act"]),
        ]
        .concat()
    );
}

#[test]
fn start_values() {
    let declaring = |section: &str, first: Value, second: Value| {
        let at = if section == "shared" { "@" } else { "" };
        Sketch::new()
            .with(&format!("A/{section}/lives"), first)
            .with(&format!("B/{section}/lives"), second)
            .doing("A", read(&format!("{at}self.lives")))
    };
    let differing = declaring("instance", json!(3), json!(5));
    declaring("instance", json!(3), json!(3)).is_clean();
    declaring("instance", json!(3), json!({ "type": "number" })).is_clean();
    differing.clone().with("game/objects/Hero/instance/lives", json!(1)).is_clean();
    insta::assert_snapshot!(
        differing.warns("conflicting_start", &["A", "B", "game"])
            + &declaring("shared", json!({ "type": "number" }), json!(5))
                .warns("conflicting_start", &["B"])
    );
}

#[test]
fn plain_text_for_an_expression() {
    let scoring = Sketch::new().with("game/variables/score", json!(0)).doing("B", read("$score"));
    let saying = |text: &str| scoring.clone().doing("A", log(json!(text)));
    for text in
        ["$5", "$USD", "score", "item(s)", "max (10)", "Help yourself. Go", "self. no", "start.png"]
    {
        saying(text).is_clean();
    }
    scoring.clone().doing("A", read("'$score'")).is_clean();
    for text in ["$score + 1", "self.transform.position", "random(1, 6)", "${score} points"] {
        saying(text).warns("missing_expr", &[]);
    }
    let label = scoring.clone().with("game/objects/Foe/transform/text", json!("$score"));
    insta::assert_snapshot!(
        saying("$score").warns("missing_expr", &["A", "A/nodes/act"])
            + &saying("Score: $score").warns("missing_expr", &[])
            + &label.warns("missing_expr", &["game"])
    );
}

#[test]
fn modes() {
    let trigger =
        json!({ "type": "on_step", "mode": "Calm", "modes": { "Calm": null, "Cross": null } });
    let anger = json!({ "type": "set_mode", "trigger": "mood", "mode": "Cross" });
    let calm = Sketch::new().with("A/nodes/mood", trigger);
    calm.clone().doing("A", anger.clone()).is_clean();
    let wired = |mode: &str| {
        calm.clone()
            .with("A/nodes/anger", anger.clone())
            .with(&format!("A/nodes/mood/modes/{mode}"), json!("anger"))
    };
    wired("Calm").is_clean();
    wired("Cross").warns("unused_mode", &[]);
    insta::assert_snapshot!(calm.warns("unused_mode", &["A", "A/nodes/mood"]));
}

#[test]
fn variables() {
    let global = Sketch::new().with("game/variables/score", json!(0));
    let own = Sketch::new().with("A/instance/lives", json!(3));
    global.clone().with("game/objects/Foe/transform/text", json!({ "expr": "$score" })).is_clean();
    global
        .clone()
        .doing("A", json!({ "type": "set_variable", "variable": "$score", "value": 1 }))
        .is_clean();
    global
        .clone()
        .with("script", json!({ "format": 1, "script": [{ "print": "$score" }] }))
        .is_clean();
    own.clone().doing("B", read("self.lives")).is_clean();
    own.clone().doing("C", read("placed('Hero').lives")).is_clean();
    own.clone().function("Show", read("self.lives")).doing("B", call("Show")).is_clean();
    let namesake = own.with("C/instance/lives", json!(1)).doing("C", read("self.lives"));
    let input = Sketch::new()
        .function("Show", log(json!(1)))
        .with("Show/inputs/amount", json!("number"))
        .doing("A", json!({ "type": "call", "function": "Show", "args": { "amount": 1 } }));
    let structure =
        Sketch::new().with("game/structures/cell/row", json!(0)).with("A/uses", json!(["cell"]));
    structure.clone().doing("A", read("self.cell.row")).is_clean();
    insta::assert_snapshot!(
        [
            global.warns("unused_variable", &["game"]),
            namesake.warns("unused_variable", &["A"]),
            Sketch::new().with("A/shared/goal", json!(1)).warns("unused_variable", &["A"]),
            Sketch::new().with("A/locals/sum", json!(0)).warns("unused_variable", &["A"]),
            input.warns("unused_variable", &["Show"]),
            structure.warns("unused_variable", &["game"]),
        ]
        .concat()
    );
}

#[test]
fn what_never_runs_draws_one_warning_for_each_missing_wire() {
    let loose = Sketch::new()
        .with("game/variables/score", json!(0))
        .function("Show", log(json!(1)))
        .hearing("B", "timer", "tick")
        .with("A/nodes/first", json!({ "type": "call", "function": "Show", "next": "after" }))
        .with("A/nodes/after", timer())
        .with("A/nodes/after/seconds", json!({ "expr": "$score" }));
    let uncalled = Sketch::new().function("Inner", call("Inner")).function("Outer", call("Inner"));
    let unlisted = Sketch::new()
        .doing("C", timer())
        .hearing("C", "timer", "tick")
        .with("game/objects/Foe", json!({}));
    insta::assert_snapshot!(
        loose.warns("unused_node", &["A", "A/nodes/first"])
            + &uncalled.warns("unused_function", &["Outer"])
            + &unlisted.warns("unused_component", &["C"])
    );
}

#[test]
fn one_random_for_two_nodes() {
    let once = Sketch::new()
        .with("A/nodes/dice", json!({ "type": "random", "min": 1, "max": 6 }))
        .doing("A", read("dice.value + dice.value"));
    once.is_clean();
    let twice =
        once.with("A/nodes/act/next", json!("again")).with("A/nodes/again", read("dice.value"));
    insta::assert_snapshot!(twice.warns("shared_random", &["A", "A/nodes/dice"]));
}

#[test]
fn a_run_tells_of_warnings_on_standard_error() {
    let nodes = json!({ "start": { "type": "on_start", "next": "say" }, "say": log(json!(1)) });
    let scratch = crate::common::Scratch::with_game(json!({ "variables": { "spare": 0 } }), nodes);
    let ran = scratch.run(&["game", "--headless"]).exits(0).says("warning[unused_variable]");
    assert_eq!(ran.stdout, "1\n");
}

#[test]
fn a_state_or_a_row_that_is_not_there() {
    let game = json!({ "states": ["Playing"], "tables": { "Levels": { "columns": { "speed": "number" }, "rows": [{ "name": "easy" }] } } });
    let nodes = |expression: &str, next: Value| {
        let nodes = json!({
            "start": { "type": "on_start", "next": "say" },
            "say": { "type": "log", "value": { "expr": expression }, "next": next },
            "add": { "type": "add_row", "table": "Levels", "allow": ["unused_node"] }
        });
        crate::common::Scratch::with_game(game.clone(), nodes).run(&[
            "check",
            "game",
            "--deny-warnings",
        ])
    };
    nodes("state() == 'Playng'", Value::Null)
        .exits(1)
        .says("unknown_name")
        .says("did you mean `Playing`?");
    nodes("data('Levels', 'esy', 'speed')", Value::Null).exits(1).says("did you mean `easy`?");
    nodes("'Playing' == state() && data('Levels', 'easy', 'speed') == 0", Value::Null).exits(0);
    nodes("data('Levels', 'later', 'speed')", json!("add")).exits(0);
}

#[test]
fn an_overlap_that_lacks_a_collider() {
    let hearing =
        Sketch::new().with("A/nodes/meet", json!({ "type": "on_overlap", "with": "Foe" }));
    let boxed = || json!({ "collider": "box" });
    let hero = hearing.clone().with("game/objects/Hero/transform", boxed());
    let reports = [&hearing, &hero].map(|it| it.warns("no_collider", &["A", "A/nodes/meet"]));
    insta::assert_snapshot!(reports.concat());

    let give =
        json!({ "type": "set_variable", "variable": "self.transform.collider", "value": "box" });
    let make = |kind| json!({ "type": "create_object", "object": kind, "instance": { "transform.collider": "box" } });
    hero.clone().with("game/objects/Foe/transform", boxed()).is_clean();
    hero.clone().with("game/objects/Foe/transform/collider", json!({ "expr": "'box'" })).is_clean();
    hero.clone()
        .with(
            "game/scene",
            json!([{ "object": "Hero" }, { "object": "Foe", "transform": boxed() }]),
        )
        .is_clean();
    hero.clone().doing("C", give.clone()).is_clean();
    hero.clone().doing("B", make("Foe")).is_clean();
    hero.clone().doing("C", call("Give")).function("Give", give.clone()).is_clean();
    hero.clone().doing("B", give).warns("no_collider", &[]);
    hero.doing("B", make("Hero")).warns("no_collider", &[]);
}

#[test]
fn a_change_to_a_property_that_follows_an_expression() {
    let following = |expression: &str| {
        Sketch::new().with("game/objects/Foe/transform/position", json!({ "expr": expression }))
    };
    let (game, place) =
        (following("vec(step(), 0)"), json!({ "type": "set_position", "position": [1, 2] }));
    insta::assert_snapshot!(
        game.clone().doing("C", place.clone()).warns("followed_property", &["C", "C/nodes/act"])
    );
    for action in [
        json!({ "type": "tween", "variable": "placed('Foe').transform.position.x", "to": 1, "seconds": 1 }),
        json!({ "type": "move_object", "target": "Foe", "by": [1, 0] }),
        json!({ "type": "create_object", "object": "Foe", "instance": { "transform.position": [1, 2] } }),
    ] {
        game.clone().doing("A", action).warns("followed_property", &["A"]);
    }
    game.clone().doing("A", place.clone()).is_clean();
    game.with("game/scene", json!([{ "object": "Foe", "transform": { "position": [0, 0] } }]))
        .doing("C", place.clone())
        .is_clean();
    following("self.transform.position * 0.9").doing("C", place).is_clean();
}

#[test]
fn a_literal_that_makes_a_node_pointless() {
    let beep = |hertz| json!({ "type": "beep", "hertz": hertz, "seconds": 1 });
    let odd = [
        read("one_in(0.25)"),
        read("one_in(-2)"),
        read("random(0.2, 0.8)"),
        read("random(6, 1)"),
        beep(0),
    ];
    let reports = odd
        .map(|action| Sketch::new().doing("A", action).warns("odd_literal", &["A", "A/nodes/act"]));
    insta::assert_snapshot!(reports.concat());
    for action in [
        read("one_in(1)"),
        read("one_in(step())"),
        read("random(-1, 0.5)"),
        read("random(0.5, step())"),
        beep(440),
    ] {
        Sketch::new().doing("A", action).is_clean();
    }
}

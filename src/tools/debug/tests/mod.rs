mod parts;
mod sameness;

use std::collections::BTreeMap;

use super::*;
use crate::base::{Key, Value};
use crate::content::format::{Files, TraceLevel};
use crate::game::script::Script;
use crate::lang::vm::trace::TraceText;
use crate::lang::vm::watch::Reason;
use crate::world::{Input, Property, Variable, Watched, WatchedPart};

const GAME: &str = r#"{ "format": 1, "name": "Test",
    "variables": { "score": 0, "ticks": 0, "same": 0, "glide": 0, "seen": { "type": "list<number>" } },
    "tables": { "Prices": { "columns": { "gold": "number" }, "rows": [{ "name": "sword", "gold": 5 }] } },
    "objects": { "Hero": { "components": ["Main", "Listen"] } },
    "scene": [{ "object": "Hero", "name": "A", "instance": { "bonus": 1 } },
              { "object": "Hero", "name": "B", "instance": { "bonus": 10 }, "transform": { "velocity": [60, 0] } }] }"#;

const MAIN: &str = r#"{ "format": 1, "component": "Main", "instance": { "bonus": 0 }, "nodes": {
    "tick": { "type": "on_step", "next": "count" },
    "count": { "type": "set_variable", "variable": "$ticks", "op": "+=", "value": 1, "next": "keep" },
    "keep": { "type": "set_variable", "variable": "$seen", "value": { "expr": "append($seen, random(1, 9))" }, "next": "again" },
    "again": { "type": "set_variable", "variable": "$same", "value": 7 },
    "space": { "type": "on_key", "key": "Space", "next": "loop" },
    "loop": { "type": "repeat", "times": 3, "body": "twice", "next": "tell" },
    "twice": { "type": "call", "function": "Double", "args": { "amount": { "expr": "loop.index + self.bonus" } }, "next": "add" },
    "add": { "type": "set_variable", "variable": "$score", "op": "+=", "value": { "from": "twice.result" } },
    "tell": { "type": "send_event", "event": "done", "next": "rest" },
    "rest": { "type": "wait", "seconds": 1, "next": "say" },
    "say": { "type": "log", "value": { "expr": "$score" } },
    "t": { "type": "on_key", "key": "T", "next": "slide" },
    "slide": { "type": "tween", "variable": "$glide", "to": 100, "seconds": 2 },
    "e": { "type": "on_key", "key": "E", "next": "fail" },
    "fail": { "type": "log", "value": { "expr": "1 / ($same - 7)" } } } }"#;

const LISTEN: &str = r#"{ "format": 1, "component": "Listen", "nodes": {
    "heard": { "type": "on_event", "event": "done", "next": "price" },
    "price": { "type": "set_data", "table": "Prices", "row": "sword", "column": "gold", "value": { "expr": "$score" } } } }"#;

const DOUBLE: &str = r#"{ "format": 1, "function": "Double", "inputs": { "amount": "number" }, "outputs": { "result": "number" },
    "nodes": { "in": { "type": "flow_in", "next": "out" },
               "out": { "type": "return", "values": { "result": { "expr": "amount * 2" } } } } }"#;

fn game_with(double: &str) -> Game {
    game_of(MAIN, double)
}

fn game_of(main: &str, double: &str) -> Game {
    let mut files = Files::new();
    files.insert("game.json", GAME).insert("components/main.json", main);
    files.insert("components/listen.json", LISTEN).insert("functions/double.json", double);
    Game::load(&files).unwrap()
}

fn shipped(name: &str) -> Game {
    Game::open(format!("{}/graphs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn debug(start: Start) -> Debugger {
    Debugger::new(start, Breakpoints::default(), Focus::default(), Bounds::default())
}

fn started() -> Debugger {
    debug(Start::of(game_with(DOUBLE), 1))
}

fn node(graph: &str, id: &str) -> NodeName {
    let kind = if graph == "Double" { GraphKind::Function } else { GraphKind::Component };
    NodeName { kind, graph: graph.into(), id: id.into() }
}

impl Debugger {
    fn run_for(&mut self, steps: u64) {
        self.resume();
        (0..steps).for_each(|_| self.tick());
    }

    fn tap(&mut self, key: &str) {
        let key = Key::named(key).unwrap();
        self.resume();
        [Input::KeyDown(key), Input::KeyUp(key)].into_iter().for_each(|input| self.receive(input));
        self.tick();
    }

    /// As `step object node`.
    fn place(&self) -> String {
        let Some(Stop { halt, .. }) = self.stop() else { return format!("{} end", self.step()) };
        let this = halt.this.map_or("cell".into(), |this| self.world().printer().object_name(this));
        format!("{} {this} {}", self.step(), NodeName::of(self.program(), halt.site).id)
    }

    fn global(&self, name: &str) -> Watched {
        Watched::Variable(Variable::Global(self.world().catalog.globals.find(name).unwrap()))
    }

    fn number(&self, name: &str) -> f64 {
        self.global(name).read(self.world()).unwrap().to_scalar()
    }

    fn after(&mut self, stride: fn(&mut Debugger)) -> String {
        stride(self);
        self.work(|| true);
        while self.is_running() {
            self.tick();
        }
        self.place()
    }

    fn ask_who(
        &mut self,
        watched: impl Into<WatchedPart>,
        includes_unchanged: bool,
    ) -> Option<crate::lang::vm::watch::Write> {
        self.who_wrote(watched.into(), includes_unchanged);
        self.work(|| true);
        let Some(News::Answer(answer)) = self.take_news().pop() else { panic!("no answer") };
        answer.write.map(|(_, write)| write)
    }
}

fn stopped_at(graph: &str, id: &str, condition: &str) -> Debugger {
    let mut debugger = started();
    debugger.run_for(40);
    assert_eq!(Breakpoints::check(debugger.game(), &node(graph, id), condition), Ok(()));
    debugger.breakpoints.set(node(graph, id), Some(condition.into()));
    debugger.tap("Space");
    debugger.breakpoints.set(node(graph, id), None);
    debugger
}

#[test]
fn a_breakpoint_stops_before_its_node_acts_and_shows_the_call_chain() {
    let debugger = stopped_at("Double", "out", "");
    assert_eq!((debugger.place().as_str(), debugger.is_running()), ("41 A out", false));
    assert_eq!((debugger.number("score"), debugger.number("ticks")), (0.0, 80.0));
    let halt = &debugger.stop().unwrap().halt;
    let link = |&(how, site)| format!("{how} {}", NodeName::of(debugger.program(), site).id);
    assert_eq!(
        halt.chain.iter().map(link).collect::<Vec<_>>(),
        ["called by twice", "started by space"]
    );
    assert_eq!((halt.held[0].0.name.as_str(), &halt.held[0].1), ("amount", &Value::Number(1.0)));
}

#[test]
fn a_condition_may_name_self_inputs_outputs_and_game_variables() {
    assert_eq!(stopped_at("Double", "out", "amount == 11").number("score"), 12.0 + 20.0);
    assert_eq!(
        stopped_at("Main", "add", "self.bonus > 1 && loop.index == 2").number("score"),
        12.0 + 42.0
    );
    assert_eq!(stopped_at("Main", "add", "twice.result == 4 && $ticks > 0").number("score"), 2.0);
    assert_eq!(stopped_at("Main", "add", "length(objects_of('Hero')) == 3").place(), "41 end");
    let failed = stopped_at("Main", "add", "1 / $score > 0");
    assert!(matches!(failed.stop().unwrap().halt.reason, Reason::BadCondition(_)));
    assert_eq!(failed.run_errors().len(), 0);
    let refusal =
        |text| Breakpoints::check(failed.game(), &node("Main", "twice"), text).unwrap_err();
    assert!(refusal("$scor > 1").contains("score"));
    assert!(refusal("random(1, 2) == 1").contains("random"));
    assert!(refusal("twice.result > 1").contains("twice"));
}

#[test]
fn stepping_goes_into_over_and_out_of_calls_and_events() {
    let mut debugger = stopped_at("Main", "twice", "");
    let (into, over, out) = (Debugger::step_into, Debugger::step_over, Debugger::step_out);
    let strides: [fn(&mut Debugger); 12] =
        [over, over, into, out, over, over, over, into, out, over, out, Debugger::advance_step];
    let places = strides.map(|stride| debugger.after(stride));
    let nodes = [
        "A add", "A twice", "A in", "A add", "A twice", "A add", "A tell", "A heard", "A rest",
        "B space", "A tick", "end",
    ];
    assert_eq!(places, nodes.map(|node| format!("41 {node}")));
    assert_eq!(debugger.after(into), "42 A tick");
    let waiting = debugger.state().waiting(debugger.program());
    let wait = NodeName::of(debugger.program(), *waiting[0].what.as_ref().unwrap());
    assert_eq!((waiting.len(), wait.id.as_str(), waiting[0].steps_left), (2, "rest", 59));
}

#[test]
fn stepping_back_retraces_every_node_across_steps() {
    let mut debugger = stopped_at("Main", "space", "");
    let state = |debugger: &Debugger| (debugger.place(), debugger.world().checksum());
    let mut forward = vec![state(&debugger)];
    for _ in 0..60 {
        debugger.after(Debugger::step_into);
        forward.push(state(&debugger));
    }
    assert!(debugger.step() > 42);
    for earlier in forward.iter().rev().skip(1) {
        debugger.after(Debugger::step_back);
        assert_eq!(state(&debugger), *earlier);
    }
}

#[test]
fn a_run_error_stops_at_its_node_once() {
    let mut debugger = started();
    debugger.run_for(3);
    debugger.tap("E");
    assert_eq!(debugger.place(), "4 A fail");
    assert!(
        matches!(&debugger.stop().unwrap().halt.reason, Reason::Error(cause) if cause.contains("zero"))
    );
    debugger.tap("E");
    debugger.run_for(3);
    assert_eq!(debugger.place(), "7 end");
    assert_eq!(debugger.error_steps().map(|(step, _)| step).collect::<Vec<_>>(), [4]);
}

#[test]
fn who_wrote_finds_the_node_and_the_step() {
    let mut debugger = started();
    debugger.run_for(50);
    debugger.tap("Space");
    debugger.tap("T");
    debugger.run_for(100);
    let write = debugger.ask_who(debugger.global("score"), true).unwrap();
    assert_eq!(debugger.place(), "51 B add");
    assert_eq!((write.before.as_deref(), write.after.as_str()), (Some("54"), "78"));
    assert_eq!(debugger.ask_who(debugger.global("score"), true).unwrap().after, "54");

    let mut from_the_end = |watched: fn(&Debugger) -> Watched, includes_unchanged| {
        debugger.go_to(u64::MAX, None);
        let write = debugger.ask_who(watched(&debugger), includes_unchanged);
        (debugger.place(), write.map(|write| (write.is_change, write.is_tween)))
    };
    assert_eq!(
        from_the_end(|it| it.global("same"), true),
        ("152 B again".into(), Some((false, false)))
    );
    assert_eq!(
        from_the_end(|it| it.global("same"), false),
        ("1 A again".into(), Some((true, false)))
    );
    assert_eq!(
        from_the_end(|it| it.global("seen"), false),
        ("152 B keep".into(), Some((true, false)))
    );
    assert_eq!(
        from_the_end(|it| it.global("glide"), false),
        ("52 B slide".into(), Some((false, true)))
    );
    let cell =
        |_: &Debugger| Watched::TableCell(crate::base::TableId(0), 0, crate::base::ColumnId(0));
    assert_eq!(from_the_end(cell, true), ("51 B price".into(), Some((true, false))));
    let moved = |it: &Debugger| {
        Watched::Variable(Variable::Transform(it.world().objects.in_order()[1], Property::Position))
    };
    assert_eq!(from_the_end(moved, true), ("152 end".into(), Some((true, false))));
    debugger.go_to(50, None);
    assert_eq!(
        (debugger.ask_who(debugger.global("score"), true), debugger.place()),
        (None, "50 end".into())
    );
}

#[test]
fn a_variable_set_at_a_stop_changes_the_rest_of_the_step_and_every_replay() {
    let mut debugger = stopped_at("Double", "out", "");
    debugger.set(&Settable::World(debugger.global("score").into()), "500 * 2").unwrap();
    assert_eq!((debugger.place().as_str(), debugger.number("score")), ("41 A out", 1000.0));
    assert!(debugger.set(&Settable::World(debugger.global("score").into()), "'many'").is_err());
    assert!(debugger.ask_who(debugger.global("score"), true).unwrap().is_by_hand);
    debugger.after(Debugger::step_over);
    let result =
        debugger.stop().unwrap().halt.held.iter().find(|(held, _)| held.name == "twice.result");
    debugger.set(&Settable::Held(result.unwrap().0.clone()), "102").unwrap();
    debugger.run_for(100);
    assert_eq!(debugger.number("score"), 1178.0);
    debugger.go_to(0, None);
    debugger.go_to(45, None);
    assert_eq!(debugger.number("score"), 1178.0);
    debugger.set(&Settable::World(debugger.global("score").into()), "5").unwrap();
    debugger.go_to(120, None);
    assert_eq!(debugger.printed().map(|(_, line)| line.as_str()).collect::<Vec<_>>(), ["5", "5"]);
    assert!(debugger.ask_who(debugger.global("score"), true).unwrap().is_by_hand);
    assert_eq!(debugger.place(), "45 end");
}

#[test]
fn a_fix_in_the_past_is_tried_on_the_same_inputs_and_playing_on_drops_them() {
    let mut debugger = stopped_at("Main", "add", "");
    debugger.reload(game_with(&DOUBLE.replace("* 2", "* 3")));
    assert_eq!(debugger.place(), "40 end");
    debugger.run_for(5);
    assert_eq!(debugger.number("score"), 117.0);
    debugger.ask_who(debugger.global("same"), false);
    assert_eq!(debugger.place(), "1 A again");
    debugger.go_to(10, None);
    debugger.play_on_from_here();
    debugger.run_for(50);
    assert_eq!((debugger.number("score"), debugger.steps()), (0.0, 0..=60));
    debugger.tap("Space");
    assert_eq!(debugger.number("score"), 117.0);
}

#[test]
fn a_key_that_was_held_in_the_past_is_let_go() {
    let (mut debugger, key) = (started(), Key::named("Z").unwrap());
    debugger.receive(Input::KeyDown(key));
    debugger.run_for(10);
    debugger.receive(Input::KeyUp(key));
    debugger.run_for(10);
    debugger.go_to(5, None);
    assert!(debugger.world().is_key_held(key));
    debugger.play_on_from_here();
    debugger.tick();
    assert!(!debugger.world().is_key_held(key));
}

#[test]
fn ports_show_the_last_values_of_the_chosen_object() {
    let mut debugger = started();
    debugger.tap("Space");
    debugger.pause();
    let mut seen_on = |object: usize| {
        let instance = Some(Instance::Object(debugger.world().objects.in_order()[object]));
        debugger.look_at(Focus {
            graph: Some((GraphKind::Component, "Main".into())),
            instance,
            ..Focus::default()
        });
        let (graph, activity) = debugger.activity().unwrap();
        let (_, seen) =
            activity.seen.iter().find(|(vertex, _)| graph.id(**vertex) == "twice").unwrap();
        format!("{} {:?} {:?}", graph.id(seen.entrance.unwrap().0), seen.inputs, seen.outputs)
    };
    assert_eq!(seen_on(0), r#"loop [("args.amount", "3")] [("result", "6")]"#);
    assert_eq!(seen_on(1), r#"loop [("args.amount", "12")] [("result", "24")]"#);
}

#[test]
fn memory_stays_within_its_bound_and_every_recent_step_can_be_reached() {
    let bounds = Bounds { checkpoint_bytes: 200 << 10, tick_bytes: 200 << 10 };
    let start = Start::of(
        game_of(&MAIN.replace("append($seen, random(1, 9))", "[random(1, 9)]"), DOUBLE),
        1,
    );
    let mut debugger = Debugger::new(start, Breakpoints::default(), Focus::default(), bounds);
    let mut sums = BTreeMap::new();
    for step in 1..=history::RECENT_STEPS + 5000 {
        if step < 3000 {
            debugger.receive(Input::PointerMove([step as f64, 0.0]));
        }
        debugger.tick();
        sums.extend((step % 4567 == 0).then(|| (step, debugger.world().checksum())));
    }
    assert!(debugger.bytes() <= 400 << 10, "{}", debugger.bytes());
    assert!((1..=5000).contains(debugger.steps().start()), "{:?}", debugger.steps());
    for (step, sum) in sums {
        debugger.go_to(step, None);
        assert_eq!((debugger.step(), debugger.world().checksum()), (step, sum));
    }
    assert!(debugger.plan_test(None).is_err());
}

fn debug_script(
    entries: &str,
    snapshot: Option<&str>,
) -> (Debugger, Option<(String, Option<NodeName>)>) {
    let text =
        format!(r#"{{ "format": 1, "trace": {{ "graphs": ["Listen"] }}, "script": [{entries}] }}"#);
    let mut debugger =
        debug(Start::scripted(Script::parse(&game_with(DOUBLE), "test.json", &text).unwrap()));
    snapshot.into_iter().for_each(|snapshot| debugger.expect_trace(snapshot));
    debugger.work(|| true);
    let Some(News::ScriptEnded(fault)) = debugger.take_news().pop() else { panic!("no verdict") };
    (debugger, fault)
}

#[test]
fn a_failing_script_opens_where_it_first_goes_wrong() {
    let play =
        r#"{ "steps": 40 }, { "key": "Space" }, { "steps": 20 }, { "set": "$glide", "value": 4 }"#;
    let (mut debugger, fault) =
        debug_script(&format!(r#"{play}, {{ "expect": "$score == 1" }}, {{ "steps": 9 }}"#), None);
    assert!(fault.unwrap().0.contains("`$score` is 78"));
    assert_eq!((debugger.place().as_str(), debugger.number("glide")), ("62 end", 4.0));
    debugger.go_to(35, None);
    debugger.run_for(40);
    assert_eq!(
        (debugger.step(), debugger.number("score"), debugger.number("glide")),
        (75, 78.0, 4.0)
    );

    let (debugger, fault) =
        debug_script(&format!(r#"{{ "steps": 1 }}, {{ "key": "E" }}, {play}"#), None);
    assert_eq!(
        (debugger.place().as_str(), fault.unwrap().0.starts_with("Run error")),
        ("2 A fail", true)
    );

    let text =
        format!(r#"{{ "format": 1, "trace": {{ "graphs": ["Listen"] }}, "script": [{play}] }}"#);
    let script = Script::parse(&game_with(DOUBLE), "test.json", &text).unwrap();
    let mut plain = script.start();
    script.run(&mut plain).unwrap();
    let snapshot = plain.take_trace();
    assert!(snapshot.contains("12 -> 78"), "{snapshot}");
    assert!(debug_script(play, Some(&snapshot)).1.is_none());
    let (debugger, fault) = debug_script(play, Some(&snapshot.replace("12 -> 78", "12 -> 79")));
    assert_eq!(
        (debugger.place().as_str(), fault.unwrap().1),
        ("41 end", Some(node("Listen", "price")))
    );
}

#[test]
fn a_saved_test_plays_as_the_play_did_and_gives_its_snapshot() {
    let mut debugger = started();
    debugger.run_for(20);
    let b = debugger.world().objects.in_order()[1];
    let bonus = Variable::Field(b, debugger.world().catalog.fields.find("bonus").unwrap());
    debugger.set(&Settable::World(Watched::Variable(bonus).into()), "100").unwrap();
    debugger.tap("Space");
    debugger.run_for(70);
    let test = debugger.plan_test(None).unwrap().make("mine").unwrap();
    let [(name, script), (_, snapshot)] = &test.files[..] else { panic!("not two files") };
    assert_eq!((name.as_str(), test.cautions.len()), ("mine.json", 0));
    let script = Script::parse(debugger.game(), name, str::from_utf8(script).unwrap()).unwrap();
    let mut play = script.start();
    script.run(&mut play).unwrap();
    assert_eq!(play.take_trace_snapshot(), str::from_utf8(snapshot).unwrap());
    assert_eq!(play.world().checksum(), debugger.world().checksum());
    assert_eq!(play.world().read(bonus).unwrap(), Value::Number(100.0));
}

#[test]
fn a_profile_has_the_steps_that_are_played_and_not_those_that_are_run_again() {
    let focus = Focus { is_profiled: true, ..Focus::default() };
    let start = Start::of(game_with(DOUBLE), 0);
    let mut debugger = Debugger::new(start, Breakpoints::default(), focus, Bounds::default());
    (0..9).for_each(|_| debugger.tick());
    let counts = |debugger: &Debugger| {
        let profile = debugger.profile().unwrap();
        (profile.steps, profile.nodes.iter().find(|node| &*node.id == "count").unwrap().runs)
    };
    assert_eq!(counts(&debugger), (10, 18));
    debugger.go_to(3, None);
    debugger.go_to(9, None);
    assert_eq!(counts(&debugger), (10, 18));
    (0..3).for_each(|_| debugger.step_into());
    assert_eq!(counts(&debugger), (11, 20));
    debugger.advance_step();
    debugger.reload(game_with(&DOUBLE.replace("* 2", "* 3")));
    debugger.advance_step();
    assert_eq!(counts(&debugger), (1, 2));
}

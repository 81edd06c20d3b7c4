//! Entries, fields and calls in expressions.

use super::*;

const BAG_GAME: &str = r#"{ "format": 1, "name": "Test", "structures": { "Item": { "name": "", "count": 0 } },
    "variables": { "bag": { "type": "map<text, Item>" }, "score": 0 },
    "objects": { "Hero": { "components": ["Main"] } }, "scene": [{ "object": "Hero", "name": "A" }] }"#;

const BAG_MAIN: &str = r#"{ "format": 1, "component": "Main", "nodes": {
    "g": { "type": "on_key", "key": "G", "next": "gel" },
    "gel": { "type": "set_variable", "variable": "$bag['gel'].count", "op": "+=", "value": 2, "next": "name" },
    "name": { "type": "set_variable", "variable": "$bag['gel'].name", "value": "", "next": "axe" },
    "axe": { "type": "set_variable", "variable": "$bag['axe']", "value": { "expr": "Item{count: 1}" } },
    "r": { "type": "on_key", "key": "R", "next": "drop" },
    "drop": { "type": "set_variable", "variable": "$bag", "value": { "expr": "remove_key($bag, 'axe')" } },
    "space": { "type": "on_key", "key": "Space", "next": "first" },
    "first": { "type": "set_variable", "variable": "$score", "value": 1, "next": "add" },
    "add": { "type": "set_variable", "variable": "$score", "op": "+=", "value": { "expr": "Double(20) + 1" }, "next": "last" },
    "last": { "type": "set_variable", "variable": "$score", "value": 0 } } }"#;

fn with_bag(double: &str) -> Debugger {
    let mut files = Files::new();
    files.insert("game.json", BAG_GAME).insert("components/main.json", BAG_MAIN);
    files.insert("functions/double.json", double);
    debug(Start::of(Game::load(&files).unwrap(), 1))
}

fn in_bag(debugger: &Debugger, path: &[&str]) -> WatchedPart {
    path.iter().fold(debugger.global("bag").into(), |part, key| part.child(&Value::text(key)))
}

#[test]
fn who_wrote_tells_one_entry_or_field_from_the_others() {
    let mut debugger = with_bag(DOUBLE);
    ["G", "G", "R"].into_iter().for_each(|key| debugger.tap(key));
    debugger.run_for(5);
    let count = in_bag(&debugger, &["gel", "count"]);
    assert_eq!(count.name(debugger.world()), "$bag['gel'].count");
    let axe = debugger.entry_of(&in_bag(&debugger, &[]), "axe").unwrap();
    let mut ask = |part: WatchedPart, includes_unchanged| {
        debugger.go_to(u64::MAX, None);
        let write = debugger.ask_who(part, includes_unchanged)?;
        Some(format!("{}: {} -> {}", debugger.place(), write.before?, write.after))
    };
    let gel = WatchedPart { path: vec![Value::text("gel")], ..count.clone() };
    assert_eq!(ask(count.clone(), true).unwrap(), "2 A gel: 2 -> 4");
    assert!(ask(gel.clone(), true).unwrap().starts_with("2 A name"));
    assert!(ask(gel.clone(), false).unwrap().starts_with("2 A gel"));
    assert_eq!(
        ask(gel.child(&Value::text("name")), false).unwrap(),
        r#"1 A gel: (no entry) -> """#
    );
    assert_eq!(ask(axe, true).unwrap(), r#"3 A drop: Item{count: 1, name: ""} -> (no entry)"#);
    assert_eq!(ask(WatchedPart { path: vec![Value::text("key")], ..count }, true), None);
}

#[test]
fn one_field_of_an_entry_can_be_set_by_hand() {
    let mut debugger = with_bag(DOUBLE);
    debugger.tap("G");
    let [gel, axe] = ["gel", "axe"].map(|key| in_bag(&debugger, &[key, "count"]));
    assert!(debugger.set(&Settable::World(gel.clone()), "'many'").is_err());
    assert!(debugger.set(&Settable::World(in_bag(&debugger, &["key", "count"])), "1").is_err());
    debugger.set(&Settable::World(gel.clone()), "Double(21)").unwrap();
    assert_eq!(gel.read(debugger.world()), Some(Some(Value::Number(42.0))));
    let entry =
        debugger.history.ticks.values().flat_map(|tick| &tick.acts).find_map(|act| match act {
            history::Act::Set(edit) => edit.entry.clone(),
            _ => None,
        });
    assert!(entry.unwrap().contains(r#""$bag[\"gel\"].count""#));
    debugger.run_for(2);
    assert!(debugger.ask_who(gel, true).unwrap().is_by_hand);
    debugger.go_to(u64::MAX, None);
    assert!(!debugger.ask_who(axe, true).unwrap().is_by_hand);
    assert_eq!(debugger.place(), "1 A axe");
}

#[test]
fn stepping_goes_into_a_call_in_an_expression() {
    // One that calls itself cannot be inlined.
    let recursive = DOUBLE.replace("amount * 2", "amount < 0 ? Double(0) : amount * 2");
    for double in [DOUBLE, &recursive] {
        let at_first = || {
            let mut debugger = with_bag(double);
            debugger.breakpoints.set(node("Main", "first"), Some("Double(2) == 4".into()));
            debugger.tap("Space");
            assert_eq!(debugger.place(), "1 A first");
            debugger
        };
        let mut debugger = at_first();
        assert_eq!(debugger.after(Debugger::step_into), "1 A in");
        assert_eq!(debugger.after(Debugger::step_into), "1 A out");
        let halt = &debugger.stop().unwrap().halt;
        let link = |&(how, site)| format!("{how} {}", NodeName::of(debugger.program(), site).id);
        assert_eq!(
            Vec::from_iter(halt.chain.iter().map(link)),
            ["called by add", "started by space"]
        );
        assert_eq!(halt.held[0].1, Value::Number(20.0));
        assert_eq!(debugger.after(Debugger::step_out), "1 A add");
        assert_eq!(debugger.after(Debugger::step_back), "1 A out");
        assert_eq!(at_first().after(Debugger::step_over), "1 A add");
    }
}

#[test]
fn a_field_that_was_set_at_a_stop_is_found_across_a_reload() {
    let mut debugger = with_bag(DOUBLE);
    debugger.tap("G");
    debugger.breakpoints.set(node("Main", "name"), Some(String::new()));
    debugger.tap("G");
    debugger.breakpoints.set(node("Main", "name"), None);
    let count = in_bag(&debugger, &["gel", "count"]);
    debugger.set(&Settable::World(count.clone()), "9").unwrap();
    debugger.run_for(3);
    debugger.reload(with_bag(DOUBLE).game().clone());
    debugger.run_for(3);
    let write = debugger.ask_who(count, true).unwrap();
    assert_eq!((write.is_by_hand, &*write.after, &*debugger.place()), (true, "9", "2 A name"));
}

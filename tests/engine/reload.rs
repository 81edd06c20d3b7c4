//! What a play keeps when it goes on with a new version of its game.

use serde_json::{Value, json};
use wireplay::{Effect, Files, Game, Input, Key, Play, Script, TraceOptions};

/// A play, and the files that its next reload will read.
struct Author {
    game: Value,
    graphs: Vec<Value>,
    loaded: Game,
    play: Play,
}

fn load(game: &Value, graphs: &[Value]) -> Game {
    let mut files = Files::new();
    let with_format = |file: &Value, extra: Value| {
        let mut whole = extra;
        whole.as_object_mut().unwrap().extend(file.as_object().unwrap().clone());
        whole.to_string()
    };
    let main = json!({ "format": 1, "name": "Test", "objects": { "Main": { "components": ["Main"] } }, "scene": [{ "object": "Main", "name": "Main" }] });
    files.insert("game.json", with_format(game, main));
    for (index, graph) in graphs.iter().enumerate() {
        files.insert(
            &format!("components/{index}.json"),
            with_format(graph, json!({ "format": 1 })),
        );
    }
    Game::load(&files).unwrap_or_else(|report| panic!("{report}"))
}

impl Author {
    fn new(game: Value, graphs: Vec<Value>) -> Self {
        let loaded = load(&game, &graphs);
        Self { play: loaded.start(0), loaded, game, graphs }
    }

    fn save(&mut self) -> Vec<String> {
        self.loaded = load(&self.game, &self.graphs);
        self.play.reload(&self.loaded)
    }

    /// Runs commands, and gives what has been printed since the last time.
    fn run(&mut self, commands: Value) -> Vec<String> {
        let script = Script::parse(
            &self.loaded,
            "test",
            &json!({ "format": 1, "script": commands }).to_string(),
        );
        script.unwrap_or_else(|report| panic!("{report}")).run(&mut self.play).unwrap();
        assert_eq!(
            self.play.errors().map(|(problem, _)| problem.to_string()).collect::<String>(),
            ""
        );
        let lines = |effect| if let Effect::Log(lines) = effect { lines } else { String::new() };
        self.play
            .take_effects()
            .into_iter()
            .map(lines)
            .collect::<String>()
            .lines()
            .map(String::from)
            .collect()
    }

    fn show(&mut self, expression: &str) -> String {
        self.run(json!([{ "print": expression }])).join("\n")
    }
}

fn idle() -> Value {
    json!({ "component": "Main", "nodes": {} })
}

#[test]
fn what_play_changed_is_kept_and_the_rest_follows_the_files() {
    let mut author = Author::new(
        json!({ "variables": { "score": 0, "gravity": 5, "title": 1, "old": 0 } }),
        vec![idle()],
    );
    author.run(
        json!([{ "set": "$score", "value": 7 }, { "set": "$title", "value": 2 }, { "steps": 3 }]),
    );
    author.game["variables"] =
        json!({ "added": "new", "score": 100, "gravity": 9, "title": "words" });
    assert_eq!(
        author.save(),
        ["`$old` no longer exists", "`$title` is now text, so it was reset to its start value"]
    );
    assert_eq!(author.show("[$added, $score, $gravity, $title, step()]"), "[new, 7, 9, words, 3]");
}

#[test]
fn objects_keep_their_variables_and_references_when_the_scene_changes() {
    let coin = json!({ "component": "Coin", "shared": { "worth": 1 }, "instance": { "size": 0 }, "nodes": {
        "start": { "type": "on_start", "next": "say" }, "say": { "type": "log", "value": { "expr": "text('start ', self)" } } } });
    let main = json!({ "component": "Main", "nodes": {
        "start": { "type": "on_start", "next": "made" },
        "made": { "type": "create_object", "object": "Coin", "instance": { "size": 4 }, "next": "keep" },
        "keep": { "type": "set_variable", "variable": "$all", "value": { "expr": "[made.value, 'First', 'Leaving', 'Eaten']" }, "next": "eat" },
        "eat": { "type": "destroy_object", "target": "Eaten" } } });
    let place = |name: &str| json!({ "object": "Coin", "name": name });
    let game = json!({
        "variables": { "all": { "type": "list<object>" }, "prize": { "type": "kind" } },
        "objects": { "Main": { "components": ["Main"] }, "Coin": { "components": ["Coin"] } },
        "scene": [place("First"), place("Leaving"), place("Eaten"), { "object": "Main" }]
    });
    let mut author = Author::new(game, vec![main, coin]);
    author.run(json!([{ "set": "$prize", "value": "Coin" }, { "set": "@$all[0].worth", "value": 3 }, { "set": "$all[1].transform.depth", "value": 2 }]));

    author.graphs[0] = idle();
    author.graphs[1]["instance"] = json!({ "added": 8, "size": 1 });
    author.game["objects"]["Apple"] = json!({});
    author.game["scene"] = json!([place("Newcomer"), place("Eaten"), { "object": "Main" }, { "object": "Coin", "name": "First", "transform": { "position": [5, 6] } }]);
    assert_eq!(author.save(), ["`Leaving` is no longer placed in the scene, so it was removed"]);
    assert_eq!(author.run(json!([])), ["start Newcomer"]);
    assert_eq!(author.show("[$all, $prize]"), "[[Coin#4, First, a destroyed Coin, Eaten], Coin]");
    assert_eq!(author.show("[exists($all[2]), exists($all[3]), $all[0].size, $all[1].size, $all[0].added, @$all[1].worth]"), "[false, false, 4, 1, 8, 3]");
    assert_eq!(
        author.show("[$all[1].transform.depth, $all[1].transform.position]"),
        "[2, vec(5, 6)]"
    );
}

#[test]
fn a_table_takes_the_saved_cells_and_keeps_those_that_play_changed_or_added() {
    let main = json!({ "component": "Main", "nodes": {
        "start": { "type": "on_start", "next": "add" },
        "add": { "type": "add_row", "table": "Shop", "row": "map", "next": "fill" },
        "fill": { "type": "set_data", "table": "Shop", "row": "map", "column": "price", "value": 9, "next": "sale" },
        "sale": { "type": "set_data", "table": "Shop", "row": "bow", "column": "price", "value": 1 } } });
    let shop = |rows: Value| json!({ "Shop": { "columns": { "price": "number" }, "rows": rows } });
    let mut author = Author::new(
        json!({ "tables": shop(json!([{ "name": "axe", "price": 5 }, { "name": "bow", "price": 8 }])) }),
        vec![main],
    );
    author.game["tables"] = shop(
        json!([{ "name": "cap", "price": 2 }, { "name": "bow", "price": 8 }, { "name": "axe", "price": 6 }]),
    );
    assert_eq!(
        author.save(),
        ["the rows that the game added to `Shop` while running have new indexes"]
    );
    let prices = ["cap", "bow", "axe", "map"]
        .map(|row| author.show(&format!("data('Shop', '{row}', 'price')")));
    assert_eq!(prices, ["2", "1", "6", "9"]);
}

/// Waits inside a call inside a loop inside a tail that two wires enter, with an object in a local.
fn waiting() -> Author {
    let main = json!({ "component": "Main", "locals": { "friend": { "type": "object", "value": "Main" } }, "nodes": {
        "start": { "type": "on_start", "next": "both" },
        "both": { "type": "sequence", "steps": ["each", "each"], "next": "done" },
        "each": { "type": "for_each", "list": ["a", "b"], "body": "rest" },
        "rest": { "type": "call", "function": "Rest", "next": "say" },
        "say": { "type": "log", "value": { "expr": "text(each.item, ' ', friend, ' ', step())" } },
        "done": { "type": "log", "value": "done" } } });
    let rest = json!({ "function": "Rest", "nodes": { "enter": { "type": "flow_in", "next": "pause" }, "pause": { "type": "wait", "seconds": 0.05 } } });
    let mut author = Author::new(json!({}), vec![main, rest]);
    assert_eq!(author.run(json!([{ "steps": 4 }])), ["a Main 3"]);
    author
}

#[test]
fn a_waiting_flow_goes_on_when_other_graphs_or_only_remarks_change() {
    let mut author = waiting();
    author.graphs[0]["about"] = json!("Now with a remark.");
    author.graphs[1]["nodes"]["pause"]["note"] = json!("Rests.");
    author.graphs.push(json!({ "component": "Earlier", "nodes": { "tick": { "type": "on_event", "event": "x", "next": "say" }, "say": { "type": "log", "value": 1 } } }));
    author.game["objects"] =
        json!({ "Main": { "components": ["Main"] }, "Other": { "components": ["Earlier"] } });
    author.game["scene"] = json!([{ "object": "Other" }, { "object": "Main", "name": "Main" }]);
    assert_eq!(author.save(), [""; 0]);
    assert_eq!(author.run(json!([{ "steps": 20 }])), ["b Main 6", "a Main 9", "b Main 12", "done"]);
}

#[test]
fn a_flow_that_waits_in_a_changed_graph_is_dropped_and_reported() {
    for (graph, node, port, value) in
        [(0, "done", "value", json!("over")), (1, "pause", "seconds", json!(1))]
    {
        let mut author = waiting();
        author.graphs[graph]["nodes"][node][port] = value;
        assert_eq!(
            author.save(),
            ["the flow from `start` of `Main` was waiting in a graph that changed, and is dropped"]
        );
        assert_eq!(author.run(json!([{ "steps": 200 }])), [""; 0]);
    }
}

#[test]
fn modes_timers_cooldowns_tweens_and_the_state_last_through_a_changed_graph() {
    let main = json!({ "component": "Main", "nodes": {
        "start": { "type": "on_start", "next": "arm" },
        "arm": { "type": "start_timer", "timer": "bell", "seconds": 0.1, "next": "switch" },
        "switch": { "type": "set_mode", "trigger": "rang", "mode": "Loud", "next": "hold" },
        "hold": { "type": "start_cooldown", "key": "gun", "seconds": 1, "next": "grow" },
        "grow": { "type": "tween", "variable": "$size", "to": 10, "seconds": { "expr": "10 / 60" }, "next": "win" },
        "win": { "type": "set_state", "state": "Won" },
        "rang": { "type": "on_timer", "timer": "bell", "mode": "Quiet", "modes": { "Quiet": null, "Loud": "say" } },
        "say": { "type": "log", "value": "old" } } });
    let mut author = Author::new(
        json!({ "variables": { "size": 0 }, "states": ["Playing", "Won"] }),
        vec![main],
    );
    author.run(json!([{ "steps": 2 }]));
    author.graphs[0]["nodes"]["rang"]["modes"]["Asleep"] = json!(null);
    author.graphs[0]["nodes"]["say"]["value"] =
        json!({ "expr": "[step(), $size, state(), cooldown_ready('gun')]" });
    author.game =
        json!({ "variables": { "first": 1, "size": 0 }, "states": ["Title", "Playing", "Won"] });
    assert_eq!(author.save(), [""; 0]);
    assert_eq!(author.run(json!([{ "steps": 10 }])), ["[6, 5, Won, false]"]);
}

#[test]
fn reloading_the_same_puzzle_at_every_step_changes_nothing() {
    let open =
        || Game::open(concat!(env!("CARGO_MANIFEST_DIR"), "/graphs/picture-puzzle")).unwrap();
    let games = [open(), open()];
    let [plain, reloaded] = [false, true].map(|reloads| {
        let mut play = games[0].start_traced(3, TraceOptions::default());
        for (step, key) in ["N", "1", "5", "Right"]
            .into_iter()
            .chain(["F"; 2])
            .chain(["H"; 12])
            .chain(["A"; 25])
            .enumerate()
        {
            let key = Key::named(key).unwrap();
            play.queue(Input::KeyDown(key));
            play.queue(if step < 18 {
                Input::KeyUp(key)
            } else {
                Input::PointerMove([700.0, 500.0])
            });
            play.step();
            if reloads {
                assert_eq!(play.reload(&games[step % 2]), [""; 0]);
            }
        }
        let trace = play.take_trace();
        let is_kept = |line: &&str| *line != "  reload" && !line.starts_with("step ");
        (trace.lines().filter(is_kept).collect::<Vec<_>>().join("\n"), play.screenshot())
    });
    assert!(plain.0.contains("$comparisons 0 -> 1"));
    assert!(plain == reloaded);
}

#[test]
fn a_row_with_no_name_is_followed_when_another_is_put_before_it() {
    let main = json!({ "component": "Main", "nodes": {
        "start": { "type": "on_start", "next": "hurt" },
        "hurt": { "type": "set_data", "table": "Foes", "row": 1, "column": "health", "value": 1, "next": "add" },
        "add": { "type": "add_row", "table": "Foes" } } });
    let foes = |healths: &[u32]| json!({ "Foes": { "columns": { "health": "number" }, "rows": Vec::from_iter(healths.iter().map(|health| json!({ "health": health }))) } });
    let mut author = Author::new(json!({ "tables": foes(&[5, 9]) }), vec![main]);
    author.game["tables"] = foes(&[2, 5, 9]);
    assert_eq!(
        author.save(),
        ["the rows that the game added to `Foes` while running have new indexes"]
    );
    assert_eq!(
        [0, 1, 2, 3].map(|row| author.show(&format!("data('Foes', {row}, 'health')"))),
        ["2", "5", "1", "0"]
    );
    author.game["tables"] = foes(&[2, 5]);
    assert!(
        author.save().contains(
            &"a row of `Foes` no longer exists, so the changes that the game made to it were lost"
                .into()
        )
    );
}

#[test]
fn a_destroyed_object_keeps_its_kind() {
    let main = json!({ "component": "Main", "nodes": {
        "start": { "type": "on_start", "next": "make" },
        "make": { "type": "create_object", "object": "Ball", "next": "keep" },
        "keep": { "type": "set_variable", "variable": "$ball", "value": { "from": "make" }, "next": "drop" },
        "drop": { "type": "destroy_object", "target": { "from": "make" } } } });
    let game = json!({ "variables": { "ball": { "type": "object" } },
        "objects": { "Main": { "components": ["Main"] }, "Ball": {} } });
    let mut author = Author::new(game, vec![main]);
    author.run(json!([{ "steps": 1 }]));
    for _ in 0..3 {
        assert_eq!(author.show("text($ball, ', ', kind_of($ball))"), "a destroyed Ball, Ball");
        author.save();
    }
}

#[test]
fn a_structure_keeps_its_fields_by_name_and_type() {
    let variables = json!({ "bag": { "type": "map<kind, Item>" } });
    let structures = json!({ "Item": { "count": 0, "name": "", "price": 1 } });
    let mut author =
        Author::new(json!({ "variables": variables, "structures": structures }), vec![idle()]);
    author.run(json!([{ "set": "$bag['Main']", "value": { "expr": "Item{count: 4, name: 'gel', price: 9}" } }]));
    author.game["structures"] = json!({ "Item": { "added": true, "count": 0, "price": "free" } });
    author.game["objects"] = json!({ "Aardvark": {}, "Main": { "components": ["Main"] } });
    let resets = author.save().join("\n");
    assert_eq!(author.show("$bag"), "{Main: Item{added: true, count: 4, price: free}}");
    assert!(
        resets.contains("`name` of `Item` no longer exists")
            && resets.contains("`price` of `Item` is now text")
    );
}

#[test]
fn gates_streams_and_removed_rows_are_kept() {
    let rows = json!([{ "name": "a" }, { "name": "b" }, { "name": "c" }]);
    let game = json!({ "tables": { "Shop": { "columns": { "price": "number" }, "rows": rows } } });
    let main = json!({ "component": "Main", "random": "loot", "nodes": {
        "go": { "type": "on_event", "event": "go", "next": "once" },
        "once": { "type": "do_once", "first": "sell", "next": "roll" },
        "sell": { "type": "remove_row", "table": "Shop", "row": 0, "next": "raise" },
        "raise": { "type": "set_data", "table": "Shop", "row": "c", "column": "price", "value": 5 },
        "roll": { "type": "log", "value": { "expr": "random(1, 1000)" } }
    } });
    let [mut edited, mut unedited] =
        [(); 2].map(|()| Author::new(game.clone(), vec![main.clone()]));
    let go = json!([{ "send": "go" }]);
    assert_eq!(edited.run(go.clone()), unedited.run(go.clone()));
    edited.game["tables"]["Shop"]["rows"] =
        json!([{ "name": "b", "price": 2 }, { "name": "a" }, { "name": "c" }]);
    assert_eq!(edited.save(), [""; 0]);
    assert_eq!(edited.run(go.clone()), unedited.run(go));
    assert_eq!(
        edited.show("[dataCount('Shop'), data('Shop', 0, 'price'), data('Shop', 1, 'price')]"),
        "[2, 2, 5]"
    );
}

#[test]
fn children_stay_attached_and_follow_the_files_unless_play_has_moved_them() {
    let game = json!({
        "objects": {
            "Main": { "components": ["Main"] }, "Bar": {},
            "Foe": { "contents": [{ "object": "Bar", "name": "Bar", "transform": { "position": [0, 1] } }] }
        },
        "scene": [{ "object": "Main", "name": "Main" }, { "object": "Foe", "name": "Boss" }]
    });
    let main = json!({ "component": "Main", "nodes": {
        "start": { "type": "on_start", "next": "twice" },
        "twice": { "type": "repeat", "times": 2, "body": "make" },
        "make": { "type": "create_object", "object": "Foe", "instance": { "transform.parent": "Boss" } }
    } });
    let mut author = Author::new(game, vec![main]);
    author.run(json!([{ "set": "objects_of('Bar')[2].transform.offset", "value": [0, 9] }]));
    author.game["objects"]["Foe"]["contents"][0]["transform"]["position"] = json!([0, 2]);
    assert!(author.save().is_empty());
    author.run(json!([{ "set": "placed('Boss').transform.position", "value": [5, 0] }]));
    let positions =
        [0, 1, 2].map(|at| author.show(&format!("objects_of('Bar')[{at}].transform.position")));
    assert_eq!(positions, ["vec(5, 2)", "vec(5, 2)", "vec(5, 9)"]);

    let contents = author.game["objects"]["Foe"]["contents"].as_array_mut().unwrap();
    contents.push(json!({ "object": "Bar", "name": "Hat", "transform": { "position": [1, 0] } }));
    author.save();
    assert_eq!(author.show("length(objects_of('Bar'))"), "6");
    assert_eq!(
        author.show("placed_in('Hat', objects_of('Foe')[2]).transform.position"),
        "vec(6, 0)"
    );

    author.game["scene"][1] = json!({ "object": "Bar", "name": "Boss" });
    author.save();
    assert_eq!(author.show("objects_of()"), "[Main, Boss]");
}

#[test]
fn parents_from_play_and_from_the_files_that_make_a_cycle_are_parted() {
    let scene = json!([{ "object": "Main", "name": "A" }, { "object": "Main", "name": "B" }]);
    let mut author = Author::new(json!({ "scene": scene }), vec![idle()]);
    author.run(json!([{ "set": "placed('A').transform.parent", "value": "B" }]));
    author.game["scene"][1]["transform"] = json!({ "parent": "A" });
    author.save();
    assert_eq!(
        author.show("[placed('A').transform.parent, placed('B').transform.parent]"),
        "[none, A]"
    );
}

//! What ten times as much of something takes, to load and to run.
//!
//! Large files are written as text: a tree of JSON would leave freed memory for the game to use unseen.

use serde_json::json;
use wireplay::Files;

use crate::games::{self, drift, in_rows, maker};
use crate::measure::{answer, in_own_process, median_pair, peak, resident, timed};

const STEPS: u32 = 20;
const RUNS: usize = 11;

/// A name, the smaller count, and the game with a count of them.
type Case = (&'static str, u32, fn(u32) -> Files);

const CASES: [Case; 7] = [
    ("objects, made", 10_000, made_objects),
    ("objects, placed", 10_000, placed_objects),
    ("rows, in JSON", 10_000, json_rows),
    ("rows, in CSV", 10_000, csv_rows),
    ("cells", 90_000, cells),
    ("graphs", 1_000, graphs),
    ("nodes", 10_000, nodes),
];

/// The members of a `game.json` whose one object has the component `Main`.
const MAIN: &str =
    r#""objects": { "Main": { "components": ["Main"] } }, "scene": [{ "object": "Main" }]"#;

fn listed(count: u32, item: impl Fn(u32) -> String) -> String {
    (1..count).fold(item(0), |list, number| list + ",\n" + &item(number))
}

fn with_game(mut files: Files, members: &str) -> Files {
    files.insert("game.json", format!(r#"{{ "format": 1, "name": "Scale", {members} }}"#));
    files
}

fn made_objects(count: u32) -> Files {
    let game = json!({ "scene": [{ "object": "Main" }], "objects": {
        "Main": { "components": ["MakeBall"] },
        "Ball": { "components": ["Drift"], "transform": { "velocity": [1, 2] } }
    } });
    games::files(game, [maker("Ball", count, in_rows()), drift()])
}

fn placed_objects(count: u32) -> Files {
    let scene = listed(count, |n| {
        format!(
            r#"{{ "object": "Ball", "name": "Ball {n}", "instance": {{ "x": {n} }}, "transform": {{ "position": [{n}, 0] }} }}"#
        )
    });
    let members =
        format!(r#""objects": {{ "Ball": {{ "components": ["Drift"] }} }}, "scene": [{scene}]"#);
    with_game(games::files(json!({}), [drift()]), &members)
}

/// Each step finds every row by its name, and changes it.
fn table(rows: &str) -> Files {
    let main = json!({ "component": "Main", "nodes": {
        "tick": { "type": "on_step", "next": "each" },
        "each": { "type": "repeat", "times": { "expr": "dataCount('Shop')" }, "body": "raise" },
        "raise": {
            "type": "set_data", "table": "Shop", "row": { "expr": "text('item', each.index)" },
            "column": "price", "value": { "expr": "data('Shop', each.index, 'price') + 1" }
        }
    } });
    let columns = r#""columns": { "price": "number", "label": "text" }"#;
    let members = format!(r#"{MAIN}, "tables": {{ "Shop": {{ {columns}, {rows} }} }}"#);
    with_game(games::files(json!({}), [main]), &members)
}

fn json_rows(count: u32) -> Files {
    let row = |n| format!(r#"{{ "name": "item{n}", "price": {n}, "label": "Item {n}" }}"#);
    table(&format!(r#""rows": [{}]"#, listed(count, row)))
}

fn csv_rows(count: u32) -> Files {
    let mut sheet = String::from("name,price,label\n");
    sheet.extend((0..count).map(|n| format!("item{n},{n},Item {n}\n")));
    let mut files = table(r#""file": "tables/shop.csv""#);
    files.insert("tables/shop.csv", sheet);
    files
}

fn cells(count: u32) -> Files {
    let side = f64::from(count).sqrt().round();
    let main = json!({ "component": "Main", "nodes": {
        "start": { "type": "on_start", "next": "y" },
        "y": { "type": "repeat", "times": side, "body": "x" },
        "x": { "type": "repeat", "times": side, "body": "fill" },
        "fill": {
            "type": "change_into", "at": { "expr": "vec(x.index, y.index)" },
            "element": { "expr": "pattern.value < 2 ? 'Sand' : pattern.value < 4 ? 'Water' : 'Air'" }
        },
        "pattern": { "type": "value", "value": { "expr": "(7 * x.index + 13 * y.index) % 10" } }
    } });
    let mut files = games::files(json!({}), [main]);
    for name in ["air", "wall", "water", "sand"] {
        let path = format!("elements/{name}.json");
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/workloads/sand");
        files.insert(&path, std::fs::read(format!("{folder}/{path}")).unwrap());
    }
    let grid = json!({ "size": [side, side], "elements": ["Air", "Wall", "Water", "Sand"] });
    with_game(files, &format!(r#"{MAIN}, "grid": {grid}"#))
}

/// Half are components and half functions. Each pair has its own kind, event and variables.
fn graphs(count: u32) -> Files {
    let (pairs, mut files) = (count / 2, Files::new());
    for n in 0..pairs {
        let (own, total) = (format!("self.own{n}"), format!("$total{n}"));
        let component = json!({ "format": 1, "component": format!("C{n}"), "instance": { format!("own{n}"): 0 }, "nodes": {
            "tick": { "type": "on_step", "next": "tell" },
            "tell": { "type": "broadcast", "event": format!("event{n}") },
            "hear": { "type": "on_event", "event": format!("event{n}"), "next": "call" },
            "call": { "type": "call", "function": format!("F{n}"), "args": { "amount": { "expr": own } }, "next": "keep" },
            "keep": { "type": "set_variable", "variable": own, "value": { "expr": total } }
        } });
        let function = json!({ "format": 1, "function": format!("F{n}"), "inputs": { "amount": "number" }, "nodes": {
            "in": { "type": "flow_in", "next": "add" },
            "add": { "type": "set_variable", "variable": total, "value": { "expr": "amount + 1" } }
        } });
        files.insert(&format!("components/{n}.json"), component.to_string());
        files.insert(&format!("functions/{n}.json"), function.to_string());
    }
    let variables = listed(pairs, |n| format!(r#""total{n}": 0"#));
    let objects = listed(pairs, |n| format!(r#""K{n}": {{ "components": ["C{n}"] }}"#));
    let scene = listed(pairs, |n| format!(r#"{{ "object": "K{n}" }}"#));
    let members = format!(
        r#""variables": {{ {variables} }}, "objects": {{ {objects} }}, "scene": [{scene}]"#
    );
    with_game(files, &members)
}

/// One flow, in links of four nodes: a stored value, a branch, an assignment and a data node.
fn nodes(count: u32) -> Files {
    let links = count / 4;
    let chain = listed(links, |n| {
        let next = if n + 1 < links { format!(r#""keep{}""#, n + 1) } else { "null".into() };
        format!(
            r#""keep{n}": {{ "type": "store_value", "value": {{ "expr": "$total % 7" }}, "next": "test{n}" }},
            "test{n}": {{ "type": "if", "a": {{ "from": "keep{n}" }}, "compare": "<", "b": 9, "true": "add{n}", "next": {next} }},
            "add{n}": {{ "type": "set_variable", "variable": "$total", "op": "+=", "value": {{ "from": "sum{n}" }} }},
            "sum{n}": {{ "type": "value", "value": {{ "expr": "keep{n}.value + 1" }} }}"#
        )
    });
    let nodes = format!(r#""tick": {{ "type": "on_step", "next": "keep0" }}, {chain}"#);
    let mut files = Files::new();
    files.insert(
        "components/main.json",
        format!(r#"{{ "format": 1, "component": "Main", "nodes": {{ {nodes} }} }}"#),
    );
    with_game(files, &format!(r#"{MAIN}, "variables": {{ "total": 0 }}"#))
}

/// Answers with the time to load, the time to run, and how far the peak of memory has risen after each.
pub fn alone(name: &str, count: u32) {
    let (.., game) = CASES.into_iter().find(|case| case.0 == name).unwrap();
    // What every game takes, such as the registry and the code itself, would flatter the ratios.
    games::run(&mut games::load(&game(16)).start(1), 1);
    let files = game(count);
    let before = resident();
    let (loading, game) = timed(|| games::load(&files));
    let loaded = peak() - before;
    let (running, ()) = timed(|| games::run(&mut game.start(1), STEPS));
    answer(&[loading * 1e3, running * 1e3, loaded, peak() - before]);
}

pub fn report() {
    let headings = ["loading, ms", "running, ms", "peak once loaded, MB", "peak once run, MB"];
    print!("{:16} {:>6}", "Ten times the", "from");
    headings.iter().for_each(|heading| print!(" {heading:>22}"));
    println!();
    for (name, count, _) in CASES {
        let measure = |count: u32| in_own_process::<4>(&["tenfold", name, &count.to_string()]);
        let runs: Vec<_> = (0..RUNS).map(|_| [count, 10 * count].map(measure)).collect();
        print!("{name:16} {count:>6}");
        for column in 0..headings.len() {
            let [few, many] = median_pair(runs.iter().map(|pair| pair.map(|it| it[column])));
            // A ratio of next to nothing is only noise.
            let ratio = if few < 0.2 { "-".into() } else { format!("×{:.1}", many / few) };
            print!(" {few:>8.1} {many:>7.1} {ratio:>5}");
        }
        println!();
    }
}

//! Inputs to start from, made from the nodes' examples and the games in the repository.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::bundle::bundled;
use super::targets::PLAYGROUND;
use crate::content::format::Folder;
use crate::game::script::Script;
use crate::lang::registry::Example;
use crate::platform::files::DiskFolder;
use crate::tools::reference::example::{ELEMENT, GAME};
use crate::world::saves::encode;

fn examples() -> Vec<Example> {
    PLAYGROUND.registry().iter().filter_map(|node| node.example).map(|example| example()).collect()
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_else(|error| panic!("{error} in {json}"))
}

/// The games in the repository, in order.
fn folders() -> Vec<DiskFolder> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let entries = ["graphs", "assets", "benches/workloads"].map(|it| fs::read_dir(root.join(it)));
    let paths = entries.into_iter().flatten().flatten().flatten().map(|entry| entry.path());
    let mut paths = Vec::from_iter(paths.filter(|path| path.join("game.json").is_file()));
    paths.sort();
    paths.iter().map(|path| DiskFolder::new(path)).collect()
}

fn texts(game: &DiskFolder, folder: &str, ending: &str) -> Vec<(String, String)> {
    let paths = game.list(folder).unwrap().into_iter().filter(|path| path.ends_with(ending));
    let text = |path: &str| String::from_utf8_lossy(&game.read(path).unwrap()).into_owned();
    paths.map(|path| (path.clone(), text(&path))).collect()
}

pub fn expressions() -> Vec<String> {
    let others = [
        "$score > 2 && !false || $word != 'a\\n' ? -$rows[0][1] % 3 : $spot.x / 2.5e-1",
        "placed('Hero').transform.position + [1, 2] * 3 - $spot",
        "[$thing == none, placed('Hero').transform.color, [[]], \"é\" < $word]",
        "{'a': [1], $word: [$bag['gel']], 'a': []}['a'] == value_or({}, 1, [])",
        "{vec(0, 1): [Item{count: Double(2), marks: {1: 'é'}}, Item{}]} == $chests ? $item : $chests[vec(0, 1)][0]",
        "WrapUp(times: 2, inner: $item).whole[1][2].count + WrapUp(inner: {}, times: 0).item.count",
        "pick(map_keys({placed('Hero'): 1, none: 2}), [rgb(1, 2, 3).green, Double(amount: $score)])",
    ];
    let given = examples().into_iter().map(|example| example.expression);
    given.filter(|text| !text.is_empty()).chain(others).map(String::from).collect()
}

/// A map, and then its other files as a bundle has them.
pub fn maps() -> Vec<String> {
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1-additions/tiled");
    let [map, tileset, template] =
        [".tmx", ".tsx", ".tx"].map(|it| texts(&DiskFolder::new(&folder), "assets", it).remove(0));
    let others = [tileset, template].map(|(path, text)| format!("\n--- {path}\n{text}"));
    // The mutator knows tags, and not the declaration before them.
    let finite =
        (map.1 + &others.concat()).replace("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", "");
    let infinite = finite
        .replace(r#"infinite="0""#, r#"infinite="1""#)
        .replace(r#""csv">"#, r#""csv"><chunk x="-2" y="0" width="6" height="2">"#)
        .replace("\n</data>", "</chunk></data>")
        .replace(r#" x="2""#, r#" gid="2" x="2""#);
    vec![finite, infinite]
}

pub fn games() -> Vec<String> {
    let whole = |game: DiskFolder| {
        let graphs = ["components", "functions", "elements"].map(|it| texts(&game, it, ".json"));
        let graphs =
            graphs.concat().into_iter().map(|(path, text)| (path, parsed(&text).to_string()));
        let declared = parsed(&String::from_utf8_lossy(&game.read("game.json").unwrap()));
        bundled(declared, graphs.chain(texts(&game, "tables", "")))
    };
    let own = [include_str!("values.txt").to_string()];
    examples().iter().map(example_game).chain(own).chain(folders().into_iter().map(whole)).collect()
}

fn example_game(example: &Example) -> String {
    let nodes = |lines: &str| Vec::from_iter(lines.lines()).join(",");
    let mut game = parsed(GAME);
    let declared = parsed(&format!("{{{}}}", example.declarations));
    game.as_object_mut().unwrap().extend(declared.as_object().unwrap().clone());
    let own = match example.expression {
        "" => parsed(&format!("{{{}}}", nodes(&example.nodes))),
        expression => json!({ "start": { "type": "on_start", "next": "say" },
            "say": { "type": "log", "value": { "expr": expression } } }),
    };
    let mut graphs = vec![json!({ "format": 1, "component": "Example", "nodes": {} })];
    let elements = ["Air", "Wall", "Sand"].into_iter().filter(|_| !game["grid"].is_null());
    graphs.extend(elements.map(|name| parsed(&ELEMENT.replace("Sand", name))));
    let owner = if example.is_element { graphs.len() - 1 } else { 0 };
    graphs[owner]["nodes"] = own;
    graphs.extend(example.function.map(|(keys, lines)| {
        parsed(&format!(r#"{{ "format": 1, {keys}, "nodes": {{ {} }} }}"#, nodes(lines)))
    }));
    let named = |(at, graph): (usize, &Value)| (format!("components/{at}.json"), graph.to_string());
    let script = ("script.json".into(), script_of(example));
    bundled(game, graphs.iter().enumerate().map(named).chain([script]))
}

fn script_of(example: &Example) -> String {
    format!(r#"{{"format":1,"trace":{{"level":"values"}},"script":[{}]}}"#, example.script)
}

pub fn scripts() -> Vec<String> {
    let every_command = json!({ "format": 1, "seed": 7, "allow": ["unheard"], "saves": { "best": 4 },
        "trace": { "level": "changes", "objects": ["Hero"], "elements": ["Sand"], "cells": [[0, 0]], "steps": "1..9" },
        "script": [
            { "set_cells": { "at": [1, 0], "legend": { "s": "Sand", ".": 0 }, "rows": ["s."] } },
            { "print_cells": "type", "area": [0, 0, 2, 2] }, { "type": "é" }, { "wheel": [0, 1] },
            { "click": "Hero", "button": "right" }, { "pointer_down": [9, 9] }, { "pointer_cancel": true },
            { "pointer_move": { "expr": "$spot" } }, { "focus": false }, { "picture": "a.png" },
            { "send": "scored", "target": "Hero", "args": { "points": 2 } }, { "set": "$score", "value": 1 },
            { "set": "$chests[vec(0, 1)][0].marks[3]", "value": "a" }, { "set": "$bag['axe']", "value": { "expr": "Double(1)" } },
            { "key": "Space" }, { "until": "step() > 5", "within": 3 }, { "screenshot": "end" },
            { "expect": "$score == 1" }, { "steps": 3, "checksums": "0a1b2c3d*3" }] });
    let shipped = folders().into_iter().flat_map(|game| texts(&game, "tests", ".json").pop());
    let examples = examples();
    let given = examples.iter().filter(|example| !example.script.is_empty()).map(script_of);
    let values = saved_values().into_iter();
    let saving = values.map(|value| json!({ "format": 1, "saves": { "kept": value } }).to_string());
    let own =
        [every_command.to_string(), every_command.to_string().replace("\"changes", "\"values")];
    own.into_iter().chain(given).chain(saving).chain(shipped.map(|(_, text)| text)).collect()
}

pub fn tables() -> Vec<String> {
    let sheets = [
        "name,a_number,a_boolean,a_text\nfirst,1.5,true,\"a, \"\"b\"\"\"\nsecond,-2e3,no,\"two\nlines\"\n",
        "\u{feff}sep=;\r\nTitle\r\na_number;a_any;stray\r\n1.234,5;[1, 2];x\r\n(2);1 234;\r\nTotal;3;\r\n",
        "a_color\ta_vector\tnumbers\ttexts\n#FF8800\t[3, 4.5]\t[1, 2]\t[\"a\"]\n",
        "| a_kind | a_object |\n|---|---|\n| Coin | Prize |\n",
        "counts,an_item\n\"{\"\"gel\"\": 2}\",\"{\"\"count\"\": 3, \"\"spot\"\": [1, 2]}\"\n{},\n",
        "a_number\n1,234\n1'234.5\n",
    ];
    let shipped = folders().into_iter().flat_map(|game| texts(&game, "tables", ""));
    sheets.map(String::from).into_iter().chain(shipped.map(|(_, text)| text)).collect()
}

/// One of each type, as the engine writes it.
fn saved_values() -> Vec<Value> {
    let made = "[1.5, 1e308 * 10, 'é', true, none, vec(3, 4), rgb(1, 2, 3), kind_of(placed('Hero')), \
        element(2), make_canvas([2, 2], '#F80'), copy_grid(), [[1], []], $bag, $chests, {1: {}}, \
        Item{marks: {2: 'b'}}]";
    let script = json!({ "format": 1, "script": [{ "print": made }] }).to_string();
    let script = Script::parse(&PLAYGROUND, "values", &script).unwrap();
    let list = PLAYGROUND.start(0).peek(&script.program, crate::base::Id::from_index(0)).unwrap();
    let values = list.items().chain([std::borrow::Cow::Borrowed(&list)]);
    values.flat_map(|value| serde_json::from_str(&encode(&value, PLAYGROUND.catalog()))).collect()
}

pub fn saves() -> Vec<String> {
    let kept = saved_values().into_iter().map(|value| ("kept", value));
    let all = kept.chain([("best", json!(7)), ("names", json!(["a", "b"]))]);
    all.map(|(name, value)| json!({ "format": 1, "name": name, "value": value }).to_string())
        .collect()
}

/// An element for each statement of `blocks.txt`, and a post.
pub fn exports() -> Vec<String> {
    let statements = BLOCKS.lines().take_while(|line| !line.is_empty());
    let element = |line| {
        let fields =
            r##"<field name="ELEMENT_NAME">Sand</field><field name="COLOR">#102030</field>"##;
        format!(
            r#"<xml><block type="sand_behavior_base">{fields}<next>{}</next></block></xml>"#,
            block(line)
        )
    };
    let mut all = Vec::from_iter(statements.map(element));
    let code = json!({ "xmls": [null, all[0]] }).to_string();
    all.push(
        json!({ "id": 2000, "code": code, "metadata": { "worldScale": 0.5, "disabled": [true] } })
            .to_string(),
    );
    all
}

/// A block a line: its type, and then `FIELD:text`, `mutation@text`, `SOCKET=type` and `STATEMENT{`.
const BLOCKS: &str = include_str!("blocks.txt");

fn block(line: &str) -> String {
    let of_type =
        |ty| block(BLOCKS.lines().find(|it| it.split(' ').next() == Some(ty)).unwrap_or(ty));
    let part = |part| {
        let (name, rest) = str::split_at(part, part.find([':', '@', '=', '{']).unwrap());
        match rest.split_at(1) {
            (":", text) => format!(r#"<field name="{name}">{text}</field>"#),
            ("@", text) => format!(r#"<mutation {name}="{text}"/>"#),
            ("=", ty) => format!(r#"<value name="{name}">{}</value>"#, of_type(ty)),
            _ => format!(r#"<statement name="{name}">{}</statement>"#, of_type("move")),
        }
    };
    let mut words = line.split(' ');
    format!(
        r#"<block type="{}">{}</block>"#,
        words.next().unwrap(),
        String::from_iter(words.map(part))
    )
}

//! Holds the interpreter to the language's rules, with the small games in `tests/engine/language/*.txt`.
//! Each is played with and without a trace, and the two plays must agree.
//!
//! A case starts at `== what it shows`, and its lines are:
//!
//! | Line | Means |
//! |---|---|
//! | `game KEYS` | Keys of game.json. Unless they say otherwise, it places one `Main` |
//! | `cells ROWS`, `grid KEYS` | A grid of `.` Air, `#` Wall, `s` Sand and `w` Water, and more keys for it |
//! | `component NAME KEYS`, `function …`, `element …` | The graph of the nodes below; `Main` at first |
//! | `ID = TYPE KEYS` | A node. The id is optional, and so is `value:` before a lone value |
//! | `> ID = TYPE KEYS` | A node that is the `next` of the one above |
//! | `script COMMANDS` | Commands to run after step 0 |
//! | `frames N`, `leaves ROWS` | Steps to run, and the cells after them |
//! | `prints A \| B` | Lines of output |
//! | `fails TEXT`, `refuses TEXT` | Part of the next run error or load error; there are no others |
//! | `warns TEXT` | Part of some warning |
//!
//! Keys and commands are JSON in which a word needs no quotes, and an expression is in backticks.

use std::fs;

use serde_json::{Map, Value, json};
use wireplay::{Effect, Files, Game, Problem, Script, TraceLevel, TraceOptions};

const ELEMENTS: [&str; 4] = ["Air", "Wall", "Sand", "Water"];
const LEGEND: &str = ".#sw";

#[derive(Debug, Default, PartialEq)]
struct Outcome {
    printed: Vec<String>,
    failures: Vec<String>,
    refusals: Vec<String>,
    warnings: Vec<String>,
}

impl Outcome {
    fn meets(&self, expected: &Outcome) -> bool {
        let have = |messages: &[String], parts: &[String]| {
            messages.len() == parts.len()
                && messages.iter().zip(parts).all(|(message, part)| message.contains(part))
        };
        self.printed == expected.printed
            && have(&self.failures, &expected.failures)
            && have(&self.refusals, &expected.refusals)
            && expected.warnings.iter().all(|part| self.warnings.iter().any(|it| it.contains(part)))
    }
}

pub(crate) struct Case {
    pub(crate) game: Value,
    pub(crate) graphs: Vec<Value>,
    pub(crate) script: Vec<Value>,
    expected: Outcome,
}

impl Case {
    pub(crate) fn read(lines: &str) -> Case {
        let game = json!({
            "format": 1,
            "name": "Case",
            "objects": { "Main": { "components": ["Main"] } },
            "scene": [{ "object": "Main", "name": "Main" }]
        });
        let mut case = Case { game, graphs: vec![], script: vec![], expected: Outcome::default() };
        for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
            match first_word(line) {
                ("game", rest) => case.game.as_object_mut().unwrap().extend(keys(rest)),
                ("cells", rows) => case.add_grid(rows),
                ("grid", rest) => case.game["grid"].as_object_mut().unwrap().extend(keys(rest)),
                ("frames", count) => {
                    case.script.push(json!({ "steps": parse::<Value>(&format!("[{count}]"))[0] }))
                }
                ("leaves", rows) => case.expect_cells(rows),
                (sort @ ("component" | "function" | "element"), rest) => case.add_graph(sort, rest),
                ("script", rest) => case.script.extend(parse::<Vec<Value>>(&format!("[{rest}]"))),
                ("prints", rest) => case.expected.printed.extend(rest.split(" | ").map(Into::into)),
                ("fails", rest) => case.expected.failures.push(rest.into()),
                ("refuses", rest) => case.expected.refusals.push(rest.into()),
                ("warns", rest) => case.expected.warnings.push(rest.into()),
                (">", rest) => case.add_node(rest, true),
                _ => case.add_node(line, false),
            }
        }
        case.add_missing_graphs();
        case
    }

    fn add_grid(&mut self, rows: &str) {
        let rows: Vec<&str> = rows.split(' ').collect();
        self.game["grid"] = json!({ "size": [rows[0].len(), rows.len()], "elements": ELEMENTS });
        let legend: Map<_, _> =
            LEGEND.chars().map(String::from).zip(ELEMENTS.map(Value::from)).collect();
        self.script.push(json!({ "set_cells": { "legend": legend, "rows": rows } }));
    }

    fn expect_cells(&mut self, rows: &str) {
        self.script.push(json!({ "print_cells": "type" }));
        let number = |cell| LEGEND.find(cell).unwrap().to_string();
        let line = |row: &str| Vec::from_iter(row.chars().map(number)).join(" ");
        self.expected.printed.extend(rows.split(' ').map(line));
    }

    /// Adds, with no nodes, the graphs that game.json names and the case has not written.
    fn add_missing_graphs(&mut self) {
        let elements = ELEMENTS
            .map(|name| ("element", name))
            .into_iter()
            .filter(|_| !self.game["grid"].is_null());
        let has_main = self.game["objects"]["Main"]["components"] == json!(["Main"]);
        for (sort, name) in
            Vec::from_iter(elements.chain(has_main.then_some(("component", "Main"))))
        {
            if !self.graphs.iter().any(|graph| graph[sort] == name) {
                self.add_graph(sort, name);
            }
        }
    }

    fn add_graph(&mut self, sort: &str, line: &str) {
        let (name, rest) = first_word(line);
        let mut graph = json!({ "format": 1, sort: name, "nodes": {} });
        if sort == "element" {
            graph["colors"] = json!(["#000", "#FFF"]);
        }
        graph.as_object_mut().unwrap().extend(keys(rest));
        self.graphs.push(graph);
    }

    fn add_node(&mut self, line: &str, follows: bool) {
        if self.graphs.is_empty() {
            self.add_graph("component", "Main");
        }
        let nodes = self.graphs.last_mut().unwrap()["nodes"].as_object_mut().unwrap();
        let (id, line) = match line.split_once(" = ") {
            Some((id, rest)) if !id.contains(' ') => (id.to_string(), rest),
            _ => (format!("n{:02}", nodes.len()), line),
        };
        let (ty, rest) = first_word(line);
        let is_lone_value = !rest.is_empty() && !first_word(rest).0.ends_with(':');
        let mut node = if is_lone_value { keys(&format!("value: {rest}")) } else { keys(rest) };
        node.insert("type".into(), ty.into());
        if follows {
            nodes.values_mut().next_back().unwrap()["next"] = id.as_str().into();
        }
        assert!(nodes.insert(id, node.into()).is_none(), "the id is taken: {line}");
    }

    fn play(&self, trace: Option<TraceOptions>) -> Outcome {
        let mut files = Files::new();
        files.insert("game.json", format!("{:#}", self.game));
        for (index, graph) in self.graphs.iter().enumerate() {
            files.insert(&format!("components/{index}.json"), format!("{graph:#}"));
        }
        let script = format!("{:#}", json!({ "format": 1, "script": self.script }));
        let loaded = Game::load(&files)
            .and_then(|game| Ok((Script::parse(&game, "script.json", &script)?, game)));
        let (script, game) = match loaded {
            Ok(loaded) => loaded,
            Err(report) => {
                let errors = report.problems().iter().filter(|problem| problem.is_error());
                return Outcome { refusals: messages(errors), ..Outcome::default() };
            }
        };
        let mut play = match trace {
            Some(options) => game.start_traced(0, options),
            None => game.start(0),
        };
        let stopped = script.run(&mut play).err();
        let logged = |effect| if let Effect::Log(text) = effect { Some(text) } else { None };
        let printed: String = play.take_effects().into_iter().filter_map(logged).collect();
        Outcome {
            printed: printed.lines().map(Into::into).collect(),
            failures: messages(play.errors().map(|(error, _)| error).chain(stopped.as_deref())),
            refusals: Vec::new(),
            warnings: messages(game.warnings().problems().iter()),
        }
    }
}

fn messages<'a>(problems: impl Iterator<Item = &'a Problem>) -> Vec<String> {
    problems.map(|problem| problem.message().into()).collect()
}

fn first_word(line: &str) -> (&str, &str) {
    line.split_once(' ').unwrap_or((line, ""))
}

fn keys(text: &str) -> Map<String, Value> {
    parse(&format!("{{{text}}}"))
}

/// Reads JSON whose words may be bare, and whose expressions are in backticks.
fn parse<T: serde::de::DeserializeOwned>(text: &str) -> T {
    let is_punctuation = |c: char| "{}[]:, ".contains(c);
    let (mut strict, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '`' => 2 + rest[1..].find(first).expect(text),
            _ => rest.find(is_punctuation).expect(text).max(1),
        };
        let (token, after) = rest.split_at(length);
        let is_literal = (first == '"' || !after.starts_with(':'))
            && serde_json::from_str::<Value>(token).is_ok();
        if first == '`' {
            strict += &json!({ "expr": token.trim_matches('`') }).to_string();
        } else if is_literal || is_punctuation(first) {
            strict += token;
        } else {
            strict += &json!(token).to_string();
        }
        rest = after;
    }
    serde_json::from_str(&strict).expect(text)
}

fn read(path: &str) -> String {
    format!("\n{}", fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap())
}

fn check(topic: &str) {
    let text = read(&format!("tests/engine/language/{topic}.txt"));
    let mut every_value = TraceOptions::default();
    every_value.level = TraceLevel::Values;

    let mut wrong = Vec::new();
    for case in text.split("\n== ").skip(1) {
        let (title, lines) = case.split_once('\n').unwrap();
        let case = Case::read(lines);
        assert_ne!(case.expected, Outcome::default(), "{title}: it expects nothing");
        let mut options = every_value.clone();
        if !case.game["grid"].is_null() {
            (options.elements, options.objects) =
                (ELEMENTS.map(String::from).into(), vec!["Main".into()]);
        }
        let (plain, traced) = (case.play(None), case.play(Some(options)));
        if !plain.meets(&case.expected) {
            wrong.push(format!("{title}\n  expected {:?}\n  found    {plain:?}", case.expected));
        } else if traced != plain {
            wrong.push(format!("{title}\n  plain  {plain:?}\n  traced {traced:?}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

macro_rules! topics {
    ($($topic:ident),*) => {$(
        #[test]
        fn $topic() {
            check(stringify!($topic));
        }
    )*};
}

topics!(
    values,
    flow,
    time,
    objects,
    input,
    errors,
    cells,
    blocks,
    lists,
    canvases,
    dialogs,
    kwyll,
    scenes,
    motion,
    collisions,
    maps,
    functions,
    camera,
    attachments,
    routes
);

#[test]
fn each_row_of_the_manuals_table_of_blocks_has_a_case_that_uses_its_nodes() {
    let (manual, cases) =
        (read("docs/guides/sandspiel.md"), read("tests/engine/language/blocks.txt"));
    let table = manual.split("\n## ").nth(1).unwrap();
    let rows: Vec<&str> =
        table.lines().filter_map(|line| line.strip_prefix("| ")).skip(1).collect();
    assert_eq!(rows.len(), cases.matches("\n== ").count());
    for row in rows {
        let [block, nodes, _] = row.split(" | ").collect::<Vec<_>>()[..] else { panic!("{row}") };
        let case =
            cases.split("\n== ").find(|case| case.lines().next() == Some(block)).expect(block);
        for node in nodes.split('`').skip(1).step_by(2) {
            assert!(case.contains(node), "the case for {block} has no `{node}`");
        }
    }
}

#[test]
fn each_of_kwylls_nodes_has_a_row_in_the_manual_and_a_case_that_uses_its_counterpart() {
    let (manual, cases) = (read("docs/guides/kwyll.md"), read("tests/engine/language/kwyll.txt"));
    let table = manual.split("\n## ").find(|part| part.starts_with("Nodes")).unwrap();
    let rows: Vec<&str> =
        table.lines().filter_map(|line| line.strip_prefix("| ")).skip(1).collect();
    assert_eq!(rows.len(), 79);
    for row in rows.into_iter().filter(|row| !row.starts_with("Z80 Out")) {
        let [name, nodes, ..] = row.split(" | ").collect::<Vec<_>>()[..] else { panic!("{row}") };
        let case =
            cases.split("\n== ").find(|case| case.starts_with(&format!("{name}:"))).expect(name);
        assert!(nodes.contains('`'), "{name} has no counterpart");
        for node in nodes.split('`').skip(1).step_by(2) {
            assert!(case.contains(node), "the case for {name} has no `{node}`");
        }
    }
}

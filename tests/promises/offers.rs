//! Every node, port, function, key, choice, command and flag, as the binary tells of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::Value;

use crate::common::{Scratch, repository};

/// It only ever grows. A line is an owner and its offers, with tabs between them.
const LIST: &str = "tests/promises/offered.tsv";

/// Each offer with its owner.
type Offers = BTreeSet<(String, String)>;

fn listed() -> Offers {
    let list = fs::read_to_string(repository().join(LIST)).unwrap();
    let lines = list.lines().filter_map(|line| line.split_once('\t'));
    lines
        .flat_map(|(owner, offers)| offers.split('\t').map(|offer| (owner.into(), offer.into())))
        .collect()
}

fn as_lines<'a>(offers: impl Iterator<Item = &'a (String, String)>) -> String {
    let mut lines: BTreeMap<&str, String> = BTreeMap::new();
    offers.for_each(|(owner, offer)| *lines.entry(owner).or_default() += &format!("\t{offer}"));
    lines.iter().map(|(owner, offers)| format!("{owner}{offers}\n")).collect()
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}

/// An input is given with its default, and a function's inputs with their positions.
fn add_nodes(offers: &mut Offers) {
    let manual = Scratch::new().run(&["nodes", "--markdown"]).exits(0).stdout;
    for section in manual.split("\n### `").skip(1) {
        let name = section.split('`').next().unwrap();
        let mut offer = |offer: String| offers.insert((format!("node {name}"), offer));
        offer("itself".into());
        let is_function =
            section.split_whitespace().collect::<Vec<_>>().join(" ").contains("A data node;");
        let (mut position, mut required) = (0, Vec::new());
        for row in
            section.split("\n## ").next().unwrap().lines().filter(|line| line.starts_with("| `"))
        {
            let cells: Vec<_> =
                row.trim_matches(['|', ' ']).split(" | ").map(|it| it.replace('`', "")).collect();
            let [port, _, _, default, _] = &cells[..] else {
                offer(format!("out {}", cells[0]));
                continue;
            };
            position += 1;
            offer(if is_function {
                format!("in {port} at {position}")
            } else {
                format!("in {port}")
            });
            match &**default {
                "required" => required.push(port.clone()),
                _ => _ = offer(format!("{port} is {default}")),
            }
        }
        offer(format!("needs only [{}]", required.join(" ")));
    }
}

/// The keys of a schema, and the choices for each.
fn add_keys(offers: &mut Offers, owner: &str, path: &str, schema: &Value) {
    let choices = schema["enum"].as_array().into_iter().flatten().chain(schema.get("const"));
    offers.extend(choices.map(|choice| (owner.into(), format!("{path}={choice}"))));
    for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
        let path = format!("{path}.{key}");
        // A node's ports are listed with the node.
        offers.extend((!owner.starts_with("node ")).then(|| (owner.into(), path.clone())));
        if !(owner.starts_with("node ") && key == "type") {
            add_keys(offers, owner, &path, inner);
        }
    }
    let alternatives =
        ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|key| schema[key].as_array());
    for inner in alternatives.flatten().chain(schema.get("items")) {
        add_keys(offers, owner, path, inner);
    }
}

fn add_files(offers: &mut Offers) {
    let scratch = Scratch::new();
    scratch.run(&["schema", "--out", "schema"]).exits(0);
    for file in ["game", "graph", "script"] {
        let schema: Value =
            serde_json::from_str(&scratch.read(&format!("schema/{file}.schema.json"))).unwrap();
        add_keys(offers, &format!("file {file}"), "", &schema);
        for (name, part) in schema["definitions"].as_object().unwrap() {
            let owner = name
                .strip_prefix("node.")
                .map_or(format!("part {name}"), |node| format!("node {node}"));
            add_keys(offers, &owner, "", part);
        }
    }
}

fn add_command(offers: &mut Offers, command: &[&str]) {
    let help = Scratch::new().run(&[command, &["-h"]].concat()).exits(0).stdout;
    let owner = format!("command {}", [&["wireplay"], command].concat().join(" "));
    offers.insert((owner.clone(), "itself".into()));
    for line in help.lines().map(str::trim).filter(|line| line.starts_with(['-', '<', '['])) {
        let usage = line.split("  ").next().unwrap();
        let flags: Vec<&str> =
            usage.split([' ', ',']).filter(|word| word.starts_with('-')).collect();
        offers.extend(flags.iter().map(|flag| (owner.clone(), flag.to_string())));
        let values =
            between(line, "[possible values: ", "]").into_iter().flat_map(|all| all.split(", "));
        offers.extend(
            values.map(|value| (owner.clone(), format!("{}={value}", flags.last().unwrap_or(&"")))),
        );
    }
    let commands = between(&help, "\nCommands:\n", "\n\n").unwrap_or_default().lines();
    for name in
        commands.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help")
    {
        add_command(offers, &[command, &[name]].concat());
    }
}

#[test]
fn all_that_was_offered_still_is_and_all_that_is_offered_is_listed() {
    let (mut offered, listed) = (Offers::new(), listed());
    add_nodes(&mut offered);
    add_files(&mut offered);
    add_command(&mut offered, &[]);
    let gone = as_lines(listed.difference(&offered));
    assert!(gone.is_empty(), "these were once offered, and must stay:\n{gone}");
    let new = as_lines(offered.difference(&listed));
    assert!(
        new.is_empty(),
        "check these names, since they can never change, and add them to {LIST}:\n{new}"
    );
}

#[test]
fn the_stored_game_uses_every_node_and_port_of_its_release() {
    let (game, mut used) = (repository().join("tests/fixtures/format-1/game"), Offers::new());
    for folder in ["components", "functions", "elements"] {
        for file in fs::read_dir(game.join(folder)).unwrap() {
            let text = fs::read_to_string(file.unwrap().path()).unwrap();
            let graph: Value = serde_json::from_str(&text).unwrap();
            for (id, node) in graph["nodes"].as_object().unwrap() {
                let owner = format!("node {}", node["type"].as_str().unwrap());
                let owned = format!("{id}.");
                let reads = text.split(&owned).skip(1);
                let read = reads.filter_map(|rest| {
                    rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()
                });
                // A trigger's `modes` stand for its `next`.
                let keys = node
                    .as_object()
                    .unwrap()
                    .keys()
                    .map(String::as_str)
                    .chain(node.get("modes").map(|_| "next"));
                used.extend(
                    keys.chain(read).chain(["itself"]).map(|port| (owner.clone(), port.into())),
                );
            }
        }
    }
    let list = fs::read_to_string(repository().join(LIST)).unwrap();
    let first_release =
        list.split("\n\n").next().unwrap().lines().filter(|line| line.starts_with("node "));
    let mut unused = Vec::new();
    for (owner, offers) in first_release.filter_map(|line| line.split_once('\t')) {
        for offer in offers.split('\t') {
            let port = match offer.split(' ').collect::<Vec<_>>()[..] {
                ["in" | "out", port, ..] | [port @ "itself"] => port,
                _ => continue,
            };
            unused.extend(
                (!used.contains(&(owner.into(), port.into()))).then(|| format!("{owner} {port}")),
            );
        }
    }
    assert!(used.len() > 1000 && unused.is_empty(), "{unused:#?}");
}

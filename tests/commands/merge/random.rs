//! Seeded random edits to the starter's graphs, written in random styles.

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use serde_json::{Map, json};

use super::*;
use crate::common::repository;

type Nodes = Map<String, Value>;

fn starter_nodes(random: &mut Random) -> Nodes {
    let name = ["fall", "steer", "keep-score"].choose(random).unwrap();
    let path = repository().join(format!("assets/starter/components/{name}.json"));
    json(&fs::read_to_string(path).unwrap())["nodes"].as_object().unwrap().clone()
}

/// Removes the node, changes it, or adds another. New wires lead only to new nodes.
fn edit(nodes: &mut Nodes, id: &str, random: &mut Random) {
    let (number, new_id) = (random.random_range(0..3), format!("{id}Next"));
    let port = nodes[id].as_object().unwrap().keys().nth(number).cloned().unwrap_or("note".into());
    match random.random_range(0..6) {
        0 => _ = nodes.shift_remove(id),
        1 => _ = nodes[id].as_object_mut().unwrap().shift_remove(&port),
        2 => nodes[id][port] = json!({ "expr": format!("1 + {number}") }),
        3 => nodes[id]["during"] = json!([format!("State {number}")]),
        4 => nodes[id]["args"]["x"] = json!([number, 2]),
        _ => {
            nodes[id]["next"] = json!(new_id);
            let at = if number == 0 { random.random_range(0..nodes.len()) } else { nodes.len() };
            nodes.shift_insert(at, new_id, json!({ "type": "log", "value": number }));
        }
    }
}

/// A file with these nodes, with a comment above those that are in `commented`.
fn written(nodes: &Nodes, commented: &[String], random: &mut Random) -> String {
    let mut entries = Vec::from_iter(nodes);
    if random.random_bool(0.3) {
        entries.shuffle(random);
    }
    let entry = |(id, node): (&String, &Value)| {
        let comment = if commented.contains(id) { format!("// On {id}.\n") } else { "".into() };
        let node = if random.random_bool(0.3) { format!("{node:#}") } else { node.to_string() };
        format!("\n{comment}\"{id}\": {node}").replace('\n', "\n    ")
    };
    let nodes = Vec::from_iter(entries.into_iter().map(entry)).join(",");
    let text = format!("{{\n  \"nodes\": {{{nodes}\n  }}\n}}\n");
    text.replace("  ", ["  ", "    ", "\t"].choose(random).unwrap())
}

#[test]
fn edits_to_different_nodes_merge_to_the_same_game_in_either_order() {
    for seed in 0..40 {
        let random = &mut Random::seed_from_u64(seed);
        let base = starter_nodes(random);
        let (mut sides, mut expected) = ([base.clone(), base.clone()], base.clone());
        let mut commented = [Vec::new(), Vec::new()];
        for id in base.keys() {
            let side = random.random_range(0..3);
            let Some(nodes) = sides.get_mut(side) else { continue };
            edit(&mut expected, id, &mut random.clone());
            edit(nodes, id, random);
            commented[side]
                .extend(nodes.get(id).filter(|_| side == seed as usize % 2).map(|_| id.clone()));
        }
        let base = written(&base, &[], random);
        let [one, other] = [0, 1].map(|side| written(&sides[side], &commented[side], random));
        for files in [[&*base, &one, &other], [&base, &other, &one]] {
            let text = merged(files, 0);
            assert_eq!(json(&text), json!({ "nodes": expected }), "seed {seed}");
            let lines = Vec::from_iter(text.lines().map(str::trim));
            for id in commented.concat() {
                let at = lines.iter().position(|line| *line == format!("// On {id}.")).unwrap();
                assert!(lines[at + 1].starts_with(&format!("\"{id}\"")), "seed {seed}\n{text}");
            }
            assert_eq!(text.matches("//").count(), commented.concat().len(), "seed {seed}");
        }
    }
}

#[test]
fn edits_to_the_same_nodes_leave_json_whichever_sides_are_kept() {
    let mut conflicts = 0;
    for seed in 0..40 {
        let random = &mut Random::seed_from_u64(seed);
        let base = starter_nodes(random);
        let ids = Vec::from_iter(base.keys().cloned());
        let [ours, theirs] = [0; 2].map(|_| {
            let mut nodes = base.clone();
            ids.iter().for_each(|id| edit(&mut nodes, id, random));
            written(&nodes, &ids[..2], random)
        });
        let (bytes, ran) = run([&written(&base, &[], random), &ours, &theirs], &[]);
        let text = String::from_utf8(bytes).unwrap();
        conflicts += parts(&text).1.len();
        ran.exits(i32::from(text.contains("<<<")));
        for choices in [0, usize::MAX, random.random::<u32>() as usize] {
            json(&resolved(&text, choices));
        }
    }
    assert!(conflicts > 40, "{conflicts}");
}

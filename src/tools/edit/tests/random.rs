//! Random edits, held against the same edits to a plain `serde_json::Value`.

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::*;
use crate::content::format::{GraphKind, decode_text};
use crate::tools::edit::Import;
use crate::tools::edit::document::with_whole_numbers;
use crate::tools::edit::nodes::written;
use crate::tools::edit::{frames, members};
use crate::tools::mentions::{Way, mentions};
use crate::tools::shipped::shipped_games;

fn value(random: &mut Random, depth: u32) -> Value {
    let count = random.random_range(0..4);
    match random.random_range(0..if depth < 2 { 6 } else { 3 }) {
        0 => count.into(),
        1 => "é\"//,]\\".repeat(count * count * 2).into(),
        2 => Value::Null,
        3 => (0..count).map(|key| (format!("k{key}"), value(random, depth + 1))).collect(),
        _ => (0..count).map(|_| value(random, depth + 1)).collect(),
    }
}

fn model_remove(model: &mut Value, at: &[&str]) {
    let (last, parent) = at.split_last().unwrap();
    match parent.iter().try_fold(model, |json, key| json.get_mut(key)) {
        Some(Value::Object(entries)) => _ = entries.shift_remove(*last),
        Some(Value::Array(items)) => _ = items.remove(last.parse().unwrap()),
        _ => {}
    }
}

fn model_set(node: &mut Value, slot: &Slot, value: Value) {
    *match slot {
        Slot::Key(key) => &mut node[key],
        Slot::Entry(key, name) => &mut node[key][name],
        Slot::Item(key, index) => &mut node[key][index],
    } = value;
}

/// Each flow wire of a node, and where it leads.
fn flows(node: &Value) -> Vec<(Slot, String)> {
    let flows = mentions(node).into_iter().filter(|mention| mention.way == Way::Flow);
    flows.map(|mention| (mention.slot.clone(), mention.target().into())).collect()
}

fn model_clear(node: &mut Value, slot: &Slot) {
    match slot {
        Slot::Key(key) => model_remove(node, &[key]),
        Slot::Entry(key, name) if key == "modes" => node[key][name] = Value::Null,
        Slot::Entry(key, name) => model_remove(node, &[key, name]),
        Slot::Item(key, index) => model_remove(node, &[key, &index.to_string()]),
    }
}

fn model_unframe(model: &mut Value, id: &str) {
    if let Some(Value::Object(frames)) = model.get_mut("frames") {
        frames.retain(|_, frame| {
            let members = frame["nodes"].as_array_mut().unwrap();
            members.retain(|member| member != id);
            !members.is_empty()
        });
    }
}

/// Whether an empty object is dropped is left to the tests of exact text.
fn plain(json: &Value) -> Value {
    let Value::Object(entries) = json else { return with_whole_numbers(json) };
    let entries = entries.iter().map(|(key, value)| (key.clone(), plain(value)));
    entries.filter(|(_, value)| *value != json!({})).collect()
}

/// Picks edits, and makes them in `model`.
fn pick(workspace: &Workspace, path: &str, model: &mut Value, random: &mut Random) -> Vec<Edit> {
    let ids: Vec<String> = model["nodes"].as_object().unwrap().keys().cloned().collect();
    let (id, new) = (workspace.free_id(path, "new"), value(random, 0));
    let (path, at) = (path.to_string(), [random.random_range(-9..9) as f32, 4.0]);
    let node = ids.choose(random).cloned().unwrap_or_default();
    let slots = mentions(&model["nodes"][&node]).into_iter().map(|mention| mention.slot);
    let slots: Vec<Slot> = slots.chain(["min", "note", "extra"].map(Slot::key)).collect();
    let slot = slots.choose(random).unwrap().clone();
    vec![match random.random_range(0..if ids.is_empty() { 1 } else { 16 }) {
        0 => {
            let node = json!({ "value": new, "type": "log" });
            (model["nodes"][&id], model["layout"][&id]) = (node.clone(), written(at));
            Edit::add_node(&path, &id, node, at)
        }
        1 => {
            (model["comments"][&id], model["layout"][&id]) = ("Hi".into(), written(at));
            Edit::add_comment(&path, &id, "Hi", at)
        }
        2 => {
            model["layout"][&node] = written(at);
            Edit::Place { path, places: vec![(node, at)] }
        }
        3 => {
            model["locals"]["spare"] = new.clone();
            Edit::set(&path, &["locals", "spare"], new)
        }
        4 => {
            model_remove(model, &["locals", "spare"]);
            Edit::set(&path, &["locals", "spare"], None)
        }
        5 | 6 => {
            model_set(&mut model["nodes"][&node], &slot, new.clone());
            Edit::SetSlot { path, node, slot, value: Some(new) }
        }
        7 => {
            model_clear(&mut model["nodes"][&node], &slot);
            Edit::SetSlot { path, node, slot, value: None }
        }
        8 | 11 => {
            let wires = flows(&model["nodes"][&node]);
            let onward =
                wires.iter().find(|(slot, _)| wires.len() == 1 || *slot == Slot::key("next"));
            let onward = onward.map(|(_, to)| to).filter(|to| **to != node && ids.contains(to));
            for (id, other) in model["nodes"].as_object_mut().unwrap() {
                for mention in
                    mentions(&other.clone()).iter().rev().filter(|it| it.target() == node)
                {
                    match (mention.way, onward) {
                        (Way::Flow, Some(to)) if to != id => {
                            model_set(other, &mention.slot, json!(to))
                        }
                        (Way::Flow | Way::Wire, _) => model_clear(other, &mention.slot),
                        _ => {}
                    }
                }
            }
            ["nodes", "layout"].into_iter().for_each(|part| model_remove(model, &[part, &node]));
            model_unframe(model, &node);
            Edit::Delete { path, ids: vec![node] }
        }
        9 => {
            let clip =
                workspace.read_clip(&path, &workspace.copy(&path, &[(node, at)]), at).unwrap();
            let id = &clip.ids()[0];
            (model["nodes"][id], model["layout"][id]) =
                (clip.contents["nodes"][id].clone(), written(at));
            for (frame, copy) in clip.contents["frames"].as_object().unwrap() {
                let free = frames::free_id(&model["frames"], frame);
                model["frames"][free] = copy.clone();
            }
            Edit::Add { path, clip }
        }
        10 => {
            let there = Edit::rename_node(&path, &node, "elsewhere");
            // The unknown key keeps the game from loading, so that the rename is a quick one.
            model["unknown"] = 1.into();
            let breaking = Edit::set(&path, &["unknown"], json!(1));
            return vec![breaking, there, Edit::rename_node(&path, "elsewhere", &node)];
        }
        12 if let Some((slot, to)) = flows(&model["nodes"][&node]).pop() => {
            let spliced = json!({ "type": "log", "value": new, "next": to });
            (model["nodes"][&id], model["layout"][&id]) = (spliced.clone(), written(at));
            model_set(&mut model["nodes"][&node], &slot, json!(id));
            let add = Edit::add_node(&path, &id, spliced, at);
            return vec![add, Edit::SetSlot { path, node, slot, value: Some(json!(id)) }];
        }
        13 => {
            let id = frames::free_id(model.get("frames").unwrap_or_default(), "aTitle");
            model_unframe(model, &node);
            model["frames"][id] = json!({ "title": "A title", "nodes": [node] });
            return workspace.new_frame(&path, "A title", vec![node]);
        }
        14 => {
            let is_other = |(_, frame): &(&String, &Value)| members(frame).all(|it| it != node);
            let frames = model.get("frames").and_then(Value::as_object);
            let into = frames.and_then(|it| it.iter().find(is_other)).map(|(id, _)| id.clone());
            model_unframe(model, &node);
            if let Some(id) = &into {
                model["frames"][id]["nodes"].as_array_mut().unwrap().push(json!(node));
            }
            Edit::Frame { path, ids: vec![node], into }
        }
        _ => {
            let (kind, name) = (GraphKind::Function, String::from("Passing"));
            let path = workspace.path_for(kind, &name);
            return vec![
                Edit::MakeGraph { path: path.clone(), kind, name },
                Edit::DeleteGraph { path },
            ];
        }
    }]
}

fn try_edits(mut workspace: Workspace, paths: &[String], count: usize, seed: u64) {
    let mut random = Random::seed_from_u64(seed);
    for _ in 0..count {
        let path = paths.choose(&mut random).unwrap();
        let before = workspace.text(path).unwrap().to_string();
        let mut model = Value::clone(&workspace.json(path).unwrap());
        let edits = pick(&workspace, path, &mut model, &mut random);
        let context = format!("{edits:?}\n{before}");
        let only_adds = matches!(edits[..], [Edit::Add { .. }]);
        workspace.apply(edits).unwrap_or_else(|error| panic!("{error}\n{context}"));
        assert_eq!(plain(&workspace.json(path).unwrap()), plain(&model), "{context}");
        let after = workspace.text(path).unwrap();
        for comment in ["// Stays", "/* Stays */", "/* Own */", "// Own"] {
            let may_go = comment.contains("Own") && !only_adds;
            assert!(
                may_go || before.matches(comment).count() == after.matches(comment).count(),
                "{context}"
            );
        }
        assert!(!before.contains('\r') || !after.replace("\r\n", "").contains('\n'), "{context}");
    }
    let last = workspace.changes();
    for change in &last {
        let (old, new) = (change.old.as_ref().unwrap(), change.new.as_ref().unwrap());
        assert!(old.contains(&b'\n') == new.contains(&b'\n') || !old.contains(&b'\r'));
        assert_eq!((&old[..1], decode_text(new).flaw), (&new[..1], None));
    }
    while workspace.undo().is_some() {}
    let draft = workspace.draft();
    assert!(paths.iter().all(|path| draft.read(path) == draft.disk.read(path)));
    assert!(!workspace.is_unsaved());
    while workspace.redo().is_some() {}
    assert_eq!(workspace.changes(), last);
}

#[test]
fn random_edits_to_awkward_texts_match_the_model_and_undo() {
    let bare = ["// The start.", " // A key.", " // Says."]
        .iter()
        .fold(SAMPLE.to_string(), |text, it| text.replace(it, ""));
    let texts = [
        SAMPLE.replace("The start", "Stays").replace("A key", "Own").replace('\n', "\r\n"),
        bare.replace("\" }", "\", }").replace("]\n", "],\n").replace("}\n  }", "},\n  }"),
        bare.replace([' ', '\n'], ""),
        bare.replace('\n', "\r"),
        bare.replace(",\n", "\n// Stays\n,"),
        bare.replace(',', " /* Own */ , // Own\n")
            .replace("/* Own */ , // Own\n d", ", d")
            .replace("/* Own */ , // Own\n $", ", $"),
        "// Stays\n{ \"x\": 1, \"x\": 2, \"nodes\": { /* Stays */ }, \"layout\": { // Stays\n} }"
            .into(),
    ];
    let marks: [&[u8]; 4] = [b"{ ", b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];
    for (seed, (text, mark)) in
        (0..).zip(texts.iter().flat_map(|text| marks.map(|mark| (text, mark))))
    {
        try_edits(open(decode_text(mark).encoding.encode(text)).1, &strings(MAIN), 60, seed);
    }
}

#[test]
fn random_edits_to_the_shipped_games_match_the_model_and_undo() {
    for (seed, game) in (0..).zip(shipped_games()) {
        let workspace = Workspace::open(Arc::new(game)).unwrap();
        let paths: Vec<String> = workspace.graphs().into_iter().map(|graph| graph.path).collect();
        try_edits(workspace, &paths, 40, seed);
    }
}

/// Picks a stroke or a new size, and makes it in `model`.
fn pick_tiles(model: &mut Vec<Vec<char>>, random: &mut Random) -> Edit {
    let (tilemap, is_stroke) = (String::from("Map"), random.random_bool(0.5));
    let mut cell = || [(); 2].map(|()| random.random_range(-3..7_i64));
    let (cells, first) = (vec![cell(), cell(), cell()], cell());
    if is_stroke {
        let tile = *['#', 'é', '.'].choose(random).unwrap();
        for &[x, y] in &cells {
            let old = model.get_mut(y as usize).and_then(|row| row.get_mut(x as usize));
            old.into_iter().filter(|old| (**old, tile) != (' ', '.')).for_each(|old| *old = tile);
        }
        return Edit::Paint { tilemap, cells, tile };
    }
    let size = [(); 2].map(|()| random.random_range(1..9_u32));
    let [columns, rows] = [0, 1].map(|axis| first[axis]..first[axis] + i64::from(size[axis]));
    let old = |x: i64, y: i64| model.get(y as usize)?.get(x as usize).copied();
    *model = rows.map(|y| columns.clone().map(|x| old(x, y).unwrap_or('.')).collect()).collect();
    Edit::ResizeTilemap { tilemap, bounds: crate::base::tiles::Bounds { first, size } }
}

#[test]
fn random_strokes_resizes_and_added_files_match_the_model_and_undo() {
    let commented = tiles::TILED_GAME;
    let bare = ["The roof.", "The floor.", "The cellar."]
        .iter()
        .fold(commented.to_string(), |text, it| text.replace(&format!("// {it}"), ""));
    let texts = [
        commented.replace('\n', "\r\n"),
        bare.replace("##\"", "##\","),
        bare.replace('\n', ""),
        bare.replace("\",", "\"\n,"),
        bare.replace("\",", "\" /* A */ , /* B */ "),
    ];
    let files = ["pictures/grey.png", "format-1-additions/tiled/assets/level.tmx"];
    let imports = files.map(|it| Import::read(&assets::fixture(it), "nowhere".as_ref()).unwrap());
    for (seed, text) in (0..).zip(texts) {
        let (disk, mut random) = (Arc::new(Disk::default()), Random::seed_from_u64(seed));
        disk.write("game.json", &text);
        let mut workspace = Workspace::open(disk).unwrap();
        let mut model =
            Vec::from_iter(["# ..", ".#..", "..##"].map(|row| Vec::from_iter(row.chars())));
        for _ in 0..80 {
            let edit = match imports.get(random.random_range(0..20)) {
                Some(import) => Edit::Import(import.clone()),
                None => pick_tiles(&mut model, &mut random),
            };
            let context = format!("{edit:?}\n{}", workspace.text("game.json").unwrap());
            workspace.apply(vec![edit]).unwrap_or_else(|error| panic!("{error}\n{context}"));
            let rows: Value = model.iter().map(String::from_iter).collect();
            assert_eq!(
                workspace.json("game.json").unwrap()["tilemaps"]["Map"]["rows"],
                rows,
                "{context}"
            );
        }
        crate::game::Game::from_folder(&workspace.draft()).unwrap();
        let last = workspace.changes();
        while workspace.undo().is_some() {}
        assert!(workspace.text("game.json") == Some(&text) && !workspace.is_unsaved());
        while workspace.redo().is_some() {}
        assert_eq!(workspace.changes(), last);
    }
}

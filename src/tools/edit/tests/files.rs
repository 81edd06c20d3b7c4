//! Whole files: making, deleting, renaming across them, and changes on disk.

use serde_json::json;

use super::*;
use crate::content::format::GraphKind;
use crate::game::Game;
use crate::tools::edit::Keep;
use crate::tools::rename::What;

const SOUND: &str = r#"{ "$schema": "../schema/graph.schema.json", "format": 1, "component": "Main",
  "nodes": { "go": { "type": "on_start", "next": "say" }, "say": { "type": "log", "value": { "expr": "$n" } } } }"#;

#[test]
fn a_batch_with_a_bad_edit_changes_nothing() {
    let (_, mut workspace) = open(SAMPLE);
    let deep = (0..200).fold(json!(1), |inner, _| json!([inner]));
    for bad in [clear_slot("nobody", Slot::key("a")), set("format x", json!(1)), set("x", deep)] {
        assert!(workspace.apply(vec![set("about", json!("A")), bad]).is_err());
        assert!(!workspace.is_unsaved() && !workspace.can_undo());
    }
    let (_, mut workspace) = open("{ oops");
    assert_eq!(workspace.graphs()[0].name, "main");
    assert!(workspace.apply(vec![set("about", json!("A"))]).is_err());
}

#[test]
fn new_graphs_load_and_a_deleted_component_leaves_its_objects() {
    let (_, mut workspace) = open(SOUND);
    let grid = Edit::set("game.json", &["grid", "size"], json!([4, 4]));
    workspace.apply(vec![grid]).unwrap();
    for kind in GraphKind::ALL {
        let path = workspace.path_for(kind, "Main!").replace('/', "/deep/");
        let make = Edit::MakeGraph { path: path.clone(), kind, name: "Main!".into() };
        workspace.apply(vec![make.clone()]).unwrap();
        assert!(workspace.apply(vec![make]).unwrap_err().contains("already"));
        assert_eq!(workspace.json(&path).unwrap()["$schema"], "../../schema/graph.schema.json");
    }
    assert_eq!(workspace.path_for(GraphKind::Component, "Main"), "components/main-2.json");
    workspace.apply(vec![Edit::DeleteGraph { path: MAIN.into() }]).unwrap();
    assert!(workspace.text("game.json").unwrap().contains(r#""components": []"#));
    Game::from_folder(&workspace.draft()).unwrap();
}

#[test]
fn a_comment_needs_an_id_of_its_own() {
    let (_, mut workspace) = open(SOUND);
    workspace.apply(vec![set("comments why", json!("Because."))]).unwrap();
    Game::from_folder(&workspace.draft()).unwrap();
    workspace.apply(vec![set("comments say", json!("Clash."))]).unwrap();
    let report = Game::from_folder(&workspace.draft()).err().unwrap();
    assert!(report.to_string().contains("`say` is the id of both a node and a comment"));
}

#[test]
fn a_rename_reaches_tests_and_is_one_step() {
    let (disk, mut workspace) = open(SOUND);
    disk.write("tests/t.json", r#"{ "format": 1, "script": [{ "expect": "$n == 0" }] }"#);
    let renames = vec![
        Edit::rename(What::Variable, None, "$n", "count"),
        Edit::rename_graph(GraphKind::Component, "Main", "Chief"),
        Edit::rename_node(MAIN, "say", "tell"),
    ];
    workspace.apply(renames).unwrap();
    let renamed = SOUND.replace("$n", "$count").replace("Main", "Chief").replace("say", "tell");
    assert_eq!(workspace.text(MAIN).unwrap(), renamed);
    assert_eq!(workspace.changes().len(), 3);
    workspace.undo();
    assert!(!workspace.is_unsaved() && !workspace.can_undo());
}

#[test]
fn a_reload_can_be_undone_only_where_it_replaced_work_done_here() {
    let (disk, mut workspace) = open(SAMPLE);
    disk.write("functions/f.json", "{}");
    assert_eq!((workspace.refresh(), workspace.can_undo()), (strings("functions/f.json"), false));

    workspace.apply(vec![set("about", json!("Mine"))]).unwrap();
    disk.write(MAIN, String::from(workspace.text(MAIN).unwrap()));
    workspace.mark_saved();
    disk.write(MAIN, SOUND);
    assert_eq!((workspace.refresh(), workspace.is_unsaved()), (strings(MAIN), false));
    workspace.undo();
    assert!(workspace.text(MAIN).unwrap().contains("Mine") && workspace.behind() == [MAIN]);
    workspace.redo();
    assert!(workspace.text(MAIN) == Some(SOUND) && workspace.behind().is_empty());
    disk.0.lock().unwrap().contents.remove(MAIN);
    assert_eq!((workspace.refresh(), workspace.text(MAIN)), (strings(MAIN), None));
}

#[test]
fn either_side_can_be_kept_of_a_file_that_cannot_be_merged() {
    const HALF_TYPED: &str = "{ \"about\": ";
    let (disk, mut workspace) = open(SAMPLE);
    workspace.apply(vec![set("about", json!("Mine"))]).unwrap();
    disk.write(MAIN, HALF_TYPED);
    assert_eq!((workspace.refresh(), workspace.conflicts()), (Vec::new(), strings(MAIN)));
    workspace.settle(MAIN, Keep::Disk);
    assert_eq!((workspace.text(MAIN), workspace.is_unsaved()), (Some(HALF_TYPED), false));
    workspace.undo();
    workspace.raise_conflicts();
    assert!(workspace.text(MAIN).unwrap().contains("Mine") && workspace.conflicts() == [MAIN]);
    workspace.settle(MAIN, Keep::Mine);
    assert_eq!(workspace.changes()[0].old, Some(HALF_TYPED.into()));
}

#[test]
fn a_change_on_disk_is_merged_with_unsaved_edits_once_it_is_json() {
    let (disk, mut workspace) = open(SAMPLE);
    workspace.apply(vec![set("nodes dice max", json!(8))]).unwrap();
    disk.write(MAIN, &SAMPLE[..99]);
    assert_eq!((workspace.refresh(), workspace.conflicts()), (Vec::new(), strings(MAIN)));
    let theirs = SAMPLE.replace("Says.", "Speaks.").replace("1.0", "2");
    disk.write(MAIN, &theirs);
    assert_eq!((workspace.refresh(), workspace.conflicts()), (strings(MAIN), Vec::new()));
    let change = &workspace.changes()[0];
    assert_eq!(change.new, Some(theirs.replace(": 6", ": 8").into()));
    assert_eq!(change.old, Some(theirs.into()));

    workspace.undo();
    assert_eq!(workspace.text(MAIN).unwrap(), SAMPLE.replace(": 6", ": 8"));
    workspace.raise_conflicts();
    assert_eq!((workspace.conflicts(), workspace.disagreements(MAIN)), (strings(MAIN), vec![]));
}

#[test]
fn settling_a_conflict_keeps_the_other_changes_of_both_sides() {
    let theirs = SAMPLE.replace("\"A\"", "\"B\"").replace(": 6", ": 7");
    let merged = |most: &str| theirs.replace("1.0", "2").replace(": 7", most);
    for (keep, kept) in [(Keep::Mine, ": 8"), (Keep::Disk, ": 7")] {
        let (disk, mut workspace) = open(SAMPLE);
        let edits = vec![set("nodes dice min", json!(2)), set("nodes dice max", json!(8))];
        workspace.apply(edits).unwrap();
        disk.write(MAIN, &theirs);
        workspace.refresh();
        assert_eq!(workspace.disagreements(MAIN), ["both sides changed `nodes.dice.max`"]);
        workspace.settle(MAIN, keep);
        assert_eq!((workspace.text(MAIN).unwrap(), workspace.behind()), (&*merged(kept), vec![]));
        workspace.undo();
        assert!(!workspace.text(MAIN).unwrap().contains(kept));
    }
}

//! Work is not lost: to a crash, to Undo, or to a value that only looks saved.

use super::*;

impl Harness {
    /// Ends the editor with no question asked, and opens another on its game.
    fn reopened(self) -> Self {
        let Self { editor, folder, .. } = self;
        drop(editor);
        Self::open(folder)
    }

    fn shows(&self, words: &str) -> bool {
        self.texts.iter().any(|(text, _)| text.contains(words))
    }

    fn least(&self) -> Value {
        self.json(MAIN)["nodes"]["dice"]["min"].clone()
    }

    fn write(&mut self, path: &str, text: String) {
        fs::write(self.folder.path().join(path), text).unwrap();
        self.editor.rescan();
        self.send([]);
    }
}

#[test]
fn unsaved_work_is_offered_back_until_it_is_saved_or_discarded() {
    let mut app = Harness::new();
    app.type_in("dice", "min", "2");
    let mut app = app.reopened();
    assert!(app.shows("Restore unsaved work?") && app.least() == 1);
    app.click_text("Not now");

    let mut app = app.reopened();
    app.click_text("Restore");
    assert!(app.least() == 2 && app.on_disk(MAIN) == FILES[1].1);

    let mut app = app.reopened();
    app.click_text("Restore");
    app.save();
    let mut app = app.reopened();
    assert!(app.editor.dialog.is_none() && app.least() == 2);

    app.type_in("dice", "min", "3");
    let mut app = app.reopened();
    app.click_text("Discard");
    let app = app.reopened();
    assert!(app.editor.dialog.is_none() && app.least() == 2);
    assert_eq!(fs::read_dir(app.folder.path().join(".backups")).unwrap().count(), 0);
}

#[test]
fn restored_work_does_not_go_over_a_later_change_unasked() {
    let mut app = Harness::new();
    app.type_in("dice", "min", "2");
    let later = FILES[1].1.replace('6', "8").replace(r#""min": 1"#, r#""min": 3"#);
    fs::write(app.folder.path().join(MAIN), &later).unwrap();
    let mut app = app.reopened();
    app.click_text("Restore");
    app.save();
    assert!(matches!(app.editor.dialog, Some(Dialog::Conflict(..))));
    assert_eq!((app.least(), app.on_disk(MAIN)), (json!(2), later.clone()));
    assert!(app.shows("Both sides changed nodes.dice.min"), "{:?}", app.texts);
    app.click_text("Keep mine");
    app.save();
    assert_eq!(app.on_disk(MAIN), later.replace(r#""min": 3"#, r#""min": 2"#));
}

#[test]
fn restored_work_is_merged_with_a_later_change_elsewhere() {
    let mut app = Harness::new();
    app.type_in("dice", "min", "2");
    let later = FILES[1].1.replace('6', "8");
    fs::write(app.folder.path().join(MAIN), &later).unwrap();
    let mut app = app.reopened();
    app.click_text("Restore");
    app.save();
    assert_eq!(app.on_disk(MAIN), later.replace(r#""min": 1"#, r#""min": 2"#));
}

#[test]
fn a_signal_keeps_even_what_is_being_typed() {
    let mut app = Harness::new();
    app.start_typing("dice", "min");
    app.send([Event::Text("4".into())]);
    app.editor.interrupt(&app.context);
    app.send([]);
    assert!(app.editor.is_closing);
    let mut app = app.reopened();
    app.click_text("Restore");
    assert_eq!(app.least(), 4);
}

#[test]
fn one_undo_too_many_leaves_another_programs_change_and_redo_alone() {
    let mut app = Harness::new();
    let game = FILES[0].1.replace(r#""score": 0"#, r#""score": 9"#);
    app.write(GAME_FILE, game.clone());
    app.type_in("dice", "min", "2");
    (0..2).for_each(|_| app.key(Modifiers::COMMAND, Key::Z));
    assert!(app.editor.dialog.is_none() && !app.editor.project.workspace.is_unsaved());

    app.write(GAME_FILE, game.replace('9', "7"));
    app.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    app.save();
    assert!(app.on_disk(MAIN).contains(r#""min": 2"#));
    assert_eq!(app.on_disk(GAME_FILE), game.replace('9', "7"));
}

#[test]
fn a_value_typed_in_the_debugger_is_said_to_be_for_this_play_only() {
    let mut app = Harness::new();
    app.key(Modifiers::NONE, Key::F6);
    app.click_text("Tables");
    assert!(app.shows("for this play only"));
    app.click_text("5");
    app.enter("8");
    app.save();
    assert!(app.shows("Not saved: "), "{:?}", app.texts);
    assert_eq!(app.on_disk(GAME_FILE), FILES[0].1);
}

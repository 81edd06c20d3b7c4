//! Work is not lost: to a crash, to Undo, or to a value that only looks saved.

use super::*;

impl Desk {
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
        self.editor.look_at_disk();
        self.send([]);
    }
}

#[test]
fn unsaved_work_is_offered_back_until_it_is_saved_or_discarded() {
    let mut desk = Desk::new();
    desk.type_in("dice", "min", "2");
    let mut desk = desk.reopened();
    assert!(desk.shows("Restore unsaved work?") && desk.least() == 1);
    desk.click_text("Not now");

    let mut desk = desk.reopened();
    desk.click_text("Restore");
    assert!(desk.least() == 2 && desk.on_disk(MAIN) == FILES[1].1);

    let mut desk = desk.reopened();
    desk.click_text("Restore");
    desk.save();
    let mut desk = desk.reopened();
    assert!(desk.editor.dialog.is_none() && desk.least() == 2);

    desk.type_in("dice", "min", "3");
    let mut desk = desk.reopened();
    desk.click_text("Discard");
    let desk = desk.reopened();
    assert!(desk.editor.dialog.is_none() && desk.least() == 2);
    assert_eq!(fs::read_dir(desk.folder.path().join(".backups")).unwrap().count(), 0);
}

#[test]
fn restored_work_does_not_go_over_a_later_change_unasked() {
    let mut desk = Desk::new();
    desk.type_in("dice", "min", "2");
    let later = FILES[1].1.replace('6', "8");
    fs::write(desk.folder.path().join(MAIN), &later).unwrap();
    let mut desk = desk.reopened();
    desk.click_text("Restore");
    desk.save();
    assert!(matches!(desk.editor.dialog, Some(Dialog::Conflict(_))));
    assert_eq!((desk.least(), desk.on_disk(MAIN)), (json!(2), later));
}

#[test]
fn a_signal_keeps_even_what_is_being_typed() {
    let mut desk = Desk::new();
    desk.start_typing("dice", "min");
    desk.send([Event::Text("4".into())]);
    desk.editor.interrupt(&desk.context);
    desk.send([]);
    assert!(desk.editor.is_closing);
    let mut desk = desk.reopened();
    desk.click_text("Restore");
    assert_eq!(desk.least(), 4);
}

#[test]
fn one_undo_too_many_leaves_another_programs_change_and_redo_alone() {
    let mut desk = Desk::new();
    let game = FILES[0].1.replace(r#""score": 0"#, r#""score": 9"#);
    desk.write(GAME_FILE, game.clone());
    desk.type_in("dice", "min", "2");
    (0..2).for_each(|_| desk.key(Modifiers::COMMAND, Key::Z));
    assert!(desk.editor.dialog.is_none() && !desk.editor.project.workspace.is_unsaved());

    desk.write(GAME_FILE, game.replace('9', "7"));
    desk.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    desk.save();
    assert!(desk.on_disk(MAIN).contains(r#""min": 2"#));
    assert_eq!(desk.on_disk(GAME_FILE), game.replace('9', "7"));
}

#[test]
fn a_value_typed_in_the_debugger_is_said_to_be_for_this_play_only() {
    let mut desk = Desk::new();
    desk.key(Modifiers::NONE, Key::F6);
    desk.click_text("Tables");
    assert!(desk.shows("for this play only"));
    desk.click_text("5");
    desk.enter("8");
    desk.save();
    assert!(desk.shows("Not saved: "), "{:?}", desk.texts);
    assert_eq!(desk.on_disk(GAME_FILE), FILES[0].1);
}

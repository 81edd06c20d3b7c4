//! What can be done with tests. Unlike edits, these change the files on disk at once.

use std::any::Any;

use super::TestsPage;
use crate::base::words::count;
use crate::content::format::Change;
use crate::editor::dialogs::{Dialog, Purpose};
use crate::editor::mode::Mode;
use crate::editor::{Command, Editor};
use crate::platform::files::save_changes;
use crate::tools::testing::files::{self, name_of};

const HAS_ERRORS: &str = "The game has errors, so it cannot be played";

/// A `String` is the path of a script.
pub enum TestAction {
    /// Opens the page at this test.
    Show(String),
    RunAll,
    /// Takes in a test that has just been saved.
    Add(String),
    Open(String),
    Record,
    FreePlay,
    Accept(String),
    /// With the new name.
    Rename(String, String),
    AskToDelete(String),
    /// The first change is to the script.
    Delete(Vec<Change>),
}

pub fn ask_for_name(script: &str) -> Command {
    Purpose::RenameTest(script.into()).ask(name_of(script).rsplit('/').next().unwrap_or_default())
}

impl Editor {
    pub(in crate::editor) fn tests(&mut self) -> &mut TestsPage {
        TestsPage::among(&mut self.pages)
    }

    pub(in crate::editor) fn act_on_tests(&mut self, action: TestAction) -> Result<(), String> {
        let draft = self.project.workspace.draft();
        match action {
            TestAction::Show(script) => {
                self.tests().selected = Some(script);
                self.open_tests();
            }
            TestAction::RunAll => {
                let page = TestsPage::among(&mut self.pages);
                page.suite.expect_changes();
                page.suite.survey(&self.project);
                page.suite.run_all();
                if !(page.is_coverage_on_canvas && self.files.page.is_none()) {
                    self.open_tests();
                }
            }
            TestAction::Add(script) => self.run_changed_test(script),
            TestAction::Open(script) => self.play_unsaved(Mode::test(script, draft))?,
            TestAction::Record => {
                self.play_unsaved(Mode::Recording)?;
                self.commands.push(Command::FocusGame);
            }
            TestAction::FreePlay => {
                self.notices.banner = None;
                self.session.play_freely(&self.project.folder)?
            }
            TestAction::Accept(script) => {
                let Some(result) = self.tests().suite.result(&script) else { return Ok(()) };
                let changes = files::accept(&draft, &result.outcome);
                self.change_tests(&changes, "nothing was accepted")?;
                let written = count(changes.iter().filter(|it| it.new.is_some()).count(), "file");
                let advice = match self.project.workspace.is_unsaved() {
                    true => ". Save the game too, or the test will fail on the saved files",
                    false => "",
                };
                self.notices.info(format!("Accepted {written}{advice}"));
                self.notices.banner = None;
                self.run_changed_test(script);
            }
            TestAction::Rename(script, name) if name == name_of(&script) => {}
            TestAction::Rename(script, name) => {
                let changes = files::rename(&draft, &script, &name)?;
                self.change_tests(&changes, "nothing was renamed")?;
                self.run_changed_test(changes[0].path.clone());
                self.leave_test(&script)?;
            }
            TestAction::AskToDelete(script) => {
                self.dialog = Some(Dialog::DeleteTest(files::delete(&draft, &script)?));
            }
            TestAction::Delete(changes) => {
                self.change_tests(&changes, "nothing was deleted")?;
                self.notices.info(format!("Deleted {}", count(changes.len(), "file")));
                self.leave_test(&changes[0].path)?;
            }
        }
        Ok(())
    }

    fn open_tests(&mut self) {
        let page = self.pages.iter().position(|it| (it.as_ref() as &dyn Any).is::<TestsPage>());
        self.commands.push(Command::OpenPage(page));
    }

    /// Tests run on the game as it stands in the editor, so they are played and recorded on that too.
    fn play_unsaved(&mut self, mode: Mode) -> Result<(), String> {
        let game = self.project.analysis.game.clone().ok_or(HAS_ERRORS)?;
        self.notices.banner = None;
        self.session.play(mode, game, &self.project.folder)
    }

    fn leave_test(&mut self, script: &str) -> Result<(), String> {
        match self.session.mode.plays(script, &self.project.folder) {
            true => self.act_on_tests(TestAction::FreePlay),
            false => Ok(()),
        }
    }

    fn run_changed_test(&mut self, script: String) {
        let page = self.tests();
        page.suite.expect_changes();
        page.suite.run(&script);
        page.selected = Some(script);
    }

    /// Makes all of the changes or none, and none over a file that is not as it was read.
    fn change_tests(&mut self, changes: &[Change], nothing: &str) -> Result<(), String> {
        self.tests().suite.expect_changes();
        let workspace = &self.project.workspace;
        if let Some(Change { path, .. }) =
            changes.iter().find(|it| workspace.differs_from_disk(&it.path))
        {
            return Err(format!("{nothing}: {path} has unsaved edits, so save first"));
        }
        save_changes(&self.project.folder.path, changes).map_err(|it| it.explained(nothing))?;
        // The workspace holds the scripts that a rename in the game has touched.
        self.rescan();
        Ok(())
    }
}

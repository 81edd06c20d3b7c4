//! Files that are chosen, or dropped on the window.

use std::path::PathBuf;

use egui::{Align2, Context, Id, LayerId, Order, Pos2, Stroke, StrokeKind};

use crate::base::words::{count, printable};
use crate::editor::notices::Banner;
use crate::editor::pages::first_difference;
use crate::editor::{Command, Editor, GAME_FILE, style};
use crate::lang::registry::Signal;
use crate::tools::diagram::Analysis;
use crate::tools::edit::{Edit, Import};

/// Added files are held in memory and in the backup until they are saved.
const MOST_UNSAVED_BYTES: usize = 256 << 20;
const MOST_REFUSALS_SHOWN: usize = 6;

impl Editor {
    /// Whether a file that is dropped at this point is meant for the running game.
    pub(in crate::editor) fn game_takes_drop(&self, point: Option<Pos2>) -> bool {
        self.session.debugger.as_ref().zip(point).is_some_and(|(debugger, point)| {
            debugger.program().signal(&Signal::PictureLoaded).is_some()
                && self.game_view.area.is_some_and(|area| area.contains(point))
        })
    }

    /// Adds those that can be, as one step to undo, and says why the others cannot.
    pub(in crate::editor) fn add_files(&mut self, files: &[PathBuf]) -> Result<Command, String> {
        let (project, mut edits, mut refusals) = (&self.project, Vec::new(), Vec::new());
        let unsaved = project.workspace.changes().into_iter().flat_map(|change| change.new);
        let mut bytes: usize = unsaved.map(|contents| contents.len()).sum();
        for (at, file) in files.iter().enumerate() {
            match Import::read(file, &project.folder.path) {
                Ok(import) if bytes + import.bytes() > MOST_UNSAVED_BYTES => {
                    let (rest, most) = (count(files.len() - at, "file"), MOST_UNSAVED_BYTES >> 20);
                    refusals.push(format!(
                        "{rest} must wait until you have saved: at most {most} MB can be unsaved"
                    ));
                    break;
                }
                Ok(import) => {
                    bytes += import.bytes();
                    edits.push(Edit::Import(import));
                }
                Err(cause) => refusals.push(printable(&cause).into()),
            }
        }
        let mut commands = Vec::new();
        if !edits.is_empty() {
            let (added, old) = (count(edits.len(), "file"), project.workspace.json(GAME_FILE));
            let trial = Analysis::of(&project.workspace.draft_after(edits.clone())?);
            if let Some(limit) = passed_limit(&project.analysis, &trial) {
                return Err(format!("nothing was added: {limit}"));
            }
            self.apply(edits)?;
            let new = self.project.workspace.json(GAME_FILE);
            commands.push(Command::Show(first_difference(
                &old.unwrap_or_default(),
                &new.unwrap_or_default(),
            )));
            commands.push(Command::Info(format!("Added {added}")));
        }
        if !refusals.is_empty() {
            let others = refusals.split_off(refusals.len().min(MOST_REFUSALS_SHOWN)).len();
            refusals.extend((others > 0).then(|| format!("And {others} more.")));
            commands.push(Command::Banner(Banner::outcome(&Err(refusals.join("\n")))));
        }
        Ok(Command::Sequence(commands))
    }
}

/// Each file loads by itself, so a new error can only be that of a limit on them all, unless it was
/// hidden by the lack of one of them.
fn passed_limit<'a>(before: &Analysis, after: &'a Analysis) -> Option<&'a str> {
    let is_new = |message: &&str| before.problems().iter().all(|old| old.message() != *message);
    let errors = after.problems().iter().filter(|it| it.is_error()).map(|it| it.message());
    errors.filter(|it| it.contains("a game has at most") || it.contains("a game's")).find(is_new)
}

/// Says what dropping would do, while files are dragged over the window.
pub fn show_drop_hint(context: &Context) {
    if context.input(|input| input.raw.hovered_files.is_empty()) {
        return;
    }
    let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::unique("drop hint")));
    let (area, text) =
        (context.content_rect(), "Drop pictures, sounds, fonts or Tiled maps to add them");
    painter.rect(
        area,
        0,
        egui::Color32::from_black_alpha(120),
        Stroke::new(3.0, style::ACCENT),
        StrokeKind::Inside,
    );
    painter.text(area.center(), Align2::CENTER_CENTER, text, style::font(20.0, true), style::TEXT);
}

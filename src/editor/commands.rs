//! What a part of the interface can ask the editor for, and how the editor carries that out.

use std::path::PathBuf;

use egui::Context;

use super::canvas::FieldEditor;
use super::dialogs::{Dialog, Prompt};
use super::notices::Banner;
use super::pages::differences;
use super::testing::TestAction;
use super::{Editor, GAME_FILE, Model, PendingAction, Uses};
use crate::base::Symbol;
use crate::content::format::{Change, GraphKind};
use crate::content::sound::Cue;
use crate::lang::vm::watch::Instance;
use crate::platform::files::Backup;
use crate::tools::debug::{Debugger, NodeName, Settable};
use crate::tools::edit::{Edit, Keep};
use crate::tools::form::Tried;

pub type Commands = Vec<Command>;

pub enum Command {
    /// Stops at the first that fails.
    Sequence(Vec<Command>),

    /// Makes these edits as one step of the undo history.
    Edit(Vec<Edit>),
    /// The same, but refused if the open graph is built in.
    EditGraph(Vec<Edit>),
    /// From the first id to the second.
    RenameNode(String, String),
    /// Moves the selected nodes into a new Function with this name.
    Collapse(String),
    /// Adds pictures, sounds, fonts and Tiled maps to the game.
    AddFiles(Vec<PathBuf>),
    Undo,
    Redo,

    OpenFile(String),
    /// One of the editor's pages, or else the canvas.
    OpenPage(Option<usize>),
    /// Opens the page that shows the part of `game.json` that these keys lead to.
    Show(Vec<String>),
    /// Opens a file, and scrolls to the node with this id.
    Reveal(String, Option<String>),
    RevealNode(NodeName),
    GoBack,
    Select(Vec<String>),
    FitView,
    OpenField(Box<FieldEditor>),
    /// Opens the field of this node's first required input port that has no value.
    OpenMissingField(String),
    FindUses(Symbol),
    /// The same for the name that these keys lead to in a file.
    FindUsesAt(String, Vec<String>),
    FocusSearch,
    FocusGame,

    Info(String),
    Fail(String),
    Banner(Banner),
    Dialog(Dialog),
    Submit(Prompt),
    /// Shows the next conflict or backup that is waiting for an answer.
    NextDialog,

    Request(PendingAction),
    SaveAndClose,
    DiscardAndClose,
    ResolveConflict(String, Keep),
    /// The backup is deleted once its changes have one of their own.
    Restore(Vec<Change>, Option<Backup>),

    /// Reaches the speaker even while the game is muted.
    Play(Cue),
    Restart,
    SaveTest(String),
    Test(TestAction),
    /// Opens the Export dialog.
    Export,
    /// Does nothing if the game is not running.
    Debug(Box<dyn FnOnce(&mut Debugger)>),
    ToggleBreakpoint(NodeName),
    /// Sets a value of the running game to the result of an expression.
    SetValue(Settable, String),
    /// With `true`, also opens one of its graphs, unless one is open already.
    SelectInstance(Option<Instance>, bool),
}

impl Command {
    /// For an action that is complete already.
    pub const DONE: Self = Self::Sequence(Vec::new());

    pub fn edit(edit: Edit) -> Self {
        Self::Edit(vec![edit])
    }

    pub fn show(at: &[&str]) -> Self {
        Self::Show(at.iter().map(|key| key.to_string()).collect())
    }

    /// Lists the uses of a declaration or an entry, such as `["sprites", "Hero"]`.
    pub fn find_uses(path: &str, at: &[&str]) -> Self {
        Self::FindUsesAt(path.into(), at.iter().map(|key| key.to_string()).collect())
    }

    pub fn debug(action: impl FnOnce(&mut Debugger) + 'static) -> Self {
        Self::Debug(Box::new(action))
    }

    /// Runs `next` only if this succeeds.
    pub fn then(self, next: Self) -> Self {
        Self::Sequence(vec![self, next])
    }
}

impl Editor {
    pub(super) fn run_commands(&mut self, context: &Context) {
        std::mem::take(&mut self.commands).into_iter().for_each(|it| self.run(it, context));
    }

    pub(super) fn run(&mut self, command: Command, context: &Context) {
        self.try_run(command, context).unwrap_or_else(|cause| self.notices.error(cause));
    }

    fn try_run(&mut self, command: Command, context: &Context) -> Result<(), String> {
        let (graph, canvas) = (&mut self.files.graph, &mut self.canvas);
        match command {
            Command::Sequence(all) => {
                all.into_iter().try_for_each(|it| self.try_run(it, context))?
            }

            Command::Edit(edits) => self.apply(edits)?,
            Command::EditGraph(edits) => self.edit_graph(edits)?,
            Command::RenameNode(old, new) => self.rename_node(&old, &new)?,
            Command::Collapse(name) => {
                let command = graph.collapse(&self.project, &name)?;
                self.try_run(command, context)?
            }
            Command::AddFiles(files) => {
                let report = self.add_files(&files)?;
                self.try_run(report, context)?
            }
            Command::Undo => self.undo_or_redo(false),
            Command::Redo => self.undo_or_redo(true),

            Command::OpenFile(path) => self.reveal(&path, None),
            Command::OpenPage(page) => {
                canvas.cancel_input();
                self.files.page = page;
            }
            Command::Show(at) => self.show_part(&at),
            Command::Reveal(path, node) => self.reveal(&path, node.as_deref()),
            Command::RevealNode(node) => self.reveal_in(node.kind, &node.graph, Some(&node.id)),
            Command::GoBack => self.files.go_back(&self.project, || canvas.cancel_input()),
            Command::Select(ids) => graph.select(ids),
            Command::FitView => graph.fit(canvas.area.size()),
            Command::OpenField(field) => canvas.field = Some(*field),
            Command::OpenMissingField(id) => canvas.open_missing_field(graph, &self.project, &id),
            Command::FindUses(symbol) => self.uses = Some(Uses::of(symbol)),
            Command::FindUsesAt(path, at) => {
                let symbol = self.project.analysis.symbol_at(&path, &at);
                let symbol = symbol.ok_or("No name is known there. An error may be hiding it")?;
                self.uses = Some(Uses::of(symbol.clone()));
            }
            Command::FocusSearch => {
                self.files.page = None;
                self.graph_list.focus_search(context);
            }
            Command::FocusGame => self.game_view.has_focus = true,

            Command::Info(text) => self.notices.info(text),
            Command::Fail(cause) => return Err(cause),
            Command::Banner(banner) => self.notices.banner = Some(banner),
            Command::Dialog(dialog) => self.dialog = Some(dialog),
            Command::Submit(prompt) => self.submit(prompt, context),
            Command::NextDialog => {
                self.ask_about_conflicts();
                self.offer_backup();
            }

            Command::Request(action) => self.request(action, context),
            Command::SaveAndClose => self.is_closing = self.save(),
            Command::DiscardAndClose => {
                self.project.backup_writer.keep(Vec::new(), None);
                self.is_closing = true;
            }
            Command::ResolveConflict(path, keep) => {
                self.project.workspace.settle(&path, keep);
                self.refresh();
            }
            Command::Restore(changes, backup) => self.restore(changes, backup),

            Command::Play(cue) => self.session.speaker.play(cue),
            Command::Restart => {
                self.notices.banner.take_if(|_| self.session.debugger.is_some());
                self.state_tabs.tried.clear();
                self.session.restart(&self.project.folder)?
            }
            Command::SaveTest(name) => self.session.begin_test(&name, &self.project.folder)?,
            Command::Test(action) => self.act_on_tests(action)?,
            Command::Export => {
                self.exporter.open(&self.project);
                self.dialog = Some(Dialog::Export);
            }
            Command::Debug(action) => _ = self.session.debugger.as_mut().map(action),
            Command::ToggleBreakpoint(node) => self.session.toggle_breakpoint(node)?,
            Command::SetValue(place, expression) => self.try_value(&place, &expression)?,
            Command::SelectInstance(instance, opens_graph) => {
                if let Some((kind, name)) = self.session.select(instance).filter(|_| opens_graph) {
                    self.reveal_in(kind, &name, None);
                }
            }
        }
        Ok(())
    }

    fn try_value(&mut self, place: &Settable, typed: &str) -> Result<(), String> {
        let debugger = self.session.running()?;
        let tried = match place {
            Settable::World(watched) => {
                let value = debugger.value_for(place, typed)?;
                Some(Tried::new(watched, &value, debugger.world(), &self.project.folder))
            }
            Settable::Held(_) => None,
        };
        debugger.set(place, typed)?;
        tried.into_iter().for_each(|tried| self.state_tabs.note(tried));
        Ok(())
    }

    pub(super) fn apply(&mut self, edits: Vec<Edit>) -> Result<(), String> {
        self.project.workspace.apply(edits)?;
        let remarks = self.project.workspace.remarks().join(" ");
        if !remarks.is_empty() {
            self.notices.info(remarks);
        }
        self.refresh();
        Ok(())
    }

    fn edit_graph(&mut self, edits: Vec<Edit>) -> Result<(), String> {
        if self.files.graph.is_built_in() {
            self.files.graph.read(&self.project);
            return Err("A built-in Function cannot be changed".into());
        }
        self.apply(edits)
    }

    /// Brings all that is shown up to date with the files.
    pub(super) fn refresh(&mut self) {
        self.project.back_up();
        self.project.analyse();
        self.notices.banner = None;
        self.canvas.cancel_input();
        self.files.refresh(&self.project);
    }

    fn rename_node(&mut self, old: &str, new: &str) -> Result<(), String> {
        self.files.graph.copy_position(old, new);
        let old_name = self.files.graph.node_name(old);
        self.edit_graph(vec![Edit::rename_node(&self.files.graph.path, old, new)])?;
        self.files.graph.select([new.into()]);
        self.session.move_breakpoint(old_name, self.files.graph.node_name(new));
        Ok(())
    }

    /// Also opens the file that this changes.
    fn undo_or_redo(&mut self, is_redo: bool) {
        let workspace = &mut self.project.workspace;
        let (were_behind, old) = (workspace.behind(), workspace.json(GAME_FILE));
        let Some(path) = (if is_redo { workspace.redo() } else { workspace.undo() }) else {
            return;
        };
        let mut behind = workspace.behind();
        behind.retain(|path| !were_behind.contains(path));
        let versions = old.zip(workspace.json(GAME_FILE)).filter(|_| path == GAME_FILE);
        self.refresh();
        match versions {
            Some((old, new)) => self.show_any(&differences(&old, &new)),
            None => self.reveal(&path, None),
        }
        if !behind.is_empty() {
            let (paths, opposite) = (behind.join(", "), if is_redo { "Undo" } else { "Redo" });
            let text = format!("That removed the changes that another program made to {paths}.");
            self.notices.info(format!("{text} {opposite} brings them back"));
        }
    }

    /// Stays on the open page if that can show any of the parts, and otherwise shows the first.
    fn show_any(&mut self, parts: &[Vec<String>]) {
        let open = self.page();
        if !open.is_some_and(|(page, model, _)| parts.iter().any(|at| page.turn_to(at, model))) {
            self.show_part(parts.first().map_or(&[], Vec::as_slice));
        }
    }

    /// Stays on the open page if that can show the part.
    fn show_part(&mut self, at: &[String]) {
        let model = Model::new(&self.project, &self.files, &self.session);
        let mut pages = self.files.page.into_iter().chain(0..self.pages.len());
        self.files.page = pages.find(|&page| self.pages[page].turn_to(at, model));
        self.canvas.cancel_input();
    }

    pub(super) fn reveal(&mut self, path: &str, node: Option<&str>) {
        if path == GAME_FILE {
            return self.show_part(&[]);
        }
        self.files.open(path, &self.project, || self.canvas.cancel_input());
        if let Some(node) = node.filter(|_| self.files.graph.path == path) {
            self.files.graph.reveal(node, self.canvas.area.size());
        }
    }

    fn reveal_in(&mut self, kind: GraphKind, graph: &str, node: Option<&str>) {
        if let Some(path) = self.project.analysis.path_of(kind, graph).map(String::from) {
            self.reveal(&path, node);
        }
    }

    pub(super) fn submit(&mut self, prompt: Prompt, context: &Context) {
        match self.try_run(prompt.command(&self.project.workspace, &self.files.graph), context) {
            Err(cause) if prompt.reopens_on_error() => self.dialog = Some(prompt.with_error(cause)),
            Err(cause) => self.notices.error(cause),
            Ok(()) => {}
        }
    }
}

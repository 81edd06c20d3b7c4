//! The visual editor: a list of graphs, a canvas, and the running game with its debugger.
//!
//! The files stay the truth. Every change is an [`Edit`] of their text, and all that is shown is
//! read back from that.
//!
//! It never checks or changes a file by itself: the tools do.

mod backups;
mod canvas;
mod commands;
mod dialogs;
#[cfg(all(test, target_os = "linux", target_env = "gnu"))]
mod fault_tests;
mod field;
mod frames;
mod keys;
mod notices;
mod open_graph;
mod palette;
mod panels;
mod project;
mod session;
mod style;
#[cfg(test)]
mod tests;
mod widgets;

use std::collections::HashMap;

use egui::{CentralPanel, Context, Frame, Id, Rect, SidePanel, TopBottomPanel};

pub use frames::open;
pub use project::Project;
pub use session::Session;

use crate::content::format::GAME_FILE;
use crate::tools::debug::NodeName;
use crate::tools::edit::Edit;
use canvas::Gesture;
use dialogs::Dialog;
use field::FieldEditor;
use notices::Notices;
use open_graph::OpenGraph;
use palette::Palette;
use panels::Panels;
use project::PendingAction;

pub struct Editor {
    project: Project,
    session: Session,
    /// The graph on the canvas, or behind the game's own page.
    graph: OpenGraph,
    shows_game_file: bool,
    /// The graphs that have been open, as they were left.
    parked: HashMap<String, OpenGraph>,
    /// The paths of those that were open before, for going back.
    trail: Vec<String>,
    gesture: Gesture,
    palette: Option<Palette>,
    field: Option<FieldEditor>,
    dialog: Option<Dialog>,
    notices: Notices,
    panels: Panels,
    /// Where the canvas and the game were in the last frame.
    canvas_area: Rect,
    game_area: Rect,
    game_has_keys: bool,
    /// What has been asked for, and the frames until it is done.
    pending: Option<(PendingAction, u8)>,
    /// Why the unsaved work has no backup.
    backup_failure: Option<String>,
    is_closing: bool,
}

impl Editor {
    pub fn new(project: Project, session: Session) -> Self {
        let first = project.workspace.graphs().into_iter().next().map(|graph| graph.path);
        let mut editor = Self {
            project,
            session,
            graph: OpenGraph::default(),
            shows_game_file: true,
            parked: HashMap::new(),
            trail: Vec::new(),
            gesture: Gesture::None,
            palette: None,
            field: None,
            dialog: None,
            notices: Notices::default(),
            panels: Panels::default(),
            canvas_area: Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(800.0, 600.0)),
            game_area: Rect::NOTHING,
            game_has_keys: false,
            pending: None,
            backup_failure: None,
            is_closing: false,
        };
        first.iter().for_each(|path| editor.open_file(path));
        editor.offer_backup();
        editor
    }

    pub fn title(&self) -> String {
        let mark = if self.project.workspace.is_unsaved() { "* " } else { "" };
        format!("{mark}{} - wireplay editor", self.project.name().replace(char::is_control, " "))
    }

    pub fn show(&mut self, context: &Context) {
        self.follow_disk();
        self.hear_backup_writer();
        self.hear_debugger();
        self.press_keys(context);
        let side = style::panel();
        TopBottomPanel::top("toolbar").frame(side).show(context, |ui| self.toolbar(ui));
        TopBottomPanel::bottom("transport").frame(side).show(context, |ui| self.transport(ui));
        let width = context.screen_rect().width();
        // A window of quite another width gives the panels their usual shares again.
        let size_class = (width / 150.0) as u32;
        SidePanel::left(Id::new(("graphs", size_class)))
            .frame(side)
            .default_width((0.18 * width).max(210.0))
            .width_range(200.0..=500.0)
            .show(context, |ui| self.left_panel(ui));
        SidePanel::right(Id::new(("game", size_class)))
            .frame(Frame::NONE)
            .default_width((0.27 * width).max(260.0))
            .width_range(240.0..=(0.6 * width).max(240.0))
            .show(context, |ui| self.right_panel(ui));
        self.reports(context);
        let ground = Frame::NONE.fill(style::paint(crate::tools::draw::theme::BACKGROUND));
        CentralPanel::default().frame(ground).show(context, |ui| {
            self.canvas_area = ui.max_rect();
            if self.shows_game_file { self.game_file_page(ui) } else { self.canvas(ui) }
        });
        self.show_palette(context);
        self.show_field(context);
        self.show_notices(context);
        self.show_dialog(context);
        self.run_pending();
        self.tell_debugger();
    }

    /// Makes one step that can be undone, or says why not.
    fn apply(&mut self, edits: Vec<Edit>) -> bool {
        let outcome = self.try_apply(edits);
        outcome.map_err(|cause| self.notices.refuse(cause)).is_ok()
    }

    fn try_apply(&mut self, edits: Vec<Edit>) -> Result<(), String> {
        self.project.workspace.apply(edits)?;
        let remarks = self.project.workspace.remarks().join(" ");
        if !remarks.is_empty() {
            self.notices.tell(remarks);
        }
        self.read_back();
        Ok(())
    }

    /// Brings all that is shown up to the files.
    fn read_back(&mut self) {
        self.project.back_up();
        self.project.analyse();
        self.notices.banner = None;
        self.drop_unfinished();
        self.graph.read(&self.project);
        self.shows_game_file |= !self.graph.exists(&self.project);
    }

    /// Each of these goes by positions in the diagram, which has changed.
    fn drop_unfinished(&mut self) {
        (self.gesture, self.field, self.palette) = (Gesture::None, None, None);
    }

    fn open_file(&mut self, path: &str) {
        if path == GAME_FILE {
            self.shows_game_file = true;
            return;
        }
        if path != self.graph.path {
            let mut graph = self.parked.remove(path).unwrap_or_else(|| OpenGraph::at(path));
            graph.read(&self.project);
            if !graph.exists(&self.project) {
                return;
            }
            let left = std::mem::replace(&mut self.graph, graph);
            self.trail.extend((!left.path.is_empty()).then(|| left.path.clone()));
            self.parked.insert(left.path.clone(), left);
            self.drop_unfinished();
        }
        self.shows_game_file = !self.graph.exists(&self.project);
    }

    fn go_back(&mut self) {
        if let Some(path) = self.trail.pop() {
            let length = self.trail.len();
            self.open_file(&path);
            self.trail.truncate(length);
        }
    }

    fn reveal(&mut self, path: &str, node: Option<&str>) {
        self.open_file(path);
        if let Some(node) = node.filter(|_| self.graph.path == path) {
            self.graph.reveal(node, self.canvas_area.size());
        }
    }

    fn reveal_node(&mut self, NodeName { kind, graph, id }: &NodeName) {
        if let Some(path) = self.project.analysis.path_of(*kind, graph).map(String::from) {
            self.reveal(&path, Some(id));
        }
    }
}

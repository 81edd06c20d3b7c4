//! The visual editor: a list of graphs, a canvas, and the running game with its debugger.
//!
//! The files are the only source of truth. Every change is an [`Edit`](crate::tools::edit::Edit) of
//! their text, and all that is shown is read back from that. The tools check and change files; the
//! editor never does so by itself.
//!
//! No part of the interface sees the [`Editor`]. Each owns its state, borrows what it shows, and
//! asks for anything else with a `Command`.

mod assets;
mod backups;
mod canvas;
mod commands;
mod dialogs;
mod event_queue;
mod export;
#[cfg(all(test, target_os = "linux", target_env = "gnu"))]
mod fault_tests;
mod folder_box;
mod forms;
mod graph_edits;
mod keys;
mod kinds;
mod mode;
mod notices;
mod open_files;
mod open_graph;
mod pages;
mod panels;
mod pointing;
mod problems;
mod project;
mod saving;
mod scenes;
mod selection_edits;
mod session;
mod start;
mod style;
mod testing;
#[cfg(test)]
mod tests;
mod tiles;
mod widgets;
mod window;

use egui::{Align, CentralPanel, Context, Event, Frame, Id, Layout, Panel, Sense, Ui};

pub use project::Project;
pub use session::Session;
pub use start::{RecentGames, choose_game};
pub use window::open;

use crate::content::format::GAME_FILE;
use crate::tools::debug::Debugger;
use canvas::{Canvas, Live};
use commands::{Command, Commands};
use dialogs::Dialog;
use export::Exporter;
use notices::Notices;
use open_files::OpenFiles;
use open_graph::OpenGraph;
use pages::Page;
use panels::{GameView, GraphList, Reports, StateTabs, Uses};
use saving::PendingAction;
use testing::TestsPage;

pub struct Editor {
    project: Project,
    session: Session,
    files: OpenFiles,
    canvas: Canvas,
    pages: Vec<Box<dyn Page>>,
    graph_list: GraphList,
    game_view: GameView,
    state_tabs: StateTabs,
    reports: Reports,
    /// While a name's uses are listed.
    uses: Option<Uses>,
    notices: Notices,
    exporter: Exporter,
    dialog: Option<Dialog>,
    commands: Commands,
    /// With the number of frames until it is done.
    pending: Option<(PendingAction, u8)>,
    is_closing: bool,
}

/// For a part that reads all three of these. Nothing can be changed through it.
#[derive(Clone, Copy)]
struct Model<'a> {
    project: &'a Project,
    graph: &'a OpenGraph,
    debugger: Option<&'a Debugger>,
}

impl<'a> Model<'a> {
    fn new(project: &'a Project, files: &'a OpenFiles, session: &'a Session) -> Self {
        Self { project, graph: &files.graph, debugger: session.debugger.as_ref() }
    }
}

impl Editor {
    pub fn new(project: Project, session: Session) -> Self {
        let mut editor = Self {
            files: OpenFiles::new(&project),
            project,
            session,
            canvas: Canvas::default(),
            pages: pages::all(),
            graph_list: GraphList::default(),
            game_view: GameView::default(),
            state_tabs: StateTabs::default(),
            reports: Reports::default(),
            uses: None,
            notices: Notices::default(),
            exporter: Exporter::default(),
            dialog: None,
            commands: Commands::new(),
            pending: None,
            is_closing: false,
        };
        editor.offer_backup();
        editor
    }

    pub fn title(&self) -> String {
        let star = if self.project.workspace.is_unsaved() { "* " } else { "" };
        format!("{star}{} - wireplay editor", self.project.name().replace(char::is_control, " "))
    }

    /// Shows one frame. Each part's commands run before the next part is shown, so that no part
    /// acts on a diagram that is out of date.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = &ui.ctx().clone();
        self.watch_disk();
        self.session.poll(&self.project.folder, &mut self.commands);
        for (at, page) in self.pages.iter_mut().enumerate() {
            page.poll(self.files.page == Some(at), &mut self.commands);
        }
        assets::show_drop_hint(context);
        TestsPage::among(&mut self.pages).suite.poll(&self.project);
        self.commands.extend(self.exporter.poll(matches!(self.dialog, Some(Dialog::Export))));
        let parts = [
            Self::handle_keys,
            Self::show_toolbar,
            Self::show_transport,
            Self::show_left_panel,
            Self::show_right_panel,
            Self::show_reports,
            Self::show_uses,
            Self::show_page,
            Self::show_popups,
            Self::show_dialog,
        ];
        self.run_commands(context);
        for part in parts {
            part(self, ui);
            self.run_commands(context);
        }
        self.run_pending();
        let diagram = self.files.shown_graph().map(|graph| &graph.diagram);
        self.session.set_focus(diagram, self.reports.open);
    }

    /// The page that covers the canvas, if one does, with what it is shown from.
    fn page(&mut self) -> Option<(&mut dyn Page, Model<'_>, &mut Commands)> {
        let model = Model::new(&self.project, &self.files, &self.session);
        Some((self.pages[self.files.page?].as_mut(), model, &mut self.commands))
    }

    fn handle_keys(&mut self, ui: &mut Ui) {
        let context = ui.ctx();
        let is_typing = context.egui_wants_keyboard_input();
        self.game_view.has_focus &= !is_typing;
        if self.dialog.is_some() {
            return;
        }
        for event in context.input(|input| input.events.clone()) {
            let command = keys::shortcut(&event, is_typing, &self.files.graph).or_else(|| {
                if is_typing {
                    None
                } else if let Some((page, model, _)) = self.page() {
                    page.shortcut(&event, model)
                } else {
                    self.files.shown_graph()?;
                    self.canvas.shortcut(context, &event, &mut self.files.graph, &self.project)
                }
            });
            let Some(command) = command else { continue };
            self.run(command, context);
            if matches!(event, Event::Key { .. }) {
                // The letter must not reach a text box that its key has just opened.
                context.input_mut(|input| input.events.retain(|it| !matches!(it, Event::Text(_))));
            }
        }
    }

    fn show_toolbar(&mut self, ui: &mut Ui) {
        Panel::top("toolbar").frame(style::panel()).show(ui, |ui| {
            ui.horizontal(|ui| {
                panels::main_tools(ui, &self.project, &self.files, &self.pages, &mut self.commands);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.commands.extend(panels::help_button(ui));
                    let help = "Make an executable or a web site, for others to play (Ctrl+E)";
                    self.commands
                        .extend(widgets::tool(ui, "Export", help, true).then_some(Command::Export));
                    if let Some((page, model, commands)) = self.page() {
                        page.show_tools(ui, model, commands);
                    } else if self.files.shown_graph().is_some() {
                        self.canvas.show_tools(ui, &mut self.files.graph, &mut self.commands);
                    }
                    panels::heading(ui, &self.project, &self.files);
                });
            })
        });
    }

    fn show_transport(&mut self, ui: &mut Ui) {
        let panel = Panel::bottom("transport").frame(style::panel());
        panel.show(ui, |ui| panels::transport(ui, &mut self.session, &mut self.commands));
    }

    fn show_left_panel(&mut self, ui: &mut Ui) {
        let context = &ui.ctx().clone();
        let width = (0.18 * context.content_rect().width()).max(210.0);
        let panel = Panel::left(side_panel_id(context, "graphs")).frame(style::panel());
        panel.default_size(width).size_range(200.0..=500.0).show(ui, |ui| {
            if let Some((page, model, commands)) = self.page() {
                page.show_side(ui, model, commands);
                return ui.take_available_space();
            }
            self.commands.extend(self.graph_list.show(ui, &self.project, self.files.shown_path()));
            self.run_commands(context);
            ui.add_space(6.0);
            let scroll = egui::ScrollArea::vertical().id_salt(&self.files.graph.selection);
            scroll.auto_shrink(false).show(ui, |ui| self.show_details(ui));
        });
    }

    fn show_details(&mut self, ui: &mut Ui) {
        ui.set_max_width(ui.available_width() - 4.0);
        let Some(graph) = self.files.shown_graph() else { return };
        let project = &self.project;
        let model = Model { project, graph, debugger: self.session.debugger.as_ref() };
        match graph.selected_card() {
            Some((card, _)) => panels::node_details(ui, model, card, &mut self.commands),
            None if graph.selection.len() > 1 => {
                self.commands.extend(canvas::selection_details(ui, model))
            }
            None => panels::graph_details(ui, project, graph, &mut self.commands),
        }
    }

    fn show_right_panel(&mut self, ui: &mut Ui) {
        let context = &ui.ctx().clone();
        let width = context.content_rect().width();
        let panel = Panel::right(side_panel_id(context, "game"))
            .frame(Frame::NONE)
            .default_size((0.27 * width).max(260.0))
            .size_range(240.0..=(0.6 * width).max(240.0));
        panel.show(ui, |ui| {
            self.game_view.show(ui, self.session.debugger.as_ref());
            CentralPanel::default().frame(style::panel()).show(ui, |ui| {
                let model = Model::new(&self.project, &self.files, &self.session);
                self.state_tabs.show(ui, model, &mut self.commands);
            });
        });
    }

    fn show_reports(&mut self, ui: &mut Ui) {
        let model = Model::new(&self.project, &self.files, &self.session);
        self.commands.extend(self.reports.show(ui, model, self.files.shown_graph().is_some()));
    }

    fn show_uses(&mut self, ui: &mut Ui) {
        self.uses.take_if(|uses| uses.show(ui, &self.project, &mut self.commands));
    }

    /// The middle of the window.
    fn show_page(&mut self, ui: &mut Ui) {
        let context = &ui.ctx().clone();
        let background = Frame::NONE.fill(style::paint(crate::tools::draw::theme::BACKGROUND));
        CentralPanel::default().frame(background).show(ui, |ui| {
            self.canvas.area = ui.max_rect();
            if let Some((page, model, commands)) = self.page() {
                return page.show_middle(ui, model, commands);
            }
            if self.files.shown_graph().is_none() {
                let text =
                    widgets::dim("The game has no graph yet. The + beside Components makes one.");
                ui.centered_and_justified(|ui| ui.label(text));
                return;
            }
            let graph = &mut self.files.graph;
            if let Some(failure) = &graph.failure {
                return widgets::broken_file(ui, failure, &graph.path);
            }
            let response = ui.allocate_rect(self.canvas.area, Sense::CLICK | Sense::DRAG);
            self.commands.extend(self.canvas.interact(&response, graph, &self.project.analysis));
            self.run_commands(context);
            let (graph, debugger) = (&mut self.files.graph, self.session.debugger.as_ref());
            let tests = TestsPage::among(&mut self.pages);
            let mut live =
                Live::new(&graph.diagram, debugger, self.reports.hot_cards(&graph.diagram));
            live.coverage = tests.coverage_of(&graph.path);
            self.canvas.paint(ui, &response, graph, &live);
            let (area, commands) = (self.canvas.area, &mut self.commands);
            tests.show_coverage_bar(context, area, graph, &self.project, commands);
            let model = Model { project: &self.project, graph, debugger };
            self.commands.extend(self.canvas.show_menu(context, model));
        });
    }

    fn show_popups(&mut self, ui: &mut Ui) {
        let context = ui.ctx();
        let added = self.canvas.show_palette(context, &mut self.files.graph, &self.project);
        self.commands.extend(added);
        self.run_commands(context);
        self.commands.extend(self.canvas.show_field(context, &self.files.graph, &self.project));
        self.run_commands(context);
        let moment = self.session.debugger.as_ref().map(|debugger| debugger.moment());
        self.commands.extend(self.notices.show(
            context,
            self.canvas.area,
            self.files.page.is_some(),
            moment,
        ));
    }

    fn show_dialog(&mut self, ui: &mut Ui) {
        let context = ui.ctx();
        self.game_view.has_focus &= self.dialog.is_none();
        self.dialog
            .take_if(|it| it.show(context, &self.project, &mut self.exporter, &mut self.commands));
    }
}

/// The id changes when the window's width changes much, which resets the panel to its default width.
fn side_panel_id(context: &Context, name: &str) -> Id {
    Id::unique((name, (context.content_rect().width() / 150.0) as u32))
}

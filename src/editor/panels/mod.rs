//! The panels around the canvas.

mod declarations;
mod flows;
mod game_file;
mod game_view;
mod graph;
mod graphs;
mod node;
mod profile;
mod reports;
mod tables;
mod toolbar;
mod transport;
mod variables;

use egui::{CentralPanel, Context, Frame, Id, RichText, ScrollArea, TopBottomPanel, Ui};

use super::widgets::{dim, focus, tabs};
use super::{Editor, style};
use profile::ProfileTab;
use reports::Report;

const SEARCH_ID: &str = "graph search";

pub struct Panels {
    pub snaps: bool,
    pub profile: ProfileTab,
    search: String,
    state: State,
    /// `None` while the reports are folded away.
    report: Option<Report>,
}

/// The sides of the running game that can be looked at.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Variables,
    Flows,
    Tables,
}

impl Default for Panels {
    fn default() -> Self {
        Self {
            snaps: true,
            profile: ProfileTab::default(),
            search: String::new(),
            state: State::Variables,
            report: None,
        }
    }
}

impl Panels {
    pub fn show_problems(&mut self) {
        self.report = Some(Report::Problems);
    }

    pub fn wants_trace(&self) -> bool {
        self.report == Some(Report::Trace)
    }

    pub fn wants_profile(&self) -> bool {
        self.report == Some(Report::Profile)
    }

    pub fn focus_search(&self, context: &Context) {
        focus(context, Id::new(SEARCH_ID), &self.search);
    }
}

impl Editor {
    pub(super) fn left_panel(&mut self, ui: &mut Ui) {
        let height = ui.available_height();
        let list = TopBottomPanel::top("graph list").frame(Frame::NONE).resizable(true);
        list.default_height(0.4 * height)
            .height_range(80.0..=(height - 80.0).max(80.0))
            .show_inside(ui, |ui| self.graph_list(ui));
        ui.add_space(6.0);
        ScrollArea::vertical().id_salt(&self.graph.selection).auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(ui.available_width() - 4.0);
            match self.graph.selected_card() {
                _ if self.shows_game_file => {}
                Some((card, _)) => self.node_details(ui, card),
                None => self.graph_details(ui),
            }
        });
    }

    pub(super) fn right_panel(&mut self, ui: &mut Ui) {
        self.game_view(ui);
        CentralPanel::default().frame(style::panel()).show_inside(ui, |ui| {
            if self.session.debugger.is_none() {
                return;
            }
            ui.horizontal(|ui| {
                let titles = [
                    (State::Variables, "Variables"),
                    (State::Flows, "Flows"),
                    (State::Tables, "Tables"),
                ];
                let clicked = tabs(
                    ui,
                    Some(self.panels.state),
                    &titles.map(|(tab, title)| (tab, title.into())),
                );
                self.panels.state = clicked.unwrap_or(self.panels.state);
            });
            if self.panels.state != State::Flows {
                let words = "What you type here is for this play only, and is not saved.";
                ui.label(RichText::new(words).color(style::WARNING).small());
            }
            let scroll = ScrollArea::new([self.panels.state == State::Tables, true]);
            scroll.id_salt(self.panels.state as u8).auto_shrink(false).show(ui, |ui| {
                match self.panels.state {
                    State::Variables => self.variables(ui),
                    State::Flows => self.flows(ui),
                    State::Tables => self.tables(ui),
                }
            });
        });
    }
}

fn none_yet(ui: &mut Ui, words: &str) {
    ui.label(dim(words).small());
}

//! The tabs under the game, which show its state, and the values that have been tried in it.

use egui::{Align, Frame, Label, Layout, Panel, ScrollArea, TextEdit, Ui};

use super::state_rows::{Pin, Rows};
use super::{flows, tables, variables};
use crate::editor::widgets::{
    choice_menu, dim, help_text, icon_button, rounded, section, tabs, tool,
};
use crate::editor::{Command, Commands, Model, forms, style};
use crate::tools::form::{Form, Tried};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Variables,
    Flows,
    Tables,
}

#[derive(Default)]
pub struct StateTabs {
    open: Tab,
    filter: String,
    pin: Option<Pin>,
    /// The last value that each thing has been set to in this play.
    pub tried: Vec<Tried>,
}

impl StateTabs {
    pub fn note(&mut self, tried: Tried) {
        self.tried.retain(|known| known.name != tried.name);
        self.tried.push(tried);
    }

    pub fn show(&mut self, ui: &mut Ui, model: Model, commands: &mut Commands) {
        let Some(debugger) = model.debugger else { return };
        let titles =
            [(Tab::Variables, "Variables"), (Tab::Flows, "Flows"), (Tab::Tables, "Tables")];
        ui.horizontal(|ui| {
            let titles = titles.map(|(tab, title)| (tab, title.into()));
            self.open = tabs(ui, Some(self.open), &titles).unwrap_or(self.open);
            if self.open != Tab::Flows {
                ui.add(
                    TextEdit::singleline(&mut self.filter)
                        .hint_text("Filter")
                        .desired_width(f32::INFINITY),
                );
            }
        });
        if self.open != Tab::Flows {
            let panel = Panel::bottom("tried")
                .frame(Frame::NONE.inner_margin(egui::Margin { top: 3, ..Default::default() }));
            panel.resizable(false).show(ui, |ui| self.show_tried(ui, model, commands));
        }
        self.pin.take_if(|pin| !pin.holds(ui));
        let scroll = ScrollArea::new([self.open == Tab::Tables, true]).id_salt(self.open as u8);
        scroll.auto_shrink(false).show(ui, |ui| {
            ui.add_space(self.pin.as_ref().map_or(0.0, |pin| pin.shift));
            let filter = self.filter.trim().to_lowercase();
            let mut rows = Rows { debugger, commands, filter, pin: &mut self.pin };
            match self.open {
                Tab::Variables => variables::show(ui, &mut rows),
                Tab::Flows => flows::show(ui, debugger, rows.commands),
                Tab::Tables => tables::show(ui, &mut rows),
            }
        });
    }

    /// Lists the latest of those that the files do not have.
    fn show_tried(&mut self, ui: &mut Ui, model: Model, commands: &mut Commands) {
        const MOST: usize = 4;
        let form = (!self.tried.is_empty()).then(|| forms::current(ui.ctx(), model)).flatten();
        let is_open = |&at: &usize| form.as_ref().is_some_and(|form| !self.tried[at].is_kept(form));
        let listed = Vec::from_iter((0..self.tried.len()).rev().filter(is_open).take(MOST));
        let Some(form) = form.filter(|_| !listed.is_empty()) else {
            return help_text(ui, "A value typed here is for this play only, until you keep it.");
        };
        section(ui, "Tried in this play", |_| {});
        let is_dropped = |&at: &usize| tried_row(ui, &self.tried[at], &form, commands);
        for at in Vec::from_iter(listed.into_iter().filter(is_dropped)) {
            self.tried.remove(at);
        }
    }
}

/// Returns whether it is to be taken off the list.
fn tried_row(ui: &mut Ui, tried: &Tried, form: &Form, commands: &mut Commands) -> bool {
    let text = format!("{} = {}", tried.name, rounded(&tried.words));
    let row = |ui: &mut Ui| {
        let is_dropped = icon_button(ui, "×", "Take it off this list");
        let chosen = match tried.homes.as_deref() {
            Err(cause) => tool(ui, "Keep", cause, false).then_some(0),
            Ok([only]) => {
                tool(ui, "Keep", &format!("Make it the start value for {}", only.whom), true)
                    .then_some(0)
            }
            Ok(homes) => {
                let titles = Vec::from_iter(homes.iter().map(|home| format!("For {}", home.whom)));
                choice_menu(ui, "Keep", titles.iter().map(String::as_str))
            }
        };
        if let Some(home) = chosen.and_then(|at| tried.homes.as_ref().ok()?.get(at)) {
            let notice = Command::Info(format!("Kept {text}. Ctrl+S saves it"));
            let keeping = tried.keep(home, form).map(|edits| Command::Edit(edits).then(notice));
            commands.push(keeping.unwrap_or_else(Command::Fail));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(dim(&text).color(style::WARNING)).truncate());
        });
        is_dropped
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}

//! The tabs under the game, which show its state.

use egui::{ScrollArea, Ui};

use super::{flows, tables, variables};
use crate::editor::Commands;
use crate::editor::widgets::{caution, tabs};
use crate::tools::debug::Debugger;

/// The tab that is open.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum StateTabs {
    #[default]
    Variables,
    Flows,
    Tables,
}

impl StateTabs {
    pub fn show(&mut self, ui: &mut Ui, debugger: &Debugger, commands: &mut Commands) {
        let titles =
            [(Self::Variables, "Variables"), (Self::Flows, "Flows"), (Self::Tables, "Tables")];
        let titles = titles.map(|(tab, title)| (tab, title.into()));
        *self = ui.horizontal(|ui| tabs(ui, Some(*self), &titles)).inner.unwrap_or(*self);
        if *self != Self::Flows {
            caution(ui, "What you type here is for this play only, and is not saved.");
        }
        let scroll = ScrollArea::new([*self == Self::Tables, true]).id_salt(*self as u8);
        scroll.auto_shrink(false).show(ui, |ui| match self {
            Self::Variables => variables::show(ui, debugger, commands),
            Self::Flows => flows::show(ui, debugger, commands),
            Self::Tables => tables::show(ui, debugger, commands),
        });
    }
}

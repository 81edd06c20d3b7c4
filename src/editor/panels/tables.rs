//! The tables of the running game.

use egui::collapsing_header::{CollapsingState, paint_default_icon};
use egui::{CollapsingHeader, DragValue, Id as UiId, Ui};

use super::state_rows::{Row, Rows, find_last_write, value_box};
use crate::base::words::count;
use crate::base::{Id, TableId};
use crate::editor::widgets::{bold, caption, cell, dim, help_text};
use crate::tools::debug::Settable;
use crate::world::Watched;

const ROWS_AT_ONCE: usize = 50;
const NAME_WIDTH: f32 = 64.0;
const CELL_WIDTH: f32 = 84.0;

pub fn show(ui: &mut Ui, view: &mut Rows) {
    let world = view.debugger.world();
    let help = match world.tables.is_empty() {
        true => "This game has no tables.",
        false => "Right-click a cell to find what changed it.",
    };
    help_text(ui, help);
    for (id, _) in world.catalog.tables.iter() {
        let (name, rows) = (world.catalog.tables.name(id), world.tables[id.index()].rows());
        if view.is_wanted(name) {
            let header =
                CollapsingHeader::new(format!("{name}, {}", count(rows, "row"))).id_salt(name);
            header.default_open(id.index() == 0).show(ui, |ui| table(ui, view, id, rows));
        }
    }
}

fn table(ui: &mut Ui, view: &mut Rows, table: TableId, rows: usize) {
    let (world, page) = (view.debugger.world(), UiId::unique(("first row", table.0)));
    let mut first: usize =
        ui.data(|data| data.get_temp(page)).filter(|first| *first < rows).unwrap_or(0);
    if rows > ROWS_AT_ONCE {
        ui.add(DragValue::new(&mut first).range(0..=rows - 1).prefix("From row "));
        ui.data_mut(|data| data.insert_temp(page, first));
    }

    let (columns, width) = (&world.catalog.tables[table].columns, ui.available_width());
    ui.spacing_mut().item_spacing = egui::vec2(3.0, 2.0);
    ui.horizontal(|ui| {
        caption(ui, "", NAME_WIDTH);
        columns.names().for_each(|name| _ = caption(ui, bold(name), CELL_WIDTH));
    });
    let names = world.tables[table.index()].row_names.iter();
    for (row, name) in names.enumerate().skip(first).take(ROWS_AT_ONCE) {
        let mut unfolded = Vec::new();
        ui.horizontal(|ui| {
            caption(ui, dim(name.as_deref().map_or(row.to_string(), String::from)), NAME_WIDTH);
            for (column, _) in columns.iter() {
                let watched = Watched::TableCell(table, row, column);
                let Some(row) = Row::of(world, columns.name(column), watched) else { continue };
                if cell(ui, CELL_WIDTH, |ui| table_cell(ui, view, &row, watched)) {
                    unfolded.push(row);
                }
            }
        });
        for row in unfolded {
            ui.indent(row.id(ui), |ui| {
                ui.set_max_width(width - 24.0);
                ui.label(dim(&row.name).small());
                view.parts(ui, &row);
            });
        }
    }
}

/// Returns whether it is unfolded, below its row.
fn table_cell(ui: &mut Ui, view: &mut Rows, row: &Row, watched: Watched) -> bool {
    let is_open = row.part_count().is_some() && {
        let mut fold = CollapsingState::load_with_default_open(ui.ctx(), row.id(ui), false);
        fold.show_toggle_button(ui, paint_default_icon);
        fold.store(ui.ctx());
        fold.is_open()
    };
    let place = Settable::World(watched.into());
    view.commands.extend(value_box(ui, &row.words, &place, f32::INFINITY));
    if let Some(cell) = ui.ctx().read_response(UiId::unique(format!("{place:?}"))) {
        cell.context_menu(|ui| {
            if ui.button("Who changed this?").clicked() {
                view.commands.push(find_last_write(watched.into()));
                ui.close();
            }
        });
    }
    is_open
}

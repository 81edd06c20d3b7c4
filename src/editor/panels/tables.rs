//! The tables of the running game.

use egui::{CollapsingHeader, DragValue, Id as UiId, Ui};

use super::variables::{find_last_write, value_box};
use crate::base::words::count;
use crate::base::{Id, TableId};
use crate::editor::Commands;
use crate::editor::widgets::{bold, caption, dim, help_text};
use crate::tools::debug::{Debugger, Settable};
use crate::world::{Watched, World};

const ROWS_AT_ONCE: usize = 50;
const NAME_WIDTH: f32 = 64.0;
const CELL_WIDTH: f32 = 84.0;

pub fn show(ui: &mut Ui, debugger: &Debugger, commands: &mut Commands) {
    let world = debugger.world();
    let help = match world.tables.is_empty() {
        true => "This game has no tables.",
        false => "Right-click a cell to find what changed it.",
    };
    help_text(ui, help);
    for (id, _) in world.catalog.tables.iter() {
        let (name, rows) = (world.catalog.tables.name(id), world.tables[id.index()].rows());
        let header = CollapsingHeader::new(format!("{name}, {}", count(rows, "row"))).id_salt(name);
        header.default_open(id.index() == 0).show(ui, |ui| table(ui, world, id, rows, commands));
    }
}

fn table(ui: &mut Ui, world: &World, table: TableId, rows: usize, commands: &mut Commands) {
    let page = UiId::unique(("first row", table.0));
    let mut first: usize =
        ui.data(|data| data.get_temp(page)).filter(|first| *first < rows).unwrap_or(0);
    if rows > ROWS_AT_ONCE {
        ui.add(DragValue::new(&mut first).range(0..=rows - 1).prefix("From row "));
        ui.data_mut(|data| data.insert_temp(page, first));
    }

    let columns = &world.catalog.tables[table].columns;
    ui.spacing_mut().item_spacing = egui::vec2(3.0, 2.0);
    ui.horizontal(|ui| {
        caption(ui, "", NAME_WIDTH);
        columns.names().for_each(|name| _ = caption(ui, bold(name), CELL_WIDTH));
    });
    for (row, name) in
        world.tables[table.index()].row_names.iter().enumerate().skip(first).take(ROWS_AT_ONCE)
    {
        ui.horizontal(|ui| {
            caption(ui, dim(name.as_deref().map_or(row.to_string(), String::from)), NAME_WIDTH);
            for (column, _) in columns.iter() {
                let watched = Watched::TableCell(table, row, column);
                let words = world.show(&world.cell(table, row, column));
                let place = Settable::World(watched.into());
                commands.extend(value_box(ui, &words, &place, CELL_WIDTH));
                let Some(cell) = ui.ctx().read_response(UiId::unique(format!("{place:?}"))) else {
                    continue;
                };
                cell.context_menu(|ui| {
                    if ui.button("Who changed this?").clicked() {
                        commands.push(find_last_write(watched.into()));
                        ui.close();
                    }
                });
            }
        });
    }
}

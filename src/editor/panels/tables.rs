//! The tables of the running game.

use egui::{CollapsingHeader, DragValue, Id as UiId, Ui};

use super::none_yet;
use crate::base::words::count;
use crate::base::{Id, TableId};
use crate::editor::Editor;
use crate::editor::widgets::{bold, caption, dim};
use crate::tools::debug::Settable;
use crate::world::Watched;

const ROWS_AT_ONCE: usize = 50;
const NAME_WIDTH: f32 = 64.0;
const CELL_WIDTH: f32 = 84.0;

impl Editor {
    pub(super) fn tables(&mut self, ui: &mut Ui) {
        let Some(world) = self.session.debugger.as_ref().map(|debugger| debugger.world()) else {
            return;
        };
        let (catalog, rows) =
            (world.catalog.clone(), world.tables.iter().map(|it| it.rows()).collect::<Vec<_>>());
        none_yet(
            ui,
            if rows.is_empty() {
                "This game has no tables."
            } else {
                "Right-click a cell to ask who changed it."
            },
        );
        for (id, _) in catalog.tables.iter() {
            let (name, rows) = (catalog.tables.name(id), rows[id.index()]);
            let header =
                CollapsingHeader::new(format!("{name}, {}", count(rows, "row"))).id_salt(name);
            header.default_open(id.index() == 0).show(ui, |ui| self.table(ui, id, rows));
        }
    }

    fn table(&mut self, ui: &mut Ui, table: TableId, rows: usize) {
        let page = UiId::new(("first row", table.0));
        let mut first: usize =
            ui.data(|data| data.get_temp(page)).filter(|first| *first < rows).unwrap_or(0);
        if rows > ROWS_AT_ONCE {
            ui.add(DragValue::new(&mut first).range(0..=rows - 1).prefix("From row "));
            ui.data_mut(|data| data.insert_temp(page, first));
        }
        let Some(world) = self.session.debugger.as_ref().map(|debugger| debugger.world()) else {
            return;
        };
        let columns = &world.catalog.tables[table].columns;
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 2.0);
        ui.horizontal(|ui| {
            caption(ui, "", NAME_WIDTH);
            columns.names().for_each(|name| _ = caption(ui, bold(name), CELL_WIDTH));
        });
        let row = |row: usize| {
            let name = world.tables[table.index()]
                .row_names
                .get(row)?
                .as_deref()
                .map_or(row.to_string(), String::from);
            let cell = |(column, _)| {
                (
                    Watched::TableCell(table, row, column),
                    world.show(&world.cell(table, row, column)),
                )
            };
            Some((name, columns.iter().map(cell).collect::<Vec<_>>()))
        };
        for (name, cells) in (first..rows).take(ROWS_AT_ONCE).filter_map(row).collect::<Vec<_>>() {
            ui.horizontal(|ui| {
                caption(ui, dim(name), NAME_WIDTH);
                for (watched, words) in cells {
                    let place = Settable::World(watched);
                    self.value_box(ui, &words, &place, CELL_WIDTH);
                    let Some(cell) = ui.ctx().read_response(UiId::new(format!("{place:?}"))) else {
                        continue;
                    };
                    cell.context_menu(|ui| {
                        if ui.button("Who changed this?").clicked() {
                            self.ask_who(watched);
                            ui.close_menu();
                        }
                    });
                }
            });
        }
    }
}

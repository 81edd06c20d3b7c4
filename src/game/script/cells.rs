//! A script's `set_cells` and `print_cells`.

use std::fmt::Write;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::words::{count, quoted};
use crate::base::{Datum, Diagnostics, GridCell, Span};
use crate::content::format::{CellsEntry, Spanned};
use crate::game::Play;
use crate::lang::check::{NO_GRID, declared_cell};
use crate::world::{Catalog, Spot};

#[derive(Debug)]
pub enum CellCommand {
    Set { at: Spot, rows: Vec<Vec<GridCell>> },
    Print { datum: Datum, columns: Range<u32>, rows: Range<u32> },
}

/// Reports a rectangle that does not lie on the grid.
fn fits(
    [x, y, width, height]: [u64; 4],
    span: Span,
    catalog: &Catalog,
    diagnostics: &mut Diagnostics,
) -> bool {
    let [across, down] = catalog.grid.size.map(u64::from);
    if across == 0 {
        diagnostics.error(span, "this game has no grid").help(NO_GRID);
    } else if x.saturating_add(width) > across || y.saturating_add(height) > down {
        let (columns, rows) = (count(width as usize, "column"), count(height as usize, "row"));
        let area = format!("{columns} and {rows} from [{x}, {y}]");
        diagnostics.error(span, format!("{area} do not fit on a grid of {across} by {down}"));
    } else {
        return true;
    }
    false
}

impl CellCommand {
    pub fn set(
        entry: &Spanned<CellsEntry>,
        catalog: &Catalog,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let [x, y] = entry.at.unwrap_or_default();
        let width = entry.rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
        fits([x, y, width as u64, entry.rows.len() as u64], entry.span, catalog, diagnostics)
            .then_some(())?;
        let mut legend = FxHashMap::default();
        for (key, cell) in entry.legend.iter() {
            let cell = declared_cell(cell, catalog, diagnostics).unwrap_or_default();
            match key.parse::<char>() {
                Ok(character) => _ = legend.insert(character, cell),
                Err(_) => {
                    _ = diagnostics.error(key.span, "each key of the legend must be one character")
                }
            }
        }
        let mut rows = Vec::new();
        for row in &entry.rows {
            let cell = |character| {
                *legend.entry(character).or_insert_with(|| {
                    let message = format!("the legend has no {}", quoted(&String::from(character)));
                    diagnostics.error(row.span, message);
                    GridCell::default()
                })
            };
            rows.push(row.chars().map(cell).collect());
        }
        Some(Self::Set { at: [x as u32, y as u32], rows })
    }

    pub fn print(
        datum: &Spanned<Datum>,
        area: Option<&Spanned<[u64; 4]>>,
        catalog: &Catalog,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let [across, down] = catalog.grid.size.map(u64::from);
        let (area, span) =
            area.map_or(([0, 0, across, down], datum.span), |area| (area.value, area.span));
        let [x, y, width, height] = area.map(|number| number as u32);
        fits(area, span, catalog, diagnostics).then(|| Self::Print {
            datum: datum.value,
            columns: x..x + width,
            rows: y..y + height,
        })
    }

    pub fn run(&self, play: &mut Play) {
        match self {
            Self::Set { at: [x, y], rows } => play.alter("set_cells", |world| {
                for (y, row) in (*y..).zip(rows) {
                    let start = world.grid.index([*x, y]);
                    world.grid.cells[start..][..row.len()].copy_from_slice(row);
                }
            }),
            Self::Print { datum, columns, rows } => {
                let mut line = String::new();
                for y in rows.clone() {
                    let grid = &play.world().grid;
                    line.clear();
                    for cell in &grid.cells[grid.index([columns.start, y])..][..columns.len()] {
                        let _ = write!(line, " {}", cell.0[*datum as usize]);
                    }
                    play.print_line(line.trim_start());
                }
            }
        }
    }
}

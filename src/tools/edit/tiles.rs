//! Painting and resizing the tilemaps that are typed as rows.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::GAME_FILE;
use super::batch::Batch;
use crate::base::tiles::{Bounds, TileLook, Tilemap};
use crate::base::words::{grouped, quoted};

/// A column and a row.
pub type Cell = [i64; 2];

/// A tilemap as it is typed, whatever is wrong with it. Short rows end in empty tiles.
pub struct TileRows {
    rows: Vec<Vec<char>>,
    pub bounds: Bounds,
    /// Those of a space and a dot that the legend leaves empty.
    blanks: Vec<char>,
}

impl TileRows {
    pub fn of(game: &Value, tilemap: &str) -> Self {
        let entry = &game["tilemaps"][tilemap];
        let legend = &game["tilesets"][entry["tileset"].as_str().unwrap_or_default()]["legend"];
        let row = |row: &Value| Vec::from_iter(row.as_str().unwrap_or_default().chars());
        let rows = Vec::from_iter(entry["rows"].as_array().into_iter().flatten().map(row));
        let size = [rows.iter().map(Vec::len).max().unwrap_or(0), rows.len()];
        let size = size.map(|side| side.min(Tilemap::LONGEST_SIDE) as u32);
        let blanks = TileLook::EMPTY.into_iter().filter(|it| legend.get(it.to_string()).is_none());
        Self { rows, bounds: Bounds { first: [0; 2], size }, blanks: blanks.collect() }
    }

    /// What erasing writes.
    pub fn empty(&self) -> char {
        self.blanks.last().copied().unwrap_or('.')
    }

    /// Every empty tile is given as [`empty`](Self::empty).
    pub fn get(&self, at @ [x, y]: Cell) -> Option<char> {
        self.bounds.position(at)?;
        let tile = self.rows[y as usize].get(x as usize).copied();
        Some(tile.filter(|tile| !self.blanks.contains(tile)).unwrap_or(self.empty()))
    }

    /// The cells of one tile that are joined to `start` by their sides.
    pub fn flood(&self, start: Cell) -> Vec<Cell> {
        let (tile, mut is_seen) = (self.get(start), vec![false; self.bounds.count() as usize]);
        let (mut cells, mut open) = (Vec::new(), vec![start]);
        while let Some(at @ [x, y]) = open.pop() {
            if let Some(position) = self.bounds.position(at).filter(|_| self.get(at) == tile)
                && !std::mem::replace(&mut is_seen[position], true)
            {
                cells.push(at);
                open.extend([[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]);
            }
        }
        cells
    }

    /// The cells of the map between two corners.
    pub fn rectangle(&self, corners: [Cell; 2]) -> Vec<Cell> {
        let [columns, rows] = [0, 1].map(|axis| {
            let [a, b] = corners.map(|corner| corner[axis]);
            a.min(b).max(0)..(a.max(b) + 1).min(self.bounds.size[axis].into())
        });
        rows.flat_map(|y| columns.clone().map(move |x| [x, y])).collect()
    }

    /// The cells of the map on a line, each of which touches the one before.
    pub fn line(&self, from: Cell, to: Cell) -> Vec<Cell> {
        let steps = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).max(1);
        let along = |step: i64, axis: usize| {
            from[axis] + (2 * (to[axis] - from[axis]) * step + steps).div_euclid(2 * steps)
        };
        let cells = (0..=steps).map(|step| [0, 1].map(|axis| along(step, axis)));
        cells.filter(|&cell| self.get(cell).is_some()).collect()
    }

    /// The part of a row that lies within `bounds`, which may reach past the map.
    fn row_within(&self, y: usize, bounds: Bounds) -> String {
        let tile = |x: i64| self.rows[y].get(usize::try_from(x).ok()?).copied();
        let columns = (bounds.first[0]..).take(bounds.size[0] as usize);
        columns.map(|x| tile(x).unwrap_or(self.empty())).collect()
    }
}

fn check_is_typed(game: &Value, tilemap: &str) -> Result<(), String> {
    match &game["tilemaps"][tilemap] {
        Value::Object(entry) if !entry.contains_key("file") => Ok(()),
        _ => Err(format!("There is no tilemap {} that is typed as rows.", quoted(tilemap))),
    }
}

impl Batch {
    pub fn paint(&mut self, tilemap: &str, cells: &[Cell], tile: char) -> Result<(), String> {
        self.edit(GAME_FILE, |file, game| {
            check_is_typed(game, tilemap)?;
            let (mut map, mut touched) = (TileRows::of(game, tilemap), BTreeSet::new());
            let (width, empty) = (map.bounds.size[0] as usize, map.empty());
            for &at @ [x, y] in cells {
                if map.get(at).is_some_and(|old| old != tile) {
                    let row = &mut map.rows[y as usize];
                    row.resize(row.len().max(width), empty);
                    row[x as usize] = tile;
                    touched.insert(y as usize);
                }
            }
            let texts = touched.into_iter().map(|y| (y, String::from_iter(&map.rows[y])));
            file.set_texts(&["tilemaps", tilemap, "rows"], texts.collect())
        })
    }

    pub fn resize_tilemap(&mut self, tilemap: &str, bounds: Bounds) -> Result<(), String> {
        if !bounds.size.iter().all(|&side| (1..=Tilemap::LONGEST_SIDE).contains(&(side as usize))) {
            let most = grouped(Tilemap::LONGEST_SIDE as u64);
            return Err(format!("A tilemap has from 1 to {most} rows, and as many columns."));
        }
        self.edit(GAME_FILE, |file, game| {
            check_is_typed(game, tilemap)?;
            let (map, at) = (TileRows::of(game, tilemap), ["tilemaps", tilemap, "rows"]);
            let [width, height] = bounds.size.map(|side| side as usize);
            let (blank, top) = (map.empty().to_string().repeat(width), bounds.first[1]);
            let [start, end] =
                [top, top + height as i64].map(|y| y.clamp(0, map.rows.len() as i64) as usize);
            if start == end {
                return file.set(&at, &json!(vec![blank; height]));
            }
            let texts = (start..end).map(|y| (y, map.row_within(y, bounds)));
            let changed = texts.filter(|(y, text)| !text.chars().eq(map.rows[*y].iter().copied()));
            file.set_texts(&at, changed.collect())?;
            let above = (start as i64 - top) as usize;
            file.remove_items(&at, end..map.rows.len())?;
            file.insert_texts(&at, end, &blank, height - above - (end - start))?;
            file.remove_items(&at, 0..start)?;
            file.insert_texts(&at, 0, &blank, above)
        })
    }
}

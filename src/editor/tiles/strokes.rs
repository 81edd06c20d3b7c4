//! What each tool covers, and the tilemap that shows a stroke before it becomes an edit.

use std::sync::Arc;

use crate::base::tiles::{Layer, Tilemap};
use crate::editor::assets::Shown;
use crate::tools::edit::{Cell, TileRows};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Brush,
    Rectangle,
    Fill,
    Eraser,
    Pick,
}

/// A typed tilemap, which is shown even if it has errors.
pub struct Typed {
    pub rows: TileRows,
    /// It shows the stroke that is being made, too.
    pub tilemap: Tilemap,
    stroke: Option<BrushStroke>,
}

/// What the pointer has covered since it went down.
pub struct BrushStroke {
    pub tile: char,
    start: Cell,
    last: Cell,
    pub cells: Vec<Cell>,
}

impl Typed {
    pub fn new(shown: Shown) -> Option<Self> {
        let tileset = shown.catalog().tilesets.get(shown.entry()["tileset"].as_str()?)?;
        let (rows, blank) = (TileRows::of(shown.game, shown.name), tileset.tile_named(" ")?);
        let tile = |at| tileset.tile((None, rows.get(at)?.into()));
        let tiles = rows.bounds.cells().map(|at| tile(at).unwrap_or(blank)).collect();
        let layers = vec![Layer { tiles, ..Layer::default() }];
        let tilemap = Tilemap::new(shown.name.into(), Arc::clone(tileset), rows.bounds, layers);
        Some(Self { rows, tilemap, stroke: None })
    }

    /// Shows a tile in these cells, or else what they really hold.
    fn preview(&mut self, cells: &[Cell], tile: Option<char>) {
        for &at in cells {
            let look = |it: char| self.tilemap.tileset.tile((None, it.into()));
            if let Some(tile) = tile.or(self.rows.get(at)).and_then(look).or(look(' ')) {
                self.tilemap.set(0, at, tile);
            }
        }
    }

    pub fn take_stroke(&mut self) -> Option<BrushStroke> {
        self.stroke.take().inspect(|stroke| self.preview(&stroke.cells, None))
    }

    pub fn begin_stroke(&mut self, tool: Tool, at: Cell, tile: char) {
        self.take_stroke();
        self.stroke = Some(BrushStroke { tile, start: at, last: at, cells: Vec::new() });
        self.extend_stroke(tool, at);
    }

    pub fn extend_stroke(&mut self, tool: Tool, to: Cell) {
        let Some(mut stroke) = self.stroke.take() else { return };
        let added = match tool {
            Tool::Fill if stroke.cells.is_empty() => self.rows.flood(stroke.start),
            Tool::Fill | Tool::Pick => Vec::new(),
            Tool::Brush | Tool::Eraser => self.rows.line(stroke.last, to),
            Tool::Rectangle => {
                self.preview(&std::mem::take(&mut stroke.cells), None);
                self.rows.rectangle([stroke.start, to])
            }
        };
        self.preview(&added, Some(stroke.tile));
        stroke.cells.extend(added);
        self.stroke = Some(BrushStroke { last: to, ..stroke });
    }
}

//! Drawing a tilemap, with its grid and the tiles that block.

use std::ops::Range;

use egui::emath::TSTransform;
use egui::{Color32, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2};

use crate::base::tiles::{ALL_SIDES, Bounds, Tilemap};
use crate::base::{Color, Region};
use crate::editor::assets::pictures::FigurePainter;
use crate::editor::scenes::Surroundings;
use crate::editor::style;
use crate::tools::draw::theme;
use crate::tools::edit::Cell;
use crate::world::TilemapView;

/// The least side of a cell, in points. It bounds the tiles that one frame draws.
pub const LEAST_CELL: f32 = 4.0;
const LEAST_GRIDDED_CELL: f32 = 8.0;

/// Where a tilemap's cells are in the window.
#[derive(Clone, Copy)]
pub struct Grid {
    /// From game pixels.
    pub view: TSTransform,
    /// In game pixels.
    pub cell: Vec2,
}

impl Grid {
    pub fn area(self, Bounds { first, size }: Bounds) -> Rect {
        let first = Vec2::from(first.map(|along| along as f32));
        let size = Vec2::from(size.map(|side| side as f32));
        self.view * Rect::from_min_size((first * self.cell).to_pos2(), size * self.cell)
    }

    pub fn area_of(self, first: Cell) -> Rect {
        self.area(Bounds { first, size: [1; 2] })
    }

    /// In cells, with their fractions.
    pub fn place(self, point: Pos2) -> Vec2 {
        (self.view.inverse() * point).to_vec2() / self.cell
    }

    pub fn cell_at(self, point: Pos2) -> Cell {
        <[f32; 2]>::from(self.place(point).floor()).map(|along| along as i64)
    }

    /// The columns and the rows of `bounds` that lie in a part of the window.
    fn spans(self, bounds: Bounds, area: Rect) -> [Range<i64>; 2] {
        let [from, to] = [area.min, area.max].map(|point| self.cell_at(point));
        [0, 1].map(|axis| {
            let (first, length) = (bounds.first[axis], i64::from(bounds.size[axis]));
            from[axis].max(first)..to[axis].saturating_add(1).min(first + length)
        })
    }

    pub fn cells_in(self, bounds: Bounds, area: Rect) -> impl Iterator<Item = Cell> {
        let [columns, rows] = self.spans(bounds, area);
        rows.flat_map(move |y| columns.clone().map(move |x| [x, y]))
    }
}

pub struct MapView {
    figures: FigurePainter,
    pub shows_grid: bool,
    pub shows_blocking: bool,
    pub surroundings: Surroundings,
    pub shows_surroundings: bool,
}

impl Default for MapView {
    fn default() -> Self {
        Self {
            figures: FigurePainter::default(),
            shows_grid: true,
            shows_blocking: false,
            surroundings: Surroundings::default(),
            shows_surroundings: true,
        }
    }
}

impl MapView {
    pub fn paint(&mut self, painter: &Painter, tilemap: &Tilemap, grid: Grid, background: Color) {
        let (whole, shown) = (grid.area(tilemap.bounds), painter.clip_rect());
        painter.rect_filled(whole, 0, style::paint(background).to_opaque());
        if self.shows_surroundings && self.surroundings.paint(painter, grid.view) {
            // Dimming the rest leaves no doubt about what is a tile of this map.
            painter.rect_filled(shown, 0, style::paint(theme::BACKGROUND).gamma_multiply(0.55));
        }
        let seen = grid.view.inverse() * shown;
        let [x, y, width, height] =
            [seen.left(), seen.top(), seen.width(), seen.height()].map(f64::from);
        let (view, mut figures) = (Region { x, y, width, height }, Vec::new());
        let (corner, color) = ([0.0; 2], Color::WHITE);
        TilemapView { tilemap, corner, view, has_parallax: false, steps: 0, color, opacity: 1.0 }
            .draw(|figure, _| figures.push(figure));
        let is_sharp = grid.view.scaling * painter.pixels_per_point() >= 1.0;
        self.figures.paint(painter, &figures, grid.view, is_sharp);

        if self.shows_grid && grid.cell.min_elem() * grid.view.scaling >= LEAST_GRIDDED_CELL {
            let line = Stroke::new(1.0, Color32::from_rgba_unmultiplied(140, 140, 140, 45));
            let [columns, rows] = grid.spans(tilemap.bounds, shown);
            columns.for_each(|x| {
                _ = painter.vline(grid.area_of([x, 0]).left(), whole.y_range(), line)
            });
            rows.for_each(|y| _ = painter.hline(whole.x_range(), grid.area_of([0, y]).top(), line));
        }
        for at in grid.cells_in(tilemap.bounds, shown).take_while(|_| self.shows_blocking) {
            let tiles = tilemap.ground([0.0; 2]).filter_map(|(layer, _)| tilemap.get(layer, at));
            paint_blocking(
                painter,
                grid.area_of(at),
                tiles.fold(0, |all, it| all | it.blocks()),
                true,
            );
        }
        painter.rect_stroke(whole, 0, Stroke::new(1.0, style::DIM), StrokeKind::Outside);
    }
}

/// Marks the sides of a tile that block. If `fills`, one that blocks on all is tinted instead.
pub fn paint_blocking(painter: &Painter, area: Rect, sides: u8, fills: bool) {
    if sides == ALL_SIDES && fills {
        painter.rect_filled(area, 0, style::ERROR.gamma_multiply(0.5));
        return;
    }
    let (area, line) = (area.shrink(0.75), Stroke::new(1.5, style::ERROR));
    let edges = [
        [area.left_top(), area.right_top()],
        [area.left_bottom(), area.right_bottom()],
        [area.left_top(), area.left_bottom()],
        [area.right_top(), area.right_bottom()],
    ];
    for side in (0..4).filter(|side| sides >> side & 1 == 1) {
        painter.line_segment(edges[side], line);
    }
}

//! Which part of a stage is in view.

use egui::emath::TSTransform;
use egui::{Pos2, Rect, Vec2, vec2};

use crate::base::Region;
use crate::base::vectors::{Vector, minus, plus, times};
use crate::tools::stage::{Stage, Subject};

const ZOOMS: [f64; 2] = [0.005, 64.0];
/// The view zooms out no further than shows this many tiles, since each is drawn by itself.
const MOST_TILES: f64 = 200_000.0;
/// The points that fitting leaves free on each side.
const MARGIN: f32 = 28.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    center: Vector,
    /// Points to a game pixel.
    pub zoom: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub struct View {
    pub area: Rect,
    pub camera: Camera,
}

fn vector(way: Vec2) -> Vector {
    [way.x.into(), way.y.into()]
}

fn allowed(zoom: f64, stage: &Stage, area: Rect) -> f64 {
    let tilemaps = stage.items.iter().filter_map(|item| item.transform.tilemap.as_deref());
    let large = tilemaps.filter(|tilemap| tilemap.tile_count() as f64 > MOST_TILES);
    let densities =
        large.map(|it| it.layers().len() as f64 / it.tileset.size[0] / it.tileset.size[1]);
    let least = (f64::from(area.area()) * densities.sum::<f64>() / MOST_TILES).sqrt();
    zoom.max(least).clamp(ZOOMS[0], ZOOMS[1])
}

impl View {
    /// Shows one game pixel as one point, with `[0, 0]` at the top left.
    pub fn plain(area: Rect) -> Self {
        Self { area, camera: Camera { center: vector(area.size() / 2.0), zoom: 1.0 } }
    }

    /// `view` leads to the window from pixels that count from `origin`.
    pub fn through(area: Rect, view: TSTransform, origin: Vector) -> Self {
        let center = plus(origin, vector((view.inverse() * area.center()).to_vec2()));
        Self { area, camera: Camera { center, zoom: view.scaling.into() } }
    }

    pub fn fitting(stage: &Stage, area: Rect) -> Self {
        let Region { mut width, mut height, .. } = stage.extent();
        let [screen_width, screen_height] = stage.layout.catalog.screen.size.map(f64::from);
        match stage.subject {
            // There must be room to add to them.
            Subject::Map => (width, height) = (width + screen_width, height + screen_height),
            Subject::Kind(_) => (width, height) = (2.0 * width.max(32.0), 2.0 * height.max(32.0)),
            _ => {}
        }
        let room = vector((area.size() - Vec2::splat(2.0 * MARGIN)).max(vec2(1.0, 1.0)));
        let zoom = (room[0] / width).min(room[1] / height);
        let is_whole = stage.layout.catalog.screen.is_pixel_art && zoom.floor() > 0.85 * zoom;
        let zoom = allowed(if is_whole { zoom.floor() } else { zoom }, stage, area);
        Self { area, camera: Camera { center: stage.extent().center(), zoom } }
    }

    pub fn to_screen(self, point: Vector) -> Pos2 {
        let way = times(minus(point, self.camera.center), self.camera.zoom);
        self.area.center() + Vec2::from(way.map(|along| along.clamp(-1e6, 1e6) as f32))
    }

    pub fn to_world(self, point: Pos2) -> Vector {
        plus(
            self.camera.center,
            times(vector(point - self.area.center()), self.camera.zoom.recip()),
        )
    }

    pub fn rect(self, Region { x, y, width, height }: Region) -> Rect {
        Rect { min: self.to_screen([x, y]), max: self.to_screen([x + width, y + height]) }
    }

    pub fn region(self, rect: Rect) -> Region {
        let size = times(vector(rect.size()), self.camera.zoom.recip());
        Region::around(self.to_world(rect.center()), size)
    }

    /// So many points, in game pixels.
    pub fn length(self, points: f32) -> f64 {
        f64::from(points) / self.camera.zoom
    }

    pub fn pan(&mut self, by: Vec2) {
        self.camera.center = self.to_world(self.area.center() - by);
    }

    /// What is at `about` stays there.
    pub fn zoom(&mut self, factor: f32, about: Pos2, stage: &Stage) {
        let point = self.to_world(about);
        self.camera.zoom = allowed(self.camera.zoom * f64::from(factor), stage, self.area);
        self.camera.center = plus(self.camera.center, minus(point, self.to_world(about)));
    }
}

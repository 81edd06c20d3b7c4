//! Draws a world with the game's own painter, and keeps the meshes until something changes.

use std::rc::Rc;

use egui::{Id, LayerId, Order, Shape};

use super::View;
use crate::base::Region;
use crate::platform::window::Viewport;
use crate::platform::window::toolkit::KeptPainter;
use crate::world::World;

#[derive(Default)]
pub struct Picture {
    painter: KeptPainter,
    /// What the meshes show, through which view, and with how many real pixels to a point.
    shown: Option<(Rc<World>, View, f32)>,
    meshes: Vec<Shape>,
}

impl Picture {
    /// It leaves out the game's background.
    pub fn paint(&mut self, target: &egui::Painter, world: &Rc<World>, view: View) {
        let scale = target.pixels_per_point();
        let is_same = |old: &(Rc<World>, View, f32)| {
            Rc::ptr_eq(&old.0, world) && (old.1, old.2) == (view, scale)
        };
        if !self.shown.as_ref().is_some_and(is_same) && view.area.is_positive() {
            self.shown = Some((world.clone(), view, scale));
            self.draw(target.ctx(), world, view);
        }
        target.with_clip_rect(view.area).extend(self.meshes.iter().cloned());
    }

    fn draw(&mut self, context: &egui::Context, world: &World, view: View) {
        let (seen, pixels) = (view.region(view.area), f64::from(context.pixels_per_point()));
        // Pixel art is put on whole pixels, so the drawing must start at one.
        let (x, y) = (seen.x.floor(), seen.y.floor());
        let drawn = Region { x, y, width: seen.width + 2.0, height: seen.height + 2.0 };
        let scale = view.camera.zoom * pixels;
        let [x, y] = [x - seen.x, y - seen.y].map(|along| (along * scale).round());
        let viewport = Viewport {
            window: [seen.width * scale, seen.height * scale],
            area: Region { x, y, ..drawn.scaled(scale, scale) },
            scale,
            is_pixel_art: world.catalog.screen.is_pixel_art,
        };
        let layer = LayerId::new(Order::Background, Id::unique("picture of a stage"));
        let painter = self.painter.on(&egui::Painter::new(context.clone(), layer, view.area));
        // This frees textures, so it comes before the meshes that are kept.
        painter.end_frame();
        painter.draw(&world.view().drawing_of(drawn), viewport);
        let painted = context.graphics_mut(|layers| std::mem::take(layers.entry(layer)));
        let shapes = painted.all_entries().map(|clipped| clipped.shape.clone());
        self.meshes = shapes.filter(|shape| matches!(shape, Shape::Mesh(_))).collect();
    }
}

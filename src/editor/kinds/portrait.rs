//! The picture of a kind, as the game would draw one of its objects.

use std::rc::Rc;
use std::sync::Arc;

use egui::emath::GuiRounding;
use egui::{Align2, Ui, Vec2};

use crate::editor::scenes::{Picture, View};
use crate::editor::style;
use crate::tools::stage::gallery;
use crate::world::{Catalog, World};

const SIDE: f32 = 76.0;

#[derive(Default)]
pub struct Portrait {
    /// The kind, a world with one object of it, and whether that has anything to draw.
    shown: Option<(String, Rc<World>, bool)>,
    picture: Picture,
}

impl Portrait {
    pub fn show(&mut self, ui: &mut Ui, kind: &str, catalog: &Arc<Catalog>) {
        self.shown.take_if(|(old, world, _)| old != kind || !Arc::ptr_eq(&world.catalog, catalog));
        let (_, world, is_drawn) = self.shown.get_or_insert_with(|| {
            let side = f64::from(SIDE);
            let (world, are_drawn) = gallery(catalog, &[(kind, [side / 2.0; 2])], side - 10.0);
            (kind.into(), Rc::new(world), are_drawn[0])
        });
        let area = ui.allocate_space(Vec2::splat(SIDE)).1.round_to_pixels(ui.pixels_per_point());
        let background = style::paint(catalog.screen.background).to_opaque();
        style::paint_outlined(ui.painter(), area, 4, background, style::LINE);
        if !*is_drawn {
            let font = style::font(12.0, false);
            ui.painter().text(area.center(), Align2::CENTER_CENTER, "Not drawn", font, style::DIM);
        }
        self.picture.paint(ui.painter(), world, View::plain(area));
    }
}

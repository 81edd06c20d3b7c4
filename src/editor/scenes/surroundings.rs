//! What lies round and behind a tilemap in the game, for the tile painter to show.

use std::rc::Rc;
use std::sync::Arc;

use egui::Painter;
use egui::emath::TSTransform;

use super::{Picture, View};
use crate::base::vectors::Vector;
use crate::editor::{Command, Project};
use crate::tools::stage::{Layout, Stage};
use crate::world::Catalog;

#[derive(Default)]
pub struct Surroundings {
    /// The version of the files, and the tilemap, that the stage is for.
    made_for: Option<(Arc<Catalog>, String)>,
    /// With the tilemap's corner.
    stage: Option<(Stage, Vector)>,
    picture: Picture,
}

impl Surroundings {
    pub fn refresh(&mut self, project: &Project, tilemap: &str) {
        let catalog = &project.analysis.catalog;
        if self.made_for.as_ref().is_some_and(|it| Arc::ptr_eq(&it.0, catalog) && it.1 == tilemap) {
            return;
        }
        self.made_for = Some((catalog.clone(), tilemap.into()));
        let layout = Layout::read(&project.workspace, &project.analysis);
        self.stage =
            layout.and_then(|it| Stage::around(Rc::new(it), tilemap, project.game.as_ref()));
    }

    /// What opens the tilemap's place on the Scenes page, if it has one.
    pub fn opening(&self) -> Option<Command> {
        Some(Command::show(&self.stage.as_ref()?.0.own_list().ok()?.keys()))
    }

    /// `view` leads from the tilemap's pixels to the window. Returns whether the tilemap has a place.
    pub fn paint(&mut self, painter: &Painter, view: TSTransform) -> bool {
        let Some((stage, corner)) = &self.stage else { return false };
        self.picture.paint(
            painter,
            &stage.world,
            View::through(painter.clip_rect(), view, *corner),
        );
        true
    }
}

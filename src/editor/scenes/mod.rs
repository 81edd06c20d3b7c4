//! The Scenes page: scenes, locations, the map and the children of kinds, laid out by pointer.

mod actions;
mod camera;
mod gestures;
mod inspector;
mod object_list;
mod overlay;
mod palette;
mod picture;
mod place_list;
mod prompt;
mod surroundings;
mod view;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use egui::style::ScrollStyle;
use egui::{Context, Event, Frame, Panel, Rect, Ui};

use super::widgets::{LINE_HEIGHT, broken_file};
use super::{Command, Commands, GAME_FILE, Model, Page, forms, style};
use crate::base::vectors::Vector;
use crate::tools::edit::List;
use crate::tools::stage::{Address, Change, Hidden, Layout, Selection, Stage, Subject};
use camera::Camera;
pub use camera::View;
use gestures::{Gesture, Placing};
use object_list::ObjectList;
use palette::Palette;
pub use picture::Picture;
use prompt::Prompt;
pub use surroundings::Surroundings;

#[derive(Default)]
pub struct Scenes {
    /// What is to be shown. With none, that is where the game starts.
    subject: Option<Subject>,
    /// As the files were when the page was last shown.
    stage: Option<Rc<Stage>>,
    /// The stage as it would be if the gesture ended now.
    preview: Option<(Vec<Change>, Rc<Stage>)>,
    selection: Selection,
    hidden: Hidden,
    gesture: Gesture,
    placing: Option<Placing>,
    prompt: Option<Prompt>,
    /// The point of the last click with either button.
    clicked: Vector,
    cameras: BTreeMap<Subject, Camera>,
    /// Where the view was in the last frame.
    area: Option<Rect>,
    options: Options,
    picture: Picture,
    palette: Palette,
    objects: ObjectList,
    /// What the list of places last scrolled to.
    listed: Option<Subject>,
    /// For the keys, which need the pointer and the clipboard.
    context: Option<Context>,
}

struct Options {
    snaps: bool,
    /// With none, the grid is that of the tiles.
    step: Option<f64>,
    shows_colliders: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { snaps: true, step: None, shows_colliders: true }
    }
}

impl Scenes {
    fn open(&mut self, subject: Subject) {
        self.subject = Some(subject);
        self.selection.clear();
        (self.placing, self.hidden, self.stage) = Default::default();
    }

    /// Reads the files again if they have changed. Gives nothing while `game.json` is not JSON.
    fn refresh(&mut self, Model { project, .. }: Model) -> Option<Rc<Stage>> {
        let old = self.stage.take();
        let old = old.filter(|it| Arc::ptr_eq(&it.layout.catalog, &project.analysis.catalog));
        if old.as_ref().is_some_and(|stage| Some(&stage.subject) == self.subject.as_ref()) {
            self.stage = old;
            return self.stage.clone();
        }
        let layout = match old {
            Some(stage) => stage.layout.clone(),
            None => Rc::new(Layout::read(&project.workspace, &project.analysis)?),
        };
        let subject = self.subject.take().filter(|subject| layout.has(subject));
        let subject = self.subject.insert(subject.unwrap_or_else(|| layout.first_subject()));
        let stage = Stage::new(layout, subject.clone(), project.game.as_ref());
        let stage = Rc::new(stage.without(&self.hidden));
        let present = Selection::from_iter(stage.items.iter().map(|it| it.entry.address.clone()));
        self.selection.retain(|address| present.contains(address));
        (self.gesture, self.preview) = (Gesture::None, None);
        self.placing = self.placing.take().and_then(|old| old.again(&stage));
        Some(self.stage.insert(stage).clone())
    }

    /// Where a point of the world was in the last frame.
    #[cfg(test)]
    pub fn on_screen(&self, point: Vector) -> egui::Pos2 {
        self.view(self.stage.as_ref().unwrap()).unwrap().to_screen(point)
    }
}

impl Page for Scenes {
    fn title(&self) -> &'static str {
        "Scenes"
    }

    fn show_side(&mut self, ui: &mut Ui, model: Model, commands: &mut Commands) {
        let Some(stage) = self.refresh(model) else { return };
        // Any narrower, and the form cuts off the numbers of a position.
        ui.set_min_width(236.0);
        let height = ui.available_height();
        // A list that is cut off must show that there is more.
        ui.spacing_mut().scroll = ScrollStyle::thin();
        let is_kind = matches!(stage.subject, Subject::Kind(_));
        let rows = stage.layout.places().count() + if is_kind { 7 } else { 5 };
        let (places, whole) = (Panel::top("places").frame(Frame::NONE), rows as f32 * LINE_HEIGHT);
        let places = match whole > 0.32 * height {
            true => (places.resizable(true).default_size(0.32 * height))
                .size_range(60.0..=whole.min(0.6 * height).max(60.0)),
            false => places.resizable(false).exact_size(whole),
        };
        places.show(ui, |ui| self.show_places(ui, &stage, model, commands));
        let objects = Panel::top("placed objects").frame(Frame::NONE).resizable(true);
        let objects =
            objects.default_size(0.23 * height).size_range(60.0..=(0.5 * height).max(60.0));
        objects.show(ui, |ui| self.show_objects(ui, &stage, model, commands));
        self.show_inspector(ui, &stage, model, commands);
    }

    fn show_middle(&mut self, ui: &mut Ui, model: Model, commands: &mut Commands) {
        self.context = Some(ui.ctx().clone());
        let Some(stage) = self.refresh(model) else {
            return broken_file(ui, "the file is not valid JSON", GAME_FILE);
        };
        let palette = Panel::top("kinds to place").frame(style::panel()).resizable(false);
        palette.show(ui, |ui| self.palette.show(ui, &stage, &mut self.placing, model, commands));
        self.show_view(ui, &stage, model, commands);
        self.show_prompt(ui.ctx(), &stage, model, commands);
    }

    fn show_tools(&mut self, ui: &mut Ui, model: Model, _: &mut Commands) {
        if let Some(stage) = self.refresh(model) {
            self.show_view_tools(ui, &stage);
        }
    }

    fn shortcut(&mut self, event: &Event, model: Model) -> Option<Command> {
        let stage = self.refresh(model).filter(|_| self.prompt.is_none())?;
        let action = actions::Action::of(event)?;
        Some(self.act(action, &stage, model))
    }

    fn turn_to(&mut self, at: &[String], model: Model) -> bool {
        let keys = Vec::from_iter(at.iter().map(String::as_str));
        let Some((list, index)) = List::containing(&keys) else {
            let shown = self.stage.as_ref().and_then(|stage| stage.subject_item());
            return matches!(keys[..], ["objects", kind, "markers", ..] if shown.is_some_and(|it| it.entry.kind == kind));
        };
        let Some(stage) = self.refresh(model) else { return false };
        let address = index.map(|index| Address::Entry(list.clone(), index));
        let is_here = address.as_ref().is_some_and(|it| stage.find(it).is_some())
            || stage.lists().contains(&list)
            || (list == List::Locations && stage.subject == Subject::Map);
        if !is_here {
            self.open(match (&list, index) {
                (List::Always, _) => Subject::Always,
                (List::Scenes, index) => Subject::Scene(index.unwrap_or(0)),
                (List::Locations | List::Map, _) => Subject::Map,
                (List::Contents(kind), _) => stage.layout.subject_for(kind),
            });
        }
        self.selection = address.into_iter().collect();
        self.context.iter().for_each(|context| forms::reveal(context, at));
        true
    }
}

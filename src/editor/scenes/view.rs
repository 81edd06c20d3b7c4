//! The middle of the page, and its buttons in the toolbar.

use std::rc::Rc;

use egui::emath::GuiRounding;
use egui::{Align2, Button, DragValue, Pos2, Response, Sense, Ui, vec2};

use super::overlay::Overlay;
use super::{Gesture, Scenes, View};
use crate::base::words::{count, listed};
use crate::editor::pointing::{Motion, wheel_motions};
use crate::editor::widgets::tool;
use crate::editor::{Commands, Model, style};
use crate::tools::stage::{Snap, Stage, Subject};

impl Scenes {
    /// Gives nothing until the view has been shown.
    pub(super) fn view(&self, stage: &Stage) -> Option<View> {
        let area = self.area?;
        let camera = self.cameras.get(&stage.subject);
        Some(camera.map_or_else(|| View::fitting(stage, area), |&camera| View { area, camera }))
    }

    /// The grid, whether or not things snap to it.
    pub(super) fn grid(&self, stage: &Stage) -> Snap {
        let (corner, step) = stage.natural_grid();
        let reach = self.view(stage).map_or(0.0, |view| view.length(12.0));
        Snap { corner, step: self.options.step.unwrap_or(step), reach }
    }

    pub(super) fn show_view(
        &mut self,
        ui: &mut Ui,
        stage: &Rc<Stage>,
        model: Model,
        commands: &mut Commands,
    ) {
        let area = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        self.area = Some(area);
        let Some(mut view) = self.view(stage) else { return };
        let (response, before) = (ui.allocate_rect(area, Sense::CLICK | Sense::DRAG), view);
        turn_wheel(&response, &mut view, stage);
        commands.extend(self.interact(&response, &mut view, stage, model));
        // Until it is moved, the view goes on fitting the window. It must not slide while things are dragged.
        if view != before || response.is_pointer_button_down_on() {
            self.cameras.insert(stage.subject.clone(), view.camera);
        }

        let shown = self.preview.as_ref().map_or(stage, |(_, preview)| preview).clone();
        let overlay = Overlay { painter: ui.painter_at(area), view, stage: &shown };
        overlay.paint_background();
        self.picture.paint(&overlay.painter, &shown.world, view);
        overlay.paint_edges();
        let is_idle = matches!(self.gesture, Gesture::None) && self.placing.is_none();
        if self.preview.is_some() && self.options.snaps {
            overlay.paint_grid(self.grid(stage));
        }
        if self.options.shows_colliders && stage.subject != Subject::Map {
            overlay.paint_colliders();
        }
        overlay.paint_pins();
        overlay.paint_selection(&self.selection);
        if let Some(pointer) = response.hover_pos().filter(|_| is_idle) {
            overlay.paint_hover(pointer, &self.selection);
        }
        if let (Gesture::Box { start, .. }, Some(end)) = (&self.gesture, ui.pointer_latest_pos()) {
            overlay.paint_box(*start, end);
        }
        let notes = Vec::from_iter(shared_kind(stage).into_iter().chain(hidden_objects(stage)));
        if !notes.is_empty() {
            overlay.paint_label(
                area.right_top() + vec2(-8.0, 6.0),
                Align2::RIGHT_TOP,
                &notes.join("\n"),
                style::WARNING,
            );
        }
        let status = self.status(stage, response.hover_pos().map(|it| view.to_world(it)));
        overlay.paint_label(
            area.left_bottom() + vec2(8.0, -8.0),
            Align2::LEFT_BOTTOM,
            &status,
            style::DIM,
        );
    }

    /// The values that a gesture is about to write, or else what can be done.
    fn status(&self, stage: &Stage, pointer: Option<[f64; 2]>) -> String {
        let changes = self.preview.iter().flat_map(|(changes, _)| changes);
        let first = changes.clone().next().map(|change| &change.address);
        let values = changes.filter(|change| Some(&change.address) == first);
        let values = values.map(ToString::to_string);
        let at = pointer.map(|[x, y]| format!("{}, {}", x.floor(), y.floor()));
        let hint = match (&self.placing, &stage.subject) {
            (Some(placing), _) if !placing.is_dragged => {
                "Click to place one. Right-click or Escape stops"
            }
            _ if self.preview.is_some() => "Ctrl turns snapping on or off",
            (_, Subject::Map) => {
                "Click an empty place to add a location. Double-click one to open it"
            }
            _ => "Drag a kind here to place it. Right-drag pans, and the wheel zooms",
        };
        let parts = values.chain(at.filter(|_| first.is_none())).chain([hint.into()]);
        Vec::from_iter(parts).join("     ")
    }

    /// Adds the buttons from right to left.
    pub(super) fn show_view_tools(&mut self, ui: &mut Ui, stage: &Stage) {
        let Some(mut view) = self.view(stage) else { return };
        ui.separator();
        if tool(ui, "Fit", "Bring it all into view (F)", true) {
            self.cameras.remove(&stage.subject);
        }
        let label = Button::new(format!("{:.0}%", 100.0 * view.camera.zoom)).frame(false);
        if ui.add(label.min_size(vec2(36.0, 0.0))).on_hover_text("Zoom to 100%").clicked() {
            view.zoom(view.camera.zoom.recip() as f32, view.area.center(), stage);
            self.cameras.insert(stage.subject.clone(), view.camera);
        }
        ui.separator();
        let mut step = self.grid(stage).step;
        let size = DragValue::new(&mut step).range(1.0..=1024.0).max_decimals(0).speed(0.2);
        if ui.add(size).on_hover_text("The size of the grid, in game pixels").changed() {
            self.options.step = Some(step.round());
        }
        ui.checkbox(&mut self.options.snaps, "Snap")
            .on_hover_text("Snap edges to the grid, and turns to 15°");
        ui.checkbox(&mut self.options.shows_colliders, "Colliders")
            .on_hover_text("Outline each collider");
    }
}

fn turn_wheel(response: &Response, view: &mut View, stage: &Stage) {
    let Some(pointer): Option<Pos2> = response.hover_pos() else { return };
    for motion in wheel_motions(&response.ctx) {
        match motion {
            Motion::Pan(by) => view.pan(by),
            Motion::Zoom(factor) => view.zoom(factor, pointer, stage),
        }
    }
}

fn hidden_objects(stage: &Stage) -> Option<String> {
    let hidden = stage.hidden_count();
    (hidden > 0).then(|| format!("{} hidden. Shift+H shows all", count(hidden, "object")))
}

/// Says so if what is placed here is also placed somewhere else.
fn shared_kind(stage: &Stage) -> Option<String> {
    let own = &stage.subject_item()?.entry;
    let places = stage.layout.places().map(|(_, entry)| entry);
    let others = places.filter(|it| it.kind == own.kind && it.address != own.address);
    let others = Vec::from_iter(others.map(|entry| entry.title()));
    let names = listed(others.iter().copied()).replace('`', "");
    (!others.is_empty())
        .then(|| format!("The objects of this kind, {}, are also in {names}", own.kind))
}

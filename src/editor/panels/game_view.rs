//! The hole in the interface through which the game shows, and choosing an object in it.

use egui::{Align2, Frame, Pos2, Rect, Stroke, StrokeKind, TopBottomPanel, Ui, vec2};

use crate::base::{Id, ObjectId};
use crate::content::format::GraphKind;
use crate::editor::{Editor, style};
use crate::lang::vm::watch::Instance;
use crate::tools::debug::{Focus, can_run};
use crate::world::{Presence, Shape, World};

/// The frontmost object at a point, and of those that have graphs if any has; or the cell there.
fn instance_at(world: &World, point: [f64; 2]) -> Option<Instance> {
    let in_play = |has_logic: bool| {
        world.objects.matching(|object| {
            let is_wanted = !world.catalog.kinds[object.kind].components.is_empty()
                || object.transform.shape == Shape::Grid;
            object.presence != Presence::Away
                && object.transform.shows()
                && (is_wanted || !has_logic)
        })
    };
    let hit = |has_logic| world.hit(point, in_play(has_logic).into_iter());
    let object = hit(true).or_else(|| hit(false))?;
    let area = area_of(world, Instance::Object(object))?;
    if world.objects.get(object)?.transform.shape != Shape::Grid {
        return Some(Instance::Object(object));
    }
    let share = (Pos2::from(point.map(|along| along as f32)) - area.min) / area.size();
    let size = world.grid.shape.size;
    Some(Instance::Cell(
        [0, 1].map(|axis| {
            ((share[axis] * size[axis] as f32) as u32).min(size[axis].saturating_sub(1))
        }),
    ))
}

fn has_logic(world: &World, id: ObjectId) -> bool {
    world
        .objects
        .get(id)
        .is_some_and(|object| !world.catalog.kinds[object.kind].components.is_empty())
}

/// Where on the game's screen it is.
fn area_of(world: &World, instance: Instance) -> Option<Rect> {
    let of_object = |id: ObjectId| {
        let size = world
            .objects
            .get(id)
            .filter(|it| it.presence != Presence::Away)?
            .transform
            .scaled_size([0.0; 2]);
        let [middle, size] =
            [world.position_on_screen(id)?, size].map(|pair| pair.map(|along| along as f32));
        Some(Rect::from_center_size(middle.into(), size.into()))
    };
    match instance {
        Instance::Object(id) => of_object(id),
        Instance::Cell([x, y]) => {
            let grid = of_object(
                *world.objects.matching(|it| it.transform.shape == Shape::Grid).first()?,
            )?;
            let cell =
                grid.size() / egui::Vec2::from(world.grid.shape.size.map(|side| side as f32));
            Some(Rect::from_min_size(grid.min + cell * vec2(x as f32, y as f32), cell))
        }
    }
}

impl Editor {
    pub(super) fn game_view(&mut self, ui: &mut Ui) {
        let screen =
            self.session.debugger.as_ref().map_or([4, 3], |it| it.world().catalog.screen.size);
        let screen = egui::Vec2::from(screen.map(|side| side as f32));
        let height =
            (ui.available_width() * screen.y / screen.x).min(0.7 * ui.available_height()).round();
        TopBottomPanel::top("game view").frame(Frame::NONE).exact_height(height).show_inside(
            ui,
            |ui| {
                let area = ui.max_rect();
                self.game_area = area;
                let painter = ui.painter_at(area);
                let Some(debugger) = &self.session.debugger else {
                    painter.rect_filled(area, 0, style::PANEL);
                    let words = "The game starts once its errors\nare mended and saved";
                    painter.text(
                        area.center(),
                        Align2::CENTER_CENTER,
                        words,
                        style::font(13.0, false),
                        style::DIM,
                    );
                    return;
                };
                let stop = debugger.stop().map(|stop| &stop.halt);
                let running = stop.and_then(|halt| halt.instance());
                let viewport = self.viewport(ui.ctx());
                let to_view = |point: Pos2| {
                    let point = viewport.to_window([point.x.into(), point.y.into()]);
                    Pos2::from(point.map(|along| along as f32)) / ui.ctx().pixels_per_point()
                };
                for (instance, color) in
                    [(debugger.focus().instance, style::ACCENT), (running, style::LIVE)]
                {
                    let own = instance.and_then(|instance| area_of(debugger.world(), instance));
                    if let Some(own) = own.filter(|own| own.is_positive() || own.min != Pos2::ZERO)
                    {
                        let own = Rect::from_min_max(to_view(own.min), to_view(own.max));
                        painter.rect_stroke(
                            own.expand(2.0),
                            3,
                            Stroke::new(1.5, color),
                            StrokeKind::Outside,
                        );
                    }
                }
                if self.game_has_keys {
                    painter.rect_stroke(
                        area,
                        0,
                        Stroke::new(2.0, style::ACCENT),
                        StrokeKind::Inside,
                    );
                }
            },
        );
    }

    /// Chooses what is at a point of the game. Says whether the game is to hear the click too.
    pub(in crate::editor) fn click_game(&mut self, point: [f64; 2]) -> bool {
        let Some(debugger) = &self.session.debugger else { return false };
        let is_running = debugger.is_running();
        match instance_at(debugger.world(), point) {
            // Painting cells would otherwise leave an element's graph dark, but for one cell.
            Some(Instance::Cell(_)) | None if is_running => {}
            Some(Instance::Object(id)) if is_running && !has_logic(debugger.world(), id) => {}
            instance => self.choose(instance, !is_running),
        }
        is_running
    }

    /// `opens_graph` opens one of its graphs, unless one is open.
    pub(super) fn choose(&mut self, instance: Option<Instance>, opens_graph: bool) {
        let Some(debugger) = &mut self.session.debugger else { return };
        debugger.look_at(Focus { instance, ..debugger.focus().clone() });
        let (world, graphs) = (debugger.world(), &debugger.program().graphs);
        let open = debugger.activity().map(|(_, activity)| activity.graph);
        let own = match instance.filter(|_| opens_graph) {
            Some(Instance::Object(id))
                if !open.is_some_and(|open| can_run(debugger.game(), world, id, open)) =>
            {
                let first = world
                    .objects
                    .get(id)
                    .and_then(|it| world.catalog.kinds[it.kind].components.first());
                first.map(|graph| (GraphKind::Component, graphs[graph.index()].name.clone()))
            }
            Some(Instance::Cell(at)) => Some((
                GraphKind::Element,
                world.catalog.element_name(world.grid.read(Some(at)).element()),
            )),
            _ => None,
        };
        if let Some(path) = own
            .and_then(|(kind, name)| self.project.analysis.path_of(kind, &name))
            .map(String::from)
        {
            self.open_file(&path);
        }
    }
}

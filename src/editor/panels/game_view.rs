//! The gap in the interface through which the game shows, and the input that the game gets.

use egui::{
    Align2, Context, Frame, Order, Pos2, Rect, Stroke, StrokeKind, TopBottomPanel, Ui, vec2,
};
use macroquad::input::{KeyCode, is_key_down};

use crate::base::{KindId, ObjectId, Region};
use crate::editor::{Command, Commands, style};
use crate::lang::vm::watch::Instance;
use crate::platform::window::Viewport;
use crate::tools::debug::Debugger;
use crate::world::{Input, Presence, Shape, World};

/// The grid cell or the frontmost object at a point. Objects with components are preferred.
fn instance_at(world: &World, point: [f64; 2]) -> Option<Instance> {
    let hit = |needs_logic: bool| {
        let candidates = world.objects.matching(|object| {
            let is_wanted = has_logic(world, object.kind) || object.transform.shape == Shape::Grid;
            object.presence != Presence::Away
                && object.transform.shows()
                && (is_wanted || !needs_logic)
        });
        world.view().hit(point, candidates.into_iter())
    };
    let object = hit(true).or_else(|| hit(false))?;
    let area = area_of(world, Instance::Object(object))?;
    if world.objects.get(object)?.transform.shape != Shape::Grid {
        return Some(Instance::Object(object));
    }
    let share = (Pos2::from(point.map(|along| along as f32)) - area.min) / area.size();
    let size = world.grid.shape.size;
    let cell = |at: usize| ((share[at] * size[at] as f32) as u32).min(size[at].saturating_sub(1));
    Some(Instance::Cell([0, 1].map(cell)))
}

pub fn has_logic(world: &World, kind: KindId) -> bool {
    !world.catalog.kinds[kind].components.is_empty()
}

/// Where on the game's screen it is.
fn area_of(world: &World, instance: Instance) -> Option<Rect> {
    let of_object = |id: ObjectId| {
        world.objects.get(id).filter(|it| it.presence != Presence::Away)?;
        let Region { x, y, width, height } = world.view().area_on_screen(id)?;
        let [corner, size] = [[x, y], [width, height]].map(|pair| pair.map(|along| along as f32));
        Some(Rect::from_min_size(corner.into(), size.into()))
    };
    match instance {
        Instance::Object(id) => of_object(id),
        Instance::Cell([x, y]) => {
            let grids = world.objects.matching(|it| it.transform.shape == Shape::Grid);
            let grid = of_object(*grids.first()?)?;
            let cell =
                grid.size() / egui::Vec2::from(world.grid.shape.size.map(|side| side as f32));
            Some(Rect::from_min_size(grid.min + cell * vec2(x as f32, y as f32), cell))
        }
    }
}

#[derive(Default)]
pub struct GameView {
    /// Where it was in the last frame.
    area: Option<Rect>,
    /// Whether the keyboard goes to the game.
    pub has_focus: bool,
}

impl GameView {
    pub fn show(&mut self, ui: &mut Ui, debugger: Option<&Debugger>) {
        let screen = debugger.map_or([4, 3], |it| it.world().catalog.screen.size);
        let [width, height] = screen.map(|side| side as f32);
        let height = (ui.available_width() * height / width).min(0.7 * ui.available_height());
        let panel = TopBottomPanel::top("game view").frame(Frame::NONE);
        panel.exact_height(height.round()).show_inside(ui, |ui| self.paint(ui, debugger));
    }

    fn paint(&mut self, ui: &Ui, debugger: Option<&Debugger>) {
        let area = *self.area.insert(ui.max_rect());
        let (painter, viewport) = (ui.painter_at(area), self.viewport(ui.ctx(), debugger));
        let Some(debugger) = debugger else {
            let text = "The game starts once you fix\nits errors and save";
            painter.rect_filled(area, 0, style::PANEL);
            let font = style::font(13.0, false);
            painter.text(area.center(), Align2::CENTER_CENTER, text, font, style::DIM);
            return;
        };
        let running = debugger.stop().and_then(|stop| stop.halt.instance());
        for (instance, color) in
            [(debugger.focus().instance, style::ACCENT), (running, style::LIVE)]
        {
            let own = instance.and_then(|instance| area_of(debugger.world(), instance));
            if let Some(own) = own.filter(|own| own.is_positive() || own.min != Pos2::ZERO) {
                let [min, max] = [own.min, own.max]
                    .map(|it| to_ui(ui.ctx(), viewport, [it.x.into(), it.y.into()]));
                let outline = Rect { min, max }.expand(2.0);
                painter.rect_stroke(outline, 3, Stroke::new(1.5, color), StrokeKind::Outside);
            }
        }
        if self.has_focus {
            painter.rect_stroke(area, 0, Stroke::new(2.0, style::ACCENT), StrokeKind::Inside);
        }
    }

    pub fn viewport(&self, context: &Context, debugger: Option<&Debugger>) -> Viewport {
        let area =
            self.area.filter(Rect::is_positive).unwrap_or(Rect::ZERO) * context.pixels_per_point();
        let [x, y, width, height] =
            [area.min.x, area.min.y, area.width(), area.height()].map(f64::from);
        let size = debugger.map(|debugger| debugger.world().catalog.screen);
        let window = context.screen_rect().size() * context.pixels_per_point();
        Viewport::at([window.x, window.y].map(f64::from), Region { x, y, width, height }, size)
    }

    /// The game gets the pointer while that is over it, and the keys from a click on it until a
    /// click elsewhere.
    pub fn forward(
        &mut self,
        input: Input,
        viewport: Viewport,
        context: &Context,
        has_dialog: bool,
        debugger: &mut Debugger,
        commands: &mut Commands,
    ) {
        let area = self.area.unwrap_or(Rect::NOTHING);
        let is_on_game = |position: [f64; 2]| {
            let point = to_ui(context, viewport, position);
            let is_uncovered =
                context.layer_id_at(point).is_none_or(|it| it.order == Order::Background);
            area.shrink(2.0).contains(point) && is_uncovered && !has_dialog
        };
        let is_shortcut = || {
            use KeyCode::{LeftControl, LeftSuper, RightControl, RightSuper};
            [LeftControl, RightControl, LeftSuper, RightSuper].into_iter().any(is_key_down)
        };
        let is_running = debugger.is_running();
        let is_dragging = self.has_focus && debugger.is_pointer_down();
        let is_for_game = match &input {
            &Input::PointerDown(position, _) => {
                self.has_focus = is_on_game(position);
                if self.has_focus {
                    context.memory_mut(|memory| memory.stop_text_input());
                    commands.extend(select_at(debugger.world(), position, is_running));
                } else {
                    debugger.release_all();
                }
                self.has_focus && is_running
            }
            &Input::PointerMove(position) => is_running && (is_dragging || is_on_game(position)),
            Input::PointerUp(..) | Input::PointerCancel => is_dragging,
            Input::Wheel(_) => {
                is_running && context.pointer_latest_pos().is_some_and(|it| area.contains(it))
            }
            Input::KeyDown(key) | Input::KeyUp(key) if is_function_key(&key.to_string()) => false,
            Input::KeyDown(key) => self.has_focus && !is_shortcut() && key.to_string() != "Control",
            Input::Picture(_) => true,
            _ => self.has_focus,
        };
        if is_for_game {
            debugger.receive(input);
        }
    }
}

/// Converts a point of the game's screen to egui's coordinates.
fn to_ui(context: &Context, viewport: Viewport, point: [f64; 2]) -> Pos2 {
    Pos2::from(viewport.to_window(point).map(|along| along as f32)) / context.pixels_per_point()
}

fn select_at(world: &World, point: [f64; 2], is_running: bool) -> Option<Command> {
    match instance_at(world, point) {
        // Otherwise painting cells would select one, and its graph would show only that cell's visits.
        Some(Instance::Cell(_)) | None if is_running => None,
        Some(Instance::Object(id)) if is_running && !has_logic(world, world.objects[id].kind) => {
            None
        }
        instance => Some(Command::SelectInstance(instance, !is_running)),
    }
}

fn is_function_key(name: &str) -> bool {
    name.strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok())
}

//! The running game's picture, and the input that the game gets.

use egui::emath::GuiRounding;
use egui::{Align2, Context, Frame, Order, Panel, Pos2, Rect, Stroke, StrokeKind, Ui, vec2};

use crate::base::{KindId, ObjectId};
use crate::editor::assets::pictures::rect;
use crate::editor::{Command, Commands, style};
use crate::lang::vm::watch::Instance;
use crate::platform::window::Viewport;
use crate::platform::window::toolkit::KeptPainter;
use crate::tools::debug::Debugger;
use crate::world::{DrawingOrder, Input, Presence, Shape, World};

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
        world.view().area_on_screen(id).map(rect)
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
    pub area: Option<Rect>,
    /// Where the game's screen lay in that, and the real pixels to a point.
    viewport: Option<(Viewport, f32)>,
    painter: KeptPainter,
    order: DrawingOrder,
    /// Whether the keyboard goes to the game.
    pub has_focus: bool,
}

impl GameView {
    pub fn show(&mut self, ui: &mut Ui, debugger: Option<&Debugger>) {
        let screen = debugger.map_or([4, 3], |it| it.world().catalog.screen.size);
        let [width, height] = screen.map(|side| side as f32);
        let height = (ui.available_width() * height / width).min(0.7 * ui.available_height());
        let panel = Panel::top("game view").frame(Frame::NONE);
        panel.exact_size(height.round()).show(ui, |ui| self.paint(ui, debugger));
    }

    fn paint(&mut self, ui: &Ui, debugger: Option<&Debugger>) {
        let area = ui.max_rect().intersect(ui.clip_rect()).round_to_pixels(ui.pixels_per_point());
        let mut painter = ui.painter().clone();
        painter.set_clip_rect(*self.area.insert(area));
        let Some(debugger) = debugger else {
            let text = "The game starts once you fix\nits errors and save";
            painter.rect_filled(area, 0, style::PANEL);
            let font = style::font(13.0, false);
            painter.text(area.center(), Align2::CENTER_CENTER, text, font, style::DIM);
            return;
        };
        self.paint_game(&painter, debugger.world());
        let running = debugger.stop().and_then(|stop| stop.halt.instance());
        for (instance, color) in
            [(debugger.focus().instance, style::ACCENT), (running, style::LIVE)]
        {
            let own = instance.and_then(|instance| area_of(debugger.world(), instance));
            if let Some(own) = own.filter(|own| own.is_positive() || own.min != Pos2::ZERO) {
                let [min, max] =
                    [own.min, own.max].map(|it| self.to_ui([it.x.into(), it.y.into()]));
                let outline = Rect { min, max }.expand(2.0);
                painter.rect_stroke(outline, 3, Stroke::new(1.5, color), StrokeKind::Outside);
            }
        }
        if self.has_focus {
            painter.rect_stroke(area, 0, Stroke::new(2.0, style::ACCENT), StrokeKind::Inside);
        }
    }

    fn paint_game(&mut self, target: &egui::Painter, world: &World) {
        let (screen, scale) = (world.catalog.screen, target.pixels_per_point());
        let size = (target.clip_rect().size() * scale).round().max(vec2(1.0, 1.0));
        // In a pane this small, scaling by whole numbers alone could leave most of it empty.
        let filling = Viewport::new([size.x.into(), size.y.into()], screen.size, false);
        let viewport = Viewport { is_pixel_art: screen.is_pixel_art, ..filling };
        self.viewport = Some((viewport, scale));
        let painter = self.painter.on(target);
        painter.draw(&world.view().drawing_after(&mut self.order), viewport);
        painter.end_frame();
    }

    /// Converts a point of the game's screen to egui's coordinates.
    fn to_ui(&self, point: [f64; 2]) -> Pos2 {
        let Some((area, (viewport, scale))) = self.area.zip(self.viewport) else {
            return Pos2::ZERO;
        };
        area.min + egui::Vec2::from(viewport.to_window(point).map(|along| along as f32)) / scale
    }

    pub fn to_game(&self, point: Pos2) -> [f64; 2] {
        let Some((area, (viewport, scale))) = self.area.zip(self.viewport) else { return [0.0; 2] };
        viewport.to_game(((point - area.min) * scale).into())
    }

    /// The game gets the pointer while that is over it, and the keys from a click on it until a
    /// click elsewhere.
    pub fn forward(
        &mut self,
        input: Input,
        context: &Context,
        has_dialog: bool,
        debugger: &mut Debugger,
        commands: &mut Commands,
    ) {
        let area = self.area.unwrap_or(Rect::NOTHING);
        let is_on_game = |position: [f64; 2]| {
            let point = self.to_ui(position);
            let is_uncovered =
                context.layer_id_at(point).is_none_or(|it| it.order == Order::Background);
            area.shrink(2.0).contains(point) && is_uncovered && !has_dialog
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
            Input::Picture(_) => true,
            _ => self.has_focus,
        };
        if is_for_game {
            debugger.receive(input);
        }
    }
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

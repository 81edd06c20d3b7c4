//! The editor's window: each frame's inputs, steps and drawing.

use std::time::Duration;

use egui::{Context, Order, Pos2};
use macroquad::input::{KeyCode, is_key_down, is_quit_requested, prevent_quit};
use macroquad::window::next_frame;

use super::project::PendingAction;
use super::{Editor, style};
use crate::base::Region;
use crate::platform::interrupt;
use crate::platform::window::{
    self, Clock, Events, Gui, Hearing, NoWindow, Painter, Pictures, Title, Viewport,
};
use crate::world::{DrawingOrder, Input};

/// With the game paused and the hands still, frames are drawn seldom, to spare a battery.
const DOZE_AFTER: Duration = Duration::from_secs(3);
const DOZE: Duration = Duration::from_millis(80);
const SIZE: [i32; 2] = [1440, 860];

/// Edits until the window is closed, and then ends the program. It comes back only if there is no window.
pub fn open(mut editor: Editor) -> NoWindow {
    let title = Title::new(&editor.title());
    window::open(title.first(), SIZE, async move {
        run(&mut editor, title).await;
        0
    })
}

async fn run(editor: &mut Editor, mut title: Title) {
    prevent_quit();
    interrupt::listen();
    let (mut gui, mut events, mut painter) = (Gui::new(), Events::new(), Painter::default());
    let (mut pictures, mut clock, context) = (Pictures::new(), Clock::new(), gui.context());
    let mut order = DrawingOrder::default();
    style::install(&context);
    while !editor.is_closing {
        clock.wait_for_step();
        if editor.is_at_rest() && gui.quiet_time() > DOZE_AFTER {
            std::thread::sleep(DOZE);
        }
        if is_quit_requested() {
            editor.ask_to(PendingAction::Close, &context);
        }
        if interrupt::take() {
            editor.interrupt(&context);
        }
        let viewport = editor.viewport(&context);
        for input in
            events.take(viewport, pictures.is_covering_game()).into_iter().chain(pictures.poll())
        {
            editor.pass_to_game(input, viewport, &context);
        }
        while clock.take_step() {
            editor.session.debugger.iter_mut().for_each(|debugger| debugger.tick());
        }
        editor.session.work();
        if std::mem::take(&mut editor.session.wants_picture) {
            pictures.choose();
        }
        if let Some(debugger) = &editor.session.debugger {
            painter.draw(&debugger.world().drawing_after(&mut order), viewport);
        }
        gui.hearing = match () {
            _ if pictures.is_covering_game() => Hearing::Nothing,
            _ if editor.game_has_keys => Hearing::Shortcuts,
            _ => Hearing::All,
        };
        gui.frame(|context| editor.show(context));
        pictures.draw();
        painter.end_frame();
        title.set(&editor.title());
        next_frame().await;
    }
}

impl Editor {
    fn is_at_rest(&self) -> bool {
        self.session.debugger.as_ref().is_none_or(|it| !it.is_running() && it.busy_at().is_none())
    }

    pub(super) fn viewport(&self, context: &Context) -> Viewport {
        let area = if self.game_area.is_positive() { self.game_area } else { egui::Rect::ZERO };
        let area = area * context.pixels_per_point();
        let [x, y, width, height] =
            [area.min.x, area.min.y, area.width(), area.height()].map(f64::from);
        let size = self.session.debugger.as_ref().map(|debugger| debugger.world().catalog.screen);
        let window = context.screen_rect().size() * context.pixels_per_point();
        Viewport::at([window.x, window.y].map(f64::from), Region { x, y, width, height }, size)
    }

    /// The game hears the pointer while that is on it, and the keys from a click on it until one elsewhere.
    fn pass_to_game(&mut self, input: Input, viewport: Viewport, context: &Context) {
        let is_on_game = |position: [f64; 2]| {
            let point = Pos2::from(viewport.to_window(position).map(|along| along as f32))
                / context.pixels_per_point();
            let is_bare =
                context.layer_id_at(point).is_none_or(|layer| layer.order == Order::Background);
            self.game_area.shrink(2.0).contains(point) && is_bare && self.dialog.is_none()
        };
        let is_shortcut = || {
            use KeyCode::{LeftControl, LeftSuper, RightControl, RightSuper};
            [LeftControl, RightControl, LeftSuper, RightSuper].into_iter().any(is_key_down)
        };
        let Some(debugger) = &self.session.debugger else { return };
        let is_dragging = self.game_has_keys && debugger.is_pointer_down();
        let is_for_game = match &input {
            &Input::PointerDown(position, _) => {
                self.game_has_keys = is_on_game(position);
                if self.game_has_keys {
                    context.memory_mut(|memory| memory.stop_text_input());
                    self.click_game(position)
                } else {
                    self.session.debugger.iter_mut().for_each(|debugger| debugger.let_go());
                    false
                }
            }
            &Input::PointerMove(position) => {
                debugger.is_running() && (is_dragging || is_on_game(position))
            }
            Input::PointerUp(..) | Input::PointerCancel => is_dragging,
            Input::Wheel(_) => {
                let pointer = context.pointer_latest_pos();
                debugger.is_running() && pointer.is_some_and(|point| self.game_area.contains(point))
            }
            Input::KeyDown(key) | Input::KeyUp(key) if is_function_key(&key.to_string()) => false,
            Input::KeyDown(key) => {
                self.game_has_keys && !is_shortcut() && key.to_string() != "Control"
            }
            Input::Picture(_) => true,
            _ => self.game_has_keys,
        };
        if let Some(debugger) = self.session.debugger.as_mut().filter(|_| is_for_game) {
            debugger.receive(input);
        }
    }
}

fn is_function_key(name: &str) -> bool {
    name.strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok())
}

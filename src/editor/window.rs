//! The editor's window: each frame's inputs, steps and drawing.

use std::time::Duration;

use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::window::next_frame;

use super::{Editor, PendingAction, style};
use crate::platform::interrupt;
use crate::platform::window::{
    self, Clock, EventFilter, Events, Gui, NoWindow, Painter, Pictures, Title,
};
use crate::world::DrawingOrder;

/// With the game paused and no input, frames are drawn less often, to save power.
const IDLE_AFTER: Duration = Duration::from_secs(3);
const IDLE_FRAME_TIME: Duration = Duration::from_millis(80);
const SIZE: [i32; 2] = [1440, 860];

/// Edits until the window is closed, and then ends the program. It returns only if there is no window.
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
    let (mut pictures, mut clock, context) = (Pictures::default(), Clock::new(), gui.context());
    let mut order = DrawingOrder::default();
    style::install(&context);
    while !editor.is_closing {
        clock.wait_for_step();
        if editor.session.is_idle() && gui.quiet_time() > IDLE_AFTER {
            std::thread::sleep(IDLE_FRAME_TIME);
        }
        if is_quit_requested() {
            editor.request(PendingAction::Close, &context);
        }
        if interrupt::take() {
            editor.interrupt(&context);
        }
        let viewport = editor.game_view.viewport(&context, editor.session.debugger.as_ref());
        for input in events
            .take(viewport, pictures.chooser.is_in_window())
            .into_iter()
            .chain(pictures.poll())
        {
            let Editor { game_view, session, dialog, commands, .. } = editor;
            if let Some(debugger) = &mut session.debugger {
                game_view.forward(input, viewport, &context, dialog.is_some(), debugger, commands);
            }
            editor.run_commands(&context);
        }
        while clock.take_step() {
            editor.session.debugger.iter_mut().for_each(|debugger| debugger.tick());
        }
        editor.session.work();
        if std::mem::take(&mut editor.session.wants_picture) {
            pictures.chooser.open();
        }
        if let Some(debugger) = &editor.session.debugger {
            painter.draw(&debugger.world().view().drawing_after(&mut order), viewport);
        }
        gui.filter = match () {
            _ if pictures.chooser.is_in_window() => EventFilter::Nothing,
            _ if editor.game_view.has_focus => EventFilter::Shortcuts,
            _ => EventFilter::All,
        };
        gui.frame(|context| editor.show(context));
        pictures.chooser.draw();
        painter.end_frame();
        title.set(&editor.title());
        next_frame().await;
    }
}

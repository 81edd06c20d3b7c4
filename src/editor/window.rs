//! The editor's window: each frame's inputs, steps and drawing.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Context, Event, Pos2, RawInput, Ui, ViewportCommand};

use super::event_queue::EventQueue;
use super::{Command, Editor, PendingAction, style};
use crate::platform::interrupt;
use crate::platform::window::toolkit::{self, GameInputs, is_function_key};
use crate::platform::window::{Clock, NoWindow, Pictures};
use crate::world::Input;

/// With the game paused and no input, frames are drawn less often, to save power.
const IDLE_AFTER: Duration = Duration::from_secs(3);
const IDLE_FRAME_TIME: Duration = Duration::from_millis(80);
/// No system says where a file is dropped, so that is taken from the pointer's next move, if it comes so soon.
const DROP_PATIENCE: Duration = Duration::from_millis(200);
const SIZE: [f32; 2] = [1440.0, 860.0];

/// Edits until the window is closed.
pub fn open(editor: Editor) -> Result<(), NoWindow> {
    let title = editor.title();
    toolkit::open(&title.clone(), SIZE, |context| {
        interrupt::listen();
        style::install(context);
        let (inputs, queue, pictures, dropped) = Default::default();
        let (clock, last_event) = (Clock::new(), Instant::now());
        Window { editor, title, inputs, queue, pictures, dropped, clock, last_event }
    })
}

struct Window {
    editor: Editor,
    title: String,
    inputs: GameInputs,
    queue: EventQueue,
    pictures: Pictures,
    /// With when the first of them came.
    dropped: Option<(Vec<PathBuf>, Instant)>,
    clock: Clock,
    last_event: Instant,
}

impl Window {
    fn forward(&mut self, input: Input, context: &Context) {
        let Editor { game_view, session, dialog, commands, .. } = &mut self.editor;
        if let Some(debugger) = &mut session.debugger {
            game_view.forward(input, context, dialog.is_some(), debugger, commands);
        }
        self.editor.run_commands(context);
    }

    /// A file is for the game if that has asked for a picture, or if it is dropped on the game.
    fn take_drops(&mut self, raw: &mut RawInput, context: &Context) {
        for file in std::mem::take(&mut raw.dropped_files) {
            let (files, _) = self.dropped.get_or_insert_with(|| (Vec::new(), Instant::now()));
            files.push(file.path().into());
        }
        let moved: Option<Pos2> = raw.events.iter().rev().find_map(|event| match event {
            Event::PointerMoved(to) => Some(*to),
            _ => None,
        });
        let due =
            self.dropped.take_if(|(_, since)| moved.is_some() || since.elapsed() > DROP_PATIENCE);
        let Some((mut files, _)) = due else { return };
        let point = moved.or(context.pointer_latest_pos());
        if self.pictures.is_choosing() || self.editor.game_takes_drop(point) {
            self.pictures.open(files.swap_remove(0));
        } else {
            self.editor.run(Command::AddFiles(files), context);
        }
    }

    /// Gives the events to the game at once, and queues those that the interface gets too.
    fn hear(&mut self, events: Vec<Event>, context: &Context) {
        // A mouse can report a thousand times a second, and a step has use for only the last.
        let mut moved = None;
        for event in events {
            self.last_event = Instant::now();
            match self.inputs.translate(&event, |point| self.editor.game_view.to_game(point)) {
                Some(input @ Input::PointerMove(_)) => moved = Some(input),
                Some(input) => {
                    moved.take().into_iter().chain([input]).for_each(|it| self.forward(it, context))
                }
                None => {}
            }
            if !(self.editor.game_view.has_focus && is_typing(&event)) {
                self.queue.push(event);
            }
        }
        moved.into_iter().for_each(|input| self.forward(input, context));
    }
}

/// Whether an event is only the game's while that has the keyboard.
fn is_typing(event: &Event) -> bool {
    match *event {
        Event::Key { key, pressed, modifiers, .. } => {
            pressed && !modifiers.command && !is_function_key(key)
        }
        _ => matches!(event, Event::Text(_) | Event::Ime(_)),
    }
}

impl eframe::App for Window {
    /// The game runs here, since egui may show the interface twice in a frame.
    fn raw_input_hook(&mut self, context: &Context, raw: &mut RawInput) {
        self.clock.wait_for_step();
        if raw.viewport().close_requested() && !self.editor.is_closing {
            self.editor.request(PendingAction::Close, context);
        }
        if interrupt::take() {
            self.editor.interrupt(context);
        }
        self.take_drops(raw, context);
        self.hear(std::mem::take(&mut raw.events), context);
        // A key that follows Ctrl+Q is for the question that it is about to bring up.
        if self.editor.pending.is_none() {
            raw.events = self.queue.take_due(context.egui_wants_keyboard_input());
        }
        for input in self.inputs.poll(raw.focused).into_iter().chain(self.pictures.poll()) {
            self.forward(input, context);
        }
        let session = &mut self.editor.session;
        while self.clock.take_step() {
            session.debugger.iter_mut().for_each(|debugger| debugger.tick());
        }
        session.work();
        if std::mem::take(&mut session.wants_picture) {
            self.pictures.choose();
        }
    }

    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        if self.editor.is_closing {
            return context.send_viewport_cmd(ViewportCommand::Close);
        }
        if context.input(|input| input.viewport().close_requested()) {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
        }
        // Saving, reloading and signals all need frames of the interface, even in a minimised window.
        if context.input(|input| input.viewport().visible()) == Some(false) {
            context.send_viewport_cmd(ViewportCommand::RequestPaintWhileHidden);
        }
        let is_idle = self.editor.session.is_idle() && self.last_event.elapsed() > IDLE_AFTER;
        context.request_repaint_after(if is_idle { IDLE_FRAME_TIME } else { Duration::ZERO });
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if !self.editor.is_closing {
            self.editor.show(ui);
        }
        let title = self.editor.title();
        if title != self.title {
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

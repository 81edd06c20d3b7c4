//! One frame of a game that fills the window: its inputs, its steps and its drawing.

use super::fullscreen::Fullscreen;
use super::macroquad_card::MacroquadCard;
use super::{Clock, Events, Notice, Painter, Viewport, banner};
use crate::base::Key;
use crate::game::Play;
use crate::world::{DrawingOrder, Input};

/// What the window plays, and what happens around each step.
pub trait App {
    fn play(&self) -> &Play;

    /// Comes between steps, before a frame's inputs.
    fn begin_frame(&mut self);

    fn receive(&mut self, input: Input);

    fn restart(&mut self);

    /// What to show over the game in this frame.
    fn notices(&mut self) -> Vec<Notice>;

    /// Runs one step. Gives false when there is to be no other.
    fn step(&mut self) -> bool;

    /// Whether the game has asked for a picture chooser since this was last called.
    fn take_picture_request(&mut self) -> bool;

    /// Gives the program's exit status.
    fn finish(&mut self) -> u8;
}

pub struct Player {
    pub clock: Clock,
    events: Events,
    fullscreen: Fullscreen,
    painter: Painter<MacroquadCard>,
    order: DrawingOrder,
    is_restart_held: bool,
}

impl Player {
    pub fn new() -> Self {
        Self {
            clock: Clock::new(),
            events: Events::new(),
            fullscreen: Fullscreen::default(),
            painter: Painter::new(MacroquadCard::default()),
            order: DrawingOrder::default(),
            is_restart_held: false,
        }
    }

    /// Gives false once the game has ended.
    pub fn frame(&mut self, app: &mut impl App, picture: Option<Input>) -> bool {
        app.begin_frame();
        let viewport = Viewport::fitting(app.play().world().catalog.screen);
        for input in self.events.take(viewport).into_iter().chain(picture) {
            self.pass(input, app);
        }
        self.fullscreen.hear(std::mem::take(&mut self.events.toggles_fullscreen), app);
        while self.clock.take_step() {
            if !app.step() {
                return false;
            }
        }
        self.fullscreen.follow(app);
        self.painter.draw(&app.play().world().view().drawing_after(&mut self.order), viewport);
        banner::draw(&app.notices(), &mut self.painter, viewport.window);
        self.painter.end_frame();
        true
    }

    fn pass(&mut self, input: Input, app: &mut impl App) {
        let restarts = |key| Some(key) == Key::named("F5");
        match input {
            Input::KeyDown(key) if restarts(key) => {
                if !std::mem::replace(&mut self.is_restart_held, true) {
                    app.restart();
                    self.fullscreen.restart(app);
                    self.events.gamepads.forget();
                }
            }
            Input::KeyUp(key) if restarts(key) => self.is_restart_held = false,
            _ => {
                self.is_restart_held &= !matches!(input, Input::FocusLost);
                app.receive(input);
            }
        }
    }
}

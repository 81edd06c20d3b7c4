//! Makes up what a player does next: a few commands that end in a step.

use super::command::{Command, Spot};
use super::controls::{Control, Controls};
use crate::base::{Device, Key, KindId, ObjectId, Text};
use crate::content::format::Button;
use crate::world::{Rng, World};

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ\
                       0123456789012345678901234567890123456789   -.,+*/#é";

pub fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.below(items.len())]
}

pub fn weighted<'a, T>(rng: &mut Rng, items: &'a [(T, usize)]) -> &'a T {
    let mut left = rng.below(items.iter().map(|(_, weight)| weight).sum());
    let mut is_reached = |weight| left.checked_sub(weight).map(|rest| left = rest).is_none();
    &items.iter().find(|(_, weight)| is_reached(*weight)).expect("the weights add up").0
}

/// A way of playing that lasts for a while. Keeping to a few controls gets much further in some games than mixing
/// them all, since none of the others undoes their work.
pub struct Style {
    /// With none, all are used.
    favourites: Vec<Control>,
    /// The most steps after each gesture.
    pause: usize,
}

pub struct Hands {
    pub controls: Controls,
    pub rng: Rng,
}

impl Hands {
    pub fn style(&mut self) -> Style {
        let (all, rng) = (&self.controls.all, &mut self.rng);
        let count = if all.is_empty() { 0 } else { *pick(rng, &[0, 0, 0, 0, 1, 2, 3, 5]) };
        let favourites = (0..count).map(|_| weighted(rng, all).clone()).collect();
        Style { favourites, pause: *pick(rng, &[0, 0, 0, 0, 8, 40]) }
    }

    pub fn gesture(&mut self, style: &Style, world: &World) -> Vec<Command> {
        const TRIES: usize = 8;
        if self.controls.all.is_empty() || self.rng.one_in(20.0) {
            let lengths = [(2, 30), (8, 30), (30, 20), (90, 8), (300, 2)];
            let most = *weighted(&mut self.rng, &lengths);
            return vec![self.wait(most)];
        }
        let attempt = |_| {
            let control = match &style.favourites[..] {
                [] => weighted(&mut self.rng, &self.controls.all),
                favourites => pick(&mut self.rng, favourites),
            };
            self.use_control(&control.clone(), world)
        };
        let mut commands = (0..TRIES).find_map(attempt).unwrap_or_default();
        if style.pause > 0 || commands.last().is_none_or(|last| last.steps() == 0) {
            commands.push(self.wait(style.pause.max(1)));
        }
        commands
    }

    fn wait(&mut self, most: usize) -> Command {
        Command::Steps(1 + self.rng.below(most) as u32)
    }

    /// Gives nothing if the control is of no use now.
    fn use_control(&mut self, control: &Control, world: &World) -> Option<Vec<Command>> {
        let rng = &mut self.rng;
        Some(match *control {
            Control::Key(key, is_held) => self.key(key, is_held, world),
            Control::NamedInput(input, is_held) => {
                let keys = &world.keyboard.bindings[input];
                let held = keys.iter().find(|&&key| world.keyboard.find(key).is_some());
                let any = keys.get(if rng.one_in(10.0) { rng.below(keys.len()) } else { 0 });
                self.key(*held.or(any)?, is_held, world)
            }
            Control::AnyKey(device, is_held) => {
                // The window keeps F5 for itself.
                let is_heard = |key: &Key| {
                    device.is_none_or(|it| it == key.device()) && Some(*key) != Key::named("F5")
                };
                // Letters and digits come first, and are the likeliest to mean something.
                let likely = device.is_none_or(|it| it == Device::Keyboard) && rng.one_in(2.0);
                let count = if likely { 36 } else { Key::NAMES.len() };
                let keys = Vec::from_iter((0..count).map(Key::numbered).filter(is_heard));
                let key = *pick(rng, &keys);
                self.key(key, is_held, world)
            }
            Control::Pointer(kind) => self.pointer(kind, world)?,
            Control::Word if self.controls.has_text && rng.below(4) > 0 => {
                let letter = LETTERS.chars().nth(rng.below(LETTERS.chars().count()))?;
                vec![Command::Type(letter.into())]
            }
            Control::Word => {
                let word = self.controls.words.get(rng.below(self.controls.words.len()))?.clone();
                self.enter(&word)?
            }
            Control::Wheel => {
                let notches =
                    [[0, 1], [0, -1], [0, 1], [0, -1], [1, 0], [-1, 0], [0, 30], [0, -30]];
                vec![Command::Wheel(*pick(rng, &notches))]
            }
            Control::Stick(side) => {
                vec![
                    Command::Stick(side, [(); 2].map(|()| rng.below(5) as i8 - 2)),
                    self.wait(40),
                    Command::Stick(side, [0; 2]),
                ]
            }
            Control::Trigger(side) => vec![Command::Trigger(side, rng.below(3) as i8)],
            Control::Fullscreen => vec![Command::Fullscreen(!world.is_fullscreen())],
            Control::SaveFailed => {
                let saved = &world.saves.values;
                vec![Command::SaveFailed(saved.keys().nth(rng.below(saved.len()))?.clone())]
            }
            Control::Once(ref command) => vec![command.clone()],
        })
    }

    fn key(&mut self, key: Key, is_held: bool, world: &World) -> Vec<Command> {
        let length = *pick(&mut self.rng, &[4, 16, 16, 40, 40, 150]);
        match if is_held { self.rng.below(6) } else { 0 } {
            _ if world.keyboard.find(key).is_some() => vec![Command::KeyUp(key)],
            0 | 1 => vec![Command::Key(key)],
            2 | 3 => vec![Command::KeyDown(key), self.wait(length), Command::KeyUp(key)],
            4 => vec![Command::KeyDown(key), self.wait(length)],
            // This one goes down in the same step as the next.
            _ => match *weighted(&mut self.rng, &self.controls.all) {
                Control::Key(other, _) => vec![Command::KeyDown(key), Command::Key(other)],
                _ => vec![Command::KeyDown(key)],
            },
        }
    }

    /// Types a word, or presses the keys that its parts name.
    pub fn enter(&mut self, word: &[Text]) -> Option<Vec<Command>> {
        let keys = word.iter().map(|part| Key::named(part).map(Command::Key)).collect();
        match if self.controls.has_text { self.rng.below(4) } else { 0 } {
            0 => keys,
            1 => Some(vec![Command::Type(String::from_iter(word.iter().map(|it| &**it)).into())]),
            _ => Some(word.iter().cloned().map(Command::Type).collect()),
        }
    }

    fn pointer(&mut self, kind: Option<KindId>, world: &World) -> Option<Vec<Command>> {
        let spot = self.spot(kind, world)?;
        let buttons = &self.controls.buttons;
        let button = buttons.get(self.rng.below(buttons.len())).copied().unwrap_or(Button::Left);
        if world.pointer.pressed_on[button as usize].is_some() {
            return Some(vec![Command::PointerUp(spot, button)]);
        }
        let press = Command::PointerDown(spot, button);
        Some(match if self.controls.has_drags { self.rng.below(12) } else { 11 } {
            0 => vec![Command::PointerMove(spot)],
            1 => vec![press],
            2 => vec![press, self.wait(60), Command::PointerUp(spot, button)],
            3 | 4 => {
                let other = match *weighted(&mut self.rng, &self.controls.all) {
                    Control::Pointer(other) => other,
                    _ => kind.filter(|_| self.rng.below(4) > 0),
                };
                let end = self.spot(other, world)?;
                let cuts = [Command::PointerCancel, Command::FocusLost];
                let cut = cuts.get(self.rng.below(12)).filter(|&it| self.controls.has(it.clone()));
                let last = cut.cloned().unwrap_or(Command::PointerUp(end, button));
                vec![press, self.wait(2), Command::PointerMove(end), self.wait(4), last]
            }
            _ => vec![Command::Click(spot, button)],
        })
    }

    /// On an object of a kind. With none, on any object or anywhere on the screen.
    fn spot(&mut self, kind: Option<KindId>, world: &World) -> Option<Spot> {
        const TRIES: usize = 16;
        let (rng, objects, screen) = (&mut self.rng, &world.objects, world.catalog.screen);
        let shown = |_| {
            let id: ObjectId = match kind.map(|kind| objects.of_kind(kind)) {
                Some(ids) => *ids.get(rng.below(ids.len()))?,
                None if objects.slots.is_empty() => return None,
                None => objects.id(rng.below(objects.slots.len()) as u32),
            };
            let is_shown = objects.exists(id)
                && objects[id].is_in_play()
                && objects[id].transform.is_visible();
            let area = world.view().area_on_screen(id).filter(|_| is_shown)?;
            (screen.area().contains(area.center()) || screen.area().overlaps(area))
                .then_some((id, area))
        };
        let found = (0..TRIES).find_map(shown);
        let Some((id, area)) = found.filter(|_| kind.is_some() || rng.one_in(2.0)) else {
            let anywhere = screen.size.map(|side| rng.below(side as usize) as i32);
            return kind.is_none().then_some(Spot::At(anywhere, None));
        };
        let name = self.controls.names.get(id.slot as usize).copied().flatten();
        if !rng.one_in(4.0) && screen.area().contains(area.center()) {
            let middle = Spot::At(area.center().map(|along| along as i32), None);
            return Some(name.map_or(middle, Spot::Middle));
        }
        let area = area.intersection(screen.area())?;
        let [x, y] = [area.x + area.width * rng.fraction(), area.y + area.height * rng.fraction()];
        Some(Spot::At([x as i32, y as i32], name))
    }
}

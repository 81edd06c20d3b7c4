//! A player who presses and points at random, but mostly at what the game has, and keeps at one thing for a while.

use super::dice::Dice;
use crate::base::vectors::plus;
use crate::content::format::is_json;
use crate::{Button, ChosenPicture, Effect, Files, Input, Key, Play};

pub struct Monkey {
    dice: Dice,
    /// Those that the game's files name.
    keys: Vec<Key>,
    pictures: Vec<ChosenPicture>,
    pointer: [f64; 2],
    /// What is down, as the steps until it is let go and the input that does that.
    held: Vec<(usize, Input)>,
    /// In how many of a thousand steps it presses a key, and uses the pointer.
    mood: [usize; 2],
}

impl Monkey {
    pub fn new(files: &Files, seed: u64) -> Self {
        let logic =
            files.contents.iter().filter(|(path, _)| is_json(path) && !path.starts_with("tests/"));
        let logic = String::from_iter(logic.map(|(_, bytes)| String::from_utf8_lossy(bytes)));
        let is_named = |name: &&str| {
            logic.contains(&format!("\"{name}\"")) || logic.contains(&format!("'{name}'"))
        };
        let named = Key::NAMES.iter().copied().filter(is_named).filter_map(Key::named);
        let pictures =
            ["wide.png", "odd.avif", "sideways.jpg", "alpha.webp", "generate.py"].map(|name| {
                let path = format!("{}/tests/fixtures/pictures/{name}", env!("CARGO_MANIFEST_DIR"));
                ChosenPicture::decode(&std::fs::read(path).unwrap())
            });
        Self {
            dice: Dice::new(seed),
            keys: named.chain(Key::ARROWS).collect(),
            pictures: pictures.into(),
            pointer: [0.0; 2],
            held: Vec::new(),
            mood: [200, 200],
        }
    }

    /// The inputs for the next step.
    pub fn inputs(&mut self, play: &mut Play) -> Vec<Input> {
        if self.dice.below(150) == 0 {
            self.mood = [(); 2].map(|()| self.dice.pick(&[0, 5, 40, 100, 250, 900]));
        }
        let mut inputs = Vec::new();
        if self.dice.below(1000) < self.mood[0] {
            // Any of the keyboard's, which come first.
            let any = Key::numbered(self.dice.below(Key::of_pointer(0).number()));
            let key = if self.dice.percent(90) { self.dice.pick(&self.keys) } else { any };
            inputs.push(Input::KeyDown(key));
            self.hold(Input::KeyUp(key));
            let typed = self.dice.pick(&["1", "2", "5", "0", "9", "-", "a", "é"]);
            inputs.extend(self.dice.percent(40).then(|| Input::Text(typed.into())));
        }
        if self.dice.below(1000) < self.mood[1] {
            self.pointer = self.aim(play);
            inputs.push(Input::PointerMove(self.pointer));
            if self.dice.percent(60) {
                let button = self.dice.weighted(&[
                    (12, Button::Left),
                    (2, Button::Right),
                    (1, Button::Middle),
                ]);
                inputs.push(Input::PointerDown(self.pointer, button));
                self.hold(Input::PointerUp(self.pointer, button));
            }
        }
        let is_asked = play.take_effects().contains(&Effect::ChoosePicture);
        inputs.extend(match self.dice.below(600) {
            roll if roll == 0 || (is_asked && roll < 450) => {
                Some(Input::Picture(self.dice.pick(&self.pictures)))
            }
            1 => Some(Input::FocusLost),
            2 => Some(Input::PointerCancel),
            3..9 => {
                Some(Input::Wheel([(); 2].map(|()| self.dice.pick(&[0.0, 1.0, -1.0, 0.25, 30.0]))))
            }
            _ => None,
        });
        for (_, release) in self.held.extract_if(.., |(steps, _)| *steps == 0) {
            inputs.push(if let Input::PointerUp(_, button) = release {
                Input::PointerUp(self.pointer, button)
            } else {
                release
            });
        }
        self.held.iter_mut().for_each(|(steps, _)| *steps -= 1);
        inputs
    }

    fn hold(&mut self, release: Input) {
        self.held.push((self.dice.pick(&[0, 1, 1, 1, 2, 3, 8, 20, 45, 120]), release));
    }

    /// At a part of some object, of a kind that is picked first so that a lone button gets its share.
    fn aim(&mut self, play: &Play) -> [f64; 2] {
        let world = play.world();
        let shown = Vec::from_iter(
            world.objects.iter().filter(|it| it.is_in_play() && it.transform.visible),
        );
        let mut kinds = Vec::from_iter(shown.iter().map(|object| object.kind.0));
        kinds.sort_unstable();
        kinds.dedup();
        if kinds.is_empty() || self.dice.percent(20) {
            return world
                .catalog
                .screen
                .size
                .map(|side| self.dice.below(side as usize + 40) as f64 - 20.5);
        }
        let kind = self.dice.pick(&kinds);
        let transform =
            &self.dice.pick_if(&shown, |object| object.kind.0 == kind).unwrap().transform;
        let within = transform.size.map(|side| side * (self.dice.below(101) as f64 / 100.0 - 0.5));
        world.view().to_screen(transform, plus(transform.position, within))
    }
}

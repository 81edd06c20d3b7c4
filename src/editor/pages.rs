//! The pages that the toolbar's tabs choose between, beside the canvas.

use std::any::Any;

use egui::{Event, Ui};
use serde_json::Value;

use super::assets::Assets;
use super::forms::GamePage;
use super::kinds::KindsPage;
use super::scenes::Scenes;
use super::testing::TestsPage;
use super::{Command, Commands, Model};
use crate::content::format::json::entries;

/// What fills the left panel and the middle of the window, in place of the graphs.
pub trait Page: Any {
    /// On its tab.
    fn title(&self) -> &'static str;

    /// Is called in every frame, even while another page is open.
    fn poll(&mut self, _is_open: bool, _: &mut Commands) {}

    fn show_side(&mut self, ui: &mut Ui, model: Model, commands: &mut Commands);

    fn show_middle(&mut self, ui: &mut Ui, model: Model, commands: &mut Commands);

    /// Adds to the toolbar, from right to left.
    fn show_tools(&mut self, _: &mut Ui, _: Model, _: &mut Commands) {}

    /// Gets the events that no text box has.
    fn shortcut(&mut self, _: &Event, _: Model) -> Option<Command> {
        None
    }

    /// Turns to the part of `game.json` that these keys lead to. Returns false if it does not show that part.
    fn turn_to(&mut self, at: &[String], model: Model) -> bool;
}

/// In the order of their tabs.
pub fn all() -> Vec<Box<dyn Page>> {
    vec![
        Box::<Scenes>::default(),
        Box::<KindsPage>::default(),
        Box::<Assets>::default(),
        Box::<GamePage>::default(),
        Box::<TestsPage>::default(),
    ]
}

/// The keys that lead to the first difference in each section of `game.json` that has one.
pub fn differences(old: &Value, new: &Value) -> Vec<Vec<String>> {
    let removed = entries(old).filter(|(key, _)| new.get(key).is_none());
    let changed = entries(new).chain(removed).filter(|(key, _)| old.get(key) != new.get(key));
    let keys = |key: &String| [vec![key.clone()], first_difference(&old[key], &new[key])].concat();
    changed.map(|(key, _)| keys(key)).collect()
}

/// The keys that lead to the first difference.
pub fn first_difference(old: &Value, new: &Value) -> Vec<String> {
    let (key, old, new) = match (old, new) {
        (Value::Object(of_old), Value::Object(of_new)) => {
            let differs = |key: &&String| of_old.get(*key) != of_new.get(*key);
            let Some(key) = of_new.keys().chain(of_old.keys()).find(differs) else { return vec![] };
            (key.clone(), &old[key], &new[key])
        }
        (Value::Array(of_old), Value::Array(of_new)) => {
            let at = of_old.iter().zip(of_new).take_while(|(old, new)| old == new).count();
            (at.to_string(), &old[at], &new[at])
        }
        _ => return Vec::new(),
    };
    [key].into_iter().chain(first_difference(old, new)).collect()
}

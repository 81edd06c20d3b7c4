//! A whole number that is dragged or typed, and whose effect is shown before it becomes an edit.

use std::ops::RangeInclusive;

use egui::{DragValue, Id, Key, Ui};

/// Gives the number while it differs from `current`, and whether the drag or the typing has ended.
pub fn dial(
    ui: &mut Ui,
    key: impl egui::AsIdSalt,
    current: u32,
    range: RangeInclusive<u32>,
) -> Option<(u32, bool)> {
    let id = Id::unique(("dial", key));
    let mut value = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(current);
    let has_focus = |ui: &Ui, id: Id| ui.memory(|memory| memory.has_focus(id));
    // An arrow key adds the speed.
    let speed = if has_focus(ui, ui.next_auto_id()) { 1.0 } else { 0.15 };
    let number = DragValue::new(&mut value).range(range).clamp_existing_to_range(false);
    let response = ui.add(number.speed(speed));
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        return None;
    }
    let is_busy = response.dragged() || has_focus(ui, response.id);
    if is_busy {
        ui.data_mut(|data| data.insert_temp(id, value));
    }
    (value != current).then_some((value, !is_busy))
}

//! Spreads events over frames. The interface takes a frame's events in no order, so in a slow frame a
//! click or a command would overtake what was typed before it.

use egui::{Event, Key};

#[derive(Default)]
pub struct EventQueue(Vec<Event>);

impl EventQueue {
    /// Drops the repeat of a key whose press still waits, so that a held key cannot run ahead of the frames.
    pub fn push(&mut self, event: Event) {
        let last_key = self.0.iter().rfind(|queued| matches!(queued, Event::Key { .. }));
        if last_key != Some(&event) {
            self.0.push(event);
        }
    }

    /// The events of the next frame.
    pub fn take_due(&mut self, is_typing: bool) -> Vec<Event> {
        self.0.drain(..self.count_due(is_typing)).collect()
    }

    fn count_due(&self, is_typing: bool) -> usize {
        let (mut has_typed, mut has_pressed) = (false, false);
        for (at, event) in self.0.iter().enumerate() {
            match *event {
                // A drag must be seen to start before it ends.
                Event::PointerButton { pressed: false, .. } if at > 0 && !has_pressed => return at,
                Event::PointerButton { pressed: false, .. } => return at + 1,
                Event::Touch { .. } => {}
                _ if has_pressed => return at,
                Event::Text(_) | Event::Ime(_) => has_typed = true,
                Event::Key { key, modifiers, .. }
                    if is_typing && !modifiers.command && is_text(key) => {}
                Event::PointerButton { .. } if has_typed => return at,
                Event::PointerButton { .. } => has_pressed = true,
                Event::Key { pressed: true, .. } | Event::Copy | Event::Cut | Event::Paste(_) => {
                    let has_text = matches!(self.0.get(at + 1), Some(Event::Text(_)));
                    return if has_typed { at } else { at + 1 + usize::from(has_text) };
                }
                _ => {}
            }
        }
        self.0.len()
    }
}

/// Whether a key only types. egui lists punctuation, digits and letters together.
fn is_text(key: Key) -> bool {
    (Key::Colon..=Key::Z).contains(&key)
        || matches!(key, Key::Space | Key::ShiftLeft | Key::ShiftRight)
}

#[cfg(test)]
mod tests {
    use egui::{Modifiers, PointerButton, Pos2};

    use super::*;

    #[test]
    fn a_click_or_a_command_has_a_frame_to_itself() {
        let (modifiers, button, pos) = (Modifiers::NONE, PointerButton::Primary, Pos2::ZERO);
        let key =
            |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        let turn = |pressed| Event::PointerButton { pos, button, pressed, modifiers };
        let typed = [key(Key::A), Event::Text("a".into()), key(Key::B), Event::Text("b".into())];
        let held = [key(Key::Enter), key(Key::Enter)];
        let drag = [turn(true), Event::PointerMoved(pos), turn(false)];
        let mut queue = EventQueue::default();
        [&[turn(true), turn(false)][..], &typed, &held, &drag]
            .concat()
            .into_iter()
            .for_each(|it| queue.push(it));
        let frames =
            std::iter::from_fn(|| Some(queue.take_due(true).len()).filter(|count| *count > 0));
        assert_eq!(frames.collect::<Vec<_>>(), [2, 4, 1, 1, 1, 1]);
    }
}

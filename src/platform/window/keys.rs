//! The game's name for each of miniquad's keys.

use macroquad::miniquad::KeyCode;

use crate::base::Key;

pub fn key(code: KeyCode) -> Option<Key> {
    let written = format!("{code:?}");
    Key::named(match code {
        KeyCode::KpEnter => "Enter",
        KeyCode::KpSubtract => "Minus",
        KeyCode::KpEqual => "Equal",
        KeyCode::KpDivide => "Slash",
        KeyCode::KpDecimal => "Period",
        KeyCode::GraveAccent => "Backquote",
        KeyCode::LeftShift | KeyCode::RightShift => "Shift",
        KeyCode::LeftControl | KeyCode::RightControl => "Control",
        KeyCode::LeftAlt | KeyCode::RightAlt => "Alt",
        // The rest have the same name, but that a digit is `Key1`, or `Kp1` on the keypad.
        _ => written.trim_start_matches("Key").trim_start_matches("Kp"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_get_the_names_that_graphs_use() {
        use KeyCode::*;
        let names =
            [A, K, Key1, Kp7, Space, KpEnter, Left, RightShift, PageUp, LeftBracket, F12, CapsLock]
                .map(|code| key(code).map_or("-".into(), |key| key.to_string()));
        assert_eq!(names.join(" "), "A K 1 7 Space Enter Left Shift PageUp LeftBracket F12 -");
    }
}

//! Every request, in files that are damaged at random.

use serde_json::{Value, json};

use super::editor::*;

const PIECES: [&str; 18] = [
    "\"", "{", "}", "[", "]", ",", ":", "\\", "\\u00", "'", "(", "$", ".", "🎮", "\r", "\n", "/*",
    "//",
];

/// Each range in an answer about one file lies in that file.
fn check_ranges(answer: &Value, text: &str) {
    match answer {
        Value::Object(_) if answer["start"].is_object() => _ = &text[bytes(text, answer)],
        Value::Object(entries) => entries.values().for_each(|it| check_ranges(it, text)),
        Value::Array(items) => items.iter().take(3).for_each(|it| check_ranges(it, text)),
        _ => {}
    }
}

/// `WIREPLAY_SCALE` multiplies the number of files.
#[test]
fn no_text_makes_a_request_fail() {
    let scale: usize = std::env::var("WIREPLAY_SCALE").map_or(1, |it| it.parse().unwrap());
    let (mut editor, mut seed) = (Editor::new(), 23_u64);
    let mut below = |count: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % count
    };
    for _ in 0..40 * scale {
        let path = [GAME, MAIN, MAIN, SPLIT, SCRIPT][below(5)];
        let (mut text, mut cursor) = (original(path).to_string(), 0);
        for _ in 0..=below(3) {
            let start = text.floor_char_boundary(below(text.len() + 1));
            let end = text.floor_char_boundary(start + [0, 0, 1, 9, 9999][below(5)]);
            let piece = if below(4) == 0 { "" } else { PIECES[below(PIECES.len())] };
            text.replace_range(start..end, piece);
            cursor = start + piece.len();
        }
        let place = editor.set(path, &format!("{}{CURSOR}{}", &text[..cursor], &text[cursor..]));
        let more = json!({
            "range": { "start": position(&text, 0), "end": position(&text, text.len()) },
            "context": { "diagnostics": [], "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false },
            "options": { "tabSize": 2, "insertSpaces": true }
        });
        check_ranges(&editor.diagnostics(path), &text);
        for method in [
            "completion",
            "hover",
            "documentSymbol",
            "documentHighlight",
            "prepareRename",
            "formatting",
        ] {
            check_ranges(&editor.ask(method, place.clone(), more.clone()), &text);
        }
        for method in
            ["signatureHelp", "definition", "references", "codeAction", "semanticTokens/full"]
        {
            editor.ask(method, place.clone(), more.clone());
        }
        editor.close(path);
        editor.client.notifications.clear();
    }
}

//! The built-in library: graphs that any game can call, and the declarations that they need.
//!
//! It is read like a game's own files, and only for a game that names it. All its names start with
//! [`PREFIX`], or are structures whose names start with `builtin`, so it can grow without meeting a game's.

use super::{Documents, GAME_FILE, GameFile, GraphFile, Json, Named, Spanned, read_file};
use crate::base::words::{number, quoted};
use crate::base::{Diagnostics, Sources};

pub const PREFIX: &str = "builtin:";

macro_rules! files {
    ($($path:literal),* $(,)?) => { [$(($path, include_str!(concat!("../../../assets/library/", $path)))),*] };
}

const DECLARATIONS: &str = include_str!("../../../assets/library/game.json");

const MENU_DECLARATIONS: &str = include_str!("../../../assets/library/menus/game.json");

const DIALOGS: &[(&str, &str)] = &files![
    "components/bubble.json",
    "components/message.json",
    "components/part.json",
    "components/prompt.json",
    "components/question.json",
    "functions/add-text.json",
    "functions/ask.json",
    "functions/close.json",
    "functions/lay-out.json",
    "functions/long-text.json",
    "functions/prompt.json",
    "functions/say.json",
    "functions/splash.json",
    "functions/style.json",
];

/// These are added only to a game that calls one of [`MENU_FUNCTIONS`].
const MENUS: &[(&str, &str)] = &files![
    "menus/components/menu.json",
    "menus/components/row.json",
    "menus/functions/add-box.json",
    "menus/functions/add-label.json",
    "menus/functions/bind.json",
    "menus/functions/choose.json",
    "menus/functions/draw-menu.json",
    "menus/functions/draw-row.json",
    "menus/functions/lay-out-menu.json",
    "menus/functions/menu.json",
    "menus/functions/rebind.json",
    "menus/functions/slider.json",
    "menus/functions/toggle.json",
];
const MENU_FUNCTIONS: [&str; 5] =
    ["builtin:Choose", "builtin:Menu", REBIND, "builtin:Slider", "builtin:Toggle"];

/// The function whose argument `input` is the name of a named input.
pub const REBIND: &str = "builtin:Rebind";

/// The path and the text of every graph.
pub fn graphs() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    DIALOGS.iter().chain(MENUS)
}

/// Whether a function is only for the library's own use, so that a later release may change it.
pub fn is_internal(function: &str) -> bool {
    function.strip_prefix(PREFIX).is_some_and(|name| name.starts_with("internal/"))
}

/// Whether a path in a message is that of a file of the library.
pub fn has_path(path: &str) -> bool {
    path.strip_prefix(PREFIX).is_some_and(|rest| rest.starts_with("library/"))
}

/// Adds the library to a game that calls it.
pub fn add(documents: &mut Documents, sources: &mut Sources, diagnostics: &mut Diagnostics) {
    let (Some(game), graphs) = (&mut documents.game, &mut documents.graphs) else { return };
    let names = graphs.iter().filter_map(|graph| graph.name());
    let names = names.chain(game.objects.keys()).chain(game.events.keys());
    for name in names.filter(|name| name.starts_with(PREFIX)) {
        diagnostics
            .error(name.span, format!("names that start with `{PREFIX}` are kept for the library"))
            .help("choose another name");
    }
    let nodes = graphs.iter().flat_map(|graph| graph.nodes.iter());
    let called = nodes.map(|(_, node)| node.0.get("function")).filter(|it| is_named_by(*it));
    let needs_menus = |name: &str| MENU_FUNCTIONS.contains(&name);
    let Some(has_menus) = called.filter_map(|name| name?.as_text().map(needs_menus)).max() else {
        return;
    };
    let parts = [(GAME_FILE, DECLARATIONS, DIALOGS), ("menus/game.json", MENU_DECLARATIONS, MENUS)];
    let parts = &parts[..=usize::from(has_menus)];
    let shown = |path: &str| format!("{PREFIX}library/{path}");
    for &(path, text, _) in parts {
        let Some(library) = read_file::<GameFile>(shown(path), Ok(text), sources, diagnostics)
        else {
            continue;
        };
        merge(&mut game.structures, library.structures, diagnostics);
        merge(&mut game.events, library.events, diagnostics);
        merge(&mut game.objects, library.objects, diagnostics);
    }
    let style = own_style(game);
    let read = |&(path, text): &(&str, &str)| {
        let text = style.as_deref().filter(|_| path == "functions/style.json").unwrap_or(text);
        read_file::<Spanned<GraphFile>>(shown(path), Ok(text), sources, diagnostics)
    };
    graphs.extend(parts.iter().flat_map(|part| part.2).filter_map(read));
}

/// The graph that gives dialogs the game's font, if it has one for them. Other games pay no work for that.
fn own_style(game: &GameFile) -> Option<String> {
    let (name, entry) = game.fonts.iter().find(|(_, entry)| entry.is_for_dialogs())?;
    let size = number(entry.dialog_size.as_ref().map_or(0.0, |size| size.value));
    let graph = include_str!("../../../assets/library/own-style.json").replace("SIZE", &size);
    Some(graph.replace("\"FONT\"", &serde_json::Value::from(name.as_str()).to_string()))
}

/// Whether a node's `function` is one of the library's, which brings all of that into the game.
pub fn is_named_by(function: Option<&Spanned<Json>>) -> bool {
    function.and_then(|name| name.as_text()).is_some_and(|name| name.starts_with(PREFIX))
}

fn merge<T>(own: &mut Named<T>, library: Named<T>, diagnostics: &mut Diagnostics) {
    for (name, _) in own.0.extract_if(.., |(name, _)| library.get(name).is_some()) {
        let message = format!("the library has the name {} already", quoted(&name));
        diagnostics.error_once(name.span, message).help("choose another name");
    }
    own.0.extend(library.0);
}

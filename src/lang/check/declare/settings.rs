//! The parts of `game.json` that name nothing else: limits, the screen and states.

use crate::base::words::{grouped, quoted};
use crate::base::{Color, Diagnostics, Limits, Names};
use crate::content::format::{GameFile, LimitsEntry, ScreenEntry, Spanned, check_length};
use crate::world::{Catalog, Screen};

const LONGEST_SCREEN_SIDE: u64 = 4096;

pub fn empty_catalog(game: &GameFile, diagnostics: &mut Diagnostics) -> Catalog {
    let mut states = Names::default();
    for state in &game.states {
        check_length(state, state.span, diagnostics);
        if states.find(state).is_some() {
            diagnostics
                .error(state.span, format!("the state {} is listed twice", quoted(state)))
                .help("remove one");
        }
        states.add(state, ());
    }
    Catalog {
        name: game.name.clone(),
        numbers: game.numbers.unwrap_or_default(),
        limits: game.limits.as_ref().map_or(Limits::DEFAULT, |entry| limits(entry, diagnostics)),
        screen: screen(game.screen.as_ref(), diagnostics),
        states,
        saved: super::saved::identity(game, diagnostics),
        ..Catalog::default()
    }
}

fn limits(entry: &LimitsEntry, diagnostics: &mut Diagnostics) -> Limits {
    let mut limit = |written: &Option<Spanned<u64>>, of: fn(Limits) -> u64| match written {
        Some(written) if diagnostics.is_wrong(written.span) => of(Limits::DEFAULT),
        Some(written) if written.value > of(Limits::CEILING) => {
            let ceiling = grouped(of(Limits::CEILING));
            diagnostics
                .error(written.span, format!("this limit can be raised to {ceiling} at most"));
            of(Limits::CEILING)
        }
        Some(written) => written.value,
        None => of(Limits::DEFAULT),
    };
    Limits {
        work: limit(&entry.work, |limits| limits.work),
        visit: limit(&entry.visit, |limits| limits.visit),
        depth: limit(&entry.depth, |limits| limits.depth),
        text: limit(&entry.text, |limits| limits.text),
        items: limit(&entry.items, |limits| limits.items),
        objects: limit(&entry.objects, |limits| limits.objects),
        waits: limit(&entry.waits, |limits| limits.waits),
        bytes: limit(&entry.bytes, |limits| limits.bytes),
    }
}

fn screen(entry: Option<&ScreenEntry>, diagnostics: &mut Diagnostics) -> Screen {
    let mut screen = Screen::default();
    let Some(ScreenEntry { size, background, pixel_art, sort_by_y, fullscreen }) = entry else {
        return screen;
    };
    screen.is_pixel_art = pixel_art.unwrap_or(false);
    screen.sorts_by_y = sort_by_y.unwrap_or(false);
    screen.starts_fullscreen = fullscreen.unwrap_or(false);
    match size {
        Some(size) if size.iter().all(|side| (1..=LONGEST_SCREEN_SIDE).contains(side)) => {
            screen.size = size.map(|side| side as u32);
        }
        Some(size) => {
            let message = format!("each side of the screen is from 1 to {LONGEST_SCREEN_SIDE}");
            diagnostics.error(size.span, message);
        }
        None => {}
    }
    if let Some(written) = background {
        let Color([red, green, blue, _]) = color(written, diagnostics);
        screen.background = Color([red, green, blue, 255]);
    }
    screen
}

pub fn color(written: &Spanned<String>, diagnostics: &mut Diagnostics) -> Color {
    Color::parse(written).unwrap_or_else(|| {
        let message = format!("{} is not a colour", quoted(written));
        diagnostics.error(written.span, message).help("write `#RRGGBB`");
        Color::BLACK
    })
}

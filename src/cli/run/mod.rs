//! `wireplay run`.

mod live;
mod outputs;
mod persistence;
mod playback;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Ending, Refusal, games, terminal};
use crate::content::format::TraceLevel;
use crate::game::Game;
use crate::game::script::{Script, check_filters};
use crate::lang::vm::trace::{TraceOptions, parse_steps};
use crate::platform::files::{destinations, load_with_reads};
use crate::platform::interrupt;
use crate::platform::window;
use live::Live;
use outputs::{Outputs, TraceFormat};
use persistence::Persistence;
use playback::{End, Playback, Start};

/// Plays a game, in a window or headless
///
/// In a window, saving one of the game's files reloads it with its state kept, and F5 restarts it.
#[derive(clap::Args, Clone)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[arg(help = games::HELP)]
    game: Option<PathBuf>,
    /// Run with no window, as fast as possible: step 0, then any script, then as many steps as --steps gives
    #[arg(long)]
    headless: bool,
    /// With --headless, run N steps after the script; in a window, close after step N
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// The seed of the random numbers [default: the script's seed; with no script, 0 if headless
    /// and a new seed in a window]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play a script or a recording, and run its checks
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Record the player input as a script, until the first reload or restart
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write a PNG of the game after its last step; needs no display
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Keep saved values and pictures here [default: the user's own folders in a window; nowhere if headless or scripted]
    #[arg(long, value_name = "FOLDER")]
    saves: Option<PathBuf>,
    /// At the end, print the graphs and nodes that cost most, by counted work and by time
    #[arg(long)]
    profile: bool,

    /// Write a trace of what runs; `-` is standard output
    #[arg(long, value_name = "FILE", help_heading = "Trace")]
    trace: Option<PathBuf>,
    /// How much the trace shows [default: the script's, else nodes]
    #[arg(long, value_name = "LEVEL", value_parser = level_parser(), requires = "trace", help_heading = "Trace")]
    trace_level: Option<TraceLevel>,
    /// Trace only the placed object or the kind of object with this name; may be repeated
    #[arg(long, value_name = "NAME", requires = "trace", help_heading = "Trace")]
    trace_object: Vec<String>,
    /// Trace only this component, Function or element; may be repeated
    #[arg(long, value_name = "NAME", requires = "trace", help_heading = "Trace")]
    trace_graph: Vec<String>,
    /// Trace each visit to a grid cell of this element; may be repeated
    #[arg(long, value_name = "NAME", requires = "trace", help_heading = "Trace")]
    trace_element: Vec<String>,

    /// Trace the visits that start at this cell of the grid; may be repeated
    #[arg(long, value_name = "X,Y", value_parser = parse_cell, requires = "trace", help_heading = "Trace")]
    trace_cell: Vec<[u32; 2]>,

    /// Trace only these steps: 7, 7..20, 7.. or ..20
    #[arg(long, value_name = "RANGE", value_parser = parse_steps, requires = "trace", help_heading = "Trace")]
    trace_steps: Option<RangeInclusive<u64>>,
    /// Indented text, or JSON Lines [default: jsonl if FILE ends in .jsonl, else text]
    #[arg(long, value_name = "FORMAT", requires = "trace", help_heading = "Trace")]
    trace_format: Option<TraceFormat>,
}

const EXAMPLES: &str = "\
Examples:
  wireplay run my-game                                  Play, reloading each file that you save
  wireplay run my-game --record my-game/tests/win.json  Turn a play into a test
  wireplay run my-game --script my-game/tests/win.json  Watch it again
  wireplay run my-game --headless --steps 60 --trace -  See what the first second does
  wireplay run my-game --profile                        Find out what is slow";

fn level_parser() -> impl TypedValueParser<Value = TraceLevel> {
    let level = |name: String| {
        TraceLevel::ALL.into_iter().find(|level| level.name() == name).unwrap_or_default()
    };
    PossibleValuesParser::new(TraceLevel::ALL.map(TraceLevel::name)).map(level)
}

fn parse_cell(written: &str) -> Result<[u32; 2], &'static str> {
    let parts = written.trim_matches(['[', ']']).split_once(',');
    let cell = parts.and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    cell.ok_or("write a cell as its column and row, counted from 0, such as `12,40`")
}

pub fn run(arguments: Arguments) -> Result<Ending, Refusal> {
    let found = games::find_or_default(arguments.game.as_deref())?;
    let has_no_display = cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY"].into_iter().any(crate::platform::window::names_display);
    let is_headless = arguments.headless || (arguments.screenshot.is_some() && has_no_display);
    let (game, reads) = load_with_reads(found.folder());
    let game = game?;
    // Warnings are for an author, who has the files.
    if found.on_disk().is_some() {
        terminal::report(game.warnings());
    }
    let open_script = |file: &Path| Script::open_in(&game, file, found.on_disk());
    let script = arguments.script.as_deref().map(open_script).transpose()?;
    script.iter().for_each(|script| terminal::report(script.warnings()));
    let options = || trace_options(&arguments, &game, script.as_ref());
    let trace = arguments.trace.is_some().then(options).transpose()?;
    let fresh_seed = || {
        SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_micros() as u64 % 1_000_000_000)
    };
    let seed = arguments
        .seed
        .or(script.as_ref().map(Script::seed))
        .unwrap_or_else(|| if is_headless { 0 } else { fresh_seed() });
    if arguments.record.is_some() && script.as_ref().is_some_and(Script::draws) {
        return Err(String::from(
            "a script that uses `random` cannot be recorded, because a replay \
             would not draw the same random numbers",
        )
        .into());
    }
    let is_played = !is_headless && script.is_none();
    arguments.saves.as_deref().map(destinations::check_saves_folder).transpose()?;
    let (persistence, mut saves) = Persistence::open(&game, arguments.saves.as_deref(), is_played);
    saves.extend(script.iter().flat_map(|script| script.saves.clone()));
    let start = Start { game, seed, saves, trace, is_profiled: arguments.profile };
    let outputs = Outputs::open(&arguments, &found, &reads, &start, !is_headless)?;
    let end = if is_headless {
        End::StepsAfterScript(arguments.steps.unwrap_or(0))
    } else {
        End::AtStep(arguments.steps)
    };
    interrupt::listen();
    let mut playback = Playback::start(start, persistence, script, end, outputs);
    if is_headless {
        while !interrupt::has_come() && playback.step() {}
        playback.fail_if_script_is_cut_short();
        return playback.finish();
    }
    playback.speaker = Some(Default::default());
    let window::NoWindow = window::play(Live::new(playback, found.on_disk().cloned(), reads));
    let help = "to run the game without a window, add `--headless`";
    Err(Refusal::with_help(window::NoWindow::MESSAGE, help))
}

/// The script's trace options, overridden by any flags.
fn trace_options(
    arguments: &Arguments,
    game: &Game,
    script: Option<&Script>,
) -> Result<TraceOptions, Refusal> {
    let names = [&arguments.trace_object[..], &arguments.trace_graph, &arguments.trace_element];
    let cells = arguments.trace_cell.iter().map(|cell| cell.map(u64::from));
    for checked in check_filters(game, names, cells) {
        checked.map_err(|(message, help)| Refusal::Message { message, help })?;
    }
    let TraceOptions { level, objects, graphs, elements, cells, steps, is_paused } =
        script.map(Script::detailed_trace_options).unwrap_or_default();
    fn or<T: Clone>(flags: &[T], written: Vec<T>) -> Vec<T> {
        if flags.is_empty() { written } else { flags.into() }
    }
    Ok(TraceOptions {
        level: arguments.trace_level.unwrap_or(level),
        objects: or(&arguments.trace_object, objects),
        graphs: or(&arguments.trace_graph, graphs),
        elements: or(&arguments.trace_element, elements),
        cells: or(&arguments.trace_cell, cells),
        steps: arguments.trace_steps.clone().or(steps),
        is_paused: is_paused.filter(|_| arguments.trace_steps.is_none()),
    })
}

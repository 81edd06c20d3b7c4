//! `wireplay explore`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::games::{self, Found};
use super::terminal::{self, Paint, shell_word};
use super::{Ending, Refusal};
use crate::base::words::{count, grouped, printable};
use crate::content::format::{MAX_FILE_BYTES, script_paths};
use crate::game::Game;
use crate::game::script::{Condition, Script, coverage, tally};
use crate::lang::vm::trace::Runs;
use crate::platform::files::{
    OutputFile, Reads, Rewrite, cause, destinations, is_game_file, is_place_for_recording,
    load_with_reads, read_limited, write_atomically, write_if_unchanged, write_under_name,
};
use crate::platform::interrupt;
use crate::tools::explore::{
    self, Exploration, Opening, Phase, Progress, Settings, Verdict, Written,
};

/// Plays a game by itself, looking for a run error, a broken `always`, or a goal
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[arg(help = games::HELP)]
    game: Option<PathBuf>,
    /// Play on from the end of this script, and check its `always` after every step
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Look for a way to make this expression true
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    goal: Option<String>,
    /// How many steps to play in all [default: a million, or fewer if the game's steps are slow]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// The seed of the search, and of the game if there is no script
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write the script that ends in the failure, or at the goal [default: print it]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a few scripts that reach what the game's tests do not
    #[arg(long, value_name = "FOLDER")]
    tests: Option<PathBuf>,
    /// Show the nodes and branches that were not reached
    #[arg(long)]
    coverage: bool,
    /// Play plain random input, with no guidance, for comparison
    #[arg(long)]
    random: bool,
    /// The most memory for what the search keeps
    #[arg(long, value_name = "MB", default_value_t = 512, value_parser = clap::value_parser!(u32).range(8..))]
    memory: u32,
}

const EXAMPLES: &str = "\
Examples:
  wireplay explore my-game --out bug.json            Look for a run error
  wireplay explore my-game --script rules.json       Try to break that script's `always`
  wireplay explore my-game --goal \"state() == 'Won'\"   Find a way to win
  wireplay explore my-game --tests my-game/tests     Write tests for what has none

Exit status: 1 for a failure or a goal that was not reached, 2 if nothing could be run, and otherwise 0.";

pub fn explore(arguments: &Arguments) -> Result<Ending, Refusal> {
    let found = games::find_or_default(arguments.game.as_deref())?;
    let (game, reads) = load_with_reads(found.folder());
    let game = game?;
    if found.on_disk().is_some() {
        terminal::report(game.warnings());
    }
    let opening = match &arguments.script {
        Some(file) => open(&game, &found, file)?,
        None => Opening::empty(&game, arguments.seed)?,
    };
    let goal = arguments.goal.as_deref().map(|goal| Condition::parse(&game, "--goal", goal));
    let stem = arguments.out.as_deref().and_then(Path::file_stem).unwrap_or("found".as_ref());
    let settings = Settings {
        goal: goal.transpose()?,
        steps: arguments.steps,
        seed: arguments.seed,
        is_random: arguments.random,
        memory: u64::from(arguments.memory) << 20,
        stem: stem.to_string_lossy().into(),
        tests: arguments.tests.is_some().then(|| tests_of(&game, &found)).transpose()?,
    };
    interrupt::listen();
    check_outputs(arguments, &found, &reads)?;

    let names = arguments.tests.iter().flat_map(std::fs::read_dir).flatten().flatten();
    let names =
        Vec::from_iter(names.map(|entry| entry.file_name().to_string_lossy().to_lowercase()));
    let is_taken = |stem: &str| {
        stem == settings.stem || names.iter().any(|name| name.split('.').next() == Some(stem))
    };
    let (nodes, mut shown) =
        (tally(&coverage(game.program(true), &Runs::default()))[1], Instant::now());
    let exploration = explore::explore(&opening, &settings, &is_taken, &mut |progress| {
        if shown.elapsed() > Duration::from_millis(200) {
            shown = Instant::now();
            show(progress, nodes);
        }
        !(interrupt::has_come() && interrupt::take())
    });
    terminal::status("");
    report(&exploration?, &game, arguments)
}

fn open(game: &Game, found: &Found, file: &Path) -> Result<Opening, Refusal> {
    let script = Script::open_in(game, file, found.on_disk())?;
    terminal::report(script.warnings());
    // Opening the script has checked where the files that it names lie.
    let read = |name: &str| read_limited(&file.with_file_name(name), MAX_FILE_BYTES);
    let opening = read_limited(file, MAX_FILE_BYTES).and_then(|it| Opening::new(script, &it, read));
    Ok(opening.map_err(|cause| format!("cannot read {}: {cause}", file.display()))?)
}

fn tests_of(game: &Game, found: &Found) -> Result<Vec<Script>, Refusal> {
    let paths = script_paths(found.folder())?;
    Ok(paths
        .iter()
        .map(|path| Script::in_folder(game, found.folder(), path))
        .collect::<Result<_, _>>()?)
}

/// Tries each path first, so that a bad one does not waste a search.
fn check_outputs(arguments: &Arguments, found: &Found, reads: &Reads) -> Result<(), Refusal> {
    destinations::check_distinct([arguments.out.as_deref(), arguments.script.as_deref()])?;
    if let Some(folder) = &arguments.tests {
        let free = (0..).map(|number| folder.join(format!("explored-{number}.json")));
        let sample = free.take(1000).find(|path| !path.exists()).unwrap_or_default();
        if !is_place_for_recording(&sample) {
            destinations::check_folder(folder)?;
        }
        std::fs::create_dir_all(folder).map_err(|error| {
            format!("cannot make the folder {}: {}", folder.display(), cause(&error))
        })?;
        OutputFile::create(&sample)?;
    }
    let Some(path) = &arguments.out else { return Ok(()) };
    if path.exists() || !is_place_for_recording(path) {
        found.check_output(path, reads.paths())?;
    } else if let Some(tests) = path.parent().filter(|folder| folder.ends_with("tests")) {
        let _ = std::fs::create_dir(tests);
    }
    Ok(OutputFile::create(path).map(drop)?)
}

fn report(
    exploration: &Exploration,
    game: &Game,
    arguments: &Arguments,
) -> Result<Ending, Refusal> {
    let Exploration { verdict, steps, was_interrupted, runs, tests } = exploration;
    let covered = coverage(game.program(true), runs);
    if arguments.coverage {
        terminal::print_styled(&super::test::coverage::table(&covered));
    }
    let [run, nodes, taken, branches] = tally(&covered);
    let share = |part: usize, all: usize, noun: &str| {
        let percent = (100 * part).checked_div(all).unwrap_or(100);
        format!("{} of {} {noun} ({percent}%)", grouped(part as u64), grouped(all as u64))
    };
    terminal::print(&format!(
        "{} {}, and reached {} and {}\n",
        if *was_interrupted { "interrupted after" } else { "played" },
        count(*steps as usize, "step"),
        share(run, nodes, "nodes"),
        share(taken, branches, "branches"),
    ));
    let game = arguments.game.as_deref().map_or(String::new(), |it| format!(" {}", shell_word(it)));
    let (words, written, ending) = match verdict {
        Verdict::NothingFound => (Paint::Green.on("found no failure"), None, Ending::Passed),
        Verdict::Failed(problem, written) => {
            terminal::problem(problem);
            (Paint::Red.on("found a failure"), Some(written), Ending::Failed)
        }
        Verdict::GoalReached(written) => {
            (Paint::Green.on("reached the goal"), Some(written), Ending::Passed)
        }
        Verdict::GoalMissed(step, values) => {
            let closest = format!(
                "; it came closest in step {step}, where {}",
                printable(&values.join(" and "))
            );
            let closest = if values.is_empty() { "" } else { &closest };
            (Paint::Red.on("did not reach the goal") + closest, None, Ending::Failed)
        }
    };
    let length = written.map(|it| format!(", with {}", count(it.commands, "command")));
    terminal::print_styled(&format!("{words}{}\n", length.unwrap_or_default()));
    match written.zip(arguments.out.as_deref()) {
        Some((written, path)) => {
            write(written, path, is_game_file(path, None::<(_, std::iter::Empty<_>)>))?;
            let path = shell_word(path);
            terminal::print(&format!(
                "wrote {path}; `wireplay edit{game} --script {path}` opens it in the debugger\n"
            ));
        }
        None => written.into_iter().for_each(|written| {
            terminal::print(&written.text);
            if !written.files.is_empty() {
                terminal::tell("the script names other files, which `--out` writes beside it");
            }
        }),
    }
    let Some(folder) = &arguments.tests else { return Ok(ending) };
    for (name, gain, written) in tests {
        let path = folder.join(format!("{name}.json"));
        write(written, &path, true)?;
        terminal::print(&format!(
            "wrote {}, which reaches {}\n",
            shell_word(&path),
            printable(gain)
        ));
    }
    terminal::print(&match tests.is_empty() {
        true => "wrote no test, since the game's tests reach all that was reached\n".into(),
        false => format!(
            "for scripts under the game's tests/, `wireplay test{game} --update` writes snapshots; read them\n"
        ),
    });
    Ok(ending)
}

/// A script that `is_new` never takes the place of a file.
fn write(written: &Written, path: &Path, is_new: bool) -> Result<(), String> {
    // These go first, so that the script never names a file that is not there.
    for (name, bytes) in &written.files {
        write_under_name(&path.with_file_name(name), bytes)?;
    }
    match is_new {
        true => {
            let new = written.text.clone().into();
            write_if_unchanged(&[Rewrite { path: path.into(), old: None, new }]).remove(0)
        }
        false => write_atomically(path, written.text.as_bytes()),
    }
}

fn show(Progress { phase, steps, nodes }: Progress, all_nodes: usize) {
    let [steps, nodes, all] = [steps, nodes as u64, all_nodes as u64].map(grouped);
    terminal::status(&match phase {
        Phase::Preparing => "running scripts".into(),
        Phase::Exploring => format!("{steps} steps, {nodes} of {all} nodes; Ctrl+C stops"),
        Phase::Shrinking => "shortening what was found; Ctrl+C stops".into(),
    });
}

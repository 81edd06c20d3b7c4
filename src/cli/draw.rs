//! `wireplay draw`.

use std::path::{Path, PathBuf};

use super::{Ending, Refusal, games, terminal};
use crate::base::words::{listed, nearest, one_of, printable, quoted};
use crate::content::format::GAME_FILE;
use crate::platform::files::{load_with_reads, write_atomically};
use crate::tools::diagram::Analysis;
use crate::tools::draw::Sheet;

/// Draws a graph as the editor shows it, into an SVG or a PNG file
///
/// It needs no display. A graph with errors is drawn too, with its errors in red.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A game's folder, or a name to look up under ./graphs and then among the built-in games
    game: PathBuf,
    /// The name of a component, a Function or an element, or the path of its file
    graph: String,
    /// The file to write, ending in .svg or .png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

const EXAMPLES: &str = "\
Examples:
  wireplay draw picture-puzzle \"Computer Sort\" --out sort.svg
  wireplay draw my-game functions/double.json --out double.png";

/// With fewer pixels than this to a unit of the canvas, words cannot be read.
const LEAST_LEGIBLE_SCALE: f32 = 0.6;

pub fn draw(arguments: &Arguments) -> Result<Ending, Refusal> {
    let is_png = is_png(&arguments.out)?;
    let found = games::find(&arguments.game)?;
    if arguments.out.symlink_metadata().is_ok() {
        found.check_output(&arguments.out, load_with_reads(found.folder()).1.paths())?;
    }
    let analysis = Analysis::of(found.folder());
    let path = find_graph(&analysis, &arguments.graph)?;
    let sheet = Sheet::of(&analysis.diagram(path)?);
    warn_of_problems(&analysis, path);
    if is_png && sheet.png_scale() < LEAST_LEGIBLE_SCALE {
        terminal::warning(
            "the graph is so large that its text will not be readable in a PNG",
            Some("draw it as SVG"),
        );
    }
    let bytes = if is_png { sheet.to_png() } else { sheet.to_svg().into_bytes() };
    write_atomically(&arguments.out, &bytes)?;
    terminal::print(&format!("Wrote {}\n", arguments.out.display()));
    Ok(Ending::Passed)
}

fn is_png(out: &Path) -> Result<bool, Refusal> {
    match out.extension().map(|it| it.to_string_lossy().to_lowercase()).as_deref() {
        Some("png") => Ok(true),
        Some("svg") => Ok(false),
        _ => Err(Refusal::with_help(
            format!("cannot tell the picture format from the name {}", out.display()),
            "end its name with `.svg` or `.png`",
        )),
    }
}

/// The path in the game of the graph that has this name or this file.
fn find_graph<'a>(analysis: &'a Analysis, wanted: &str) -> Result<&'a str, Refusal> {
    let paths = || analysis.graphs().map(|(_, _, path)| path);
    let named = analysis.graphs().filter(|(_, name, _)| *name == wanted);
    let named: Vec<&str> = named.map(|(_, _, path)| path).collect();
    // A shell completes the path from the current folder, so it ends with the path within the game.
    let by_path =
        paths().filter(|path| Path::new(wanted).ends_with(path)).max_by_key(|it| it.len());
    let shown = quoted(&printable(wanted));
    match (&named[..], by_path) {
        (&[path], _) | (_, Some(path)) => Ok(path),
        ([], None) => {
            Err(Refusal::with_help(format!("there is no graph {shown}"), names(analysis, wanted)))
        }
        (_, None) => Err(Refusal::with_help(
            format!("more than one graph is named {shown}"),
            format!("give the path of its file: {}", one_of(named)),
        )),
    }
}

/// Help that suggests the nearest name, and then lists all the names.
fn names(analysis: &Analysis, wanted: &str) -> String {
    const MOST_LISTED: usize = 100;
    let mut names: Vec<&str> = analysis.graphs().map(|(_, name, _)| name).collect();
    names.sort_unstable();
    names.dedup();
    let meant = nearest(wanted, names.iter().copied());
    let meant = meant.map_or(String::new(), |name| format!("did you mean {}? ", quoted(name)));
    match names.len() {
        0 => "the game has no graphs".into(),
        1..=MOST_LISTED => format!("{meant}expected {}", one_of(names)),
        _ => format!("{meant}the game has {}", listed(names.into_iter())),
    }
}

/// Tells what is wrong in the graph, and in `game.json`, which gives its ports their types.
fn warn_of_problems(analysis: &Analysis, graph: &str) {
    let mut throttle = terminal::Throttle::default();
    for problem in analysis.problems() {
        let path = &problem.path;
        if path == graph || (path == GAME_FILE && problem.is_error()) {
            let message = format!("{path}:{}: {}", problem.line, problem.message);
            throttle.warning(&message, problem.help.as_deref());
        }
    }
    throttle.end();
}

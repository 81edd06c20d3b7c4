//! `wireplay import`.

use std::path::{Path, PathBuf};

use super::new::{check_is_free, write_game};
use super::terminal::shell_word;
use super::{Ending, Refusal, terminal};
use crate::base::GridCell;
use crate::base::words::count;
use crate::content::format::MAX_FILE_BYTES;
use crate::content::pictures::{MAX_PICTURE_BYTES, read_scene};
use crate::platform::files::read_limited;
use crate::tools::import::sandspiel::{self, Imported, Request};
use crate::world::GridShape;

/// The built-in game whose interface an imported one gets.
const PAINTER: &str = "sand";

/// Makes a game from another tool's file
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    tool: Tool,
}

#[derive(clap::Subcommand)]
enum Tool {
    /// Makes a falling-sand game from the elements of a Sandspiel Studio export or saved post
    #[command(after_help = EXAMPLES)]
    Sandspiel {
        /// The export or the post, a JSON file
        file: PathBuf,

        /// Where to write the game: a new folder, or an empty one
        folder: PathBuf,

        /// Cells on each side of the grid [default: the post's, else the scene's, else 150]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(GridShape::LONGEST_SIDE)))]
        size: Option<u32>,

        /// The cells to start with: the post's data PNG, whose four channels are type, fade, hue and extra
        #[arg(long, value_name = "PNG")]
        scene: Option<PathBuf>,
    },
}

const EXAMPLES: &str = "\
Examples:
  wireplay import sandspiel export.json my-sand --size 300
  wireplay import sandspiel post.json my-sand --scene post.data.png";

pub fn import(
    Arguments { tool: Tool::Sandspiel { file, folder, size, scene } }: &Arguments,
) -> Result<Ending, Refusal> {
    check_is_free(folder)?;
    let whole_path = std::path::absolute(folder).unwrap_or_else(|_| folder.clone());
    let read_cells = |path| cells(path).map_err(|cause| unreadable(path, &cause));
    let request = Request {
        file: &read_limited(file, MAX_FILE_BYTES).map_err(|cause| unreadable(file, &cause))?,
        name: &whole_path.file_name().map_or("Imported".into(), |name| name.to_string_lossy()),
        size: *size,
        scene: scene.as_deref().map(read_cells).transpose()?,
        painter: &crate::tools::templates::built_in(PAINTER).unwrap_or_default(),
    };
    let mut throttle = terminal::Throttle::default();
    let Imported { files, elements, size, warnings } =
        sandspiel::import(&request).map_err(|errors| {
            for error in errors {
                throttle.error(&format!("{}: {error}", file.display()), None);
            }
            throttle.end();
            Refusal::from("nothing was imported".to_string())
        })?;
    write_game(folder, files)?;
    warnings.iter().for_each(|warning| throttle.line(&format!("warning: {warning}")));
    throttle.end();
    let (elements, game) = (count(elements, "element"), shell_word(folder));
    terminal::print(&format!(
        "Imported {elements} on a grid of {size} by {size}. To play:\n\n  wireplay run {game}\n"
    ));
    Ok(Ending::Passed)
}

fn unreadable(path: &Path, cause: &str) -> String {
    format!("cannot read {}: {cause}", path.display())
}

fn cells(path: &Path) -> Result<([u32; 2], Vec<GridCell>), String> {
    let (size, cells) = read_scene(&read_limited(path, MAX_PICTURE_BYTES)?)?;
    let longest = GridShape::LONGEST_SIDE;
    match size.iter().all(|side| *side <= longest) {
        true => Ok((size, cells)),
        false => Err(format!("a scene may be at most {longest} cells wide and high")),
    }
}

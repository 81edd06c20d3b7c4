//! Times a save of Picture Puzzle until its running window has reloaded. It needs a display:
//! `xvfb-run -a cargo bench --bench reload`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

const BINARY: &str = env!("CARGO_BIN_EXE_wireplay");
const SAVES: usize = 21;

fn main() -> std::io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let game = scratch.path();
    Command::new(BINARY).arg("new").arg(game).args(["--from", "picture-puzzle"]).output()?;
    let mut window = Command::new(BINARY).arg(game).stderr(Stdio::piped()).spawn()?;
    let mut messages = BufReader::new(window.stderr.take().expect("it is piped")).lines();
    let (graph, temporary) =
        (game.join("functions/exchange-slots.json"), game.join("functions/.save"));
    let mut text = fs::read_to_string(&graph)?;
    sleep(Duration::from_secs(2));
    for (how, renames) in [("written in place", false), ("renamed into place", true)] {
        let mut times = Vec::new();
        for _ in 0..SAVES {
            sleep(Duration::from_millis(150));
            text.push('\n');
            let start = Instant::now();
            fs::write(if renames { &temporary } else { &graph }, &text)?;
            if renames {
                fs::rename(&temporary, &graph)?;
            }
            let message = messages.next().transpose()?.unwrap_or_default();
            assert!(message.starts_with("reloaded"), "the window said: {message}");
            times.push(start.elapsed());
        }
        times.sort();
        println!("{how:20} median {:.0?}, slowest {:.0?}", times[SAVES / 2], times[SAVES - 1]);
    }
    window.kill()?;
    window.wait().map(drop)
}

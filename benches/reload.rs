//! Times the start of Picture Puzzle, and a save until its running window has reloaded, without music
//! and with ten minutes of it. It needs a display: `xvfb-run -a cargo bench --bench reload`.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};
use std::{fs, iter};

const BINARY: &str = env!("CARGO_BIN_EXE_wireplay");
const TIMES: usize = 21;
const CASES: [&str; 3] = ["start", "written in place", "renamed into place"];

fn main() -> io::Result<()> {
    let (plain, musical) = (measure(false)?, measure(true)?);
    for ((case, plain), musical) in CASES.iter().zip(plain).zip(musical) {
        let [median, slowest, with_music] =
            [plain[TIMES / 2], plain[TIMES - 1], musical[TIMES / 2]];
        let ratio = with_music.div_duration_f64(median);
        println!(
            "{case:20} median {median:.0?}, slowest {slowest:.0?}; with music {with_music:.0?}, {ratio:.2} times that"
        );
    }
    Ok(())
}

/// The times of each case, in order.
fn measure(has_music: bool) -> io::Result<[Vec<Duration>; 3]> {
    let scratch = tempfile::tempdir()?;
    let game = scratch.path();
    Command::new(BINARY).arg("new").arg(game).args(["--from", "picture-puzzle"]).output()?;
    if has_music {
        add_music(game)?;
    }
    let starts = timed(|| {
        let ran = Command::new(BINARY).arg(game).args(["--headless", "--steps", "1"]).output()?;
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
        Ok(())
    })?;
    let mut window = Command::new(BINARY).arg(game).stderr(Stdio::piped()).spawn()?;
    let mut messages = BufReader::new(window.stderr.take().expect("it is piped")).lines();
    let (graph, temporary) =
        (game.join("functions/exchange-slots.json"), game.join("functions/.save"));
    let mut text = fs::read_to_string(&graph)?;
    sleep(Duration::from_secs(2));
    let [written, renamed] = [false, true].map(|renames| {
        timed(|| {
            text.push('\n');
            fs::write(if renames { &temporary } else { &graph }, &text)?;
            if renames {
                fs::rename(&temporary, &graph)?;
            }
            let message = messages.next().transpose()?.unwrap_or_default();
            assert!(message.starts_with("reloaded"), "the window said: {message}");
            Ok(())
        })
    });
    window.kill()?;
    window.wait()?;
    Ok([starts, written?, renamed?])
}

/// Sorted.
fn timed(mut work: impl FnMut() -> io::Result<()>) -> io::Result<Vec<Duration>> {
    let once = || {
        sleep(Duration::from_millis(150));
        let start = Instant::now();
        work().map(|()| start.elapsed())
    };
    let mut times = iter::repeat_with(once).take(TIMES).collect::<io::Result<Vec<_>>>()?;
    times.sort();
    Ok(times)
}

/// A stereo MP3 at 48 kHz and 192 kbit/s. It is silent, but loading does not look inside its packets.
fn add_music(game: &Path) -> io::Result<()> {
    let packet = [&[0xff, 0xfb, 0xb4, 0][..], &[0; 572]].concat();
    fs::write(game.join("assets/music.mp3"), packet.repeat(600 * 48_000 / 1152))?;
    let sounds = r#"{ "sounds": { "Music": { "file": "assets/music.mp3" } },"#;
    let text = fs::read_to_string(game.join("game.json"))?;
    fs::write(game.join("game.json"), text.replacen('{', sounds, 1))
}

//! The file chooser: the system's own or, where there is none, ours. A process can have only one loop
//! of window events, so ours is this same program started again.

mod dialog;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::pin::Pin;
use std::process::{Command, ExitCode, Stdio};
use std::task::{Context, Poll, Waker};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rfd::{AsyncFileDialog, FileHandle};

use super::toolkit;

/// Makes the program a chooser. The folder to start in comes next.
const ARGUMENT: &str = "--be-picture-chooser";
const TITLE: &str = "Choose a picture";
const EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "webp", "avif", "gif", "bmp"];
/// A system with no chooser answers as if the player had cancelled, but sooner than anyone could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

type Asking = Pin<Box<dyn Future<Output = Option<FileHandle>>>>;

#[derive(Default)]
pub struct Chooser {
    /// With when it was opened, and how many frames ago.
    system: Option<(Asking, Instant, u32)>,
    /// Whether the system has turned out to have no chooser.
    is_system_missing: bool,
    /// Waits for our own chooser.
    own: Option<JoinHandle<Option<PathBuf>>>,
    /// Where the last file was chosen in that.
    folder: Option<PathBuf>,
}

impl Chooser {
    pub fn open(&mut self) {
        if self.system.is_some() || self.own.is_some() {
            return;
        }
        if self.is_system_missing {
            let folder = self.folder.clone().unwrap_or(".".into());
            self.own = Some(thread::spawn(|| ask_child(folder).inspect_err(complain).ok()?));
            return;
        }
        // Some systems match extensions by case, and cameras write them in capitals.
        let extensions: Vec<String> =
            EXTENSIONS.iter().flat_map(|known| [known.to_string(), known.to_uppercase()]).collect();
        let dialog = AsyncFileDialog::new().set_title(TITLE).add_filter("Pictures", &extensions);
        self.system = Some((Box::pin(dialog.pick_file()), Instant::now(), 0));
    }

    /// The file that the player has just chosen.
    pub fn poll(&mut self) -> Option<PathBuf> {
        if let Some(own) = self.own.take_if(|own| own.is_finished()) {
            return own.join().ok()?.inspect(|file| self.folder = file.parent().map(Into::into));
        }
        let (asking, since, frames) = self.system.as_mut()?;
        *frames += 1;
        let Poll::Ready(answer) = asking.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        else {
            return None;
        };
        self.is_system_missing =
            answer.is_none() && (since.elapsed() < QUICKEST_CANCEL || *frames <= 3);
        self.system = None;
        if self.is_system_missing {
            self.open();
        }
        answer.map(|file| file.path().into())
    }
}

/// The child's last line is the path as JSON, which can hold any file's name.
fn ask_child(folder: PathBuf) -> io::Result<Option<PathBuf>> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(ARGUMENT).arg(folder).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn()?;
    let _lifeline = child.stdin.take();
    let output = child.wait_with_output()?.stdout;
    let answer = output.rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
    Ok(serde_json::from_slice::<OsString>(answer).ok().map(PathBuf::from))
}

fn complain(cause: &impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "error: cannot open a file chooser: {cause}");
}

/// If this process was started as a chooser, shows it and gives the exit status.
pub fn run_if_asked() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().filter(|first| first == ARGUMENT)?;
    let folder = PathBuf::from(arguments.next()?);
    // The input ends when the game does, however that comes about.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(0);
    });
    let mut chosen = None;
    if toolkit::open(TITLE, [640.0, 440.0], |_| dialog::Dialog::new(&folder, &mut chosen)).is_err()
    {
        complain(&format!("install zenity, or else {}", toolkit::X11_LIBRARIES));
        return Some(ExitCode::FAILURE);
    }
    if let Some(file) = chosen {
        let _ = serde_json::to_writer(io::stdout(), file.as_os_str());
    }
    Some(ExitCode::SUCCESS)
}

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
use serde::{Deserialize, Serialize};

use super::toolkit;
use crate::base::words::capitalised;

/// Makes the program a chooser. The folder to start in comes next, and then what is [`Wanted`].
const ARGUMENT: &str = "--be-file-chooser";
/// A system with no chooser answers as if the player had cancelled, but sooner than anyone could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

type Asking = Pin<Box<dyn Future<Output = Option<Vec<FileHandle>>>>>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Wanted {
    title: String,
    /// What the files are called, in the plural.
    noun: String,
    /// With none, a folder is wanted.
    extensions: Vec<String>,
    takes_several: bool,
}

impl Wanted {
    /// `noun` is a plural, such as "pictures".
    pub fn file(title: &str, noun: &str, extensions: &[&str]) -> Self {
        let extensions = extensions.iter().map(|it| it.to_string()).collect();
        Self { title: title.into(), noun: noun.into(), extensions, takes_several: false }
    }

    pub fn files(title: &str, noun: &str, extensions: &[&str]) -> Self {
        Self { takes_several: true, ..Self::file(title, noun, extensions) }
    }

    pub fn folder(title: &str) -> Self {
        Self::file(title, "folders", &[])
    }

    fn is_folder(&self) -> bool {
        self.extensions.is_empty()
    }

    fn ask_system(&self) -> Asking {
        fn one(asking: impl Future<Output = Option<FileHandle>> + 'static) -> Asking {
            Box::pin(async { asking.await.map(|file| vec![file]) })
        }
        let dialog = AsyncFileDialog::new().set_title(&self.title);
        if self.is_folder() {
            return one(dialog.pick_folder());
        }
        // Some systems match extensions by case, and cameras write them in capitals.
        let extensions = self.extensions.iter().flat_map(|it| [it.clone(), it.to_uppercase()]);
        let dialog = dialog.add_filter(capitalised(&self.noun), &Vec::from_iter(extensions));
        if self.takes_several { Box::pin(dialog.pick_files()) } else { one(dialog.pick_file()) }
    }
}

#[derive(Default)]
pub struct Chooser {
    /// With what it asks for, when it was opened, and how many frames ago.
    system: Option<(Asking, Wanted, Instant, u32)>,
    /// Whether the system has turned out to have no chooser.
    is_system_missing: bool,
    /// Waits for our own chooser.
    own: Option<JoinHandle<Vec<PathBuf>>>,
    /// Where the last file was chosen in that.
    folder: Option<PathBuf>,
}

impl Chooser {
    /// Does nothing while it is open already.
    pub fn open(&mut self, wanted: Wanted) {
        // The editor's tests click at random, and must not bring up a window on their user's desktop.
        if self.is_open() || cfg!(test) {
            return;
        }
        if self.is_system_missing {
            let folder = self.folder.clone().unwrap_or(".".into());
            let ask = move || ask_child(folder, &wanted).inspect_err(complain).unwrap_or_default();
            self.own = Some(thread::spawn(ask));
        } else {
            self.system = Some((wanted.ask_system(), wanted, Instant::now(), 0));
        }
    }

    pub fn is_open(&self) -> bool {
        self.system.is_some() || self.own.is_some()
    }

    /// What has just been chosen, if anything. It is called in every frame.
    pub fn poll(&mut self) -> Vec<PathBuf> {
        if let Some(own) = self.own.take_if(|own| own.is_finished()) {
            let chosen = own.join().unwrap_or_default();
            let folder = chosen.first().and_then(|file| file.parent());
            self.folder = folder.map(Into::into).or(self.folder.take());
            return chosen;
        }
        let Some((asking, wanted, since, frames)) = &mut self.system else { return Vec::new() };
        *frames += 1;
        let Poll::Ready(answer) = asking.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        else {
            return Vec::new();
        };
        self.is_system_missing =
            answer.is_none() && (since.elapsed() < QUICKEST_CANCEL || *frames <= 3);
        let wanted = std::mem::take(wanted);
        self.system = None;
        if self.is_system_missing {
            self.open(wanted);
        }
        answer.into_iter().flatten().map(|file| file.path().into()).collect()
    }
}

/// The child's last line is the paths as JSON, which can hold any file's name.
fn ask_child(folder: PathBuf, wanted: &Wanted) -> io::Result<Vec<PathBuf>> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(ARGUMENT).arg(folder).arg(serde_json::to_string(wanted)?);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let _lifeline = child.stdin.take();
    let output = child.wait_with_output()?.stdout;
    let answer = output.rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
    let paths: Vec<OsString> = serde_json::from_slice(answer).unwrap_or_default();
    Ok(paths.into_iter().map(PathBuf::from).collect())
}

fn complain(cause: &impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "error: cannot open a file chooser: {cause}");
}

/// If this process was started as a chooser, shows it and gives the exit status.
pub fn run_if_asked() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().filter(|first| first == ARGUMENT)?;
    let folder = PathBuf::from(arguments.next()?);
    let wanted: Wanted = serde_json::from_str(arguments.next()?.to_str()?).ok()?;
    // The input ends when the game does, however that comes about.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(0);
    });
    let mut chosen = Vec::new();
    let dialog = dialog::Dialog::new(&folder, &wanted, &mut chosen);
    if toolkit::open(&wanted.title, [640.0, 440.0], |_| dialog).is_err() {
        complain(&format!("install zenity, or else {}", toolkit::X11_LIBRARIES));
        return Some(ExitCode::FAILURE);
    }
    let paths = Vec::from_iter(chosen.iter().map(|path| path.as_os_str()));
    let _ = serde_json::to_writer(io::stdout(), &paths);
    Some(ExitCode::SUCCESS)
}

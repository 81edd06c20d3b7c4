//! The files that a run writes: its trace, its recording and its screenshot.

use std::path::{Path, PathBuf};

use super::Arguments;
use super::playback::Start;
use crate::cli::games::Found;
use crate::cli::{Refusal, terminal};
use crate::game::Play;
use crate::game::script::Recording;
use crate::lang::vm::trace::write_json_lines;
use crate::platform::files::{
    OutputFile, Reads, destinations, is_place_for_recording, write_atomically, write_under_name,
};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum TraceFormat {
    Text,
    Jsonl,
}

pub struct Outputs {
    /// With no file, the trace goes to standard output.
    trace: Option<(Option<OutputFile>, TraceFormat)>,
    recording: Option<(Recording, OutputFile, PathBuf)>,
    screenshot: Option<PathBuf>,
    /// Whether the trace is kept on disk as it grows, because a window may be closed in any way.
    is_live: bool,
}

impl Outputs {
    /// Tries each path before the game runs, so that a bad path does not waste a play.
    pub fn open(
        arguments: &Arguments,
        found: &Found,
        reads: &Reads,
        start: &Start,
        is_live: bool,
    ) -> Result<Self, Refusal> {
        let trace_file = arguments.trace.as_deref().filter(|path| *path != Path::new("-"));
        let record = arguments.record.as_deref();
        let others = [trace_file, arguments.screenshot.as_deref()];
        let not_a_test = record.filter(|path| !is_place_for_recording(path));
        for path in others.into_iter().chain([not_a_test]).flatten() {
            found.check_output(path, reads.paths())?;
        }
        destinations::check_distinct(
            others.into_iter().chain([record, arguments.script.as_deref()]),
        )?;
        let is_jsonl = trace_file.and_then(Path::extension).is_some_and(|it| it == "jsonl");
        let by_name = if is_jsonl { TraceFormat::Jsonl } else { TraceFormat::Text };
        let format = arguments.trace.as_ref().map(|_| arguments.trace_format.unwrap_or(by_name));
        let trace_file = trace_file.map(OutputFile::create).transpose()?;
        let is_other_picture = |path: &&PathBuf| {
            image::ImageFormat::from_path(path)
                .is_ok_and(|format| format != image::ImageFormat::Png)
        };
        if let Some(path) = arguments.screenshot.iter().find(is_other_picture) {
            return Err(Refusal::with_help(
                "a screenshot must be a PNG file",
                format!("write to {}", path.with_extension("png").display()),
            ));
        }
        arguments.screenshot.as_deref().map(OutputFile::create).transpose()?;
        let record = |path: &PathBuf| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            // A game's first recording is often its first test.
            if let Some(tests) = path.parent().filter(|folder| folder.ends_with("tests")) {
                let _ = std::fs::create_dir(tests);
            }
            let recording = Recording::new(start.seed, &start.saves, start.game.catalog(), &stem)?;
            Ok::<_, Refusal>((recording, OutputFile::create(path)?, path.clone()))
        };
        let recording = arguments.record.as_ref().map(record).transpose()?;
        Ok(Self {
            trace: format.map(|format| (trace_file, format)),
            recording,
            screenshot: arguments.screenshot.clone(),
            is_live,
        })
    }

    pub fn has_files(&self) -> bool {
        matches!(self.trace, Some((Some(_), _)))
            || self.recording.is_some()
            || self.screenshot.is_some()
    }

    pub fn recording(&mut self) -> Option<&mut Recording> {
        self.recording.as_mut().map(|(recording, ..)| recording)
    }

    /// Writes what is new. Gives false if it is for standard output, and no one reads that any more.
    pub fn write(&mut self, play: &mut Play) -> Result<bool, String> {
        self.write_recording()?;
        if self.recording().is_some_and(|recording| recording.is_full()) {
            self.end_recording("it has reached the size limit for a script", play)?
                .iter()
                .for_each(|words| terminal::tell(words));
        }
        let text = match self.trace {
            None => return Ok(true),
            Some((_, TraceFormat::Text)) => play.take_trace_snapshot(),
            Some((_, TraceFormat::Jsonl)) => {
                write_json_lines(&play.take_trace_lines(), &play.game().program(true).sources)
            }
        };
        let written = match &mut self.trace {
            Some((Some(file), _)) if self.is_live => file.grow(text.as_bytes(), &[]).map(|()| true),
            Some((Some(file), _)) => file.write(text.as_bytes()).map(|()| true),
            _ => Ok(text.is_empty() || terminal::print(&text)),
        };
        written.inspect_err(|_| self.trace = None)
    }

    /// A failure ends the recording, since anything added later would come after a gap.
    fn write_recording(&mut self) -> Result<(), String> {
        self.grow_recording().inspect_err(|_| self.recording = None)
    }

    fn grow_recording(&mut self) -> Result<(), String> {
        let Some((recording, file, path)) = &mut self.recording else { return Ok(()) };
        let addition = recording.take_addition();
        // These go first, so that the script on disk never names a file that is not there.
        for (name, bytes) in &addition.files {
            let copy = path.with_file_name(name);
            write_under_name(&copy, bytes)?;
            terminal::tell(&format!(
                "the recording needs the file {}, so keep the two together",
                copy.display()
            ));
        }
        file.grow(addition.settled.as_bytes(), addition.ending.as_bytes())
    }

    /// If there is a recording, ends it and returns a message that says so.
    pub fn end_recording(&mut self, reason: &str, play: &Play) -> Result<Option<String>, String> {
        self.recording().into_iter().for_each(|recording| recording.add_recorded(play));
        self.write_recording()?;
        let Some((recording, file, path)) = self.recording.take() else { return Ok(None) };
        file.finish()?;
        let (path, step) = (path.display(), recording.steps());
        Ok(Some(format!("the recording {path} ends at step {step}, because {reason}")))
    }

    /// Finishes every file that it can, and gives the first failure.
    pub fn finish(&mut self, play: &Play) -> Result<(), String> {
        let recording = self.end_recording("the game has ended", play).map(drop);
        let trace = self.trace.take().and_then(|(file, _)| file).map_or(Ok(()), OutputFile::finish);
        let write = |path: PathBuf| write_atomically(&path, &play.screenshot().to_png());
        let screenshot = self.screenshot.take().map_or(Ok(()), write);
        recording.and(trace).and(screenshot)
    }
}

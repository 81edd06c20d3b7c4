//! Writes a play down as a script that goes on from the given one, and replays that from the start.

use std::sync::Arc;

use serde_json::{Map, Value as Json, json};

use super::command::Command;
use crate::base::{Problem, Report};
use crate::content::format::{FORMAT, TraceLevel, decode_text, to_strict_json};
use crate::game::script::{Progress, Runner, Script};
use crate::game::{Game, Play};
use crate::lang::vm::trace::{TraceOptions, Tracer};
use crate::tools::fmt::formatted;

/// A snapshot that is longer than this is too long to review.
const LONGEST_TRACE: usize = 64 << 10;

/// The script that an exploration goes on from.
pub struct Opening {
    pub script: Script,
    json: Map<String, Json>,
    /// The files that it names.
    files: Vec<(String, Arc<[u8]>)>,
}

pub struct Written {
    pub text: String,
    /// By name: the files that it names, which belong beside it.
    pub files: Vec<(String, Arc<[u8]>)>,
    /// Its commands after those of the given script, and the step that it ends in.
    pub commands: usize,
    pub steps: u64,
}

impl Opening {
    /// One with no commands.
    pub fn empty(game: &Game, seed: u64) -> Result<Self, Report> {
        let json = json!({ "format": FORMAT, "seed": seed });
        let script = Script::parse(game, "", &json.to_string())?;
        let mut json = json.as_object().cloned().unwrap_or_default();
        json.retain(|_, value| *value != 0);
        Ok(Self { script, json, files: Vec::new() })
    }

    /// `script` has been read from `contents`, and `read` gives a file that it names.
    pub fn new(
        script: Script,
        contents: &[u8],
        read: impl Fn(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Self, String> {
        let text = decode_text(contents).text;
        let mut json: Map<_, _> =
            serde_json::from_str(&to_strict_json(&text)).map_err(|error| error.to_string())?;
        // A schema's path starts from the script's folder.
        json.shift_remove("$schema");
        let mut files: Vec<(String, Arc<[u8]>)> = Vec::new();
        for name in file_names(&mut json) {
            if !files.iter().any(|(known, _)| known == name) {
                files.push((name.clone(), read(name)?.into()));
            }
        }
        Ok(Self { script, json, files })
    }
}

/// The places where a script names a file.
fn file_names(script: &mut Map<String, Json>) -> Vec<&mut String> {
    fn of_saves(saves: &mut Json) -> impl Iterator<Item = &mut Json> {
        saves.as_object_mut().into_iter().flatten().filter_map(|(_, value)| value.get_mut("file"))
    }
    let mut names = Vec::new();
    for (key, value) in script {
        match (key.as_str(), value) {
            ("saves", saves) => names.extend(of_saves(saves)),
            ("script", Json::Array(entries)) => {
                for (key, value) in entries.iter_mut().filter_map(Json::as_object_mut).flatten() {
                    match key.as_str() {
                        "picture" => names.push(value),
                        "save_changed" => names.extend(of_saves(value)),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
    names
        .into_iter()
        .filter_map(|it| if let Json::String(name) = it { Some(name) } else { None })
        .collect()
}

/// A script that is being put together.
pub struct Draft<'a> {
    opening: &'a Opening,
    json: Map<String, Json>,
    entries: Vec<Json>,
    files: Vec<(String, Arc<[u8]>)>,
    /// What the names of its files start with.
    stem: String,
}

impl<'a> Draft<'a> {
    /// `stem` is the name of its file without `.json`.
    pub fn new(opening: &'a Opening, stem: &str, about: &str) -> Self {
        // No path in a script has these.
        let (mut json, stem) = (opening.json.clone(), stem.replace([':', '\\'], "-"));
        json.insert("about".into(), about.into());
        let copy = |(number, (name, bytes)): (usize, &(String, Arc<[u8]>))| {
            let ending = std::path::Path::new(name).extension().unwrap_or("bin".as_ref());
            (format!("{stem}.file-{number}.{}", ending.to_string_lossy()), Arc::clone(bytes))
        };
        let files = Vec::from_iter((1..).zip(&opening.files).map(copy));
        for name in file_names(&mut json) {
            let position = opening.files.iter().position(|(known, _)| known == name);
            position.into_iter().for_each(|position| name.clone_from(&files[position].0));
        }
        Self { opening, json, entries: Vec::new(), files, stem }
    }

    /// Adds commands, with a note on the last. `picture` is the file that the player chooses.
    pub fn add(&mut self, commands: &[Command], note: Option<String>, picture: &Arc<[u8]>) {
        let (catalog, name) =
            (self.opening.script.game().catalog(), format!("{}.picture.png", self.stem));
        if commands.contains(&Command::Picture) && !self.files.iter().any(|it| it.0 == name) {
            self.files.push((name.clone(), Arc::clone(picture)));
        }
        let spelt = commands.iter().flat_map(|command| {
            let step = matches!(command, Command::Type(_)).then_some(Command::Steps(1));
            [command.clone()].into_iter().chain(step)
        });
        self.entries.extend(super::command::merged(spelt).iter().map(|it| it.json(catalog, &name)));
        if let Some((last, note)) = self.entries.last_mut().zip(note) {
            last["note"] = note.into();
        }
    }

    pub fn expect(&mut self, expression: &str) {
        self.entries.push(json!({ "expect": expression }));
    }

    /// Gives it the most detailed trace that is still short enough to review.
    pub fn choose_trace(&mut self) -> Result<(), String> {
        let script = self.load()?.0;
        let is_short = |&level: &TraceLevel| {
            let (tracer, mut bytes) =
                (Tracer::new(TraceOptions { level, ..TraceOptions::default() }), 0);
            replay(&script, tracer, |play| {
                bytes += play.take_trace_snapshot().len();
                bytes <= LONGEST_TRACE
            });
            bytes <= LONGEST_TRACE
        };
        let level = [TraceLevel::Changes, TraceLevel::Events].into_iter().find(is_short);
        self.json.insert(
            "trace".into(),
            json!({ "level": level.unwrap_or(TraceLevel::Summary).name() }),
        );
        Ok(())
    }

    fn load(&self) -> Result<(Script, String), String> {
        let mut json = self.json.clone();
        if let Json::Array(entries) = json.entry("script").or_insert(json!([])) {
            entries.extend(self.entries.iter().cloned());
        }
        let name = format!("{}.json", self.stem);
        let refusal = |report: Report| {
            let cause = report.problems().iter().find(|problem| problem.is_error());
            format!(
                "the play cannot be written as a script: {}",
                cause.map_or("", Problem::message)
            )
        };
        let text = formatted(&name, Json::Object(json).to_string().as_bytes()).map_err(refusal)?;
        let read = |name: &str| {
            let file = self.files.iter().find(|(known, _)| known == name);
            file.map(|(_, bytes)| bytes.to_vec()).ok_or_else(String::new)
        };
        let script =
            Script::load(self.opening.script.game(), name, Ok(text.clone().into()), Some(&read));
        Ok((script.map_err(refusal)?, text))
    }

    /// Also gives the failure that a replay from the start ends in, if any.
    pub fn finish(self) -> Result<(Written, Option<Problem>), String> {
        let (script, text) = self.load()?;
        let (mut play, failure) = replay(&script, Tracer::silent(), |_| true);
        let error = play.errors().next().map(|(error, _)| error.clone());
        // The given script is where the user has written the condition.
        let broken =
            failure.map(|it| self.opening.script.check_always(&mut play).err().unwrap_or(it));
        let written =
            Written { text, files: self.files, commands: self.entries.len(), steps: play.steps() };
        Ok((written, error.or(broken.map(|problem| *problem))))
    }
}

/// Runs a script up to its first failure or run error, or until `goes_on` says otherwise after a step.
pub fn replay(
    script: &Script,
    tracer: Tracer,
    mut goes_on: impl FnMut(&mut Play) -> bool,
) -> (Play, Option<Box<Problem>>) {
    let mut play = Play::new(script.game(), script.seed(), script.saves.clone(), Some(tracer));
    let mut runner = Runner::new(script.clone());
    loop {
        let progress = if play.errors().len() > 0 {
            Ok(Progress::Finished)
        } else {
            runner.advance(&mut play)
        };
        play.take_effects();
        if !goes_on(&mut play)
            || !matches!(progress, Ok(Progress::Stepped | Progress::Screenshot(_)))
        {
            return (play, progress.err());
        }
    }
}

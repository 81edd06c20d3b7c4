//! Checks a script against its game, before any of it runs.

use std::collections::BTreeSet;

use super::attachments::{Attachments, ReadFile};
use super::calls::CallCommand;
use super::cells::CellCommand;
use super::conditions::lower;
use super::journal::Recorded;
use super::older_form::OlderForm;
use super::{Check, Command, Condition, Position, Script};
use crate::base::words::{one_of, quoted, suggestion};
use crate::base::{Diagnostic, Diagnostics, Key, Lint, Report, Sources, Span, Type};
use crate::content::format::{
    Button, CommandEntry, Json, KeyName, Named, PointerPosition, ScriptFile, Spanned, TraceEntry,
    TraceLevel,
};
use crate::game::Game;
use crate::lang::check::{Snippets, unknown_key};
use crate::lang::vm::trace::{
    FilterError, TraceOptions, check_cell_filter, check_element_filter, check_graph_filter,
    check_object_filter, parse_steps,
};
use crate::world::{ChosenPicture, Input, SavedValues};

/// A test holds them all in memory until its script has ended.
const MOST_SCREENSHOTS: usize = 50;

impl Script {
    /// With no `files`, the commands that name one are left out.
    pub(crate) fn load(
        game: &Game,
        name: String,
        contents: Result<Vec<u8>, String>,
        files: Option<ReadFile>,
    ) -> Result<Script, Report> {
        let (mut sources, mut diagnostics) =
            (game.program(false).sources.clone(), Diagnostics::default());
        let Some((file, entries)) =
            ScriptFile::read_lazily(name, contents, &mut sources, &mut diagnostics)
        else {
            return Err(Report::new(diagnostics, &sources));
        };
        let snippets = Snippets::new(game.vocabulary(), &sources, &mut diagnostics);
        let mut reader = Reader {
            game,
            sources: &sources,
            snippets,
            attachments: Attachments::new(files, game.catalog()),
            allowed: &file.allow,
            screenshots: BTreeSet::new(),
            recorded: Vec::new(),
            commands: Vec::new(),
        };
        let (saves, mut commands) =
            (reader.saved_values(&file.saves), Vec::with_capacity(entries.len()));
        for &span in &entries {
            let diagnostics = &mut *reader.snippets.diagnostics;
            let errors = diagnostics.error_count();
            let Some(entry) = CommandEntry::read(span, &sources, diagnostics) else { continue };
            if diagnostics.error_count() == errors {
                check_keys(&entry, diagnostics);
            }
            reader.command(&entry);
            commands.extend(reader.commands.drain(..).map(|command| (command, span)));
        }
        let (graphs, recorded) =
            (reader.snippets.finish(&game.program(false).graphs), reader.recorded);
        let mut trace = match &file.trace {
            Some(entry) => trace_options(entry, game, &mut diagnostics),
            None if recorded.is_empty() => TraceOptions::default(),
            None => TraceOptions { level: TraceLevel::Summary, ..TraceOptions::default() },
        };
        trace.is_paused = commands.iter().find_map(|(command, _)| match *command {
            Command::Trace(starts) => Some(starts),
            _ => None,
        });
        let always = Condition::all(&file.always, game, &sources, &mut diagnostics).into();
        let program = lower(graphs, game, &sources, &mut diagnostics);
        let warnings = Report::new(diagnostics, &sources);
        let Some(program) = program else { return Err(warnings) };
        Ok(Script {
            game: game.clone(),
            program,
            last_older_form: commands
                .iter()
                .rposition(|(it, _)| matches!(it, Command::OlderForm(_))),
            commands: commands.into(),
            recorded: recorded.into(),
            file: entries.first().map_or_else(Default::default, |span| span.file),
            has_trace_entry: file.trace.is_some(),
            always,
            trace,
            seed: file.seed.unwrap_or(0),
            saves,
            warnings,
        })
    }
}

fn trace_options(entry: &TraceEntry, game: &Game, diagnostics: &mut Diagnostics) -> TraceOptions {
    let names = [&entry.objects, &entry.graphs, &entry.elements];
    let spans = names.into_iter().flatten().map(|name| name.span);
    let spans = spans.chain(entry.cells.iter().map(|cell| cell.span));
    let [objects, graphs, elements] =
        names.map(|names| Vec::from_iter(names.iter().map(|name| name.value.clone())));
    let checked = check_filters(
        game,
        [&objects, &graphs, &elements],
        entry.cells.iter().map(|cell| cell.value),
    );
    let faults = spans.zip(checked).filter_map(|(span, checked)| Some((span, checked.err()?)));
    for (span, (message, help)) in faults.take(Diagnostics::MOST_SHOWN) {
        diagnostics.error(span, message).help = help;
    }
    let steps = entry.steps.as_ref().and_then(|steps| {
        parse_steps(steps).map_err(|message| _ = diagnostics.error(steps.span, message)).ok()
    });
    let cells = entry.cells.iter().map(|cell| cell.map(|along| along as u32)).collect();
    let level = entry.level.unwrap_or_default();
    TraceOptions { level, objects, graphs, elements, cells, steps, is_paused: None }
}

/// Checks each of a trace's filters in turn.
pub fn check_filters(
    game: &Game,
    [objects, graphs, elements]: [&[String]; 3],
    cells: impl Iterator<Item = [u64; 2]>,
) -> impl Iterator<Item = Result<(), FilterError>> {
    let (catalog, program) = (game.catalog(), game.program(false));
    let objects = objects.iter().map(|name| check_object_filter(name, catalog));
    let graphs = graphs.iter().map(|name| check_graph_filter(name, &program.graphs));
    let elements = elements.iter().map(|name| check_element_filter(name, catalog));
    objects.chain(graphs).chain(elements).chain(cells.map(|cell| check_cell_filter(cell, catalog)))
}

/// Checks that an entry is one command, with what that needs and nothing that belongs to another.
fn check_keys(entry: &Spanned<CommandEntry>, diagnostics: &mut Diagnostics) {
    let verbs = entry.verbs();
    let given: Vec<&str> =
        verbs.iter().filter(|(_, is_given)| *is_given).map(|(verb, _)| *verb).collect();
    let verb = match given[..] {
        [verb] => verb,
        [] => {
            let help = format!("expected {}", one_of(verbs.map(|(verb, _)| verb)));
            diagnostics.error(entry.span, "this entry has no command").help(help);
            return;
        }
        [first, second, ..] => {
            let message = format!("this entry has both `{first}` and `{second}`");
            diagnostics.error(entry.span, message).help("give each command an entry of its own");
            return;
        }
    };
    fn span<T>(given: &Option<Spanned<T>>) -> Option<Span> {
        given.as_ref().map(|given| given.span)
    }
    let companions: [(&str, Option<Span>, &[&str], bool); 10] = [
        ("area", span(&entry.area), &["print_cells"], false),
        ("checksums", span(&entry.checksums), &["recorded", "steps"], verb == "recorded"),
        ("changes", span(&entry.changes), &["recorded"], false),
        ("within", span(&entry.within), &["until", "call"], verb == "until"),
        ("value", span(&entry.value.value), &["set"], true),
        ("to", span(&entry.to), &["stick", "trigger"], true),
        ("target", span(&entry.target), &["send"], false),
        ("args", span(&entry.args), &["send", "call"], false),
        ("on", span(&entry.on), &["call"], false),
        ("button", span(&entry.button), &["click", "pointer_down", "pointer_up"], false),
    ];
    for (key, span, verbs, is_required) in companions {
        if let Some(span) = span.filter(|_| !verbs.contains(&verb)) {
            let verbs = one_of(verbs.iter().copied());
            diagnostics.error(span, format!("`{key}` can be used only with {verbs}"));
        } else if span.is_none() && is_required && verbs.contains(&verb) {
            diagnostics.error(entry.span, format!("`{verb}` needs `{key}` beside it"));
        }
    }
}

struct Reader<'a> {
    game: &'a Game,
    sources: &'a Sources,
    snippets: Snippets<'a>,
    attachments: Attachments<'a>,
    allowed: &'a [Lint],
    screenshots: BTreeSet<String>,
    recorded: Vec<Recorded>,
    /// Those of the entry that is being read.
    commands: Vec<Command>,
}

impl Reader<'_> {
    fn command(&mut self, entry: &CommandEntry) {
        self.steps(entry);
        entry.screenshot.iter().for_each(|label| self.screenshot(label));
        self.cells(entry);
        self.keys(entry);
        self.tilt(entry);
        self.pointer(entry);
        let picture = entry
            .picture
            .as_ref()
            .and_then(|it| self.attachments.picture(it, self.snippets.diagnostics));
        let inputs = [
            entry.typed.clone().map(Input::Text),
            entry.pointer_cancel.filter(|&is_cancelled| is_cancelled).map(|_| Input::PointerCancel),
            entry.focus.filter(|&has_focus| !has_focus).map(|_| Input::FocusLost),
            entry.fullscreen.map(Input::Fullscreen),
            picture.map(Input::Picture),
            entry.picture_failed.clone().map(ChosenPicture::failed).map(Input::Picture),
            entry.save_failed.as_deref().map(Input::save_failed),
        ];
        self.commands.extend(inputs.into_iter().flatten().map(Command::Input));
        let changed = entry.save_changed.as_ref().map(|saves| self.saved_values(saves));
        for (name, value) in changed.into_iter().flatten() {
            self.commands.push(Command::Input(Input::save_changed(&name, value)));
        }
        let within = entry.within.as_ref().map(|within| within.value);
        for (text, within) in [(&entry.until, within), (&entry.expect, None)] {
            if let Some(text) = text.as_ref().filter(|_| entry.call.is_none()) {
                let condition = self.snippets.expression(text, &Type::Boolean);
                self.commands
                    .push(Command::Check(Check { condition, text: text.clone() }.into(), within));
            }
        }
        if let Some(text) = &entry.print {
            self.commands.push(Command::Print(self.snippets.expression(text, &Type::Any)));
        }
        if let (Some(variable), Some(value)) = (&entry.set, &entry.value) {
            let expression = value.get("expr").and_then(|text| text.as_text());
            let written = expression.map_or_else(|| self.compact(value), String::from);
            let note = format!("set {} = {written}", variable.as_text().unwrap_or_default());
            self.commands
                .push(Command::Set { assignment: self.snippets.assignment(variable, value), note });
        }
        if let Some(event) = &entry.send {
            self.send(event, entry);
        }
        let call = CallCommand::read(entry, &mut self.snippets);
        self.commands.extend(call.map(Box::new).map(Command::Call));
    }

    fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.snippets.diagnostics.error(span, message)
    }

    fn steps(&mut self, entry: &CommandEntry) {
        let diagnostics = &mut *self.snippets.diagnostics;
        if let Some(recorded) = Recorded::read(entry, diagnostics) {
            self.recorded.push(recorded);
            self.commands.push(Command::Recorded);
        }
        let older = OlderForm::read(entry, diagnostics).map(Command::OlderForm);
        self.commands.extend(older.or(entry.steps.map(Command::Steps)));
        self.commands.extend(entry.trace.map(Command::Trace));
    }

    fn cells(&mut self, entry: &CommandEntry) {
        let (catalog, diagnostics) = (self.game.catalog(), &mut *self.snippets.diagnostics);
        let set =
            entry.set_cells.as_ref().and_then(|it| CellCommand::set(it, catalog, diagnostics));
        let print = |datum| CellCommand::print(datum, entry.area.as_ref(), catalog, diagnostics);
        let print = entry.print_cells.as_ref().and_then(print);
        self.commands.extend(set.into_iter().chain(print).map(Command::Cells));
    }

    fn screenshot(&mut self, label: &Spanned<String>) {
        // It becomes part of a file's name, on systems that ignore letter case too.
        let is_plain = (1..=60).contains(&label.len())
            && label.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c));
        let message = if !is_plain {
            "a screenshot's name must be up to 60 letters, digits, spaces, `-` and `_`".into()
        } else if self.screenshots.len() >= MOST_SCREENSHOTS {
            format!("a script may take at most {MOST_SCREENSHOTS} screenshots")
        } else if !self.screenshots.insert(label.to_lowercase()) {
            format!("two screenshots are named {}", quoted(label))
        } else {
            return self.commands.push(Command::Screenshot(label.value.clone()));
        };
        self.error(label.span, message);
    }

    /// A literal without its layout, so that a trace does not depend on how the script is formatted.
    fn compact(&self, literal: &Spanned<Json>) -> String {
        match &literal.value {
            Json::Array(items) => format!(
                "[{}]",
                items.iter().map(|item| self.compact(item)).collect::<Vec<_>>().join(", ")
            ),
            Json::Number(number) => crate::base::words::number(*number),
            Json::Text(text) => serde_json::Value::from(text.as_str()).to_string(),
            _ => self.sources.text(literal.span).into(),
        }
    }

    fn keys(&mut self, entry: &CommandEntry) {
        let mut key = |name: &Option<KeyName>| {
            let KeyName(name) = name.as_ref()?;
            let key = Key::named(name);
            if key.is_none() && !name.is_empty() {
                unknown_key(name, self.snippets.diagnostics);
            } else if key.is_none() && self.sources.text(name.span) == "\"\"" {
                self.error(name.span, "the name of the keyboard key is empty").help(Key::HELP);
            }
            key
        };
        let (tapped, down, up) = (key(&entry.key), key(&entry.key_down), key(&entry.key_up));
        let inputs = down.map(Input::KeyDown).into_iter().chain(up.map(Input::KeyUp));
        self.commands.extend(inputs.map(Command::Input));
        for half in tapped.into_iter().flat_map(|key| [Input::KeyDown(key), Input::KeyUp(key)]) {
            self.commands.extend([Command::Input(half), Command::Steps(1)]);
        }
    }

    fn tilt(&mut self, entry: &CommandEntry) {
        let Some(to) = &entry.to else { return };
        let from = |least: f64, json: &Json| match *json {
            Json::Number(number) => (least..=1.0).contains(&number).then_some(number),
            _ => None,
        };
        let (input, message) = if let Some(side) = entry.stick {
            let tilt = match &to.value {
                Json::Array(axes) if let [x, y] = &axes[..] => from(-1.0, x).zip(from(-1.0, y)),
                _ => None,
            };
            let input = tilt.map(|tilt| Input::Stick(side, tilt.into()));
            (input, "a stick tilts to `[right, down]`, each from -1 to 1")
        } else if let Some(side) = entry.trigger {
            let input = from(0.0, to).map(|pull| Input::Trigger(side, pull));
            (input, "a trigger is pulled to a number from 0 to 1")
        } else {
            return;
        };
        match input {
            Some(input) => self.commands.push(Command::Input(input)),
            None => _ = self.error(to.span, message),
        }
    }

    fn pointer(&mut self, entry: &CommandEntry) {
        let button = entry.button.as_ref().map_or(Button::Left, |button| button.value);
        let moved: fn(_, _) -> Input = |position, _| Input::PointerMove(position);
        for (position, input) in [
            (&entry.pointer_down, Input::PointerDown as _),
            (&entry.pointer_up, Input::PointerUp as _),
            (&entry.pointer_move, moved),
        ] {
            let position = self.position(position.as_ref());
            self.commands
                .extend(position.map(|position| Command::Pointer(position, input, button)));
        }
        self.commands.extend(entry.wheel.map(Input::Wheel).map(Command::Input));
        if let Some(position) = self.position(entry.click.as_ref()) {
            self.commands.push(Command::Click(position, button));
        }
    }

    fn position(&mut self, written: Option<&PointerPosition>) -> Option<Position> {
        let PointerPosition(json) = written?;
        Some(match &json.value {
            Json::Array(axes)
                if let [x, y] = &axes[..]
                    && let (Json::Number(x), Json::Number(y)) = (&x.value, &y.value) =>
            {
                Position::At([*x, *y])
            }
            Json::Text(_) => Position::Computed(self.snippets.input(json, &Type::Object)),
            _ => Position::Computed(self.snippets.input(json, &Type::Vector)),
        })
    }

    fn saved_values(&mut self, saves: &Named<Spanned<Json>>) -> SavedValues {
        let saved = |(name, json): &(Spanned<String>, _)| {
            let value = self.attachments.saved_value(json, self.snippets.diagnostics)?;
            Some((name.as_str().into(), value))
        };
        saves.iter().filter_map(saved).collect()
    }

    fn send(&mut self, event: &Spanned<String>, entry: &CommandEntry) {
        let (program, diagnostics) = (self.game.program(false), &mut self.snippets.diagnostics);
        if !program.heard_events().any(|name| *name == event.value)
            && !self.allowed.contains(&Lint::Unheard)
        {
            let help = diagnostics
                .is_explaining_warnings()
                .then(|| suggestion(event, program.heard_events()));
            let message = format!("no trigger listens for the event {}", quoted(event));
            diagnostics.warn(Lint::Unheard, event.span, message).help = help.flatten();
        }
        let target = entry.target.as_ref().map(|target| self.snippets.input(target, &Type::Object));
        let values = self.snippets.event_values(event, entry.args.as_deref(), event.span);
        self.commands.push(Command::Send { event: event.value.clone(), target, values });
    }
}

//! Errors and warnings, collected so that one run reports them all.

use std::collections::BTreeSet;

use super::{Fault, FileId, Span, SymbolIndex, Text, words};

/// A kind of warning, which `allow` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Lint {
    /// A node that no trigger reaches.
    UnusedNode,
    /// One `random` that feeds two flow nodes, which each get a number of their own.
    SharedRandom,
    /// An event or a timer that no trigger listens for.
    Unheard,
    /// A trigger for an event that nothing sends, or for a timer that nothing starts.
    Unsent,
    /// A timer that two components of one Object start, so that each restarts the other's.
    SharedTimer,
    /// A variable that two components of one Object give different start values.
    ConflictingStart,
    /// Plain text, such as `"$score"`, where an expression was probably meant.
    MissingExpr,
    /// A mode that its trigger never enters.
    UnusedMode,
    /// A variable or an input that nothing reads or sets.
    UnusedVariable,
    /// A function that nothing calls.
    UnusedFunction,
    /// A component that no Object lists.
    UnusedComponent,
    /// In a table's file, a column that is not declared or a last row that holds totals.
    StrayCells,
    /// Text that stands for a state or a table's row, and names none.
    UnknownName,
    /// An `on_overlap` whose object, or whose `with`, never has a collider.
    NoCollider,
    /// A node that sets or tweens a property which follows an expression.
    FollowedProperty,
    /// A number that makes a node pointless, as in `one_in(0.5)`.
    OddLiteral,
    /// A table's file that is not in UTF-8, and may be in another encoding than it was read in.
    GuessedEncoding,
    /// A case of a `switch` that its value can never print as.
    ImpossibleCase,
    /// A Function that expressions cannot call, because a node of the host program has its name.
    HiddenFunction,
    /// Text with a character that its font cannot draw.
    MissingGlyph,
    /// A picture that its sprite's frames do not fill evenly.
    UnevenSheet,
    /// An object in a Tiled map that has no class, and so is not placed.
    ClasslessObject,
    /// Something in a Tiled map or an Aseprite file that wireplay does not use.
    UnusedFeature,
    /// A change to this node or graph that no test catches, which `wireplay test --mutants` would list.
    UncaughtMutant,
}

impl Lint {
    pub const NAMES: [&str; 24] = [
        "unused_node",
        "shared_random",
        "unheard",
        "unsent",
        "shared_timer",
        "conflicting_start",
        "missing_expr",
        "unused_mode",
        "unused_variable",
        "unused_function",
        "unused_component",
        "stray_cells",
        "unknown_name",
        "no_collider",
        "followed_property",
        "odd_literal",
        "guessed_encoding",
        "impossible_case",
        "hidden_function",
        "missing_glyph",
        "uneven_sheet",
        "classless_object",
        "unused_feature",
        "uncaught_mutant",
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// Where something is written, and in which node.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub span: Span,
    pub node: Option<Text>,
}

impl Place {
    /// Another span in the same node.
    pub fn at(&self, span: Span) -> Place {
        Place { span, node: self.node.clone() }
    }
}

impl From<Span> for Place {
    fn from(span: Span) -> Self {
        Place { span, node: None }
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// The kind of a warning; `None` for an error.
    pub lint: Option<Lint>,
    pub message: String,
    pub place: Place,
    pub notes: Vec<String>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(place: impl Into<Place>, message: impl Into<String>) -> Self {
        Self {
            lint: None,
            message: message.into(),
            place: place.into(),
            notes: Vec::new(),
            help: None,
        }
    }

    pub fn warning(lint: Lint, place: impl Into<Place>, message: String) -> Self {
        Self { lint: Some(lint), ..Self::error(place, message) }
    }

    pub fn of_fault(place: impl Into<Place>, fault: &Fault) -> Self {
        Self { help: fault.help().map(String::from), ..Self::error(place, fault.message()) }
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    /// Gives this help unless there is some already, such as a name that was probably meant.
    pub fn or_help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help.get_or_insert_with(|| help.into());
        self
    }

    pub fn note(&mut self, note: impl Into<String>) -> &mut Self {
        self.notes.push(note.into());
        self
    }
}

#[derive(Debug, Default)]
pub struct Diagnostics {
    /// Whatever can report an unknown name also records the known ones here, if a tool asks for them.
    pub symbols: SymbolIndex,
    /// Only those that a report can spell out, since a small file can draw millions.
    found: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
    wrong: BTreeSet<Span>,
    /// Values that could not be read, and were taken as empty.
    unreadable: BTreeSet<Span>,
    /// Names that may be declared by something that could not be read.
    lost_names: BTreeSet<String>,
    /// The latest diagnostic that is never shown: it only followed from another, or came too late.
    echo: Option<Diagnostic>,
    is_latest_kept: bool,
}

impl Diagnostics {
    /// The most errors, and the most warnings, that a report spells out.
    pub const MOST_SHOWN: usize = 100;

    /// For checking something only to index its names. No error is kept or explained.
    pub fn indexing() -> Self {
        let symbols = SymbolIndex::recording();
        Self { symbols, errors: Self::MOST_SHOWN, warnings: Self::MOST_SHOWN, ..Self::default() }
    }

    pub fn push(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        let span = diagnostic.place.span;
        let before_end = Span { start: span.end.max(span.start + 1), end: 0, ..span };
        let last = self.unreadable.range(..before_end).next_back();
        if last.is_some_and(|last| last.file == span.file && last.end > span.start) {
            return self.echo.insert(diagnostic);
        }
        self.keep(diagnostic)
    }

    /// Reports a value that cannot be read. Later errors about it would be echoes, and are dropped.
    pub fn unreadable(&mut self, error: Diagnostic) -> &mut Diagnostic {
        self.unreadable.insert(error.place.span);
        self.keep(error)
    }

    /// Notes that an error hides what may declare these names, so that using them is no new mistake.
    /// One that ends in `/` stands for all that start so.
    pub fn lose<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        self.lost_names.extend(names.into_iter().map(String::from));
    }

    pub fn has_lost_names(&self) -> bool {
        !self.lost_names.is_empty()
    }

    fn keep(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        let count = if diagnostic.lint.is_none() {
            self.wrong.insert(diagnostic.place.span);
            &mut self.errors
        } else {
            &mut self.warnings
        };
        *count += 1;
        self.is_latest_kept = *count <= Self::MOST_SHOWN;
        if self.is_latest_kept {
            self.found.push_mut(diagnostic)
        } else {
            self.echo.insert(diagnostic)
        }
    }

    pub fn error(
        &mut self,
        place: impl Into<Place>,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.push(Diagnostic::error(place, message))
    }

    /// The same, unless an error points at exactly this already.
    pub fn error_once(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.push_unless(self.is_wrong(span), Diagnostic::error(span, message))
    }

    /// Lets a caller go on to explain a diagnostic whether or not it is reported.
    pub fn push_unless(&mut self, is_dropped: bool, diagnostic: Diagnostic) -> &mut Diagnostic {
        if is_dropped { self.echo.insert(diagnostic) } else { self.push(diagnostic) }
    }

    pub fn warn(
        &mut self,
        lint: Lint,
        place: impl Into<Place>,
        message: String,
    ) -> &mut Diagnostic {
        self.push(Diagnostic::warning(lint, place, message))
    }

    /// Reports that there is no `what` called `name`, with the nearest of the `known` names.
    pub fn unknown<'a>(
        &mut self,
        place: impl Into<Place>,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> &mut Diagnostic {
        let prefixes = name.match_indices('/').map(|(at, _)| &name[..=at]);
        let is_lost = prefixes.chain([name]).any(|it| self.lost_names.contains(it));
        let is_shown = self.is_explaining() && !is_lost;
        let help = is_shown.then(|| words::suggestion(name, known)).flatten();
        let message = format!("there is no {what} {}", words::quoted(name));
        let error = Diagnostic { help, ..Diagnostic::error(place, message) };
        self.push_unless(is_lost, error)
    }

    /// Whether the next error will be shown. Explaining each of a flood would take time by the
    /// square of the file's size.
    pub fn is_explaining(&self) -> bool {
        self.errors < Self::MOST_SHOWN
    }

    pub fn is_explaining_warnings(&self) -> bool {
        self.warnings < Self::MOST_SHOWN
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    pub fn warning_count(&self) -> usize {
        self.warnings
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn has_errors_in(&self, file: FileId) -> bool {
        let first = self.wrong.range(Span::new(file, 0..0)..).next();
        first.is_some_and(|first| first.file == file)
    }

    /// Whether an error points at exactly this.
    pub fn is_wrong(&self, span: Span) -> bool {
        self.wrong.contains(&span)
    }

    /// The latest diagnostic, for a caller that knows more about it.
    pub fn last_mut(&mut self) -> Option<&mut Diagnostic> {
        self.found.last_mut().filter(|_| self.is_latest_kept)
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.found
    }
}

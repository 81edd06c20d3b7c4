//! Renames one thing throughout a game and its scripts.
//!
//! The checker's symbol index gives every use of the name. The uses are replaced in memory, and the
//! game is checked again and compared with the original before anything is written.
//!
//! It never writes a file: it gives the changes to its caller.

mod animations;
mod cautions;
mod compare;
mod draws;
mod edits;
mod holders;
mod inputs;
mod request;
mod saves;
mod survey;
mod symbol;
mod triggers;

pub use edits::ChangedFile;
pub use request::{Request, What};

use crate::base::words::{capitalised, listed, quoted};
use crate::base::{Ambiguity, Report, Symbol, SymbolKind, Use};
use crate::content::format::{Folder, Snapshot, script_paths};
use edits::Edit;
use survey::Survey;

/// A rename that has been worked out and checked, and not yet written.
pub struct Plan {
    /// "the game variable `$score` to `$points`".
    pub summary: String,
    pub files: Vec<ChangedFile>,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
    /// Whether any test has a trace to compare with, in which the old name may stand.
    pub has_snapshots: bool,
}

impl Plan {
    /// What an editor tells its user once it has made the changes, in sentences.
    pub fn remarks(&self) -> Vec<String> {
        let traces = "traces hold names, so run `wireplay test --update` after saving";
        let remarks = self.warnings.iter().chain(&self.notes).map(String::as_str);
        remarks.chain(self.has_snapshots.then_some(traces)).map(sentence).collect()
    }
}

fn sentence(text: &str) -> String {
    capitalised(text) + if text.ends_with(['.', '?']) { "" } else { "." }
}

/// Why there is no plan.
pub struct Objection {
    /// The places in the files that it is about.
    pub report: Option<Report>,
    pub message: String,
    pub help: Option<String>,
}

impl Objection {
    fn new(message: String, help: impl Into<Option<String>>) -> Self {
        Self { report: None, message, help: help.into() }
    }

    /// For an editor, which shows no report: a few sentences, with the first error among them.
    pub fn explained(self) -> String {
        let Self { report, message, help } = self;
        let first = report.iter().flat_map(|report| report.problems()).find(|it| it.is_error());
        let message = message.replace("the errors above", "an error");
        let cause = first.map(|error| format!(": {} ({})", error.message(), error.location()));
        let help = help.or_else(|| first?.help.clone());
        let sentences = [Some(message + &cause.unwrap_or_default()), help];
        sentences.iter().flatten().map(|text| sentence(text)).collect::<Vec<_>>().join(" ")
    }

    fn of_errors(message: &str, help: &str) -> impl FnOnce(Report) -> Self {
        |report| Self { report: Some(report), message: message.into(), help: Some(help.into()) }
    }
}

impl From<String> for Objection {
    fn from(message: String) -> Self {
        Self::new(message, None)
    }
}

impl From<Report> for Objection {
    fn from(report: Report) -> Self {
        Self { report: Some(report), message: "nothing was renamed".into(), help: None }
    }
}

pub fn plan(folder: &dyn Folder, request: &Request) -> Result<Plan, Objection> {
    plan_for(folder, request.new, request.within.is_some(), |survey| request.subject(survey))
}

/// The same, for a symbol of the game's index.
pub fn plan_symbol(folder: &dyn Folder, symbol: &Symbol, new: &str) -> Result<Plan, Objection> {
    plan_for(folder, new, false, |survey| {
        let found = request::definitions(survey).find(|used| used.symbol == *symbol);
        found.ok_or_else(|| {
            format!("the game does not declare {symbol}, so it cannot be renamed").into()
        })
    })
}

/// If `is_narrowed`, an object's variable is renamed only where it is the one that `subject` declares.
fn plan_for(
    folder: &dyn Folder,
    new: &str,
    is_narrowed: bool,
    subject: impl FnOnce(&Survey) -> Result<&Use, Objection>,
) -> Result<Plan, Objection> {
    let mut files = Snapshot::new(folder);
    let scripts = script_paths(folder)?;
    let has_snapshots =
        folder.list("tests").is_ok_and(|paths| paths.iter().any(|path| path.ends_with(".trace")));
    let before = Survey::take(&files, &scripts).map_err(Objection::of_errors(
        "nothing was renamed",
        "fix the errors first, because they may hide uses of the name",
    ))?;

    let subject = subject(&before)?;
    let (old, new) = (&subject.symbol, request::renamed(subject, new, &before)?);
    let mut uses: Vec<&Use> =
        before.symbols.uses.iter().filter(|used| used.symbol == *old).collect();
    if is_narrowed {
        uses = holders::sharing(subject, uses, &before)?;
    }
    let animations = animations::of_sprite(old, &before);
    uses.extend(animations::uses(&before).filter(|used| animations.contains(&*used.symbol.name)));
    uses.sort_by_key(|used| used.span);
    check_are_certain(&uses, &before)?;
    let input_order = inputs::check_order(subject, &new.name, &before)?;
    let (ordered, mut edits): (Vec<String>, Vec<Edit>) =
        triggers::keep_order(old, &new.name, subject.span, &before).into_iter().unzip();
    edits.extend(uses.iter().map(|used| {
        let tag = &used.symbol.name[old.name.len()..];
        Edit { span: used.span, text: used.spelling.spell(&format!("{}{tag}", &*new.name)) }
    }));
    let saved_name = saves::keep_saved_name(old, &new.name, subject.span, &before);
    let has_saved_name = saved_name.as_ref().is_some_and(|edit| !edit.text.is_empty());
    edits.extend(saved_name);
    let changed = edits::apply(edits, &before.sources, &files)?;

    changed.iter().for_each(|file| files.replace(&file.path, file.new.bytes.clone()));
    let after = Survey::take(&files, &scripts).map_err(Objection::of_errors(
        "nothing was renamed, because the game would then have the errors above",
        "choose another name, or change those places first",
    ))?;
    compare::check_is_same(&before, &after, &uses)?;

    let mut notes = cautions::notes(old, &uses, &before);
    if !ordered.is_empty() {
        let ids = listed(ordered.iter().map(String::as_str));
        notes.push(format!("`order` on {ids} was set, so that the triggers fire as before"));
    }
    if has_saved_name {
        notes.push(format!("`saved_as` keeps the name {} for players' saves", quoted(&old.name)));
    }
    let mut warnings = cautions::warnings(old, &before);
    if let Some(name) = animations.first() {
        warnings.extend(cautions::warnings(&SymbolKind::Animation.named(name), &before));
    }
    Ok(Plan {
        summary: format!("{old} to {}", quoted(&new.shown())),
        files: changed,
        warnings: warnings.into_iter().chain(input_order).collect(),
        notes,
        has_snapshots,
    })
}

/// Whether the game and its scripts load, as they must for there to be any plan.
pub fn can_plan(folder: &dyn Folder) -> bool {
    script_paths(folder).is_ok_and(|scripts| Survey::take(folder, &scripts).is_ok())
}

fn check_are_certain(uses: &[&Use], survey: &Survey) -> Result<(), Report> {
    let mut places = survey.symbols.ambiguous.iter();
    let Some((used, ambiguity)) =
        places.find_map(|(span, why)| span.select(uses, |used| used.span).first().zip(Some(why)))
    else {
        return Ok(());
    };
    let lines = match ambiguity {
        Ambiguity::AxisOrVariable => [
            "this may be the variable or a part of a vector",
            "it is read from a value of type `any`, which may hold an object or a vector",
            "first put the value in a variable of type `object` or `vector`",
        ],
        Ambiguity::NameOrText => [
            "this text is used both as a name and as plain text",
            "renaming it would also change the text that another node reads",
            "first give that node a text of its own",
        ],
    };
    Err(survey::refusal(used.span, &lines, &survey.sources))
}

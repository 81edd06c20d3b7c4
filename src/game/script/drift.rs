//! Says in which part of the game a replay has left its recording.

use rustc_hash::{FxHashMap, FxHashSet};

use super::journal::{Journal, Listed, Recorded, UNLISTED, parse_words};
use crate::base::words::{listed, quoted};
use crate::base::{Diagnostic, Span};
use crate::world::{Catalog, World, class_of, is_declared, is_name};

const MOST_NAMED: usize = 4;

/// One label whose words are not the recorded ones.
struct Difference<'a> {
    label: &'a str,
    then: Option<&'a str>,
    now: Option<&'a str>,
    span: Span,
}

fn differences<'a>(recorded: &'a Recorded, changes: &'a Listed) -> Vec<Difference<'a>> {
    let mut now = FxHashMap::from_iter(changes.iter().map(|(label, words)| (&**label, &**words)));
    let mut all = Vec::new();
    for (label, then) in recorded.changes.iter().flatten() {
        all.push(Difference {
            label,
            then: Some(then),
            now: now.remove(label.as_str()),
            span: label.span,
        });
    }
    if all.pop_if(|last| last.label == UNLISTED).is_none() {
        let new = changes.iter().filter(|(label, _)| now.contains_key(&**label));
        let span = recorded.span;
        all.extend(new.map(|(label, now)| Difference { label, then: None, now: Some(now), span }));
    }
    all.retain(|it| it.then != it.now);
    all
}

/// Takes out what differs only by a name that the game no longer has.
fn remove_renamed(all: &mut Vec<Difference>, catalog: &Catalog) {
    let is_gone = |it: &Difference| it.now.is_none() && !is_declared(&class_of(it.label), catalog);
    let gone = FxHashSet::from_iter(all.iter().filter(|it| is_gone(it)).flat_map(|it| it.then));
    let new = FxHashSet::from_iter(all.iter().filter(|it| it.then.is_none()).flat_map(|it| it.now));
    let is_named = |value: &str| value == "none" || is_name(&class_of(value), catalog);
    all.retain(|it| match (it.then, it.now) {
        (Some(then), None) => !(is_gone(it) && new.contains(then)),
        (None, Some(now)) => !gone.contains(now),
        (then, now) => (then.and_then(parse_words).zip(now.and_then(parse_words)))
            .is_none_or(|(then, now)| then.1 != now.1 || is_named(then.0) || !is_named(now.0)),
    });
}

/// Whether two values are written with the same words, as two of a structure's fields are when they have swapped.
fn has_same_words(a: &str, b: &str) -> bool {
    let [mut a, mut b] =
        [a, b].map(|value| Vec::from_iter(value.split([' ', ',', '{', '}', '[', ']'])));
    a.sort_unstable();
    b.sort_unstable();
    a == b
}

/// The error for a drift in `step`, in the parts of the game that have these labels.
pub fn at_step(step: u64, span: Span, labels: &[&str]) -> Diagnostic {
    let mut message = format!("the replay differs from the recording at step {step}");
    if !labels.is_empty() {
        message += &format!(", in {}", listed(labels.iter().copied()));
    }
    let mut diagnostic = Diagnostic::error(span, message);
    diagnostic.help(
        "if the change is intended, `wireplay test --update` renews a recording under tests/",
    );
    diagnostic
}

pub fn with_advice(mut diagnostic: Diagnostic, step: u64) -> Diagnostic {
    diagnostic.note(format!(
        "`wireplay run` with `--script` and `--trace - --trace-steps {step}` shows what ran in that step"
    ));
    diagnostic
}

fn told(step: u64, differences: &[Difference]) -> Diagnostic {
    let labels = Vec::from_iter(differences.iter().map(|it| it.label));
    let mut diagnostic = at_step(step, differences[0].span, &labels);
    for Difference { label, then, now, .. } in differences.iter().take(MOST_NAMED) {
        let [then, now] = [then, now].map(|words| words.unwrap_or("no change"));
        diagnostic.note(format!("{}: recorded {then}; now {now}", quoted(label)));
    }
    diagnostic
}

/// The checksums differ first in `step`. `changes` are those up to the end of the entry, so some are only what
/// followed from that. `in_step` has the labels of what the replay changed in that step.
pub fn explain(
    step: u64,
    recorded: &Recorded,
    changes: &Listed,
    in_step: &[[String; 2]],
    catalog: &Catalog,
) -> Diagnostic {
    let mut all = differences(recorded, changes);
    remove_renamed(&mut all, catalog);
    let changed = FxHashSet::from_iter(in_step.iter().flatten().map(String::as_str));
    // Whether it surely differs in that step, unless it surely does not.
    let is_sure = |it: &Difference| {
        let [then, now] = [it.then, it.now].map(|words| Some(parse_words(words?)?.1));
        let is_within = then.as_ref().is_some_and(|steps| steps.contains(&step));
        let [was_first, was_last] = [then.as_ref().map(|it| *it.start()), then.map(|it| *it.end())]
            .map(|it| it == Some(step));
        match changed.contains(it.label) {
            true => Some(!is_within || (was_last && now.is_some_and(|now| *now.end() == step))),
            false => is_within.then_some(was_first || was_last),
        }
    };
    let surest = all.iter().filter_map(is_sure).max();
    all.retain(|it| surest.is_some() && is_sure(it) == surest);
    if recorded.changes.is_none() || all.is_empty() {
        let mut diagnostic = at_step(step, recorded.span, &[]);
        let labels = listed(in_step.iter().map(|[own, _]| own.as_str()));
        diagnostic.note(format!(
            "in that step, the replay changes {}",
            if in_step.is_empty() { "nothing" } else { &labels }
        ));
        return with_advice(diagnostic, step);
    }
    let mut diagnostic = told(step, &all);
    let is_among_named =
        |[own, shared]: &&[String; 2]| own != shared && all.iter().any(|it| it.label == shared);
    let members =
        Vec::from_iter(in_step.iter().filter(is_among_named).map(|[own, _]| own.as_str()));
    if !members.is_empty() {
        diagnostic
            .note(format!("in that step, the replay changes {}", listed(members.into_iter())));
    }
    with_advice(diagnostic, step)
}

/// Checksums hold no names, so they miss a value that goes to the wrong variable, or a change to the wrong state.
/// This finds those by the recorded names that the game still has. Any other has been renamed.
pub fn by_names(recorded: &Recorded, journal: &Journal, world: &World) -> Option<Diagnostic> {
    let changes = journal.changes(world);
    let mut all = differences(recorded, &changes);
    let labels = if all.is_empty() { Vec::new() } else { journal.tracker.labels_since(0, world) };
    let classes = FxHashSet::from_iter(labels.iter().flatten().map(|label| class_of(label)));
    let step_of = |it: &Difference| {
        let ((value, steps), class) = (parse_words(it.then?)?, class_of(it.label));
        match it.now.and_then(parse_words) {
            None => (!classes.contains(&class) && is_declared(&class, &world.catalog))
                .then_some(*steps.start()),
            Some((now, _)) => {
                let has_same_names = is_name(value, &world.catalog) || has_same_words(value, now);
                (class == it.label && now != value && has_same_names).then_some(*steps.end())
            }
        }
    };
    let step = all.iter().filter_map(step_of).min()?;
    let is_new = |it: &Difference| {
        it.then.is_none() && it.now.and_then(parse_words).is_some_and(|it| *it.1.start() == step)
    };
    all.retain(|it| step_of(it) == Some(step) || is_new(it));
    Some(with_advice(told(step, &all), step))
}

//! Named inputs that share a key fire in order of name, so a new name may reorder their triggers.

use std::collections::BTreeSet;

use super::survey::{Survey, report};
use crate::base::words::{listed, quoted};
use crate::base::{Access, Diagnostic, Report, SymbolKind, Use};

/// Refuses if the order changes with the keys in `game.json`. Gives a warning if it could with others.
pub fn check_order(subject: &Use, new: &str, survey: &Survey) -> Result<Option<String>, Report> {
    let (old, inputs) = (&*subject.symbol.name, &survey.game.catalog().inputs);
    let with = |access: Access| {
        let uses = survey.symbols.uses.iter().filter(|used| used.access == access);
        let inputs = uses.filter(|used| used.symbol.kind == SymbolKind::NamedInput);
        BTreeSet::from_iter(inputs.map(|used| &*used.symbol.name))
    };
    let (heard, rebound) = (with(Access::Hear), with(Access::Set));
    if subject.symbol.kind != SymbolKind::NamedInput || !heard.contains(old) {
        return Ok(None);
    }
    let changes_side = |other: &&str| *other != old && (*other < old) != (*other < new);
    let mut passed: Vec<&str> = heard.into_iter().filter(changes_side).collect();
    let keys = |name: &str| inputs.get(name).map_or(&[][..], Vec::as_slice);
    if let Some(other) = passed.iter().find(|it| keys(it).iter().any(|key| keys(old).contains(key)))
    {
        let message = "this rename would change the order in which `on_input` triggers fire";
        let mut error = Diagnostic::error(subject.span, message);
        error
            .note(format!(
                "{} has one of the same keys, and such inputs fire in order of name",
                quoted(other)
            ))
            .help("choose a name that sorts in the same position as the old one");
        return Err(report(error, &survey.sources));
    }
    passed.retain(|other| rebound.contains(old) || rebound.contains(other));
    Ok((!passed.is_empty()).then(|| {
        format!(
            "if `bind_input` makes it share a key with {}, their triggers now fire in the opposite order",
            listed(passed.into_iter())
        )
    }))
}

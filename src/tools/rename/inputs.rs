//! Named inputs that share a key fire in order of name, so a new name may reorder their triggers.

use std::collections::BTreeSet;

use super::survey::{Survey, refusal};
use crate::base::words::{listed, quoted};
use crate::base::{Access, Report, SymbolKind, Use};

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
    let shares_key = |other: &&&str| keys(other).iter().any(|key| keys(old).contains(key));
    if let Some(other) = passed.iter().find(shares_key) {
        let lines = [
            "this rename would change the order in which `on_input` triggers fire",
            &format!(
                "it shares a key with {}, and such inputs fire in order of name",
                quoted(other)
            ),
            "choose a name that sorts in the same position",
        ];
        return Err(refusal(subject.span, &lines, &survey.sources));
    }
    passed.retain(|other| rebound.contains(old) || rebound.contains(other));
    let warning = "the `on_input` triggers now fire in the opposite order if `bind_input` makes it share a key with";
    Ok((!passed.is_empty()).then(|| format!("{warning} {}", listed(passed.into_iter()))))
}

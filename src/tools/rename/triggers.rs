//! Triggers that fire together go by `order` and then by id, so a new id may need an `order`.

use super::edits::{Edit, gap_before};
use super::survey::Survey;
use crate::base::words::number;
use crate::base::{Sources, Span, Symbol, SymbolKind};
use crate::content::format::{Json, Named, Spanned};
use crate::lang::check::Graph;

/// The `order` to give each trigger, by id, so that all fire as before once `old` is called `new`.
pub fn keep_order(old: &Symbol, new: &str, id_span: Span, survey: &Survey) -> Vec<(String, Edit)> {
    let is_in_file = |graph: &&Graph| {
        graph.flow_order.first().is_some_and(|&it| graph.place(it).span.file == id_span.file)
    };
    let file = survey.graphs.iter().find(|file| file.span.file == id_span.file);
    let graph = survey.game.program(false).graphs.iter().find(is_in_file);
    let Some((file, graph)) = file.zip(graph).filter(|_| old.kind == SymbolKind::Node) else {
        return Vec::new();
    };
    let triggers = graph.triggers();
    let Some((_, renamed)) = triggers.iter().find(|(node, _)| *graph.id(*node) == *old.name) else {
        return Vec::new();
    };
    let together = triggers.iter().filter(|(_, trigger)| trigger.signal == renamed.signal);
    let together = Vec::from_iter(together.map(|(node, it)| (graph.id(*node), it.order)));
    let edit = |(id, order): (&str, f64)| {
        let edit = write_order(&file.nodes.get(id)?.0, order, &survey.sources)?;
        Some((if *id == *old.name { new } else { id }.to_string(), edit))
    };
    new_orders(&together, &old.name, new, renamed.order).into_iter().filter_map(edit).collect()
}

/// `together` is in firing order, and `tied` is the order of the trigger `old`.
fn new_orders<'a>(
    together: &[(&'a str, f64)],
    old: &'a str,
    new: &str,
    tied: f64,
) -> Vec<(&'a str, f64)> {
    let ties =
        together.iter().filter(|(id, order)| *order == tied && *id != old).map(|(id, _)| *id);
    let (before, after): (Vec<&str>, Vec<&str>) = ties.partition(|id| *id < old);
    if before.iter().all(|id| *id < new) && after.iter().all(|id| *id > new) {
        return Vec::new();
    }
    // Whole numbers where they fit between the neighbouring orders.
    let step = |sign: f64, needed: f64| {
        let gaps = together.iter().map(|(_, order)| (order - tied) * sign);
        let room = gaps.filter(|gap| *gap > 0.0).fold(f64::INFINITY, f64::min);
        sign * if room > needed { 1.0 } else { room / (2.0 * needed) }
    };
    if before.is_empty() {
        return vec![(old, tied + step(-1.0, 1.0))];
    }
    let step = step(1.0, if after.is_empty() { 1.0 } else { 2.0 });
    let after = after.into_iter().map(|id| (id, tied + 2.0 * step));
    [(old, tied + step)].into_iter().chain(after).collect()
}

fn write_order(Named(ports): &Named<Spanned<Json>>, order: f64, sources: &Sources) -> Option<Edit> {
    if let Some((_, written)) = ports.iter().find(|(key, _)| key.value == "order") {
        return Some(Edit { span: written.span, text: number(order) });
    }
    let inputs = ports.iter().take_while(|(key, _)| !matches!(key.as_str(), "next" | "modes"));
    let (key, value) = inputs.last().or(ports.last())?;
    let gap = gap_before(key.span, sources);
    let span = Span { start: value.span.end, ..value.span };
    Some(Edit { span, text: format!(",{gap}\"order\": {}", number(order)) })
}

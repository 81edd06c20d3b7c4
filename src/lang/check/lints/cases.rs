//! Cases of a `switch` that its value can never print as.

use super::Unit;
use crate::base::words::{number, quoted, suggestion};
use crate::base::{Color, Diagnostics, Lint, NameList, Type};
use crate::lang::check::Operation;
use crate::lang::check::cases::number_printed_as;
use crate::lang::check::symbols::name_given;
use crate::world::Catalog;

pub fn check(unit: &Unit, catalog: &Catalog, diagnostics: &mut Diagnostics) {
    let graph = unit.graph;
    for (node, _) in unit.flow().filter(|(_, operation)| matches!(operation, Operation::Switch(_)))
    {
        let value = graph.inputs(node)[0];
        let (ty, names) = (
            &graph.model[value].ty,
            name_given(graph, value).and_then(|kind| catalog.declared(kind)),
        );
        let cases = unit.node(graph.id(node)).and_then(|entry| entry.0.object("cases"));
        for key in cases.into_iter().flat_map(|cases| cases.keys()) {
            let explains = diagnostics.is_explaining_warnings();
            let among = |names: &dyn NameList| {
                names
                    .position(key)
                    .is_none()
                    .then(|| explains.then(|| suggestion(key, names.all())).flatten())
            };
            let as_printed =
                |printed: String| Some(format!("write it as it prints: {}", quoted(&printed)));
            // `Some` if it cannot match, with any help.
            let mismatch = match ty {
                Type::Number if number_printed_as(key).is_none() => {
                    Some(key.trim().parse().ok().map(number).and_then(as_printed))
                }
                Type::Boolean if !matches!(key.as_str(), "true" | "false") => {
                    Some(suggestion(key, ["true", "false"]))
                }
                Type::Color => match Color::parse(key).map(|color| color.to_string()) {
                    Some(printed) if printed == key.value => None,
                    printed => Some(printed.and_then(as_printed)),
                },
                Type::Vector => {
                    let parts = key
                        .strip_prefix("vec(")
                        .and_then(|rest| rest.strip_suffix(')')?.split_once(", "));
                    let fits = parts.is_some_and(|(x, y)| {
                        number_printed_as(x).and(number_printed_as(y)).is_some()
                    });
                    (!fits).then(|| Some("a vector prints as `vec(1, 0)`".into()))
                }
                Type::Kind if key.value != "none" => among(&catalog.kinds),
                Type::Element if !key.starts_with("element ") => among(&catalog.elements),
                Type::Location | Type::Object
                    if key.value != "none"
                        && !key.contains('#')
                        && !key.starts_with("a destroyed ") =>
                {
                    among(&catalog.placement_names)
                }
                Type::List(_) => (!key.starts_with('[')).then_some(None),
                Type::Map(_) => (!key.starts_with('{')).then_some(None),
                Type::Structure(structure) => {
                    (!key.starts_with(&format!("{}{{", structure.name))).then_some(None)
                }
                _ => names.filter(|_| !key.is_empty()).and_then(among),
            };
            if let Some(help) = mismatch {
                let message = format!(
                    "the case {} can never match, since the value never prints as that",
                    quoted(key)
                );
                let warning = unit.warn(
                    Lint::ImpossibleCase,
                    graph.model[node].place.at(key.span),
                    message,
                    diagnostics,
                );
                warning.note(format!("the value is {}", ty.described())).help = help;
            }
        }
    }
}

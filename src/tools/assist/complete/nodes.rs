//! What can stand among a graph's nodes: types, ports, wires and literals.

use rustc_hash::FxHashSet;

use super::Proposal;
use super::template::{
    blank_of_port, blank_of_type, blank_source, blank_text, entry, object, quoted, stop,
};
use crate::base::Type;
use crate::content::format::{GraphKind, Json};
use crate::lang::check::is_allowed_name;
use crate::lang::registry::{NameOf, Node, PortType, Role, Sort, Wires};
use crate::tools::assist::cursor::Cursor;
use crate::tools::assist::mend::Hole;
use crate::tools::assist::schema::Forms;
use crate::tools::assist::signature::{ports, results};
use crate::tools::assist::wanted::input_at;
use crate::tools::assist::{File, category_of};
use crate::tools::diagram::{Card, Category, Diagram, InputRow, Wanted, wire_from};
use crate::tools::edit::Slot;
use crate::tools::library;
use crate::tools::literals::as_text;

impl File<'_> {
    pub(super) fn in_nodes(self, cursor: &Cursor, diagram: &Diagram, hole: &Hole) -> Vec<Proposal> {
        let Some(card) = diagram.cards.iter().find(|card| card.id == cursor.steps[1]) else {
            return Vec::new();
        };
        let node = self.analysis().registry().get(&card.type_name).map(|node| &**node);
        let is_flow = |key: &str| {
            key == "modes"
                || node.map_or(key == "next", |node| node.flows.iter().any(|flow| flow.name == key))
        };
        let typed = |write: &dyn Fn(String) -> String| {
            self.types(diagram, |node| write(with_ports(node, |_| false)))
        };
        match (&cursor.steps[2..], cursor.is_key) {
            ([], true) if hole.is_quoted || hole.has_colon => missing_nodes(diagram),
            ([], true) => {
                let id = stop(&free_id(diagram));
                let whole =
                    |ports: String| format!("\"{id}\": {}", object([entry("type", &ports)]));
                missing_nodes(diagram).into_iter().chain(typed(&whole)).collect()
            }
            ([], false) => typed(&|ports| object([entry("type", &ports)])),
            ([_], true) => self.keys(cursor, card, node),
            (["type"], false) => {
                self.types(diagram, |node| with_ports(node, |port| cursor.has_sibling(port)))
            }
            (["cases", _], true) => self.cases(cursor, diagram, card),
            ([key] | [key, _], false) if is_flow(key) => targets(diagram, card),
            ([key, _], true) if is_flow(key) => Vec::new(),
            ([key, _], true)
                if node.is_some_and(|it| {
                    it.inputs.iter().any(|it| it.name == *key && it.sort == Sort::Values)
                }) =>
            {
                let is_its_own = |it: &&InputRow| {
                    matches!(&it.slot, Slot::Entry(port, _) if port == key) && !it.help.is_empty()
                };
                let value = |it: &InputRow| {
                    Proposal::key(&it.label, &blank_of_type(&it.ty))
                        .detailed(&it.ty)
                        .helped(&it.help)
                };
                card.inputs.iter().filter(is_its_own).map(value).collect()
            }
            (_, true) if cursor.above(1).children().count() == 1 => {
                let forms = Forms::defined(cursor.kind, "Computed");
                forms
                    .keys()
                    .map(|key| Proposal::key(key, &blank_text()).helped(forms.below(key).help()))
                    .collect()
            }
            (_, true) => Vec::new(),
            ([_, .., "from"], false) => self.sources(cursor, diagram, card),
            (_, false) => self.values(cursor, diagram, node),
        }
    }

    fn types(self, diagram: &Diagram, template: impl Fn(&Node) -> String) -> Vec<Proposal> {
        let allowed =
            self.analysis().registry().iter().filter(|node| self.analysis().allows(node, diagram));
        let proposal = |node: &Node| {
            let role = match node.role {
                Role::Trigger => "trigger",
                Role::Action => "action",
                Role::Data => "data",
            };
            let proposal = Proposal::new(node.name, Category::Graph, template(node));
            proposal.detailed(format!("{role}, {}", node.family)).helped(node.help)
        };
        allowed.map(|node| proposal(node)).collect()
    }

    /// A node's required ports first, then its flow outputs, and then the rest.
    fn keys(self, cursor: &Cursor, card: &Card, node: Option<&Node>) -> Vec<Proposal> {
        let mut keys = Vec::new();
        if let Some(node) = node {
            let row = |name: &str| card.inputs.iter().find(|input| input.slot == Slot::key(name));
            let shown = node
                .inputs
                .iter()
                .filter(|port| port.sort == Sort::Values || row(port.name).is_some());
            keys.extend(shown.map(|port| {
                let ty = row(port.name).map(|input| input.ty.to_string()).unwrap_or_default();
                (
                    if port.is_required() { 0 } else { 2 },
                    Proposal::key(port.name, &blank_of_port(port)).detailed(ty),
                )
            }));
            let flows = node.flows.iter().map(|flow| (flow.name, flow.wires, 1));
            keys.extend(flows.chain(node.has_modes().then_some(("modes", Wires::Named, 2))).map(
                |(name, wires, rank)| {
                    let value = match wires {
                        Wires::One => blank_text(),
                        Wires::Array => format!("[{}]", blank_text()),
                        Wires::Named => object([format!("{}: {}", blank_text(), blank_text())]),
                    };
                    (rank, Proposal::key(name, &value).detailed("flow"))
                },
            ));
        }
        keys.sort_by_key(|(rank, _)| *rank);
        let helped = |(_, key): (_, Proposal)| {
            let help = self.port_help(cursor, &key.label).unwrap_or_default();
            key.helped(help)
        };
        keys.into_iter().map(helped).chain(self.schema_keys(cursor)).collect()
    }

    /// What the value of a `switch` can print as.
    fn cases(self, cursor: &Cursor, diagram: &Diagram, card: &Card) -> Vec<Proposal> {
        let value = cursor.at_depth(2).get("value").and_then(|value| value.get("expr")?.as_text());
        let wanted = match (value, card.inputs.first()) {
            (Some(expression), _) => self.analysis().comparable_with(diagram, expression),
            (None, input) => {
                self.analysis().wanting(input.map_or(Type::Any, |input| input.ty.clone()))
            }
        };
        let cases = wanted.literals.iter().filter(|literal| !literal.is_null());
        cases.map(|case| Proposal::key(&as_text(case), &blank_text())).collect()
    }

    /// The outputs that a wire can come from, those of the right type first.
    fn sources(self, cursor: &Cursor, diagram: &Diagram, reader: &Card) -> Vec<Proposal> {
        let wanted = self.wanted(cursor, diagram);
        let has_port = cursor.item().json.as_text().is_some_and(|typed| typed.contains('.'));
        let others = diagram.cards.iter().filter(|card| card.id != reader.id);
        let mut outputs =
            Vec::from_iter(others.flat_map(|card| card.outputs.iter().map(move |it| (card, it))));
        outputs.sort_by_key(|(_, output)| !wanted.is_met_by(&output.ty));
        let wires = outputs.into_iter().map(|(card, output)| {
            let wire = match has_port {
                true => Proposal::name(&format!("{}.{}", card.id, output.name), Category::Node),
                false => {
                    Proposal::literal(&wire_from(&card.id, &output.name)["from"], Category::Node)
                }
            };
            wire.detailed(&output.ty).helped(&output.help)
        });
        wires.collect()
    }

    /// The literals that an input offers, and then the forms of an expression and a wire.
    fn values(self, cursor: &Cursor, diagram: &Diagram, node: Option<&Node>) -> Vec<Proposal> {
        let Some((card, row, rest)) = input_at(cursor, diagram) else { return Vec::new() };
        let sort = diagram.cards[card].inputs[row].sort;
        let port =
            node.and_then(|node| node.inputs.iter().find(|port| port.name == cursor.steps[2]));
        let kind = port.and_then(|port| port.symbol_kind());
        let Wanted { types, mut literals } = self.wanted(cursor, diagram);
        // A cooldown's key is declared nowhere.
        if literals.is_empty() && cursor.steps[2..] == ["key"] {
            let others = cursor.above(2).children().filter(|it| it.name() != cursor.steps[1]);
            let keys = others
                .filter(|it| self.is_of_family(it.json, node))
                .filter_map(|it| it.json.get("key")?.as_text());
            literals.extend(keys.map(Into::into));
        }
        literals.retain(|it| {
            sort != Sort::PortOnly
                && !kind.zip(it.as_str()).is_some_and(|it| self.is_only_typed(cursor, it))
        });
        let category = kind.map_or(Category::Value, category_of);
        let form = types
            .first()
            .filter(|_| sort != Sort::PortOnly)
            .map(blank_of_type)
            .and_then(Proposal::form);
        let mut values = Vec::from_iter(
            form.into_iter().chain(literals.iter().map(|it| Proposal::literal(it, category))),
        );
        if port.is_some_and(|port| port.ty == PortType::Name(NameOf::Function)) {
            values = self.with_arguments(cursor, values);
        }
        if rest.is_empty() && sort != Sort::Parameter {
            let forms = Forms::defined(cursor.kind, "Computed");
            let source = |key| {
                Proposal::new(key, Category::Keyword, blank_source(key))
                    .helped(forms.below(key).help())
            };
            values.extend(forms.keys().map(source));
        }
        values
    }

    fn is_of_family(self, written: &Json, node: Option<&Node>) -> bool {
        let other =
            written.get("type").and_then(|name| self.analysis().registry().get(name.as_text()?));
        other
            .zip(node)
            .is_some_and(|(other, node)| other.family == node.family && !other.has_modes())
    }

    /// Gives the names of Functions their signatures, and a call that has no `args` yet all that it needs.
    pub(super) fn with_arguments(
        self,
        cursor: &Cursor,
        mut functions: Vec<Proposal>,
    ) -> Vec<Proposal> {
        let (analysis, built_in) = (self.analysis(), library::functions());
        let has_arguments = cursor.has_sibling("args");
        for proposal in &mut functions {
            let inputs =
                if let Some(function) = built_in.iter().find(|it| it.name == proposal.label) {
                    proposal.detail = function.signature();
                    proposal.help.paragraph(&*function.about);
                    let typed = |(name, ty): &(String, String)| {
                        (name.as_str().into(), Type::parse(ty).unwrap_or(Type::Any))
                    };
                    function.inputs.iter().map(typed).collect()
                } else if let Some(signature) = analysis.declared.functions.get(&proposal.label) {
                    proposal.detail =
                        format!("({}){}", ports(&signature.inputs), results(&signature.outputs));
                    proposal.help.words(analysis.about(GraphKind::Function, &proposal.label));
                    signature.inputs.clone()
                } else {
                    continue;
                };
            if !has_arguments && !inputs.is_empty() {
                let arguments =
                    object(inputs.iter().map(|(name, ty)| entry(name, &blank_of_type(ty))));
                proposal.template += &format!(", {}", entry("args", &arguments));
            }
        }
        functions
    }
}

/// A node's type, and after it an entry for each port that it must have and does not.
fn with_ports(node: &Node, is_written: impl Fn(&str) -> bool) -> String {
    let missing = node.inputs.iter().filter(|port| port.is_required() && !is_written(port.name));
    let entries = missing.map(|port| entry(port.name, &blank_of_port(port)));
    Vec::from_iter([quoted(node.name)].into_iter().chain(entries)).join(", ")
}

/// The actions that a flow can go on to, with those that no flow enters yet first.
fn targets(diagram: &Diagram, from: &Card) -> Vec<Proposal> {
    let entered: FxHashSet<usize> =
        diagram.cards.iter().flat_map(|card| card.followers.iter().copied()).collect();
    let mut cards = Vec::from_iter(diagram.cards.iter().enumerate());
    cards.retain(|(_, card)| card.has_flow_input && card.id != from.id);
    cards.sort_by_key(|(at, _)| entered.contains(at));
    let target = |(_, card): (_, &Card)| {
        let mut target = Proposal::name(&card.id, Category::Node).detailed(&card.type_name);
        target.help.words(card.note.as_deref().unwrap_or_default());
        target
    };
    cards.into_iter().map(target).collect()
}

/// The nodes that flow wires name, and that are still to be written.
fn missing_nodes(diagram: &Diagram) -> Vec<Proposal> {
    let wired =
        diagram.cards.iter().flat_map(|card| &card.exits).filter_map(|exit| exit.broken.as_deref());
    let node = |id| Proposal {
        category: Category::Node,
        ..Proposal::key(id, &object([entry("type", &blank_text())]))
    };
    wired.filter(|id| !id.is_empty()).map(node).collect()
}

/// The id that a new node starts with: one that a wire is waiting for, if there is any.
fn free_id(diagram: &Diagram) -> String {
    let ids: FxHashSet<&str> = diagram.cards.iter().map(|card| &*card.id).collect();
    let wired =
        diagram.cards.iter().flat_map(|card| &card.exits).filter_map(|exit| exit.broken.clone());
    let mut candidates = wired.chain((1..).map(|number| format!("node{number}")));
    candidates.find(|id| is_allowed_name(id) && !ids.contains(&**id)).unwrap_or_default()
}

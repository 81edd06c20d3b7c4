//! Making maps and structures, and taking their parts.

use std::sync::Arc;

use indexmap::IndexMap;
use petgraph::graph::NodeIndex;
use rustc_hash::FxBuildHasher;

use super::expressions::Labelled;
use super::operand::Origin;
use super::ports::Ports;
use super::{Builder, Operand};
use crate::base::words::{one_of, quoted};
use crate::base::{Access, Budget, List, Map, Span, Structure, SymbolKind, Type, Value};
use crate::content::format::Named;
use crate::lang::check::literal::field_position;
use crate::lang::check::model::Operation;

impl<'a> Builder<'a, '_> {
    /// `parts` are each key, and then its value.
    pub(super) fn map(&mut self, parts: Vec<Operand>, span: Span) -> Operand {
        let joined = |first: usize| {
            parts.iter().skip(first).step_by(2).fold(Type::Unknown, |ty, it| ty.join(&it.ty))
        };
        let ty = Type::map(joined(0), joined(1));
        if self.allows_depth(&ty, span) {
            Operand { ty, span, origin: Origin::Map(parts) }
        } else {
            Operand::invalid(span)
        }
    }

    /// What a map is, once nothing more can tell what its literals name.
    pub(super) fn settled_map(&mut self, parts: Vec<Operand>) -> (Operation, Vec<Operand>) {
        let (errors, mut known) = (self.diagnostics.error_count(), Type::Unknown);
        for key in parts.iter().step_by(2).filter(|key| key.ty != Type::Any) {
            let joined = known.join(&key.ty);
            if joined == Type::Any {
                let message = format!(
                    "the keys of a map have one type, and this is {} after {}",
                    key.ty.described(),
                    known.described()
                );
                self.error(key.span, message);
                break;
            } else if !self.allows_key(&key.ty, key.span) {
                break;
            }
            known = joined;
        }
        let literals: Option<Vec<Value>> =
            parts.iter().map(|part| part.as_literal().cloned()).collect();
        let entries = |all: Vec<Value>| {
            Vec::from_iter(all.as_chunks().0.iter().cloned().map(|[key, value]| (key, value)))
        };
        let constant = literals
            .filter(|_| errors == self.diagnostics.error_count())
            .and_then(|it| Map::of(entries(it)).ok());
        match constant.and_then(|map| map.counted(&mut Budget::new(self.scope.catalog.limits)).ok())
        {
            Some(map) => (Operation::Constant(map), Vec::new()),
            None => (Operation::Map, parts),
        }
    }

    pub(super) fn allows_key(&mut self, ty: &Type, span: Span) -> bool {
        if !ty.is_key() {
            let keys = Type::KEYS.map(|key| key.to_string());
            let help = match ty {
                Type::List(_) => "make a vector with `vec(x, y)`".into(),
                _ => format!("a key is of the type {}", one_of(keys.iter().map(String::as_str))),
            };
            self.error(span, format!("{} cannot be the key of a map", ty.described())).help(help);
        }
        ty.is_key()
    }

    /// The types of the keys and the values of an operand that must be a map.
    pub(super) fn entry_types(&mut self, map: &Operand) -> [Type; 2] {
        map.ty.entry().unwrap_or_else(|| {
            self.error(map.span, format!("expected a map, found {}", map.ty.described()));
            [Type::Unknown, Type::Unknown]
        })
    }

    pub(super) fn key(&mut self, key: Operand, expected: &Type) -> Operand {
        let key = self.convert(key, expected);
        if self.allows_key(&key.ty, key.span) { key } else { Operand::invalid(key.span) }
    }

    /// `whole[key]`
    pub(super) fn subscript(&mut self, whole: Operand, key: Operand, span: Span) -> Operand {
        match (&whole.ty, &key.ty) {
            (Type::Any, Type::Number) => self.item(whole, key, span),
            (Type::Map(_) | Type::Any, _) => self.entry(whole, key, span),
            (Type::Structure(structure), _) => {
                let help = format!(
                    "write a field after a `.`, as in `….{}`",
                    structure.field_names().next().unwrap_or("name")
                );
                self.refuse(
                    span,
                    format!("{} has fields, and no keys or items", whole.ty.described()),
                    help,
                )
            }
            _ => self.item(whole, key, span),
        }
    }

    pub(super) fn entry(&mut self, map: Operand, key: Operand, span: Span) -> Operand {
        let [keys, values] = self.entry_types(&map);
        // No value can ever come out of `{}`, so any type would do, but it must be a real one.
        let ty = if values == Type::Unknown && matches!(map.ty, Type::Map(_)) {
            Type::Any
        } else {
            values
        };
        let key = self.key(key, &keys);
        self.vertex(Operation::Entry { is_lenient: false }, ty, vec![map, key], span)
    }

    /// `set_variable` adds the missing keys of its variable first, so it finds them in its own expression too.
    pub fn add_missing_keys(&mut self, variable: NodeIndex) {
        let graph = &self.graph;
        let takes_key = |&step: &NodeIndex| match graph.operation(step) {
            Operation::Item => graph.model[graph.inputs(step)[0]].ty == Type::Any,
            other => matches!(other, Operation::Entry { .. }),
        };
        // Values nest no deeper, so a longer path fails in any case.
        let steps = graph.variable_path(variable).1.into_iter().take(List::MAX_DEPTH as usize);
        let steps = Vec::from_iter(steps.filter(takes_key));
        let own = (self.built_from..graph.model.node_count())
            .map(NodeIndex::new)
            .take_while(|_| !steps.is_empty());
        let with_step = |read: NodeIndex| {
            let is_same = |&&step: &&NodeIndex| step == read || graph.is_same_read(step, read);
            steps.iter().find(is_same).map(|&step| [step, read])
        };
        for [step, read] in Vec::from_iter(own.filter_map(with_step)) {
            self.graph.model[read].operation = Operation::Entry { is_lenient: true };
            self.graph.repeated_keys.extend((step != read).then_some([step, read]));
        }
    }

    fn structure_named(&mut self, name: &str, span: Span) -> Option<&'a Arc<Structure>> {
        let structures = &self.scope.catalog.structures;
        if structures.find(name).is_none() {
            let error = self.unknown(span, "structure", name, structures.names());
            match Type::is_built_in(name) {
                true => error
                    .help("a structure with the name of a built-in type is not a type; rename it"),
                false => error.or_help("declare it under `structures` in game.json"),
            };
        }
        structures.get(name)
    }

    /// `Item{count: 2}`
    pub(super) fn record(
        &mut self,
        (name, name_span): (&str, Span),
        fields: Vec<Labelled>,
        span: Span,
    ) -> Operand {
        self.diagnostics.symbols.word(Access::Read, SymbolKind::Structure, name, name_span);
        let structure = self.structure_named(name, name_span);
        structure
            .map_or(Operand::invalid(span), |structure| self.record_of(structure, fields, span))
    }

    fn record_of(
        &mut self,
        structure: &Arc<Structure>,
        fields: Vec<Labelled>,
        span: Span,
    ) -> Operand {
        let mut given = IndexMap::<usize, Operand, FxBuildHasher>::default();
        for (label, value) in fields {
            let Some((name, name_span)) = label else {
                let help = format!(
                    "write `{}{{{}: …}}`",
                    structure.name,
                    structure.field_names().next().unwrap_or("name")
                );
                return self.refuse(value.span, "the fields of a structure go by name", help);
            };
            let Some(at) = field_position(
                structure,
                &name,
                self.place.at(name_span),
                Access::Set,
                self.diagnostics,
            ) else {
                continue;
            };
            if given.insert(at, self.convert(value, &structure.fields[at].ty)).is_some() {
                self.error(name_span, format!("{} is given twice", quoted(&name)));
            }
        }
        let literals: Option<Vec<_>> =
            given.iter().map(|(&at, value)| Some((at, value.as_literal()?.clone()))).collect();
        // A constant has room for every field, which the size of its file would not bound.
        let constant = literals
            .filter(|it| structure.fields.len() <= 16 + it.len())
            .map(|it| structure.with(it));
        if let Some(record) = constant.filter(|it| it.depth() <= List::MAX_DEPTH) {
            return Operand::literal(Value::Structure(record), span);
        }
        let (positions, values) = given.into_iter().unzip();
        self.vertex(
            Operation::Record(Arc::clone(structure), positions),
            Type::Structure(Arc::clone(structure)),
            values,
            span,
        )
    }

    pub(super) fn make_structure(&mut self, ports: &Ports, span: Span) -> Operand {
        let structure = ports
            .name("structure")
            .and_then(|name| self.structure_named(&name, ports.span("structure")));
        let written = ports.values.map_or(Vec::new(), Named::sorted).into_iter();
        let fields = written
            .map(|(name, json)| {
                (Some((name.value.clone(), name.span.unquoted())), self.source(json))
            })
            .collect();
        structure
            .map_or(Operand::invalid(span), |structure| self.record_of(structure, fields, span))
    }

    /// Its value is the whole, from which each output is taken.
    pub(super) fn split_structure(&mut self, mut ports: Ports, span: Span) -> Operand {
        let structure = ports
            .name("structure")
            .and_then(|name| self.structure_named(&name, ports.span("structure")));
        let value = ports.take("value");
        structure.map_or(Operand::invalid(span), |it| {
            self.convert(value, &Type::Structure(Arc::clone(it)))
        })
    }

    /// `whole.name`
    pub(super) fn part(
        &mut self,
        whole: Operand,
        structure: &Structure,
        (name, name_span): (&str, Span),
        span: Span,
    ) -> Operand {
        match field_position(
            structure,
            name,
            self.place.at(name_span),
            Access::Read,
            self.diagnostics,
        ) {
            Some(at) => {
                self.vertex(Operation::Part(at), structure.fields[at].ty.clone(), vec![whole], span)
            }
            None => Operand::invalid(span),
        }
    }
}

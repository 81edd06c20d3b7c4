//! Data nodes, whether they stand in the file or are called in an expression.

use std::sync::Arc;

use super::operand::Origin;
use super::ports::Ports;
use super::{Builder, Operand};
use crate::base::arithmetic::{Comparison, Operator};
use crate::base::words::{count, quoted};
use crate::base::{Diagnostic, Id, Span, TableId, Type, Value};
use crate::lang::check::call_name;
use crate::lang::check::declare::NO_GRID;
use crate::lang::check::model::Operation;
use crate::lang::registry::{Intrinsic, NameOf, Node, Port, PortType, Role, Sort};

impl Builder<'_, '_> {
    pub fn call(
        &mut self,
        name: &str,
        name_span: Span,
        inputs: Vec<Operand>,
        span: Span,
    ) -> Operand {
        let registry = self.scope.registry;
        let Some(node) = registry.get(name).filter(|node| node.role == Role::Data) else {
            let known =
                registry.iter().filter(|node| node.role == Role::Data).map(|node| node.name);
            let own = Vec::from_iter(
                self.scope
                    .functions
                    .names()
                    .take_while(|_| self.diagnostics.is_explaining())
                    .map(call_name),
            );
            let is_structure = self.scope.catalog.structures.find(name).is_some();
            if self.scope.is_partial && name.starts_with(char::is_uppercase) {
                return Operand::invalid(span);
            }
            let error = self.unknown(
                name_span,
                "function",
                name,
                known.map(|it| it as &str).chain(own.iter().map(String::as_str)),
            );
            if registry.get(name).is_some() {
                error.help("that is a flow node, which cannot stand in an expression");
            } else if is_structure {
                error.help(format!("that is a structure, which is written `{name}{{field: …}}`"));
            }
            error.or_help("`wireplay nodes` lists what can be called");
            return Operand::invalid(span);
        };
        if !node.is_callable() {
            let help =
                "an expression writes `Double(amount: 21)`, `Item{count: 2}` and `$item.count`";
            return self.refuse(
                name_span,
                format!("`{name}` is only a node, and cannot stand in an expression"),
                help,
            );
        }
        let fewest =
            node.inputs.iter().rposition(|port| port.is_required()).map_or(0, |last| last + 1);
        if inputs.len() < fewest || (inputs.len() > node.inputs.len() && !node.is_variadic) {
            let shown = if node.is_variadic { fewest.max(2) } else { node.inputs.len() };
            let mut ports = Vec::from_iter(node.inputs.iter().take(shown).map(|port| port.name));
            ports.extend(node.is_variadic.then_some("…"));
            let message = format!("`{name}` does not take {}", count(inputs.len(), "input"));
            return self.refuse(span, message, format!("write `{name}({})`", ports.join(", ")));
        }
        let mut ports = Ports::default();
        let given = inputs.len();
        for (position, operand) in inputs.into_iter().enumerate() {
            let port = &node.inputs[position.min(node.inputs.len() - 1)];
            let is_variable = port.ty == PortType::Name(NameOf::Variable);
            if is_variable && operand.as_literal().is_some() {
                self.error(operand.span, "expected a variable, found a literal")
                    .help("in an expression, a variable has no quotes");
                return Operand::invalid(span);
            }
            let is_computed = operand.as_literal().is_none() && !operand.is_invalid();
            if port.sort == Sort::Parameter && !is_variable && is_computed {
                let message = format!("`{}` is a parameter, which takes only a literal", port.name);
                self.error(operand.span, message);
                return Operand::invalid(span);
            }
            ports.operands.push((port.name, operand));
        }
        for port in node.inputs.iter().skip(given) {
            ports.operands.extend(self.fallback(port, span).map(|operand| (port.name, operand)));
        }
        self.fit_ports(node, &mut ports);
        let value = self.data_node(node, ports, span);
        let ty = if let PortType::Is(ty) = &node.outputs[0].ty { ty.clone() } else { Type::Any };
        self.result_of(node, value, 0, ty)
    }

    /// One output of a data node, given the node's value. An expression function gives the first.
    pub(super) fn result_of(
        &mut self,
        node: &Node,
        value: Operand,
        position: usize,
        ty: Type,
    ) -> Operand {
        let span = value.span;
        let is_list = match value.vertex().map(|vertex| self.graph.operation(vertex)) {
            _ if value.is_invalid() => return value,
            _ if node.intrinsic() == Some(Intrinsic::SplitStructure) => {
                return self.vertex(Operation::Part(position), ty, vec![value], span);
            }
            Some(Operation::Evaluate(call)) if node.outputs.is_empty() => call.output.is_none(),
            _ => node.has_several_results(),
        };
        let position = Operand::literal(Value::Number(position as f64), span);
        if is_list { self.vertex(Operation::Item, ty, vec![value, position], span) } else { value }
    }

    /// Fits each input to its port's type, where the port has one.
    pub(super) fn fit_ports(&mut self, node: &Node, ports: &mut Ports) {
        self.index_ports(node, ports);
        if node.needs_grid() && self.scope.catalog.grid.cell_count() == 0 {
            return self.refuse_without_grid(node, ports);
        }
        let mut table = None;
        let mut cell = Type::Any;
        let [mut key, mut item] = [Type::Unknown, Type::Unknown];
        for (name, slot) in &mut ports.operands {
            let Some(port) = node.inputs.iter().find(|port| port.name == *name) else { continue };
            let operand = std::mem::replace(slot, Operand::invalid(slot.span));
            *slot = match &port.ty {
                PortType::Is(ty) => self.convert(operand, ty),
                PortType::Spot => self.convert(operand, &Type::Vector),
                PortType::Group if let Type::List(_) = operand.ty => {
                    self.convert(operand, &Type::Element.list())
                }
                PortType::Group => self.convert(operand, &Type::Element),
                PortType::Measure if let Type::Vector | Type::List(_) = operand.ty => {
                    self.convert(operand, &Type::Vector)
                }
                PortType::Measure => self.convert(operand, &Type::Number),
                PortType::Inferred | PortType::Name(NameOf::Variable) => operand,
                PortType::Entries => {
                    [key, item] = self.entry_types(&operand);
                    if operand.ty == Type::Any {
                        self.convert(operand, &Type::map(Type::Any, Type::Any))
                    } else {
                        operand
                    }
                }
                PortType::Key => self.key(operand, &key),
                PortType::Keys => {
                    let key = self.item_type(&operand);
                    self.allows_key(&key, operand.span);
                    if operand.ty == Type::Any {
                        self.convert(operand, &Type::Any.list())
                    } else {
                        operand
                    }
                }
                PortType::Collection if let Type::Map(_) | Type::Any = operand.ty => operand,
                PortType::Items if let Type::Map(_) = operand.ty => {
                    let help = "`map_keys(…)` and `map_values(…)` give lists, and `has_key` and `remove_key` take a map";
                    self.refuse(operand.span, "expected a list, found a map", help)
                }
                PortType::Items | PortType::Collection
                    if operand.ty == Type::Text
                        && self.scope.registry.get(&format!("text_{}", node.name)).is_some() =>
                {
                    let help = format!("for a text, use `text_{}`", node.name);
                    self.refuse(operand.span, "expected a list, found text", help)
                }
                // A second list must have the items of the first.
                PortType::Items if item != Type::Unknown => {
                    self.convert(operand, &item.clone().list())
                }
                PortType::Items | PortType::Collection => {
                    item = operand.ty.item().unwrap_or_else(|| self.item_type(&operand));
                    if operand.ty == Type::Any {
                        self.convert(operand, &Type::Any.list())
                    } else {
                        operand
                    }
                }
                PortType::Item => self.convert(operand, &item),
                PortType::Name(NameOf::Row) => self.row(operand, table),
                PortType::Name(NameOf::Column) => {
                    let column = self.column(operand, table);
                    cell = self.cell_type(table, &column);
                    column
                }
                PortType::Name(NameOf::Cell) => self.convert(operand, &cell),
                _ => self.named(operand, port),
            };
            let checked = self.constant(slot).map(|value| port.accepts(self.scope.catalog, value));
            if let Some(Err(fault)) = checked {
                self.diagnostics.push(Diagnostic::of_fault(self.place.at(slot.span), &fault));
            }
            if port.ty == PortType::Name(NameOf::Table) {
                table = known_id(slot).map(TableId::from_index);
            }
        }
    }

    fn refuse_without_grid(&mut self, node: &Node, ports: &mut Ports) {
        // An element with no grid has drawn the error already, and so has a misspelt key.
        if !self.diagnostics.has_lost_names() && !self.diagnostics.is_wrong(self.place.span) {
            let message = format!("`{}` needs a grid, and this game has none", node.name);
            self.error(self.place.span, message).help(NO_GRID);
        }
        for (_, operand) in &mut ports.operands {
            *operand = Operand::invalid(operand.span);
        }
    }

    /// A row that a table starts with keeps its index, unless a graph may remove rows of that table.
    fn row(&mut self, row: Operand, table: Option<TableId>) -> Operand {
        if !matches!(row.ty, Type::Number | Type::Text | Type::Any | Type::Unknown) {
            let message = format!("a row is a number or a name, not {}", row.ty.described());
            self.error(row.span, message);
        }
        let name = self.constant(&row).and_then(Value::as_text);
        let index = table
            .filter(|&table| !self.scope.catalog.tables[table].loses_rows)
            .zip(name)
            .and_then(|(table, name)| self.scope.catalog.tables[table].start.row_named(name));
        index.map_or(row.clone(), |index| Operand::literal(Value::Number(index as f64), row.span))
    }

    fn column(&mut self, column: Operand, table: Option<TableId>) -> Operand {
        let column = self.convert(column, &Type::Text);
        let (Some(table), Some(name)) =
            (table, self.constant(&column).and_then(Value::as_text).cloned())
        else {
            return column;
        };
        let tables = &self.scope.catalog.tables;
        let Some(id) = tables[table].columns.find(&name) else {
            let error = self.unknown(column.span, "column", &name, tables[table].columns.names());
            error.message =
                format!("the table {} has no column {}", quoted(tables.name(table)), quoted(&name));
            return Operand::invalid(column.span);
        };
        Operand::literal(Value::Number(id.0.into()), column.span)
    }

    fn cell_type(&self, table: Option<TableId>, column: &Operand) -> Type {
        match table.zip(known_id(column)) {
            Some((table, column)) => {
                self.scope.catalog.tables[table].columns[Id::from_index(column)].clone()
            }
            None if column.is_invalid() => Type::Unknown,
            None => Type::Any,
        }
    }

    /// The inputs of a native node, with `none` for an optional one that was left out.
    pub(super) fn native_inputs(&self, node: &Node, mut ports: Ports) -> Vec<Operand> {
        if node.is_variadic {
            return ports.operands.into_iter().map(|(_, operand)| operand).collect();
        }
        let nothing = Operand::literal(Value::None, self.place.span);
        node.inputs.iter().map(|port| ports.remove(port.name).unwrap_or(nothing.clone())).collect()
    }

    pub(super) fn data_node(&mut self, node: &Arc<Node>, mut ports: Ports, span: Span) -> Operand {
        let Some(intrinsic) = node.intrinsic() else { return self.native(node, ports, span) };
        let choice = ports.index("op").max(ports.index("compare"));
        match intrinsic {
            Intrinsic::GetVariable => ports.take("variable"),
            Intrinsic::Math => self.arithmetic(Operator::ALL[choice], ports.sides(), span),
            Intrinsic::Compare => self.compare(Comparison::ALL[choice], ports.sides(), span),
            Intrinsic::And => self.logic(Operation::And, self.native_inputs(node, ports), span),
            Intrinsic::Or => self.logic(Operation::Or, self.native_inputs(node, ports), span),
            Intrinsic::Not => self.logic(Operation::Not, self.native_inputs(node, ports), span),
            Intrinsic::Choose => {
                self.choose(["condition", "a", "b"].map(|name| ports.take(name)), span)
            }
            Intrinsic::List => self.list(self.native_inputs(node, ports), span),
            Intrinsic::Item => self.item(ports.take("list"), ports.take("index"), span),
            Intrinsic::Lookup => self.entry(ports.take("map"), ports.take("key"), span),
            Intrinsic::Evaluate => self.evaluate_node(&ports, span),
            Intrinsic::MakeStructure => self.make_structure(&ports, span),
            Intrinsic::SplitStructure => self.split_structure(ports, span),
            _ => ports.take("value"),
        }
    }

    fn native(&mut self, node: &Arc<Node>, ports: Ports, span: Span) -> Operand {
        let names_placement = |port: &&Port| port.ty == PortType::Name(NameOf::Placement);
        let name = node.inputs.iter().find(names_placement).and_then(|port| ports.get(port.name));
        if let Some(name) = name.filter(|name| name.as_literal().is_some()) {
            return self.convert(name.clone(), &Type::Object);
        }
        let [key, item] =
            node.inputs.iter().fold([Type::Unknown, Type::Unknown], |[key, item], port| {
                let Some(Operand { ty, .. }) = ports.get(port.name) else { return [key, item] };
                let inner = || ty.item().unwrap_or(Type::Unknown);
                match port.ty {
                    PortType::Item => [key, item.join(ty)],
                    PortType::Items => [key, item.join(&inner())],
                    PortType::Key => [key.join(ty), item],
                    PortType::Keys => [key.join(&inner()), item],
                    PortType::Entries => ty.entry().unwrap_or([key, item]),
                    _ => [key, item],
                }
            });
        let ty = match node.outputs.first().map(|output| &output.ty) {
            _ if node.has_several_results() => Type::Any.list(),
            Some(PortType::Is(ty)) => ty.clone(),
            Some(PortType::Name(NameOf::Cell)) => {
                let table = ports.get("table").and_then(known_id).map(TableId::from_index);
                ports.get("column").map_or(Type::Unknown, |column| self.cell_type(table, column))
            }
            Some(PortType::Measure)
                if ports.operands.iter().any(|(_, input)| input.ty == Type::Vector) =>
            {
                Type::Vector
            }
            Some(PortType::Measure) => Type::Number,
            Some(PortType::Items) => item.list(),
            Some(PortType::Keys) => key.list(),
            Some(PortType::Entries) => Type::map(key, item),
            Some(PortType::Item) if item != Type::Unknown => item,
            _ => Type::Any,
        };
        if !self.allows_depth(&ty, span) {
            return Operand::invalid(span);
        }
        let mut inputs = self.native_inputs(node, ports);
        let gives_item = node.outputs.first().is_some_and(|output| output.ty == PortType::Item);
        let picks_item = gives_item && node.inputs[0].ty == PortType::Items;
        inputs.pop_if(|last| picks_item && last.as_literal() == Some(&Value::None));
        if picks_item && inputs.first().is_some_and(Operand::is_open) {
            let origin = Origin::ItemOf(Arc::clone(node), inputs);
            return Operand { ty, span, origin };
        }
        self.vertex(Operation::Native(Arc::clone(node)), ty, inputs, span)
    }
}

/// The id that a name has become, if it was known at load.
fn known_id(operand: &Operand) -> Option<usize> {
    if let Value::Number(id) = operand.as_literal()? { Some(*id as usize) } else { None }
}

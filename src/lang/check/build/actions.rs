//! Actions: what each does, and the inputs that it reads.

use std::sync::Arc;

use super::ports::Ports;
use super::{Builder, Operand, Owner};
use crate::base::arithmetic::{Comparison, Operator};
use crate::base::words::quoted;
use crate::base::{Diagnostic, Fit, SymbolKind, Type, Value};
use crate::content::format::{Named, Spanned};
use crate::lang::check::draft::DraftId;
use crate::lang::check::model::{Member, Operation};
use crate::lang::check::symbols::index_instance_key;
use crate::lang::registry::{Behaviour, Intrinsic, Node};
use crate::world::{Catalog, Easing, Property, Transform, Turns};

type Built = (Operation, Vec<Operand>);

impl Builder<'_, '_> {
    pub(super) fn action(&mut self, id: DraftId, node: &Arc<Node>, ports: &mut Ports) -> Built {
        if let (Behaviour::Edit(ty, _), Some((_, variable))) =
            (&node.behaviour, ports.operands.first())
            && variable.ty.fit(ty) == Fit::Never
        {
            let (wanted, held) = (ty.described(), variable.ty.described());
            let message = format!("expected a variable that holds {wanted}, and this holds {held}");
            self.error(variable.span, message);
        }
        let Some(intrinsic) = node.intrinsic() else {
            let inputs = self.native_inputs(node, std::mem::take(ports));
            return (Operation::Native(Arc::clone(node)), inputs);
        };
        let turns = |ports: &Ports| Turns::ALL[ports.index("transformation")];
        let (operation, inputs): (_, &[&str]) = match intrinsic {
            Intrinsic::SetVariable => return self.set_variable(ports),
            Intrinsic::SetProperty(property) => return self.set_property(property, ports),
            Intrinsic::Tween => return self.tween(ports),
            Intrinsic::If => {
                let comparison = Comparison::ALL[ports.index("compare")];
                return (Operation::If(comparison), self.compared_sides(comparison, ports.sides()));
            }
            Intrinsic::Call if let Some((signature, args)) = self.called_by_node(ports) => {
                return (Operation::Call(signature.graph), args);
            }
            Intrinsic::Switch => {
                let value = ports.take("value");
                return (self.switch(id, &value), vec![value]);
            }
            Intrinsic::Gate(gate) => {
                return (self.gate(id, gate), Vec::from_iter(ports.remove("times")));
            }
            Intrinsic::ResetGate => (self.reset_gate(ports).unwrap_or(Operation::Invalid), &[]),
            Intrinsic::Return => return self.return_values(ports),
            Intrinsic::CreateObject => return self.create_object(ports),
            Intrinsic::SendEvent | Intrinsic::Broadcast if let Some(name) = ports.name("event") => {
                let mut inputs = self.event_values(&name, ports.span("event"), ports.values);
                if intrinsic == Intrinsic::Broadcast {
                    return (Operation::Broadcast(name), inputs);
                }
                inputs.insert(0, ports.take("target"));
                return (Operation::Send(name), inputs);
            }
            Intrinsic::StoreValue => {
                let mut value = ports.take("value");
                match self.inferred[id].clone() {
                    Some(assumed) => value = self.convert(value, &assumed),
                    None => self.inferred[id] = Some(value.ty.clone()),
                }
                return (Operation::Store, vec![value]);
            }
            Intrinsic::ForEach => {
                let ty = ports.get("list").and_then(|list| match list.ty.item() {
                    Some(Type::Unknown) if !list.is_invalid() => Some(Type::Any),
                    item => item.or(Some(Type::Unknown)),
                });
                self.inferred[id] = self.inferred[id].take().or(ty);
                (Operation::ForEach, &["list"])
            }
            Intrinsic::Branch => (Operation::Branch, &["condition"]),
            Intrinsic::Sequence => (Operation::Sequence, &[]),
            Intrinsic::Repeat => (Operation::Repeat, &["times"]),
            Intrinsic::While => (Operation::While, &["condition"]),
            Intrinsic::InARandom => (Operation::InARandom(turns(ports)), &[]),
            Intrinsic::ForEachTurn => (Operation::ForEachTurn(turns(ports)), &[]),
            Intrinsic::RotatedBy => (Operation::RotatedBy, &["steps"]),
            Intrinsic::EndOfFrame => (Operation::EndOfFrame, &[]),
            Intrinsic::Break => (Operation::Break, &[]),
            Intrinsic::SetMode => (self.set_mode(ports).unwrap_or(Operation::Invalid), &[]),
            Intrinsic::StopFlows if let Some((_, trigger)) = self.named_trigger(ports) => {
                (Operation::StopFlows(trigger), &[])
            }
            Intrinsic::Wait => (Operation::Wait, &["seconds"]),
            Intrinsic::WaitUntil => (Operation::WaitUntil, &["condition"]),
            _ => (Operation::Invalid, &[]),
        };
        (operation, inputs.iter().map(|name| ports.take(name)).collect())
    }

    fn set_variable(&mut self, ports: &mut Ports) -> Built {
        let operator = ports.index("op").checked_sub(1).map(|position| Operator::ALL[position]);
        let (variable, value) = (ports.take("variable"), ports.take("value"));
        let value = match (operator, &variable.ty) {
            (None, ty) => self.convert(value, ty),
            (Some(operator), Type::Vector)
                if operator.scales() && matches!(value.ty, Type::Number | Type::Any) =>
            {
                value
            }
            (Some(_), Type::Any) if matches!(value.ty, Type::Vector | Type::Any) => value,
            (Some(_), Type::Vector) => self.convert(value, &Type::Vector),
            (Some(_), Type::Number | Type::Any) => self.convert(value, &Type::Number),
            (Some(_), Type::Unknown) => value,
            (Some(operator), ty) => {
                let (symbol, found) = (operator.symbol(), ty.described());
                let message =
                    format!("`{symbol}=` works on numbers and vectors, and this is {found}");
                self.error(variable.span, message).help = match ty {
                    Type::Text => Some("join text with `text(a, b)`".into()),
                    Type::List(_) => Some("add an item with `append(list, item)`".into()),
                    _ => None,
                };
                value
            }
        };
        variable.vertex().into_iter().for_each(|vertex| self.add_missing_keys(vertex));
        if let Some(Operation::Property(property)) =
            variable.vertex().map(|vertex| self.graph.operation(vertex))
        {
            self.check_choice(*property, &value);
        }
        (Operation::Assign(operator), vec![variable, value])
    }

    fn check_choice(&mut self, property: Property, value: &Operand) {
        let Some(text @ Value::Text(_)) = value.as_literal() else { return };
        let scratch = &mut Transform::default();
        if let Err(fault) = self.scope.catalog.set_property(scratch, property, text.clone()) {
            self.diagnostics.push(Diagnostic::of_fault(self.place.at(value.span), &fault));
        }
    }

    fn set_property(&mut self, property: Property, ports: &mut Ports) -> Built {
        let (target, value) = (ports.take("target"), ports.take(property.name()));
        self.check_choice(property, &value);
        let span = target.span;
        let variable =
            self.vertex(Operation::Property(property), property.ty(), vec![target], span);
        (Operation::Assign(None), vec![variable, value])
    }

    fn tween(&mut self, ports: &mut Ports) -> Built {
        let easing = Easing::ALL[ports.index("easing")];
        let (variable, to) = (ports.take("variable"), ports.take("to"));
        if let Some(vertex) = variable.vertex().filter(|_| !variable.is_invalid()) {
            let (root, steps) = self.graph.variable_path(vertex);
            let is_item =
                steps.iter().any(|&step| !matches!(self.graph.operation(step), Operation::Axis(_)));
            if is_item || matches!(self.graph.operation(root), Operation::Local(_)) {
                let message = if steps.iter().any(|&it| {
                    matches!(self.graph.operation(it), Operation::Entry { .. } | Operation::Part(_))
                }) {
                    "a tween cannot move a part of a map or of a structure"
                } else {
                    "a tween cannot move a local or an item of a list"
                };
                self.error(variable.span, message).help(
                    "it goes on after its flow, so it needs a variable of the game or of an object",
                );
            } else if !matches!(variable.ty, Type::Number | Type::Vector | Type::Color | Type::Any)
            {
                let found = variable.ty.described();
                let message = format!("a tween moves a number, a vector or a color, not {found}");
                self.error(variable.span, message);
                return (Operation::Invalid, Vec::new());
            }
        }
        let to = self.convert(to, &variable.ty);
        (Operation::Tween(easing), vec![variable, to, ports.take("seconds")])
    }

    fn return_values(&mut self, ports: &mut Ports) -> Built {
        if let Owner::Component { .. } = self.owner {
            self.error(self.place.span, "only a function or an element can `return`")
                .help("a flow ends at an output with no wire");
            return (Operation::Invalid, Vec::new());
        }
        let (outputs, among) = (self.graph.outputs.clone(), self.own(SymbolKind::Output));
        let owner = "this function has no output";
        (Operation::Return, self.named_values(ports.values, &outputs, among, owner, false))
    }

    fn create_object(&mut self, ports: &mut Ports) -> Built {
        let kind = ports.take("object");
        let known_kind = self.constant(&kind).cloned();
        let (mut members, mut inputs) = (Vec::new(), vec![kind]);
        for (name, json) in ports.values.map_or(Vec::new(), Named::sorted) {
            let value = self.source(json);
            let Some((member, ty)) = self.start_member(name, known_kind.as_ref()) else { continue };
            let value = self.convert(value, &ty);
            if let Member::Property(property) = member {
                self.check_choice(property, &value);
            }
            members.push(member);
            inputs.push(value);
        }
        (Operation::Create(members, ports.index("belongs_to") == 1), inputs)
    }

    /// The variable that a key of `instance` names, in objects of `kind` if that is known.
    fn start_member(
        &mut self,
        name: &Spanned<String>,
        kind: Option<&Value>,
    ) -> Option<(Member, Type)> {
        let catalog = self.scope.catalog;
        let kind = if let Some(&Value::Kind(kind)) = kind { Some(kind) } else { None };
        let holder = kind.map(|kind| &**catalog.kinds.name(kind));
        index_instance_key(
            name,
            holder,
            (catalog, self.scope.sources),
            &mut self.diagnostics.symbols,
        );
        if let Some(written) = name.strip_prefix("transform.") {
            let property = Property::named(written);
            if property.is_none() {
                self.unknown(name.span, "property", written, Property::names());
            }
            return property.map(|property| (Member::Property(property), property.ty()));
        }
        let kind = kind.map(|kind| &catalog.kinds[kind]);
        let ty = |field| {
            kind.map_or(Some(&catalog.fields[field]), |kind| catalog.field_type(kind, field))
        };
        let field = catalog.fields.find(name).filter(|_| Catalog::can_name_field(name));
        let found = field.and_then(|field| Some((Member::Field(field), ty(field)?.clone())));
        if found.is_none() && !self.scope.is_partial && !self.scope.lacks_components {
            let ids = catalog.fields.iter().map(|(id, _)| id).filter(|&id| ty(id).is_some());
            let error = self.unknown(name.span, "variable", name, catalog.field_names(ids, ""));
            error.message = format!("the new object has no Per Instance Variable {}", quoted(name));
            if Property::named(name).is_some() {
                error.help(format!("did you mean `transform.{}`?", name.value));
            }
        }
        found
    }
}

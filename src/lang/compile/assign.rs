//! Lowers changes to variables.

use petgraph::graph::NodeIndex;

use super::Lowering;
use super::frame::NUMBER;
use crate::base::arithmetic::Operator;
use crate::base::vectors::axis_named;
use crate::base::{Bank, Type};
use crate::lang::check::Operation;
use crate::lang::frame::{Name, Place, Root, Source, Step, Target};
use crate::lang::program::{Action, Probe};
use crate::world::Member;

impl Lowering<'_> {
    pub(super) fn assign(
        &mut self,
        operator: Option<Operator>,
        variable: NodeIndex,
        value: NodeIndex,
    ) {
        let target = self.axis_or_target(variable, |_, _| true);
        let is_probed = self.is_probed(self.code.site.vertex);
        match (operator, target.place.address()) {
            (None, _) if self.update(&target, variable, value) => {}
            // The tracer needs a moment between making the value and storing it.
            (None, Some(address)) if !is_probed => {
                self.value_into(value, address);
                // Setting it to itself is no op at all.
                self.keep(&[Source::Address(address)]);
            }
            _ => {
                let value = self.value(value);
                self.before_write(Probe::Node(Vec::new()), &target, Some(value.clone()));
                self.change(&target, &self.graph.model[variable].ty, operator, value);
            }
        }
        if is_probed {
            self.probes([Probe::AfterWrite(target.clone())]);
        }
        self.discard_place(&target.place);
    }

    /// Shows the running node, and tells the tracer and the debugger what it is about to change.
    pub(super) fn before_write(&mut self, node: Probe, target: &Target, value: Option<Source>) {
        if self.is_probed(self.code.site.vertex) {
            self.probes([node, Probe::BeforeWrite { target: target.clone(), value }]);
        }
    }

    /// Sets a place whose type is `ty`, or reads it, applies an operator and writes it back.
    fn change(&mut self, target: &Target, ty: &Type, operator: Option<Operator>, value: Source) {
        let (address, bank) = (target.place.address(), ty.bank());
        if let ([outer @ .., Step::Axis(axis)], None, None) =
            (&target.place.steps[..], address, target.or_field)
        {
            let whole = Target::unnamed(target.place.root.clone(), outer.iter().cloned());
            let vector = self.load(&whole, Bank::Vector, None, self.frame.top);
            let part = Target::unnamed(Root::Fixed(Source::Address(vector.axis(*axis))), []);
            self.change(&part, ty, operator, value);
            return self.write(&whole, &Type::Vector, Source::Address(vector));
        }
        let Some(operator) = operator else { return self.write(target, ty, value) };
        let result = match (bank, value.bank()) {
            (NUMBER, NUMBER) if let Some(address) = address => {
                return self.operate_in_place(address, operator, value);
            }
            (NUMBER, NUMBER) | (Bank::Vector, Bank::Vector) => bank,
            (Bank::Vector, NUMBER) if operator.scales() => bank,
            _ => Bank::Boxed,
        };
        let old = match address {
            Some(address) => Source::Address(address),
            None => {
                let loaded = self.load(target, bank, None, self.frame.top);
                self.source(loaded)
            }
        };
        let mut new = self.arithmetic(operator, [old, value], result, address, self.frame.top);
        // An operator can turn a number into a vector.
        if result != bank {
            let to = self.frame.temporary(bank);
            self.act(Action::Check { from: new, ty: ty.clone(), to });
            new = Source::Address(to);
        }
        self.write(target, ty, new);
    }

    /// Lowers the owner and the indexes of a variable, in the order they are written.
    pub(super) fn target(&mut self, variable: NodeIndex) -> Target {
        let graph = self.graph;
        let (root, steps) = graph.variable_path(variable);
        // An `any` may hold a structure, whose fields must keep their types.
        let is_any = |vertex: NodeIndex| graph.model[vertex].ty == Type::Any;
        let is_checked = (matches!(graph.operation(root), Operation::Field(_)) && is_any(root))
            || steps.iter().any(|&step| is_any(graph.inputs(step)[0]));
        let (name, member) = match *graph.operation(root) {
            Operation::Local(id) => (Name::Local(id), None),
            Operation::Global(id) => (Name::Global(id), None),
            Operation::Own(field, _) => (Name::Own(field), None),
            Operation::Field(field) => (Name::None, Some(Member::Field(field))),
            Operation::Property(property) => (Name::None, Some(Member::Property(property))),
            _ => unreachable!("the checker lets only a variable be changed"),
        };
        let root = match member {
            Some(member) => {
                let owner = self.value(graph.inputs(root)[0]);
                self.member_root(owner, member)
            }
            None => {
                Root::Fixed(Source::Address(self.address(root).expect("a variable has an address")))
            }
        };
        let step = |step: NodeIndex| {
            let key = graph.inputs(step).get(1).map(|&key| self.value(key));
            self.step(step, key)
        };
        let place = Place { root, steps: steps.into_iter().map(step).collect() };
        Target { place, name, is_checked, or_field: None }
    }

    /// The same for `x` or `y` of an `any` variable, which may turn out to be an axis if `may_change` allows the
    /// root and the steps of that variable.
    pub(super) fn axis_or_target(
        &mut self,
        variable: NodeIndex,
        may_change: fn(&Operation, &[NodeIndex]) -> bool,
    ) -> Target {
        let graph = self.graph;
        let &Operation::Field(field) = graph.operation(variable) else {
            return self.target(variable);
        };
        let holder = graph.inputs(variable)[0];
        let (root, steps) = graph.variable_path(holder);
        // The output of a `get_variable` node is not the variable itself.
        let is_any_variable = graph.model[holder].ty == Type::Any
            && graph.operation(root).is_variable()
            && graph.id(root) == graph.id(variable)
            && may_change(graph.operation(root), &steps);
        let Some(axis) = axis_named(self.catalog.fields.name(field)).filter(|_| is_any_variable)
        else {
            return self.target(variable);
        };
        let mut target = self.target(holder);
        target.place.steps.push(Step::Axis(axis));
        Target {
            is_checked: graph.model[variable].ty == Type::Any,
            or_field: Some(field),
            ..target
        }
    }
}

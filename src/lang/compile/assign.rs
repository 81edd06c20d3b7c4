//! Lowers changes to variables.

use petgraph::graph::NodeIndex;

use super::Lowering;
use super::frame::NUMBER;
use crate::base::arithmetic::Operator;
use crate::base::vectors::axis_named;
use crate::base::{Bank, Type};
use crate::lang::check::{Member, Operation};
use crate::lang::program::{Access, Action, Address, Change, Home, Op, Root, Source, Target};

impl Lowering<'_> {
    pub(super) fn assign(
        &mut self,
        operator: Option<Operator>,
        variable: NodeIndex,
        value: NodeIndex,
    ) {
        let appended = self.appended_item(variable, value).filter(|_| operator.is_none());
        let is_plain = |address: &Address| {
            appended.is_none() && (operator.is_none() || address.bank == NUMBER)
        };
        let Some(address) = self.address(variable).filter(is_plain) else {
            let mut target = self.axis_or_target(variable, |_, _| true);
            if appended.is_some() {
                self.prepare_append(variable, value);
            }
            let mut value = self.value(appended.unwrap_or(value));
            let change = if appended.is_some() { Change::Append } else { change(operator) };
            if !self.has_probes && target.or_field.is_none() {
                let ty = &self.graph.model[self.graph.variable_path(variable).0].ty;
                self.quick_change(&mut target, change, &mut value, ty)
                    .into_iter()
                    .for_each(|op| self.emit(op));
            }
            return self.assign_generally(target, change, value);
        };
        // A count of memory goes through the boxed registers, so probes may not change how many there are.
        if operator.is_none() && !self.has_probes && address.bank != Bank::Boxed {
            return self.value_into(value, address);
        }
        let (value, done) = (self.value(value), self.code.label());
        // A trace shows the old value and the new, which only the general action can tell.
        if self.is_probed(self.code.vertex) {
            let (untraced, target) = (self.code.label(), self.target(variable));
            self.emit(Op::SkipProbe { target: untraced });
            self.assign_generally(target, change(operator), value.clone());
            self.emit(Op::Jump { target: done });
            self.code.bind(untraced);
        }
        match operator {
            Some(operator) => self.operate_in_place(address, operator, value),
            None => self.store(value, address),
        }
        self.code.bind(done);
    }

    fn assign_generally(&mut self, target: Target, change: Change, value: Source) {
        self.probe(&[]);
        self.act(Action::Assign { target, change, value });
    }

    /// Lowers the owner and the indexes of a variable, in the order they are written.
    pub(super) fn target(&mut self, variable: NodeIndex) -> Target {
        let graph = self.graph;
        let (root, steps) = graph.variable_path(variable);
        let is_checked = matches!(graph.operation(root), Operation::Field(_))
            && graph.model[root].ty == Type::Any;
        let own = self.address(root).filter(|address| address.home == Home::Own);
        let mut owner = || self.value(graph.inputs(root)[0]);
        let root = match *graph.operation(root) {
            Operation::Global(id) => Root::Global(id),
            Operation::Own(field, _) => Root::Member(Source::This, Member::Field(field)),
            Operation::Field(field) => Root::Member(owner(), Member::Field(field)),
            Operation::Property(property) => Root::Member(owner(), Member::Property(property)),
            Operation::Local(id) => Root::Local(id, self.frame.locals[&id]),
            _ => unreachable!("the checker lets only a variable be changed"),
        };
        let access = |step: NodeIndex| match *graph.operation(step) {
            Operation::Axis(axis) => Access::Axis(axis),
            _ => Access::Item(self.value(graph.inputs(step)[1])),
        };
        Target {
            root,
            path: steps.into_iter().map(access).collect(),
            is_checked,
            own,
            or_field: None,
        }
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
        target.path.push(Access::Axis(axis));
        Target {
            is_checked: graph.model[variable].ty == Type::Any,
            or_field: Some(field),
            ..target
        }
    }

    /// Stands in for reading the list of an append in place, and tells coverage of the nodes that it skips.
    fn prepare_append(&mut self, variable: NodeIndex, append: NodeIndex) {
        let (graph, reader) = (self.graph, self.code.vertex);
        let list = graph.inputs(append)[0];
        let mut passed = vec![list];
        // A list that is not there must fail at its own node, and before the item draws or fails.
        let shows_order = |vertex: NodeIndex| {
            graph.model[vertex].place.node != graph.model[variable].place.node
                || graph.operation(vertex).is_random()
        };
        if self.address(variable).is_none() && self.may_hold(append, shows_order) {
            let list = self.value(list);
            self.discard(list);
            passed.clear();
        }
        self.code.vertex = append;
        self.probe(&[]);
        while let Some(vertex) = passed.pop() {
            self.code.vertex = vertex;
            self.probe(&[]);
            passed.extend(self.graph.inputs(vertex));
        }
        self.code.vertex = reader;
    }

    /// The item, if `value` is the variable's own list with one more.
    fn appended_item(&self, variable: NodeIndex, value: NodeIndex) -> Option<NodeIndex> {
        let Operation::Native(node) = self.graph.operation(value) else { return None };
        let [mut list, item] = self.graph.inputs(value)[..] else { return None };
        if let Operation::Check = self.graph.operation(list) {
            list = self.graph.inputs(list)[0];
        }
        let is_own_list = self.is_same_read(variable, list, 8);
        (node.appends && !self.analysis.work.is_shared(value) && is_own_list).then_some(item)
    }

    /// Whether a calculation has a vertex that passes a test. A large one is taken to.
    fn may_hold(&self, vertex: NodeIndex, test: impl Fn(NodeIndex) -> bool) -> bool {
        let mut unseen = vec![vertex];
        for _ in 0..64 {
            let Some(vertex) = unseen.pop() else { return false };
            if test(vertex) {
                return true;
            }
            unseen.extend(self.graph.inputs(vertex));
        }
        true
    }

    /// Whether two vertices are sure to give the same value, looking at most `depth` inputs deep.
    fn is_same_read(&self, a: NodeIndex, b: NodeIndex, depth: u32) -> bool {
        use Operation::{Axis, Constant, Field, Item, LoopIndex, This};
        if let (Some(a), Some(b)) = (self.address(a), self.address(b)) {
            return a == b;
        }
        let is_same_step = match (self.graph.operation(a), self.graph.operation(b)) {
            (This, This) | (Item, Item) | (LoopIndex, LoopIndex) => true,
            (Constant(a), Constant(b)) => a == b,
            (Field(a), Field(b)) => a == b,
            (Axis(a), Axis(b)) => a == b,
            _ => false,
        };
        let mut inputs = self.graph.inputs(a).into_iter().zip(self.graph.inputs(b));
        is_same_step && depth > 0 && inputs.all(|(a, b)| self.is_same_read(a, b, depth - 1))
    }
}

fn change(operator: Option<Operator>) -> Change {
    operator.map_or(Change::Set, Change::Operate)
}

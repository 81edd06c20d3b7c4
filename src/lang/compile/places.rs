//! Lowers reading and writing the parts of lists and the variables of objects.

use petgraph::graph::NodeIndex;

use super::Lowering;
use super::frame::{Height, NUMBER};
use crate::base::{Bank, Scalar, Type, Value};
use crate::lang::check::Operation;
use crate::lang::frame::{Address, Home, Lookup, Place, Register, Root, Source, Step, Target};
use crate::lang::program::{Action, Op, Owner, Path, Slot};
use crate::lang::registry::Primitive;
use crate::world::Member;

/// A read such as `other.rows[y][x]`, which is done in one go so that nothing on the way is copied.
pub struct Chain {
    member: Option<Member>,
    /// The item of a loop that it starts from, if it does.
    item: Option<Target>,
    /// Else the list or the owner that it starts from; and then each index.
    pub inputs: Vec<NodeIndex>,
    /// The vertex of each item, entry and field that is taken, from the last to the first.
    steps: Vec<NodeIndex>,
}

impl Lowering<'_> {
    /// Whether a vertex reads a place, takes the length of one, or takes a number or a boolean out of one.
    pub(super) fn ends_chain(&self, vertex: NodeIndex) -> bool {
        use Operation::{Check, Entry, Field, Item, Native, Part, Property};
        match self.graph.operation(vertex) {
            Item | Entry { .. } | Part(_) | Field(_) | Property(_) => true,
            Native(node) => node.primitive == Some(Primitive::Length),
            Check if matches!(self.graph.model[vertex].ty, Type::Number | Type::Boolean) => {
                let chain = self.chain(vertex);
                chain.item.is_some() || !chain.steps.is_empty()
            }
            _ => false,
        }
    }

    /// Whether a vertex can be merged into its reader. What is a node of its own has a value to show, and an error
    /// must come before a later draw.
    pub(super) fn is_unseen(&self, vertex: NodeIndex) -> bool {
        self.graph.model[vertex].node.is_none()
            && !self.analysis.work.is_shared(vertex)
            && !self.graph.operation(vertex).is_observable()
    }

    /// The chain that such a vertex ends.
    pub(super) fn chain(&self, mut vertex: NodeIndex) -> Chain {
        let (graph, mut inputs, mut steps) = (self.graph, Vec::new(), Vec::new());
        let is_unseen = |it: NodeIndex| self.is_unseen(it);
        loop {
            let (operation, own) = (graph.operation(vertex), graph.inputs(vertex));
            inputs.extend(own.get(1));
            steps.extend(operation.is_step().then_some(vertex));
            let member = match *operation {
                Operation::Field(field) => Some(Member::Field(field)),
                Operation::Property(property) => Some(Member::Property(property)),
                _ => None,
            };
            let goes_on = member.is_none()
                && matches!(
                    graph.operation(own[0]),
                    Operation::Item
                        | Operation::Entry { .. }
                        | Operation::Part(_)
                        | Operation::Field(_)
                )
                && is_unseen(own[0])
                && own.get(1).is_none_or(|&index| !self.may_hold(index, |it| !is_unseen(it)));
            if !goes_on {
                let item =
                    self.borrowed_item(own[0]).filter(|_| member.is_none() && is_unseen(own[0]));
                inputs.extend(item.is_none().then_some(own[0]));
                inputs.reverse();
                return Chain { member, item: item.cloned(), inputs, steps };
            }
            vertex = own[0];
        }
    }

    /// Where a vertex's value is, if it is the item of a loop, or an input that stands for one, and has no
    /// register of its own.
    pub(super) fn borrowed_item(&self, vertex: NodeIndex) -> Option<&Target> {
        if let Operation::Local(id) = self.graph.operation(vertex) {
            return self.frame.borrowed_inputs.get(id);
        }
        let is_item = matches!(self.graph.operation(vertex), Operation::Output(1));
        self.frame.borrowed_items.get(&is_item.then(|| self.graph.producer(vertex))??)
    }

    /// Whether a calculation has a vertex that passes a test. A large one is taken to.
    pub(super) fn may_hold(&self, vertex: NodeIndex, test: impl Fn(NodeIndex) -> bool) -> bool {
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

    /// What the chain that ends in `vertex` leads to, given the values of its inputs.
    pub(super) fn chain_end(&mut self, vertex: NodeIndex, mut inputs: Vec<Source>) -> Target {
        let chain = self.chain(vertex);
        let mut end = match chain {
            Chain { item: Some(item), .. } => item,
            Chain { member: Some(it), .. } => {
                Target::unnamed(self.member_root(inputs.remove(0), it), [])
            }
            _ => Target::unnamed(Root::Fixed(inputs.remove(0)), []),
        };
        let mut keys = inputs.into_iter();
        for step in chain.steps.into_iter().rev() {
            let has_key = !matches!(self.graph.operation(step), Operation::Part(_));
            end.place.steps.push(self.step(step, has_key.then(|| keys.next()).flatten()));
        }
        end
    }

    /// The step that a vertex takes into its first input, given the value of its second.
    pub(super) fn step(&mut self, vertex: NodeIndex, key: Option<Source>) -> Step {
        let key = key.unwrap_or(Source::Constant(Value::None));
        match *self.graph.operation(vertex) {
            Operation::Axis(axis) => Step::Axis(axis),
            Operation::Part(position) => Step::Field(position),
            Operation::Entry { is_lenient } => Step::Key(Box::new(Lookup {
                key,
                empty: is_lenient.then(|| self.graph.model[vertex].ty.empty()),
            })),
            _ => Step::Item(self.register(key)),
        }
    }

    pub(super) fn member_root(&mut self, owner: Source, member: Member) -> Root {
        let bank = Bank::Scalar(Scalar::Object);
        if owner == Source::This || owner.bank() != bank {
            return Root::Member(owner, member);
        }
        Root::Member(Source::Address(Address::register(bank, self.register(owner).into())), member)
    }

    pub(super) fn slot(&mut self, source: &Source) -> Option<Slot> {
        if let Source::Constant(value) = source {
            let slot = Slot::Constant(self.program.constants.len().try_into().ok()?);
            self.program.constants.push(value.clone());
            return Some(slot);
        }
        let Address { home, at, .. } = source.address().filter(|it| it.bank == Bank::Boxed)?;
        let slot = match home {
            Home::Frame => Slot::Frame,
            Home::Global => Slot::Global,
            Home::Own => Slot::Own,
        };
        at.try_into().ok().map(slot)
    }

    /// A place as an op can name it, if it can.
    pub(super) fn path(&mut self, place: &Place) -> Option<Path> {
        let (Root::Fixed(list), mut indexes) = (&place.root, [0; 3]) else { return None };
        let mut fields = 0;
        for (depth, step) in place.steps.iter().rev().enumerate() {
            *indexes.get_mut(depth)? = match *step {
                Step::Item(index) => index,
                Step::Field(position) => position.try_into().ok()?,
                Step::Axis(_) | Step::Key(_) => return None,
            };
            fields |= u8::from(matches!(step, Step::Field(_))) << depth;
        }
        Some(Path { list: self.slot(list)?, depth: place.steps.len() as u8, indexes, fields })
    }

    /// Adds a place to the program's, if it has a key in it and an op can reach its value in this bank.
    fn entry_place(&mut self, target: &Target, bank: Bank) -> Option<u32> {
        let Place { root, steps } = &target.place;
        let is_plain = bank != Bank::Boxed
            && matches!(root, Root::Fixed(_))
            && !matches!(steps.last(), Some(Step::Axis(_)));
        (is_plain && !target.is_checked && target.place.keys().next().is_some()).then(|| {
            self.program.places.push(target.clone());
            self.program.places.len() as u32 - 1
        })
    }

    /// Reads a place into a register, after freeing those from `top` up. A temporary at its root is left full.
    pub(super) fn load(
        &mut self,
        from: &Target,
        bank: Bank,
        wanted: Option<Address>,
        top: Height,
    ) -> Address {
        let address = self.result(bank, wanted, top);
        let to = address.at as Register;
        let op = match (bank, member_of(&from.place)) {
            _ if let Some(place) = self.entry_place(from, bank) => {
                Some(Op::LoadEntry { to, bank, place })
            }
            (Bank::Boxed, _) => match self.slot(&Source::Address(address)) {
                Some(Slot::Frame(to)) => {
                    self.path(&from.place).map(|path| Op::LoadBoxedItem { to, path })
                }
                _ => None,
            },
            (_, Some((owner, Member::Field(field)))) => {
                Some(Op::LoadField { to, bank, owner, field })
            }
            (_, Some((owner, Member::Property(property)))) => {
                Some(Op::LoadProperty { to, owner, property })
            }
            _ if let Some(Step::Field(_)) = from.place.steps.last() => {
                self.path(&from.place).map(|path| Op::LoadPart { to, bank, path })
            }
            (Bank::Vector, None) => {
                self.path(&from.place).map(|path| Op::LoadPairItem { to, path })
            }
            (Bank::Scalar(sort), None) => {
                self.path(&from.place).map(|path| Op::LoadItem { to, sort, path })
            }
        };
        let op = op.unwrap_or_else(|| {
            self.program.add_action(Action::Load { from: from.clone(), to: address })
        });
        self.emit(op);
        address
    }

    /// The number of items of the list at a place.
    pub(super) fn load_length(
        &mut self,
        mut list: Target,
        wanted: Option<Address>,
        top: Height,
    ) -> Address {
        let path = self.path(&list.place).unwrap_or_else(|| {
            let copy = self.load(&list, Bank::Boxed, None, self.frame.top);
            self.discard_place(&list.place);
            list = Target::unnamed(Root::Fixed(Source::Moved(copy.at)), []);
            Path { list: Slot::Frame(copy.at as u16), depth: 0, indexes: [0; 3], fields: 0 }
        });
        let to = self.result(NUMBER, wanted, top);
        self.emit(Op::LoadLength { to: to.at as Register, path });
        self.discard(list.place.source());
        to
    }

    /// Puts a value in a place whose type is `ty`.
    pub(super) fn write(&mut self, to: &Target, ty: &Type, value: Source) {
        if let Some(address) = to.place.address() {
            return self.store(value, address);
        }
        // An item that may hold anything takes a scalar as it is.
        let is_open = *ty == Type::Any && !to.is_checked && !to.place.steps.is_empty();
        let bank = if is_open && value.bank() == NUMBER { NUMBER } else { ty.bank() };
        let op = match (bank, member_of(&to.place)) {
            (Bank::Boxed, _) => None,
            _ if let Some(place) = self.entry_place(to, bank) => {
                Some(Op::StoreEntry { from: self.registers(value.clone(), bank), bank, place })
            }
            (_, Some((owner, Member::Field(field)))) => Some(Op::StoreField {
                from: self.registers(value.clone(), bank),
                bank,
                owner,
                field,
            }),
            (_, Some((owner, Member::Property(property)))) => {
                let is_plain = property.is_plain() && matches!(ty, Type::Number | Type::Vector);
                is_plain.then(|| Op::StoreProperty {
                    from: self.registers(value.clone(), bank),
                    owner,
                    property,
                })
            }
            _ if let Some(Step::Field(_)) = to.place.steps.last() => {
                self.path(&to.place).map(|path| Op::StorePart {
                    from: self.registers(value.clone(), bank),
                    bank,
                    path,
                })
            }
            (Bank::Vector, None) => self
                .path(&to.place)
                .map(|path| Op::StorePairItem { from: self.registers(value.clone(), bank), path }),
            (Bank::Scalar(sort), None) => self.path(&to.place).map(|path| Op::StoreItem {
                from: self.register(value.clone()),
                sort,
                path,
            }),
        };
        let op = op.unwrap_or_else(|| {
            self.program.add_action(Action::Store { from: value, to: to.clone() })
        });
        self.emit(op);
    }
}

/// The whole of an object's variable as an op can name it, if the place is that.
fn member_of(place: &Place) -> Option<(Owner, Member)> {
    match (&place.root, &place.steps[..]) {
        (&Root::Member(Source::This, member), []) => Some((Owner::This, member)),
        (&Root::Member(Source::Address(owner), member), [])
            if owner.bank == Bank::Scalar(Scalar::Object) =>
        {
            Some((Owner::In(owner.at as Register), member))
        }
        _ => None,
    }
}

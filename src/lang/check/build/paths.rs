//! What names mean: variables of every sort, and the outputs of nodes.

use std::sync::Arc;

use super::expressions::Built;
use super::{Builder, Operand, Owner};
use crate::base::vectors::axis_named;
use crate::base::words::{nearest, quoted};
use crate::base::{Access, Ambiguity, Color, FieldId, Span, Spelling, SymbolKind, Text, Type};
use crate::content::format::{Json, Spanned};
use crate::lang::check::draft::DraftId;
use crate::lang::check::expression::{Locator, Path, Root, Step, Word};
use crate::lang::check::model::{Operation, Wire};
use crate::lang::check::snippet::WAIT_FOR_PROPERTY;
use crate::lang::registry::{Intrinsic, PortType, Role};
use crate::world::Property;

/// The steps of a path that have not been taken yet.
struct Steps<'p> {
    rest: &'p [Step],
    locator: &'p Locator,
    /// From the start of the path to the end of the last step taken.
    so_far: Span,
    /// The latest field that was taken.
    latest: Span,
    /// Whether the path starts with `@` and has not come to its Shared Variable yet.
    wants_shared: bool,
}

impl<'p> Steps<'p> {
    fn field(&mut self) -> Option<(&'p str, Span)> {
        let [Step::Field(Word { text, range }), rest @ ..] = self.rest else { return None };
        let span = self.locator.span(range);
        (self.rest, self.so_far, self.latest) = (rest, self.so_far.to(span), span);
        Some((text, span))
    }
}

impl<'a> Builder<'a, '_> {
    pub(super) fn path(
        &mut self,
        path: &Path,
        span: Span,
        locator: &Locator,
        built: &mut Built,
    ) -> Operand {
        let mut steps = Steps {
            rest: &path.steps,
            locator,
            so_far: span,
            latest: span,
            wants_shared: path.is_shared,
        };
        let mut value = match &path.root {
            Root::Term(term) => {
                if !built.followers.contains_key(term) {
                    steps.field();
                }
                built.take(*term)
            }
            Root::Global(Word { text, range }) => {
                let name = locator.span(&(range.start + 1..range.end));
                self.diagnostics.symbols.word(Access::Read, SymbolKind::Global, text, name);
                self.global(text, locator.span(range))
            }
            Root::Name(name) => self.name(&name.text, locator.span(&name.range), &mut steps),
        };
        while !value.is_invalid() {
            if let Some((name, name_span)) = steps.field() {
                value = self.member(value, name, name_span, &mut steps);
            } else if let [Step::Item(index, end), rest @ ..] = steps.rest {
                (steps.rest, steps.so_far) = (rest, span.to(locator.span(&(*end..*end))));
                value = self.subscript(value, built.take(*index), steps.so_far);
            } else if steps.wants_shared {
                let message = "`@` goes before an object and its Shared Variable";
                return self.refuse(span, message, "write `@self.name`");
            } else {
                break;
            }
        }
        for step in steps.rest {
            if let Step::Field(word) = step {
                self.diagnostics.symbols.unchecked.push(locator.span(&word.range));
            }
        }
        Operand { span, ..value }
    }

    fn global(&mut self, name: &str, span: Span) -> Operand {
        let globals = &self.scope.catalog.globals;
        let Some(id) = globals.find(name) else {
            let error = self.unknown(span, "game variable", name, globals.names());
            let declare = "declare it under `variables` in game.json";
            error.help = Some(match error.help.take() {
                Some(others) if others.starts_with("expected") => format!("{others}; or {declare}"),
                near => near.unwrap_or(declare.into()),
            });
            return Operand::invalid(span);
        };
        self.vertex(Operation::Global(id), globals[id].ty.clone(), Vec::new(), span)
    }

    pub fn this(&mut self, span: Span) -> Operand {
        if let Owner::Nobody = self.owner {
            let message = "a script runs on no object, so it has no `self`";
            return self.refuse(span, message, "write `placed('Its Name')`");
        }
        self.vertex(Operation::This, Type::Object, Vec::new(), span)
    }

    fn name(&mut self, name: &str, span: Span, steps: &mut Steps) -> Operand {
        if name == "self" {
            return self.this(span);
        }
        if name == "local" {
            if let Some(("index", _)) = steps.field() {
                return self.vertex(Operation::LoopIndex, Type::Number, Vec::new(), steps.so_far);
            }
            self.error(steps.so_far, "`local` has only `local.index`")
                .help("write a local by its bare name");
            return Operand::invalid(span);
        }
        // A debugger's expression is given the outputs of nodes as inputs with such names.
        let output = |steps: &mut Steps| match steps.rest {
            [Step::Field(port), ..] if self.drafts.nodes.len() == 0 => self
                .graph
                .locals
                .find(&format!("{name}.{}", port.text))
                .inspect(|_| _ = steps.field()),
            _ => None,
        };
        if let Some(id) = self.graph.locals.find(name).or_else(|| output(steps)) {
            let is_input = (id.0 as usize) < self.graph.inputs;
            let among = self.own(if is_input { SymbolKind::Input } else { SymbolKind::Local });
            self.diagnostics.symbols.word(Access::Read, among, name, span);
            let ty = self.graph.locals[id].ty.clone();
            return self.vertex(Operation::Local(id), ty, Vec::new(), span);
        }
        let Some(node) = self.drafts.nodes.find(name) else { return self.unknown_name(name, span) };
        let nodes = self.own(SymbolKind::Node);
        self.diagnostics.symbols.word(Access::Read, nodes, name, span);
        if let Some((port, port_span)) = steps.field() {
            self.index_output(node, port, port_span, Spelling::Json);
            return self.output(node, port, steps.so_far);
        }
        let port =
            self.outputs_of(node).and_then(|outputs| outputs.first().map(|(port, _)| port.clone()));
        let message =
            format!("{} is a node, and an expression reads one of its outputs", quoted(name));
        self.error(span, message).help = port.map(|port| format!("write `{name}.{port}`"));
        Operand::invalid(span)
    }

    fn unknown_name(&mut self, name: &str, span: Span) -> Operand {
        let catalog = self.scope.catalog;
        let known = self.graph.locals.names().chain(self.drafts.nodes.names());
        let error =
            self.diagnostics.unknown(self.place.at(span), "local, input or node", name, known);
        let is_function = self.scope.registry.get(name).is_some_and(|node| node.role == Role::Data);
        let meant = [
            (catalog.globals.find(name).is_some(), format!("${name}")),
            (catalog.fields.find(name).is_some(), format!("self.{name}")),
            (catalog.fields.find(&format!("@{name}")).is_some(), format!("@self.{name}")),
            (is_function, format!("{name}(…)")),
            (catalog.placement_names.find(name).is_some(), format!("placed('{name}')")),
            (matches!(name, "null" | "nil" | "undefined"), "none".into()),
            (name == "this", "self".into()),
        ];
        if let Some((_, meant)) = meant.into_iter().find(|(is_meant, _)| *is_meant) {
            error.help(format!("did you mean {}?", quoted(&meant)));
        } else if error.help.as_ref().is_none_or(|help| help.starts_with("expected")) {
            let text = quoted(&format!("'{name}'"));
            error.help(format!("declare it under `locals`, or for text write {text}"));
        }
        Operand::invalid(span)
    }

    /// The outputs of a node, or `None` if an error hides them.
    pub(super) fn outputs_of(&self, id: DraftId) -> Option<Vec<(Text, Type)>> {
        let draft = &self.drafts.nodes[id];
        let node = draft.node?;
        match node.intrinsic() {
            Some(Intrinsic::Call | Intrinsic::Evaluate) => {
                return Some(
                    self.scope.functions.get(draft.entry.text("function")?)?.outputs.clone(),
                );
            }
            Some(Intrinsic::SplitStructure) => {
                let structure =
                    self.scope.catalog.structures.get(draft.entry.text("structure")?)?;
                return Some(
                    structure
                        .fields
                        .iter()
                        .map(|field| (field.name.clone(), field.ty.clone()))
                        .collect(),
                );
            }
            _ => {}
        }
        if node.role == Role::Trigger && node.inputs.iter().any(|port| port.name == "event") {
            let values = self.scope.catalog.events.get(draft.entry.text("event")?);
            return Some(values.cloned().unwrap_or_default());
        }
        let typed = |ty: &PortType| match ty {
            PortType::Is(ty) => ty.clone(),
            _ => self.inferred[id].clone().unwrap_or(Type::Any),
        };
        Some(node.outputs.iter().map(|output| (output.name.into(), typed(&output.ty))).collect())
    }

    pub(super) fn output(&mut self, id: DraftId, port: &str, span: Span) -> Operand {
        let (Some(outputs), Some(vertex)) = (self.outputs_of(id), self.vertices[id]) else {
            return Operand::invalid(span);
        };
        if outputs.is_empty() && self.has_misspelt_event(id) {
            return Operand::invalid(span);
        }
        let Some(position) = outputs.iter().position(|(name, _)| **name == *port) else {
            let draft = &self.drafts.nodes[id];
            let known = outputs.iter().map(|(name, _)| &**name);
            let error = self.diagnostics.unknown(self.place.at(span), "output", port, known);
            error.message =
                format!("{} has no output {}", quoted(self.drafts.nodes.name(id)), quoted(port));
            if outputs.is_empty() {
                error.help(match draft.type_name() {
                    "on_event" => "declare the event's values under `events` in game.json".into(),
                    "call" | "evaluate" => "declare it under the function's `outputs`".into(),
                    other => format!("a `{other}` node has no outputs"),
                });
            }
            return Operand::invalid(span);
        };
        if !self.graph.is_flow_node(vertex) {
            let (node, value) = (self.drafts.nodes[id].node, self.wired(vertex, span));
            return node.map_or(Operand::invalid(span), |node| {
                self.result_of(node, value, position, outputs[position].1.clone())
            });
        }
        let read =
            self.vertex(Operation::Output(position), outputs[position].1.clone(), Vec::new(), span);
        let reader = self.settle(read.clone());
        self.graph.model.add_edge(vertex, reader, Wire::Output);
        read
    }

    /// Reports, once, an `on_event` whose values are read and whose event is nearly a declared one.
    fn has_misspelt_event(&mut self, id: DraftId) -> bool {
        let (draft, events) = (&self.drafts.nodes[id], &self.scope.catalog.events);
        let Some(json) = draft.entry.get("event").filter(|_| draft.role() == Some(Role::Trigger))
        else {
            return false;
        };
        let event = json.as_text().unwrap_or_default();
        if self.diagnostics.is_wrong(json.span) {
            return true;
        }
        let is_misspelt = self.diagnostics.is_explaining()
            && events.find(event).is_none()
            && nearest(event, events.names()).is_some();
        if is_misspelt {
            let place = draft.place.at(json.span);
            self.diagnostics.unknown(place, "declared event", event, events.names());
        }
        is_misspelt
    }

    fn member(&mut self, owner: Operand, name: &str, span: Span, steps: &mut Steps) -> Operand {
        let fields = &self.scope.catalog.fields;
        let axis = axis_named(name);
        let channel = Color::CHANNELS.iter().find(|channel| **channel == name);
        let is_no_variable = || {
            fields.find(name).is_none()
                && fields.find(&format!("@{name}")).is_none()
                && name != "transform"
        };
        let holders =
            || self.scope.catalog.structures.iter().filter(|(_, it)| it.position(name).is_some());
        if owner.ty == Type::Any && self.is_indexing() && holders().next().is_some() {
            for (_, structure) in holders() {
                let among = SymbolKind::Field.of(SymbolKind::Structure.named(&structure.name));
                self.diagnostics.symbols.computed.push((among, span));
            }
        }
        match (&owner.ty.clone(), axis) {
            (Type::Structure(structure), _) => {
                self.part(owner, structure, (name, span), steps.so_far)
            }
            (Type::Any, None) if is_no_variable() && holders().next().is_some() => {
                self.entry(owner, Operand::literal(name.into(), span), steps.so_far)
            }
            (ty @ (Type::Color | Type::Any), _)
                if let Some(&channel) = channel
                    && (*ty == Type::Color || is_no_variable()) =>
            {
                self.call(
                    "color_channel",
                    span,
                    vec![owner, Operand::literal(channel.into(), span)],
                    steps.so_far,
                )
            }
            // An `any` may hold a vector or an object, and only an object's variable needs declaring.
            (Type::Vector | Type::Any, Some(axis))
                if owner.ty == Type::Vector
                    || (fields.find(name).is_none() && !steps.wants_shared) =>
            {
                self.vertex(Operation::Axis(axis), Type::Number, vec![owner], steps.so_far)
            }
            (Type::Any, Some(_))
                if let Some(field) = fields.find(name).filter(|_| !steps.wants_shared) =>
            {
                self.index_field(&owner, field, [span; 2]);
                self.diagnostics.symbols.ambiguous.push((span, Ambiguity::AxisOrVariable));
                let ty = fields[field].join(&Type::Number);
                self.vertex(Operation::Field(field), ty, vec![owner], steps.so_far)
            }
            (Type::Object | Type::Location | Type::Any, _) if name == "transform" => {
                self.property(owner, span, steps)
            }
            (Type::Object | Type::Location | Type::Any, _) => {
                let Some(field) = self.field_named(name, span, steps) else {
                    self.diagnostics.symbols.unchecked.push(span.to(steps.latest));
                    return Operand::invalid(span);
                };
                self.index_field(&owner, field, [span, steps.latest]);
                self.field(owner, field, steps.so_far)
            }
            (ty, _) => {
                let help = match ty {
                    Type::Vector => Some("a vector has `x` and `y`".into()),
                    Type::Color => Some("a color has `red`, `green`, `blue` and `alpha`".into()),
                    Type::List(_) | Type::Map(_) if name == "length" => {
                        Some("write `length(…)`".into())
                    }
                    Type::Map(_) => Some(format!("write a key in brackets: `['{name}']`")),
                    _ => None,
                };
                self.diagnostics.symbols.unchecked.push(span);
                self.error(span, format!("{} has no {}", ty.described(), quoted(name))).help = help;
                Operand::invalid(span)
            }
        }
    }

    fn property(&mut self, owner: Operand, span: Span, steps: &mut Steps) -> Operand {
        let Some((name, span)) = steps.field() else {
            let help = "write, say, `self.transform.position`";
            return self.refuse(span, "a transform is read one property at a time", help);
        };
        let Some(property) = Property::named(name) else {
            let error = self.unknown(span, "property", name, Property::names());
            if matches!(name, "x" | "y") {
                error.help(format!("did you mean `position.{name}`?"));
            }
            return Operand::invalid(span);
        };
        self.diagnostics.symbols.word(Access::Read, SymbolKind::Property, name, span);
        let has_parents = property == Property::Position && self.scope.catalog.has_children;
        let mut sources =
            property.sources().chain(Property::PLACING.into_iter().filter(|_| has_parents));
        let owner = match sources.any(|source| self.followed.contains(&source)) {
            true => {
                let which = Operand::literal(f64::from(property as u8).into(), span);
                let (wait, ty) =
                    (Operation::Native(Arc::clone(&WAIT_FOR_PROPERTY)), owner.ty.clone());
                self.vertex(wait, ty, vec![owner, which], steps.so_far)
            }
            false => owner,
        };
        self.vertex(Operation::Property(property), property.ty(), vec![owner], steps.so_far)
    }

    /// The variable that `name` is, or that it makes with the next step if it names a structure.
    fn field_named(&mut self, name: &str, span: Span, steps: &mut Steps) -> Option<FieldId> {
        let catalog = self.scope.catalog;
        let (shared, own) = (catalog.fields.find(&format!("@{name}")), catalog.fields.find(name));
        if steps.wants_shared && shared.is_some() {
            steps.wants_shared = false;
            return shared;
        }
        // In `@self.leader.goal` the `@` may belong to a later name.
        let may_be_own = !steps.wants_shared || !steps.rest.is_empty();
        // The fields of a structure that an object uses are variables of their own.
        let names_part = own.is_some_and(|it| catalog.members.contains_key(&it))
            && matches!(steps.rest, [Step::Field(_), ..]);
        if may_be_own && own.is_some() && !names_part {
            return own;
        }
        let (mut name, mut span) = (name.to_string(), span);
        if let [Step::Field(part), ..] = steps.rest {
            let whole = format!("{name}.{}", part.text);
            let is_its_field = |known: &str| known.split_once('.').is_some_and(|it| it.0 == name);
            if names_part
                || catalog.fields.find(&whole).is_some()
                || (self.diagnostics.is_explaining() && catalog.fields.names().any(is_its_field))
            {
                (name, span) = (whole, span.to(steps.field()?.1));
            }
        }
        let field = catalog.fields.find(&name).filter(|_| may_be_own);
        if field.is_none() && !self.scope.is_partial {
            let (what, prefix, section) = match steps.wants_shared {
                true => ("Shared Variable", "@", "shared"),
                false => ("Per Instance Variable", "", "instance"),
            };
            let known = catalog.field_names(catalog.fields.iter().map(|(id, _)| id), prefix);
            let known = known
                .flat_map(|known| [known, known.split('.').next().unwrap_or(known)])
                .filter(|known| *known != name);
            let error = self.unknown(span, what, &name, known);
            if shared.is_some() {
                error.help(format!(
                    "it is a Shared Variable, so write `@` first, as in `@self.{name}`"
                ));
            } else if own.is_some() && !names_part {
                error.help("it is a Per Instance Variable, so leave out the `@`");
            } else if matches!(&*name, "x" | "y") {
                error.help(format!("did you mean `transform.position.{name}`?"));
            } else if Property::named(&name).is_some() {
                error.help(format!("did you mean `transform.{name}`?"));
            } else if !steps.rest.is_empty() && nearest(&name, ["transform"]).is_some() {
                error.help("did you mean `transform`?");
            }
            error.or_help(format!("declare it under `{section}` in a component"));
        }
        field
    }

    fn field(&mut self, owner: Operand, field: FieldId, span: Span) -> Operand {
        let catalog = self.scope.catalog;
        let mut ty = catalog.fields[field].clone();
        let is_this = owner.vertex().is_some_and(|vertex| self.graph.is_this(vertex));
        if let (true, Owner::Component { fields, kinds }) = (is_this, &self.owner) {
            let mut slots = kinds.iter().filter_map(|&kind| catalog.kinds[kind].slot(field));
            match (fields.get(&field), slots.next()) {
                (Some(own), Some(slot)) if !slot.is_global => {
                    let operation = Operation::Own(field, slot.offset);
                    return self.vertex(operation, own.clone(), Vec::new(), span);
                }
                (Some(own), _) => ty = own.clone(),
                (None, Some(first)) if ty == Type::Any && slots.all(|slot| slot.ty == first.ty) => {
                    ty = first.ty.clone()
                }
                (None, None)
                    if !kinds.is_empty()
                        && !self.scope.lacks_components
                        && kinds
                            .iter()
                            .all(|&it| catalog.field_type(&catalog.kinds[it], field).is_none()) =>
                {
                    let name = quoted(catalog.fields.name(field));
                    let message = format!("no object with this component has the variable {name}");
                    let help =
                        "declare it in this component too, or list its structure under `uses`";
                    return self.refuse(span, message, help);
                }
                _ => {}
            }
        }
        self.vertex(Operation::Field(field), ty, vec![owner], span)
    }

    /// The vertices that read the variable which a `variable` parameter names.
    pub fn variable(&mut self, json: &Spanned<Json>) -> Operand {
        let Some(text) = json.as_text() else {
            let message = format!("expected the name of a variable, found {}", json.described());
            self.error(json.span, message);
            return Operand::invalid(json.span);
        };
        let built_from = self.graph.model.node_count();
        let variable = self.expression(text, json.span);
        let root = variable.vertex().map(|vertex| self.graph.variable_path(vertex).0);
        // An older vertex is the output of a `get_variable` node, and not the variable itself.
        let root =
            root.filter(|root| root.index() >= built_from).map(|root| self.graph.operation(root));
        if !variable.is_invalid() && !root.is_some_and(Operation::is_variable) {
            let help = match root.and_then(Operation::native) {
                Some(node) if node.name == "color_channel" => {
                    "a channel can only be read; set the whole color, with `rgb(…)`"
                }
                _ => {
                    "write one like `$score`, `self.speed`, `@self.goal` or a local, or an item of one"
                }
            };
            return self.refuse(json.span, format!("{} is not a variable", quoted(text)), help);
        }
        if !variable.is_invalid() && self.role() != Some(Role::Data) {
            self.diagnostics.symbols.mark_latest_as_set();
        }
        variable
    }
}

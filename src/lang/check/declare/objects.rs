//! The kinds of object, the layout of their variables, and the scene.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::fields::Field;
use super::layout::Placed;
use super::{Context, Interface, families};
use crate::base::vectors::plus;
use crate::base::words::{grouped, quoted};
use crate::base::{
    Bank, Diagnostic, FieldId, GraphId, Id, KindId, Names, ObjectId, Shared, Type, Value,
};
use crate::content::format::{
    GraphFile, Json, Named, ObjectEntry, PlacementEntry, Spanned, TransformEntry,
};
use crate::lang::check::literal;
use crate::world::{
    Catalog, Content, Kind, Placement, Property, Role, Scope, Slot, Store, Transform,
};

/// The most variables and triggers that all kinds may have together, and all placements.
const MAX_MEMBERS: usize = 10_000_000;

/// A property of an object of this kind, and the expression that it follows.
pub type Follow<'a> = (KindId, Property, &'a Spanned<Json>);

/// Fills in the kinds and the scene, and gives the properties that follow an expression.
pub fn declare<'a>(
    graphs: &[&GraphFile],
    interfaces: &[Interface],
    placements: &[Placed<'a>],
    catalog: &mut Catalog,
    context: &mut Context<'a, '_>,
) -> Vec<Follow<'a>> {
    let mut components = Names::default();
    for name in graphs.iter().filter_map(|file| file.component.as_ref()) {
        components.add(name, ());
    }
    let mut declarer = Declarer {
        graphs,
        interfaces,
        components,
        context,
        follows: Vec::new(),
        entries: BTreeMap::new(),
        members: 0,
    };
    let entries = declarer.context.game.objects.sorted();
    let mut kinds = Vec::new();
    for (index, (name, entry)) in entries.iter().enumerate() {
        let components = declarer.components_of(name, entry);
        kinds.push(declarer.fields_of(name, &components, catalog));
        catalog.kinds[KindId::from_index(index)].components = components;
    }
    let offsets = offsets(&kinds, catalog);
    for (index, ((name, entry), fields)) in entries.into_iter().zip(kinds).enumerate() {
        let id = KindId::from_index(index);
        let reach = fields.keys().filter_map(|id| {
            offsets
                .range((*id, (false, 1))..=(*id, (true, 1)))
                .map(|((_, (_, width)), at)| at + width - 1)
                .max()
        });
        if declarer.has_room_for(reach.max().map_or(0, |at| at as usize), name) {
            lay_out(id, fields, &offsets, catalog);
            declarer.start_values(id, entry, catalog);
        }
    }
    declarer.place(placements, catalog);
    declarer.follows
}

struct Declarer<'a, 'c, 'd> {
    graphs: &'c [&'c GraphFile],
    interfaces: &'c [Interface],
    /// Components come first among the graphs, so these are their ids.
    components: Names<GraphId, ()>,
    context: &'c mut Context<'a, 'd>,
    follows: Vec<Follow<'a>>,
    /// Those that have been read.
    entries: BTreeMap<*const PlacementEntry, Placement>,
    members: usize,
}

impl<'a, 'c> Declarer<'a, 'c, '_> {
    fn has_room_for(&mut self, members: usize, name: &Spanned<String>) -> bool {
        let had_room = self.members <= MAX_MEMBERS;
        self.members += members;
        if had_room && self.members > MAX_MEMBERS {
            let most = grouped(MAX_MEMBERS as u64);
            let message = format!(
                "the kinds and the scene have more than {most} variables and triggers in all"
            );
            self.context.diagnostics.error(name.span, message);
            self.context.lacks_components = true;
        }
        self.members <= MAX_MEMBERS
    }

    fn components_of(&mut self, kind: &Spanned<String>, entry: &ObjectEntry) -> Vec<GraphId> {
        let mut seen = BTreeSet::new();
        let mut ids = Vec::new();
        for name in &entry.components {
            let diagnostics = &mut *self.context.diagnostics;
            match self.components.find(name) {
                Some(id) if seen.insert(id) => ids.push(id),
                Some(_) => {
                    let message = format!("the component {} is listed twice", quoted(name));
                    diagnostics.error(name.span, message);
                }
                None if self.context.is_partial => self.context.lacks_components = true,
                None => {
                    self.context.lacks_components = true;
                    let error =
                        diagnostics.unknown(name.span, "component", name, self.components.names());
                    let is_function = |file: &&GraphFile| {
                        file.function.as_ref().is_some_and(|known| known.value == name.value)
                    };
                    if error.help.is_some() && self.graphs.iter().any(is_function) {
                        error.help("that is a function, which a `call` node runs");
                    } else {
                        error
                            .note("components are read from the `.json` files under `components/`");
                    }
                }
            }
        }
        let interfaces = ids.iter().map(|id| &self.interfaces[id.index()]);
        let members =
            interfaces.map(|interface| interface.field_count() + interface.triggers).sum();
        if self.has_room_for(members, kind) { ids } else { Vec::new() }
    }

    /// The variables of a kind, each as the first of its components declares it.
    fn fields_of(
        &mut self,
        kind: &str,
        components: &[GraphId],
        catalog: &Catalog,
    ) -> BTreeMap<FieldId, &'c Field> {
        let mut fields = BTreeMap::new();
        for field in components.iter().flat_map(|id| self.interfaces[id.index()].fields()) {
            let first: &Field = fields.entry(field.id).or_insert(field);
            if first.ty != field.ty
                && ![&first.ty, &field.ty].contains(&&crate::base::Type::Unknown)
            {
                let (name, kind) = (quoted(catalog.fields.name(field.id)), quoted(kind));
                let [here, there] = [field, first].map(|field| field.ty.described());
                let place = self.context.sources.locate(first.span);
                let help =
                    "components of one object share a variable of the same name, so rename one";
                self.context
                    .diagnostics
                    .error(field.span, format!("the components of {kind} give {name} two types"))
                    .note(format!("here it is {here}, but it is {there} at {place}"))
                    .help(help);
            }
        }
        fields
    }

    fn start_values(&mut self, id: KindId, entry: &'a ObjectEntry, catalog: &mut Catalog) {
        let mut values = self.overrides(id, &entry.shared, "@", catalog);
        values.extend(self.overrides(id, &entry.instance, "", catalog));
        let (transform, follows) =
            self.transform(id, &entry.transform, &Arc::default(), &[], catalog);
        let kind = &mut catalog.kinds[id];
        (kind.transform, kind.follows) = (transform, follows);
        for (name, point) in entry.markers.sorted() {
            kind.markers.add(name, *point);
            catalog.markers.add(name, ());
        }
        for (field, value) in values {
            let Some(Slot { ty, offset, is_global }) = kind.slot(field).cloned() else { continue };
            let store = if is_global { &mut catalog.start_globals } else { &mut kind.start };
            store.set(ty.bank(), offset as usize, value);
        }
    }

    /// Start values that replace those which the components declare.
    fn overrides(
        &mut self,
        kind: KindId,
        written: &Named<Spanned<Json>>,
        prefix: &str,
        catalog: &Catalog,
    ) -> Vec<(FieldId, Value)> {
        let mut values = Vec::new();
        for (name, json) in written.iter() {
            // All the objects of a Tiled template have its properties, which are blamed only once.
            let is_blamed = |span| self.context.diagnostics.is_wrong(span);
            if is_blamed(name.span) || is_blamed(json.span) {
                continue;
            }
            let slot = |name: &str| {
                catalog
                    .fields
                    .find(name)
                    .and_then(|id| Some((id, catalog.field_type(&catalog.kinds[kind], id)?)))
            };
            let diagnostics = &mut *self.context.diagnostics;
            match slot(&format!("{prefix}{}", name.value)).filter(|_| Catalog::can_name_field(name))
            {
                Some((field, ty)) => match (
                    literal::typed(json, ty, catalog, diagnostics),
                    catalog.members.get(&field),
                ) {
                    (Value::Structure(whole), Some(members)) => {
                        // Before the others, so that `health.now` counts on top of `health` in whatever order.
                        values.splice(
                            ..0,
                            members.iter().copied().zip(whole.values().iter().cloned()),
                        );
                    }
                    (value, _) => values.push((field, value)),
                },
                None if self.context.lacks_components => {}
                None => {
                    let (section, other, other_prefix) = match prefix {
                        "" => ("instance", "shared", "@"),
                        _ => ("shared", "instance", ""),
                    };
                    let kind_name = quoted(catalog.kinds.name(kind));
                    let what = format!("`{section}` variable of {kind_name} called");
                    let fields = catalog.kinds[kind].fields.iter().map(|(id, _)| *id);
                    let known = catalog.field_names(fields, prefix);
                    let error = diagnostics.unknown(name.span, &what, name, known);
                    if slot(&format!("{other_prefix}{}", name.value)).is_some() {
                        error.help(format!("it is declared under `{other}`"));
                    }
                    error.or_help("declare it in one of the object's components");
                }
            }
        }
        values
    }

    /// `inherited` with the written properties on top, and the graphs that it then follows.
    fn transform(
        &mut self,
        kind: KindId,
        TransformEntry(written): &'a TransformEntry,
        inherited: &Shared<Transform>,
        inherited_follows: &[(Property, GraphId)],
        catalog: &Catalog,
    ) -> (Shared<Transform>, Vec<(Property, GraphId)>) {
        let (mut transform, mut follows) = (inherited.clone(), inherited_follows.to_vec());
        let diagnostics = &mut *self.context.diagnostics;
        for (name, json) in written.sorted() {
            let Some(property) = Property::named(name) else {
                diagnostics.unknown(name.span, "property", name, Property::names());
                continue;
            };
            follows.retain(|(followed, _)| *followed != property);
            if let Json::Object(_) = json.value {
                follows
                    .push((property, GraphId::from_index(self.graphs.len() + self.follows.len())));
                self.follows.push((kind, property, json));
                continue;
            }
            let errors = diagnostics.error_count();
            let value = literal::typed(json, &property.ty(), catalog, diagnostics);
            let outcome = catalog.set_property(Shared::make_mut(&mut transform), property, value);
            if let Some(fault) = outcome.err().filter(|_| errors == diagnostics.error_count()) {
                diagnostics.push(Diagnostic::of_fault(json.span, &fault));
            }
        }
        (transform, follows)
    }

    /// The variable that a Tiled object sets to another object. An unknown one has been reported.
    fn link(&mut self, kind: KindId, name: &Spanned<String>, catalog: &Catalog) -> Option<FieldId> {
        let field = catalog.fields.find(name)?;
        let ty = catalog.field_type(&catalog.kinds[kind], field)?;
        if !matches!(ty, Type::Object | Type::Any | Type::Unknown) {
            let message = format!("expected {}, found an object", ty.described());
            self.context.diagnostics.error_once(name.span, message);
        }
        Some(field)
    }

    fn place(&mut self, placements: &[Placed<'a>], catalog: &mut Catalog) {
        let places = placements.iter().filter(|placed| placed.is_place());
        let places = BTreeSet::from_iter(
            places.filter_map(|it| Some(catalog.kinds.find(&it.entry.object)?.index())),
        );
        for placed @ &Placed { entry, scope, container, .. } in placements {
            let is_child = container.is_some_and(|(parent, _)| {
                let kind = catalog.kinds.find(&placements[parent.index()].entry.object);
                kind.is_some_and(|kind| !places.contains(&kind.index()))
            });
            let Some(mut placement) = self.read(entry, is_child, catalog) else { continue };
            let Kind { start, components, .. } = &catalog.kinds[placement.kind];
            let triggers: usize =
                components.iter().map(|id| self.interfaces[id.index()].triggers).sum();
            let members = start.scalars.len() + start.values.len() + triggers + components.len();
            if !self.has_room_for(members, &entry.object) {
                return;
            }
            for ((name, _), &other) in entry.links.iter().zip(&placed.links) {
                let field = self.link(placement.kind, name, catalog);
                if let Some((_, value)) =
                    placement.instance.iter_mut().find(|it| Some(it.0) == field)
                {
                    *value = Value::Object(ObjectId::placed(other));
                }
            }
            if let Some((parent, content)) = container {
                make_child(&mut placement, Some(ObjectId::placed(parent)), content);
            }
            let role = placed.lay(&mut placement.transform, catalog, self.context.diagnostics);
            catalog.scene.push(Placement { name: placed.name.clone(), scope, role, ..placement });
        }
        // After an error, the positions of the placements may be out of step.
        if catalog.scene.len() == placements.len() {
            families::attach(placements, catalog, self.context.diagnostics);
        }
        for (index, (_, kind)) in self.context.game.objects.sorted().into_iter().enumerate() {
            self.add_contents(&kind.contents, !places.contains(&index), catalog);
        }
    }

    /// Keeps a kind's `contents`, for the objects of that kind that graphs make.
    fn add_contents(
        &mut self,
        entries: &'a [PlacementEntry],
        are_children: bool,
        catalog: &mut Catalog,
    ) {
        let mut names = Names::<usize, ()>::default();
        for (position, entry) in entries.iter().enumerate() {
            let Some(mut placement) = self.read(entry, are_children, catalog) else { continue };
            if let Some(name) = &entry.name {
                if names.find(name).is_some() && !self.context.diagnostics.is_wrong(name.span) {
                    let message = format!("two of these contents are named {}", quoted(name));
                    self.context
                        .diagnostics
                        .error(name.span, message)
                        .help("give each a name of its own, or none");
                }
                names.add(name, ());
                placement.name = Some(name.as_str().into());
            }
            let link = |(name, distance): &(Spanned<String>, isize)| {
                Some((
                    self.link(placement.kind, name, catalog)?,
                    position.wrapping_add_signed(*distance),
                ))
            };
            let links = entry.links.iter().filter_map(link).collect();
            make_child(&mut placement, None, catalog.contents.len());
            catalog.contents.push(Content { placement, links });
            catalog.has_children |= are_children;
        }
    }

    /// What an entry says, wherever it is placed. One that is placed several times is read, and blamed, only once.
    fn read(
        &mut self,
        entry: &'a PlacementEntry,
        is_child: bool,
        catalog: &Catalog,
    ) -> Option<Placement> {
        let (object, diagnostics) = (&entry.object, &mut *self.context.diagnostics);
        let Some(kind) = catalog.kinds.find(object) else {
            if !diagnostics.is_wrong(object.span) {
                diagnostics.unknown(object.span, "kind of object", object, catalog.kinds.names());
            }
            return None;
        };
        let key = std::ptr::from_ref(entry);
        if !self.entries.contains_key(&key) {
            if let Some(key) = families::written(&entry.transform.0, "parent").filter(|_| is_child)
            {
                diagnostics.error(
                    key.span,
                    "the parent of an entry of `contents` is the object that contains it",
                );
            }
            let (first, Kind { transform, follows, .. }) =
                (self.follows.len(), &catalog.kinds[kind]);
            let (transform, mut follows) =
                self.transform(kind, &entry.transform, transform, follows, catalog);
            // A child's `position` here is its offset, even one that follows an expression.
            for (at, (_, property, _)) in self.follows.iter_mut().enumerate().skip(first) {
                if is_child && *property == Property::Position {
                    *property = Property::Offset;
                    follows.retain(|(it, _)| !matches!(it, Property::Position | Property::Offset));
                    follows.push((Property::Offset, GraphId::from_index(self.graphs.len() + at)));
                }
            }
            let instance = self.overrides(kind, &entry.instance, "", catalog);
            let (name, scope, role) = (None, Scope::Always, Role::Plain);
            self.entries
                .insert(key, Placement { kind, name, scope, role, instance, transform, follows });
        }
        self.entries.get(&key).cloned()
    }
}

/// Turns an entry's position into its offset.
fn make_child(placement: &mut Placement, parent: Option<ObjectId>, content: usize) {
    let transform = Shared::make_mut(&mut placement.transform);
    let position = transform.position;
    let anchoring = transform.anchoring_mut();
    (anchoring.parent, anchoring.content) = (parent, Some(content as u32));
    anchoring.offset = plus(anchoring.offset, position);
}

/// Whether a type is boxed, and how many places it takes.
type Shape = (bool, u32);

fn shape(ty: &Type) -> Shape {
    (ty.bank() == Bank::Boxed, ty.bank().width() as u32)
}

/// An offset for each Per Instance Variable and shape that is free in every kind
/// which has it. The most widely used go first, which keeps the gaps few.
fn offsets(
    kinds: &[BTreeMap<FieldId, &Field>],
    catalog: &Catalog,
) -> BTreeMap<(FieldId, Shape), u32> {
    let mut users: BTreeMap<(FieldId, Shape), Vec<usize>> = BTreeMap::new();
    for (kind, fields) in kinds.iter().enumerate() {
        for field in fields.values().filter(|field| !catalog.fields.name(field.id).starts_with('@'))
        {
            users.entry((field.id, shape(&field.ty))).or_default().push(kind);
        }
    }
    let mut users: Vec<_> = users.into_iter().collect();
    users.sort_by_key(|(_, kinds)| std::cmp::Reverse(kinds.len()));
    let mut next_free = vec![[0; 2]; kinds.len()];
    let place = |((field, shape @ (is_boxed, width)), kinds): ((FieldId, Shape), Vec<usize>)| {
        let bank = usize::from(is_boxed);
        let offset = kinds.iter().map(|&kind| next_free[kind][bank]).max().unwrap_or(0);
        kinds.iter().for_each(|&kind| next_free[kind][bank] = offset + width);
        ((field, shape), offset)
    };
    users.into_iter().map(place).collect()
}

fn lay_out(
    id: KindId,
    fields: BTreeMap<FieldId, &Field>,
    offsets: &BTreeMap<(FieldId, Shape), u32>,
    catalog: &mut Catalog,
) {
    let kind = &mut catalog.kinds[id];
    for Field { id, ty, start, .. } in fields.into_values().cloned() {
        let own_offset = offsets.get(&(id, shape(&ty))).copied();
        let offset = match own_offset {
            Some(offset) => {
                kind.start.put(ty.bank(), offset as usize, start);
                let boxed = usize::from(ty.bank() == Bank::Boxed);
                kind.variable_bytes += Store::bytes_of((1 - boxed) * ty.bank().width(), boxed);
                offset
            }
            None => catalog.start_globals.push(ty.bank(), start),
        };
        kind.fields.push((id, Slot { ty, offset, is_global: own_offset.is_none() }));
    }
}

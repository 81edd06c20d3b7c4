//! Maps and structures: making them, and the ways to their parts.

use serde_json::{Value as Json, json};

use super::declarations::{
    FIELDS, STRUCTURES, entry_types, fields_of, has_port_literals, item_type, owned, usual_keys,
};
use super::{Builder, Named, Scope, Type};

#[derive(Clone, Copy)]
enum Step {
    Index,
    Key(Type),
    Field(&'static str),
}

/// Every way into a value of a type, with the type at its end.
fn routes(ty: Type) -> Vec<(Vec<Step>, Type)> {
    let mut first = Vec::from_iter(item_type(ty).map(|item| (Step::Index, item)));
    first.extend(entry_types(ty).map(|(keys, values)| (Step::Key(keys), values)));
    let axes: &[_] = if ty == "vector" { &[("x", "number"), ("y", "number")] } else { &[] };
    first.extend(fields_of(ty).unwrap_or(axes).iter().map(|&(name, ty)| (Step::Field(name), ty)));
    let onward = |(step, ty): (Step, Type)| {
        let all = [(Vec::new(), ty)].into_iter().chain(routes(ty));
        all.map(move |(rest, end)| ([vec![step], rest].concat(), end))
    };
    first.into_iter().flat_map(onward).collect()
}

fn leads_to(whole: Type, part: Type) -> bool {
    !has_port_literals(whole) && routes(whole).iter().any(|(_, end)| *end == part)
}

impl Builder<'_> {
    /// A variable whose type passes a test.
    pub(super) fn root(&mut self, test: impl Fn(Type) -> bool) -> Option<Named> {
        let mut roots = Vec::from_iter(
            self.declared.globals.iter().map(|(name, ty)| (format!("${name}"), *ty)),
        );
        roots.extend([&self.variables; 3].into_iter().flatten().cloned());
        let owner = self.dice.pick(&["$leader", "placed('Ada')"]);
        let fields =
            FIELDS.iter().chain(&[("health", "health")]).filter(|it| !it.0.starts_with('@'));
        roots.extend(fields.map(|&(field, ty)| (format!("{owner}.{field}"), ty)));
        self.dice.pick_if(&roots, |it| test(it.1))
    }

    /// A place of the type, in a map or a structure.
    pub(super) fn part(
        &mut self,
        scope: &mut Scope,
        ty: Type,
        depth: usize,
        is_set: bool,
    ) -> Option<String> {
        let (root, whole) = self.root(|whole| leads_to(whole, ty))?;
        let (steps, _) = self.dice.pick_if(&routes(whole), |(_, end)| *end == ty)?;
        Some(root + &self.steps(scope, &steps, depth, is_set))
    }

    /// A part of a variable to set, or else the variable.
    pub(super) fn any_part(&mut self, scope: &mut Scope, (root, whole): Named) -> Named {
        let (steps, ty) =
            self.dice.pick_if(&routes(whole), |_| true).unwrap_or((Vec::new(), whole));
        (root + &self.steps(scope, &steps, 1, true), ty)
    }

    /// Puts a map or a structure into an `any`, and then sets and shows a part of that.
    pub(super) fn through_any(&mut self, scope: &mut Scope) -> Json {
        let (_, whole) = self.root(|ty| !has_port_literals(ty)).unwrap();
        let holder = self.dice.pick(&["$box", "placed('Ada').spare"]);
        let (part, ty) = self.any_part(scope, (holder.into(), whole));
        let op = if ty == "number" { self.dice.pick(&["=", "+="]) } else { "=" };
        let nodes = [
            json!({ "type": "set_variable", "variable": holder, "value": self.computed(scope, whole) }),
            json!({ "type": "set_variable", "variable": part, "op": op, "value": self.computed(scope, ty) }),
            json!({ "type": "log", "value": { "expr": part } }),
        ];
        json!({ "type": "sequence", "steps": nodes.map(|node| self.add(node)) })
    }

    /// The same for reading, from what may be no variable.
    pub(super) fn part_of_a_value(
        &mut self,
        scope: &mut Scope,
        ty: Type,
        depth: usize,
    ) -> Option<String> {
        let (_, whole) = self.root(|whole| leads_to(whole, ty))?;
        let (steps, _) = self.dice.pick_if(&routes(whole), |(_, end)| *end == ty)?;
        Some(self.operand(scope, whole, depth + 1) + &self.steps(scope, &steps, depth, false))
    }

    fn steps(&mut self, scope: &mut Scope, steps: &[Step], depth: usize, is_set: bool) -> String {
        let step = |step: &Step| match *step {
            Step::Field(name) => format!(".{name}"),
            Step::Key(ty) => format!("[{}]", self.key(scope, ty, depth, is_set)),
            Step::Index if is_set => {
                format!("[{}]", self.dice.pick(&["0", "1", "random(0, 1)", "step() % 2"]))
            }
            Step::Index => format!("[{}]", self.index(scope, depth)),
        };
        steps.iter().map(step).collect()
    }

    /// One that is set is often new. It is also plain, so that there is no doubt which reads are of the same place.
    pub(super) fn key(
        &mut self,
        scope: &mut Scope,
        ty: Type,
        depth: usize,
        is_set: bool,
    ) -> String {
        let [a, b] = usual_keys(ty).map(|(_, key)| key);
        match (self.dice.below(12), ty) {
            _ if !is_set && self.dares() => self.expression(scope, ty, depth).text,
            (0..3, _) if is_set => self.place(scope, ty, 0, false),
            (3, _) if is_set && depth > 0 => format!("{}.value", self.data_node(scope, ty, 1)),
            (4 | 5, "text") if is_set => {
                "text('a key that is too long to be inline ', step() % 3)".into()
            }
            (4 | 5, "number") if is_set => {
                self.dice.pick(&["step() % 5", "-step() % 2", "random(0, 4)"]).into()
            }
            (4 | 5, "vector") if is_set => "vec(step() % 2, -step() % 3)".into(),
            (4 | 5, "object") if is_set => self.dice.pick(&["self", "none"]).into(),
            (6, _) => format!("step() % 2 == 0 ? {a} : {b}"),
            (7, _) => format!("pick([{a}, {b}])"),
            _ => self.dice.pick(&[a, b]).into(),
        }
    }

    /// A map or a structure, written out.
    pub(super) fn keyed_value(&mut self, scope: &mut Scope, ty: Type, depth: usize) -> String {
        let Some((keys, values)) = entry_types(ty) else {
            let mut fields = owned(fields_of(ty).unwrap());
            fields.retain(|_| self.dice.percent(40));
            return format!("{ty}{{{}}}", self.labelled(scope, &fields, depth).join(", "));
        };
        let mut all = usual_keys(keys).map(|(_, key)| key.to_string()).to_vec();
        if self.dice.percent(40) {
            all.push(self.operand(scope, keys, depth));
        }
        self.dice.shuffle(&mut all);
        let given = Vec::from_iter(all.iter().map(|_| self.operand(scope, values, depth)));
        if self.dice.percent(25) {
            return format!("make_map([{}], [{}])", all.join(", "), given.join(", "));
        }
        let entries = all.iter().zip(given).map(|(key, value)| format!("{key}: {value}"));
        format!("{{{}}}", Vec::from_iter(entries).join(", "))
    }

    /// Each as `name: value`, in any order.
    pub(super) fn labelled(
        &mut self,
        scope: &mut Scope,
        named: &[Named],
        depth: usize,
    ) -> Vec<String> {
        let label =
            |(name, ty): &Named| format!("{name}: {}", self.expression(scope, ty, depth).text);
        let mut all = Vec::from_iter(named.iter().map(label));
        self.dice.shuffle(&mut all);
        all
    }

    /// A data node that makes a structure, or takes a structure or a map apart.
    pub(super) fn keyed_node(&mut self, scope: &mut Scope, ty: Type, depth: usize) -> Option<Json> {
        let depth = depth.checked_sub(1)?;
        if let Some(fields) = fields_of(ty)
            && self.dice.percent(70)
        {
            let fields = self.inputs_by_name(scope, &owned(fields), 25);
            return Some(json!({ "type": "make_structure", "structure": ty, "fields": fields }));
        }
        if self.dice.percent(40) {
            let (_, map) = self.root(|map| entry_types(map).is_some_and(|it| it.1 == ty))?;
            let key = self.key(scope, entry_types(map)?.0, depth, false);
            return Some(
                json!({ "type": "lookup", "map": self.wire(scope, map, depth), "key": { "expr": key } }),
            );
        }
        let (structure, fields) =
            self.dice.pick_if(STRUCTURES, |(_, fields)| fields.iter().any(|it| it.1 == ty))?;
        let value = self.wire(scope, structure, depth);
        let node = json!({ "type": "split_structure", "structure": structure, "value": value });
        Some(self.one_output(scope, node, &owned(fields), ty))
    }

    /// Adds a data node with named outputs, and gives a node that passes on one of the type.
    pub(super) fn one_output(
        &mut self,
        scope: &mut Scope,
        node: Json,
        outputs: &[Named],
        ty: Type,
    ) -> Json {
        let id = self.add(node);
        let ports = Vec::from_iter(outputs.iter().map(|(name, ty)| (format!("{id}.{name}"), *ty)));
        let (port, _) = self.dice.pick_if(&ports, |it| it.1 == ty).unwrap();
        scope.ports.extend(ports);
        json!({ "type": "value", "value": { "from": port } })
    }

    /// A node that gives the type from a map, and its ports.
    pub(super) fn map_signature(
        &mut self,
        ty: Type,
    ) -> Option<(&'static str, Vec<(&'static str, Type)>)> {
        let mut all = Vec::new();
        for &(_, map) in &self.declared.globals {
            let Some((keys, values)) = entry_types(map) else { continue };
            let (whole, key) = (("map", map), ("key", keys));
            let nodes = [
                (ty == "number", "length", vec![("list", map)]),
                (ty == "boolean", "has_key", vec![whole, key]),
                (ty == values, "value_or", vec![whole, key, ("fallback", values)]),
                (ty == map, "with_key", vec![whole, key, ("value", values)]),
                (ty == map, "remove_key", vec![whole, key]),
                (item_type(ty) == Some(keys), "map_keys", vec![whole]),
                (item_type(ty) == Some(values), "map_values", vec![whole]),
            ];
            all.extend(nodes.into_iter().filter(|it| it.0).map(|(_, name, ports)| (name, ports)));
        }
        self.dice.pick_if(&all, |_| true)
    }
}

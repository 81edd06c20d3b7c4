//! The game's data, all of it found by name.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::super::case::{Case, PROPERTIES};
use super::super::dice::Dice;
use super::value::{Value, entry_types, item_type, print_number};

#[derive(Clone)]
pub struct Variable {
    pub ty: String,
    pub value: Value,
}

pub type Variables = BTreeMap<String, Variable>;

pub struct Object {
    pub kind: String,
    pub name: String,
    pub is_placed: bool,
    /// Also `health.now` and `transform.position`.
    pub variables: Variables,
    /// By graph and trigger, if `set_mode` has set it.
    pub modes: BTreeMap<(usize, String), String>,
    /// By graph and node: how often a gate has been passed, and by which wires, as addresses in the case.
    pub gates: BTreeMap<(usize, String), (f64, BTreeSet<usize>)>,
    pub cooldowns: BTreeMap<String, Countdown>,
    pub destroyed_in: Option<u64>,
    /// What `active` was when objects last came into play or left it.
    pub is_in_play: bool,
}

/// Steps to go. The one that it starts in does not count, nor any in which its object is out of play.
#[derive(Clone, Copy)]
pub struct Countdown {
    pub left: f64,
    pub started_in: u64,
}

pub struct Row {
    pub name: Option<String>,
    pub cells: Variables,
}

#[derive(Default)]
pub struct World {
    pub step: u64,
    pub state: String,
    pub is_int16: bool,
    pub globals: Variables,
    /// By kind. The names start with `@`.
    pub shared: BTreeMap<String, Variables>,
    pub objects: Vec<Object>,
    pub tables: BTreeMap<String, Vec<Row>>,
    pub placements: Vec<Option<String>>,
    /// The random stream of the running flow, unless that is the game's.
    pub stream: Option<String>,
    generators: BTreeMap<Option<String>, [u64; 4]>,
    seed: u64,
    structures: Json,
}

/// In order of name. A missing key has none.
pub fn entries(json: &Json) -> BTreeMap<&str, &Json> {
    json.as_object().into_iter().flatten().map(|(name, value)| (&**name, value)).collect()
}

pub fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], |items| items)
}

pub fn text(json: &Json) -> &str {
    json.as_str().unwrap()
}

/// The position of a component or a function among the graphs.
pub fn graph_named(case: &Case, sort: &str, name: &Json) -> usize {
    case.graphs.iter().position(|graph| graph[sort] == *name).unwrap()
}

pub fn components(case: &Case, kind: &str) -> Vec<usize> {
    items(&case.game["objects"][kind]["components"])
        .iter()
        .map(|name| graph_named(case, "component", name))
        .collect()
}

impl World {
    pub fn new(case: &Case) -> Self {
        let game = &case.game;
        let mut world = World {
            state: game["states"][0].as_str().unwrap_or_default().into(),
            is_int16: game["numbers"] == "int16",
            placements: items(&game["scene"])
                .iter()
                .map(|it| it["name"].as_str().map(String::from))
                .collect(),
            seed: case.seed,
            structures: game["structures"].clone(),
            ..World::default()
        };
        world.globals = world.declare(&game["variables"], "");
        for (kind, written) in entries(&game["objects"]) {
            let declared = components(case, kind).into_iter().rev();
            let mut shared = declared
                .flat_map(|graph| world.declare(&case.graphs[graph]["shared"], "@"))
                .collect();
            world.give_starts(&mut shared, &written["shared"], "@");
            world.shared.insert(kind.into(), shared);
        }
        for (name, table) in entries(&game["tables"]) {
            let rows =
                items(&table["rows"]).iter().map(|row| world.row(&table["columns"], row)).collect();
            world.tables.insert(name.into(), rows);
        }
        for placement in items(&game["scene"]) {
            let mut object = world.new_object(case, text(&placement["object"]));
            world.set_up(&mut object, placement);
            if let Some(name) = placement["name"].as_str() {
                (object.name, object.is_placed) = (name.into(), true);
            }
            world.objects.push(object);
        }
        world
    }

    pub fn literal(&self, json: &Json, ty: &str) -> Value {
        match (json, ty) {
            _ if self.structures[ty].is_object() => {
                let mut fields = self.declare(&self.structures[ty], "");
                self.give_starts(&mut fields, json, "");
                Value::Record(
                    ty.into(),
                    fields.into_iter().map(|(name, it)| (name, it.value)).collect(),
                )
            }
            (Json::Null, _) => Value::empty(ty),
            _ if let Some((keys, values)) = entry_types(ty) => {
                let named =
                    entries(json).into_iter().map(|(key, it)| (Value::Text(key.into()), it));
                let pairs = items(json).iter().map(|pair| (self.literal(&pair[0], keys), &pair[1]));
                Value::map(named.chain(pairs).map(|(key, it)| (key, self.literal(it, values))))
                    .unwrap()
            }
            (Json::Bool(boolean), _) => Value::Boolean(*boolean),
            (Json::Number(number), _) => Value::Number(number.as_f64().unwrap()),
            (Json::String(name), "object") => self.placed(name).unwrap(),
            (Json::String(name), "kind") => Value::Kind(name.clone()),
            (Json::String(text), _) => Value::Text(text.clone()),
            (_, "vector") => Value::Vector(json[0].as_f64().unwrap(), json[1].as_f64().unwrap()),
            _ => Value::List(
                items(json)
                    .iter()
                    .map(|item| self.literal(item, item_type(ty).unwrap_or("any")))
                    .collect(),
            ),
        }
    }

    pub fn empty(&self, ty: &str) -> Value {
        self.literal(&Json::Null, ty)
    }

    /// The type of any item or entry, or of the field with that name.
    pub fn part_type(&self, whole: &str, field: &str) -> String {
        let inner = item_type(whole).or(entry_types(whole).map(|(_, values)| values));
        let other = if whole == "vector" { "number" } else { "any" };
        inner.or(self.structures[whole][field]["type"].as_str()).unwrap_or(other).into()
    }

    pub fn placed(&self, name: &str) -> Option<Value> {
        self.placements.iter().position(|known| known.as_deref() == Some(name)).map(Value::Object)
    }

    /// The short form is only for numbers.
    pub fn declare(&self, declared: &Json, prefix: &str) -> Variables {
        let variable = |written: &Json| match written["type"].as_str() {
            Some(ty) => Variable { ty: ty.into(), value: self.literal(&written["value"], ty) },
            None => {
                Variable { ty: "number".into(), value: Value::Number(written.as_f64().unwrap()) }
            }
        };
        entries(declared)
            .into_iter()
            .map(|(name, written)| (format!("{prefix}{name}"), variable(written)))
            .collect()
    }

    pub fn row(&self, columns: &Json, written: &Json) -> Row {
        let cell = |(name, ty): (&str, &Json)| {
            (
                name.into(),
                Variable { ty: text(ty).into(), value: self.literal(&written[name], text(ty)) },
            )
        };
        Row {
            name: written["name"].as_str().map(String::from),
            cells: entries(columns).into_iter().map(cell).collect(),
        }
    }

    fn give_starts(&self, variables: &mut Variables, starts: &Json, prefix: &str) {
        for (name, start) in entries(starts) {
            let variable = variables.get_mut(&format!("{prefix}{name}")).unwrap();
            variable.value = self.literal(start, &variable.ty);
        }
    }

    /// Gives an object what a kind or a placement says.
    fn set_up(&self, object: &mut Object, written: &Json) {
        self.give_starts(&mut object.variables, &written["instance"], "");
        self.give_starts(&mut object.variables, &written["transform"], "transform.");
        object.is_in_play = object.is_active();
    }

    pub fn new_object(&self, case: &Case, kind: &str) -> Object {
        let mut variables = Variables::new();
        for (name, ty) in PROPERTIES {
            let value = match name {
                "collider" => Value::Text("none".into()),
                "visible" | "active" => Value::Boolean(true),
                _ => Value::empty(ty),
            };
            variables.insert(format!("transform.{name}"), Variable { ty: ty.into(), value });
        }
        for graph in components(case, kind).into_iter().rev().map(|graph| &case.graphs[graph]) {
            variables.extend(self.declare(&graph["instance"], ""));
            for structure in items(&graph["uses"]).iter().map(text) {
                variables.extend(
                    self.declare(&case.game["structures"][structure], &format!("{structure}.")),
                );
            }
        }
        let mut object = Object {
            kind: kind.into(),
            name: format!(
                "{kind}#{}",
                1 + self.objects.iter().filter(|other| other.kind == kind).count()
            ),
            is_placed: false,
            variables,
            modes: BTreeMap::new(),
            gates: BTreeMap::new(),
            cooldowns: BTreeMap::new(),
            destroyed_in: None,
            is_in_play: true,
        };
        self.set_up(&mut object, &case.game["objects"][kind]);
        object
    }

    /// The object that a value names, unless it is none or destroyed.
    pub fn existing(&self, value: &Value) -> Option<usize> {
        let Value::Object(object) = *value else { return None };
        self.objects[object].destroyed_in.is_none().then_some(object)
    }

    /// The same, unless it was destroyed in an earlier step.
    pub fn lasting(&self, value: &Value) -> Option<usize> {
        let Value::Object(object) = *value else { return None };
        self.objects[object].destroyed_in.is_none_or(|step| step == self.step).then_some(object)
    }

    /// Also the whole of a structure that the object uses.
    pub fn member(&mut self, owner: &Value, name: &str) -> Option<Variable> {
        let Some(fields) = self.structures[name].as_object().cloned() else {
            return self.variable(owner, name).cloned();
        };
        let read = |field: &String| {
            Some((field.clone(), self.member(owner, &format!("{name}.{field}"))?.value))
        };
        let fields = fields.keys().map(read).collect::<Option<_>>()?;
        Some(Variable { ty: name.into(), value: Value::Record(name.into(), fields) })
    }

    pub fn set_member(&mut self, owner: &Value, name: &str, value: Value) {
        match value {
            Value::Record(structure, fields) if structure == name => {
                for (field, value) in fields {
                    self.set_member(owner, &format!("{name}.{field}"), value);
                }
            }
            _ => self.variable(owner, name).unwrap().value = value,
        }
    }

    fn variable(&mut self, owner: &Value, name: &str) -> Option<&mut Variable> {
        let object = self.lasting(owner)?;
        let object = &mut self.objects[object];
        object.variables.get_mut(name).or(self.shared.get_mut(&object.kind)?.get_mut(name))
    }

    pub fn row_position(&self, table: &str, row: &Value) -> Option<usize> {
        let rows = &self.tables[table];
        match row {
            Value::Text(name) => rows.iter().position(|row| row.name.as_ref() == Some(name)),
            _ => row.index_among(rows.len()),
        }
    }

    pub fn cell(&mut self, table: &str, row: &Value, column: &str) -> Option<&mut Variable> {
        let at = self.row_position(table, row)?;
        self.tables.get_mut(table)?[at].cells.get_mut(column)
    }

    /// xoshiro256++.
    pub fn draw(&mut self) -> u64 {
        let mix = |a: u64, b: u64| Dice::new(a.rotate_left(23).wrapping_add(b)).next();
        let seed = self.stream.as_ref().map_or(self.seed, |name| {
            mix(self.seed, name.bytes().fold(0, |sum, byte| mix(sum, byte.into())))
        });
        let mut mixer = Dice::new(seed);
        let generator =
            self.generators.entry(self.stream.clone()).or_insert([(); 4].map(|()| mixer.next()));
        let [a, b, c, d] = *generator;
        let output = a.wrapping_add(d).rotate_left(23).wrapping_add(a);
        let (c, d) = (c ^ a, d ^ b);
        *generator = [a ^ d, b ^ c, c ^ (b << 17), d.rotate_left(45)];
        output
    }

    pub fn fraction(&mut self) -> f64 {
        (self.draw() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn print(&self, value: &Value) -> String {
        match value {
            Value::None => "none".into(),
            Value::Number(number) => print_number(*number),
            Value::Boolean(boolean) => boolean.to_string(),
            Value::Text(text) | Value::Kind(text) => text.clone(),
            Value::Vector(x, y) => format!("vec({}, {})", print_number(*x), print_number(*y)),
            Value::List(items) => format!("[{}]", self.print_each(items).join(", ")),
            Value::Map(entries) => {
                let each = entries
                    .iter()
                    .map(|(key, it)| format!("{}: {}", self.print(key), self.print(it)));
                format!("{{{}}}", Vec::from_iter(each).join(", "))
            }
            Value::Record(name, fields) => {
                let each = fields.iter().map(|(field, it)| format!("{field}: {}", self.print(it)));
                format!("{name}{{{}}}", Vec::from_iter(each).join(", "))
            }
            &Value::Object(at) => match &self.objects[at] {
                object if object.is_placed || self.lasting(value).is_some() => object.name.clone(),
                object => format!("a destroyed {}", object.kind),
            },
        }
    }

    pub fn print_each(&self, values: &[Value]) -> Vec<String> {
        values.iter().map(|value| self.print(value)).collect()
    }
}

impl Object {
    pub fn is_active(&self) -> bool {
        self.variables["transform.active"].value.is_true()
    }
}

//! What a random game declares, and its `game.json`.

use serde_json::{Map, Value as Json, json};

use super::super::dice::Dice;
use super::{Named, STATES, Type};

const GLOBALS: &[(&str, Type)] = &[
    ("score", "number"),
    ("level", "number"),
    ("lives", "number"),
    ("flag", "boolean"),
    ("title", "text"),
    ("wind", "vector"),
    ("leader", "object"),
    ("sort_of", "kind"),
    ("box", "any"),
    ("row", "list<number>"),
    ("pile", "list<number>"),
    ("words", "list<text>"),
    ("crowd", "list<object>"),
    ("marks", "list<boolean>"),
    ("trail", "list<vector>"),
    ("board", "list<list<number>>"),
    ("tally", "map<text, number>"),
    ("odds", "map<number, number>"),
    ("groups", "map<number, list<number>>"),
    ("signs", "map<vector, text>"),
    ("debts", "map<object, number>"),
    ("ledger", "map<text, map<number, number>>"),
    ("shop", "map<text, Item>"),
    ("prize", "Item"),
    ("loot", "list<Item>"),
    ("sack", "Pack"),
    ("vitals", "health"),
];

pub const STRUCTURES: &[(&str, &[(&str, Type)])] = &[
    ("health", &[("now", "number"), ("scars", "list<number>")]),
    (
        "Item",
        &[
            ("worth", "number"),
            ("tag", "text"),
            ("spot", "vector"),
            ("worn", "boolean"),
            ("keeper", "object"),
            ("uses", "list<number>"),
        ],
    ),
    (
        "Pack",
        &[
            ("load", "number"),
            ("best", "Item"),
            ("items", "list<Item>"),
            ("notes", "map<text, number>"),
        ],
    ),
];

/// Those with `@` are shared, and those with a dot are a structure's.
pub const FIELDS: &[(&str, Type)] = &[
    ("count", "number"),
    ("speed", "number"),
    ("ready", "boolean"),
    ("label", "text"),
    ("aim", "vector"),
    ("friend", "object"),
    ("bag", "list<number>"),
    ("spare", "any"),
    ("health.now", "number"),
    ("health.scars", "list<number>"),
    ("pack", "Pack"),
    ("seen", "map<text, number>"),
    ("@model", "Item"),
    ("@goal", "number"),
    ("@stock", "list<number>"),
];

pub const COLUMNS: &[(&str, Type)] = &[
    ("cost", "number"),
    ("weight", "number"),
    ("sold", "boolean"),
    ("word", "text"),
    ("parts", "list<number>"),
    ("sample", "Item"),
    ("rates", "map<text, number>"),
];

pub const PLACEMENTS: [&str; 3] = ["Ada", "Bob", "Cyd"];
pub const KINDS: [&str; 3] = ["Ant", "Bee", "Cat"];

pub struct Declarations {
    pub is_int16: bool,
    /// Each game leans to one type and one sort of variable, so that rare forms meet in it.
    pub favourite_type: Type,
    pub favourite_place: usize,
    pub globals: Vec<Named>,
    pub components: Vec<Component>,
    pub functions: Vec<Function>,
    /// Each may call those before it. Those that recurse come last, and may also call one another.
    pub pure: Vec<Function>,
    pub events: Vec<(&'static str, Vec<Named>)>,
}

pub struct Component {
    pub name: String,
    pub fields: Vec<Named>,
}

pub struct Function {
    pub name: String,
    pub inputs: Vec<Named>,
    pub outputs: Vec<Named>,
    /// Whether it has one more input, `depth`, which each call among such Functions lowers.
    pub recurses: bool,
}

pub fn any_type(dice: &mut Dice) -> Type {
    if dice.percent(45) { "number" } else { dice.pick(GLOBALS).1 }
}

/// Up to `most` of the names, in any order, each with a type.
pub fn some_typed(dice: &mut Dice, names: &[&str], most: usize) -> Vec<Named> {
    let mut names = names.to_vec();
    dice.shuffle(&mut names);
    names[..dice.between(0, most)].iter().map(|&name| (name.into(), any_type(dice))).collect()
}

pub fn item_type(list: Type) -> Option<Type> {
    list.strip_prefix("list<")?.strip_suffix('>')
}

/// The types of a map's keys and values.
pub fn entry_types(map: Type) -> Option<(Type, Type)> {
    map.strip_prefix("map<")?.strip_suffix('>')?.split_once(", ")
}

pub fn fields_of(structure: Type) -> Option<&'static [(&'static str, Type)]> {
    STRUCTURES.iter().find(|it| it.0 == structure).map(|it| it.1)
}

/// Whether a port takes a literal of the type.
pub fn has_port_literals(ty: Type) -> bool {
    item_type(ty).map_or(entry_types(ty).is_none() && fields_of(ty).is_none(), has_port_literals)
}

/// The keys that most maps have, as JSON and as expressions.
pub fn usual_keys(ty: Type) -> [(Json, &'static str); 2] {
    match ty {
        "text" => [(json!("ab"), "'ab'"), (json!("a"), "'a'")],
        "number" => [(json!(1), "1"), (json!(0), "0")],
        "vector" => [(json!([0, 1]), "vec(0, 1)"), (json!([1, 0]), "vec(1, 0)")],
        _ => [(json!("Bob"), "placed('Bob')"), (json!("Ada"), "placed('Ada')")],
    }
}

pub fn number(dice: &mut Dice) -> f64 {
    match dice.below(40) {
        0 => dice.pick(&[32767.0, -32768.0, 20000.0, 65536.0, 4294967296.0, 1e21, 1e308]),
        1..=4 => dice.pick(&[0.5, 2.5, 0.1, 1.75, 7.25]),
        5..=8 => dice.pick(&[-1.0, -2.0, -7.0]),
        _ => dice.pick(&[0.0, 0.0, 1.0, 1.0, 2.0, 2.0, 3.0, 3.0, 4.0, 5.0, 10.0]),
    }
}

pub fn literal(dice: &mut Dice, ty: Type) -> Json {
    match ty {
        "number" => json!(number(dice)),
        "boolean" => json!(dice.percent(50)),
        "text" => json!(dice.pick(&["", "a", "ab", "né", "it's", "x y"])),
        "vector" => json!([number(dice), number(dice)]),
        "object" => json!(dice.pick(&PLACEMENTS)),
        "kind" => json!(dice.pick(&KINDS)),
        "any" => {
            let ty = dice.pick(&["number", "number", "number", "text", "boolean"]);
            literal(dice, ty)
        }
        _ if let Some(("text", values)) = entry_types(ty) => {
            json!({ "ab": literal(dice, values), "a": literal(dice, values) })
        }
        _ if let Some((keys, values)) = entry_types(ty) => {
            json!(usual_keys(keys).map(|(key, _)| [key, literal(dice, values)]))
        }
        _ if let Some(fields) = fields_of(ty) => {
            let given = |&(name, ty): &(&str, Type)| {
                dice.percent(50).then(|| (name.to_string(), literal(dice, ty)))
            };
            Json::Object(fields.iter().filter_map(given).collect())
        }
        _ => (0..dice.between(2, 4)).map(|_| literal(dice, item_type(ty).unwrap())).collect(),
    }
}

/// Variables in the long form, a few of them empty.
pub fn variables<'a>(dice: &mut Dice, named: impl Iterator<Item = &'a Named>) -> Json {
    let declare = |(name, ty): &Named| {
        let is_empty = dice.percent(if *ty == "number" { 20 } else { 4 });
        let long = if is_empty {
            json!({ "type": ty })
        } else {
            json!({ "type": ty, "value": literal(dice, ty) })
        };
        (name.trim_start_matches('@').to_string(), long)
    };
    Json::Object(named.map(declare).collect())
}

pub fn types(named: &[Named]) -> Json {
    Json::Object(named.iter().map(|(name, ty)| (name.clone(), json!(ty))).collect())
}

pub fn owned(named: &[(&str, Type)]) -> Vec<Named> {
    named.iter().map(|&(name, ty)| (name.into(), ty)).collect()
}

impl Declarations {
    pub fn new(dice: &mut Dice) -> Self {
        // The first two never share an object, and disagree on `mixed`, which is thus `any` from outside.
        let components = (0..3).map(|at| {
            let mut fields = owned(FIELDS);
            fields.retain(|_| at == 0 || dice.percent(if at == 1 { 92 } else { 70 }));
            fields.extend(["number", "text"].get(at).map(|&ty| ("mixed".into(), ty)));
            Component { name: format!("Part {at}"), fields }
        });
        let components = components.collect();
        let functions = (0..dice.between(1, 2)).map(|at| Function {
            name: format!("Task {at}"),
            inputs: some_typed(dice, &["amount", "other", "size"], 3),
            outputs: some_typed(dice, &["result", "extra"], 2),
            recurses: false,
        });
        let functions = functions.collect();
        let plain = dice.between(2, 3);
        let pure = (0..plain + dice.between(0, 2)).map(|at| {
            let mut outputs = some_typed(dice, &["extra"], 1);
            outputs
                .push(("result".into(), if dice.percent(40) { "number" } else { any_type(dice) }));
            let inputs = some_typed(dice, &["amount", "other", "size"], 3);
            Function { name: format!("Sum {at}"), inputs, outputs, recurses: at >= plain }
        });
        let pure = pure.collect();
        let events =
            ["ping", "pong"].map(|name| (name, some_typed(dice, &["what", "much", "by"], 3)));
        Self {
            is_int16: dice.percent(25),
            favourite_type: if dice.percent(70) {
                dice.pick(&[
                    "number",
                    "number",
                    "vector",
                    "list<number>",
                    "list<number>",
                    "Item",
                    "map<text, number>",
                ])
            } else {
                any_type(dice)
            },
            favourite_place: dice.pick(&[0, 9, 12, 12, 14, 15, 16, 16, 19]),
            globals: owned(GLOBALS),
            components,
            functions,
            pure,
            events: events.into(),
        }
    }

    pub fn game(&self, dice: &mut Dice) -> Json {
        let mut globals = variables(dice, self.globals.iter());
        globals["fuel"] = json!(12);
        let events = self.events.iter().filter(|(_, values)| !values.is_empty());
        let events: Map<_, _> =
            events.map(|(name, values)| (name.to_string(), types(values))).collect();
        let rows = ["top", "mid", "low"].map(|name| {
            let mut row = json!({ "name": name });
            COLUMNS.iter().for_each(|(column, ty)| row[column] = literal(dice, ty));
            row
        });
        let structure =
            |&(name, fields): &(&str, _)| (name.to_string(), variables(dice, owned(fields).iter()));
        let structures: Map<_, _> = STRUCTURES.iter().map(structure).collect();
        let mut objects = json!({ "Pump": { "components": ["Fuel"] } });
        let mut scene = vec![json!({ "object": "Pump" })];
        for (at, kind) in KINDS.into_iter().enumerate() {
            let first = if at == 2 { dice.below(2) } else { at };
            let mut parts = vec![&self.components[first]];
            parts.extend((at == 2 || dice.percent(30)).then_some(&self.components[2]));
            dice.shuffle(&mut parts);
            let names: Vec<&str> = parts.iter().map(|part| &*part.name).collect();
            objects[kind] = json!({
                "components": names,
                "instance": starts(dice, &parts[0].fields, false),
                "shared": starts(dice, &parts[0].fields, true),
                "transform": {
                    "position": literal(dice, "vector"),
                    "size": vec![dice.pick(&[1.37, 4.63, 150.3]); 2],
                    "collider": dice.pick(&["box", "box", "circle", "none"]),
                },
            });
            let instance = starts(dice, &parts[0].fields, false);
            scene.push(json!({ "object": kind, "name": PLACEMENTS[at], "instance": instance }));
        }
        if dice.percent(30) {
            scene.push(
                json!({ "object": dice.pick(&KINDS), "transform": { "active": dice.percent(50) } }),
            );
        }
        dice.shuffle(&mut scene[1..]);
        json!({
            "format": 1,
            "name": "Random",
            "numbers": if self.is_int16 { "int16" } else { "float" },
            "variables": globals,
            "structures": structures,
            "events": events,
            "states": STATES,
            "tables": { "Stock": { "columns": types(&owned(COLUMNS)), "rows": rows } },
            "objects": objects,
            "scene": scene,
        })
    }
}

fn starts(dice: &mut Dice, fields: &[Named], are_shared: bool) -> Json {
    let mut starts = Map::new();
    for (name, ty) in fields {
        if name.starts_with('@') == are_shared && dice.percent(20) {
            starts.insert(name.trim_start_matches('@').into(), literal(dice, ty));
        }
    }
    Json::Object(starts)
}

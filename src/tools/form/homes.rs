//! Where `game.json` gives the start value of something in a running game.

use serde_json::Value as Json;

use super::{Field, Form, Shape, lookup};
use crate::base::{Diagnostics, Id, ObjectId, Sources};
use crate::content::format::json::{Item, parse_json, parse_value};
use crate::content::format::{Folder, GAME_FILE, GameFile, PlacementEntry, read_documents};
use crate::tools::diagram::entry_at;
use crate::tools::literals::json_number;
use crate::world::{Catalog, Property, Role, Scope, Variable, Watched, WatchedPart, World};

pub struct Home {
    /// Whom the value would be for, as in "every Hero".
    pub whom: String,
    pub(super) literal: Json,
    /// The row or the placement that it is in, if any.
    item: Option<Listed>,
    /// From there, or else from the top of the file.
    keys: Vec<String>,
}

/// An item of a list, with enough to find it again after other edits.
struct Listed {
    list: Vec<String>,
    index: usize,
    length: usize,
    name: Option<String>,
    kind: Option<String>,
}

fn strings(keys: &[&str]) -> Vec<String> {
    keys.iter().map(|key| key.to_string()).collect()
}

impl Home {
    pub(super) fn field<'f>(&self, form: &'f Form) -> Option<&'f Field> {
        let holder = match &self.item {
            None => &form.root,
            Some(Listed { list, index, length, name, kind }) => {
                let items = form.field(list)?.parts(form);
                let has = |item: &Field, key, text: &Option<String>| {
                    item.shown().is_some_and(|it| it[key].as_str() == text.as_deref())
                };
                let found = match name {
                    Some(_) => items.iter().find(|item| has(item, "name", name)),
                    None => items.get(*index).filter(|_| items.len() == *length),
                };
                found.filter(|item| kind.is_none() || has(item, "object", kind))?
            }
        };
        let field = self.keys.iter().try_fold(holder, |field, key| field.part(key, form))?;
        Some(if *field.shape() == Shape::Variable { &field.parts(form)[0] } else { field })
    }
}

pub fn homes(
    watched: &WatchedPart,
    literal: Json,
    world: &World,
    saved: &dyn Folder,
) -> Result<Vec<Home>, String> {
    let catalog = &world.catalog;
    let home = |whom: &str, item, keys: &[&str]| Home {
        whom: whom.into(),
        literal: literal.clone(),
        item,
        keys: strings(keys),
    };
    let (id, section, key) = match watched.whole {
        Watched::State => return Err("The game starts in the first of its states.".into()),
        Watched::Variable(Variable::Global(id)) => {
            return Ok(vec![home("the game", None, &["variables", catalog.globals.name(id)])]);
        }
        Watched::TableCell(table, row, column) => {
            let (shape, rows) = (&catalog.tables[table], &world.tables[table.index()]);
            let (index, length) = (rows.serials[row], shape.start.rows());
            let name = rows.row_names[row].as_deref().map(String::from);
            if name.as_ref().map_or(index >= length, |name| shape.start.row_named(name).is_none()) {
                return Err("A graph added that row.".into());
            }
            let list = strings(&["tables", catalog.tables.name(table), "rows"]);
            let row = Listed { list, index, length, name, kind: None };
            return Ok(vec![home("the table", Some(row), &[shape.columns.name(column)])]);
        }
        Watched::Variable(Variable::Transform(id, property)) => (id, "transform", property.name()),
        Watched::Variable(Variable::Field(id, field)) => {
            let name = catalog.fields.name(field);
            name.strip_prefix('@').map_or((id, "instance", &**name), |name| (id, "shared", name))
        }
    };
    let object = world.objects.get(id).ok_or("That object is gone.")?;
    let kind = catalog.kinds.name(object.kind);
    let of_kind = home(&format!("every {kind}"), None, &["objects", kind, section, key]);
    let placement = placement_of(id, catalog, saved).filter(|_| section != "shared");
    let mut own =
        placement.map(|it| home(&world.printer().object_name(id), Some(it), &[section, key]));
    let is = |property: Property| section == "transform" && key == property.name();
    let start = catalog.source(id, object);
    if (is(Property::Position) || is(Property::Offset))
        && start.is_some_and(|it| {
            it.transform.parent().is_some() || it.transform.anchoring().content.is_some()
        })
    {
        return Err("A child's place counts from its parent. Move it on the Scenes page.".into());
    }
    let Some((own_home, start)) = own.as_mut().zip(start).filter(|_| is(Property::Position)) else {
        return Ok(own.into_iter().chain([of_kind]).collect());
    };
    // In a location, a position counts from the corner.
    if let (Role::Plain, Scope::Within(place), true) =
        (start.role, start.scope, start.transform.scrolls)
        && catalog.location_area(place).is_some()
    {
        let corner = catalog.scene[place.index()].transform.position;
        own_home.literal = (0..2)
            .map(|axis| json_number(literal[axis].as_f64().unwrap_or(0.0) - corner[axis]))
            .collect();
    }
    Ok(own.into_iter().collect())
}

/// Gives nothing for an object that a graph has made, or that a Tiled map places.
fn placement_of(id: ObjectId, catalog: &Catalog, saved: &dyn Folder) -> Option<Listed> {
    let kind = catalog.kinds.name(catalog.placement(id)?.kind);
    let mut sources = Sources::default();
    let game = read_documents(saved, &mut sources, &mut Diagnostics::default()).game?;
    let entry = nth_placement(&game, id.slot as usize).filter(|it| *it.object == **kind)?;
    let file = sources.file(entry.object.span.file);
    let root = parse_json(&file.text, entry.object.span.file)
        .filter(|_| file.path == saved.shown(GAME_FILE))?;
    let (at, _) = entry_at(Item::new(&root), entry.object.span.range().start);
    let [list @ .., index, _] = &at[..] else { return None };
    let length = lookup(&parse_value(&file.text)?, list).as_array()?.len();
    let name = entry.name.as_ref().map(|name| name.value.clone());
    Some(Listed {
        list: list.into(),
        index: index.parse().ok()?,
        length,
        name,
        kind: Some(kind.to_string()),
    })
}

/// Objects are made in this order, each followed by the `contents` of its kind.
fn nth_placement(game: &GameFile, index: usize) -> Option<&PlacementEntry> {
    let on_map = game.map.iter().flat_map(|map| map.locations.iter().chain(&map.contents));
    let mut waiting = Vec::from_iter(game.scene.iter().chain(&game.scenes).chain(on_map).rev());
    for _ in 0..index {
        let kind = game.objects.get(&waiting.pop()?.object);
        waiting.extend(kind.into_iter().flat_map(|kind| kind.contents.iter().rev()));
    }
    waiting.pop()
}

//! Reading and changing the tiles of an object's tilemap.

use std::sync::Arc;

use super::declarations::TILEMAPS;
use crate::base::tiles::{ALL_SIDES, Tile, TileLook, Tilemap};
use crate::base::vectors::{Vector, minus, plus};
use crate::base::words::{number, quoted};
use crate::base::{Color, ObjectId, Outcome, SymbolKind, Type, Value, fail};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{self, Call, Example, Node, Port, Signal};
use crate::world::{Cast, pixel_at};

fn owner() -> Port {
    Port::data("of", Type::Object, "The object that has the tilemap. If left out: the current location, or else the oldest in play that has one.").optional()
}

fn at() -> Port {
    Port::data("at", Type::Vector, "The tile's column and row, from `[0, 0]` at the top left.")
}

fn reading(
    name: &'static str,
    help: &'static str,
    ty: Type,
    run: registry::Native,
    [expression, gives]: [&'static str; 2],
) -> Node {
    Node::data(name, help, ty, Native(run))
        .input(at())
        .input(owner())
        .example(Example::expression(expression, gives).declaring(TILEMAPS))
}

fn changing(keys: &str, prints: &str) -> Example {
    let nodes = format!(
        r#""change": {{ {keys}, "next": "say" }}
        "say": {{ "type": "log", "value": {{ "expr": "tile_at([1, 0])" }} }}"#
    );
    Example::flow(&nodes, prints).declaring(TILEMAPS)
}

pub fn nodes() -> Vec<Node> {
    vec![
        reading("tile_at", "The character of a tile; an empty text outside the tilemap.", Type::Text, |call| read(call, Value::text(""), |_, look| Value::text(look.character.encode_utf8(&mut [0; 4]))), ["tile_at([0,1])", "#"]),
        reading("tile_type", "The type that the legend gives a tile, or an empty text.", Type::Text, |call| read(call, Value::text(""), |_, look| Value::Text(look.ty.clone())), ["tile_type([1,1])", "lava"]),
        reading("tile_blocks", "The sides of a tile that block, added up: top 1, bottom 2, left 4, right 8.", Type::Number, |call| read(call, 0.0.into(), |tile, _| f64::from(tile.blocks).into()), ["tile_blocks([0,1])", "15"]),
        reading("tile_color", "The colour of a tile.", Type::Color, |call| read(call, Value::Color(Color::CLEAR), |tile, _| Value::Color(tile.color)), ["tile_color([1,1])", "#FF4400"]),
        reading("tile_to_point", "The top left corner of a tile, in the world.", Type::Vector, tile_to_point, ["tile_to_point([1,1])", "vec(100, 100)"]),
        Node::data("point_to_tile", "The column and row that a point lies in, even outside the tilemap.", Type::Vector, Native(point_to_tile))
            .input(Port::data("point", Type::Vector, "The point, in the world."))
            .input(owner())
            .example(Example::expression("point_to_tile([150,99])", "vec(1, 0)").declaring(TILEMAPS)),
        Node::action("set_tile", "Changes one tile. What is left out stays, but a new `tile` brings its own sides and colour.", Native(set_tile))
            .input(at())
            .input(Port::data("tile", Type::Text, "A character of the legend.").optional())
            .input(Port::data("blocks", Type::Number, "The sides that block, added up: top 1, bottom 2, left 4, right 8.").optional())
            .input(Port::data("color", Type::Color, "Its colour.").optional())
            .input(owner())
            .example(changing(r##""type": "set_tile", "at": [1, 0], "tile": "#""##, "#")),
        Node::action("paste_tiles", "Copies the tiles of one tilemap, a brush, into another. Its spaces are passed over.", Native(paste_tiles))
            .input(Port::data("brush", Type::Tilemap, "The tiles, which go by their characters."))
            .input(at())
            .input(owner())
            .example(changing(r#""type": "paste_tiles", "brush": "Pit", "at": [0, -1]"#, "~")),
        Node::trigger("on_tile", "Fires in each step for each tile with a type that this object's box is in, or rests against.", [Port::filter("tile_type", Type::Text, "It fires only for tiles of this type.").naming(SymbolKind::TileType)], |_| Signal::Tile)
            .output("tile_type", Type::Text, "The tile's type.")
            .output("at", Type::Vector, "Its column and row.")
            .output("of", Type::Object, "The object that has the tilemap.")
            .example(Example::graph(r#""burn": { "type": "on_tile", "tile_type": "lava", "next": "say" }
                "say": { "type": "log", "value": { "from": "burn.at" } }"#, "vec(1, 1)").declaring(TILEMAPS).played(r#"{ "steps": 1 }"#)),
    ]
}

/// The object that the last input names or stands for, with its corner and its tilemap.
fn tiled<'a>(call: &'a mut Call) -> Outcome<(ObjectId, Vector, &'a Tilemap)> {
    call.world.refresh_space();
    let (world, named) = (&*call.world, call.inputs.last().and_then(Value::as_object));
    let tiles = |id: ObjectId| {
        let transform = &world.objects.get(id)?.transform;
        Some((id, transform.position, &**transform.tilemap.as_ref()?))
    };
    let found = match named {
        Some(named) => tiles(named),
        None => world
            .scenes
            .location
            .map(ObjectId::placed)
            .and_then(tiles)
            .or_else(|| world.space.cast(Cast::Tiled).find_map(tiles)),
    };
    match (found, named) {
        (Some(found), _) => Ok(found),
        (None, Some(named)) => fail!("{} has no tilemap", world.object_name(named)),
        (None, None) => fail!("no object in play has a tilemap"),
    }
}

fn tiled_mut<'a>(call: &'a mut Call) -> Outcome<Option<&'a mut Tilemap>> {
    let (id, ..) = tiled(call)?;
    let transform = &call.world.objects[id].transform;
    let is_shared = |tilemap: &&Arc<Tilemap>| {
        Arc::strong_count(tilemap) > 1 || Arc::strong_count(transform) > 1
    };
    if let Some(shared) = transform.tilemap.as_ref().filter(is_shared) {
        call.world.budget.allocate(shared.bytes())?;
    }
    Ok(call.world.transform_mut(id)?.tilemap.as_mut().map(Arc::make_mut))
}

fn read(call: &mut Call, outside: Value, value: fn(Tile, &TileLook) -> Value) -> Outcome<Value> {
    let (at, (.., tilemap)) = (pixel_at(call.vector(0)), tiled(call)?);
    Ok(at.and_then(|at| tilemap.get(at)).map_or(outside, |tile| value(tile, tilemap.look(tile))))
}

fn tile_to_point(call: &mut Call) -> Outcome<Value> {
    let (at, (_, corner, tilemap)) = (call.vector(0), tiled(call)?);
    Ok(Value::Vector(plus(corner, [0, 1].map(|axis| at[axis] * tilemap.tileset.size[axis]))))
}

fn point_to_tile(call: &mut Call) -> Outcome<Value> {
    let (point, (_, corner, tilemap)) = (call.vector(0), tiled(call)?);
    Ok(Value::Vector(
        [0, 1].map(|axis| (minus(point, corner)[axis] / tilemap.tileset.size[axis]).floor()),
    ))
}

fn tile_named(tilemap: &Tilemap, character: &str) -> Outcome<Tile> {
    let tile = character.parse().ok().and_then(|character| tilemap.tileset.tile(character));
    tile.map_or_else(
        || fail!("the legend of {} has no {}", quoted(&tilemap.name), quoted(character)),
        Ok,
    )
}

fn set_tile(call: &mut Call) -> Outcome<Value> {
    let (at, character, color) = (pixel_at(call.vector(0)), call.take(1), call.take(3));
    let blocks = call.is_given(2).then(|| call.number(2));
    if let Some(blocks) = blocks.filter(|&blocks| f64::from(blocks as u8 & ALL_SIDES) != blocks) {
        return fail!(
            "the sides that block add up to a whole number from 0 to 15, and not {}",
            number(blocks)
        );
    }
    let Some(tilemap) = tiled_mut(call)? else { return Ok(Value::None) };
    let new = character.as_text().map(|character| tile_named(tilemap, character)).transpose()?;
    if let Some(tile) = at.and_then(|at| tilemap.get_mut(at)) {
        *tile = new.unwrap_or(*tile);
        tile.blocks = blocks.map_or(tile.blocks, |blocks| blocks as u8);
        if let Value::Color(color) = color {
            tile.color = color;
        }
    }
    Ok(Value::None)
}

fn paste_tiles(call: &mut Call) -> Outcome<Value> {
    let (Value::Tilemap(brush), corner) = (call.take(0), pixel_at(call.vector(1))) else {
        return fail!("the brush is `none`");
    };
    call.world.budget.spend(2 * brush.tiles().len() as u64)?;
    let (Some([left, top]), Some(tilemap)) = (corner, tiled_mut(call)?) else {
        return Ok(Value::None);
    };
    let mut changes = Vec::new();
    for ([x, y], tile) in
        brush.iter().filter(|&(_, tile)| brush.look(tile).character != TileLook::EMPTY[0])
    {
        let own = tile_named(tilemap, brush.look(tile).character.encode_utf8(&mut [0; 4]))?;
        changes.push((
            [left + x, top + y],
            if Arc::ptr_eq(&brush.tileset, &tilemap.tileset) { tile } else { own },
        ));
    }
    for (at, tile) in changes {
        tilemap.get_mut(at).into_iter().for_each(|old| *old = tile);
    }
    Ok(Value::None)
}

//! Reading and changing the tiles of an object's tilemap.

use std::sync::Arc;

use super::canvases::Pixel;
use super::examples::{TILEMAPS, doing, hearing};
use crate::base::tiles::{ALL_SIDES, Tile, TileLook, Tilemap};
use crate::base::vectors::{Vector, minus, plus};
use crate::base::words::{number, quoted};
use crate::base::{Color, ObjectId, Outcome, SymbolKind, Text, fail};
use crate::lang::registry::{Example, Name, Object, Signal, nodes};
use crate::world::{Cast, World};

nodes! {
    /// The character of a tile. Outside the tilemap it is an empty text.
    data tile_at(
        world,
        /// The tile's column and row, from `[0, 0]` at the top left.
        at: Pixel,
        /// The object that has the tilemap. If left out: the current location, or else the oldest in play with one.
        of: Option<ObjectId>,
    ) -> Text { Tiled::of(world, of)?.tile(world, at).map_or(Text::default(), |(_, look)| look.character.into()) }
    example Example::expression("tile_at([0,1])", "#").declaring(TILEMAPS);

    /// The type that the legend gives a tile, or an empty text.
    data tile_type(
        world,
        /// The tile's column and row, from `[0, 0]` at the top left.
        at: Pixel,
        /// The object that has the tilemap. If left out: the current location, or else the oldest in play with one.
        of: Option<ObjectId>,
    ) -> Text { Tiled::of(world, of)?.tile(world, at).map_or(Text::default(), |(_, look)| look.ty.clone()) }
    example Example::expression("tile_type([1,1])", "lava").declaring(TILEMAPS);

    /// The sides of a tile that block, added up: top 1, bottom 2, left 4, right 8.
    data tile_blocks(
        world,
        /// The tile's column and row, from `[0, 0]` at the top left.
        at: Pixel,
        /// The object that has the tilemap. If left out: the current location, or else the oldest in play with one.
        of: Option<ObjectId>,
    ) -> f64 { Tiled::of(world, of)?.tile(world, at).map_or(0.0, |(tile, _)| tile.blocks.into()) }
    example Example::expression("tile_blocks([0,1])", "15").declaring(TILEMAPS);

    /// The colour of a tile.
    data tile_color(
        world,
        /// The tile's column and row, from `[0, 0]` at the top left.
        at: Pixel,
        /// The object that has the tilemap. If left out: the current location, or else the oldest in play with one.
        of: Option<ObjectId>,
    ) -> Color { Tiled::of(world, of)?.tile(world, at).map_or(Color::CLEAR, |(tile, _)| tile.color) }
    example Example::expression("tile_color([1,1])", "#FF4400").declaring(TILEMAPS);

    /// The top left corner of a tile, in the world.
    data tile_to_point(
        world,
        /// The tile's column and row, from `[0, 0]` at the top left.
        at: Vector,
        /// The object that has the tilemap. If left out: the current location, or else the oldest in play with one.
        of: Option<ObjectId>,
    ) -> Vector {
        let (corner, size) = Tiled::of(world, of)?.layout(world);
        plus(corner, [0, 1].map(|axis| at[axis] * size[axis]))
    }
    example Example::expression("tile_to_point([1,1])", "vec(100, 100)").declaring(TILEMAPS);

    /// The column and row that a point lies in, even outside the tilemap.
    data point_to_tile(
        world,
        /// The point to convert, in the world.
        point: Vector,
        /// The object that has the tilemap. If left out: the current location, or else the oldest in play with one.
        of: Option<ObjectId>,
    ) -> Vector {
        let (corner, size) = Tiled::of(world, of)?.layout(world);
        [0, 1].map(|axis| (minus(point, corner)[axis] / size[axis]).floor())
    }
    example Example::expression("point_to_tile([150,99])", "vec(1, 0)").declaring(TILEMAPS);

    /// Changes one tile. Whatever is left out is kept, except that a new `tile` brings its own sides and colour.
    action set_tile(
        world,
        /// The tile's column and row, from `[0, 0]` at the top left.
        at: Pixel,
        /// The character of the new tile in the legend.
        tile: Option<Name>,
        /// The sides that block, added up: top 1, bottom 2, left 4, right 8.
        blocks: Option<f64>,
        /// The tile's new colour.
        color: Option<Color>,
        /// The object that has the tilemap. If left out: the current location, or else the oldest in play with one.
        of: Option<ObjectId>,
    ) {
        if let Some(blocks) = blocks.filter(|&blocks| f64::from(blocks as u8 & ALL_SIDES) != blocks) {
            return fail!("the sides that block add up to a whole number from 0 to 15, and not {}", number(blocks));
        }
        let Some(tilemap) = Tiled::of(world, of)?.tilemap_mut(world)? else { return Ok(()) };
        let new = tile.map(|character| tile_named(tilemap, &character)).transpose()?;
        if let Some(tile) = at.and_then(|at| tilemap.get_mut(at)) {
            *tile = new.unwrap_or(*tile);
            (tile.blocks, tile.color) = (blocks.map_or(tile.blocks, |it| it as u8), color.unwrap_or(tile.color));
        }
    }
    example changing(r##""type": "set_tile", "at": [1, 0], "tile": "#""##, "#");

    /// Copies the tiles of one tilemap, the brush, into another. Spaces in the brush change nothing.
    /// It costs by the size of the brush.
    action paste_tiles(
        world,
        /// The tilemap to copy. Its tiles are matched to the legend by their characters.
        brush: Tilemap,
        /// The column and row where the brush's top left tile goes.
        at: Pixel,
        /// The object that has the tilemap. If left out: the current location, or else the oldest in play with one.
        of: Option<ObjectId>,
    ) {
        world.budget.spend(2 * brush.tiles().len() as u64)?;
        if let (Some(corner), Some(tilemap)) = (at, Tiled::of(world, of)?.tilemap_mut(world)?) {
            paste(&brush, corner, tilemap)?;
        }
    }
    example changing(r#""type": "paste_tiles", "brush": "Pit", "at": [0, -1]"#, "~");

    /// Fires in each step for each tile with a type that this object's box is in, or rests against.
    trigger on_tile(
        /// It fires only for tiles of this type.
        tile_type: Option<Name> [filter, naming(SymbolKind::TileType)],
    ) outputs {
        /// The type that the legend gives the tile.
        tile_type: Text,
        /// The tile's column and row.
        at: Vector,
        /// The object that has the tilemap.
        of: Object,
    } { Signal::Tile }
    example hearing("burn", r#""type": "on_tile", "tile_type": "lava""#, r#"{ "steps": 1 }"#, "vec(1, 1)")
        .logging("burn.at").declaring(TILEMAPS);
}

/// An object that has a tilemap: the one that is given, or else the current location, or else the oldest in play.
#[derive(Clone, Copy)]
struct Tiled(ObjectId);

impl Tiled {
    fn of(world: &mut World, given: Option<ObjectId>) -> Outcome<Self> {
        world.physics().refresh_space();
        let has_tiles =
            |id: &ObjectId| world.objects.get(*id).is_some_and(|it| it.transform.tilemap.is_some());
        let location = world.scenes.location.map(ObjectId::placed);
        let mut usual = location.into_iter().chain(world.space.cast(Cast::Tiled));
        match given {
            Some(named) if has_tiles(&named) => Ok(Self(named)),
            Some(named) => fail!("{} has no tilemap", world.printer().object_name(named)),
            None => usual
                .find(has_tiles)
                .map_or_else(|| fail!("no object in play has a tilemap"), |id| Ok(Self(id))),
        }
    }

    fn tile(self, world: &World, at: Option<[i64; 2]>) -> Option<(Tile, &TileLook)> {
        let tilemap = world.objects[self.0].transform.tilemap.as_ref()?;
        tilemap.get(at?).map(|tile| (tile, tilemap.look(tile)))
    }

    /// The tilemap's corner, and the size of a tile.
    fn layout(self, world: &World) -> (Vector, Vector) {
        let transform = &world.objects[self.0].transform;
        (transform.position, transform.tilemap.as_ref().map_or([0.0; 2], |it| it.tileset.size))
    }

    /// Counts the copy that a shared tilemap needs before it changes.
    fn tilemap_mut(self, world: &mut World) -> Outcome<Option<&mut Tilemap>> {
        let transform = &world.objects[self.0].transform;
        let is_shared =
            |tilemap: &&Arc<Tilemap>| Arc::strong_count(tilemap) > 1 || !transform.is_unique();
        if let Some(shared) = transform.tilemap.as_ref().filter(is_shared) {
            world.budget.allocate(shared.bytes())?;
        }
        Ok(world.transform_mut(self.0)?.tilemap.as_mut().map(Arc::make_mut))
    }
}

fn tile_named(tilemap: &Tilemap, character: &str) -> Outcome<Tile> {
    let tile = character.parse().ok().and_then(|character| tilemap.tileset.tile(character));
    tile.map_or_else(
        || fail!("the legend of {} has no {}", quoted(&tilemap.name), quoted(character)),
        Ok,
    )
}

/// Changes nothing unless the legend has every character of the brush.
fn paste(brush: &Tilemap, [left, top]: [i64; 2], tilemap: &mut Tilemap) -> Outcome {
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
    Ok(())
}

fn changing(keys: &str, prints: &str) -> Example {
    doing("change", keys, prints).logging("tile_at([1, 0])").declaring(TILEMAPS)
}

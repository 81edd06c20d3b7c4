//! Reading and changing the tiles of an object's tilemap.

use std::sync::Arc;

use super::canvases::Pixel;
use super::examples::{TILEMAPS, doing, hearing};
use crate::base::tiles::{ALL_SIDES, Tile, TileLook, Tilemap};
use crate::base::vectors::{Vector, minus, plus};
use crate::base::words::{number, quoted};
use crate::base::{Color, Fault, ObjectId, Outcome, SymbolKind, Text, fail};
use crate::lang::registry::{Example, ListOf, Name, Object, Signal, nodes};
use crate::world::{Cast, Terrain, Transform, World};

nodes! {
    /// The character of a tile or, in a Tiled map, its tileset and ID, as in `Terrain/12`. Outside the tilemap it is an empty text.
    data tile_at(
        world,
        /// The tile's column and row, from `[0, 0]` at the top left.
        at: Pixel,
        /// The object that has the tilemap. If left out: the current location, or else the oldest in play with one.
        of: Option<ObjectId>,
    ) -> Text { Owner::of(world, of)?.read(world, at, |tilemap, at| Some(tilemap.tileset.name(tilemap.top(at)?.1)))?.unwrap_or_default() }
    aliases "get tile, get cell, tilemap"
    example Example::expression("tile_at([0,1])", "#").declaring(TILEMAPS);

    /// The type that the legend gives a tile, or its class in Tiled, or an empty text.
    data tile_type(
        world,
        /// The tile's column and row, from `[0, 0]` at the top left.
        at: Pixel,
        /// The object that has the tilemap. If left out: the current location, or else the oldest in play with one.
        of: Option<ObjectId>,
    ) -> Text { Owner::of(world, of)?.read(world, at, type_at)?.unwrap_or_default() }
    example Example::expression("tile_type([1,1])", "lava").declaring(TILEMAPS);

    /// The sides of a tile that block, added up: top 1, bottom 2, left 4, right 8.
    data tile_blocks(
        world,
        /// The tile's column and row, from `[0, 0]` at the top left.
        at: Pixel,
        /// The object that has the tilemap. If left out: the current location, or else the oldest in play with one.
        of: Option<ObjectId>,
    ) -> f64 { Owner::of(world, of)?.read(world, at, sides_at)?.map_or(0.0, f64::from) }
    example Example::expression("tile_blocks([0,1])", "15").declaring(TILEMAPS);

    /// The colour of a tile.
    data tile_color(
        world,
        /// The tile's column and row, from `[0, 0]` at the top left.
        at: Pixel,
        /// The object that has the tilemap. If left out: the current location, or else the oldest in play with one.
        of: Option<ObjectId>,
    ) -> Color { Owner::of(world, of)?.read(world, at, Tilemap::top)?.map_or(Color::CLEAR, |(_, tile)| tile.color) }
    example Example::expression("tile_color([1,1])", "#FF4400").declaring(TILEMAPS);

    /// The top left corner of a tile, in the world.
    data tile_to_point(
        world,
        /// The tile's column and row, from `[0, 0]` at the top left.
        at: Vector,
        /// The object that has the tilemap. If left out: the current location, or else the oldest in play with one.
        of: Option<ObjectId>,
    ) -> Vector {
        let (corner, size) = Owner::of(world, of)?.layout(world);
        plus(corner, [0, 1].map(|axis| at[axis] * size[axis]))
    }
    aliases "map to local, cell to world"
    example Example::expression("tile_to_point([1,1])", "vec(100, 100)").declaring(TILEMAPS);

    /// The column and row that a point lies in, even outside the tilemap.
    data point_to_tile(
        world,
        /// The point to convert, in the world.
        point: Vector,
        /// The object that has the tilemap. If left out: the current location, or else the oldest in play with one.
        of: Option<ObjectId>,
    ) -> Vector {
        let (corner, size) = Owner::of(world, of)?.layout(world);
        [0, 1].map(|axis| (minus(point, corner)[axis] / size[axis]).floor())
    }
    aliases "local to map, world to cell"
    example Example::expression("point_to_tile([150,99])", "vec(1, 0)").declaring(TILEMAPS);

    /// The number of columns and of rows that a tilemap has.
    data tilemap_size(
        world,
        /// The object that has the tilemap. If left out: the current location, or else the oldest in play with one.
        of: Option<ObjectId>,
    ) -> Vector {
        let owner = Owner::of(world, of)?;
        owner.tilemap(world).map_or([0.0; 2], |tilemap| tilemap.bounds.size.map(f64::from))
    }
    example Example::expression("tilemap_size()", "vec(3, 2)").declaring(TILEMAPS);

    /// The middles of the tiles along a shortest way round tiles that block, without the first and with the last.
    /// It is empty if there is no way.
    /// It costs by the number of tiles that it searches, which with no way is all that can be reached.
    data find_path(
        world,
        /// Where the way starts, in the world.
        start: Vector,
        /// Where it ends.
        end: Vector,
        /// If true, it goes by corners too, but never cuts one.
        diagonal: bool = false,
        /// The object whose tilemap alone counts. If left out, all those in play do.
        of: Option<ObjectId>,
    ) -> ListOf<Vector> { find_path(world, [start, end], diagonal, of)? }
    aliases "pathfinding, a star, navigation, navmesh, route, ai move to, chase"
    example Example::expression("find_path([50, 50], [250, 50])", "[vec(150, 50), vec(250, 50)]").declaring(TILEMAPS);

    /// Changes one tile. Whatever is left out is kept, except that a new `tile` brings its own sides and colour.
    action set_tile(
        world,
        /// The tile's column and row, from `[0, 0]` at the top left.
        at: Pixel,
        /// The character of the new tile in the legend. In a Tiled map: a class, or a name such as `Terrain/12`.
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
        let Some(tilemap) = Owner::of(world, of)?.tilemap_mut(world, 1)? else { return Ok(()) };
        let new = tile.map(|name| tilemap.tileset.tile_named(&name).ok_or_else(|| no_tile(tilemap, &name))).transpose()?;
        let Some((at, (layer, old))) = at.and_then(|at| Some((at, tilemap.top(at)?))) else { return Ok(()) };
        let mut tile = new.unwrap_or(old);
        if let Some(blocks) = blocks {
            tile = tile.blocking(blocks as u8);
            // Or the tiles under it would still block.
            for (layer, under) in Vec::from_iter(tilemap.stack(at).filter(|(other, _)| *other < layer)) {
                tilemap.set(layer, at, under.blocking(0));
            }
        }
        tile.color = color.unwrap_or(tile.color);
        tilemap.set(layer, at, tile);
    }
    title "Set tile at {at}"
    aliases "set cell, tilemap"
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
        world.budget.spend(2 * brush.tile_count())?;
        if let (Some(corner), Some(tilemap)) = (at, Owner::of(world, of)?.tilemap_mut(world, brush.tile_count())?) {
            paste(&brush, corner, tilemap)?;
        }
    }
    aliases "stamp, pattern"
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
    title "When on tile {tile_type}", "When on a tile"
    aliases "tile collision, hazard, spikes"
    example hearing("burn", r#""type": "on_tile", "tile_type": "lava""#, r#"{ "steps": 1 }"#, "vec(1, 1)")
        .logging("burn.at").declaring(TILEMAPS);
}

/// An object that has a tilemap: the one that is given, or else the current location, or else the oldest in play.
#[derive(Clone, Copy)]
struct Owner(ObjectId);

impl Owner {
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

    fn tilemap(self, world: &World) -> Option<&Tilemap> {
        world.objects[self.0].transform.tilemap.as_deref()
    }

    fn read<T>(
        self,
        world: &mut World,
        at: Option<[i64; 2]>,
        read: impl FnOnce(&Tilemap, [i64; 2]) -> Option<T>,
    ) -> Outcome<Option<T>> {
        let Some(tilemap) = &world.objects[self.0].transform.tilemap else { return Ok(None) };
        world.budget.spend(tilemap.search_work())?;
        Ok(at.and_then(|at| read(tilemap, at)))
    }

    /// The corner of tile `[0, 0]`, and the size of a tile. An offset counts if all the layers have it.
    fn layout(self, world: &World) -> (Vector, Vector) {
        let Transform { position, tilemap, .. } = &*world.objects[self.0].transform;
        let Some(tilemap) = tilemap else { return (*position, [0.0; 2]) };
        let mut corners = tilemap.ground(*position).map(|(_, corner)| corner);
        let shared = corners.next().filter(|first| corners.all(|corner| corner == *first));
        (shared.unwrap_or(*position), tilemap.tileset.size)
    }

    /// Counts the search for so many `cells`, and the copy that a shared tilemap needs before it changes.
    fn tilemap_mut(self, world: &mut World, cells: u64) -> Outcome<Option<&mut Tilemap>> {
        let transform = &world.objects[self.0].transform;
        world.budget.spend(transform.tilemap.as_ref().map_or(0, |it| cells * it.search_work()))?;
        let is_shared =
            |tilemap: &&Arc<Tilemap>| Arc::strong_count(tilemap) > 1 || !transform.is_unique();
        if let Some(shared) = transform.tilemap.as_ref().filter(is_shared) {
            world.budget.allocate(shared.bytes())?;
        }
        Ok(world.transform_mut(self.0)?.tilemap.as_mut().map(Arc::make_mut))
    }
}

/// Searches on the grid of the tilemap with the smallest tiles that is under the start.
fn find_path(
    world: &mut World,
    ends: [Vector; 2],
    diagonal: bool,
    of: Option<ObjectId>,
) -> Outcome<Vec<Vector>> {
    let mut owners = vec![Owner::of(world, of)?.0];
    if of.is_none() {
        owners.clear();
        owners.extend(
            world.space.cast(Cast::Tiled).filter(|&id| world.objects[id].transform.scrolls),
        );
    }
    let (mut tilemaps, mut grid) = (Vec::new(), None::<(Vector, Vector)>);
    for id in owners {
        let Transform { tilemap: Some(tilemap), position, .. } = &*world.objects[id].transform
        else {
            continue;
        };
        world.budget.spend(4 + tilemap.layers().len() as u64)?;
        tilemaps.push((tilemap, *position));
        let (corner, size) = Owner(id).layout(world);
        let is_finer = grid.is_none_or(|(_, known)| size[0] * size[1] < known[0] * known[1]);
        if is_finer && tilemap.area(corner).contains(ends[0]) {
            grid = Some((corner, size));
        }
    }
    let Some((corner, size)) = grid else { return Ok(Vec::new()) };
    let mut terrain = Terrain::new(corner, size);
    tilemaps.into_iter().for_each(|(tilemap, position)| terrain.add(tilemap, position));
    terrain.find_path(ends, diagonal, &mut world.budget)
}

/// That of the frontmost tile which has one.
fn type_at(tilemap: &Tilemap, at: [i64; 2]) -> Option<Text> {
    let mut types = tilemap.stack(at).map(|(_, tile)| &tilemap.tileset.look(tile).ty);
    types.find(|ty| !ty.is_empty()).cloned()
}

/// The sides that block in any layer.
fn sides_at(tilemap: &Tilemap, at: [i64; 2]) -> Option<u8> {
    let tiles = tilemap.ground([0.0; 2]).filter_map(|(layer, _)| tilemap.get(layer, at));
    tiles.map(Tile::blocks).reduce(|all, sides| all | sides)
}

fn no_tile(tilemap: &Tilemap, name: &str) -> Fault {
    Fault::new(format!("the legend of {} has no {}", quoted(&tilemap.name), quoted(name)))
}

/// Changes nothing unless the legend has every tile of the brush. A layer goes into the one of its
/// name, or else where `set_tile` would put its tiles.
fn paste(brush: &Tilemap, [left, top]: [i64; 2], tilemap: &mut Tilemap) -> Outcome {
    let (mut changes, space) = (Vec::new(), (None, TileLook::EMPTY[0].into()));
    for layer in brush.layers() {
        let namesake = tilemap.layer_named(&layer.name);
        let tiles = brush.bounds.cells().zip(&layer.tiles);
        for ([x, y], &tile) in tiles.filter(|(_, tile)| brush.tileset.key(**tile) != space) {
            let Some(own) = tilemap.tileset.tile(brush.tileset.key(tile)) else {
                return Err(no_tile(tilemap, &brush.tileset.name(tile)));
            };
            let is_alike = Arc::ptr_eq(&brush.tileset, &tilemap.tileset);
            let at = [left + x, top + y];
            let layer = namesake.or_else(|| Some(tilemap.top(at)?.0));
            let tile = if is_alike { tile } else { own.flipped(tile.flips()) };
            changes.extend(layer.map(|layer| (layer, at, tile)));
        }
    }
    changes.into_iter().for_each(|(layer, at, tile)| tilemap.set(layer, at, tile));
    Ok(())
}

fn changing(keys: &str, prints: &str) -> Example {
    doing("change", keys, prints).logging("tile_at([1, 0])").declaring(TILEMAPS)
}

//! `game.json`. The doc comments here are the help that a text editor shows. With the hints beside them,
//! which `tools/schema/hints.rs` explains, they also make the editor's forms.

use schemars::JsonSchema;
use serde::Deserialize;

use super::*;
use crate::base::arithmetic::Numbers;
use crate::base::{FileId, Lint, sections};

/// Where a sort of file is looked for, and then how its name may end.
pub(super) const PICTURE_FILES: &[&str] =
    &["assets", ".png", ".jpg", ".jpeg", ".webp", ".avif", ".gif", ".bmp", ".ase", ".aseprite"];
pub(super) const SOUND_FILES: &[&str] = &["assets", ".wav", ".ogg", ".oga", ".mp3", ".flac"];
pub(super) const FONT_FILES: &[&str] = &["assets", ".ttf", ".otf", ".ttc"];
pub(super) const MAP_FILES: &[&str] = &["assets", ".tmx"];
const TABLE_FILES: &[&str] = &["tables", ""];

macro_rules! game_file {
    ($($(#[$help:meta])* $kind:ident $key:ident: $entry:ty => $kept:ty, $noun:literal;)*) => {
        /// A wireplay game: its variables, tables, objects and scene.
        #[derive(Debug, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct GameFile {
            /// The JSON Schema that a text editor checks this file with.
            #[serde(rename = "$schema")]
            #[schemars(extend("x-rare" = true))]
            pub _schema: Option<String>,
            #[serde(rename = "format")]
            #[schemars(extend("x-rare" = true))]
            pub _format: Version,
            /// The game's name, which is the window's title.
            pub name: String,
            /// What players' saves are kept under, so no other game should have it. It is `name` if left out.
            pub id: Option<Spanned<String>>,
            /// The `id`, or else the `name`, that earlier saves were kept under. A save that is not found
            /// under `id` is read from there.
            #[schemars(extend("x-rare" = true))]
            pub former_id: Option<Spanned<String>>,
            /// What the game is.
            #[schemars(extend("x-prose" = true))]
            pub about: Option<String>,
            /// Warnings that are meant, about what this file declares.
            #[serde(default)]
            #[schemars(extend("x-rare" = true))]
            pub allow: Vec<Lint>,
            /// What arithmetic gives.
            #[schemars(extend("default" = "float"))]
            pub numbers: Option<Numbers>,
            /// Changes the limits that stop a runaway game.
            pub limits: Option<LimitsEntry>,
            /// The size and the background of the game's picture.
            pub screen: Option<ScreenEntry>,
            /// Game variables, written `$name` in graphs.
            #[serde(default)]
            #[schemars(extend("x-noun" = "variable"))]
            pub variables: Named<Declaration>,
            /// Named groups of Per Instance Variables, which a component lists under `uses`.
            #[serde(default)]
            #[schemars(extend("x-noun" = "structure"))]
            pub structures: Named<Named<Declaration>>,
            /// The events that carry values: each value's name and type.
            #[serde(default)]
            #[schemars(extend("x-noun" = "event"))]
            pub events: Named<Named<TypeName>>,
            /// The game's states. It starts in the first.
            #[serde(default)]
            #[schemars(extend("x-noun" = "state", "uniqueItems" = true))]
            pub states: Vec<Spanned<String>>,
            $(
                $(#[$help])*
                #[serde(default)]
                #[schemars(extend("x-noun" = $noun))]
                pub $key: Named<$entry>,
            )*
            /// Tables of data, which graphs read and change.
            #[serde(default)]
            #[schemars(extend("x-noun" = "table"))]
            pub tables: Named<TableEntry>,
            /// A grid of cells, on which the graphs under `elements/` run.
            pub grid: Option<Spanned<GridEntry>>,
            /// The kinds of object.
            #[serde(default)]
            #[schemars(extend("x-noun" = "kind"))]
            pub objects: Named<ObjectEntry>,
            /// The objects that are in play from the start and in every scene, in the order they are made.
            #[serde(default)]
            #[schemars(extend("x-noun" = "placement"))]
            pub scene: Vec<PlacementEntry>,
            /// Placements that are scenes, with the `contents` of their kinds. One is current, at first the first.
            #[serde(default)]
            #[schemars(extend("x-noun" = "scene"))]
            pub scenes: Vec<PlacementEntry>,
            /// Locations, and the objects that go between them.
            pub map: Option<MapEntry>,
            /// The text of each Tiled map, tileset and template that has been read.
            #[serde(skip)]
            pub tiled_files: Vec<FileId>,
        }
    };
}

sections!(game_file);

impl GameFile {
    /// Each placement once, wherever it is written.
    pub fn placements(&self) -> impl Iterator<Item = &PlacementEntry> {
        let on_map = self.map.iter().flat_map(|map| map.locations.iter().chain(&map.contents));
        let contents = self.objects.iter().flat_map(|(_, kind)| &kind.contents);
        self.scene.iter().chain(&self.scenes).chain(on_map).chain(contents)
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LimitsEntry {
    /// Units of work in one step; a pass of a short loop is one.
    pub work: Option<Spanned<u64>>,
    /// Units of work in one visit of an element to a cell.
    pub visit: Option<Spanned<u64>>,
    /// How deep calls, events and `create_object` nest.
    pub depth: Option<Spanned<u64>>,
    /// Bytes in one text.
    pub text: Option<Spanned<u64>>,
    /// Items in one list, and rows in one table.
    pub items: Option<Spanned<u64>>,
    /// Objects at one time.
    pub objects: Option<Spanned<u64>>,
    /// Waits and timers at one time; also tweens, and cooldowns.
    pub waits: Option<Spanned<u64>>,
    /// Bytes in all values together.
    pub bytes: Option<Spanned<u64>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScreenEntry {
    /// Width and height in game pixels; 960 by 720 if left out.
    #[schemars(extend("default" = [960, 720], "x-parts" = ["width", "height"]))]
    pub size: Option<Spanned<[u64; 2]>>,
    /// The colour behind everything, as `#RRGGBB`.
    #[schemars(extend("default" = "#000000", "x-color" = true))]
    pub background: Option<Spanned<String>>,
    /// Whether everything is drawn on whole pixels with hard edges, and scaled by whole numbers with no blur.
    pub pixel_art: Option<bool>,
    /// Whether, among objects and `tall` tiles of one depth, those lower in the world are in front.
    pub sort_by_y: Option<bool>,
    /// Whether the game fills the display when it starts.
    pub fullscreen: Option<bool>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TableEntry {
    /// Each column's name and type.
    #[serde(default)]
    #[schemars(extend("x-noun" = "column"))]
    pub columns: Named<TypeName>,
    /// The rows: a value for any of the columns, and a `name` if the row has one.
    #[serde(default)]
    #[schemars(extend("x-noun" = "row", "x-keys" = "columns"))]
    pub rows: Vec<Named<Spanned<Json>>>,
    /// In place of `rows`: a CSV or TSV file under `tables/`, whose header names the columns, and
    /// `name` if the rows have names.
    #[schemars(extend("x-files" = TABLE_FILES))]
    pub file: Option<Spanned<String>>,
    /// The text of `file`, if it could be read.
    #[serde(skip)]
    pub sheet: Option<FileId>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GridEntry {
    /// Cells across and down.
    #[schemars(extend("examples" = [[64, 64]], "x-parts" = ["width", "height"]))]
    pub size: Spanned<[u64; 2]>,
    /// What the grid's edges do; they are walls if this is left out.
    #[schemars(extend("default" = "walls"))]
    pub edges: Option<Edges>,
    /// The cell that is read where there is none, as beyond a wall; element 1 if left out.
    #[schemars(extend("x-names" = "element"))]
    pub outside: Option<CellEntry>,
    /// Where a new cell's fade comes from; `random` if left out.
    #[schemars(extend("default" = "random"))]
    pub fade: Option<Fade>,
    /// The first elements, numbered from 0. The others follow in order of name. The grid starts as element 0.
    #[serde(default)]
    #[schemars(extend("x-names" = "element"))]
    pub elements: Vec<Spanned<String>>,
    /// The cells to start with: a PNG whose red, green, blue and alpha are type, fade, hue and extra.
    #[schemars(extend("x-files" = PICTURE_FILES))]
    pub scene: Option<Spanned<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Edges {
    /// Nothing gets past an edge.
    Walls,
    /// Each edge leads to the opposite one.
    Wrap,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Fade {
    /// Each cell draws its own.
    Random,
    /// Cells that are made close together, at about one time, get nearly the same.
    Smooth,
}

/// A cell: an element's name or number, or `{ "type": …, "fade": …, "hue": …, "extra": … }`.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct CellEntry(pub Spanned<Json>);

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ObjectEntry {
    /// What players' saves call this kind, if not by its name. `wireplay rename` writes it.
    #[schemars(extend("x-rare" = true))]
    pub saved_as: Option<Spanned<String>>,
    /// The Logic Components of each such object, in the order they hear events.
    #[serde(default)]
    #[schemars(extend("x-names" = "component"))]
    pub components: Vec<Spanned<String>>,
    /// Start values for the components' Shared Variables.
    #[serde(default)]
    #[schemars(extend("x-keys" = "shared"))]
    pub shared: Named<Spanned<Json>>,
    /// Start values for the components' Per Instance Variables.
    #[serde(default)]
    #[schemars(extend("x-keys" = "instance"))]
    pub instance: Named<Spanned<Json>>,
    #[serde(default)]
    pub transform: TransformEntry,
    /// Named points, from the object's position.
    #[serde(default)]
    #[schemars(extend("x-noun" = "marker"))]
    pub markers: Named<[f64; 2]>,
    /// The children that each object of this kind is made with. For a scene or a location: the objects that are
    /// in play with it. In a location, positions count from its top left corner.
    #[serde(default)]
    #[schemars(extend("x-noun" = "placement"))]
    pub contents: Vec<PlacementEntry>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("oneOf" = [{ "required": ["object"] }, { "required": ["file"] }]))]
pub struct PlacementEntry {
    /// The kind of object: an entry of `objects`.
    #[schemars(with = "Option<String>", extend("x-names" = "kind of object"))]
    pub object: Spanned<String>,
    /// In place of `object`: a Tiled map (`.tmx`), each of whose objects is placed as the kind that its class names.
    #[schemars(extend("x-files" = MAP_FILES))]
    pub file: Option<Spanned<String>>,
    /// The name by which graphs and scripts find this object.
    pub name: Option<Spanned<String>>,
    /// For one of `scenes`: the map is in play, and the world is seen in `[x, y, width, height]` of the screen.
    #[schemars(extend("x-parts" = ["x", "y", "width", "height"], "x-rare" = true))]
    pub window: Option<Spanned<[u64; 4]>>,
    /// Start values for this object's Per Instance Variables.
    #[serde(default)]
    #[schemars(extend("x-keys" = "instance"))]
    pub instance: Named<Spanned<Json>>,
    #[serde(default)]
    pub transform: TransformEntry,
    /// The variables that refer to another object of its Tiled map, and how many placements later that comes.
    #[serde(skip)]
    pub links: Vec<(Spanned<String>, isize)>,
}

/// Where an object is and how it looks. A property given as `{ "expr": … }` follows that expression.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct TransformEntry(pub Named<Spanned<Json>>);

/// A variable: its start value, or `{ "type": …, "value": … }`.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Declaration(pub Spanned<Json>);

/// A type, such as `number`, `object` or `list<text>`.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct TypeName(pub Spanned<String>);

//! The sections of `game.json` that give names to entries, each described once.

/// Calls the macro `$expand` with the table of sections. Each layer expands the columns that it
/// knows, so a type here is looked up where its column is used.
///
/// A row has the help that text editors show, the [`SymbolKind`](super::SymbolKind), the key in
/// `game.json`, an entry as it is written, the section as the catalog keeps it, and the noun for messages.
/// Sections are formatted and checked in this order, so an entry may name one of an earlier section.
macro_rules! sections {
    ($expand:ident) => {
        $expand! {
            /// Input contexts, which switch groups of key triggers on and off, and whether each starts on.
            Context contexts: bool => Names<ContextId, bool>, "input context";
            /// Named inputs, and the keys that each starts with.
            NamedInput inputs: InputEntry => Names<usize, Vec<Key>>, "named input";
            /// Pictures that objects can show.
            Sprite sprites: SpriteEntry => Names<usize, Option<Arc<Sprite>>>, "sprite";
            /// Frames of a sprite that an object can show in turn.
            Animation animations: AnimationEntry => Names<usize, Animation>, "animation";
            /// Paths that an object can move along, with tags on the way.
            Timeline timelines: TimelineEntry => Names<usize, Timeline>, "timeline";
            /// Styles of particles, for bursts and streams.
            Particles particles: ParticlesEntry => Names<usize, ParticleStyle>, "particle style";
            /// Sounds, from files or from notes.
            Sound sounds: SoundEntry => Names<usize, Sound>, "sound";
            /// Fonts that text can be drawn in.
            Font fonts: FontEntry => Names<usize, Font>, "font";
            /// Legends for tilemaps.
            Tileset tilesets: TilesetEntry => Names<usize, Arc<Tileset>>, "tileset";
            /// Rows of tiles, for an object to show or for a graph to paste.
            Tilemap tilemaps: TilemapEntry => Names<usize, Option<Arc<Tilemap>>>, "tilemap";
        }
    };
}

pub(crate) use sections;

//! A way in to each reader, for the fuzzers under `tests/fuzz` and for their quick, seeded versions.
//! Each panics only if the engine is at fault.

mod bundle;
mod mutation;
mod seeds;
mod targets;
#[cfg(test)]
mod tests;

pub use bundle::bundled;
pub use mutation::mutated;

/// One reader, and the files to start from.
pub struct Target {
    /// As its fuzzer is called.
    pub name: &'static str,
    /// Reads the bytes and uses the result. Gives whether they were accepted.
    pub run: fn(&[u8]) -> bool,
    /// Inputs made from our own games and examples.
    pub seeds: fn() -> Vec<String>,
}

/// An expression, which is checked and worked out.
pub const EXPRESSION: Target =
    Target { name: "expression", run: targets::expression, seeds: seeds::expressions };
/// A whole game, which is checked, played, drawn and formatted.
pub const GRAPH: Target = Target { name: "graph", run: targets::graph, seeds: seeds::games };
/// A script, which is played.
pub const SCRIPT: Target = Target { name: "script", run: targets::script, seeds: seeds::scripts };
/// A table's CSV file.
pub const TABLE: Target = Target { name: "table", run: targets::table, seeds: seeds::tables };
/// A saved value's file, which is played with and written again.
pub const SAVE: Target = Target { name: "save", run: targets::save, seeds: seeds::saves };
/// A Sandspiel Studio export or one element's XML, which is imported and played.
pub const IMPORT: Target = Target { name: "import", run: targets::import, seeds: seeds::exports };
/// A Tiled map with its tileset and its template, which is played and drawn.
pub const MAP: Target = Target { name: "map", run: targets::map, seeds: seeds::maps };
/// Every target.
pub const TARGETS: [Target; 7] = [EXPRESSION, GRAPH, SCRIPT, TABLE, SAVE, IMPORT, MAP];

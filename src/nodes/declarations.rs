//! The parts of `game.json` that the nodes' examples draw on.

pub const SCORE: &str = r#""variables": { "score": 3 }"#;
pub const SCORED: &str = r#""events": { "scored": { "points": "number" } }"#;
pub const STATES: &str = r#""states": ["Playing", "Won"]"#;
pub const CONTEXTS: &str = r#""contexts": { "Menu": true }"#;
pub const TILES: &str =
    r#""sprites": { "Tiles": { "picture": "assets/tiles.png", "columns": 4, "rows": 2 } }"#;
pub const SHOP: &str = r#""tables": { "Shop": {
  "columns": { "price": "number" },
  "rows": [{ "name": "apple", "price": 2 }, { "name": "sword", "price": 30 }]
} }"#;

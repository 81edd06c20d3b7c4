//! Objects within objects.

use serde_json::{Value, json};

use super::{Limit, limit};
use crate::bad_input::capped::{RUN, doing};

pub fn limits() -> Vec<Limit> {
    let nested = limit("Levels of `contents`", 64, "nest more than 64 deep", |levels| {
        let kind = |at: usize| {
            let inner =
                (at < levels).then(|| json!({ "object": format!("K{}", at + 1), "name": "Inner" }));
            (format!("K{at}"), json!({ "contents": Vec::from_iter(inner) }))
        };
        let mut objects = Value::from_iter((0..=levels).map(kind));
        objects["Main"] = json!({ "components": ["Main"] });
        let scene = json!([{ "object": "Main" }, { "object": "K0", "name": "Outer" }]);
        doing(
            json!({ "objects": objects, "scene": scene }),
            json!({ "type": "create_object", "object": "K0" }),
        )
    });
    vec![nested.by(RUN)]
}

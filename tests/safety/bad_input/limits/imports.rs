//! Sandspiel Studio's exports.

use serde_json::json;

use super::{Limit, limit};
use crate::common::Scratch;

fn exported(elements: usize, behaviour: &str) -> Scratch {
    let scratch = Scratch::new();
    let xml =
        format!(r#"<xml><block type="sand_behavior_base"><next>{behaviour}</next></block></xml>"#);
    scratch.write_json("export.json", &json!(vec![xml; elements]));
    scratch
}

fn nested(open: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + &close.repeat(depth)
}

pub fn limits() -> Vec<Limit> {
    let all = [
        limit("Elements in an export", 256, "a game must have 1 to 256", |count| {
            exported(count, "")
        }),
        limit("Nesting of blocks", 150, "nest more than 150 deep", |depth| {
            let open = r#"<block type="in_a_random"><statement name="NAME">"#;
            exported(1, &nested(open, "</statement></block>", depth))
        }),
        limit("XML tags in one element", 200_000, "at most 200,000 XML tags", |count| {
            exported(1, &"<a/>".repeat(count - 3))
        })
        .slow(),
        limit("Members of a group", 1000, "up to 1000", |count| {
            let cell = r#"<value name="CELL"><block type="me"/></value>"#;
            let group = format!(r#"<block type="group"><mutation itemCount="{count}"/></block>"#);
            exported(
                1,
                &format!(
                    r#"<block type="change_into">{cell}<value name="ELEMENT">{group}</value></block>"#
                ),
            )
        }),
        limit("Blocks and parts", 50_000, "too large to import", |count| {
            exported(2, &nested(r#"<block type="comment"><next>"#, "</next></block>", count))
        })
        .slow(),
    ];
    all.map(|limit| limit.by(&["import", "sandspiel", "export.json", "game"])).into()
}

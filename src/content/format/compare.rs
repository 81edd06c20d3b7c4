//! Tells an edit that changes what a graph does from one that does not.

use serde_json::Value;

use super::json::parse_value;

/// Whether two versions of a graph's file differ only in layout, remarks and the order of keys.
pub fn same_logic(a: &str, b: &str) -> bool {
    a == b || logic(a).is_some_and(|a| Some(a) == logic(b))
}

fn logic(text: &str) -> Option<Value> {
    let mut graph = parse_value(text)?;
    graph.as_object_mut()?.retain(|key, _| {
        !["$schema", "about", "allow", "comments", "frames", "layout"].contains(&key.as_str())
    });
    for node in
        graph.get_mut("nodes")?.as_object_mut()?.values_mut().filter_map(Value::as_object_mut)
    {
        node.retain(|key, _| key != "note" && key != "allow");
    }
    Some(graph)
}

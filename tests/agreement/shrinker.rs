//! Makes a failing case as small as it can, by trying one cut after another.

use serde_json::{Value as Json, json};

use super::case::{Case, flow_wires};
use super::evaluator::parser::parts;

/// `fails` is given cases that do not load too.
pub fn shrink(case: &Case, fails: &dyn Fn(&Case) -> bool) -> Case {
    let mut best = json!(case);
    let fails = |json: &Json| serde_json::from_value(json.clone()).is_ok_and(|case| fails(&case));
    loop {
        let size = best.to_string().len();
        // Large cuts come first, and a cut that works is followed by others at the same place.
        for (is_fine, places) in [(false, places(&best, "")), (true, places(&best, ""))] {
            for place in places {
                loop {
                    let Some(smaller) = cuts(&best, &place, is_fine).find(&fails) else { break };
                    best = smaller;
                }
            }
        }
        if best.to_string().len() == size {
            return serde_json::from_value(best).unwrap();
        }
    }
}

/// A JSON pointer to each thing inside, with the graphs before the declarations that they need.
fn places(json: &Json, path: &str) -> Vec<String> {
    let inside: Vec<(String, &Json)> = match json {
        Json::Object(entries) => {
            entries.iter().rev().map(|(key, it)| (format!("{path}/{key}"), it)).collect()
        }
        Json::Array(items) => {
            items.iter().enumerate().rev().map(|(at, it)| (format!("{path}/{at}"), it)).collect()
        }
        _ => Vec::new(),
    };
    inside
        .into_iter()
        .flat_map(|(path, json)| [vec![path.clone()], places(json, &path)].concat())
        .collect()
}

fn cuts<'a>(whole: &'a Json, place: &'a str, is_fine: bool) -> impl Iterator<Item = Json> + 'a {
    let (parent, key) = place.rsplit_once('/').unwrap();
    let is_node = parent.ends_with("/nodes");
    let is_coarse = is_node || parent == "/keys" || parent == "/game/scene";
    // `None` takes it out.
    let mut replacements: Vec<Option<Json>> = Vec::new();
    if let Some(old) = whole.pointer(place).filter(|_| is_fine != is_coarse && key != "note") {
        replacements.push(None);
        match old {
            _ if is_node => replacements.extend(
                ["true", "false", "body", "default", "first", "done"]
                    .iter()
                    .filter_map(|port| old.get(port).cloned().map(Some)),
            ),
            Json::String(text) if key == "expr" || key == "variable" => {
                replacements.extend(shorter(text).into_iter().map(|text| Some(json!(text))))
            }
            Json::Object(input) if input.contains_key("from") || input.contains_key("expr") => {
                replacements.extend([json!(1), json!(true)].map(Some));
            }
            _ => {}
        }
    }
    let cut = move |replacement: Option<Json>| {
        let mut smaller = whole.clone();
        match (replacement, smaller.pointer_mut(parent).unwrap()) {
            (onward, Json::Object(nodes)) if is_node => {
                let removed = nodes.shift_remove(key).unwrap();
                let onward = onward.unwrap_or_else(|| removed["next"].clone());
                nodes.values_mut().for_each(|node| rewire(node, key, &onward));
            }
            (Some(new), Json::Object(entries)) => entries[key] = new,
            (_, Json::Object(entries)) => _ = entries.shift_remove(key),
            (_, items) => _ = items.as_array_mut().unwrap().remove(key.parse().unwrap()),
        }
        smaller["graphs"].as_array_mut().into_iter().flatten().for_each(drop_unused_nodes);
        smaller
    };
    replacements.into_iter().map(cut)
}

/// The expression with a part replaced by one inside that, or by a literal.
fn shorter(text: &str) -> Vec<String> {
    let (parts, mut all) = (parts(text), Vec::new());
    for outer in parts.iter().rev() {
        let inner = parts.iter().filter(|it| outer.start <= it.start && it.end <= outer.end);
        let news = ["1", "true"].into_iter().chain(inner.map(|it| text[it.clone()].trim()));
        let news = news.filter(|new| new.len() < text[outer.clone()].trim().len());
        all.extend(news.map(|new| format!("{}{new}{}", &text[..outer.start], &text[outer.end..])));
    }
    all.sort_by_key(String::len);
    all.dedup();
    all
}

fn rewire(node: &mut Json, from: &str, to: &Json) {
    flow_wires(node).into_iter().filter(|wire| *wire == from).for_each(|wire| *wire = to.clone());
}

fn drop_unused_nodes(graph: &mut Json) {
    let Some(nodes) = graph.get_mut("nodes").and_then(Json::as_object_mut) else { return };
    let is_trigger = |node: &Json| {
        node["type"].as_str().is_some_and(|ty| ty.starts_with("on_") || ty == "flow_in")
    };
    let mut used: Vec<String> =
        nodes.iter().filter(|(_, node)| is_trigger(node)).map(|(id, _)| id.clone()).collect();
    let mut done = 0;
    while let Some(text) = used.get(done).map(|id| nodes[id].to_string()) {
        for word in text.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            if nodes.contains_key(word) && !used.iter().any(|id| id == word) {
                used.push(word.into());
            }
        }
        done += 1;
    }
    nodes.retain(|id, _| used.contains(id));
}

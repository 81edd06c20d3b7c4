//! Nothing recurses on the length of a chain or of an expression.

use serde_json::json;

use crate::bad_input::capped::{CHECK, GRAPH, RUN, declaring, doing, printing};
use crate::bad_input::shapes::{SHAPES, Shape};
use crate::common::Scratch;

/// With `draw`, the editor's analysis and layout are tried too.
const TOOLS: [&[&str]; 6] = [
    CHECK,
    &["game", "--headless", "--trace", "trace.txt", "--trace-level", "values", "--profile"],
    &["test", "game", "--coverage"],
    &["draw", "game", "Main", "--out", "main.svg"],
    &["rename", "game", "variable", "$n", "m"],
    &["fmt", "game"],
];

fn runs(shape: &Shape, length: usize) -> Scratch {
    let scratch = declaring(json!({ "variables": { "n": 0 } }));
    scratch.write(GRAPH, shape.graph(length));
    assert_eq!(scratch.capped(RUN).exits(0).stdout, shape.prints(length), "{}", shape.name);
    scratch
}

#[test]
fn a_flow_of_50_000_nodes_runs() {
    runs(&SHAPES[0], 50_000);
}

#[test]
fn a_chain_of_50_000_data_nodes_runs() {
    runs(&SHAPES[1], 50_000);
}

#[test]
fn branches_nested_50_000_deep_run() {
    runs(&SHAPES[2], 50_000);
}

#[test]
#[ignore = "slow"]
fn every_command_takes_every_shape_of_50_000_nodes() {
    for shape in &SHAPES {
        let scratch = runs(shape, 50_000);
        TOOLS.iter().for_each(|tool| _ = scratch.capped(tool).exits(0));
    }
}

#[test]
fn an_expression_of_200_000_brackets_signs_or_terms_is_refused() {
    let (too_deep, too_long) = ("nests more than 200 deep", "more than 200,000 tokens");
    for (before, after, refusal) in [
        ("(", ")", too_deep),
        ("[", "]", too_deep),
        ("abs(", ")", too_deep),
        ("$thing[", "]", too_deep),
        ("- ", "", too_deep),
        ("!", "", too_deep),
        ("true ? 1 : ", "", too_deep),
        ("1 + ", "", too_long),
        ("", ".x", too_long),
    ] {
        let expression = format!("{}$n{}", before.repeat(200_000), after.repeat(200_000));
        let ran = printing(&expression).capped(RUN).exits(2).says(refusal);
        assert!(ran.stderr.len() < 2000, "{}", ran.stderr);
    }
}

#[test]
#[ignore = "slow"]
fn every_command_takes_the_longest_expressions() {
    let repeated = |term: &str| term.repeat(49_000);
    for (expression, printed) in [
        (format!("$n{}", " + 1 - -1".repeat(39_000)), "78000\n"),
        (format!("$n == 0{}", repeated(" && $n == 0")), "true\n"),
        (format!("length([{}])", repeated("$n, $n,")), "98000\n"),
        (format!("$n == 0 ? 1 : $thing{}", repeated("[0]")), "1\n"),
        (
            format!("{}$n == 0{}", "false || true && true == (".repeat(200), ")".repeat(200)),
            "true\n",
        ),
    ] {
        let scratch = printing(&expression);
        assert_eq!(scratch.capped(RUN).exits(0).stdout, printed);
        TOOLS.iter().for_each(|tool| _ = scratch.capped(tool).exits(0));
    }
}

#[test]
fn every_command_refuses_json_that_nests_without_end() {
    let scratch =
        doing(json!({ "variables": { "n": 0 } }), json!({ "type": "log", "value": "deep" }));
    let deep = "[{\"a\":".repeat(20_000) + "1" + &"}]".repeat(20_000);
    scratch.edit(GRAPH, "\"deep\"", &deep);
    for tool in TOOLS {
        let is_draw = tool[0] == "draw";
        scratch.capped(tool).says(if is_draw { "recursion limit" } else { "nests more than 64" });
    }
    scratch.capped(&["import", "sandspiel", GRAPH, "imported"]).exits(2).says("nests more than 64");
}

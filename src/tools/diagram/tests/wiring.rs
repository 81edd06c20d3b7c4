use serde_json::{Value, json};

use super::super::analysis::document;
use super::*;
use crate::base::words::is_identifier;
use crate::tools::edit::Slot;

const NODES: &str = r#""start": { "type": "on_start", "next": "loop" },
    "loop": { "type": "repeat", "times": 2, "body": "say" }, "say": { "type": "log", "value": 1 },
    "name": { "type": "set_variable", "variable": "$title" }, "kept": { "type": "store_value", "value": 1 },
    "sum": { "type": "math", "op": "+", "a": 1, "b": { "from": "kept" } },
    "size": { "type": "abs", "value": { "expr": "sum.value" } }, "words": { "type": "text" },
    "move": { "type": "set_variable", "variable": "self.transform.position" }"#;

impl Opened {
    fn end(&self, id: &str, pin: Pin) -> End {
        End { card: self.position(id), pin }
    }

    fn input_end(&self, input: &str) -> End {
        let (card, row) = self.row(input);
        End { card, pin: Pin::Input(row) }
    }

    fn offers(&self, search: &str, wire: Option<End>) -> Vec<Offer> {
        self.analysis.offers(MAIN, &self.diagram, search, wire)
    }
}

#[test]
fn a_link_says_what_to_write() {
    let it = open(NODES);
    let output = |id| it.end(id, Pin::Output(0));
    let from = |source: &str| json!({ "from": source });
    for (a, b, node, key, value) in [
        (it.end("say", Pin::Exit(0)), it.end("name", Pin::FlowIn), "say", "next", json!("name")),
        (output("loop"), it.input_end("sum.a"), "sum", "a", from("loop.index")),
        (output("words"), it.input_end("kept.value"), "kept", "value", from("words")),
        (output("sum"), it.input_end("kept.value"), "kept", "value", from("sum")),
        (output("size"), it.input_end("move.value"), "move", "value", from("size")),
    ] {
        let link = Link { node: node.into(), slot: Slot::key(key), value };
        assert_eq!(it.diagram.link(a, b), Ok(link.clone()));
        assert_eq!(it.diagram.link(b, a), Ok(link));
    }
}

#[test]
fn a_refusal_gives_its_reason() {
    let it = open(NODES);
    let (output, exit) = (|id| it.end(id, Pin::Output(0)), |id| it.end(id, Pin::Exit(0)));
    for (a, b, reason) in [
        (exit("say"), it.input_end("sum.a"), "flow port"),
        (output("sum"), it.end("say", Pin::FlowIn), "flow port"),
        (it.input_end("say.value"), it.input_end("sum.a"), "Both are inputs"),
        (exit("say"), exit("loop"), "Both are outputs"),
        (output("words"), it.input_end("name.variable"), "is a parameter"),
        (output("loop"), it.input_end("name.value"), "`value` takes text, and this is a number."),
        (output("words"), it.input_end("sum.a"), "takes a number or a vector"),
        (exit("say"), it.end("loop", Pin::FlowIn), "cycle"),
        (output("size"), it.input_end("sum.a"), "depend on itself"),
        (output("sum"), it.input_end("sum.a"), "to itself"),
        (exit("say"), it.end("start", Pin::FlowIn), "no such port"),
        (output("sum"), End { card: 99, pin: Pin::Input(0) }, "no such port"),
    ] {
        for refusal in [it.diagram.link(a, b), it.diagram.link(b, a)] {
            assert!(
                refusal.as_ref().is_err_and(|found| found.contains(reason)),
                "{reason}: {refusal:?}"
            );
        }
    }
}

#[test]
fn a_search_puts_the_best_first() {
    let it = open(NODES);
    for (search, title) in [
        ("wait", "wait"),
        ("Set Var", "set_variable"),
        ("object create", "create_object"),
        ("spawns", "create_object"),
        ("doub", "Call Double"),
        ("delete", "destroy_object"),
        ("Event BeginPlay", "on_start"),
        ("_ready", "on_start"),
        ("dictio", "make_map"),
        ("remove", "remove"),
        ("set score", "Set $score"),
    ] {
        assert_eq!(it.offers(search, None)[0].title, title);
    }
    let call = &it.offers("call double", None)[0];
    assert_eq!(call.node, json!({ "type": "call", "function": "Double", "args": { "amount": 0 } }));
    assert_eq!(call.id, "call_double");
}

#[test]
fn only_nodes_that_can_run_are_offered() {
    let it = open(NODES);
    let in_function = it.analysis.offers(DOUBLE, &it.analysis.diagram(DOUBLE).unwrap(), "", None);
    let in_component = it.offers("", None);
    let has = |title: &str| {
        [&in_component, &in_function].map(|all| all.iter().any(|it| it.title == title))
    };
    assert_eq!(["on_start", "On scored", "set_mode"].map(has), [[true, false]; 3]);
    assert_eq!(["return", "Get amount"].map(has), [[false, true]; 2]);
    assert_eq!(["flow_in", "on_visit", "swap_cells"].map(has), [[false; 2]; 3]);
}

#[test]
fn a_dropped_wire_is_offered_what_fits() {
    let it = open(NODES);
    let joins = |offers: &[Offer], title: &str| {
        let at = offers.iter().position(|offer| offer.title == title)?;
        Some((at, offers[at].joins.clone()?))
    };
    let readers = it.offers("", Some(it.end("loop", Pin::Output(0))));
    let (wait, log) = (joins(&readers, "wait").unwrap(), joins(&readers, "log").unwrap());
    assert!(wait.0 < log.0 && wait.1 == Joint::Input(Slot::key("seconds")));
    assert_eq!(joins(&readers, "not"), None);
    let sources = it.offers("", Some(it.input_end("name.value")));
    assert_eq!(joins(&sources, "Get $title").unwrap().1, Joint::Output("value".into()));
    assert_eq!(joins(&sources, "Get $score"), None);
    let followers = it.offers("", Some(it.end("say", Pin::Exit(0))));
    assert_eq!(joins(&followers, "wait").unwrap().1, Joint::FlowIn);
    assert_eq!(joins(&followers, "on_start"), None);
}

#[test]
fn a_node_that_is_added_on_a_wired_exit_goes_on_to_where_that_led() {
    let it = open(NODES);
    let next = |search, id, exit| {
        it.offers(search, Some(it.end(id, Pin::Exit(exit))))[0].node.get("next").cloned()
    };
    assert_eq!(next("wait", "start", 0), Some(json!("loop")));
    assert_eq!(next("branch", "loop", 1), Some(json!("say")));
    assert_eq!([next("wait", "say", 0), next("break", "loop", 1)], [None, None]);
}

#[test]
fn every_offer_makes_a_card_that_at_worst_lacks_an_input() {
    for folder in shipped_games() {
        let analysis = Analysis::of(&folder);
        let mut graphs: Vec<_> = analysis.graphs().collect();
        graphs.dedup_by_key(|(kind, ..)| *kind);
        for (_, _, path) in graphs {
            let mut graph = document(analysis.text(path).unwrap()).unwrap();
            let offers = analysis.offers(path, &analysis.diagram(path).unwrap(), "", None);
            assert!(offers.iter().all(|offer| is_identifier(&offer.id)));
            let nodes =
                offers.iter().enumerate().map(|(at, it)| (format!("n{at}"), it.node.clone()));
            graph["nodes"] = Value::Object(nodes.collect());
            let (_, outline) = analysis.outline(&graph.to_string()).unwrap();
            let diagram = analysis.diagram_of(path, &graph, &outline);
            assert_eq!(diagram.cards.len(), offers.len());
            let excuses = [
                "needs its input",
                "`args` lack",
                "builtin:",
                "use `self`",
                "has no `flow_in`",
                "no named input ``",
            ];
            let errors = outline
                .errors
                .iter()
                .filter(|it| !excuses.iter().any(|excuse| it.message.contains(excuse)));
            let errors = errors.map(|it| {
                (&it.message, it.place.node.as_ref().map(|id| graph["nodes"][&**id].to_string()))
            });
            assert_eq!(Vec::from_iter(errors), [], "{path}");
        }
    }
}

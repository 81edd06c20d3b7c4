//! Drawing from the game's random numbers.

use crate::base::words::number;
use crate::base::{DIRECTIONS, Outcome, Type, Value, fail};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Node, Port, PortType, Shortcut};

pub fn nodes() -> Vec<Node> {
    let input = |name, help| Port::data(name, Type::Number, help);
    let nodes = vec![
        Node::data(
            "random",
            "A whole number drawn at random. It is drawn again for each flow node that reads it.",
            Type::Number,
            Native(random),
        )
        .with_shortcut(Shortcut::Random)
        .numeric()
        .input(input("min", "The least, rounded up."))
        .input(input("max", "The most, rounded down."))
        .doubting(doubt_ends)
        .gives("random(1, 6)", "2"),
        Node::data(
            "random_fraction",
            "A random number from 0 up to 1, which it never is.",
            Type::Number,
            Native(|call| Ok(call.world.rng.fraction().into())),
        )
        .gives("random_fraction()", "0.3245752680314067"),
        Node::data(
            "one_in",
            "True at random, once in so many times.",
            Type::Boolean,
            Native(|call| Ok(call.world.rng.one_in(call.number(0)).into())),
        )
        .with_shortcut(Shortcut::OneIn)
        .input(input(
            "chances",
            "How many times. From 0 to 1 it is always true, and below 0 never.",
        ))
        .doubting(doubt_chances)
        .gives("one_in(100)", "false"),
        Node::data(
            "random_neighbor",
            "One of the eight directions, at random.",
            Type::Vector,
            Native(random_neighbor),
        )
        .gives("random_neighbor()", "vec(0, 1)"),
        Node::data("pick", "One item of a list, at random.", PortType::Item, Native(pick))
            .input(Port::data("list", PortType::Items, "The list, which must have an item."))
            .gives("pick([10, 20, 30])", "10"),
    ];
    nodes.into_iter().map(Node::random).collect()
}

fn doubt_ends(inputs: &[Option<f64>]) -> Option<[&'static str; 2]> {
    (inputs[0]?.ceil() > inputs[1]?.floor()).then_some([
        "there is no whole number between these ends, so `random` will be a run error",
        "put the least first; for a fraction, use `random_fraction`",
    ])
}

fn doubt_chances(inputs: &[Option<f64>]) -> Option<[&'static str; 2]> {
    let help = "it takes a number of times, not a share: `one_in(4)` is true a quarter of the time";
    match inputs[0]? {
        ..0.0 => Some(["`one_in` with a number below 0 is never true", help]),
        ..1.0 => Some(["`one_in` with a number below 1 is always true", help]),
        _ => None,
    }
}

fn random(call: &mut Call) -> Outcome<Value> {
    let (min, max) = (call.number(0).ceil(), call.number(1).floor());
    if min > max {
        return fail!(
            "there is no whole number from {} to {}",
            number(call.number(0)),
            number(call.number(1))
        );
    }
    Ok(call.world.rng.whole(min, max).into())
}

fn random_neighbor(call: &mut Call) -> Outcome<Value> {
    let neighbors = &DIRECTIONS[1..];
    Ok(Value::Vector(neighbors[call.world.rng.below(neighbors.len())].1.map(f64::from)))
}

fn pick(call: &mut Call) -> Outcome<Value> {
    match call.inputs[0].items() {
        [] => fail!("there is nothing to pick in an empty list"),
        items => Ok(items[call.world.rng.below(items.len())].clone()),
    }
}

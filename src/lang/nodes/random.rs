//! Drawing from the game's random number generator.

use crate::base::arithmetic::floor;
use crate::base::vectors::Vector;
use crate::base::words::number;
use crate::base::{DIRECTIONS, fail};
use crate::lang::registry::{Item, OwnedItems, nodes};

nodes! {
    /// A random whole number. It is drawn again for each flow node that reads it.
    data random(
        world,
        /// The least that it can be, rounded up.
        min: f64,
        /// The most that it can be, rounded down.
        max: f64,
    ) -> f64 {
        let (least, most) = (-floor(-min), floor(max));
        if least > most {
            return fail!("there is no whole number from {} to {}", number(min), number(max));
        }
        world.rng.whole(least, most)
    }
    .numeric().doubting(doubt_ends)
    example Example::expression("random(1, 6)", "2");

    /// A random number that is at least 0 and less than 1.
    data random_fraction(world) -> f64 { world.rng.fraction() }
    example Example::expression("random_fraction()", "0.3245752680314067");

    /// True at random, on average once in so many tries.
    data one_in(
        world,
        /// The number of tries. From 0 to 1 the result is always true, and below 0 it is never true.
        chances: f64,
    ) -> bool { world.rng.one_in(chances) }
    .doubting(doubt_chances)
    example Example::expression("one_in(100)", "false");

    /// One of the eight directions, at random.
    data random_neighbor(world) -> Vector {
        let neighbors = &DIRECTIONS[1..];
        neighbors[world.rng.below(neighbors.len())].1.map(f64::from)
    }
    example Example::expression("random_neighbor()", "vec(0, 1)");

    /// One item of a list, at random.
    data pick(
        world,
        /// The list to pick from, which must not be empty.
        list: OwnedItems,
    ) -> Item {
        if list.is_empty() {
            return fail!("there is nothing to pick in an empty list");
        }
        list.item(world.rng.below(list.len()) as f64)?.into_owned()
    }
    example Example::expression("pick([10, 20, 30])", "10");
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

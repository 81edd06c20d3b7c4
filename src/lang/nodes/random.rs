//! Drawing from the game's random number generator.

use crate::base::arithmetic::floor;
use crate::base::vectors::Vector;
use crate::base::words::{count, number};
use crate::base::{DIRECTIONS, List, Outcome, fail};
use crate::lang::registry::{Item, ListOf, OwnedItems, nodes};
use crate::world::World;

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
    title "Random from {min} to {max}"
    aliases "pick random, random integer, random range, random in range, randi, rand, dice, roll, \
             rng"
    example Example::expression("random(1, 6)", "2");

    /// A random number that is at least 0 and less than 1.
    data random_fraction(world) -> f64 { world.rng.fraction() }
    aliases "random float, randf, random value, rand"
    example Example::expression("random_fraction()", "0.3245752680314067");

    /// True at random, on average once in so many tries.
    data one_in(
        world,
        /// The number of tries. From 0 to 1 the result is always true, and below 0 it is never true.
        chances: f64,
    ) -> bool { world.rng.one_in(chances) }
    .doubting(doubt_chances)
    title "One in {chances}"
    aliases "odds, random bool"
    example Example::expression("one_in(100)", "false");

    /// True at random, as often as a probability says.
    data chance(
        world,
        /// From 0, never, to 1, always.
        probability: f64,
    ) -> bool { world.rng.fraction() < probability }
    .doubting(doubt_probability)
    aliases "probability, random bool, percent"
    example Example::expression("chance(0.5)", "true");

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
        /// For each item, a number from 0 up that says how likely it is beside the others. It then costs by their count.
        weights: Option<ListOf<f64>>,
    ) -> Item {
        if list.is_empty() {
            return fail!("there is nothing to pick in an empty list");
        }
        let position = match weights {
            Some(weights) => weighted(&weights, list.len(), world)?,
            None => world.rng.below(list.len()),
        };
        list.item(position as f64)?.into_owned()
    }
    aliases "random item, random element, pick random, weighted random, sample"
    example Example::expression("pick([10, 20, 30])", "10");
}

/// Draws one of `items` positions.
fn weighted(weights: &List, items: usize, world: &mut World) -> Outcome<usize> {
    world.budget.go_through(2 * weights.weight())?;
    let all = || weights.iter().map(|weight| weight.to_scalar());
    let total: f64 = all().sum();
    if weights.len() != items {
        return fail!(
            "{} cannot be picked by {}",
            count(items, "item"),
            count(weights.len(), "weight")
        );
    } else if !(all().all(|weight| weight >= 0.0) && total > 0.0 && total.is_finite()) {
        return fail!("weights must be from 0 up, with a finite total that is above 0");
    }
    let (mut left, mut picked) = (world.rng.fraction() * total, 0);
    for (position, weight) in all().enumerate().filter(|&(_, weight)| weight > 0.0) {
        (left, picked) = (left - weight, position);
        if left < 0.0 {
            break;
        }
    }
    Ok(picked)
}

fn doubt_probability(inputs: &[Option<f64>]) -> Option<[&'static str; 2]> {
    (inputs[0]? > 1.0).then_some([
        "`chance` with a number above 1 is always true",
        "it takes a share from 0 to 1, not a percentage: `chance(0.25)` is true a quarter of the time",
    ])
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

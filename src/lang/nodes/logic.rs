//! Comparing and choosing.

use super::examples::SCORE;
use crate::base::arithmetic::Comparison;
use crate::lang::registry::{Inferred, Intrinsic, choices, nodes};

choices! { Comparison as Comparison: Comparison::SYMBOLS => Comparison::ALL; }

nodes! {
    /// Whether a comparison holds.
    operator compare(
        /// The value on the left of the comparison.
        a: Inferred,
        /// How the sides are compared. Only numbers have an order.
        compare: Comparison,
        /// The value on the right of the comparison.
        b: Inferred,
    ) -> bool { Intrinsic::Compare }
    title "{a} {compare} {b}"
    aliases "equal, equals, not equal, greater than, less than"
    example Example::expression("compare($score, '<', 10)", "true").declaring(SCORE);

    /// Whether both sides are true.
    operator and(
        /// The side that is read first.
        a: bool,
        /// The second side, which is read only if the first is true.
        b: bool,
    ) -> bool { Intrinsic::And }
    title "{a} && {b}"
    aliases "both"
    example Example::expression("and($score > 0, $score < 3)", "false").declaring(SCORE);

    /// Whether either side is true.
    operator or(
        /// The side that is read first.
        a: bool,
        /// The second side, which is read only if the first is false.
        b: bool,
    ) -> bool { Intrinsic::Or }
    title "{a} || {b}"
    aliases "either"
    example Example::expression("or($score < 0, $score == 3)", "true").declaring(SCORE);

    /// The opposite of a boolean.
    operator not(
        /// The boolean to negate.
        value: bool,
    ) -> bool { Intrinsic::Not }
    aliases "negate, invert"
    example Example::expression("not($score == 0)", "true").declaring(SCORE);

    /// One of two values, as `condition ? a : b`. The other is not read.
    operator choose(
        /// The boolean that decides which value is the result.
        condition: bool,
        /// The result if the condition is true.
        a: Inferred,
        /// The result if it is false.
        b: Inferred,
    ) -> Inferred { Intrinsic::Choose }
    title "{condition} ? {a} : {b}"
    aliases "select, ternary, conditional"
    example Example::expression("choose($score == 1, 'point', 'points')", "points").declaring(SCORE);
}

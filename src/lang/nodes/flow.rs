//! Branches, loops and Functions.

use super::examples::{SCORE, doing};
use crate::base::arithmetic::Comparison;
use crate::lang::registry::{Inferred, Intrinsic, Item, Items, Values, Wires, nodes, port_types};

const DOUBLE: [&str; 2] = [
    r#""function": "Double", "inputs": { "amount": "number" }, "outputs": { "result": "number" }"#,
    r#""begin": { "type": "flow_in", "next": "give" }
    "give": { "type": "return", "values": { "result": { "expr": "amount * 2" } } }"#,
];

struct Function;

port_types! { Function: NameOf::Function, port Port::parameter; }

nodes! {
    /// Compares two values, and runs one side or the other before `next`.
    control if(
        /// The value on the left of the comparison.
        a: Inferred [wired],
        /// How the sides are compared. Only numbers have an order.
        compare: Comparison,
        /// The value on the right of the comparison.
        b: Inferred,
    ) exits {
        /// The node that runs if the comparison holds.
        true,
        /// The node that runs if it does not.
        false,
    } { Intrinsic::If }
    title "If {a} {compare} {b}"
    aliases "if else, if then, condition, conditional, else, test"
    example Example::flow(
        r#""test": { "type": "if", "a": { "expr": "$score" }, "compare": ">=", "b": 10, "true": "won", "false": "more" }
        "won": { "type": "log", "value": "You won" }
        "more": { "type": "log", "value": "Keep going" }"#,
        "Keep going",
    ).declaring(SCORE);

    /// Runs one side or the other by a condition, and then `next`.
    control branch(
        /// The boolean that decides which side runs.
        condition: bool [wired],
    ) exits {
        /// The node that runs if the condition is true.
        true,
        /// The node that runs if it is false.
        false,
    } { Intrinsic::Branch }
    title "If {condition}"
    aliases "if, if else, if then, condition, conditional, else"
    example Example::flow(
        r#""test": { "type": "branch", "condition": { "expr": "$score > 0" }, "true": "some", "next": "done" }
        "some": { "type": "log", "value": "Some points" }
        "done": { "type": "log", "value": "Done" }"#,
        "Some points\nDone",
    ).declaring(SCORE);

    /// Runs the one flow whose key is a value as it prints, or else `default`; and then `next`.
    control switch(
        /// The value that chooses the flow.
        value: Inferred,
    ) exits {
        /// The node that runs for each value, by the text that `log` would print.
        cases,
        /// The node that runs for any other value.
        default,
    } { Intrinsic::Switch }
    .with_wires(Wires::Named)
    title "Switch on {value}"
    aliases "match, case, switch on int, switch on string, select"
    example Example::flow(
        r#""which": { "type": "switch", "value": { "expr": "$score" }, "cases": { "3": "three" }, "default": "other" }
        "three": { "type": "log", "value": "Three" }
        "other": { "type": "log", "value": "Something else" }"#,
        "Three",
    ).declaring(SCORE);

    /// Runs several flows in turn, each to its end, and then `next`.
    control sequence() exits {
        /// The node that starts each flow.
        steps,
    } { Intrinsic::Sequence }
    .with_wires(Wires::Array)
    aliases "then, in order, series"
    example Example::flow(
        r#""both": { "type": "sequence", "steps": ["first", "second"] }
        "first": { "type": "log", "value": "Ready" }
        "second": { "type": "log", "value": "Go" }"#,
        "Ready\nGo",
    );

    /// Runs its body a number of times, and then `next`.
    control repeat(
        /// How many passes to make. It is read once, and rounded down.
        times: f64,
    ) outputs {
        /// The number of the pass, from 0. After the loop it is that of the last pass.
        index: f64,
    } exits {
        /// The node that starts each pass.
        body,
    } { Intrinsic::Repeat }
    title "Repeat {times} times"
    aliases "for loop, loop, for, iterate"
    example Example::flow(r#""loop": { "type": "repeat", "times": 3, "body": "say" }"#, "0\n1\n2").logging("loop.index");

    /// Runs its body for as long as a condition holds, and then `next`.
    control while(
        /// It is read again before each pass. In it, `index` is the number of the pass to come.
        condition: bool,
    ) outputs {
        /// The number of the pass, from 0. After the loop it is that of the last pass.
        index: f64,
    } exits {
        /// The node that starts each pass.
        body,
    } { Intrinsic::While }
    title "While {condition}"
    aliases "while loop, loop, repeat until, do while"
    example Example::flow(
        r#""loop": { "type": "while", "condition": { "expr": "$score < 20" }, "body": "double", "next": "say" }
        "double": { "type": "set_variable", "variable": "$score", "op": "*=", "value": 2 }"#,
        "24",
    ).logging("$score").declaring(SCORE);

    /// Runs its body for each item of a list, and then `next`.
    control for_each(
        /// The list to go through. It is read once, so later changes to it are not seen.
        list: Items,
    ) outputs {
        /// The number of the pass, from 0. After the loop it is that of the last pass.
        index: f64,
        /// The item of this pass.
        item: Item,
    } exits {
        /// The node that starts each pass.
        body,
    } { Intrinsic::ForEach }
    title "For each in {list}"
    aliases "for each loop, loop, iterate, for, for in"
    example Example::flow(r#""loop": { "type": "for_each", "list": ["red", "green"], "body": "say" }"#, "0: red\n1: green")
        .logging("text(loop.index, ': ', loop.item)");

    /// Leaves the innermost loop, and goes on with that loop's `next`.
    control break() { Intrinsic::Break }
    .ending()
    aliases "exit loop, stop loop"
    example Example::flow(
        r#""loop": { "type": "for_each", "list": [4, 9, 16], "body": "test", "next": "say" }
        "test": { "type": "if", "a": { "from": "loop.item" }, "compare": ">", "b": 5, "true": "found" }
        "found": { "type": "break" }"#,
        "9",
    ).logging("loop.item");

    /// Starts a Function. The Function's inputs are read by name, like locals.
    entry flow_in() { Intrinsic::FlowIn }
    title "Start"
    aliases "function entry, entry, define, parameters, arguments"
    example Example::flow(r#""greet": { "type": "call", "function": "Greet", "args": { "name": "Ada" } }"#, "Hello, Ada")
        .calling(
            r#""function": "Greet", "inputs": { "name": "text" }"#,
            r#""begin": { "type": "flow_in", "next": "say" }
            "say": { "type": "log", "value": { "expr": "text('Hello, ', name)" } }"#,
        );

    /// Runs a Function on this object. The Function's outputs become this node's outputs.
    control call(
        /// The name of the Function to run.
        function: Function,
        /// A value for each of the Function's inputs.
        args: Values,
    ) { Intrinsic::Call }
    title "{function}"
    aliases "call function, function, invoke, run, method, my blocks, custom block, macro, \
             subroutine"
    example doing("twice", r#""type": "call", "function": "Double", "args": { "amount": 21 }"#, "42")
        .logging("twice.result")
        .calling(DOUBLE[0], DOUBLE[1]);

    /// The outputs of a pure Function, as `Double(amount: 21)`. They are this node's outputs.
    operator evaluate(
        /// The name of a Function that has outputs, never waits, and changes only its own locals and inputs.
        function: Function,
        /// A value for each of the Function's inputs.
        args: Values,
    ) { Intrinsic::Evaluate }
    title "{function}"
    aliases "pure function, function, compute"
    example Example::flow(
        r#""say": { "type": "log", "value": { "from": "twice.result" } }
        "twice": { "type": "evaluate", "function": "Double", "args": { "amount": 21 } }"#,
        "42",
    ).calling(DOUBLE[0], DOUBLE[1]);

    /// Ends a Function, even from inside a loop.
    control return(
        /// The Function's outputs. Any that is left out is empty.
        values: Values,
    ) { Intrinsic::Return }
    .ending()
    aliases "return node, result, stop this script, exit function"
    example doing("ask", r#""type": "call", "function": "Best Score""#, "99")
        .logging("ask.points")
        .calling(
            r#""function": "Best Score", "outputs": { "points": "number" }"#,
            r#""begin": { "type": "flow_in", "next": "give" }
            "give": { "type": "return", "values": { "points": 99 } }"#,
        );
}

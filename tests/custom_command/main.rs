//! A node of a program's own shows up throughout its command line. This test is also that program.

#[path = "../common/mod.rs"]
mod common;
#[path = "../../examples/custom_node.rs"]
mod example;

use std::process::{Command, ExitCode};

use common::{Ran, Scratch};

const AS_COMMAND: &str = "WIREPLAY_TEST_AS_COMMAND";

fn main() -> ExitCode {
    if std::env::var_os(AS_COMMAND).is_some() {
        return example::main();
    }
    let scratch = Scratch::new();
    scratch.copy("examples/hills", "hills");
    let run = |arguments: &[&str]| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        Ran::of(command.args(arguments).env(AS_COMMAND, "1").current_dir(scratch.path("")))
    };
    scratch.run(&["check", "hills"]).exits(2).says("Noise");
    run(&["check", "hills"]).exits(0);
    run(&["fmt", "--check", "hills"]).exits(0);
    run(&["nodes", "Noise"]).exits(0).says("Noise(at, seed)");
    run(&["hills", "--headless", "--steps", "1", "--trace", "-", "--trace-level", "values"])
        .exits(0)
        .says("Noise");
    run(&["draw", "hills", "Roll", "--out", "roll.svg"]).exits(0);
    assert!(scratch.read("roll.svg").contains(">seed<"));
    run(&["schema", "hills"]).exits(0);
    assert!(scratch.read("hills/schema/graph.schema.json").contains("wanders smoothly"));
    scratch.edit("hills/components/roll.json", r#""at":"#, r#""sead": 1, "at":"#);
    run(&["check", "hills"]).exits(2).says("did you mean `seed`?");
    ExitCode::SUCCESS
}

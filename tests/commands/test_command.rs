//! `wireplay test`, and the tests of the games that ship.

use crate::common::{Scratch, repository};
use serde_json::json;

const MAIN: &str = "game/components/main.json";

fn tested() -> Scratch {
    let transform = json!({ "shape": "rectangle", "position": [8, 8], "size": [8, 8] });
    let scratch = Scratch::with_game(
        json!({ "variables": { "score": 0 }, "screen": { "size": [16, 16] }, "scene": [{ "object": "Main", "name": "Main", "transform": transform }] }),
        json!({
            "press": { "type": "on_key", "key": "Space", "next": "count" },
            "count": { "type": "set_variable", "variable": "$score", "op": "+=", "value": 1, "next": "reached" },
            "reached": { "type": "if", "a": { "expr": "$score" }, "compare": ">", "b": 5, "true": "say" },
            "say": { "type": "log", "value": "<won> & done" }
        }),
    );
    let script = |commands| json!({ "format": 1, "script": commands });
    scratch.write_json(
        "game/tests/once.json",
        &script(json!([{ "key": "Space" }, { "screenshot": "end" }])),
    );
    scratch.write_json(
        "game/tests/more/twice.json",
        &script(json!([{ "key": "Space" }, { "key": "Space" }, { "expect": "$score > 1" }])),
    );
    scratch
}

fn accepted() -> Scratch {
    let scratch = tested();
    scratch.run(&["test", "game", "--update"]).exits(0).says("test once ... ok (updated)");
    scratch
}

#[test]
fn a_missing_snapshot_fails_until_it_is_accepted() {
    let scratch = tested();
    scratch
        .run(&["test", "game"])
        .exits(1)
        .says("there is no snapshot game/tests/once.trace")
        .says("0 passed; 2 failed");
    assert!(!scratch.path("game/tests/once.trace").exists());
    let scratch = accepted();
    assert!(scratch.read("game/tests/more/twice.trace").contains("$score 1 -> 2"));
    scratch
        .run(&["test", "game"])
        .exits(0)
        .says("running 2 tests")
        .says("test more/twice ... ok\n")
        .says("test result: ok. 2 passed; 0 failed");
    scratch
        .run(&["test", "game", "twi"])
        .exits(0)
        .says("1 passed; 0 failed; 0 ignored; 0 measured; 1 filtered out");
}

#[test]
fn a_failure_shows_the_first_difference_with_its_file_and_node() {
    let scratch = accepted();
    scratch.edit(MAIN, "\"value\": 1", "\"value\": 2");
    let output = scratch.run(&["test", "game", "once"]).exits(1).stdout;
    insta::assert_snapshot!(output.split("; finished in").next().unwrap());
}

#[test]
fn line_endings_and_the_folders_name_do_not_matter() {
    let scratch = accepted();
    for path in ["game/tests/once.trace", "game/tests/once.json", MAIN] {
        scratch.write(path, scratch.read(path).replace('\n', "\r\n"));
    }
    std::fs::rename(scratch.path("game"), scratch.path("my copy")).unwrap();
    scratch.run(&["test", "my copy"]).exits(0);
}

#[test]
fn a_changed_picture_fails_and_is_left_beside_the_old_one() {
    let scratch = accepted();
    scratch.edit("game/game.json", "\"rectangle\"", "\"ellipse\"");
    scratch
        .run(&["test", "game"])
        .exits(1)
        .says("once.end.png differs in")
        .says("once.end.new.png");
    assert!(scratch.path("game/tests/once.end.new.png").exists());
    scratch.run(&["test", "game", "--update"]).exits(0);
    assert!(!scratch.path("game/tests/once.end.new.png").exists());
    scratch.run(&["test", "game"]).exits(0);
}

#[test]
fn update_accepts_no_failed_check_and_no_run_error() {
    for (value, complaint) in
        [("0", "`$score` is 0"), ("{ \"expr\": \"1 / $score\" }", "division by zero")]
    {
        let scratch = accepted();
        let before = scratch.read("game/tests/more/twice.trace");
        scratch.edit(MAIN, "\"value\": 1", &format!("\"value\": {value}"));
        scratch.run(&["test", "game", "twice", "--update"]).exits(1).says(complaint);
        assert_eq!(scratch.read("game/tests/more/twice.trace"), before);
    }
}

#[test]
fn a_broken_script_does_not_stop_the_others_and_junit_keeps_text_as_text() {
    let scratch = accepted();
    scratch.write(
        "game/tests/a<b>&\"c.json",
        r#"{ "format": 1, "script": [{ "expect": "$scroe < 1" }] }"#,
    );
    scratch
        .run(&["test", "game", "--junit", "out.xml"])
        .exits(2)
        .says("2 passed; 1 failed")
        .says("did you mean `score`?");
    let xml = scratch.read("out.xml");
    assert!(
        xml.contains(r#"tests="3" failures="0" errors="1""#)
            && xml.contains(r#"name="a&lt;b&gt;&amp;&quot;c""#),
        "{xml}"
    );
    assert!(xml.contains("$scroe &lt; 1") && !xml.contains('\u{1B}'), "{xml}");
}

#[test]
fn coverage_names_what_no_test_ran() {
    let scratch = accepted();
    let output =
        scratch.run(&["test", "game", "--coverage", "--lcov", "lcov.info"]).exits(0).stdout;
    insta::assert_snapshot!(format!(
        "{}{}",
        &output[output.find("coverage").unwrap()..],
        scratch.read("lcov.info")
    ));
    scratch.write_json("game/tests/win.json", &json!({ "format": 1, "trace": { "steps": "0" }, "script": [{ "set": "$score", "value": 9 }, { "key": "Space" }] }));
    assert!(
        !scratch.run(&["test", "game", "--coverage", "--update"]).exits(0).stdout.contains("never")
    );
}

#[test]
fn every_shipped_game_checks_clean_and_passes_its_tests_in_a_copy() {
    for game in std::fs::read_dir(repository().join("graphs")).unwrap() {
        let scratch = Scratch::new();
        scratch.copy(&format!("graphs/{}", game.unwrap().file_name().to_str().unwrap()), "a copy");
        scratch.run(&["check", "a copy", "--deny-warnings"]).exits(0);

        let output = scratch.run(&["test", "a copy", "--coverage"]).exits(0).stdout;
        // Make Board shuffles at the start only in a copy whose counts have been edited.
        let is_missed = |line: &&str| {
            line.contains("never ran")
                && !(line.contains("`askForShuffle`") && line.contains("make-board"))
        };
        assert_eq!(
            output.lines().filter(is_missed).collect::<Vec<_>>(),
            [""; 0],
            "these nodes need a test"
        );
    }
}

#[test]
fn update_renews_the_checksums_of_a_recording() {
    let scratch = accepted();
    let record = |file: &str| {
        let script = "game/tests/more/twice.json";
        scratch.run(&["game", "--headless", "--script", script, "--record", file]).exits(0);
    };
    record("game/tests/take.json");
    scratch.run(&["test", "game", "take", "--update"]).exits(0);
    scratch.edit("game/game.json", "\"rectangle\"", "\"ellipse\"");
    let failed = scratch
        .run(&["test", "game", "take"])
        .exits(1)
        .says("differs from the recording at step 1");
    assert!(!failed.stdout.contains("- snapshot"));
    scratch.run(&["test", "game", "take", "--update"]).exits(0).says("(updated)");
    scratch.run(&["test", "game", "game/tests/take.json"]).exits(0).says("1 passed");
    record("again.json");
    assert_eq!(
        scratch.read("game/tests/take.json").replace("take", ""),
        scratch.read("again.json")
    );
}

#[test]
fn a_filter_that_matches_nothing_is_no_pass() {
    accepted().run(&["test", "game", "onec"]).exits(2).says("did you mean `once`?");
}

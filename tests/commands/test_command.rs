//! `wireplay test`, and the tests of the games that ship.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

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
    scratch.edit("game/game.json", "\"score\": 0", "\"score\": 50");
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

#[test]
fn results_come_in_a_fixed_order_however_many_run_at_once() {
    let scratch = tested();
    let slow = json!({ "format": 1, "script": [{ "steps": 20000 }, { "expect": "$score == 1" }] });
    scratch.write_json("game/tests/a-slow-one.json", &slow);
    scratch.run(&["test", "game", "--update"]).exits(1);
    let [alone, together] = ["1", "3"].map(|jobs| {
        let output = scratch.run(&["test", "game", "-j", jobs, "--lcov", "lcov"]).exits(1).stdout;
        output.split("; finished in").next().unwrap().to_string() + &scratch.read("lcov")
    });
    assert_eq!(alone, together);
    assert!(alone.contains("a-slow-one ... FAILED\ntest more/twice ... ok\ntest once ... ok\n"));
}

/// The command while it runs, with its two outputs as one.
struct Running {
    child: Child,
    output: Receiver<String>,
}

impl Running {
    fn start(scratch: &Scratch, arguments: &[&str]) -> Self {
        let ((reader, writer), (sender, output)) = (std::io::pipe().unwrap(), mpsc::channel());
        let mut command = scratch.command(arguments);
        command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
        std::thread::spawn(move || {
            let mut reader = BufReader::new(reader);
            while let Ok(bytes @ [_, ..]) = reader.fill_buf() {
                let (text, length) = (String::from_utf8_lossy(bytes).into(), bytes.len());
                reader.consume(length);
                let _ = sender.send(text);
            }
        });
        Self { child: command.spawn().unwrap(), output }
    }

    /// What it prints from now until it has printed `text`.
    #[track_caller]
    fn until(&self, text: &str) -> String {
        let mut printed = String::new();
        while !printed.contains(text) {
            match self.output.recv_timeout(Duration::from_secs(60)) {
                Ok(more) => printed += &more,
                Err(_) => panic!("expected {text:?} in\n{printed}"),
            }
        }
        printed
    }

    fn types(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// Ends its input, and gives its exit status and the rest of what it prints.
    fn finish(mut self) -> (Option<i32>, String) {
        (self.child.wait().unwrap().code(), self.output.iter().collect())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn reviewed(scratch: &Scratch, answers: &str) -> (Option<i32>, String) {
    let mut review = Running::start(scratch, &["test", "game", "--review"]);
    review.types(answers);
    review.finish()
}

#[test]
fn review_writes_only_what_is_accepted() {
    let scratch = accepted();
    scratch.edit(MAIN, "\"value\": 1", "\"value\": 2");
    scratch.edit("game/game.json", "\"rectangle\"", "\"ellipse\"");
    let (status, output) = reviewed(&scratch, "\nyes\nA\r\ns\nreject\n");
    assert!(output.contains("review: 1 accepted; 1 rejected; 1 skipped"), "{output}");
    assert!(output.contains("$score 2 -> 4") && output.contains("once.end.png differs in"));
    assert!(scratch.read("game/tests/more/twice.trace").contains("$score 2 -> 4"));
    assert!(scratch.read("game/tests/once.trace").contains("$score 0 -> 1"));
    assert_eq!((status, scratch.path("game/tests/once.end.new.png").exists()), (Some(1), false));

    let (status, output) = reviewed(&scratch, "a\n");
    assert!(output.contains("review: 1 accepted; 0 rejected; 1 skipped"), "{output}");
    assert_eq!((status, scratch.path("game/tests/once.end.new.png").exists()), (Some(1), true));
    assert_eq!(reviewed(&scratch, "a\n").0, Some(0));
    scratch.run(&["test", "game", "--review"]).exits(0).says("no snapshot to review");
    assert!(!scratch.path("game/tests/once.end.new.png").exists());
}

#[test]
fn review_shows_new_snapshots_whole_and_accepts_none_without_an_answer() {
    let scratch = tested();
    let presses = vec![json!({ "key": "Space" }); 20];
    scratch.write_json("game/tests/long.json", &json!({ "format": 1, "script": presses }));
    let (status, output) = reviewed(&scratch, "");
    assert!(output.contains("long.trace is new") && !output.contains("19 -> 20"), "{output}");
    assert!(status == Some(1) && output.contains("0 accepted; 0 rejected; 4 skipped"), "{output}");
    assert!(reviewed(&scratch, "m\nq\na\n").1.contains("19 -> 20"));
    let killed = Running::start(&scratch, &["test", "game", "--review"]);
    killed.until("[a]ccept");
    drop(killed);
    for snapshot in ["long.trace", "more/twice.trace", "once.trace", "once.end.png"] {
        assert!(!scratch.path(&format!("game/tests/{snapshot}")).exists());
    }
}

#[test]
fn review_offers_no_failed_script_and_keeps_a_file_that_was_saved_meanwhile() {
    let scratch = accepted();
    scratch.edit(MAIN, "\"value\": 1", "\"value\": 0");
    let mut review = Running::start(&scratch, &["test", "game", "--review"]);
    assert!(review.until("[a]ccept").contains("once: snapshot 1 of 1"));
    scratch.write("game/tests/once.trace", "mine");
    review.types("a\n");
    let (status, output) = review.finish();
    assert!(status == Some(1) && output.contains("has changed on disk"), "{output}");
    assert_eq!(scratch.read("game/tests/once.trace"), "mine");
}

#[test]
fn review_offers_the_checksums_of_a_recording() {
    let scratch = accepted();
    let (script, take) = ("game/tests/once.json", "game/tests/take.json");
    scratch.run(&["game", "--headless", "--script", script, "--record", take]).exits(0);
    scratch.run(&["test", "game", "--update"]).exits(0);
    let before = scratch.read(take);
    scratch.edit("game/game.json", "\"score\": 0", "\"score\": 1");
    assert!(reviewed(&scratch, &"r\n".repeat(4)).1.contains("take.json has checksums"));
    assert_eq!(scratch.read(take), before);
    assert_eq!(reviewed(&scratch, &"a\n".repeat(4)).0, Some(0));
    assert_ne!(scratch.read(take), before);
    scratch.run(&["test", "game"]).exits(0);
}

const WAITING: &str = "waiting for a save";

#[test]
fn watch_runs_again_for_each_change_to_the_game_or_its_tests() {
    let scratch = accepted();
    let watch = Running::start(&scratch, &["test", "game", "--watch"]);
    assert!(watch.until(WAITING).contains("2 passed; 0 failed"));
    scratch.edit(MAIN, "\"$score\",", "\"$scroe\",");
    watch.until("did you mean `score`?");
    scratch.edit(MAIN, "$scroe", "$score");
    watch.until("2 passed; 0 failed");
    scratch.write("game/tests/once.trace", "step 9");
    watch.until("1 passed; 1 failed");
    scratch.write("game/tests/new/empty.json", r#"{ "format": 1, "script": [] }"#);
    watch.until("there is no snapshot game/tests/new/empty.trace");
    std::fs::remove_file(scratch.path("game/tests/once.json")).unwrap();
    watch.until("running 2 tests");
}

#[test]
fn watch_is_not_set_off_by_its_own_writes() {
    let scratch = accepted();
    scratch.edit(MAIN, "\"value\": 1", "\"value\": 2");
    scratch.edit("game/game.json", "\"rectangle\"", "\"ellipse\"");
    for (flag, result) in [("--coverage", "once.end.new.png"), ("--update", "ok (updated)")] {
        let arguments = ["test", "game", "--watch", flag, "--junit", "game/tests/out.xml"];
        let watch = Running::start(&scratch, &arguments);
        assert!(watch.until(WAITING).contains(result));
        std::thread::sleep(Duration::from_millis(700));
        assert_eq!(watch.output.try_iter().find(|text| text.contains("running")), None);
    }
}

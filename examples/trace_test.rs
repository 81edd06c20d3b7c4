//! A trace test with insta: `cargo test --example trace_test`.

#[test]
fn catching_a_spark_scores() {
    let game = wireplay::Game::open("assets/starter").unwrap();
    let json = r#"{ "format": 1, "seed": 1, "trace": { "graphs": ["Keep Score"] }, "script": [
        { "key_down": "Right" }, { "steps": 20 }, { "key_up": "Right" }, { "until": "$score == 1", "within": 200 }] }"#;
    let script = wireplay::Script::parse(&game, "catch.json", json).unwrap();
    let mut play = script.start();
    script.run(&mut play).unwrap();
    insta::assert_snapshot!(play.take_trace_snapshot());
}

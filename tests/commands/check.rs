//! `wireplay check`: one mistake gives one error that says the fix, in text or as JSON.

use crate::common::Scratch;
use serde_json::{Value, json};

/// What the mistake is, the text that it replaces, and the text that it puts there.
type Mistake = (&'static str, &'static str, &'static str);

const FILES: [&str; 5] = [
    "game.json",
    "components/score.json",
    "components/play.json",
    "functions/double.json",
    "tests/win.json",
];

fn sound_game() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/sound-game", "game");
    scratch
}

fn as_json(scratch: &Scratch, status: i32) -> Value {
    let ran = scratch.run(&["check", "game", "--format", "json"]).exits(status);
    serde_json::from_str(&ran.stdout).unwrap()
}

/// Makes each mistake alone in one file, and gives what is said about them all.
fn reports(file: &str, mistakes: &[Mistake]) -> String {
    let (scratch, path) = (sound_game(), format!("game/{file}"));
    let sound = scratch.read(&path);
    let (mut all, mut faults) = (String::new(), String::new());
    for (name, old, new) in mistakes {
        scratch.edit(&path, old, new);
        let ran = scratch.run(&["check", "game"]);
        match ran.stderr.strip_suffix("\n1 error\n") {
            Some(error) if ran.status == 2 => all += &format!("# {name}\n{error}\n"),
            _ => faults += &format!("# {name}\n{}\n", ran.stderr),
        }
        scratch.write(&path, &sound);
    }
    assert!(faults.is_empty(), "these should each give one error and no more:\n{faults}");
    all.replace("game\\", "game/")
}

#[test]
fn mistakes_in_json() {
    let mistakes = [
        ("missing comma", r#""name": "Sound","#, r#""name": "Sound""#),
        ("missing colon", r#""name": "Sound""#, r#""name" "Sound""#),
        ("missing closing quote", r#""Sound""#, r#""Sound"#),
        ("missing last brace", "  ]\n}", "  ]\n"),
        ("missing inner brace", r#"[320, 240] },"#, r#"[320, 240],"#),
        ("one brace too many", r#"[320, 240] },"#, r#"[320, 240] } },"#),
        ("wrong bracket", r#""Won"]"#, r#""Won"}"#),
        ("bare key", r#""score": 0"#, "score: 0"),
        ("single quotes", r#""Sound""#, "'Sound'"),
        ("capital True", r#""score": 0"#, r#""score": True"#),
        ("number with no leading digit", r#""score": 0"#, r#""score": .5"#),
        ("hash comment", r#""format": 1,"#, r#""format": 1, # mine"#),
        ("repeated key", r#""score": 0"#, r#""score": 0, "score": 1"#),
        ("unknown escape", r#""Sound""#, r#""So\und""#),
        ("half of a surrogate pair", r#""Sound""#, r#""\ud800""#),
        ("no value", r#""score": 0,"#, r#""score":"#),
        ("leading zero", r#""score": 0"#, r#""score": 01"#),
        ("huge number", r#""score": 0"#, r#""score": 1e999"#),
        ("two commas", r#""score": 0"#, r#""score": 0,"#),
    ];
    insta::assert_snapshot!(reports("game.json", &mistakes));
}

#[test]
fn mistakes_in_game_json() {
    let mistakes = [
        ("no format", r#""format": 1,"#, ""),
        ("format in quotes", r#""format": 1"#, r#""format": "1""#),
        ("misspelt variables", r#""variables""#, r#""varaibles""#),
        ("misspelt structures", r#""structures""#, r#""structs""#),
        ("misspelt events", r#""events""#, r#""evnets""#),
        ("misspelt columns", r#""columns""#, r#""colums""#),
        ("misspelt objects", r#""objects""#, r#""object""#),
        ("misspelt components", r#""components": ["Keep"#, r#""component": ["Keep"#),
        ("misspelt name of a placement", r#""name": "Referee""#, r#""nmae": "Referee""#),
        ("one component with no array", r#"["Keep Score"]"#, r#""Keep Score""#),
        ("unknown component", r#""Keep Score""#, r#""Keep score""#),
        ("function as a component", r#"["Play"]"#, r#"["Play", "Double"]"#),
        ("variable declared with $", r#""score": 0"#, r#""$score": 0"#),
        ("variable with no type", r#"{ "type": "object" }"#, "null"),
        ("type from another language", r#""points": "number""#, r#""points": "int""#),
        ("start value for a type", r#""points": "number""#, r#""points": 0"#),
        ("unknown kind", r#""object": "Rules""#, r#""object": "Rule""#),
        ("placement with no kind", r#"{ "object": "Player" }"#, r#"{ "name": "Player" }"#),
        ("two placements of one name", r#""Player" }"#, r#""Player", "name": "Referee" }"#),
        ("number in quotes", r#""goal": 3"#, r#""goal": "3""#),
        ("shared variable set for an instance", r#""bonus": 1"#, r#""goal": 1"#),
        ("unknown property", r#""position""#, r#""positon""#),
        ("vector as x and y", "[10, 20]", r#"{ "x": 10, "y": 20 }"#),
        ("one side of the screen", "[320, 240]", "[320]"),
        ("unknown column in a row", r#""words": "You"#, r#""word": "You"#),
        ("unknown warning", r#""format": 1,"#, r#""format": 1, "allow": ["unused"],"#),
    ];
    insta::assert_snapshot!(reports("game.json", &mistakes));
}

#[test]
fn mistakes_in_nodes() {
    let mistakes = [
        ("misspelt type", r#""set_variable""#, r#""set_varaible""#),
        ("misspelt trigger", r#""on_event""#, r#""onEvent""#),
        ("misspelt data node", r#""math""#, r#""maths""#),
        ("misspelt type key", r#""type": "call""#, r#""tpye": "call""#),
        ("no type", r#""type": "log", "#, ""),
        ("misspelt port", r#""variable""#, r#""var""#),
        ("missing port", r#", "state": "Won""#, ""),
        ("misspelt next", r#""next": "count""#, r#""then": "count""#),
        ("unknown next", r#""next": "worth""#, r#""next": "wroth""#),
        ("two wires from one output", r#""next": "win""#, r#""next": ["win", "count"]"#),
        ("flow into a data node", r#""next": "win""#, r#""next": "total""#),
        ("flow out of a data node", r#""op": "+","#, r#""op": "+", "next": "say","#),
        ("cycle", r#""state": "Won""#, r#""state": "Won", "next": "count""#),
        ("data cycle", r#""worth.twice""#, r#""total""#),
        ("unknown node in a wire", r#""from": "total""#, r#""from": "totla""#),
        ("unknown output", r#""scored.points""#, r#""scored.point""#),
        ("wire with no port", r#""worth.twice""#, r#""worth""#),
        ("variable in a wire", r#""from": "total""#, r#""from": "$score""#),
        ("misspelt expr", r#""expr": "$score""#, r#""exp": "$score""#),
        ("literal in a port-only input", r#"{ "expr": "$score" }"#, r#""$score""#),
        ("expression as plain text", r#"{ "expr": "self.bonus" }"#, r#""self.bonus""#),
        ("wire as plain text", r#"{ "from": "total" }"#, r#""total""#),
        ("expression in a parameter", r#""state": "Won""#, r#""state": { "expr": "'Won'" }"#),
        ("variable with no $", r#""variable": "$score""#, r#""variable": "score""#),
        ("unknown operator", r#"">=""#, r#""=>""#),
        ("unknown state", r#"["Playing"]"#, r#"["playing"]"#),
        ("one state with no array", r#"["Playing"]"#, r#""Playing""#),
        ("unknown function", r#""Double""#, r#""Doubel""#),
        ("misspelt args", r#""args""#, r#""inputs""#),
        ("unknown input", r#""amount""#, r#""amonut""#),
        ("missing input", r#""amount": { "from": "scored.points" }"#, ""),
        ("misspelt event that has values", r#""event": "scored""#, r#""event": "scroed""#),
        ("return in a component", r#""set_state", "state": "Won""#, r#""return""#),
        ("output read too early", r#""scored.points""#, r#""worth.twice""#),
        ("misspelt instance", r#""instance""#, r#""instances""#),
        ("misspelt nodes", r#""nodes""#, r#""node""#),
        ("misspelt component", r#""component""#, r#""name""#),
    ];
    insta::assert_snapshot!(reports("components/score.json", &mistakes));
}

#[test]
fn mistakes_in_expressions() {
    let bonus = r#""self.bonus""#;
    let mistakes = [
        ("unknown game variable", bonus, r#""1 + $scroe * 2""#),
        ("unknown instance variable", bonus, r#""self.bonsu""#),
        ("bare name of a variable", bonus, r#""bonus + 1""#),
        ("shared variable with no @", bonus, r#""self.goal""#),
        ("unknown function", bonus, r#""flor(self.bonus / 2)""#),
        ("JavaScript's Math", bonus, r#""Math.floor(self.bonus)""#),
        ("too few inputs", bonus, r#""clamp(self.bonus, 1)""#),
        ("unclosed bracket", bonus, r#""(self.bonus + 1""#),
        ("operator with no right side", bonus, r#""self.bonus +""#),
        ("missing operator", bonus, r#""2 self.bonus""#),
        ("one equals sign", bonus, r#""$score = 1 ? 1 : 0""#),
        ("and as a word", bonus, r#""true and false ? 1 : 0""#),
        ("not as a word", bonus, r#""not true ? 1 : 0""#),
        ("number as a condition", bonus, r#""$score ? 1 : 0""#),
        ("text joined with plus", r#"'words')""#, r#"'words') + '!' + $score""#),
        ("number compared with text", bonus, r#""$score == 'high' ? 1 : 0""#),
        ("after an escape", bonus, r#""length([\"é\u00e9\"]) + $scroe""#),
        ("unclosed text", "'words')", "'words)"),
        ("unknown table", "'Messages'", "'Message'"),
        ("unknown column", "'words'", "'word'"),
        ("empty", bonus, r#""""#),
    ];
    insta::assert_snapshot!(reports("components/score.json", &mistakes));
}

#[test]
fn mistakes_in_loops_modes_and_events() {
    let mistakes = [
        ("misspelt loop", r#""repeat""#, r#""repaet""#),
        ("misspelt body", r#""body""#, r#""do""#),
        ("unknown key", r#""Space""#, r#""Spacebar""#),
        ("misspelt modes", r#""modes""#, r#""mdoes""#),
        ("misspelt mode", r#""mode": "Fresh", "modes""#, r#""mdoe": "Fresh", "modes""#),
        ("unknown mode", r#""mode": "Tired""#, r#""mode": "Tried""#),
        ("unknown trigger", r#""press", "mode": "Tired""#, r#""prses", "mode": "Tired""#),
        ("break outside a loop", r#""seconds": 2"#, r#""seconds": 2, "next": "stop""#),
        ("unknown structure", r#"["cell"]"#, r#"["cel"]"#),
        ("structure not in uses", r#""uses": ["cell"],"#, ""),
        ("unknown placement", r#""Referee""#, r#""Refere""#),
        ("kind as a target", r#""Referee""#, r#""Player""#),
        ("unknown value of an event", r#""points""#, r#""point""#),
        ("misspelt event with values", r#""event": "scored""#, r#""event": "score""#),
        ("node that is only text", r#"{ "type": "break" }"#, r#""break""#),
        ("allow with no array", r#""type": "break""#, r#""type": "break", "allow": "unheard""#),
    ];
    insta::assert_snapshot!(reports("components/play.json", &mistakes));
}

#[test]
fn mistakes_in_functions_and_scripts() {
    let in_function = [
        ("no flow_in", r#""start": { "type": "flow_in", "next": "give" },"#, ""),
        ("another trigger", r#""flow_in""#, r#""on_start""#),
        ("misspelt inputs", r#""inputs""#, r#""input""#),
        ("misspelt outputs", r#""outputs""#, r#""returns""#),
        ("wrong type returned", r#""amount * 2""#, r#""amount > 2""#),
    ];
    let in_script =
        [("unknown variable", "$score", "$scroe"), ("unknown command", r#""key""#, r#""press""#)];
    let reports =
        reports("functions/double.json", &in_function) + &reports("tests/win.json", &in_script);
    insta::assert_snapshot!(reports);
}

/// The pointer of every value inside `json`.
fn pointers(json: &Value, prefix: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match json {
        Value::Object(entries) => entries.iter().map(|(key, item)| (key.clone(), item)).collect(),
        Value::Array(items) => (0..).zip(items).map(|(at, item)| (format!("{at}"), item)).collect(),
        _ => Vec::new(),
    };
    let inner =
        children.into_iter().flat_map(|(key, item)| pointers(item, &format!("{prefix}/{key}")));
    inner.chain([prefix.to_string()]).collect()
}

#[test]
fn a_value_of_the_wrong_sort_anywhere_gives_one_error() {
    let scratch = sound_game();
    let mut files = wireplay::Files::new();
    let read = |file: &str| scratch.read(&format!("game/{file}"));
    FILES.iter().for_each(|file| _ = files.insert(file, read(file)));
    let (mut refused, mut faults) = (0, String::new());
    for file in &FILES[..4] {
        let sound: Value = serde_json::from_str(&read(file)).unwrap();
        for pointer in pointers(&sound, "") {
            let old = sound.pointer(&pointer).unwrap();
            // Wrapping keeps the names that the value declares; any other change also removes them.
            for (wrong, keeps_names) in [
                (json!([[old]]), true),
                (json!(null), false),
                (json!(true), false),
                (json!(-1.5), false),
                (json!(""), false),
                (json!({ "x": 1 }), false),
            ] {
                let mut broken = sound.clone();
                *broken.pointer_mut(&pointer).unwrap() = wrong.clone();
                let mut files = files.clone();
                let Err(report) = wireplay::Game::load(files.insert(file, format!("{broken:#}")))
                else {
                    continue;
                };
                refused += 1;
                let errors = report.problems().iter().filter(|problem| problem.is_error());
                let errors: Vec<&str> = errors.map(|problem| problem.message()).collect();
                // A number is the start value of a variable, so another value changes its type.
                let is_declaration = old.is_number() || pointer.ends_with("/leader");
                if errors.len() != 1 && keeps_names && !is_declaration {
                    faults += &format!("{file} {pointer}: {errors:?}\n");
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
    assert!(refused > 900, "only {refused} were refused");
}

#[test]
fn absurd_files_get_a_short_answer() {
    let deep = |open: &str, close: &str| open.repeat(50_000) + "1" + &close.repeat(50_000);
    let expression = |text: String| json!({ "expr": text }).to_string();
    for (value, message) in [
        (deep("[", "]"), "nests more than 64 deep"),
        (deep(r#"{"expr":"#, "}"), "nests more than 64 deep"),
        (expression(deep("(", ")")), "nests more than 200 deep"),
        (expression(deep("-", "")), "nests more than 200 deep"),
        (expression("1+".repeat(150_000) + "1"), "more than 200,000 tokens"),
        (expression(format!("${}", "é".repeat(500_000))), "there is no game variable"),
        ("1e999".into(), "between -1e308 and 1e308"),
    ] {
        let scratch = sound_game();
        scratch.edit("game/components/score.json", r#"{ "expr": "self.bonus" }"#, &value);
        let ran = scratch.run(&["check", "game"]).exits(2).says(message).says("\n1 error\n");
        assert!(ran.stderr.len() < 3000, "{}", ran.stderr);
    }
}

#[test]
fn a_flood_is_counted_and_cut_short() {
    let node = |n| (format!("n{n}"), json!({ "type": "on_start", "next": format!("m{n}") }));
    let scratch = Scratch::with_game(json!({}), Value::Object((0..5000).map(node).collect()));
    scratch.run(&["check", "game"]).exits(2).says("5,000 errors, with 4,9");
}

#[test]
fn a_broken_game_json_hides_no_syntax_error_elsewhere() {
    let scratch = sound_game();
    for file in FILES {
        scratch.edit(&format!("game/{file}"), r#""format": 1,"#, r#""format": 1"#);
    }
    let report = as_json(&scratch, 2);
    assert_eq!(report["errors"], FILES.len());
    for file in FILES {
        assert!(report.to_string().contains(file), "{file}");
    }
}

#[test]
fn a_sound_game_passes_with_one_line() {
    let scratch = sound_game();
    let ran = scratch.run(&["check", "game", "--deny-warnings"]).exits(0);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("", "Checked Sound and 1 test: no problems\n"));
    assert_eq!(as_json(&scratch, 0), json!({ "errors": 0, "warnings": 0, "diagnostics": [] }));
    let inside = scratch.command(&["check"]).current_dir(scratch.path("game")).output().unwrap();
    assert_eq!(inside.stderr, ran.stderr.as_bytes());
}

#[test]
fn the_shipped_games_check_clean() {
    for game in std::fs::read_dir(crate::common::repository().join("graphs")).unwrap() {
        let name = game.unwrap().file_name().into_string().unwrap();
        Scratch::new().run(&["check", &name, "--deny-warnings"]).exits(0);
    }
}

#[test]
fn json_has_every_part_of_a_problem() {
    let scratch = sound_game();
    scratch.edit("game/components/score.json", "self.bonus", "'é' == '' ? 1 : $scroe");
    scratch.edit(
        "game/functions/double.json",
        r#""nodes": {"#,
        r#""nodes": { "spare": { "type": "log" },"#,
    );
    let ran = scratch.run(&["check", "game", "--format", "json"]).exits(2);
    assert_eq!(ran.stderr, "");
    insta::assert_snapshot!(ran.stdout);
}

#[test]
fn json_tells_of_a_game_that_is_not_there() {
    let report = as_json(&Scratch::new(), 2);
    assert_eq!(report["diagnostics"][0]["message"], "there is no game `game`");
    assert_eq!(report["diagnostics"][0]["file"], Value::Null);
}

#[test]
fn warnings_fail_only_when_denied() {
    let scratch = sound_game();
    scratch.edit("game/tests/win.json", r#"{ "key": "Space" }"#, r#"{ "send": "nobody" }"#);
    assert_eq!(scratch.run(&["check", "game"]).exits(0).says("warning[unheard]").stdout, "");
    scratch.run(&["check", "game", "--deny-warnings"]).exits(1).says("--deny-warnings");
    scratch.run(&["check", "game", "--deny-warnings", "--format", "json"]).exits(1);
}

#[test]
fn a_graph_outside_its_folder_is_told_where_to_go() {
    for (path, folder) in
        [("components/score.json", "components"), ("functions/double.json", "functions")]
    {
        let scratch = sound_game();
        std::fs::rename(scratch.path(&format!("game/{path}")), scratch.path("game/stray.json"))
            .unwrap();
        scratch.run(&["check", "game"]).exits(2).says(&format!("files under `{folder}/`"));
    }
}

#[test]
fn a_misspelt_picture_path_gets_the_right_one() {
    let scratch = Scratch::with_game(
        json!({ "sprites": { "Hero": { "picture": "Assets/Herro.PNG" } } }),
        json!({}),
    );
    scratch.write("game/assets/hero.png", "");
    scratch.run(&["check", "game"]).exits(2).says("did you mean `assets/hero.png`?");
}

#[test]
fn row_names_under_another_heading_are_told_the_right_one() {
    let tables = json!({ "Foes": { "columns": { "speed": "number" }, "file": "tables/foes.csv" } });
    let scratch = Scratch::with_game(json!({ "tables": tables }), json!({}));
    scratch.write("game/tables/foes.csv", "Foe,speed\nBat,3\n");
    scratch.run(&["check", "game"]).exits(0).says("its heading must be `name`");
}

#[test]
fn a_short_word_with_another_first_letter_is_no_slip() {
    for (name, help) in [("zin", "`wireplay nodes` lists"), ("imn", "did you mean `min`?")] {
        let value = json!({ "expr": format!("{name}(1, 2)") });
        let nodes = json!({ "start": { "type": "on_start", "next": "say" }, "say": { "type": "log", "value": value } });
        Scratch::with_game(json!({}), nodes).run(&["check", "game"]).exits(2).says(help);
    }
}

#[test]
fn a_variable_counts_as_used_only_where_a_test_or_an_unreached_node_means_it() {
    let scratch = Scratch::with_game(
        json!({ "variables": { "drafted": 0, "tested": 0, "broken": 0, "quoted": 0 } }),
        json!({
            "draft": { "type": "log", "value": { "expr": "text($drafted, '$quoted')" } },
            "typo": { "type": "log", "value": { "expr": "$broken +" } }
        }),
    );
    let script = json!({ "format": 1, "script": [{ "print": "text($tested, '$quoted')" }] });
    scratch.write_json("game/tests/play.json", &script);
    let ran = scratch.run(&["check", "game"]).says("`quoted` is never used");
    assert_eq!((ran.stdout + &ran.stderr).matches("is never used").count(), 1);
}

//! `wireplay import sandspiel`.

use crate::common::{Ran, Scratch};
use serde_json::{Value, json};

/// Blockly's XML for blocks that are written `type(FIELD:text, VALUE=block, STATEMENT{a; b}, @key:text)`.
/// As a value, `3` is a number, `#3` a type and `DOWN` a vector; `~` before a type disables the block.
fn xml(written: &str) -> String {
    let mut rest = written;
    let xml = chain(&mut rest);
    assert_eq!(rest.trim(), "", "in {written}");
    xml
}

fn take_until<'a>(rest: &mut &'a str, ends: &str) -> &'a str {
    let (word, after) = rest.split_at(rest.find(|c| ends.contains(c)).unwrap_or(rest.len()));
    *rest = after;
    word.trim()
}

fn takes(rest: &mut &str, mark: char) -> bool {
    rest.trim_start().strip_prefix(mark).map(|after| *rest = after).is_some()
}

fn chain(rest: &mut &str) -> String {
    let word = take_until(rest, "(,;)}");
    let literal = |ty: &str, value: &str| {
        format!(r#"<shadow type="{ty}"><field name="VALUE">{value}</field></shadow>"#)
    };
    match word.chars().next() {
        None => return String::new(),
        Some('#') => return literal("element_literal", &word[1..]),
        Some('-' | '0'..='9') => return literal("number_literal", word),
        Some('A'..='Z') => return literal("vector_constant", word),
        _ => {}
    }
    let mut inner = String::new();
    if takes(rest, '(') {
        while !takes(rest, ')') {
            let name = take_until(rest, ":={");
            inner += &if takes(rest, ':') {
                let text = take_until(rest, ",)").replace('|', ",");
                match name.strip_prefix('@') {
                    Some(key) => format!(r#"<mutation {key}="{text}"/>"#),
                    None => format!(r#"<field name="{name}">{text}</field>"#),
                }
            } else if takes(rest, '=') {
                format!(r#"<value name="{name}">{}</value>"#, chain(rest))
            } else {
                takes(rest, '{');
                let statement = format!(r#"<statement name="{name}">{}</statement>"#, chain(rest));
                takes(rest, '}');
                statement
            };
            takes(rest, ',');
        }
    }
    if takes(rest, ';') {
        inner += &format!("<next>{}</next>", chain(rest));
    }
    format!(
        r#"<block type="{}" disabled="{}">{inner}</block>"#,
        word.trim_start_matches('~'),
        word.starts_with('~')
    )
}

fn element_of_xml(name: &str, behaviour: &str) -> String {
    let fields = format!(
        r##"<field name="ELEMENT_NAME">{name}</field><field name="COLOR">#102030</field><field name="COLOR2">405060</field>"##
    );
    format!(
        r#"<xml xmlns="https://developers.google.com/blockly/xml"><block type="sand_behavior_base">{fields}<next>{behaviour}</next></block></xml>"#
    )
}

/// Types 0 to 4, of which only 2 does anything.
fn export(behaviour: &str) -> Value {
    let element = |name| element_of_xml(name, if name == "Actor" { behaviour } else { "" });
    json!(["Air", "Wall", "Actor", "Done", "Other"].map(element))
}

fn import(file: &Value, flags: &[&str]) -> (Scratch, Ran) {
    let scratch = Scratch::new();
    scratch.write_json("export.json", file);
    let ran = scratch.run(&[&["import", "sandspiel", "export.json", "game"], flags].concat());
    (scratch, ran)
}

fn post(id: u32, export: &Value, metadata: Value) -> Value {
    json!({ "id": id, "code": json!({ "xmls": export }).to_string(), "metadata": metadata.to_string() })
}

fn play(scratch: &Scratch, commands: Value) -> String {
    scratch.write_json("play.json", &json!({ "format": 1, "script": commands }));
    let ran = scratch.run(&["game", "--headless", "--script", "play.json"]).exits(0);
    assert_eq!(ran.stderr, "");
    ran.stdout
}

/// The rows of one datum after the blocks have run once, in the middle of an empty grid of 3 by 3.
fn after(blocks: &str, datum: &str) -> String {
    let (scratch, ran) = import(
        &export(&xml(&format!("change_into(CELL=HERE, ELEMENT=#3); {blocks}"))),
        &["--size", "3"],
    );
    ran.exits(0);
    let cells = json!({ "at": [1, 1], "legend": { "a": "Actor" }, "rows": ["a"] });
    play(&scratch, json!([{ "set_cells": cells }, { "steps": 1 }, { "print_cells": datum }]))
        .trim()
        .replace('\n', " / ")
}

fn set(datum: &str, value: &str) -> String {
    format!("set_r_cell_flexible_hue_fix(DATA:{datum}, VALUE={value})")
}

fn mark(cell: &str) -> String {
    format!("set_r_cell(DATA:RC, CELL={cell}, VALUE=1)")
}

fn op(a: &str, operation: &str, b: &str) -> String {
    format!("operation(OPERATION:{operation}, A={a}, B={b})")
}

/// What `me` has of a datum after the blocks.
fn own(blocks: &str, datum: &str) -> String {
    after(blocks, datum).split(' ').nth(5).unwrap().into()
}

fn holds(condition: &str) -> bool {
    own(&format!("if(CONDITION={condition}, THEN{{{}}})", mark("HERE")), "extra") == "1"
}

#[test]
fn me_moves_by_the_untransformed_vector_and_never_across_an_edge() {
    let turned = format!("rotated_by(NUMBER=2, BODY{{move(DIRECTION=RIGHT)}}); {}", mark("HERE"));
    assert_eq!(after(&turned, "type"), "0 0 0 / 0 0 0 / 0 3 0");
    assert_eq!(after(&turned, "extra"), "0 0 0 / 0 0 1 / 0 0 0");
    let across = format!("move(DIRECTION=RIGHT); move(DIRECTION=RIGHT); {}", mark("HERE"));
    assert_eq!(after(&across, "type"), "0 0 0 / 3 0 0 / 0 0 0");
    assert_eq!(after(&across, "extra"), "0 0 0 / 0 0 1 / 0 0 0");
    assert_eq!(
        after(&format!("swap(A=me, B=UP); {}", mark("HERE")), "extra"),
        "0 0 0 / 0 1 0 / 0 0 0"
    );
}

#[test]
fn me_follows_a_random_neighbour_one_time_in_eight() {
    let blocks = "change_into(CELL=HERE, ELEMENT=#3); move(DIRECTION=RAND);
        if(CONDITION=is_block(CELL=HERE, ELEMENT=#3), THEN{change_into(CELL=HERE, ELEMENT=#4)})";
    let (scratch, _) = import(&export(&xml(blocks)), &["--size", "120"]);
    let rows = [".".repeat(120), ".a.".repeat(40), ".".repeat(120)];
    let cells = json!({ "legend": { ".": 0, "a": 2 }, "rows": Vec::from_iter(rows.iter().cycle().take(120)) });
    let followed = play(
        &scratch,
        json!([{ "set_cells": cells }, { "steps": 1 }, { "print": "count_cells('Other')" }]),
    );
    assert!((160..240).contains(&followed.trim().parse().unwrap()), "{followed} of 1,600");
}

#[test]
fn vectors_meet_numbers_as_in_the_engine() {
    let cases = [
        (op("RIGHT", "ADD", "1"), "0 0 1 / 0 0 0 / 0 0 0"),
        (op("1", "SUBTRACT", "RIGHT"), "0 0 0 / 0 0 0 / 0 0 1"),
        (op("RIGHT", "SUBTRACT", "-2"), "0 0 0 / 0 0 1 / 0 0 0"),
        (
            op("RIGHT", "SUBTRACT", &op("get_r_cell(CELL=me)", "DIVIDE", "2")),
            "0 0 0 / 0 0 0 / 0 1 0",
        ),
        (op("2", "DIVIDE", "vector_literal(X=-2, Y=2)"), "0 0 0 / 0 0 0 / 1 0 0"),
        (op("RIGHT", "DIVIDE", "0"), "0 0 0 / 0 0 0 / 0 0 0"),
    ];
    for (cell, expected) in cases {
        assert_eq!(after(&mark(&cell), "extra"), expected, "{cell}");
    }
}

#[test]
fn a_read_rounds_after_the_transformation_and_a_write_before() {
    let half = op("RIGHT", "DIVIDE", "2");
    let read = set("RC", &format!("element_cell(CELL={half})"));
    assert_eq!(own(&format!("rotated_by(NUMBER=4, BODY{{{read}}})"), "extra"), "3");
    assert_eq!(
        after(&format!("rotated_by(NUMBER=4, BODY{{{}}})", mark(&half)), "extra"),
        "0 0 0 / 1 0 0 / 0 0 0"
    );
}

#[test]
fn data_is_stored_as_in_the_engine() {
    let hundred = op("get_r_cell(CELL=me)", "ADD", "97");
    let cases = [
        (set("RB", "100"), "hue", "0"),
        (set("RB", &hundred), "hue", "0"),
        (set("RB", "-7"), "hue", "93"),
        (
            format!("{}; modify_r_cell_flexible_hue_fix(DATA:RB, VALUE=45)", set("RB", "60")),
            "hue",
            "5",
        ),
        (format!("{}; modify_r(DATA:RB, VALUE=45)", set("RB", "60")), "hue", "0"),
        ("set_r_cell_short(DATA:RB, VALUE=-7)".into(), "hue", "0"),
        (format!("{}; {}", set("RB", "5"), set("RB", &op("1", "DIVIDE", "0"))), "hue", "5"),
        (set("RC", &op("1", "DIVIDE", "0")), "extra", "100"),
        (format!("{}; {}", set("RC", "5"), set("RC", &op("1", "MOD", "0"))), "extra", "0"),
        (format!("{}; change_into(CELL=me, ELEMENT=#3)", set("RC", "5")), "extra", "5"),
        (format!("{}; {}", set("RC", "5"), set("ELEMENT", "#4")), "extra", "5"),
        (format!("{}; modify_r_cell_flexible(VALUE=1)", set("RC", "5")), "extra", "0"),
        ("modify_r_cell_flexible(VALUE=-4)".into(), "type", "255"),
        (set("ELEMENT", "group(@itemcount:2, ITEM0=#4, ITEM1=#4)"), "type", "4"),
        (
            set("RC", "number_touching(ELEMENT=group(@itemCount:3, ITEM0=#0, ITEM1=#1))"),
            "extra",
            "16",
        ),
        (set("RC", "random_number(MIN=9, MAX=8)"), "extra", "9"),
        (set("RC", "250.6"), "extra", "100"),
        (set("RC", "cursor_distance"), "extra", "2"),
    ];
    for (blocks, datum, expected) in cases {
        assert_eq!(own(&blocks, datum), expected, "{blocks}");
    }
}

#[test]
fn comparisons_mix_types_as_in_the_engine() {
    let compare =
        |a: &str, how: &str, b: &str| format!("comparison(COMPARISON:{how}, A={a}, B={b})");
    let cases = [
        (compare("element_cell(CELL=me)", "IS", "3"), true),
        (compare("group(@itemCount:2, ITEM0=#1, ITEM1=#3)", "IS", "element_cell(CELL=me)"), true),
        (compare("HERE", "IS", "0"), false),
        (compare("SE", "BIGGER", "UP"), true),
        (compare("SE", "BIGGER", "0"), false),
        (compare("group(ITEM0=#3)", "BIGGER", "0"), false),
        ("boolean_operation(OPERATION:OR, B=not(BOOL=bool_literal(VALUE:FALSE)))".into(), true),
        ("~true_literal".into(), false),
        ("one_in(NUMBER=0)".into(), true),
    ];
    for (condition, expected) in cases {
        assert_eq!(holds(&condition), expected, "{condition}");
    }
}

#[test]
fn branches_loops_and_disabled_blocks_run_as_in_the_engine() {
    let more = "modify_r(DATA:RC, VALUE=1)";
    let cases = [
        (
            format!(
                "if(@elseIds:2|0, THEN{{{}}}, THEN0{{{}}}, THEN2{{{}}})",
                set("RC", "1"),
                set("RC", "2"),
                set("RC", "3")
            ),
            "3",
        ),
        (
            format!(
                "controls_if(@else:1, IF0=bool_literal(VALUE:FALSE), ELSE{{{}}})",
                set("RC", "4")
            ),
            "4",
        ),
        (format!("repeat(NUMBER={}, STATEMENT{{{more}}})", op("5", "DIVIDE", "2")), "3"),
        (
            format!(
                "repeat(NUMBER={}, STATEMENT{{{more}}})",
                op("9", "SUBTRACT", "get_r_cell_short(DATA:RC)")
            ),
            "5",
        ),
        (
            format!(
                "~no_such_block; {more}; statement_value; for_all(NAME:REFLECTION, NAME{{{more}}})"
            ),
            "5",
        ),
        (
            format!(
                "after(STATEMENT{{{more}}}); every_n_frames(NUMBER=0, STATEMENT{{{more}}}); {}",
                set("RC", "7")
            ),
            "8",
        ),
    ];
    for (blocks, expected) in cases {
        assert_eq!(own(&blocks, "extra"), expected, "{blocks}");
    }
}

#[test]
fn the_game_is_readable_formatted_checked_and_can_be_painted() {
    let blocks = "comment(COMMENT:Falls &amp; slides); if(@elseIds:0,
        CONDITION=is_block(CELL=DOWN, ELEMENT=group(@itemCount:2, ITEM0=#0, ITEM1=#4)), THEN{move(DIRECTION=DOWN)},
        THEN0{in_a_random(NAME:HORIZONTAL_REFLECTION, NAME{
            if(CONDITION=boolean_operation(A=key_pressed(KEY:ArrowUp), B=one_in(NUMBER=3)),
               THEN{move(DIRECTION=RAND); modify_r_cell_flexible_hue_fix(DATA:RB, VALUE=2); clone(DIRECTION=KB)})})})";
    let (scratch, ran) = import(&export(&xml(blocks)), &[]);
    ran.exits(0).says("5 elements on a grid of 150 by 150");
    insta::assert_snapshot!(scratch.read("game/elements/02-actor.json"));
    scratch.run(&["check", "game", "--deny-warnings"]).exits(0);
    scratch.run(&["fmt", "game", "--check"]).exits(0);
    let counts = json!({ "print": "[count_cells('Air') == 22500, count_cells('Done') > 0]" });
    assert_eq!(
        play(&scratch, json!([counts, { "click": [300, 300] }, counts])),
        "[true, false]\n[false, true]\n"
    );
}

#[test]
fn a_post_gives_its_size_its_edges_and_its_hidden_elements() {
    let elements = export(&xml(&set("RC", "get_r_cell(DATA:RB, CELL=LEFT)")));
    let metadata = json!({ "worldScale": 0.25, "disabled": [false, true] });
    let cases =
        [(938, "[vec(150, 150), 1]"), (939, "[vec(150, 150), 0]"), (1436, "[vec(75, 75), 0]")];
    for (id, expected) in cases {
        let (scratch, _) = import(&post(id, &elements, metadata.clone()), &[]);
        let cells = json!({ "set_cells": { "legend": { "a": 2 }, "rows": ["a"] } });
        let printed = play(
            &scratch,
            json!([cells, { "steps": 1 }, { "print": "[grid_size(), cell_data('extra')]" }, { "print": "elements()" }]),
        );
        assert_eq!(printed, format!("{expected}\n[Air, Actor, Done, Other]\n"));
    }
}

#[test]
fn a_scene_is_cut_to_the_grid_with_all_four_bytes() {
    let scratch = Scratch::new();
    scratch.write_json("export.json", &export(""));
    let scene =
        image::RgbaImage::from_fn(3, 3, |x, y| image::Rgba([(x + y) as u8, 10, 20, x as u8]));
    scene.save(scratch.path("scene.png")).unwrap();
    let arguments =
        ["import", "sandspiel", "export.json", "game", "--scene", "scene.png", "--size", "2"];
    scratch.run(&arguments).exits(0);
    let printed = play(
        &scratch,
        ["type", "hue", "extra"].map(|datum| json!({ "print_cells": datum })).into(),
    );
    assert_eq!(printed, "0 1\n1 2\n20 20\n20 20\n0 1\n0 1\n");
    scratch.run(&arguments).exits(2).says("is not empty");
    scratch
        .run(&["import", "sandspiel", "export.json", "whole", "--scene", "scene.png"])
        .exits(0)
        .says("3 by 3");
    scratch
        .run(&["import", "sandspiel", "export.json", "other", "--scene", "export.json"])
        .exits(2)
        .says("a scene is a PNG");
}

#[test]
fn names_stay_text_and_steer_no_path() {
    let names = [
        "../../up",
        "/tmp/x",
        "it's \\ \"odd\"",
        "$title",
        "&lt;b&gt;🔥",
        "Same",
        "Same",
        "Same 2",
        "",
        "a\nb",
        "CON",
    ];
    let become_each = (0..names.len()).map(|number| format!("if(CONDITION=is_touching(ELEMENT=#{number}), THEN{{change_into(CELL=me, ELEMENT=#{number})}})"));
    let behaviour = xml(&Vec::from_iter(become_each).join(";"));
    let (scratch, ran) =
        import(&json!(names.map(|name| element_of_xml(name, &behaviour))), &["--size", "1"]);
    ran.exits(0);
    let expected = "[../../up, /tmp/x, it's \\ \"odd\", $title, <b>🔥, Same, Same 3, Same 2, Element 8, a\nb, CON]\n";
    assert_eq!(play(&scratch, json!([{ "steps": 1 }, { "print": "elements()" }])), expected);
    assert_eq!(std::fs::read_dir(scratch.path("game/elements")).unwrap().count(), names.len());
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 3);
}

#[test]
fn long_chains_and_deep_but_sane_nesting_are_imported() {
    let step = r#"<block type="modify_r"><field name="DATA">RC</field><value name="VALUE"><shadow type="number_literal"/></value><next>"#;
    let long = step.repeat(3000) + &"</next></block>".repeat(3000);
    let deep = xml(&format!(
        "if(CONDITION={}is_touching(ELEMENT=#1){})",
        "not(BOOL=".repeat(140),
        ")".repeat(140)
    ));
    for behaviour in [long, deep] {
        import(&export(&behaviour), &["--size", "2"]).1.exits(0);
    }
}

#[test]
fn what_cannot_be_imported_is_named_and_leaves_nothing_behind() {
    let nested = r#"<block type="if"><statement name="THEN">"#.repeat(50_000)
        + &"</statement></block>".repeat(50_000);
    let whole = element_of_xml("Cut", &xml("move(DIRECTION=DOWN)"));
    let files = [
        export(&xml("teleport")),
        export(&xml("if(CONDITION=not)")),
        export(&xml("move(DIRECTION=moon_phase)")),
        export(&xml("move(DIRECTION=3)")),
        export(&xml("move(DIRECTION=SIDEWAYS)")),
        export(&xml("change_into(CELL=me, ELEMENT=group(@itemCount:999999999))")),
        export(&xml("if(@elseIds:0|1|0)")),
        export(&xml("comment(COMMENT:&bomb;)")),
        export(r#"<block type="move"></shadow>"#),
        export(&nested),
        json!([whole[..whole.find("</value>").unwrap()]]),
        json!(["", "<html/>", 7]),
        json!(["", "<html/>"]),
        json!([]),
        json!({ "id": 1, "code": "{" }),
        post(2000, &export(""), json!({ "worldScale": 1e9 })),
    ];
    let report = |file: Value| {
        let (scratch, ran) = import(&file, &[]);
        assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 1);
        ran.exits(2).stderr.replace("error: nothing was imported\n", "")
    };
    insta::assert_snapshot!(files.map(report).concat());
    import(&export(""), &["--size", "100000"]).1.exits(2).says("1..=4096");
}

#[test]
fn a_runaway_element_is_stopped_by_name() {
    let blocks = (0..5).fold("clone(DIRECTION=me)".to_string(), |inner, _| {
        format!("repeat(NUMBER=100, STATEMENT{{{inner}}})")
    });
    let (scratch, _) = import(&export(&xml(&blocks)), &["--size", "2"]);
    let cells = json!({ "set_cells": { "legend": { "a": 2 }, "rows": ["aa", "aa"] } });
    scratch.write_json("play.json", &json!({ "format": 1, "script": [cells, { "steps": 1 }] }));
    scratch
        .run(&["game", "--headless", "--script", "play.json"])
        .exits(1)
        .says("the element `Actor` took more than");
}

#[test]
fn a_block_with_no_effect_may_stand_anywhere() {
    for idle in ["statement_value", "statement_value_shadow"] {
        assert!(!holds(idle));
        assert_eq!(own(&format!("{idle}; {}", mark("HERE")), "extra"), "1");
    }
}

#[test]
fn a_product_that_overflows_is_no_error() {
    let huge = (0..9).fold("100".to_string(), |factor, _| op(&factor, "MULTIPLY", &factor));
    assert!(holds(&format!(
        "comparison(COMPARISON:BIGGER, A=random_number(MIN=0, MAX={huge}), B=1)"
    )));
}

#[test]
fn an_element_with_its_blocks_inside_the_first_is_imported_whole() {
    let export = export(&xml("change_into(CELL=DOWN, ELEMENT=#3)"));
    let old = export
        .to_string()
        .replace("<next>", r#"<statement name=\"body\">"#)
        .replace("</next>", "</statement>");
    let [new, old] = [export, serde_json::from_str(&old).unwrap()].map(|file| {
        let (scratch, ran) = import(&file, &[]);
        assert_eq!(ran.exits(0).stderr, "");
        scratch.read("game/elements/02-actor.json")
    });
    assert!(old == new && old.contains("change_into"), "{old}");
}

#[test]
fn every_block_that_is_left_out_is_told_of() {
    let mut file = export(&xml(
        "~move(DIRECTION=DOWN); every_n_frames(NUMBER=2, OTHER{move(DIRECTION=UP); move(DIRECTION=UP)})",
    ));
    let loose = xml("move(DIRECTION=LEFT); move(DIRECTION=LEFT)").repeat(12) + "</xml>";
    file[3] = file[3].as_str().unwrap().replace("</xml>", &loose).into();
    insta::assert_snapshot!(import(&file, &[]).1.exits(0).stderr);
}

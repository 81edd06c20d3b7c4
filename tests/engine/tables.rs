//! Tables in CSV and TSV files, as spreadsheets save them.

use crate::common::{Ran, Scratch};
use serde_json::{Value, json};

/// Prints each row of a table `T` with these columns, read from `file`.
fn scratch(columns: &Value, file: impl AsRef<[u8]>) -> Scratch {
    let cells =
        columns.as_object().unwrap().keys().map(|name| format!("data('T', rows.index, '{name}')"));
    let row = format!("text({})", cells.collect::<Vec<_>>().join(", '|', "));
    let scratch = Scratch::with_game(
        json!({ "tables": { "T": { "columns": columns, "file": "tables/t.csv" } } }),
        json!({
            "start": { "type": "on_start", "next": "rows" },
            "rows": { "type": "repeat", "times": { "expr": "dataCount('T')" }, "body": "say" },
            "say": { "type": "log", "value": { "expr": row } }
        }),
    );
    scratch.write("game/tables/t.csv", file);
    scratch
}

fn run(columns: &Value, file: impl AsRef<[u8]>) -> Ran {
    scratch(columns, file).run(&["game", "--headless"])
}

fn levels() -> Value {
    json!({ "title": "text", "top speed": "number", "boss": "boolean" })
}

const CLEAN: &str =
    "name,title,top speed,boss\na,Café €,1234.5,true\nb,\"x, \"\"y\"\"; z\",-2,false\n";
const PRINTED: &str = "Café €|1234.5|true\nx, \"y\"; z|-2|false\n";

#[test]
fn every_dialect_gives_what_the_clean_file_does() {
    let semicolons =
        "name;title;top speed;boss\na;Café €;1.234,5;WAHR\nb;\"x, \"\"y\"\"; z\";-2;FALSCH\n";
    let tabs =
        "name\ttitle\ttop speed\tboss\na\tCafé €\t1\u{202F}234,5\tTRUE\nb\tx, \"y\"; z\t−2\tFALSE";
    let texts = [
        CLEAN.into(),
        semicolons.into(),
        tabs.into(),
        format!("\u{FEFF}{CLEAN}"),
        format!("sep=;\r\n{semicolons}"),
        format!("Levels, by title; draft,,,\n\n,,,\n{CLEAN}\n,,,\n  \n"),
        format!("\"Title\" of sorts\nTitle\n{semicolons}"),
        format!("```csv\n{CLEAN}```\n"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.replace("\nb", "\n\nname,title,top speed,boss\nb"),
        CLEAN.replace("name,title,top speed", "Name, TITLE ,Top_Speed"),
        CLEAN.replace("1234.5", "\"1,234.50\"").replace("-2", "(2)"),
        CLEAN.replace("1234.5", "\"1,2345E+03\"").replace("true", "Yes"),
        " boss , top speed , title \n true , 1234.5 , Café € \n , -2 , \"x, \"\"y\"\"; z\" \n"
            .into(),
        ",title,top speed,boss\n,Café €,1234.5,1\n,\"x, \"\"y\"\"; z\",-2\n".into(),
    ];
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{tabs}").encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>()
    };
    let windows = encoding_rs::WINDOWS_1252.encode(semicolons).0.into_owned();
    let encoded = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), windows];
    for file in texts.map(String::into_bytes).into_iter().chain(encoded) {
        let ran = run(&levels(), &file);
        assert_eq!(
            (&*ran.stdout, &*ran.stderr),
            (PRINTED, ""),
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[test]
fn a_regional_encoding_is_read_right_or_named_in_a_warning() {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
    let columns = json!({ "say": "text" });
    for (encoding, words) in [
        (WINDOWS_1251, "Железный меч\nЗелье здоровья\n"),
        (SHIFT_JIS, "鉄の剣\n回復のくすり\n"),
        (WINDOWS_1252, "Épée légère\nGrößerer Trank\n"),
    ] {
        let ran = run(&columns, encoding.encode(&format!("say\n{words}")).0);
        assert_eq!((&*ran.stdout, &*ran.stderr), (words, ""));
    }
    for words in ["£5\n", "naïve\n", "5 µm\n"] {
        assert_eq!(run(&columns, WINDOWS_1252.encode(&format!("say\n{words}")).0).stdout, words);
    }
    let scratch = scratch(&columns, WINDOWS_1250.encode("say\nŻółty miecz\nMała tarcza\n").0);
    let ran = scratch.run(&["check", "game"]).exits(0).says("warning[guessed_encoding]");
    ran.says("t.csv:2:1").says("read as windows-1252").says("save it as CSV UTF-8");
    scratch.edit(
        "game/game.json",
        r#""format": 1"#,
        r#""format": 1, "allow": ["guessed_encoding"]"#,
    );
    scratch.run(&["check", "game", "--deny-warnings"]).exits(0);

    let unmarked = Vec::from_iter("say\né\n".encode_utf16().flat_map(u16::to_le_bytes));
    run(&columns, unmarked)
        .exits(2)
        .says("UTF-16 with no byte order mark")
        .says("save it as UTF-8");
}

#[test]
fn rows_are_found_by_name() {
    let scratch = scratch(&levels(), CLEAN);
    scratch.edit("game/components/main.json", "rows.index, 'top speed'", "'b', 'top speed'");
    scratch.run(&["game", "--headless"]).exits(0).says("Café €|-2|true");
}

#[test]
fn cells_hold_every_type() {
    let columns = json!({
        "at": "vector", "tint": "color", "who": "object", "what": "kind", "path": "list<number>",
        "tags": "list<text>", "extra": "any", "words": "text"
    });
    let file = "at;tint;who;what;path;tags;extra;words\r\n\
                [1, 2.5];#f80;Main;Main;[1,5];[\"a\"];2,5;\" two\r\nlines \"\r\n\
                ;;;;;;TRUE;007\r\n";
    insta::assert_snapshot!(run(&columns, file).exits(0).stdout);
}

#[test]
fn a_field_of_any_length_is_read_whole() {
    let fields =
        Vec::from_iter((250..260).map(|length| format!("\u{FEFF}{}é", "a".repeat(length))));
    let rows = String::from_iter(fields.iter().map(|it| format!("{it} , \"{it}\"\"\" \n")));
    let printed = String::from_iter(fields.iter().map(|it| format!("{it}|{it}\"\n")));
    let ran = run(&json!({ "a": "text", "b": "text" }), format!("a,b\n{}", rows.trim_end()));
    assert_eq!(ran.exits(0).stdout, printed);
}

#[test]
fn one_column_needs_no_delimiter() {
    assert_eq!(
        run(&json!({ "say": "text" }), "say\nWell, well; no\n\"a, b\"\n").stdout,
        "Well, well; no\na, b\n"
    );
    assert_eq!(run(&json!({ "n": "number" }), "n\n1,5\n2\n").stdout, "1.5\n2\n");
}

#[test]
fn other_numbers_settle_what_a_separator_means() {
    let columns = json!({ "a": "number", "b": "number" });
    for (file, printed) in [
        ("a,b\n1.234,1\n", "1.234|1\n"),
        ("a;b\n1.234;0,5\n", "1234|0.5\n"),
        ("a;b\n1,234;0,125\n", "1.234|0.125\n"),
        ("a\tb\n1,234\t1,234,567\n", "1234|1234567\n"),
        ("a;b\n1.234;1,5\n2.5;1.234\n", "1.234|1.5\n2.5|1234\n"),
        ("a,b\n\"12,34,567\",1'000\n", "1234567|1000\n"),
    ] {
        assert_eq!(run(&columns, file).exits(0).stdout, printed, "{file}");
    }
}

#[test]
fn a_fault_in_a_file_names_its_row_and_column() {
    let mut reports = String::new();
    for (name, file) in [
        ("ambiguous point", "title;top speed;boss\n\na;1.234;true\n".into()),
        ("ambiguous comma", CLEAN.replace("1234.5", "\"1,234\"")),
        ("not a number", CLEAN.replace("-2", "50%")),
        ("a date", CLEAN.replace("-2", "1.2.2024")),
        ("not a boolean", CLEAN.replace("true", "maybe")),
        ("bare decimal comma", CLEAN.replace("1234.5", "1234,5")),
        ("unclosed quote", CLEAN.replace("Café", "\"Café")),
        ("repeated row name", CLEAN.replace("\nb,", "\na,")),
        ("misspelt column", CLEAN.replace("title", "titel")),
        ("missing column", "title,boss\n".into()),
        ("repeated column", CLEAN.replace("name", "Boss")),
        ("merge conflict", CLEAN.replace("\na,", "\n<<<<<<< HEAD\na,")),
        ("no header", "a,b\n".into()),
        ("empty", String::new()),
        ("workbook", "PK\x03\x04".into()),
    ] {
        reports +=
            &format!("# {name}\n{}\n", run(&levels(), file).exits(2).says("\n1 error\n").stderr);
    }
    insta::assert_snapshot!(reports);
}

#[test]
fn stray_cells_draw_a_warning() {
    let ran = run(&levels(), CLEAN.replace('\n', ",Remarks\n"));
    assert_eq!(ran.exits(0).says("warning[stray_cells]").says("`Remarks`").stdout, PRINTED);
    run(&levels(), format!("{CLEAN}Saved on Monday\n")).exits(0).says("row 4 has only one cell");
    let scratch = scratch(&levels(), format!("{CLEAN}Total,,1232.5,\n"));
    scratch.run(&["check", "game"]).exits(0).says("row 4 holds the totals");
    scratch.edit("game/game.json", r#""format": 1"#, r#""format": 1, "allow": ["stray_cells"]"#);
    scratch.run(&["check", "game", "--deny-warnings"]).exits(0);
}

#[test]
fn the_entry_in_game_json_is_checked() {
    for (new, message) in [
        (r#""tables/tt.csv""#, "did you mean `tables/t.csv`?"),
        (r#""tables/../../t.csv""#, "is under `tables/`"),
        (r#""tables/t.csv", "rows": [{}]"#, "not both"),
        (
            r#""tables/t.csv" } }, "limits": { "items": 1 }, "events": { "e": { "v": "text""#,
            "row 3",
        ),
    ] {
        let scratch = scratch(&levels(), CLEAN);
        scratch.edit("game/game.json", r#""tables/t.csv""#, new);
        scratch.run(&["check", "game"]).exits(2).says(message).says("\n1 error\n");
    }
}

#[test]
fn no_run_of_awkward_bytes_panics() {
    let pieces = ["\"", ",", ";", "\n", " ", "é", "1", "\t", "\u{FEFF}"];
    let game = scratch(&levels(), "").read("game/game.json").replace(
        r#""Main"
      ]"#,
        "]",
    );
    let mut loaded = 0;
    for mut number in 0..pieces.len().pow(3) {
        let mut file = String::from("title,top speed,boss\n");
        for _ in 0..3 {
            file += pieces[number % pieces.len()];
            number /= pieces.len();
        }
        let mut files = wireplay::Files::new();
        files.insert("game.json", &*game).insert("tables/t.csv", file);
        loaded += usize::from(wireplay::Game::load(&files).is_ok());
    }
    assert!((300..729).contains(&loaded), "{loaded}");
}

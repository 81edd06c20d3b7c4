//! A game's own fonts: measures, shaping, fallbacks, wrapping, drawing, warnings and bad files.
//! `tests/fixtures/fonts/generate.py` says what each font has.

use serde_json::{Value, json};
use wireplay::{Effect, Files, Game, Play, Report, Script};

use crate::common::{Scratch, repository};

const FILES: [&str; 6] = [
    "latin.ttf",
    "right-to-left.otf",
    "japanese-and-latin.ttc",
    "pixel.ttf",
    "variable.ttf",
    "colour.ttf",
];

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(repository().join("tests/fixtures/fonts").join(name)).unwrap()
}

/// A game whose one object, `Main`, shows text in the font `Story`.
#[derive(Clone)]
struct Sketch {
    json: Value,
    files: Files,
}

impl Sketch {
    fn new() -> Self {
        let game = json!({
            "format": 1, "name": "Test", "screen": { "size": [400, 200] },
            "fonts": {
                "Story": { "file": "latin.ttf", "fallback": ["Eastern", "Japanese"] },
                "Latin": { "file": "latin.ttf" },
                "Eastern": { "file": "right-to-left.otf", "fallback": ["Story"] },
                "Japanese": { "file": "japanese-and-latin.ttc" }
            },
            "objects": { "Main": {
                "components": ["Main"],
                "transform": { "font": "Story", "text_size": 100, "position": [200, 100] }
            } },
            "scene": [{ "object": "Main", "name": "Main" }]
        });
        let main = json!({ "format": 1, "component": "Main", "nodes": {} });
        let sketch = Self { json: json!({ "game": game, "main": main }), files: Files::new() };
        FILES.into_iter().fold(sketch, |sketch, name| sketch.file(name, fixture(name)))
    }

    fn file(mut self, path: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.files.insert(path, contents.into());
        self
    }

    /// Sets what a path such as `game/fonts/Story` leads to.
    fn with(mut self, path: &str, value: Value) -> Self {
        *path.split('/').fold(&mut self.json, |json, key| &mut json[key]) = value;
        self
    }

    fn property(self, name: &str, value: Value) -> Self {
        self.with(&format!("game/objects/Main/transform/{name}"), value)
    }

    fn doing(self, action: Value) -> Self {
        self.with("main/nodes/start", json!({ "type": "on_start", "next": "act" }))
            .with("main/nodes/act", action)
    }

    fn load(&self) -> Result<Game, Report> {
        let files = self.clone().file("game.json", format!("{:#}", self.json["game"]));
        Game::load(&files.file("components/main.json", format!("{:#}", self.json["main"])).files)
    }

    fn game(&self) -> Game {
        self.load().unwrap_or_else(|report| panic!("{report}"))
    }

    fn error(&self) -> String {
        self.load().expect_err("the game is refused").to_string()
    }

    fn value(&self, expression: &str) -> String {
        let game = self.game();
        value(&game, &mut game.start(0), expression)
    }

    /// Those about missing glyphs.
    fn warnings(&self) -> Vec<String> {
        let game = self.game();
        let all = game.warnings().problems().iter().map(ToString::to_string);
        all.filter(|warning| warning.contains("cannot draw")).collect()
    }

    /// How high each bar of a text is drawn, from the left, in tenths of an em.
    fn bars(self, text: &str) -> Vec<usize> {
        let shot = self.property("text", json!(text)).game().start(0).screenshot();
        let is_lit = |x: usize, y: usize| shot.rgba()[4 * (400 * y + x)] > 127;
        let heights = Vec::from_iter((0..400).map(|x| (0..200).filter(|&y| is_lit(x, y)).count()));
        let bars = heights.split(|&height| height == 0).filter_map(|bar| bar.iter().max());
        bars.map(|height| height / 10).collect()
    }
}

fn value(game: &Game, play: &mut Play, expression: &str) -> String {
    let script = json!({ "format": 1, "script": [{ "steps": 1 }, { "print": expression }] });
    Script::parse(game, "test", &script.to_string()).unwrap().run(play).unwrap();
    let lines = |effect| if let Effect::Log(lines) = effect { lines } else { String::new() };
    play.take_effects().into_iter().map(lines).collect::<String>().trim_end().into()
}

fn width(sketch: &Sketch, text: &str, font: &str) -> String {
    sketch.value(&format!("measure_text('{text}', 0, 125, '{font}').x * 8"))
}

#[test]
fn text_is_kerned_joined_and_accented_by_the_first_font_that_has_each_cluster() {
    let sketch = Sketch::new();
    for (text, font, units) in [
        ("VA", "Story", "1200"),
        ("AVAV", "Story", "2200"),
        ("e\u{301}e", "Story", "1000"),
        ("ب", "Story", "800"),
        ("بببA", "Story", "1904"),
        ("あA", "Story", "1600"),
        ("Aあ", "Eastern", "1600"),
        ("あA", "Latin", "1504"),
        ("V\u{200D}\u{FE0F}V", "Story", "1200"),
    ] {
        assert_eq!(width(&sketch, text, font), units, "{text} in {font}");
    }
    assert_eq!(sketch.value("measure_text('AAAAAAAAAAVVVVVVVVVVV', 0, 14, 'Story').x"), "175");
    let fonts = json!({ "file": "japanese-and-latin.ttc", "fallback": ["Latin"] });
    let sketch = sketch.with("game/fonts/Japanese", fonts);
    assert_eq!(width(&sketch, "ee", "Japanese"), "1400");
    assert_eq!(width(&sketch, "e\u{301}e", "Japanese"), "1200");
}

#[test]
fn lines_are_drawn_in_the_order_that_they_are_read() {
    assert_eq!(Sketch::new().bars("אב"), [3, 2]);
    assert_eq!(Sketch::new().bars("ببب"), [3, 2, 1]);
    assert_eq!(Sketch::new().bars("A אב e"), [7, 3, 2, 5]);
    assert_eq!(Sketch::new().bars("א Ae ב-"), [1, 3, 7, 5, 2]);
    assert_eq!(Sketch::new().bars("e\u{301}e"), [6, 5]);
}

#[test]
fn brackets_from_a_built_in_fallback_are_mirrored_in_a_line_from_the_right() {
    let drawn = |text: &str| {
        let sketch =
            Sketch::new().with("game/fonts/Story/fallback", json!(["builtin:fonts/pixel"]));
        sketch.property("text", json!(text)).game().start(0).screenshot()
    };
    assert_eq!(drawn("\u{200F}(["), drawn("])"));
}

#[test]
fn lines_break_where_the_script_allows() {
    let lines = |text: &str, width: u32| {
        Sketch::new().value(&format!("join(wrap_text('{text}', {width}, 10, 'Story'), '|')"))
    };
    assert_eq!(lines("ああああ", 31), "あああ|あ");
    assert_eq!(lines("あああ。あ", 31), "ああ|あ。あ");
    assert_eq!(lines("ee-eee  ee", 21), "ee-|eee|ee");
    assert_eq!(lines("אב בא אב", 24), "אב בא|אב");
    assert_eq!(lines("e\u{301}e\u{301}", 1), "e\u{301}|e\u{301}");
    // Three fit while they are joined to a fourth, but not once the last has its final form.
    assert_eq!(lines("بببب", 12), "بب|بب");
}

#[test]
fn the_built_in_fonts_compose_accents_and_can_have_fallbacks() {
    let wider = json!({ "file": "builtin:fonts/pixel", "fallback": ["Japanese"] });
    let sketch = Sketch::new().with("game/fonts/Wider", wider);
    for font in ["builtin:fonts/sans.otf", "builtin:fonts/sans-bold.otf", "builtin:fonts/pixel"] {
        let drawn = |text: &str| {
            let sketch = sketch.clone().property("font", json!(font));
            sketch.property("text", json!(text)).game().start(0).screenshot()
        };
        assert_eq!(drawn("Te\u{301}a\u{308} ♥\u{FE0F}"), drawn("Téä ♥"));
        assert_ne!(drawn("é"), drawn("e"));
    }
    assert_eq!(sketch.value("measure_text('Helloあ', 0, 10, 'Wider')"), "vec(36, 10)");
}

#[test]
fn an_entry_chooses_its_font_of_a_collection_its_weight_and_its_line_height() {
    let measure = |entry: Value| {
        Sketch::new().with("game/fonts/It", entry).value("measure_text('A', 0, 125, 'It')")
    };
    assert_eq!(measure(json!({ "file": "japanese-and-latin.ttc", "index": 1 })), "vec(75, 175)");
    assert_eq!(measure(json!({ "file": "variable.ttf" })), "vec(100, 175)");
    assert_eq!(measure(json!({ "file": "variable.ttf", "weight": 600 })), "vec(125, 175)");
    assert_eq!(measure(json!({ "file": "latin.ttf", "line_height": 2 })), "vec(75, 250)");
}

#[test]
fn a_pixel_font_has_hard_edges_at_any_size_and_place() {
    let lit = |size: f64, x: f64| {
        let sketch = Sketch::new()
            .with("game/fonts/Story", json!({ "file": "pixel.ttf" }))
            .property("text", json!("LLL"))
            .property("text_size", json!(size))
            .property("size", json!([x, 0]))
            .property("align", json!("left"));
        let shot = sketch.game().start(0).screenshot();
        let reds = Vec::from_iter(shot.rgba().chunks(4).map(|pixel| pixel[0]));
        assert!(reds.iter().all(|red| [0, 255].contains(red)), "at {size} and {x}");
        reds.into_iter().filter(|&red| red > 0).count()
    };
    for x in [100.0, 100.5, 101.0, 101.3] {
        assert_eq!([lit(8.0, x), lit(24.0, x)], [12, 108]);
        assert!((12..108).contains(&lit(13.0, x)));
    }
}

#[test]
fn a_glyph_that_is_partly_off_the_screen_is_drawn_as_the_whole_one_is() {
    let shot = |x: u32| {
        let sketch =
            Sketch::new().property("text", json!("A")).property("position", json!([x, 50]));
        sketch.game().start(0).screenshot()
    };
    let [left, whole, right] = [17, 200, 390].map(shot);
    for (part, from, to, length) in [(left, 183, 0, 50), (right, 170, 360, 40)] {
        for (part, whole) in part.rgba().chunks(1600).zip(whole.rgba().chunks(1600)) {
            let mut pairs = part[4 * to..].iter().zip(&whole[4 * from..]).take(4 * length);
            assert!(pairs.all(|(a, b)| a.abs_diff(*b) <= 1));
        }
    }
}

#[test]
fn a_font_that_play_has_set_follows_its_file_through_a_reload() {
    let set = |font: &str| {
        let value = json!({ "expr": format!("text('{font}')") });
        let set =
            json!({ "type": "set_variable", "variable": "self.transform.font", "value": value });
        Sketch::new().property("text", json!("e")).doing(set)
    };
    let started = |sketch: &Sketch| {
        let game = sketch.game();
        let mut play = game.start(0);
        (value(&game, &mut play, "placed('Main').transform.font"), play)
    };
    let (font, mut play) = started(&set("Latin"));
    assert_eq!(font, "Latin");
    let saved = set("Latin").file("latin.ttf", fixture("japanese-and-latin.ttc"));
    let before = play.screenshot();
    play.reload(&saved.clone().property("font", json!("builtin:fonts/pixel")).game());
    assert_ne!(play.screenshot(), before);
    assert_eq!(play.screenshot(), started(&saved).1.screenshot());

    let (font, play) = started(&set("Latn"));
    let errors = String::from_iter(play.errors().map(|(problem, _)| problem.to_string()));
    assert!(font == "Story" && errors.contains("no font `Latn`") && errors.contains("`Latin`"));
}

#[test]
fn dialogs_use_the_font_that_is_marked_for_them() {
    let args = json!({ "speaker": { "expr": "self" }, "message": "ああ", "seconds": 1 });
    let say =
        Sketch::new().doing(json!({ "type": "call", "function": "builtin:Say", "args": args }));
    assert!(say.warnings()[0].contains("`\"dialogs\": true`"));
    let own = say
        .with("game/fonts/Story/dialogs", json!(true))
        .with("game/fonts/Story/dialog_size", json!(20));
    assert!(own.warnings()[0].contains("English words of their own"));
    let own = own.with("game/fonts/Japanese/fallback", json!(["builtin:fonts/sans.otf"]));
    assert_eq!(own.warnings(), [""; 0]);
    let bubble = "objects_of('builtin:Bubble')[0].transform";
    assert_eq!(own.value(&format!("[{bubble}.font, {bubble}.size]")), "[Story, vec(58, 40)]");
}

#[test]
fn literal_text_is_blamed_wherever_it_is_written_if_it_reaches_a_font_that_lacks_it() {
    let show = |expression: &str| {
        Sketch::new().doing(json!({ "type": "set_text", "text": { "expr": expression } }))
    };
    let table = |key: &str, value: Value| {
        let table = json!({ "columns": { "id": "text", "line": "text" }, key: value });
        show("data('Lines', dataFind('Lines', 'id', 'Я'), 'line')")
            .with("game/tables", json!({ "Lines": table }))
    };
    let create = json!({ "type": "create_object", "object": "Main",
        "instance": { "transform.text": "あ", "transform.font": "Latin" } });
    let blamed = [
        Sketch::new().property("text", json!("AЖVЖ")),
        Sketch::new()
            .property("font", json!("builtin:fonts/sans.otf"))
            .property("text", json!("ếあ")),
        Sketch::new().property("text", json!({ "expr": "text('Ж', 1)" })),
        Sketch::new().doing(create),
        show("replace(true ? 'A' : 'Ж', 'Я', 'A')"),
        show("$lines[0]").with("game/variables", json!({ "lines": ["A", "Ж"], "other": "Я" })),
        show("self.words")
            .with("main/instance", json!({ "words": { "type": "text", "value": "Ж" } })),
        table("rows", json!([{ "id": "Я", "line": "A" }, { "line": "Ж" }, { "line": "Ж" }])),
        table("file", json!("tables/lines.csv")).file("tables/lines.csv", "line,id\nA,Я\nЖ,b\n"),
    ];
    let told = blamed.iter().map(|sketch| {
        assert_eq!(sketch.clone().with("game/allow", json!(["missing_glyph"])).warnings(), [""; 0]);
        let [warning] = sketch.warnings().try_into().unwrap();
        warning
    });
    insta::assert_snapshot!(Vec::from_iter(told).join("\n"));
}

#[test]
fn text_that_is_not_shown_or_that_some_font_of_its_object_has_is_not_blamed() {
    let set =
        |font| json!({ "type": "set_variable", "variable": "self.transform.font", "value": font });
    for sketch in [
        Sketch::new().property("text", json!("Ae\u{301}\tאב\nببあ\u{200F}")),
        Sketch::new().doing(json!({ "type": "log", "value": "Ж" })),
        Sketch::new().doing(json!({ "type": "set_text", "text": "Ж", "allow": ["missing_glyph"] })),
        Sketch::new().property("text", json!({ "expr": "'Ж' == text(1) ? 'A' : 'V'" })),
        Sketch::new().property("text", json!("Ж")).doing(set("builtin:fonts/pixel")),
    ] {
        assert_eq!(sketch.warnings(), [""; 0]);
    }
}

#[test]
fn mistakes_and_files_that_cannot_be_used_are_named() {
    let entry = |entry: Value| Sketch::new().with("game/fonts/Latin", entry);
    let file = |bytes: &[u8]| entry(json!({ "file": "it" })).file("it", bytes);
    let measure = json!({ "expr": "measure_text('A', 0, 9, 'Stroy')" });
    let both = Sketch::new().with("game/fonts/Story/dialogs", json!(true));
    for (sketch, told) in [
        (Sketch::new().property("font", json!("Stroy")), "did you mean `Story`"),
        (Sketch::new().doing(json!({ "type": "log", "value": measure })), "did you mean `Story`"),
        (entry(json!({ "file": "latin.ttf", "fallback": ["Stroy"] })), "did you mean `Story`"),
        (entry(json!({ "file": "builtin:fonts/sans" })), "`builtin:fonts/sans.otf`"),
        (entry(json!({ "file": "../latin.ttf" })), "inside the game's folder"),
        (entry(json!({ "file": "latin.ttf", "index": 1 })), "it holds 1 font"),
        (entry(json!({ "file": "latin.ttf", "line_height": 20 })), "from 0.25 to 4"),
        (entry(json!({ "file": "latin.ttf", "dialog_size": 20 })), "dialogs do not use"),
        (entry(json!({ "file": "colour.ttf" })), "colour or bitmap font"),
        (both.with("game/fonts/Latin/dialogs", json!(true)), "dialogs use the font `Latin`"),
        (file(b""), "not a TTF or OTF font"),
        (file(b"wOF2\0\x01\0\0"), "WOFF web font"),
        (file(&fixture("latin.ttf")[..600]), "cut short"),
    ] {
        assert!(sketch.error().contains(told), "{}", sketch.error());
    }
}

/// `WIREPLAY_SCALE` multiplies the number of tries.
#[test]
fn a_damaged_font_is_refused_or_drawn_and_never_panics() {
    let scale = std::env::var("WIREPLAY_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let mut seed = 1u64;
    let mut below = |end: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % end
    };
    let sketch = Sketch::new()
        .with("game/fonts", json!({ "Story": { "file": "it" } }))
        .with("game/screen/size", json!([40, 30]))
        .property("position", json!([20, 15]))
        .property("size", json!([40, 0]))
        .property("text_size", json!(8))
        .property("text", json!("AVe\u{301} ببب אב あ。L"));
    let (mut drawn, mut refused) = (0, 0);
    for name in FILES.iter().cycle().take(600 * scale) {
        let mut file = fixture(name);
        for _ in 0..=below(4) {
            let at = below(file.len());
            file[at] = [0, 0x7F, 0x80, 0xFF, below(256) as u8][below(5)];
        }
        match sketch.clone().file("it", file).load() {
            Ok(game) => drawn += game.start(0).screenshot().rgba().len().min(1),
            Err(report) => refused += usize::from(report.to_string().contains("cannot load `it`")),
        }
    }
    assert!(drawn > 100 && refused > 100 && drawn + refused == 600 * scale, "{drawn}, {refused}");
}

#[test]
fn a_font_is_renamed_wherever_it_is_named() {
    let value = json!({ "expr": "measure_text('A', 0, 9, 'Story').x > 1 ? 'Story' : 'Other'" });
    let scratch = Scratch::with_game(
        json!({
            "fonts": {
                "Story": { "file": "assets/latin.ttf", "dialogs": true },
                "Other": { "file": "builtin:fonts/pixel", "fallback": ["Story"] }
            },
            "scene": [{ "object": "Main", "transform": { "font": "Story", "text": "Story" } }]
        }),
        json!({
            "start": { "type": "on_start", "next": "set" },
            "set": { "type": "set_variable", "variable": "self.transform.font", "value": value, "next": "tell" },
            "tell": { "type": "call", "function": "builtin:Splash", "args": { "message": "A" } }
        }),
    );
    scratch.write("game/assets/latin.ttf", fixture("latin.ttf"));
    scratch.run(&["rename", "game", "font", "Story", "Tale"]).exits(0);
    let both = scratch.read("game/game.json") + &scratch.read("game/components/main.json");
    assert_eq!(["Story", "Tale"].map(|name| both.matches(name).count()), [1, 5]);
}

#[test]
fn a_stored_game_with_fonts_keeps_its_measures_and_its_checksums() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/format-1-additions/fonts", "game");
    scratch.run(&["test", "game"]).exits(0).says("1 passed");
}

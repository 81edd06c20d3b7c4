//! Plays Picture Puzzle through the library. The game's own scripts are under its `tests/`.

use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

use crate::common::{Scratch, repository};
use serde_json::{Value, json};
use wireplay::{ChosenPicture, Effect, Game, Input, Play, Screenshot, Script, TraceOptions};

const FOLDER: &str = "graphs/picture-puzzle";

static PUZZLE: LazyLock<Game> = LazyLock::new(|| Game::open(repository().join(FOLDER)).unwrap());

struct Player {
    game: Game,
    play: Play,
}

impl Player {
    fn new(game: &Game, seed: u64) -> Self {
        Self { game: game.clone(), play: game.start(seed) }
    }

    /// Traces the nodes of these graphs.
    fn tracing(graphs: &[&str]) -> Self {
        let mut options = TraceOptions::default();
        options.graphs = graphs.iter().map(ToString::to_string).collect();
        Self { game: PUZZLE.clone(), play: PUZZLE.start_traced(0, options) }
    }

    #[track_caller]
    fn run(&mut self, commands: Value) -> &mut Self {
        let text = json!({ "format": 1, "script": commands }).to_string();
        let script = Script::parse(&self.game, "script", &text);
        let outcome = script.unwrap_or_else(|report| panic!("{report}")).run(&mut self.play);
        outcome.unwrap_or_else(|problem| panic!("{problem}"));
        if let Some((error, _)) = self.play.errors().next() {
            panic!("{error}");
        }
        self
    }

    /// The trace of these commands alone.
    fn trace(&mut self, commands: Value) -> String {
        self.play.take_trace();
        self.run(commands).play.take_trace()
    }

    fn numbers(&mut self, list: &str) -> Vec<usize> {
        match self.run(json!([{ "print": list }])).play.take_effects().pop() {
            Some(Effect::Log(line)) => serde_json::from_str(&line).unwrap(),
            other => panic!("expected a printed line, found {other:?}"),
        }
    }

    /// The piece in each slot.
    fn board(&mut self) -> Vec<usize> {
        let slots = 0..self.numbers("[$gridSize * $gridSize]")[0];
        let cells: Vec<_> =
            slots.map(|slot| format!("data('Board Slots', {slot}, 'piece')")).collect();
        self.numbers(&format!("[{}]", cells.join(", ")))
    }

    /// Lets the computer sort, and checks that it swapped each pair that was out of order once.
    #[track_caller]
    fn sort(&mut self, pieces: usize) {
        let board = self.board();
        self.run(json!([
            { "click": "Fast Button" },
            { "key": "A" },
            { "until": "state() == 'Solved'", "within": 1000 }
        ]));
        assert_eq!(self.board(), Vec::from_iter(0..pieces), "from {board:?}");
        let smaller_after = |at: usize| board[at..].iter().filter(|&&n| n < board[at]).count();
        let inversions: usize = (0..pieces).map(smaller_after).sum();
        assert_eq!(self.numbers("[$swaps]"), [inversions], "from {board:?}");
    }

    fn upload(&mut self, picture: ChosenPicture) -> &mut Self {
        self.play.queue(Input::Picture(picture));
        self.run(json!([{ "steps": 1 }]))
    }
}

fn pixel(screenshot: &Screenshot, [x, y]: [usize; 2]) -> [u8; 3] {
    let at = 4 * (y * screenshot.size()[0] as usize + x);
    screenshot.rgba()[at..at + 3].try_into().unwrap()
}

/// The middle of a slot, on a board with `side` slots in a row.
fn middle(slot: usize, side: usize) -> [usize; 2] {
    let along = |cell: usize| (2 * cell + 1) * 280 / side;
    [40 + along(slot % side), 80 + along(slot / side)]
}

/// How far apart two colours are, in the channel where they differ most.
fn distance(a: [u8; 3], b: [u8; 3]) -> u32 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel]).into()).max().unwrap()
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(repository().join("tests/fixtures/pictures").join(name)).unwrap()
}

/// Loads a copy of the game, with one of its files changed.
fn edited(file: &str, edit: impl FnOnce(&mut Value)) -> Game {
    let (scratch, file) = (Scratch::new(), format!("game/{file}"));
    scratch.copy(FOLDER, "game");
    let mut json = serde_json::from_str(&scratch.read(&file)).unwrap();
    edit(&mut json);
    scratch.write_json(&file, &json);
    Game::open(scratch.path("game")).unwrap_or_else(|report| panic!("{report}"))
}

/// Adds a count at this row of Piece Counts, as docs/games/picture-puzzle.md describes.
fn add_count(game: &mut Value, side: usize, row: usize) {
    let count = (side * side).to_string();
    let column = format!("pieces{count}");
    let counts = game["tables"]["Piece Counts"]["rows"].as_array_mut().unwrap();
    counts.insert(row, json!({ "name": count, "gridSize": side, "piecesColumn": column }));
    game["tables"]["Pictures"]["columns"][&column] = json!("sprite");
    for (row, picture) in ["Sunrise", "Harbor", "Garden"].into_iter().enumerate() {
        let (sprite, file) = (format!("{picture} {count}"), &game["sprites"][picture]["picture"]);
        game["sprites"][&sprite] = json!({ "picture": file, "columns": side, "rows": side });
        game["tables"]["Pictures"]["rows"][row][&column] = json!(sprite);
    }
    game["scene"].as_array_mut().unwrap().push(json!({
        "object": "Count Button",
        "name": format!("{count} Button"),
        "instance": { "pieceCount": count },
        "transform": { "position": [891, 682] }
    }));
}

#[test]
fn trace_of_an_exchange() {
    let mut player =
        Player::tracing(&["Player Exchange", "Make Player Exchange", "Exchange Slots"]);
    insta::assert_snapshot!(player.trace(json!([{ "key": "1" }, { "key": "4" }])));
}

#[test]
fn trace_of_a_drag() {
    let mut player = Player::tracing(&["Piece Pointer", "Piece Press", "Exchange Slots"]);
    insta::assert_snapshot!(player.trace(json!([
        { "pointer_down": middle(0, 8) },
        { "steps": 1 },
        { "pointer_up": middle(9, 8) },
        { "steps": 1 }
    ])));
}

#[test]
fn trace_of_one_step() {
    let mut player = Player::tracing(&["Request Step", "Computer Sort", "Compare Next Pair"]);
    insta::assert_snapshot!(player.trace(json!([{ "key": "Space" }])));
}

#[test]
fn trace_of_the_end_of_a_pass() {
    let mut player = Player::tracing(&["Computer Sort", "Finish Sort Pass", "Lesson Lines"]);
    player.run(json!([{ "click": "Fast Button" }]));
    player.run(vec![json!({ "key": "Space" }); 62].into());
    insta::assert_snapshot!(player.trace(json!([{ "key": "Space" }])));
}

#[test]
fn trace_of_the_panel() {
    let graphs = ["Lesson Panel Switch", "Close Lesson Panel", "Show If Sort Under Way"];
    let mut player = Player::tracing(&graphs);
    player.run(json!([{ "key": "Space" }]));
    insta::assert_snapshot!(player.trace(json!([{ "key": "F" }, { "click": "Close Button" }])));
}

#[test]
fn the_opening_board_sorts_with_known_figures() {
    let figures = "[$comparisons, $swaps, $comparedSlot, $rangeStart, $rangeEnd, $piecesHome, \
                   state() == 'Solved' ? 1 : 0]";
    let mut player = Player::new(&PUZZLE, 0);
    assert_eq!(player.board(), Vec::from_iter((0..64).map(|slot| (5 * slot + 3) % 64)));
    player.run(json!([{ "click": "Fast Button" }]));
    let mut done = 0;
    for (presses, expected) in [
        (1, [1, 0, 0, 0, 63, 0, 0]),
        (63, [63, 51, 62, 0, 62, 5, 0]),
        (64, [64, 51, 61, 0, 62, 5, 0]),
        (125, [125, 99, 0, 1, 62, 3, 0]),
        (1478, [1478, 819, 37, 15, 48, 64, 1]),
        (1500, [1478, 819, 37, 15, 48, 64, 1]),
    ] {
        player.run(vec![json!({ "key": "Space" }); presses - done].into());
        assert_eq!(player.numbers(figures), expected, "after {presses} Steps");
        done = presses;
    }
}

#[test]
fn random_boards_of_each_size_sort_in_as_many_swaps_as_they_have_inversions() {
    for (pieces, seeds) in [(9, 24), (16, 10), (36, 3), (64, 2)] {
        let mut boards = BTreeSet::new();
        for seed in 0..seeds {
            let mut player = Player::new(&PUZZLE, seed);
            player.run(json!([{ "click": format!("{pieces} Button") }]));
            assert!(boards.insert(player.board()), "seed {seed} deals an earlier seed's board");
            player.sort(pieces);
        }
    }
}

#[test]
fn every_graph_is_there_and_says_what_it_does() {
    let components = "Arrange Board, Button Look, Choose Picture, Choose Piece Count, Choose Speed, \
        Close Lesson, Command Button, Computer Sort, Input Interruptions, Keyboard Focus, \
        Lay Out Slot, Lesson Lines, Lesson Panel Switch, Make Board, Picture Complete, \
        Piece Pointer, Piece Press, Pieces Home, Player Exchange, Puzzle Commands, \
        Show Count Underline, Show Outline, Show Picture, Show Piece, Show Sort Lines, \
        Show Speed Underline, Show Whole Picture, Show With Lesson Panel, Slide Piece, Sort Timer, \
        Upload Picture, Who Plays";
    let functions = "Check Board Valid, Choose Piece Sprite, Choose Slot, Clear Selection, \
        Clear Sort, Close Lesson Panel, Color Outline, Compare Next Pair, Count Piece Copies, \
        Count Pieces Home, Exchange Slots, Finish Sort Pass, Hide Focus, Lay Out One Slot, \
        Let Computer Play, Let Player Play, Make Player Exchange, Move Focus, Request Lesson, \
        Request Reset, Request Shuffle, Request Sort, Request Step, Request Upload, \
        Restore Start Arrangement, Show If Lesson Open, Show If Sort Under Way, Shuffle Board, \
        Slide Pieces, Slot Center, Start Sort Timer, Stop Sort Timer, Underline Chosen Count, \
        Underline Chosen Speed, Update Whole Picture, Use Picture";
    for (sort, expected) in [("component", components), ("function", functions)] {
        let mut names = Vec::new();
        for file in fs::read_dir(repository().join(FOLDER).join(format!("{sort}s"))).unwrap() {
            let text = fs::read_to_string(file.unwrap().path()).unwrap();
            let graph: Value = serde_json::from_str(&text).unwrap();
            let name = graph[sort].as_str().unwrap().to_string();
            assert!(graph["about"].as_str().is_some_and(|about| about.ends_with('.')), "{name}");
            names.push(name);
        }
        names.sort();
        assert_eq!(names.join(", "), expected);
    }
    assert!(PUZZLE.warnings().problems().is_empty(), "{}", PUZZLE.warnings());
}

#[test]
fn an_edited_graph_changes_the_game_with_no_rebuild() {
    let descending = edited("functions/compare-next-pair.json", |graph| {
        graph["nodes"]["ifOutOfOrder"]["compare"] = json!("<");
    });
    let step = json!([{ "key": "Space" }]);
    assert_eq!(Player::new(&PUZZLE, 0).run(step.clone()).board()[..2], [3, 8]);
    assert_eq!(Player::new(&descending, 0).run(step).board()[..2], [8, 3]);
}

#[test]
fn a_count_of_25_leaves_the_opening_board_as_it_is() {
    let mut player = Player::new(&edited("game.json", |game| add_count(game, 5, 2)), 0);
    assert_eq!(player.board(), Player::new(&PUZZLE, 0).board());
    player.run(json!([{ "click": "25 Button" }])).sort(25);
    assert_shows_the_fixture(player.upload(ChosenPicture::decode(&fixture("wide.png"))), "25");
}

#[test]
fn a_count_of_100_makes_the_game_start_shuffled() {
    for start_side in [8, 10] {
        let game = edited("game.json", |game| {
            add_count(game, 10, 4);
            game["variables"]["gridSize"] = json!(start_side);
        });
        let mut player = Player::new(&game, 0);
        let board = player.board();
        assert_ne!(board, Player::new(&game, 1).board());
        assert_eq!(BTreeSet::from_iter(board), (0..start_side * start_side).collect());
        player.run(json!([
            { "click": "100 Button" },
            { "click": middle(99, 10) },
            { "expect": "$selectedSlot == 99" },
            { "key": "Space" },
            { "expect": "$comparisons == 1 && $rangeEnd == 99" }
        ]));
        assert_shows_the_fixture(player.upload(ChosenPicture::decode(&fixture("wide.png"))), "100");
    }
}

/// The fixtures' middle square has four coloured quarters, and red and blue bands lie beside it.
#[track_caller]
fn assert_shows_the_fixture(player: &mut Player, label: &str) {
    const QUARTERS: [[[u8; 3]; 2]; 2] = [[[0, 200, 0], [255, 220, 0]], [[255; 3], [0; 3]]];
    let (board, screenshot) = (player.board(), player.play.screenshot());
    let check = |at: [usize; 2], [right, lower]: [bool; 2]| {
        let (found, expected) = (pixel(&screenshot, at), QUARTERS[lower as usize][right as usize]);
        assert!(distance(found, expected) < 16, "{label}: {found:?} at {at:?}, not {expected:?}");
    };
    for [x, y] in [[648, 86], [756, 86], [648, 194], [756, 194]] {
        check([x, y], [x > 702, y > 140]);
    }
    let side = board.len().isqrt();
    for (slot, piece) in board.into_iter().enumerate() {
        // An odd board's middle row and column lie on the seams.
        let home = [piece % side, piece / side].map(|cell| (2 * cell + 1).cmp(&side));
        if home.iter().all(|half| half.is_ne()) {
            check(middle(slot, side), home.map(|half| half.is_gt()));
        }
    }
}

#[test]
fn an_upload_in_any_format_is_turned_upright_and_cut_from_its_middle() {
    for stance in ["wide", "sideways"] {
        for (format, pieces) in [("png", 9), ("jpg", 16), ("webp", 36), ("avif", 64)] {
            let (name, mut player) = (format!("{stance}.{format}"), Player::new(&PUZZLE, 0));
            player.run(json!([
                { "click": format!("{pieces} Button") },
                { "click": "Upload Button" }
            ]));
            assert_eq!(player.play.take_effects(), [Effect::ChoosePicture]);
            assert_shows_the_fixture(player.upload(ChosenPicture::decode(&fixture(&name))), &name);
        }
    }
}

#[test]
fn a_file_that_cannot_be_used_changes_only_the_message() {
    const MESSAGE_TOP: usize = 660;
    let padded = |length| {
        let mut file = fixture("wide.png");
        file.resize(length, 0);
        file
    };
    let mut absurd = fixture("wide.jpg");
    let frame_header = absurd.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    absurd[frame_header + 5..frame_header + 9].fill(0xea);

    let mut player = Player::new(&PUZZLE, 0);
    player.upload(ChosenPicture::decode(&padded(25 << 20)));
    player.run(json!([
        { "expect": "$picture == 'Uploaded'" },
        { "key": "1" }, { "key": "2" }, { "steps": 15 }, { "key": "3" }
    ]));
    let above_message = |player: &Player| {
        let screenshot = player.play.screenshot();
        screenshot.rgba()[..4 * screenshot.size()[0] as usize * MESSAGE_TOP].to_vec()
    };
    let before = (player.board(), above_message(&player));
    for (file, reason) in [
        (Vec::new(), "not a PNG"),
        (fixture("wide.png")[..120].to_vec(), "damaged"),
        (fixture("wide.avif")[..300].to_vec(), "damaged"),
        (padded((25 << 20) + 1), "25 MB"),
        (absurd, "60138 x 60138"),
    ] {
        let picture = ChosenPicture::decode(&file);
        assert!(format!("{picture:?}").contains(reason), "expected it to be {reason}");
        player.run(json!([{ "set": "$message", "value": "" }])).upload(picture);
        player.run(json!([{ "expect": "$message == 'That picture could not be opened.'" }]));
        assert!((player.board(), above_message(&player)) == before, "{reason}");
    }
}

#[test]
fn no_two_tiles_of_a_picture_are_alike_at_their_middles() {
    const PATCH: usize = 16;
    const LEAST_MEAN_DISTANCE: u32 = 12;
    for picture in ["Sunrise", "Harbor", "Garden"] {
        let mut player = Player::new(&PUZZLE, 0);
        let board = player.run(json!([{ "click": format!("{picture} Button") }])).board();
        let screenshot = player.play.screenshot();
        let patch = |slot: usize| -> Vec<[u8; 3]> {
            let [left, top] = middle(slot, 8).map(|along| along - PATCH / 2);
            let points = (0..PATCH * PATCH).map(|at| [left + at % PATCH, top + at / PATCH]);
            points.map(|point| pixel(&screenshot, point)).collect()
        };
        let patches: Vec<_> = (0..64).map(patch).collect();
        let pairs = (0..64).flat_map(|a| (0..a).map(move |b| (a, b)));
        let apart = pairs.map(|(a, b)| {
            let sum: u32 = patches[a].iter().zip(&patches[b]).map(|(a, b)| distance(*a, *b)).sum();
            (sum / (PATCH * PATCH) as u32, board[a], board[b])
        });
        let (least, a, b) = apart.min().unwrap();
        assert!(least >= LEAST_MEAN_DISTANCE, "{picture}: tiles {a} and {b} are {least} apart");
    }
}

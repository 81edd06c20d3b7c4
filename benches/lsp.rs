//! Times `wireplay lsp` over its real protocol: `cargo bench --bench lsp`.
//!
//! A keystroke's diagnostics are set beside loading Picture Puzzle, and completion in a game of
//! 2,000 graphs beside a whole check of that game. Each time is a median, by the clock.

#[path = "../tests/commands/lsp/client.rs"]
mod client;

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use wireplay::{Files, Game};

use client::{Client, uri};

const GRAPHS: usize = 2000;
/// The time between a fast typist's keystrokes.
const PAUSE: Duration = Duration::from_millis(80);

/// An open file, and a cursor in it.
struct Typist {
    client: Client,
    uri: String,
    version: i32,
    line: usize,
    column: usize,
}

impl Typist {
    /// Puts the cursor after the first `piece`, which is on a line of ASCII.
    fn open(root: &Path, path: &str, piece: &str) -> Self {
        let (mut client, uri) = (Client::start(&[]), uri(&root.join(path)));
        client.initialize(root, json!({}));
        let text = fs::read_to_string(root.join(path)).unwrap();
        let document = json!({ "uri": uri, "languageId": "json", "version": 0, "text": text });
        client.notify("textDocument/didOpen", json!({ "textDocument": document }));
        let found = text
            .lines()
            .enumerate()
            .find_map(|(line, it)| Some((line, it.find(piece)? + piece.len())));
        let (line, column) = found.unwrap();
        Self { client, uri, version: 0, line, column }
    }

    /// Types a character, or on every other call deletes it again.
    fn press(&mut self, character: &str) {
        self.version += 1;
        let (removed, text) = if self.version % 2 == 1 { (0, character) } else { (1, "") };
        let [start, end] =
            [0, removed].map(|more| json!({ "line": self.line, "character": self.column + more }));
        let change = json!({ "range": { "start": start, "end": end }, "text": text });
        let document = json!({ "uri": self.uri, "version": self.version });
        self.client.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        );
    }

    fn diagnostics(&mut self) -> usize {
        let is_current = |it: &Value| it["uri"] == self.uri && it["version"] == self.version;
        let published = self.client.notification("textDocument/publishDiagnostics", is_current);
        published["diagnostics"].as_array().unwrap().len()
    }

    fn completions(&mut self) -> usize {
        let position = json!({ "line": self.line, "character": self.column });
        let place = json!({ "textDocument": { "uri": self.uri }, "position": position });
        self.client.request("textDocument/completion", place)["result"]["items"]
            .as_array()
            .unwrap()
            .len()
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let made = work();
    (start.elapsed(), made)
}

/// Prints the median of each column of times, and its ratio to that of the first.
fn report(labels: &[&str], rows: &[Vec<Duration>]) {
    let median = |column: usize| {
        let mut times = Vec::from_iter(rows.iter().map(|row| row[column]));
        times.sort();
        times[times.len() / 2]
    };
    for (column, label) in labels.iter().enumerate() {
        println!(
            "{label:52} {:>10.2?} {:>6.2}",
            median(column),
            median(column).div_duration_f64(median(0))
        );
    }
}

fn keystrokes() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("graphs/picture-puzzle");
    // Pictures are not decoded again while a game holds them, here or in the server.
    let _held = Game::open(&root).unwrap();
    let (mut files, mut waiting) = (Files::new(), vec![root.clone()]);
    while let Some(path) = waiting.pop() {
        match path.read_dir() {
            Ok(entries) => waiting.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                let name = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
                files.insert(&name, fs::read(&path).unwrap());
            }
        }
    }
    let mut typist = Typist::open(&root, "components/computer-sort.json", "\"expr\": \"");
    assert_eq!(typist.diagnostics(), 0);
    let mut round = || {
        std::thread::sleep(PAUSE);
        let mut times = vec![timed(|| Game::load(&files).unwrap()).0];
        std::thread::sleep(PAUSE);
        times.push(timed(|| Game::open(&root).unwrap()).0);
        for (character, errors) in [(" ", 0), ("*", 1), ("\"", 1)] {
            std::thread::sleep(PAUSE);
            let (time, found) = timed(|| {
                typist.press(character);
                typist.diagnostics()
            });
            assert_eq!(found, errors);
            times.push(time);
            typist.press(character);
            assert_eq!(typist.diagnostics(), 0);
        }
        times
    };
    let labels = [
        "Loading Picture Puzzle from memory",
        "  from disk",
        "A keystroke's diagnostics, with no error",
        "  with an error in an expression",
        "  with the file no longer JSON",
    ];
    report(&labels, &Vec::from_iter((0..31).map(|_| round())));
}

fn write_large_game(root: &Path) {
    let write = |path: String, json: Value| {
        fs::create_dir_all(root.join(&path).parent().unwrap()).unwrap();
        fs::write(root.join(path), format!("{json:#}")).unwrap();
    };
    let mut game = json!({ "format": 1, "name": "Large", "variables": { "score": 0 } });
    for number in 0..GRAPHS / 2 {
        let (component, function) = (format!("Part {number}"), format!("Scale {number}"));
        game["objects"][&component] = json!({ "components": [component] });
        write(
            format!("components/{number}.json"),
            json!({
                "format": 1, "component": component, "instance": { "speed": 1 }, "nodes": {
                    "tick": { "type": "on_step", "next": "test" },
                    "test": { "type": "branch", "condition": { "expr": "$score < self.speed * 10" }, "true": "scale" },
                    "scale": { "type": "call", "function": function, "args": { "amount": { "expr": "self.speed" } }, "next": "add" },
                    "add": { "type": "set_variable", "variable": "$score", "op": "+=", "value": { "from": "scale.result" } }
                }
            }),
        );
        write(
            format!("functions/{number}.json"),
            json!({
                "format": 1, "function": function, "inputs": { "amount": "number" }, "outputs": { "result": "number" }, "nodes": {
                    "in": { "type": "flow_in", "next": "out" },
                    "out": { "type": "return", "values": { "result": { "expr": format!("clamp(amount * {number}, 0, 99)") } } }
                }
            }),
        );
    }
    write("game.json".into(), game);
}

fn completion() {
    let folder = tempfile::tempdir().unwrap();
    write_large_game(folder.path());
    let open = |piece| Typist::open(folder.path(), "components/0.json", piece);
    let mut typists = ["< self.", "speed * "].map(open);
    typists.iter_mut().for_each(|typist| assert_eq!(typist.diagnostics(), 0));
    let [member, everything] = &mut typists;
    let mut round = || {
        let mut times = vec![
            timed(|| {
                member.press(" ");
                member.diagnostics()
            })
            .0,
        ];
        // Each completion is asked for straight after a keystroke, while its check is running.
        for (typist, fewest) in [(&mut *member, 1), (&mut *everything, GRAPHS / 2)] {
            std::thread::sleep(4 * PAUSE);
            let (time, found) = timed(|| {
                typist.press(" ");
                typist.completions()
            });
            assert!(found >= fewest);
            times.push(time);
            typist.diagnostics();
        }
        std::thread::sleep(4 * PAUSE);
        let mut fresh = open("< self.");
        times.push(timed(|| assert!(fresh.completions() > 0)).0);
        times
    };
    let labels = [
        "A whole check of 2,000 graphs, to its diagnostics",
        "Completion after `self.`",
        "Completion of any value, with 1,000 Functions",
        "Completion as the game is first opened",
    ];
    report(&labels, &Vec::from_iter((0..11).map(|_| round())));
}

fn main() {
    println!("{:52} {:>10} {:>6}", "", "time", "ratio");
    keystrokes();
    completion();
}

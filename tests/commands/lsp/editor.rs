//! A text editor as the tests need one: buffers, a cursor, and applying edits.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::{Value, json};

use super::client::{Client, uri};
use crate::common::Scratch;

/// Stands for the cursor in a text.
pub const CURSOR: char = '¦';
/// The folder of the game, with characters that a URI must escape.
pub const ROOT: &str = "my gäme #1";
pub const GAME: &str = "game.json";
pub const MAIN: &str = "components/main.json";
pub const SPLIT: &str = "functions/split.json";
pub const SCRIPT: &str = "tests/play.json";
pub const PRICES: &str = "tables/prices.csv";

pub const FILES: [(&str, &str); 5] = [
    (
        GAME,
        r#"{
  "format": 1,
  "name": "Test",
  "allow": ["unused_variable"],
  "variables": {
    "is_over": false,
    "score": 0,
    "pack": { "type": "list<Item>" }
  },
  "structures": { "Item": { "count": 1, "spot": { "type": "vector" } } },
  "events": { "scored": { "points": "number" } },
  "states": ["Playing", "Over"],
  "sounds": { "Jump": { "notes": [[440, 0.1]] } },
  "tables": { "Prices": { "columns": { "gold": "number" }, "file": "tables/prices.csv" } },
  "objects": { "Player": { "components": ["Main"] } },
  "scene": [{ "object": "Player", "name": "Hero" }]
}
"#,
    ),
    (
        MAIN,
        r#"{
  "format": 1,
  "component": "Main",
  "shared": { "goal": 10 },
  "instance": { "speed": 2 },
  "nodes": {
    "start": { "type": "on_start", "next": "loop" },
    "loop": { "type": "repeat", "times": { "expr": "@self.goal" }, "body": "send", "next": "ping" },
    "send": { "type": "broadcast", "event": "scored", "args": { "points": { "from": "loop.index" } } },
    "ping": { "type": "broadcast", "event": "ping" },
    "heard": { "type": "on_event", "event": "scored", "next": "add" },
    "add": { "type": "set_variable", "variable": "$score", "op": "+=", "value": { "from": "heard.points" } },
    "pinged": { "type": "on_event", "event": "ping", "next": "say" },
    "say": { "type": "log", "value": { "expr": "text(\"🎮\", SplitCoins(coins: $score, among: self.speed).rest)" }, "next": "buy" },
    "buy": { "type": "log", "value": { "expr": "data('Prices', 'sword', 'gold')" } }
  }
}
"#,
    ),
    (
        SPLIT,
        r#"{
  "format": 1,
  "function": "Split Coins",
  "about": "Shares *coins* out.",
  "inputs": { "coins": "number", "among": "number" },
  "outputs": { "each": "number", "rest": "number" },
  "nodes": {
    "in": { "type": "flow_in", "next": "out" },
    "out": { "type": "return", "values": { "each": { "expr": "coins / among" }, "rest": { "expr": "coins % among" } } }
  }
}
"#,
    ),
    (SCRIPT, r#"{ "format": 1, "script": [{ "send": "scored" }, { "expect": "$score > 0" }] }"#),
    (PRICES, "name,gold\r\nshield,5\r\nsword,9\r\n"),
];

pub fn original(path: &str) -> &'static str {
    FILES.iter().find(|file| file.0 == path).unwrap().1
}

/// One of the files, with the one place where it has `old` replaced.
#[track_caller]
pub fn edited(path: &str, old: &str, new: &str) -> String {
    assert_eq!(original(path).matches(old).count(), 1, "{old:?} should be in {path} once");
    original(path).replace(old, new)
}

pub fn position(text: &str, offset: usize) -> Value {
    let before = text[..offset].replace("\r\n", "\n").replace('\r', "\n");
    let line = before.rsplit('\n').next().unwrap();
    json!({ "line": before.matches('\n').count(), "character": line.encode_utf16().count() })
}

#[track_caller]
pub fn bytes(text: &str, range: &Value) -> Range<usize> {
    let offset = |end: &str| {
        let endings =
            text.match_indices(['\r', '\n']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        let mut starts = [0].into_iter().chain(endings.map(|(at, _)| at + 1));
        let from = starts.nth(range[end]["line"].as_u64().unwrap() as usize).expect("no such line");
        let mut offsets = (from..=text.len()).filter(|&at| text.is_char_boundary(at));
        offsets.find(|&at| position(text, at) == range[end]).expect("no such position")
    };
    offset("start")..offset("end")
}

pub fn applied(text: &str, edits: &[Value]) -> String {
    let mut edits =
        Vec::from_iter(edits.iter().map(|it| (bytes(text, &it["range"]), &it["newText"])));
    edits.sort_by_key(|(range, _)| range.start);
    let mut text = text.to_string();
    edits
        .into_iter()
        .rev()
        .for_each(|(range, new)| text.replace_range(range, new.as_str().unwrap()));
    text
}

pub fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

/// The text under one key of each item.
pub fn each<'a>(array: &'a Value, key: &str) -> Vec<&'a str> {
    items(array).iter().map(|item| item[key].as_str().unwrap()).collect()
}

pub struct Editor {
    pub client: Client,
    pub scratch: Scratch,
    /// Each with its version.
    buffers: BTreeMap<String, (i32, String)>,
}

impl Editor {
    /// One that understands all that the server can use.
    pub fn new() -> Self {
        let markdown = json!(["markdown"]);
        Self::with(json!({
            "workspace": { "workspaceEdit": { "documentChanges": true, "resourceOperations": ["create"] } },
            "textDocument": {
                "completion": { "completionItem": { "snippetSupport": true, "documentationFormat": markdown } },
                "hover": { "contentFormat": markdown },
                "signatureHelp": { "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } },
                "documentSymbol": { "hierarchicalDocumentSymbolSupport": true }
            }
        }))
    }

    pub fn with(capabilities: Value) -> Self {
        let mut editor =
            Self { client: Client::start(&[]), scratch: Scratch::new(), buffers: BTreeMap::new() };
        FILES.iter().for_each(|(path, text)| editor.write(path, text));
        editor.client.initialize(&editor.scratch.path(""), capabilities);
        editor
    }

    /// A path starts from the game's folder, or with `/`, from the workspace's.
    fn in_workspace(path: &str) -> String {
        path.strip_prefix('/').map_or(format!("{ROOT}/{path}"), String::from)
    }

    pub fn uri(&self, path: &str) -> String {
        uri(&self.scratch.path(&Self::in_workspace(path)))
    }

    pub fn path_of(&self, uri: &Value) -> String {
        uri.as_str().unwrap().strip_prefix(&self.uri("")).unwrap().trim_start_matches('/').into()
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        self.scratch.write(&Self::in_workspace(path), contents);
    }

    pub fn text(&self, path: &str) -> String {
        let on_disk = || self.scratch.read(&Self::in_workspace(path));
        self.buffers.get(path).map_or_else(on_disk, |(_, text)| text.clone())
    }

    /// Opens a file with this text, or changes it to that. Gives the place of the cursor in it, as a request has it.
    pub fn set(&mut self, path: &str, text: &str) -> Value {
        let (cursor, text) = (text.find(CURSOR).unwrap_or(0), text.replace(CURSOR, ""));
        let (uri, version) =
            (self.uri(path), self.buffers.get(path).map_or(1, |(version, _)| version + 1));
        if version == 1 {
            let document =
                json!({ "uri": uri, "languageId": "json", "version": version, "text": text });
            self.client.notify("textDocument/didOpen", json!({ "textDocument": document }));
        } else {
            let change = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "text": text }] });
            self.client.notify("textDocument/didChange", change);
        }
        let place = json!({ "textDocument": { "uri": uri }, "position": position(&text, cursor) });
        self.buffers.insert(path.into(), (version, text));
        place
    }

    pub fn close(&mut self, path: &str) {
        self.buffers.remove(path);
        self.client
            .notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(path) } }));
    }

    /// The place of the cursor in a piece of a file, such as `$sc¦ore`.
    #[track_caller]
    pub fn place(&self, path: &str, piece: &str) -> Value {
        let text = self.text(path);
        let start = text.find(&piece.replace(CURSOR, "")).expect("the file has no such piece");
        let position = position(&text, start + piece.find(CURSOR).unwrap_or(0));
        json!({ "textDocument": { "uri": self.uri(path) }, "position": position })
    }

    /// The result of a request that is not refused. `more` are other parameters than the place.
    #[track_caller]
    pub fn ask(&mut self, method: &str, mut place: Value, more: Value) -> Value {
        place.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        let mut response = self.client.request(&format!("textDocument/{method}"), place);
        assert_eq!(response["error"], Value::Null, "{method}");
        response["result"].take()
    }

    /// Those of an open file as it is now.
    pub fn diagnostics(&mut self, path: &str) -> Value {
        let (uri, version) = (self.uri(path), self.buffers[path].0);
        let is_it = |it: &Value| it["uri"] == uri && it["version"] == version;
        self.client.notification("textDocument/publishDiagnostics", is_it)["diagnostics"].take()
    }

    /// Waits until a file is said to have so many.
    pub fn diagnostics_numbering(&mut self, path: &str, count: usize) -> Value {
        let uri = self.uri(path);
        let is_it = |it: &Value| it["uri"] == uri && items(&it["diagnostics"]).len() == count;
        self.client.notification("textDocument/publishDiagnostics", is_it)["diagnostics"].take()
    }

    /// What a file has in a range.
    #[track_caller]
    pub fn marked(&self, path: &str, range: &Value) -> String {
        let text = self.text(path);
        text[bytes(&text, range)].into()
    }

    /// Makes a workspace edit in the buffers, and gives the paths of the files.
    pub fn apply(&mut self, edit: &Value) -> Vec<String> {
        let (created, changed): (Vec<_>, Vec<_>) =
            items(&edit["documentChanges"]).iter().partition(|it| it["kind"] == "create");
        created.into_iter().for_each(|file| self.write(&self.path_of(&file["uri"]), ""));
        let versioned = changed.into_iter().map(|change| {
            let path = self.path_of(&change["textDocument"]["uri"]);
            assert_eq!(
                change["textDocument"]["version"],
                json!(self.buffers.get(&path).map(|it| it.0))
            );
            (path, &change["edits"])
        });
        let plain = edit["changes"].as_object().into_iter().flatten();
        let mut files = Vec::from_iter(
            versioned.chain(plain.map(|(uri, edits)| (self.path_of(&json!(uri)), edits))),
        );
        files.sort_by_key(|(path, _)| path.clone());
        for (path, edits) in &files {
            self.set(path, &applied(&self.text(path), items(edits)));
        }
        files.into_iter().map(|(path, _)| path).collect()
    }
}

//! A session's life, and messages that are malformed.

use serde_json::{Value, json};

use super::client::Client;
use super::editor::*;
use crate::common::Scratch;

fn code(response: &Value) -> i64 {
    response["error"]["code"].as_i64().unwrap()
}

#[test]
fn a_session_starts_with_initialize_and_ends_with_shutdown_and_exit() {
    let (scratch, mut client) = (Scratch::new(), Client::start(&["--stdio"]));
    assert_eq!(code(&client.request("shutdown", json!(null))), -32002);
    let offered = client.initialize(&scratch.path(""), json!({ "textDocument": 7 }));
    assert_eq!(offered["serverInfo"]["name"], "wireplay");
    assert_eq!(offered["capabilities"]["renameProvider"]["prepareProvider"], true);
    assert_eq!(code(&client.request("initialize", json!({}))), -32600);
    assert_eq!(client.request("shutdown", json!(null)).get("result"), Some(&Value::Null));
    assert_eq!(code(&client.request("workspace/symbol", json!({ "query": "" }))), -32600);
    client.notify("exit", json!(null));
    assert_eq!(client.status(), 0);
}

#[test]
fn an_end_with_no_shutdown_has_status_1() {
    let mut editor = Editor::new();
    editor.client.notify("exit", json!(null));
    assert_eq!(editor.client.status(), 1);

    let mut editor = Editor::new();
    editor.set(MAIN, &edited(MAIN, r#""next": "loop""#, r#""next": "nope""#));
    editor.client.write(b"Content-Length: 500\r\n\r\n{");
    assert_eq!(editor.client.hang_up(), 1);
    assert_eq!(editor.diagnostics(MAIN)[0]["severity"], 1, "what was owed is still sent");
}

#[test]
fn no_message_ends_the_server() {
    let mut editor = Editor::new();
    let deep = "[".repeat(100_000);
    for (body, expected, id) in [
        (&b"{ not json"[..], -32700, json!(null)),
        (b"", -32700, json!(null)),
        (b"\xFF\xFE", -32700, json!(null)),
        (deep.as_bytes(), -32700, json!(null)),
        (b"[1, \"shutdown\"]", -32600, json!(null)),
        (b"{ \"id\": 7, \"method\": 3 }", -32600, json!(7)),
        (b"{ \"id\": 1e99, \"method\": \"shutdown\" }", -32600, json!(1e99)),
        (b"{ \"id\": \"a\", \"method\": \"dance\" }", -32601, json!("a")),
        (b"{ \"id\": 8, \"method\": \"textDocument/hover\" }", -32602, json!(8)),
        (b"{ \"id\": 9, \"method\": \"textDocument/rename\", \"params\": [] }", -32602, json!(9)),
    ] {
        editor.client.send(body);
        let response = editor.client.response();
        assert_eq!((code(&response), &response["id"]), (expected, &id));
    }
    for header in
        ["Content-Length: many\r\n\r\n", "Content-Length: 99999999999999\r\n\r\n", "hello\n\n"]
    {
        editor.client.write(header.as_bytes());
        assert_eq!(code(&editor.client.response()), -32700);
    }
    for method in ["didOpen", "didChange", "didSave", "didClose", "dance"] {
        for params in
            [json!(null), json!("text"), json!({ "textDocument": { "uri": editor.uri(MAIN) } })]
        {
            editor.client.notify(&format!("textDocument/{method}"), params);
        }
    }
    editor.client.notify("$/cancelRequest", json!({ "id": 12345 }));
    editor.client.send(r#"{ "id": 1, "result": null }"#);
    editor.client.write(b"left over from a body");
    let hover = editor.ask("hover", editor.place(MAIN, "$sc¦ore"), json!({}));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("$score: number"));
}

#[test]
fn edits_count_utf_16_units_and_may_lie_beyond_the_text() {
    let mut editor = Editor::new();
    editor.set(
        MAIN,
        "{ \"format\": 1, \"component\": \"Main\",\r\n\"about\": \"🎮?\", \"nodes\": 7\r\n",
    );
    let change = |from: [u32; 2], to: [u32; 2], text: &str| {
        let [start, end] =
            [from, to].map(|[line, character]| json!({ "line": line, "character": character }));
        json!({ "range": { "start": start, "end": end }, "text": text })
    };
    let changes = [
        change([1, 25], [1, 900], "{},"),
        change([99, 0], [u32::MAX, 5], "\"oops\": 1 }"),
        change([1, 13], [1, 12], "HALF"),
    ];
    let document = json!({ "uri": editor.uri(MAIN), "version": 2 });
    let message = json!({ "method": "textDocument/didChange", "params": { "textDocument": document, "contentChanges": changes } });
    editor.client.send(message.to_string().replace("HALF", r"\ud83c"));
    let published =
        editor.client.notification("textDocument/publishDiagnostics", |it| it["version"] == 2);
    assert_eq!(items(&published["diagnostics"]).len(), 1, "{published}");
    assert_eq!(published["diagnostics"][0]["range"], change([2, 0], [2, 6], "")["range"]);
}

#[test]
fn what_is_no_file_of_a_game_gets_no_answer() {
    let mut editor = Editor::new();
    let places = [
        "package.json",
        "schema/x.json",
        "components/.hidden.json",
        "/elsewhere/components/a.json",
    ];
    let mut places = Vec::from(places.map(|path| editor.set(path, "{ \"¦\": ")));
    let untitled =
        json!({ "uri": "untitled:Untitled-1", "languageId": "json", "version": 1, "text": "{" });
    editor.client.notify("textDocument/didOpen", json!({ "textDocument": untitled }));
    places.push(json!({ "textDocument": untitled, "position": { "line": 0, "character": 1 } }));
    for place in places {
        assert_eq!(editor.ask("completion", place.clone(), json!({})), Value::Null);
        assert_eq!(editor.ask("hover", place, json!({})), Value::Null);
    }
    editor.set(MAIN, original(MAIN));
    assert_eq!(editor.diagnostics(MAIN), json!([]));
    assert_eq!(editor.client.notifications, [] as [Value; 0]);
}

#[test]
fn a_cancelled_request_gets_one_response() {
    let mut editor = Editor::new();
    let id = editor.client.ask("textDocument/hover", editor.place(MAIN, "$sc¦ore"));
    editor.client.notify("$/cancelRequest", json!({ "id": id }));
    let response = editor.client.response();
    assert!(response["id"] == id && (response["result"].is_object() || code(&response) == -32800));
    assert!(editor.client.request("shutdown", json!(null))["error"].is_null());
}

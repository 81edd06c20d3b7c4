//! The client's side of the protocol, which the benchmark shares.

#![allow(dead_code, reason = "the benchmark uses only some of this")]

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

pub struct Client {
    server: Child,
    input: Option<ChildStdin>,
    output: Receiver<Value>,
    last_id: i32,
    /// Those that have come while something else was awaited.
    pub notifications: Vec<Value>,
}

pub fn uri(path: &Path) -> String {
    url::Url::from_file_path(path).unwrap().into()
}

impl Client {
    pub fn start(arguments: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wireplay"));
        command.arg("lsp").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let mut from_server = BufReader::new(server.stdout.take().unwrap());
        let (messages, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while from_server.read_line(&mut header).unwrap() > 0 {
                let length =
                    header.strip_prefix("Content-Length: ").unwrap().trim().parse::<usize>();
                let mut body = vec![0; length.unwrap() + "\r\n".len()];
                from_server.read_exact(&mut body).unwrap();
                _ = messages.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        Self { input: server.stdin.take(), server, output, last_id: 0, notifications: Vec::new() }
    }

    pub fn initialize(&mut self, root: &Path, capabilities: Value) -> Value {
        let answer = self
            .request("initialize", json!({ "rootUri": uri(root), "capabilities": capabilities }));
        self.notify("initialized", json!({}));
        answer["result"].clone()
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: impl AsRef<[u8]>) {
        let body = body.as_ref();
        self.write(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// Sends a request and gives its id.
    pub fn ask(&mut self, method: &str, params: Value) -> i32 {
        self.last_id += 1;
        let id = self.last_id;
        self.send(
            json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string(),
        );
        id
    }

    #[track_caller]
    pub fn receive(&mut self) -> Value {
        self.output.recv_timeout(Duration::from_secs(120)).expect("the server says nothing more")
    }

    /// The next response.
    #[track_caller]
    pub fn response(&mut self) -> Value {
        loop {
            match self.receive() {
                notification if notification["method"].is_string() => {
                    self.notifications.push(notification)
                }
                response => return response,
            }
        }
    }

    /// The whole response, which may be an error.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let response = self.response();
        assert_eq!(response["id"], id);
        response
    }

    /// The parameters of the first notification that passes a test, which is then forgotten.
    #[track_caller]
    pub fn notification(&mut self, method: &str, test: impl Fn(&Value) -> bool) -> Value {
        loop {
            let is_it = |it: &Value| it["method"] == method && test(&it["params"]);
            if let Some(at) = self.notifications.iter().position(is_it) {
                return self.notifications.remove(at)["params"].take();
            }
            let next = self.receive();
            self.notifications.push(next);
        }
    }

    /// Ends the server's input, and gives its exit status.
    pub fn hang_up(&mut self) -> i32 {
        self.input = None;
        self.status()
    }

    pub fn status(&mut self) -> i32 {
        self.server.wait().unwrap().code().expect("the server was killed by a signal")
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

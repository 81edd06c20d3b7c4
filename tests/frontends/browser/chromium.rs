//! Drives headless Chromium by its DevTools protocol, over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Chromium {
    process: Child,
    messages: Receiver<Value>,
    session: Value,
    last_id: u64,
    /// Those that no test has taken yet.
    pub events: Vec<Value>,
}

impl Chromium {
    /// `CHROMIUM` names the program, if that is not `chromium`. `profile` is a new folder.
    pub fn start(profile: &Path) -> Self {
        std::fs::create_dir(profile).unwrap();
        let is_root = profile.metadata().unwrap().uid() == 0;
        // It reads commands from descriptor 3, and answers on 4.
        let mut process = Command::new("sh")
            .args([
                "-c",
                r#"exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#,
                "sh",
            ])
            .args(["--headless", "--remote-debugging-pipe", "--no-first-run", "--mute-audio"])
            .args(["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"])
            .args([
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
            ])
            .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
            .arg(format!("--user-data-dir={}", profile.display()))
            .args(is_root.then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, messages) = mpsc::channel();
        let answers = BufReader::new(process.stdout.take().unwrap()).split(0).map_while(Result::ok);
        std::thread::spawn(move || {
            answers
                .flat_map(|bytes| serde_json::from_slice(&bytes))
                .try_for_each(|it| sender.send(it).ok())
        });
        let mut browser =
            Self { process, messages, session: Value::Null, last_id: 0, events: Vec::new() };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = browser.call("Target.attachToTarget", attach)["sessionId"].take();
        for domain in ["Page", "Runtime", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Page.setInterceptFileChooserDialog", json!({ "enabled": true }));
        browser
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        let mut request = json!({ "id": self.last_id, "method": method, "params": parameters });
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        let pipe = self.process.stdin.as_mut().unwrap();
        pipe.write_all(format!("{request}\0").as_bytes()).expect("Chromium is installed");
        loop {
            let mut message = self.messages.recv_timeout(PATIENCE).expect("Chromium answers");
            if message["id"] == self.last_id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    /// Waits for an event of this name, and gives what it carries.
    #[track_caller]
    pub fn event(&mut self, name: &str) -> Value {
        loop {
            if let Some(at) = self.events.iter().position(|event| event["method"] == name) {
                return self.events.remove(at)["params"].take();
            }
            self.events.push(self.messages.recv_timeout(PATIENCE).expect(name));
        }
    }

    /// The value of JavaScript, once any promise is kept.
    #[track_caller]
    pub fn evaluate(&mut self, code: &str) -> Value {
        let parameters = json!({ "expression": code, "awaitPromise": true, "returnByValue": true });
        let mut outcome = self.call("Runtime.evaluate", parameters);
        assert!(outcome["exceptionDetails"].is_null(), "{code}: {}", outcome["result"]);
        outcome["result"]["value"].take()
    }

    #[track_caller]
    pub fn wait_for(&mut self, code: &str, wanted: impl Into<Value>) {
        let (start, wanted) = (Instant::now(), wanted.into());
        loop {
            let found = self.evaluate(code);
            if found == wanted {
                return;
            }
            assert!(start.elapsed() < PATIENCE / 2, "{code} is still {found}, and not {wanted}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn mouse(&mut self, what: &str, [x, y]: [f64; 2]) {
        let buttons = u8::from(what != "mouseReleased");
        let event = json!({ "type": what, "x": x, "y": y, "button": "left", "buttons": buttons, "clickCount": 1 });
        self.call("Input.dispatchMouseEvent", event);
    }

    /// Each finger is its id and its place.
    pub fn touch(&mut self, what: &str, fingers: &[(u32, [f64; 2])]) {
        let points =
            Vec::from_iter(fingers.iter().map(|(id, [x, y])| json!({ "id": id, "x": x, "y": y })));
        self.call("Input.dispatchTouchEvent", json!({ "type": what, "touchPoints": points }));
    }

    /// Presses and releases the key at the place `code`, which the layout calls `key`.
    pub fn key(&mut self, code: &str, key: &str) {
        self.key_with(0, code, key);
    }

    /// The same with modifiers held: 2 is Control, and 4 is Meta.
    pub fn key_with(&mut self, modifiers: u8, code: &str, key: &str) {
        let text = if key.chars().count() == 1 { key } else { "" };
        for what in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({ "type": what, "code": code, "key": key, "text": text, "modifiers": modifiers }),
            );
        }
    }
}

impl Drop for Chromium {
    /// It ends, with all its processes, when its pipe is closed.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let start = Instant::now();
        while matches!(self.process.try_wait(), Ok(None)) && start.elapsed() < PATIENCE / 10 {
            std::thread::sleep(Duration::from_millis(20));
        }
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

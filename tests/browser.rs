//! A headless Chromium, driven through the DevTools protocol on a pair of pipes.

use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Starts the browser that `CHROMIUM` names, or else the one on the path, with the protocol on
/// descriptors 3 and 4. As root, Chromium starts only without its sandbox.
const LAUNCH: &str = r#"
browser=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome)}
[ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"
exec "$browser" --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --remote-debugging-pipe "$@" 3<&0 4>&1 </dev/null >/dev/null
"#;

pub(crate) struct Browser {
    process: Child,
    commands: ChildStdin,
    messages: Receiver<Value>,
    last_id: u64,
    session: Option<Value>,
    events: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    /// Opens a file and waits until it has loaded.
    pub(crate) fn open(page: &Path) -> Self {
        let profile = TempDir::new().unwrap();
        let mut process = Command::new("sh")
            .args([
                "-c",
                LAUNCH,
                "sh",
                &format!("--user-data-dir={}", profile.path().display()),
            ])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (commands, replies) = (
            process.stdin.take().unwrap(),
            process.stdout.take().unwrap(),
        );
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            let mut replies = BufReader::new(replies).split(0).map_while(Result::ok);
            replies.try_for_each(|reply| sender.send(serde_json::from_slice(&reply).unwrap()))
        });
        let mut browser = Self {
            process,
            commands,
            messages,
            last_id: 0,
            session: None,
            events: Vec::new(),
            _profile: profile,
        };

        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser.call(
            "Target.attachToTarget",
            json!({"targetId": tab["targetId"], "flatten": true}),
        );
        browser.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Network", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.visit(page);
        browser
    }

    /// Goes to another file.
    pub(crate) fn visit(&mut self, page: &Path) {
        self.events.clear();
        self.call(
            "Page.navigate",
            json!({"url": format!("file://{}", page.display())}),
        );
        self.wait_for("Page.loadEventFired", |_| true);
    }

    /// Presses Back, and waits for the `event` that ends it.
    pub(crate) fn back(&mut self, event: &'static str) {
        self.events.clear();
        self.evaluate("history.back()");
        self.wait_for(event, |_| true);
    }

    /// Presses the key with this name and code.
    pub(crate) fn press(&mut self, key: &str, code: u8) {
        for kind in ["rawKeyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code}),
            );
        }
    }

    /// Clicks the element that `selector` picks.
    pub(crate) fn click(&mut self, selector: &str) {
        self.evaluate(&format!("document.querySelector(`{selector}`).click()"));
    }

    /// Clicks a button, and waits until its file is in `folder`.
    pub(crate) fn save(&mut self, selector: &str, folder: &Path) {
        self.call(
            "Browser.setDownloadBehavior",
            json!({"behavior": "allow", "downloadPath": folder, "eventsEnabled": true}),
        );
        self.events
            .retain(|event| event["method"] != "Browser.downloadProgress");
        self.click(selector);
        self.wait_for("Browser.downloadProgress", |progress| {
            progress["state"] == "completed"
        });
    }

    /// Makes the window this wide, with a "light" or "dark" theme.
    pub(crate) fn emulate(&mut self, width: u32, theme: &str) {
        self.call(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width < 600}),
        );
        self.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": theme}]}),
        );
    }

    fn wait_for(&mut self, method: &'static str, holds: fn(&Value) -> bool) {
        while !self.events(method).any(|event| holds(&event["params"])) {
            let event = self.receive();
            self.events.push(event);
        }
    }

    /// The value of a JavaScript expression in the page.
    pub(crate) fn evaluate(&mut self, expression: &str) -> Value {
        let reply = self.call(
            "Runtime.evaluate",
            json!({"expression": expression, "returnByValue": true}),
        );
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].clone()
    }

    /// Types over the contents of the field that `selector` picks.
    pub(crate) fn type_into(&mut self, selector: &str, text: &str) {
        self.evaluate(&format!("{{ const field = document.querySelector('{selector}'); field.focus(); field.select() }}"));
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Every address requested so far, other than `data:` ones.
    pub(crate) fn requests(&self) -> Vec<&str> {
        let addresses = self
            .events("Network.requestWillBeSent")
            .filter_map(|event| event["params"]["request"]["url"].as_str());
        addresses
            .filter(|address| !address.starts_with("data:"))
            .collect()
    }

    /// Everything that the page logged, threw or was refused, and any dialog it opened.
    pub(crate) fn complaints(&self) -> Vec<&Value> {
        let kinds = [
            "Runtime.consoleAPICalled",
            "Runtime.exceptionThrown",
            "Log.entryAdded",
            "Page.javascriptDialogOpening",
        ];
        kinds
            .into_iter()
            .flat_map(|kind| self.events(kind))
            .collect()
    }

    fn events(&self, method: &'static str) -> impl Iterator<Item = &Value> {
        self.events
            .iter()
            .filter(move |event| event["method"] == method)
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let mut command = json!({"id": self.last_id, "method": method, "params": params});
        if let Some(session) = &self.session {
            command["sessionId"] = session.clone();
        }
        self.commands
            .write_all(format!("{command}\0").as_bytes())
            .expect(NO_ANSWER);
        loop {
            let message = self.receive();
            if message["id"] == self.last_id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].clone();
            }
            self.events.push(message);
        }
    }

    fn receive(&self) -> Value {
        self.messages
            .recv_timeout(Duration::from_secs(120))
            .expect(NO_ANSWER)
    }
}

const NO_ANSWER: &str = "Chromium does not answer; install it, or set CHROMIUM to its path";

impl Drop for Browser {
    fn drop(&mut self) {
        let close = json!({"id": 0, "method": "Browser.close"});
        let _ = self.commands.write_all(format!("{close}\0").as_bytes());
        // The pipe closes when the browser has gone; a hung one is killed.
        while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

//! Headless Chromium, driven through the DevTools protocol on a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::Engine;
use serde_json::{Value, json};
use tempfile::TempDir;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --remote-debugging-pipe --window-size=1500,1000";

pub(crate) struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
    events: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    /// With the network off.
    pub(crate) fn open(page: &Path) -> Self {
        let profile = TempDir::new().unwrap();
        // It reads descriptor 3 and writes 4.
        let mut child = Command::new("sh")
            .args([
                "-c",
                r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#,
                "sh",
            ])
            .args(FLAGS.split_whitespace())
            .args(crate::is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut browser = Self {
            replies: BufReader::new(child.stdout.take().unwrap()),
            session: Value::Null,
            calls: 0,
            events: Vec::new(),
            _profile: profile,
            child,
        };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser.call(
            "Target.attachToTarget",
            json!({"targetId": target["targetId"], "flatten": true}),
        );
        browser.session = attached["sessionId"].clone();
        for domain in ["Page", "Runtime", "Network", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        let offline = json!({"offline": true, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1});
        browser.call("Network.emulateNetworkConditions", offline);
        browser.events.clear();
        browser.call(
            "Page.navigate",
            json!({"url": format!("file://{}", page.display())}),
        );
        browser.await_load();
        browser
    }

    fn await_load(&mut self) {
        let is_load = |event: &Value| event["method"] == "Page.loadEventFired";
        while !self.events.iter().any(is_load) {
            let event = self.receive();
            self.events.push(event);
        }
        self.events.retain(|event| !is_load(event));
    }

    pub(crate) fn reload(&mut self) {
        self.call("Page.reload", json!({}));
        self.await_load();
    }

    /// To an earlier address in the same page.
    pub(crate) fn back(&mut self) {
        self.ask("await new Promise(done => { addEventListener('popstate', () => done(0)); history.back() })");
    }

    /// In CSS pixels.
    pub(crate) fn resize(&mut self, width: u32, height: u32) {
        self.call(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}),
        );
    }

    fn receive(&mut self) -> Value {
        let mut message = Vec::new();
        self.replies.read_until(0, &mut message).unwrap();
        assert_eq!(
            message.pop(),
            Some(0),
            "chromium has ended; is it on the PATH?"
        );
        serde_json::from_slice(&message).unwrap()
    }

    pub(crate) fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        write!(self.child.stdin.as_ref().unwrap(), "{request}\0").unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    /// Once the page has been drawn. `all(selector)` gives an array of elements.
    pub(crate) fn ask(&mut self, expression: &str) -> Value {
        let script = format!(
            "(async () => {{ const all = (it) => [...document.querySelectorAll(it)];
               for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); return {expression} }})()"
        );
        let mut result = self.call(
            "Runtime.evaluate",
            json!({"expression": script, "awaitPromise": true, "returnByValue": true}),
        );
        assert!(
            result["exceptionDetails"].is_null(),
            "{expression}: {result}"
        );
        result["result"]["value"].take()
    }

    /// With the mouse, so that it fails if something lies over the element.
    pub(crate) fn click(&mut self, selector: &str) {
        self.ask(&format!(
            "all({selector:?})[0].scrollIntoView({{block: 'center'}})"
        ));
        let at = self.ask(&format!("(it => [it.x + it.width / 2, it.y + it.height / 2])(all({selector:?})[0].getBoundingClientRect())"));
        for kind in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1}),
            );
        }
    }

    pub(crate) fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            "End" => (35, ""),
            "ArrowRight" => (39, ""),
            "ArrowDown" => (40, ""),
            letter => (0, letter),
        };
        for kind in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code}),
            );
        }
    }

    /// Presses Tab until the focus is on such an element.
    pub(crate) fn tab_to(&mut self, selector: &str) {
        let is_there = format!("document.activeElement.matches({selector:?})");
        let arrives = (0..150).any(|_| {
            self.press("Tab");
            self.ask(&is_there) == true
        });
        assert!(arrives, "Tab does not reach {selector}");
    }

    /// Into `target/tmp`, for people to look at.
    pub(crate) fn photograph(&mut self, name: &str) {
        self.ask("0");
        let shot = self.call("Page.captureScreenshot", json!({}));
        let png = base64::prelude::BASE64_STANDARD.decode(shot["data"].as_str().unwrap());
        std::fs::write(
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png")),
            png.unwrap(),
        )
        .unwrap();
    }

    /// No script has failed or been injected, and nothing has failed to load.
    pub(crate) fn assert_untroubled(&mut self) {
        assert_eq!(self.ask("'hit' in window"), false);
        let troubles = [
            "Runtime.exceptionThrown",
            "Network.loadingFailed",
            "Log.entryAdded",
        ];
        let trouble = self
            .events
            .iter()
            .find(|event| troubles.iter().any(|&it| event["method"] == it));
        assert_eq!(trouble, None);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends when its pipe does.
        drop(self.child.stdin.take());
        let _ = self.child.wait();
    }
}

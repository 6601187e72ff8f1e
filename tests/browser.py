"""Headless Chromium on local files, driven through a pipe with real keys and a real pointer."""

import json
import os
import select
import shutil
import subprocess
from base64 import b64decode
from contextlib import contextmanager
from itertools import count

from support import need

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --remote-debugging-pipe"""
PATIENCE = 120  # seconds
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27}


class Browser:
    def __init__(self, process):
        self.process, self.numbers, self.unread, self.events, self.session = process, count(1), b"", [], {}
        target = self.ask("Target.createTarget", url="about:blank")
        self.session = self.ask("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.ask(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "the browser does not answer"
            data = self.process.stdout.read(1 << 16)
            assert data, "the browser has ended"
            self.unread += data
        message, _, self.unread = self.unread.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def ask(self, method, **params):
        request = {"id": next(self.numbers), "method": method, "params": params} | self.session
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (answer := self.receive()).get("id") != request["id"]:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, *, scheme="light", size=(1000, 600)):
        self.events.clear()
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.ask("Emulation.setDeviceMetricsOverride", **metrics)
        self.ask("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.ask("Input.dispatchMouseEvent", type="mouseMoved", x=0, y=0)
        self.ask("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def value(self, expression):
        answer = self.ask("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({selector!r})].map(each => each.textContent)")

    def settle(self):
        for _ in range(6):
            self.value("new Promise(requestAnimationFrame)")

    def point(self, selector, *, click=False):
        self.settle()
        box = self.value(f"document.querySelector({selector!r}).getClientRects()[0].toJSON()")
        place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self.ask("Input.dispatchMouseEvent", type="mouseMoved", **place)
        for type in ("mousePressed", "mouseReleased") if click else ():
            self.ask("Input.dispatchMouseEvent", type=type, button="left", clickCount=1, **place)

    def press(self, *keys):
        for key in keys:
            text = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
            for type in ("keyDown", "keyUp"):
                code = KEY_CODES.get(key, 0)
                self.ask("Input.dispatchKeyEvent", type=type, key=key, text=text, windowsVirtualKeyCode=code)

    def screenshot(self, path):
        self.settle()
        path.write_bytes(b64decode(self.ask("Page.captureScreenshot")["data"]))

    def problems(self):
        """Errors of the script, whatever the page's policy blocked, and requests for anything but the page."""
        requests = [each["request"]["url"] for each in self.seen("Network.requestWillBeSent")]
        others = [url for url in requests[1:] if not url.startswith("data:")]
        return others + self.seen("Runtime.exceptionThrown") + self.seen("Log.entryAdded")


@contextmanager
def chromium(profile):
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    need(program and os.name == "posix", "needs Chromium: put chromium on PATH, or name it in CHROMIUM")
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    # Chromium reads its commands from descriptor 3, and answers on 4.
    shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
    command = [*shell, program, *FLAGS.split(), *as_root, f"--user-data-dir={profile}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()

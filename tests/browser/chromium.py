"""Drives headless Chromium over its DevTools pipe, with the mouse and the keys that a person would use.

CHROMIUM names the program, if it is not `chromium` on the PATH. It opens only files and a test's own server, and
reaches no network and no sound device.
"""

import base64
import json
import os
import select
import subprocess
import time

CHROMIUM = os.environ.get("CHROMIUM", "chromium")
FLAGS = ["--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-extensions",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
         "--no-proxy-server", "--disable-audio-output", "--mute-audio"]
NO_SOUND_SERVERS = {"PULSE_SERVER": "unix:/dev/null/no-server", "ALSA_CONFIG_PATH": "/dev/null"}
PATIENCE = 120
SHIFT, CONTROL = 8, 2
KEY_CODES = {" ": 32, "Enter": 13, "Tab": 9}


class Chromium:
    def __init__(self, profile):
        its_input, self.commands = os.pipe()
        self.answers, its_output = os.pipe()
        command = [CHROMIUM, *FLAGS, f"--user-data-dir={profile}", "about:blank"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")  # It does not start as root without.
        # It takes commands on descriptor 3, and answers on 4.
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *command],
                                        stdin=its_input, stdout=its_output, stderr=subprocess.DEVNULL,
                                        env={**os.environ, **NO_SOUND_SERVERS})
        os.close(its_input)
        os.close(its_output)
        self.unread = b""
        self.sent = 0
        self.session = {}
        self.errors = []  # What the page has thrown, and what its policy has refused.
        self.requests = []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def close(self):
        os.close(self.commands)  # It ends when its pipe does.
        try:
            self.process.wait(20)
        finally:
            self.process.kill()
            os.close(self.answers)

    def call(self, method, **parameters):
        self.sent += 1
        command = {"id": self.sent, "method": method, "params": parameters, **self.session}
        os.write(self.commands, json.dumps(command).encode() + b"\0")
        while (message := self.receive()).get("id") != self.sent:
            self.note(message.get("method"), message.get("params"))
        assert "error" not in message, message
        return message["result"]

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.answers], [], [], PATIENCE)[0], "Chromium does not answer"
            more = os.read(self.answers, 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def note(self, event, details):
        if event == "Runtime.exceptionThrown":
            self.errors.append(details["exceptionDetails"])
        elif event == "Log.entryAdded" and details["entry"]["source"] == "security":
            self.errors.append(details["entry"]["text"])
        elif event == "Network.requestWillBeSent":
            self.requests.append(details["request"]["url"])

    def open(self, path, width=1280, height=800, scale=1):
        """Returns once the sound and the picture have loaded or failed."""
        self.call("Page.navigate", url="about:blank")
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=scale,
                  mobile=False)
        self.call("Page.navigate", url=path.as_uri())
        self.wait_for_media()

    def wait_for_media(self):
        self.wait_for("typeof review === 'object' && "
                      "[review.transport.sound, review.transport.picture].every((one) => one.state !== 'loading')")

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not self.value(f"Boolean({condition})"):
            assert time.monotonic() < deadline and not self.errors, (condition, self.errors)
            time.sleep(0.03)

    def settle(self):
        """Until what has changed has been drawn."""
        self.value("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def text(self, selector):
        return self.value(f"document.querySelector({json.dumps(selector)}).innerText")

    def box(self, selector):
        return self.value(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")

    def press(self, *keys, modifiers=0):
        for key in keys:
            typed = {"text": "\r" if key == "Enter" else key} if len(key) == 1 or key == "Enter" else {}
            common = {"key": key, "modifiers": modifiers, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            self.call("Input.dispatchKeyEvent", type="keyDown", **common, **typed)
            self.call("Input.dispatchKeyEvent", type="keyUp", **common)

    def drag(self, start, end):
        for kind, (x, y) in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", buttons=1, clickCount=1)

    def click_at(self, x, y):
        self.drag((x, y), (x, y))

    def click(self, selector):
        self.value(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'nearest'}})")
        box = self.box(selector)
        self.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def wheel(self, x, y, across=0, down=0, modifiers=0):
        self.call("Input.dispatchMouseEvent", type="mouseWheel", x=x, y=y, deltaX=across, deltaY=down,
                  modifiers=modifiers)
        self.settle()

    def choose_file(self, selector, path):
        element = self.call("Runtime.evaluate", expression=f"document.querySelector({json.dumps(selector)})")
        self.call("DOM.setFileInputFiles", files=[str(path)], objectId=element["result"]["objectId"])

    def screenshot(self, **options):
        """A PNG file's bytes."""
        self.settle()
        return base64.b64decode(self.call("Page.captureScreenshot", **options)["data"])

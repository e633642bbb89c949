"""Drives headless Chromium over its DevTools pipe, with the mouse, the keys and the fingers of a person.

CHROMIUM names the program, if it is not `chromium` on the PATH. It opens only files and a test's own server, and
reaches no network and no sound device.
"""

import json
import os
import select
import subprocess

from browser import NO_SOUND_SERVERS, Browser

CHROMIUM = os.environ.get("CHROMIUM", "chromium")
FLAGS = ["--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-extensions",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
         "--no-proxy-server", "--disable-audio-output", "--mute-audio"]
MODIFIERS = {None: 0, "Control": 2, "Shift": 8}
KEY_CODES = {" ": 32, "Enter": 13, "Tab": 9, "Escape": 27}


class Chromium(Browser):
    def __init__(self, profile, patience=120):
        super().__init__(patience)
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
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def close(self):
        os.close(self.commands)  # It ends when its pipe does.
        try:
            self.process.wait(self.patience)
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
            assert select.select([self.answers], [], [], self.patience)[0], "Chromium does not answer"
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

    def navigate(self, url):
        self.call("Page.navigate", url=url)

    def reload(self):
        self.call("Page.reload")

    def resize(self, size, touch):
        self.call("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1], deviceScaleFactor=1,
                  mobile=touch)
        self.call("Emulation.setTouchEmulationEnabled", enabled=touch, maxTouchPoints=2)

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def press(self, *keys, held=None):
        for key in keys:
            typed = {"text": "\r" if key == "Enter" else key} if len(key) == 1 or key == "Enter" else {}
            common = {"key": key, "modifiers": MODIFIERS[held], "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            self.call("Input.dispatchKeyEvent", type="keyDown", **common, **typed)
            self.call("Input.dispatchKeyEvent", type="keyUp", **common)

    def drag(self, start, end, held=None):
        for kind, (x, y) in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", buttons=1, clickCount=1,
                      modifiers=MODIFIERS[held])

    def touch(self, *paths):
        """Each finger's points, from its press to its release."""
        for step, points in enumerate(zip(*paths)):
            self.call("Input.dispatchTouchEvent", type="touchMove" if step else "touchStart",
                      touchPoints=[{"id": finger, "x": x, "y": y} for finger, (x, y) in enumerate(points)])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def turn_wheel(self, point, down, held=None):
        self.call("Input.dispatchMouseEvent", type="mouseWheel", x=point[0], y=point[1], deltaX=0, deltaY=down,
                  modifiers=MODIFIERS[held])

    def choose_file(self, selector, path):
        element = self.call("Runtime.evaluate", expression=f"document.querySelector({json.dumps(selector)})")
        self.call("DOM.setFileInputFiles", files=[str(path)], objectId=element["result"]["objectId"])

    def screenshot(self, box):
        """A PNG file in base 64."""
        self.settle()
        clip = {**box, "y": box["y"] + self.value("scrollY"), "scale": 1}
        return self.call("Page.captureScreenshot", clip=clip)["data"]

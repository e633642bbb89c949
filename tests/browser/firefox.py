"""Drives headless Firefox by WebDriver BiDi, over a port of this machine.

FIREFOX names the program, if it is not `firefox-esr` or `firefox` on the PATH. It opens only files and a test's own
server, and reaches no network and no sound device. It refuses to play with no output at all, so it gets a private
sound server.
"""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from browser import NO_SOUND_SERVERS, Browser
from sound_server import SoundServer
from web_socket import WebSocket

FIREFOX = os.environ.get("FIREFOX", "firefox-esr" if shutil.which("firefox-esr") else "firefox")
PREFERENCES = {
    # No network.
    "network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False, "network.connectivity-service.enabled": False,
    "app.update.enabled": False, "app.normandy.enabled": False, "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False, "dom.push.connection.enabled": False, "browser.region.network.url": "",
    "toolkit.telemetry.enabled": False, "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False, "services.settings.server": "data:,#remote-settings-dummy/v1",
    # No sound.
    "media.volume_scale": "0.0",
    # No time spent on what no test looks at.
    "browser.newtabpage.enabled": False, "browser.newtab.preload": False, "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False, "dom.ipc.processCount": 1, "dom.ipc.keepProcessesAlive.file": 1,
    "dom.ipc.keepProcessesAlive.web": 1, "full-screen-api.transition-duration.enter": "0 0",
    "full-screen-api.transition-duration.leave": "0 0", "general.smoothScroll": False,
}
KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008", "Control": "\ue009", "Escape": "\ue00c",
        "End": "\ue010", "Home": "\ue011", "ArrowLeft": "\ue012", "ArrowRight": "\ue014"}


def pointer(name, kind, path):
    """The actions of one that is pressed at the first point and released at the last."""
    first, *rest = [{"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in path]
    return {"type": "pointer", "id": name, "parameters": {"pointerType": kind},
            "actions": [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]}


def keyboard(*strokes):
    return {"type": "key", "id": "keys",
            "actions": [{"type": kind, "value": KEYS.get(key, key)} for kind, key in strokes]}


class Firefox(Browser):
    def __init__(self, profile, patience):
        super().__init__(patience)
        (profile / "user.js").write_text("".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
                                                 for name, value in PREFERENCES.items()))
        self.sent = 0
        self.socket = self.process = None
        # A socket's path has to be short, and the profile's may not be.
        self.scratch = tempfile.TemporaryDirectory()
        self.sound = SoundServer(Path(self.scratch.name), patience)
        environment = {**os.environ, **NO_SOUND_SERVERS, "PULSE_SERVER": self.sound.address, "HOME": str(profile),
                       "MOZ_CRASHREPORTER_DISABLE": "1", "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
        try:
            self.process = subprocess.Popen(
                [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0",
                 "about:blank"],
                stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment, start_new_session=True)
            self.socket = WebSocket(self.port(profile / "WebDriverBiDiServer.json"), "/session", patience)
            self.call("session.new", capabilities={})
            self.call("session.subscribe", events=["log.entryAdded"])
            # In the first tab the address bar has the focus, without which a page gets no full screen.
            self.context = self.call("browsingContext.create", type="tab")["context"]
        except BaseException:
            self.close()
            raise

    def port(self, announcement):
        deadline = time.monotonic() + self.patience
        while not announcement.exists() or not announcement.read_text().strip().endswith("}"):
            assert time.monotonic() < deadline and self.process.poll() is None, "Firefox does not start"
            time.sleep(0.05)
        return json.loads(announcement.read_text())["ws_port"]

    def close(self):
        """Its profile is thrown away, so there is nothing to wait for."""
        if self.socket:
            self.socket.close()
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait(self.patience)
        self.sound.close()
        self.scratch.cleanup()

    def call(self, method, **parameters):
        self.sent += 1
        self.socket.send(json.dumps({"id": self.sent, "method": method, "params": parameters}))
        while (message := json.loads(self.socket.receive())).get("id") != self.sent:
            if message.get("method") == "log.entryAdded" and message["params"]["type"] == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def navigate(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="interactive")

    def reload(self):
        self.call("browsingContext.reload", context=self.context, wait="interactive")

    def resize(self, size, touch):
        """It takes touches at any time."""
        self.call("browsingContext.setViewport", context=self.context, viewport={"width": size[0], "height": size[1]})

    def evaluate(self, expression):
        answer = self.call("script.evaluate", expression=expression, target={"context": self.context},
                           awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"]

    def value(self, expression):
        text = self.evaluate(f"Promise.resolve(({expression})).then(JSON.stringify)").get("value")
        return text and json.loads(text)

    def perform(self, *sources, held=None):
        before, after = ([[keyboard((kind, held))]] if held else [] for kind in ("keyDown", "keyUp"))
        for actions in (*before, sources, *after):
            self.call("input.performActions", context=self.context, actions=actions)

    def press(self, *keys, held=None):
        self.perform(keyboard(*((kind, key) for key in keys for kind in ("keyDown", "keyUp"))), held=held)

    def drag(self, start, end, held=None):
        self.perform(pointer("mouse", "mouse", [start] if start == end else [start, end]), held=held)

    def touch(self, *paths):
        """Each finger's points, from its press to its release."""
        self.perform(*(pointer(f"finger {finger}", "touch", path) for finger, path in enumerate(paths)))

    def turn_wheel(self, point, down, held=None):
        turn = {"type": "scroll", "x": round(point[0]), "y": round(point[1]), "deltaX": 0, "deltaY": down}
        self.perform({"type": "wheel", "id": "wheel", "actions": [turn]}, held=held)

    def choose_file(self, selector, path):
        element = self.evaluate(f"document.querySelector({json.dumps(selector)})")
        self.call("input.setFiles", context=self.context, element={"sharedId": element["sharedId"]}, files=[str(path)])

    def screenshot(self, box):
        """A PNG file in base 64."""
        self.settle()
        shot = self.call("browsingContext.captureScreenshot", context=self.context, clip={"type": "box", **box})
        return shot["data"]

"""A PulseAudio server of the tests' own, whose one output leads nowhere."""

import os
import subprocess
import time

PULSEAUDIO = "pulseaudio"


class SoundServer:
    def __init__(self, folder, patience):
        """`address` is for PULSE_SERVER."""
        self.patience = patience
        socket = folder / "sound"
        self.address = f"unix:{socket}"
        environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder),
                       "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        self.process = subprocess.Popen(
            [PULSEAUDIO, "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm",
             "--realtime=no", "--high-priority=no", "-L", "module-null-sink rate=48000 norewinds=1",
             "-L", f"module-native-protocol-unix auth-anonymous=1 socket={socket}"],
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment)
        deadline = time.monotonic() + patience
        while not socket.exists():
            if time.monotonic() > deadline or self.process.poll() is not None:
                self.close()
                raise RuntimeError("PulseAudio does not start")
            time.sleep(0.02)

    def close(self):
        self.process.kill()
        self.process.wait(self.patience)

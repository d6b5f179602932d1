"""A command on a pseudo-terminal, answered as a person would."""

import os
import pty
import select
import signal
import subprocess

from support.commands import BIN, environment


class Terminal:
    def __init__(self, *args, cwd=None, env=None):
        self._near, far = pty.openpty()
        self.process = subprocess.Popen(
            [BIN / "webtoskill", *map(str, args)],
            cwd=cwd,
            env=environment(**(env or {})),
            stdin=far,
            stdout=far,
            stderr=far,
            start_new_session=True,
        )
        os.close(far)
        self._unread = b""

    def answer(self, prompt, reply):
        """Returns what was shown up to the prompt."""
        shown = self.wait_for(prompt)
        os.write(self._near, f"{reply}\n".encode())
        return shown

    def interrupt(self):
        os.killpg(self.process.pid, signal.SIGINT)

    def wait_for(self, text):
        while text.encode() not in self._unread:
            assert self._read(), self._unread.decode()
        shown, _, self._unread = self._unread.partition(text.encode())
        return shown.decode()

    def finish(self, status=0):
        """Returns the rest of what was shown."""
        while self._read():
            pass
        shown = self._unread.decode()
        assert self.process.wait(60) == status, shown
        assert "Traceback" not in shown, shown
        return shown

    def _read(self):
        assert select.select([self._near], [], [], 120)[0], self._unread.decode()
        try:
            data = os.read(self._near, 65536)
        except OSError:  # how Linux says that the other end has closed
            return False
        self._unread += data
        return bool(data)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        os.close(self._near)

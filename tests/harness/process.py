"""A child process that can be stopped in every way, started again, and measured."""

import os
import random
import signal
import socket
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from tests.harness.waiting import wait_until


def free_port() -> int:
    """Below the ephemeral range, so that no outgoing connection takes the port while its server restarts."""
    while True:
        port = random.SystemRandom().randrange(12_000, 32_000)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port


class Service:
    """Subclasses say how to start it. As a context manager it is started on entry and killed on exit."""

    def __init__(self, log_path: Path) -> None:
        self.log_path = log_path
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> Self:
        raise NotImplementedError

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.kill()

    @property
    def pid(self) -> int:
        return self._started().pid

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def log(self) -> str:
        """Standard output and error of every run so far."""
        return self.log_path.read_text(errors="replace") if self.log_path.exists() else ""

    def stop(self, timeout: float = 60) -> int:
        """Sends SIGTERM and returns the exit code."""
        self._started().terminate()
        return self._started().wait(timeout)

    def kill(self) -> None:
        """kill -9, if it is running."""
        if self._process is not None:
            self._process.kill()
            self._process.wait()

    def crash_and_restart(self) -> Self:
        self.kill()
        return self.start()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """SIGSTOP for the length of the block: connections are accepted and never answered."""
        self._started().send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._started().send_signal(signal.SIGCONT)

    def cpu_seconds(self) -> float:
        """User and system time of all threads since the last start."""
        after_name = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(after_name[11]) + int(after_name[12])) / os.sysconf("SC_CLK_TCK")

    def written_bytes(self) -> int:
        """To files, since the last start."""
        counters = dict(line.split(": ") for line in Path(f"/proc/{self.pid}/io").read_text().splitlines())
        return int(counters["write_bytes"])

    def memory_bytes(self) -> int:
        return self._status_kilobytes("VmRSS") * 1024

    def peak_memory_bytes(self) -> int:
        return self._status_kilobytes("VmHWM") * 1024

    def _spawn(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> None:
        if self.running:
            raise RuntimeError(f"{type(self).__name__} is already running")
        self.log_path.parent.mkdir(parents=True, exist_ok=True)
        with self.log_path.open("ab") as log:
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment, cwd=self.log_path.parent
            )

    def _wait_while_running(self, probe: Callable[[], object], what: str, timeout: float) -> None:
        def checked() -> object:
            if (code := self._started().poll()) is not None:
                raise RuntimeError(f"{type(self).__name__} exited with {code} before {what}:\n{self.log()[-3000:]}")
            return probe()

        wait_until(checked, what, timeout)

    def _wait_for_start(self, probe: Callable[[], object]) -> None:
        try:
            self._wait_while_running(probe, "its start", timeout=120)
        except BaseException:
            self.kill()
            raise

    def _started(self) -> "subprocess.Popen[bytes]":
        if self._process is None:
            raise RuntimeError(f"{type(self).__name__} was never started")
        return self._process

    def _status_kilobytes(self, name: str) -> int:
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"{name}:"))

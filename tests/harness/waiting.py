"""Waiting for a condition instead of for a fixed time."""

import time
from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")


def wait_until(probe: Callable[[], Value | None], what: str, timeout: float = 60, interval: float = 0.02) -> Value:
    """Returns the probe's first true value. `what` completes "waited for ..."."""
    deadline = time.monotonic() + timeout
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout:g} s for {what}")
        time.sleep(interval)
    return value

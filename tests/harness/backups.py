"""Restoring a server's backup as a user would."""

from pathlib import Path

from tests.harness.commands import output_of
from tests.harness.fleet import Fleet
from tests.harness.wadi import Settings, Wadi


def restored(fleet: Fleet, file: Path, original: Wadi, settings: Settings | None = None) -> Wadi:
    """A server of `fleet`, not yet started, with the original's tenant and token."""
    wadi = fleet.create({"tenant": original.settings.get("tenant", "default"), **(settings or {})})
    wadi.token = original.token
    output_of(wadi.cli("restore", file))
    return wadi

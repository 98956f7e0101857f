"""Each mode's shop runs once, against a server of its own; the tests then read what that server holds."""

from collections.abc import Mapping, Sequence

import pytest

from tests.harness.fleet import QUICK_FLUSH
from tests.harness.process import free_port
from tests.harness.wadi import Wadi


class WadiAtFixedAddress(Wadi):
    """Comes back on the same port, as the applications that report to it expect."""

    def _spawn(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> None:
        port = self.port if self.url else free_port()
        super()._spawn([f"127.0.0.1:{port}" if word == "127.0.0.1:0" else word for word in command], environment)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """It has tokens, so whatever arrives was sent with one."""
    wadi = WadiAtFixedAddress(tmp_path_factory.mktemp("wadi"), QUICK_FLUSH)
    wadi.token = wadi.create_token("admin")
    with wadi:
        yield wadi

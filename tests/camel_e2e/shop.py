"""The example shop, started with its own command, which also builds it and the agent."""

import os
import signal
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from tests.camel_e2e.orders import Order
from tests.harness.build import REPOSITORY
from tests.harness.client import Client
from tests.harness.process import Service, free_port
from tests.harness.wadi import Wadi, child_environment

BUILD_AND_START_SECONDS = 600


class Shop(Service):
    def __init__(self, directory: Path, mode: str, wadi: Wadi) -> None:
        super().__init__(directory / "shop.log")
        self._mode = mode
        self._wadi_url = wadi.url
        self._token = wadi.create_token("agent")
        self.storefront_port = free_port()
        self.warehouse_port = free_port()

    def start(self) -> Self:
        ports = ["--storefront-port", str(self.storefront_port), "--warehouse-port", str(self.warehouse_port)]
        run = [str(REPOSITORY / "examples/shop/run"), self._mode, "--url", self._wadi_url, "--orders", "0", *ports]
        # A process group of its own lets kill() reach Maven and both JVMs.
        self._spawn(["setsid", *run], child_environment({"WADI_TOKEN": self._token}))
        try:
            self._wait_while_running(lambda: "The shop is open" in self.log(), "it opened", BUILD_AND_START_SECONDS)
        except BaseException:
            self.kill()
            raise
        return self

    def kill(self) -> None:
        if self.running:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        super().kill()

    def place(self, orders: Iterable[Order]) -> None:
        """Places orders, and checks that each answer is the one that the order predicts."""
        for order in orders:
            self._place(order)

    def _place(self, order: Order) -> None:
        headers = {"Content-Type": "text/plain", "orderId": order.id, "tier": order.tier}
        if order.trace_id:
            headers["traceparent"] = f"00-{order.trace_id}-00f067aa0ba902b7-01"
        body = (",".join(order.items) or " ").encode()
        answer = Client(f"http://127.0.0.1:{self.storefront_port}").post("/orders", body, headers=headers)
        answer.expect(200 if order.succeeds else 500)

"""A Camel agent's side of registration."""

from typing import Any

from tests.harness.records import Record, unique
from tests.harness.wadi import Wadi
from tests.harness.waiting import wait_until


class Agent:
    """Registers at once. Keyword arguments are members of the registration."""

    def __init__(self, wadi: Wadi, **members: Any) -> None:
        self._wadi = wadi
        registration = {
            "instanceId": unique("node-"),
            "applicationId": unique("app-"),
            "routeIds": ["orders"],
        } | members
        self.id = registration["instanceId"]
        self.application = registration["applicationId"]
        self.answer = wadi.api.post("/agents/register", registration).expect(200).json()

    def heartbeat(self, **members: Any) -> None:
        self._wadi.api.post(f"/agents/{self.id}/heartbeat", members or None).expect(200, 204)

    def deregister(self) -> None:
        self._wadi.api.post(f"/agents/{self.id}/deregister").expect(200, 204)

    def listing(self, **filters: str) -> Record | None:
        return next((agent for agent in self._wadi.get("/agents", filters) if agent["instanceId"] == self.id), None)

    def wait_for(self, status: str) -> None:
        wait_until(lambda: self.listing(status=status), f"{self.id} to be {status}")

"""Orders, and what the shop's routes do with each. Written from the routes, not from what Wadi reports."""

from dataclasses import dataclass
from typing import NamedTuple

APPLICATIONS = {
    "place-order": "storefront",
    "check-order": "storefront",
    "confirm-order": "storefront",
    "reserve-stock": "warehouse",
    "pick-item": "warehouse",
}

BASKETS = [("book",), ("book", "lamp"), ("tea", "cup", "spoon"), ("book", "piano", "tea"), ("cup", "cup"), (), ("tea",)]


class Run(NamedTuple):
    """One execution. `steps` shows children in brackets, and marks a failed step with `!`."""

    route: str
    status: str
    steps: str


@dataclass(frozen=True)
class Order:
    id: str
    tier: str
    items: tuple[str, ...]
    trace_id: str | None = None

    @property
    def succeeds(self) -> bool:
        return bool(self.items) and "piano" not in self.items

    def runs(self) -> list[Run]:
        if not self.items:
            return [
                Run("place-order", "FAILED", "read-order check!"),
                Run("check-order", "FAILED", "if-empty!(refuse!)"),
            ]
        discount = "gold-discount" if self.tier == "gold" else "no-discount"
        before_reserving = f"read-order check choose-discount({discount}) forget-request"
        picked = len(self.items) if self.succeeds else self.items.index("piano")
        runs = [Run("check-order", "COMPLETED", "if-empty")]
        runs += [Run("pick-item", "COMPLETED", "take-from-shelf label-item")] * picked
        if self.succeeds:
            return [
                *runs,
                Run("place-order", "COMPLETED", f"{before_reserving} reserve queue-confirmation reply"),
                Run("reserve-stock", "COMPLETED", f"read-items each-item({' '.join(['pick'] * picked)}) answer"),
                Run("confirm-order", "COMPLETED", "write-letter send-letter"),
            ]
        return [
            *runs,
            Run("place-order", "FAILED", f"{before_reserving} reserve!"),
            Run("reserve-stock", "FAILED", f"read-items each-item!({'pick ' * picked}pick!)"),
            Run("pick-item", "FAILED", "take-from-shelf!"),
        ]


def make_orders(count: int) -> list[Order]:
    """Every basket with every tier in each 14 orders."""
    return [
        Order(str(4700 + number), ("gold", "standard")[number % 2], BASKETS[number % len(BASKETS)])
        for number in range(count)
    ]

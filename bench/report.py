"""Results go to standard output as Markdown tables, progress to standard error."""

import statistics
import sys
from collections.abc import Mapping, Sequence

Figures = dict[str, float]


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.2f}"


def ratio(numerator: float | None, denominator: float | None) -> str:
    return f"{numerator / denominator:.2f}" if numerator is not None and denominator else ""


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(4, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    print(f"\n{title}\n")
    for name, *values in (header, rule, *rows):
        print("|", " | ".join([name.ljust(widths[0]), *map(str.rjust, values, widths[1:])]), "|", flush=True)


def print_comparison(title: str, runs: Mapping[str, Sequence[Figures]]) -> None:
    """The medians of a subject's and a baseline's runs, side by side. The baseline may have none."""
    subject, baseline = (
        {name: statistics.median(run[name] for run in side) for name in (side[0] if side else ())}
        for side in runs.values()
    )
    rows = [
        [name, number(value), number(baseline.get(name)), ratio(value, baseline.get(name))]
        for name, value in subject.items()
    ]
    print_table(title, ["figure", *runs, "ratio"], rows)

"""Reads Prometheus's text format, strictly."""

import json
import re
from dataclasses import dataclass

from tests.harness.wadi import Wadi

LABEL = r'([a-zA-Z_]\w*)=("(?:[^"\\\n]|\\["\\n])*")'
SAMPLE = re.compile(rf"(?P<name>[a-zA-Z_:][\w:]*)(?:\{{(?P<labels>(?:{LABEL},?)*)\}})? (?P<value>\S+)")


@dataclass(frozen=True)
class Sample:
    name: str
    labels: dict[str, str]
    value: float


def scrape(wadi: Wadi) -> list[Sample]:
    samples = []
    for line in wadi.http.get("/metrics").expect(200).text.splitlines():
        if line and not line.startswith("#"):
            if not (match := SAMPLE.fullmatch(line)):
                raise AssertionError(f"not a Prometheus sample: {line!r}")
            labels = {name: json.loads(value) for name, value in re.findall(LABEL, match["labels"] or "")}
            samples.append(Sample(match["name"], labels, float(match["value"])))
    return samples


def values(samples: list[Sample], name: str, **labels: str) -> list[float]:
    return [sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items()]

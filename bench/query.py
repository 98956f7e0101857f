"""On-call questions through HTTP, against the same questions put to the reference design's tables."""

import math
import time
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import quote

from bench.generator import Delivery, Plan, live_traffic, sample
from bench.library import Library
from bench.measure import cpu_seconds_at_rest
from bench.questions import QUESTIONS, Question, Values, values_for
from bench.reference import ReferenceStore
from bench.report import number, print_table, progress, ratio
from bench.store import Store, WadiStore

PHASES = ["idle", "busy"]

# Longer than the data's span, so that nothing expires while it is loaded or kept.
RETENTION = {"clickhouse.ttl-days": 365}

Ask = Callable[[Question, Values], bytes]
Timings = dict[tuple[str, str], list[float]]  # Phase and question to sorted milliseconds.


@dataclass(frozen=True)
class Interview:
    """The same questions with the same values, for each store."""

    plan: Plan
    questions: list[str]
    repetitions: list[Values]
    phases: list[str]
    rate: int

    def hold(self, store: Store, ask: Ask, delivery: Delivery) -> Timings:
        timings: Timings = {}
        cpu_seconds_at_rest(store)
        if "idle" in self.phases:
            timings |= {("idle", name): self._time(name, ask, "idle") for name in self.questions}
        if "busy" in self.phases:
            with live_traffic(self.plan, delivery, self.rate) as traffic:
                # Long enough for inserts and their first merges to be under way.
                time.sleep(3)
                timings |= {("busy", name): self._time(name, ask, "busy") for name in self.questions}
                sent = traffic.stop()
            print(f"{type(store).__name__} took {number(sent.executions / sent.seconds)} executions a second when busy")
        return timings

    def _time(self, name: str, ask: Ask, phase: str) -> list[float]:
        question, milliseconds = QUESTIONS[name], []
        # The phases share no value, because ClickHouse remembers which granules a condition matched.
        for values in self.repetitions[PHASES.index(phase) :: len(PHASES)]:
            started = time.perf_counter()
            answer = ask(question, values)
            milliseconds.append((time.perf_counter() - started) * 1000)
            if question.finds_the_execution and values["id"].encode() not in answer:
                raise AssertionError(f"{name} did not find {values}: {answer[:500]!r}")
        # The first answer only warms the caches.
        timed = sorted(milliseconds[1:])
        progress(f"  {phase} {name}: {number(percentile(timed, 0.5))} ms")
        return timed


def run(options: Namespace) -> None:
    library = Library(options.data_dir, options.workload, options.executions, options.seed, options.days)
    records = sample(library.plan, len(PHASES) * (options.runs + 1))
    repetitions = [values_for(library.plan, record, repetition) for repetition, record in enumerate(records)]
    interview = Interview(library.plan, options.questions or list(QUESTIONS), repetitions, options.phases, options.rate)

    wadi = interview_wadi(options, library, interview)
    reference = {} if options.skip_baseline else interview_reference(library, interview)

    header = ["question", "Wadi p50", "Wadi p95", "reference p50", "reference p95", "times faster, p50", "p95"]
    for phase in options.phases:
        rows = [row(name, wadi[phase, name], reference.get((phase, name), [])) for name in interview.questions]
        size = f"{options.executions:,} {options.workload} executions over {options.days} days"
        print_table(f"Query, {phase}: {size}, milliseconds, {options.runs} of each", header, rows)


def interview_wadi(options: Namespace, library: Library, interview: Interview) -> Timings:
    def open_store(directory: Path) -> WadiStore:
        return WadiStore(directory, options.backend, RETENTION | dict(options.set))

    def ask(question: Question, values: Values) -> bytes:
        path = question.path.format_map({name: quote(value, safe="") for name, value in values.items()})
        return store.wadi.api.get(path).expect(200).body

    name = f"wadi-{options.backend}"
    if options.reload:
        library.discard(name)
    library.load_once(name, open_store, per_request=500, connections=4)
    progress("asking Wadi")
    with library.working_copy(name) as directory, open_store(directory) as store:
        return interview.hold(store, ask, store.delivery(500, connections=4))


def interview_reference(library: Library, interview: Interview) -> Timings:
    def ask(question: Question, values: Values) -> bytes:
        params = {"database": "reference", "default_format": "JSONEachRow"}
        params |= {f"param_{name}": value for name, value in values.items()}
        post = partial(store.server.http.request, "POST", "/", params=params)
        return b"".join(post(body=sql.encode()).expect(200).body for sql in question.sql)

    open_store = partial(ReferenceStore, workload=library.plan.workload)
    library.load_once("reference", open_store, per_request=50_000, connections=1)
    progress("asking the reference")
    with library.working_copy("reference") as directory, open_store(directory) as store:
        return interview.hold(store, ask, store.delivery(5000, connections=1))


def percentile(ordered: list[float], share: float) -> float | None:
    return ordered[math.ceil(share * len(ordered)) - 1] if ordered else None


def row(name: str, wadi: list[float], reference: list[float]) -> list[str]:
    ours, theirs = ([percentile(timings, share) for share in (0.5, 0.95)] for timings in (wadi, reference))
    return [name, *map(number, ours + theirs), *map(ratio, theirs, ours)]

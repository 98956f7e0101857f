"""Random traces, and the check that a server holds exactly their executions and steps."""

from collections import Counter

from tests.otlp.exports import SERVER, execution_id, failure, span, start_of


def random_trace(chance, start):
    spans = [span("entry", start=start, lasts=chance.randrange(50))]
    for _ in range(chance.randrange(12)):
        members = failure("Oops", "it broke") if chance.random() < 0.15 else {}
        kind = SERVER if chance.random() < 0.1 else None
        attributes = {"item": chance.randrange(99)} if chance.random() < 0.3 else {}
        name, parent, lasts = f"part-{chance.randrange(4)}", chance.choice(spans), chance.randrange(50)
        spans.append(span(name, parent, lasts=lasts, kind=kind, attributes=attributes, **members))
    return spans


def is_execution(one):
    return "parentSpanId" not in one or one.get("kind") == SERVER


def facts_of(one):
    return one["name"], "status" in one, int(one["endTimeUnixNano"]) // 1_000_000 - start_of(one)


def sums_of(rows):
    sums = {}
    for name, failed, duration in rows:
        total = sums.get(name, (0, 0, 0))
        sums[name] = (total[0] + 1, total[1] + failed, total[2] + duration)
    return sums


def assert_holds_exactly(wadi, spans):
    """`spans` are whole traces."""
    by_id = {one["spanId"]: one for one in spans}
    roots = [one for one in by_id.values() if is_execution(one)]
    steps = [one for one in by_id.values() if not is_execution(one)]

    def row_of(step):
        parent = root = by_id[step["parentSpanId"]]
        while not is_execution(root):
            root = by_id[root["parentSpanId"]]
        return execution_id(root), *facts_of(step), "" if parent is root else parent["name"]

    assert Counter(wadi.column("SELECT execution_id FROM executions")) == Counter(map(execution_id, roots))
    assert Counter(
        wadi.tuples("""
            SELECT step.execution_id, step.processor_id, step.status = 'FAILED', step.duration_ms, above.processor_id
            FROM processor_executions AS step LEFT JOIN processor_executions AS above
            ON above.execution_id = step.execution_id AND above.seq = step.parent_seq""")
    ) == Counter(map(row_of, steps))
    for table, name, counted in (
        ("stats_1m_route", "route_id", roots),
        ("stats_1m_processor_detail", "processor_id", steps),
    ):
        rows = wadi.tuples(
            f"SELECT {name}, sum(total_count), sum(failed_count), sum(duration_sum) FROM {table} GROUP BY 1"
        )
        assert {row[0]: row[1:] for row in rows} == sums_of(map(facts_of, counted))
    with_payload = [step for step in steps if step["attributes"] or "status" in step]
    assert wadi.scalar("SELECT count() FROM step_payloads") == len(with_payload)
    assert wadi.scalar("SELECT count() FROM incomplete_executions") == 0

"""`wadi serve --demo` fills a data directory of its own with believable traffic."""

from tests.harness.records import DAY, now_ms
from tests.harness.waiting import wait_until


def test_the_demo_has_a_week_of_history_and_keeps_sending(embedded_fleet):
    wadi = embedded_fleet.create(arguments=["--demo"]).start()
    started = now_ms()

    def count(condition):
        return wadi.scalar(f"SELECT countIf({condition}) FROM executions")

    wait_until(lambda: count(f"toUnixTimestamp64Milli(start_time) < {started - 6 * DAY}"), "history", interval=0.5)
    wait_until(lambda: count(f"toUnixTimestamp64Milli(start_time) > {started}"), "live traffic", interval=0.5)

    assert wadi.scalar("SELECT uniqExact(application_id) FROM executions") >= 3
    assert 0 < count("status = 'FAILED'") < count("status = 'COMPLETED'") / 4
    for table in ("processor_executions", "route_diagrams", "agent_metrics"):
        wait_until(lambda table=table: wadi.scalar(f"SELECT count() FROM {table}"), table, interval=0.5)
    assert wadi.scalar("SELECT count() FROM rejects") == 0
    assert wadi.stop() == 0

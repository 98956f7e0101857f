"""Call records from a real Kafka broker, through crashes, restarts and rebalances."""

import subprocess

import pytest

from tests.cdr.calls import call, message, stored_ids, table
from tests.harness.backups import restored
from tests.harness.commands import failure_of, output_of
from tests.harness.kafka import Kafka
from tests.harness.process import free_port
from tests.harness.proxy import Fault, is_insert
from tests.harness.records import unique
from tests.harness.waiting import wait_until

PASSWORD = "correct-horse-battery"
PARTITIONS = 4


@pytest.fixture(scope="module")
def kafka(tmp_path_factory):
    directory = tmp_path_factory.mktemp("kafka")
    request = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out ca.pem -subj /CN=broker"
    )
    subprocess.run(
        ["openssl", *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"],
        cwd=directory,
        check=True,
        capture_output=True,
    )
    (directory / "broker.pem").write_text((directory / "key.pem").read_text() + (directory / "ca.pem").read_text())
    login = f'org.apache.kafka.common.security.plain.PlainLoginModule required user_wadi="{PASSWORD}";'
    tls = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": directory / "broker.pem",
        "sasl.enabled.mechanisms": "PLAIN",
        "listener.name.sasl_ssl.plain.sasl.jaas.config": login,
    }
    with Kafka(directory, tls) as broker:
        yield broker


class Topic:
    """A topic and a group of one test's own, with what has been sent to it."""

    def __init__(self, kafka):
        self.kafka = kafka
        self.name = kafka.create_topic(PARTITIONS)
        self.ids = []
        self.settings = {
            "cdr.topic": self.name,
            "kafka.brokers": kafka.address,
            "kafka.properties.group.id": self.name,
            "kafka.properties.session.timeout.ms": 3000,
            "kafka.properties.heartbeat.interval.ms": 300,
        }

    def send(self, count):
        records = [call() for _ in range(count)]
        self.kafka.produce(self.name, map(message, records), PARTITIONS)
        self.ids += [record["raw_id"] for record in records]

    def committed(self):
        return self.kafka.committed(self.name, self.name, PARTITIONS)

    def assert_stored_once(self, wadi, other_messages=0):
        wait_until(lambda: self.committed() == len(self.ids) + other_messages, "every offset to be committed", 90, 0.2)
        assert stored_ids(wadi) == sorted(self.ids)


@pytest.fixture
def topic(kafka):
    return Topic(kafka)


def inserts_calls(request):
    return is_insert(request) and "cdr_records" in request.text


def error_of(wadi, part):
    return wait_until(lambda: part in (error := wadi.get("/status")["lastError"] or "") and error, f"the error {part}")


def test_a_malformed_message_is_kept_once_and_stops_no_neighbour(fleet, kafka, topic):
    first, last = call(raw_id="a", msisdn="004915112345678"), call(raw_id="b")
    kafka.produce(topic.name, [message(first), b"secret=hunter2 \xff", None, b"\0\0\0\0\1avro", message(last)], first=2)
    topic.ids = ["a", "b"]

    wadi = fleet.start(topic.settings)
    topic.assert_stored_once(wadi, other_messages=3)
    wadi.settings["kafka.properties.group.id"] = unique("replay-")
    wadi.restart()
    wait_until(lambda: wadi.counters("cdr-kafka")["rejected"] == 2, "the replay")

    malformed, avro = wadi.sql("SELECT feed, position, reason, payload FROM rejects ORDER BY position")
    assert (malformed["feed"], malformed["position"], malformed["payload"]) == ("cdr-kafka", 1, "secret=*** \ufffd")
    assert malformed["reason"].startswith(f"topic {topic.name}, partition 2, offset 1: not JSON")
    assert "Avro" in avro["reason"]
    assert wadi.column(f"SELECT msisdn FROM {table(wadi)} FINAL") == ["+4915112345678"] * 2


def test_a_kill_between_insert_and_commit_leaves_one_row_a_record(http_fleet, clickhouse, proxy, topic):
    topic.send(400)
    held = proxy.inject(Fault.HOLD_REPLY, inserts_calls)
    wadi = http_fleet.start(topic.settings | {"clickhouse.url": proxy.url})
    wait_until(lambda: clickhouse.scalar(f"SELECT count() FROM {table(wadi)}"), "the insert")

    wadi.kill()
    held.release()

    assert topic.committed() == 0
    topic.assert_stored_once(wadi.start())


def test_nothing_is_committed_while_clickhouse_refuses_and_status_shows_the_lag(http_fleet, proxy, topic):
    wadi = http_fleet.start(topic.settings | {"clickhouse.url": proxy.url})
    outage = proxy.inject(Fault.REFUSE, inserts_calls, times=None)

    topic.send(123)

    error_of(wadi, "503")
    wait_until(lambda: wadi.counters("cdr-kafka")["waiting"] == 123, "the lag")
    [line] = [line.split() for line in output_of(wadi.cli("status")).splitlines() if line.startswith("cdr-kafka")]
    assert line[1:6] == ["123", "0", "0", "0", "123"]
    assert int(line[6]) > 0
    assert topic.committed() == 0
    outage.release()
    topic.assert_stored_once(wadi)
    wait_until(lambda: wadi.counters("cdr-kafka")["waiting"] == 0, "the lag to go")


def test_a_second_worker_takes_its_share_and_hands_it_back(http_fleet, topic):
    settings = topic.settings | {"tenant": unique("t"), "ingestion.flush-interval-ms": 500}
    first = http_fleet.start(settings)
    topic.send(200)
    second = http_fleet.start(settings)

    def both_have_stored():
        topic.send(40)
        return all(worker.counters("cdr-kafka")["stored"] for worker in (first, second))

    wait_until(both_have_stored, "the partitions to be shared")
    topic.send(200)
    assert first.stop() == 0
    topic.send(200)

    topic.assert_stored_once(second)


def test_a_stalled_worker_that_wakes_and_inserts_leaves_one_copy(http_fleet, proxy, topic):
    settings = topic.settings | {"tenant": unique("t")}
    topic.send(400)
    held = proxy.inject(Fault.HOLD_REQUEST, inserts_calls)
    stalled = http_fleet.start(settings | {"clickhouse.url": proxy.url})
    wait_until(lambda: held.hits, "the insert")

    with stalled.paused():
        successor = http_fleet.start(settings)
        topic.assert_stored_once(successor)
    held.release()
    wait_until(lambda: stalled.counters("cdr-kafka")["stored"], "the late insert")
    topic.send(40)

    topic.assert_stored_once(successor)
    assert sum(row["sessions"] for row in successor.get("/cdr/reports/traffic")["data"]) == 440


def test_an_aborted_transaction_is_skipped_and_leaves_no_lag(embedded_fleet, kafka, topic):
    producer = kafka.producer({"transactional.id": topic.name})
    producer.init_transactions(60)
    for raw_id, finish in (("kept", producer.commit_transaction), ("aborted", producer.abort_transaction)):
        producer.begin_transaction()
        producer.produce(topic.name, message(call(raw_id=raw_id)), partition=0)
        producer.flush()
        finish()
    topic.ids = ["kept"]

    topic.assert_stored_once(embedded_fleet.start(topic.settings), other_messages=3)


def test_sasl_over_tls_and_a_wrong_password_is_named_but_not_shown(embedded_fleet, kafka, topic):
    secure = {
        "kafka.brokers": kafka.secure_address,
        "kafka.properties.security.protocol": "SASL_SSL",
        "kafka.properties.ssl.ca.location": kafka.directory / "ca.pem",
        "kafka.properties.sasl.mechanism": "PLAIN",
        "kafka.properties.sasl.username": "wadi",
    }
    wadi = embedded_fleet.create(
        topic.settings | secure, environment={"WADI_KAFKA_PROPERTIES_SASL_PASSWORD": "hunter2"}
    )
    topic.send(10)

    error = error_of(wadi.start(), "Authentication failed")
    wadi.environment["WADI_KAFKA_PROPERTIES_SASL_PASSWORD"] = PASSWORD
    topic.assert_stored_once(wadi.restart())

    assert [secret for secret in ("hunter2", PASSWORD) if secret in error + wadi.log()] == []


def test_a_restore_rewinds_the_group_to_where_the_backup_stood(embedded_fleet, topic, tmp_path):
    wadi, file = embedded_fleet.start(topic.settings), tmp_path / "backup.wadi"
    topic.send(40)
    topic.assert_stored_once(wadi)
    output_of(wadi.cli("backup", file))
    topic.send(20)
    topic.assert_stored_once(wadi)

    assert "has members" in failure_of(embedded_fleet.create(topic.settings).cli("restore", file))
    assert "not rewound" in embedded_fleet.create().cli("restore", file).stderr
    assert wadi.stop() == 0
    copy = restored(embedded_fleet, file, wadi, topic.settings)

    assert topic.committed() == 40
    topic.assert_stored_once(copy.start())


def test_a_missing_topic_is_named(embedded_fleet, kafka):
    wadi = embedded_fleet.start({"cdr.topic": "misspelt", "kafka.brokers": kafka.address})

    assert "misspelt" in error_of(wadi, "Unknown topic")


def test_without_a_broker_the_other_feeds_go_on_and_a_stop_is_orderly(embedded_fleet):
    wadi = embedded_fleet.start({"cdr.topic": "calls", "kafka.brokers": f"127.0.0.1:{free_port()}"})

    wadi.store(call(raw_id="a"), feed="cdr")

    assert "cannot use Kafka at 127.0.0.1" in error_of(wadi, "Connection refused")
    assert stored_ids(wadi) == ["a"]
    assert wadi.stop(timeout=30) == 0


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"kafka.brokers": ""}, "cdr.topic needs kafka.brokers"),
        ({"kafka.properties.enable.auto.commit": "true"}, "remove enable.auto.commit"),
        ({"kafka.properties.sasl.pasword": "hunter2"}, 'No such configuration property: "sasl.pasword"'),
        ({"kafka.properties": "sasl.password=hunter2"}, "kafka.properties.NAME"),
    ],
)
def test_a_wrong_setting_stops_start_up(embedded_fleet, settings, cause):
    wadi = embedded_fleet.create({"cdr.topic": "calls", "kafka.brokers": f"127.0.0.1:{free_port()}"} | settings)

    assert cause in (refusal := wadi.refusal_to_start())
    assert "hunter2" not in refusal


def test_a_restart_of_the_broker_leaves_one_row_a_record(http_fleet, proxy, kafka, topic):
    topic.send(200)
    held = proxy.inject(Fault.HOLD_REPLY, inserts_calls)
    wadi = http_fleet.start(topic.settings | {"clickhouse.url": proxy.url})
    wait_until(lambda: held.hits, "the insert")

    kafka.kill()
    held.release()
    error_of(wadi, "cannot use Kafka")
    kafka.start()
    topic.send(200)

    topic.assert_stored_once(wadi)
    wait_until(lambda: wadi.get("/status")["lastError"] is None, "the error to clear")

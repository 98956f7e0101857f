"""Connections, headers and slow senders."""

import select
import socket
from contextlib import ExitStack, suppress

import pytest

from tests.harness.commands import output_of
from tests.harness.records import execution

PATIENT = {"server.read-timeout-ms": 600_000}


def connect(wadi, opening=b""):
    connection = socket.create_connection(("127.0.0.1", wadi.port), timeout=30)
    connection.sendall(opening)
    return connection


def head(length, more=""):
    lines = f"POST /api/v1/data/executions HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n{more}\r\n"
    return lines.encode()


def begin_upload(wadi, length):
    """A connection whose request has been admitted, and whose body does not come."""
    connection = connect(wadi, head(length, "Expect: 100-continue\r\n"))
    assert connection.recv(100).startswith(b"HTTP/1.1 100")
    return connection


def is_closed(connection):
    with suppress(ConnectionResetError):
        return connection.recv(100) == b""
    return True


@pytest.fixture(scope="module")
def impatient(shared_embedded_wadi):
    shared_embedded_wadi.settings["server.read-timeout-ms"] = 1000
    return shared_embedded_wadi.restart()


@pytest.mark.parametrize("opening", [b"", b"GET / HTTP/1.1\r\nHost: local", head(100) + b"{"])
def test_a_sender_that_falls_silent_is_cut_off(impatient, opening):
    with connect(impatient, opening) as connection:
        assert is_closed(connection)


def test_trickling_does_not_prolong_the_time_for_headers(impatient):
    with connect(impatient, b"GET / HTTP/1.1\r\nX-Slow: ") as connection:
        for _ in range(300):
            if select.select([connection], [], [], 0.1)[0]:
                break
            connection.sendall(b"x")
        else:
            pytest.fail("the connection stayed open")
        assert is_closed(connection)


def test_oversized_headers_are_refused(impatient):
    impatient.api.get("/status", headers={"X-Padding": "x" * 60_000}).expect(200)
    assert "64 KiB" in impatient.api.get("/status", headers={"X-Padding": "x" * 200_000}).expect(431).text


def test_idle_connections_give_way_and_busy_ones_do_not(embedded_fleet):
    wadi = embedded_fleet.start(PATIENT | {"server.max-connections": 4})
    with ExitStack() as stack:
        # The pause makes them arrive all at once.
        with wadi.paused():
            idle = [stack.enter_context(connect(wadi)) for _ in range(5)]
        assert is_closed(idle[0])
        wadi.send(execution())

        for _ in range(4):
            stack.enter_context(begin_upload(wadi, 100))
        assert is_closed(stack.enter_context(connect(wadi)))
        assert "executions" in output_of(wadi.cli("status"))


def test_announced_bodies_take_no_room_and_a_strangers_is_not_awaited(embedded_fleet):
    wadi = embedded_fleet.start(PATIENT)
    with ExitStack() as stack:
        for _ in range(6):
            stack.enter_context(begin_upload(wadi, 64 * 2**20))
        wadi.send(execution())

    wadi.create_token("agent")
    with connect(wadi, head(64 * 2**20)) as stranger:
        assert stranger.recv(100).startswith(b"HTTP/1.1 401")

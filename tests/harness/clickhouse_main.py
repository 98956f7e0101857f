"""ClickHouse's own HTTP handler, run from libchdb until the process is killed.

Usage: clickhouse_main.py LIBRARY [CLICKHOUSE_OPTION...]

With RELAY=HOST:PORT, connections to that address are passed to the same port of 127.0.0.1.
"""

import ctypes
import os
import socket
import sys
import threading
from contextlib import suppress

# The engine serves only while its command line is being executed, so the last statement never ends.
STATEMENTS = """
    SYSTEM START LISTEN HTTP;
    SYSTEM START LISTEN TCP;
    SELECT sleepEachRow(1) FROM system.numbers SETTINGS max_block_size = 1 FORMAT Null
"""


def pump(source: socket.socket, sink: socket.socket) -> None:
    """Reads to the end even if the sink has gone: closing a socket with unread bytes would reset it."""
    with suppress(OSError):
        while data := source.recv(1 << 18):
            with suppress(OSError):
                sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def pass_on(peer: socket.socket, port: int) -> None:
    with peer, suppress(OSError), socket.create_connection(("127.0.0.1", port)) as engine:
        for side in (peer, engine):
            side.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        answers = threading.Thread(target=pump, args=(engine, peer), daemon=True)
        answers.start()
        pump(peer, engine)
        answers.join()


def relay(host: str, port: int) -> None:
    """Unlike ClickHouse's server, the library aborts when an idle TCP connection is reset, as other shards do after a
    query with LIMIT. This turns each reset into an orderly close."""
    with socket.create_server((host, port)) as listener:
        while True:
            threading.Thread(target=pass_on, args=(listener.accept()[0], port), daemon=True).start()


def serve(library_path: str, *options: str) -> str:
    """Returns the error that ended it."""
    library = ctypes.CDLL(library_path)
    library.chdb_query_cmdline.restype = ctypes.c_void_p
    library.chdb_result_error.argtypes = [ctypes.c_void_p]
    library.chdb_result_error.restype = ctypes.c_char_p

    words = [word.encode() for word in ("clickhouse", *options, f"--query={STATEMENTS}")]
    result = library.chdb_query_cmdline(len(words), (ctypes.c_char_p * len(words))(*words))
    return (library.chdb_result_error(result) or b"ClickHouse stopped").decode()


if __name__ == "__main__":
    if address := os.environ.get("RELAY"):
        relay_host, _, relay_port = address.partition(":")
        threading.Thread(target=relay, args=(relay_host, int(relay_port)), daemon=True).start()
    sys.exit(serve(*sys.argv[1:]))

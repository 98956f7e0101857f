"""ClickHouse's own HTTP handler, run from libchdb until the process is killed.

Usage: clickhouse_main.py LIBRARY [CLICKHOUSE_OPTION...]
"""

import ctypes
import sys

# The engine serves only while its command line is being executed, so the last statement never ends.
STATEMENTS = """
    SYSTEM START LISTEN HTTP;
    SYSTEM START LISTEN TCP;
    SELECT sleepEachRow(1) FROM system.numbers SETTINGS max_block_size = 1 FORMAT Null
"""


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
    sys.exit(serve(*sys.argv[1:]))

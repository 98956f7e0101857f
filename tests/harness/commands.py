"""What every command of the program promises about its ending."""

import subprocess


def output_of(result: "subprocess.CompletedProcess[str]") -> str:
    if result.returncode != 0:
        raise AssertionError(f"{result.args} exited with {result.returncode}:\n{result.stderr}")
    return result.stdout


def failure_of(result: "subprocess.CompletedProcess[str]") -> str:
    """The one line with which it failed. Death by a signal is no orderly failure."""
    lines = result.stderr.splitlines()
    if result.returncode <= 0 or len(lines) != 1:
        raise AssertionError(f"{result.args} should fail with one line, but gave {result.returncode}: {lines}")
    return lines[0]

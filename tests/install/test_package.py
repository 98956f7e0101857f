"""What `make package` and `cmake --install` give runs by itself, elsewhere, as a user who is not root."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import pytest

from tests.harness.build import REPOSITORY, built
from tests.harness.commands import output_of
from tests.harness.fleet import QUICK_FLUSH
from tests.harness.recount import assert_matches_recount
from tests.harness.traffic import recent_records
from tests.harness.wadi import Wadi, run_wadi


def run(*command):
    return output_of(subprocess.run(command, capture_output=True, text=True, check=False))


def packaged(pattern):
    (path,) = built("package").glob(pattern)
    return path


def unpack(kind, directory):
    """Returns the prefix."""
    if kind == "deb":
        run("dpkg-deb", "--extract", packaged("wadi_*.deb"), directory)
        return directory / "usr"
    if kind == "tarball":
        run("tar", "--extract", "--strip-components=1", "--file", packaged("wadi-*.tar.gz"), "--directory", directory)
    else:
        run("cmake", "--install", built("."), "--prefix", directory)
    return directory


@pytest.fixture
def directory():
    """Unlike tmp_path, other users can enter it."""
    with TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.mark.parametrize("kind", ["deb", "tarball", "cmake --install"])
def test_it_stores_executions_and_serves_the_ui(kind, directory):
    prefix = unpack(kind, directory)
    wadi = Wadi(directory / "home", QUICK_FLUSH, arguments=["--config", str(prefix / "share/wadi/wadi.yaml")])
    wadi.program = prefix / "bin/wadi"
    if os.getuid() == 0:
        shutil.chown(wadi.directory, "nobody")
        wadi.launcher = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
    page = prefix / "share/wadi/ui/index.html"
    page.write_text(page.read_text() + "<!-- the installed one -->")
    records = recent_records(50)

    with wadi:
        wadi.store(*records)

        assert_matches_recount(wadi, records)
        assert wadi.http.get("/").text == page.read_text()
        for path in [*re.findall(r'"(/assets/[^"]+)"', page.read_text()), "/api/v1/swagger-ui/swagger-ui.css"]:
            wadi.http.get(path).expect(200)
        mapped = Path(f"/proc/{wadi.pid}/maps").read_text()
        assert f"{prefix}/lib/wadi/libchdb.so" in mapped
        assert f"{REPOSITORY}/" not in mapped
        assert (wadi.data_dir / "spool").stat().st_uid != 0
    assert (prefix / "lib/systemd/system/wadi.service").exists()


def test_the_deb_names_its_libraries_and_the_agent_lies_beside_it():
    depends = run("dpkg-deb", "--field", packaged("wadi_*.deb"), "Depends")

    assert {"libssl3", "librdkafka1", "tzdata"} <= set(re.findall(r"[\w.+-]+", depends))
    assert "io/wadi/agent/Agent.class" in ZipFile(packaged("wadi-agent*.jar")).namelist()


def test_every_command_and_option_says_what_it_does(tmp_path):
    def walk(*words):
        text = output_of(run_wadi(*words, "--help", cwd=tmp_path))
        assert not text.startswith("Usage"), words
        entries = re.findall(r"^  (\S.*(?:\n {10,}.*)*)", text, re.MULTILINE)
        assert [entry for entry in entries if not re.search(r"\s{2,}\S", entry) and len(entry) < 50] == []
        commands = re.findall(r"^  (\S+)", text.partition("Subcommands:")[2], re.MULTILINE)
        return [words, *(found for command in commands for found in walk(*words, command))]

    assert {("serve",), ("backup",), ("token", "revoke")} <= set(walk())

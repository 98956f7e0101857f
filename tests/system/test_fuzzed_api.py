"""Schemathesis sends valid and invalid requests to every described endpoint.

It runs 15 cases for each, from `--seed`; WADI_FUZZ_EXAMPLES asks for more.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cdr.calls import call
from tests.harness.records import diagram, log_entry, metric
from tests.harness.traffic import recent_records

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Half of the cases name things that exist, so that replies have rows.
CONFIG = """
[dictionaries]
applications.values = ["shop"]
routes.values = ["orders"]
ids.values = ["node-1", "{execution}"]
hashes.values = ["{diagram}"]
numbers.values = ["+4915112345678"]

[parameters]
application = {{ dictionary = "applications", probability = 0.5 }}
routeId = {{ dictionary = "routes", probability = 0.5 }}
"path.id" = {{ dictionary = "ids", probability = 0.5 }}
"path.hash" = {{ dictionary = "hashes", probability = 0.5 }}
"path.number" = {{ dictionary = "numbers", probability = 0.5 }}
"""


@pytest.mark.timeout(3600)
def test_no_request_gets_a_5xx_or_a_reply_that_breaks_the_schema(embedded_fleet, tmp_path, seed):
    wadi = embedded_fleet.start()
    records = recent_records(200)
    wadi.send(*records)
    wadi.api.post("/agents/register", {"instanceId": "node-1", "applicationId": "shop"}).expect(200)
    for feed, record in [("cdr", call()), ("logs", log_entry()), ("metrics", metric()), ("diagrams", diagram())]:
        wadi.store(record, feed=feed)
    names = {"execution": records[0]["executionId"], "diagram": wadi.scalar("SELECT content_hash FROM route_diagrams")}
    (tmp_path / "schemathesis.toml").write_text(CONFIG.format(**names))

    # It would find a token's id in the list, and revoke it. The owner's secret cannot be revoked.
    url, secret = (wadi.data_dir / "owner-access").read_text().split()
    options = {
        "--header": f"Authorization: Bearer {secret}",
        "--checks": CHECKS,
        "--phases": "coverage,fuzzing",
        "--max-examples": os.environ.get("WADI_FUZZ_EXAMPLES", "15"),
        "--seed": seed,
        "--generation-database": "none",
        "--suppress-health-check": "all",
    }
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{url}/api/v1/api-docs"]
    command += [f"{name}={value}" for name, value in options.items()]
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)

    print(result.stdout, result.stderr)
    assert result.returncode == 0
    assert "Authentication failed" not in result.stdout
    wadi.token = wadi.create_token("admin")
    wadi.wait_until_stored()
    wadi.api.get("/health").expect(200)

"""Secrets are masked before anything is written: spool, tables, rejects and the log."""

import json

import pytest

from tests.harness.fleet import NO_FLUSH
from tests.harness.records import diagram, execution, json_lines, log_entry, metric, step

SECRET = "hunter2-s3cr3t"
URI = f"sftp://orders:{SECRET}@files.example.com/in?binary=true&password={SECRET}&delay=5"
MASKED_URI = "sftp://orders:***@files.example.com/in?binary=true&password=***&delay=5"
SECRET_NAMES = ["Authorization", "COOKIE", "Set-Cookie", "dbPassword", "client_secret", "X-Auth-Token", "X-Api-Key"]
MAPS = ["attributes", "inputHeaders", "outputHeaders"]
TEXTS = ["errorMessage", "errorStackTrace", "inputBody", "outputBody"]


def payloads(secret, uri):
    values = dict.fromkeys(SECRET_NAMES, secret) | {"endpoint": uri, "orderId": "4711"}
    return dict.fromkeys(MAPS, values) | dict.fromkeys(TEXTS, f"cannot reach {uri} today")


def leaky_execution(**members):
    leaks = payloads(SECRET, URI)
    return execution(**leaks, processors=[step("outer", children=[step("inner", **leaks)])], **members)


def leaky_requests():
    valid = json.dumps(leaky_execution())
    return [
        ("executions", valid.encode()),
        ("executions", valid.replace("Authorization", r"\u0041uthorization").replace("/", r"\/").encode()),
        ("executions", json_lines([execution(), leaky_execution(status="PAUSED")])),
        ("executions", valid[: valid.index(SECRET) + len(SECRET)].encode()),
        ("executions", f"{valid[:-1]} oops\n".encode()),
        ("executions", execution(attributes={"password": [SECRET], "token": {"value": SECRET}})),
        ("executions", execution(fromANewerAgent={"password": SECRET})),
        ("diagrams", diagram(nodes=[{"id": "to1", "type": "to", "label": URI, "endpointUri": URI}], edges=[])),
        ("metrics", metric(tags={"token": SECRET, "uri": URI})),
        ("logs", log_entry(message=f"polling {URI}", mdc={"password": SECRET})),
    ]


def test_secrets_are_masked_and_their_neighbours_are_not(shared_wadi):
    record = leaky_execution()
    shared_wadi.store(record)

    detail = shared_wadi.get(f"/executions/{record['executionId']}")

    for found in (detail, detail["processors"][0]["children"][0]):
        assert {name: found[name] for name in MAPS + TEXTS} == payloads("***", MASKED_URI)


@pytest.mark.parametrize(
    "text",
    ["https://example.com:8443/a@b", "write to user@example.com: soon", "the password is wrong", "ssh://git@host/x"],
)
def test_text_that_holds_no_secret_is_left_alone(shared_wadi, text):
    record = execution(errorMessage=text, attributes={"note": text})
    shared_wadi.store(record)

    detail = shared_wadi.get(f"/executions/{record['executionId']}")

    assert (detail["errorMessage"], detail["attributes"]) == (text, {"note": text})


def test_no_secret_reaches_the_spool_a_table_or_the_log(fleet):
    wadi = fleet.start(NO_FLUSH)
    for feed, body in leaky_requests():
        assert SECRET not in wadi.api.post(f"/data/{feed}", body).expect(202, 400).text

    spool = b"".join(path.read_bytes() for path in (wadi.data_dir / "spool").iterdir())
    assert b"files.example.com" in spool
    assert SECRET.encode() not in spool

    wadi.restart().wait_until_stored()
    tables = wadi.column(f"SELECT name FROM system.tables WHERE database = '{wadi.database}'")
    contents = {table: wadi.query(f"SELECT * FROM `{table}`", "TSV") for table in tables}
    assert all(b"files.example.com" in contents[table] for table in ("executions", "rejects", "agent_metrics", "logs"))
    assert [table for table, content in contents.items() if SECRET.encode() in content] == []
    assert SECRET not in wadi.log()


def test_the_list_of_secret_names_is_a_setting(embedded_fleet):
    wadi = embedded_fleet.start({"masking.names": "iban,social-security"})
    record = execution(attributes={"customerIBAN": "DE02", "social-security-no": "078", "orderId": "4711"})
    wadi.store(record)

    attributes = wadi.get(f"/executions/{record['executionId']}")["attributes"]

    assert attributes == {"customerIBAN": "***", "social-security-no": "***", "orderId": "4711"}

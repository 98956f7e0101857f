"""Made-up call records, and the SQL with which ClickHouse alone normalises them as Wadi does."""

from dataclasses import dataclass

RAW_COLUMNS = """raw_id String, msisdn String, imsi String, imei String, called_number String, direction String,
    service_type String, radio_access_type String, cell_id String, session_start_time DateTime64(3, 'UTC'),
    duration_seconds UInt32, bytes_uplink UInt64, bytes_downlink UInt64, source_ip String, termination_cause String"""

# Equal on both sides only if they stored the same values.
CHECKSUM = """SELECT count(), sum(cityHash64(* EXCEPT processed_at) % 1000003) FROM telecom.cdr_records"""


def draw(salt: int, below: int) -> str:
    return f"(cityHash64(number, {salt}) % {below})"


def one_of(salt: int, *choices: str) -> str:
    return f"{list(choices)}[1 + {draw(salt, len(choices))}]"


@dataclass(frozen=True)
class Workload:
    """`mobile` is a day in order of time; `archive` is 60 days in no order, with national numbers."""

    shape: str
    records: int
    subscribers: int
    end_seconds: int

    def number_of(self, subscriber: int) -> str:
        return f"+49171{1_000_000 + subscriber * 7}"

    def select(self) -> str:
        mobile = self.shape == "mobile"
        prefixes = ("+49", "+49", "49", "0049") if mobile else ("0", "0", "+49 ")
        raw_id = "concat('msc7-', toString(1000000000 + number))" if mobile else "lower(hex(sipHash128(number)))"
        start = (
            f"intDiv(({self.records} - number) * 86400000, {self.records})"
            if mobile
            else f"{draw(1, 5_184_000)} * 1000"
        )
        return f"""
            WITH {draw(2, self.subscribers)} AS caller, {draw(3, self.subscribers)} AS callee,
                 {one_of(4, "data", "data", "data", "voice", "voice", "sms")} AS service, service = 'data' AS is_data
            SELECT {raw_id} AS raw_id,
                   concat({one_of(5, *prefixes)}, '171', toString(1000000 + caller * 7)) AS msisdn,
                   toString(262010000000000 + caller) AS imsi,
                   toString(350000000000000 + cityHash64(caller) % 10000000000000) AS imei,
                   if(is_data, '', concat({one_of(6, *prefixes)}, '171', toString(1000000 + callee * 7)))
                     AS called_number,
                   {one_of(7, "MO", "MT")} AS direction, service AS service_type,
                   {one_of(8, "LTE", "LTE", "LTE", "NR", "NR", "UMTS", "GSM")} AS radio_access_type,
                   concat('26201-', toString(100000 + {draw(9, 5000 if mobile else 50)})) AS cell_id,
                   fromUnixTimestamp64Milli(toInt64({self.end_seconds * 1000} - {start}), 'UTC') AS session_start_time,
                   if(service = 'sms', 0, {draw(10, 900)}) AS duration_seconds,
                   is_data * {draw(11, 2_000_000)} AS bytes_uplink, is_data * {draw(12, 50_000_000)} AS bytes_downlink,
                   if(is_data, toString(toIPv4(toUInt32(167772160 + caller))), '') AS source_ip,
                   {one_of(13, *["NORMAL"] * 8, "BUSY", "NO_ANSWER")} AS termination_cause
            FROM numbers({self.records})"""


def _e164(column: str) -> str:
    """By prefix alone, where Wadi also checks the numbering plan."""
    digits = f"replaceRegexpAll(raw.{column}, '[ ()./-]', '')"
    return f"""multiIf(length({digits}) <= 6, raw.{column}, startsWith({digits}, '+'), {digits},
        startsWith({digits}, '00'), concat('+', substring({digits}, 3)),
        startsWith({digits}, '0'), concat('+49', substring({digits}, 2)), concat('+', {digits})) AS {column}"""


def normalised(source: str) -> str:
    """The columns of telecom.cdr_records, in their order."""
    return f"""
        SELECT xxh3(raw_id) AS cdr_id, raw_id, {_e164("msisdn")}, imsi, imei, {_e164("called_number")}, direction,
               upper(raw.service_type) AS service_type,
               transform(upper(raw.radio_access_type), ['GSM', 'UMTS', 'LTE', 'NR'], ['2G', '3G', '4G', '5G'],
                         raw.radio_access_type) AS radio_access_type,
               cell_id, session_start_time, session_start_time + toIntervalSecond(duration_seconds) AS session_end_time,
               duration_seconds, bytes_uplink, bytes_downlink, toIPv4OrDefault(raw.source_ip) AS source_ip,
               if(toUInt32(source_ip) = 0, raw.source_ip, '') AS source_ip_other, termination_cause,
               now64(3, 'UTC') AS processed_at
        FROM {source} AS raw
        WHERE raw_id != '' AND raw.msisdn != '' AND service_type IN ('VOICE', 'SMS', 'MMS', 'DATA')
          AND session_start_time BETWEEN now() - INTERVAL 90 DAY AND now() + INTERVAL 2 DAY"""

# The types of the call-record endpoints. src/http/openapi.hpp gives the notation.

CallRecordInput:
  raw_id: string -- The source's id. A record is stored once, however often it is sent
  msisdn: string -- The subscriber, who counts as the caller. Stored as E.164
  service_type: string -- VOICE, SMS, MMS or DATA, in any letter case
  session_start_time: string|integer -- ISO 8601, a local time in cdr.timezone, or an epoch time
  imsi?: string
  imei?: string
  called_number?: string
  direction?: string
  radio_access_type?: string -- GSM, UMTS, LTE, NR and the like are stored as 2G to 5G
  cell_id?: string|integer
  session_end_time?: string|integer
  duration_seconds?: integer -- This and the end time give each other
  bytes_uplink?: integer
  bytes_downlink?: integer
  source_ip?: string
  termination_cause?: string

CallConventions:
  region: string
  timezone: string
  dateFormat: string
  retentionDays: integer

CallFilter:
  serviceType?: string
  radioAccessType?: string
  cellId?: string
  format?: "'json'|'csv' -- CSV has the rows of `data`; a history's has every page"
CallRanking:
  sort?: "'sessions'|'minutes'|'bytes'"
  limit?: integer -- 20 by default, at most 100000
HistoryQuery:
  from?: instant -- All that is kept, by default
  to?: instant -- Excluded

CallTotals:
  sessions: integer
  minutes: number
  bytesUplink: integer
  bytesDownlink: integer
TrafficRow:
  time: instant -- The start of the bucket in which these sessions began
  serviceType: string
  radioAccessType: string
  extends: CallTotals
TrafficReport:
  edges: instant[] -- Where each bucket begins, and where the last one ends
  data: TrafficRow[] -- Only the combinations that have sessions
CellRow:
  cellId: string
  extends: CallTotals
CellReport:
  data: CellRow[]
SubscriberRow:
  msisdn: string
  extends: CallTotals
SubscriberReport:
  data: SubscriberRow[]
CauseRow:
  terminationCause: string
  extends: CallTotals
CauseReport:
  data: CauseRow[]

Call:
  role: "'caller'|'callee'"
  rawId: string
  msisdn: string
  calledNumber: string
  serviceType: string
  radioAccessType: string
  cellId: string
  direction: string
  startTime: instant
  endTime: instant
  durationSeconds: integer
  bytesUplink: integer
  bytesDownlink: integer
  imsi: string
  imei: string
  sourceIp: string -- As it was given; empty if it was not
  terminationCause: string
CallHistory:
  number: string -- As it was searched for, after normalising
  data: Call[]
  nextCursor: string|null

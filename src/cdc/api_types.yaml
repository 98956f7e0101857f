# The types of the change-data-capture endpoints. src/http/openapi.hpp gives the notation.

MirroredTable:
  source: string -- schema.table, or a topic that is refused
  view: string|null -- Its name in the connector's database
  state: "'loading'|'live'|'needs-resync'|'halted'"
  rows: integer|null -- The count of a large table may be some minutes old
  lagMs: integer -- From commit to stored, of its last change
  lastChangeAt: instant|null
  loadedRows: integer -- Of its last load
  expectedRows: integer|null -- The source's estimate
  standIns: integer -- Values that ClickHouse cannot hold, stored as the nearest
  error: string|null

Connector:
  name: string
  mode: "'kafka'|'direct'"
  database: string
  state: "'starting'|'running'|'retrying'|'stopped'|'failed'|'removed'|'elsewhere'"
  error: string|null
  connectState: string|null -- As Kafka Connect tells it
  waiting: integer -- Kafka messages not yet stored
  lagMs: integer
  slot: string|null -- Its PostgreSQL replication slot
  retainedWalBytes: integer|null -- The log that PostgreSQL keeps for the slot
  confirmedLsn: string|null
  tables: MirroredTable[]

Finding:
  problem: string
  remedy: string -- SQL for the source's administrator

SourceCheck:
  findings: Finding[]

TableChoice:
  table?: string -- schema.table, or its view's name. All tables by default

DifferingKey:
  key: map<any>
  kind: "'missing'|'extra'|'changed' -- What is wrong in the copy"

VerifiedTable:
  source: string
  rows: integer
  differences: integer
  mayHaveMore: boolean -- So many ranges differ that not all were looked into
  keys: DifferingKey[] -- The first 100
  busyKeys: integer -- These changed too fast to be compared
  skippedColumns: string[]
  error: string|null -- Why it was not compared

Verification:
  tables: VerifiedTable[]
  isBehind: boolean -- The connector did not catch up, so differences may be changes that are still to come

Resync:
  tables: string[]

RemovalRequest:
  dropSlot?: boolean

Removal:
  slot: string|null -- The connector's PostgreSQL replication slot
  dropped: boolean

EventImport:
  table: string -- DATABASE.TABLE
  key: string -- Its key columns, between commas
  column?: string[] -- NAME=TYPE, for what the events' schema does not say
  origin?: string -- The file's name, for the reasons of rejects
  firstLine?: integer

ImportAccount:
  applied: integer
  skipped: integer -- Tombstones and known replays
  rejected: integer
  reasons: string[] -- Of the first 100 rejects
  warning: string|null -- Why the table may differ from its source

# The types of the endpoints that belong to no feed. src/http/openapi.hpp gives the notation.

Window:
  from?: instant -- Widened to a whole minute. 24 hours before `to` by default
  to?: instant -- Excluded, and widened to a whole minute. Now by default
  tz?: string -- An IANA time zone; UTC by default
BucketQuery:
  buckets?: integer -- 24 by default, at most 1440 and one a minute. Widths differ by a minute at most
  interval?: "'hour'|'day' -- Instead of buckets: the hours or days of tz"
Paging:
  limit?: integer -- 50 by default, at most 500
  cursor?: string -- The nextCursor of the page before

RejectedRecord:
  index: integer -- The record's place in the request, from 0
  reason: string
Receipt:
  accepted: integer -- These records are on disk
  rejected: RejectedRecord[]

ComponentHealth:
  status: "'UP'|'DOWN'"
  error?: string
HealthComponents:
  clickhouse: ComponentHealth
  ingestion: ComponentHealth
Health:
  status: "'UP'|'DOWN'"
  components?: HealthComponents -- Only for those who may read

FeedStatus:
  name: string
  received: integer -- Always the sum of the next four
  stored: integer
  duplicate: integer
  rejected: integer
  waiting: integer
  lagMs: integer
Status:
  feeds: FeedStatus[]
  lastError: string|null
  damagedBytes: integer

TableUse:
  database: string
  table: string
  rows: integer
  bytes: integer
  parts: integer
Storage:
  tables: TableUse[]
  spoolBytes: integer -- Accepted and not yet stored
  freeBytes: integer -- On the data directory's disk

RejectQuery:
  feed?: string
  limit?: integer -- 100 by default, at most 1000
Reject:
  receivedAt: instant
  feed: string
  position: integer
  code: string
  reason: string
  payload: string -- The start of the record, with secrets masked

SqlRequest:
  query: string -- One read-only statement
  format?: string -- Any ClickHouse output format; JSON by default

RetentionRequest:
  clickhouse.ttl-days?: integer
  clickhouse.stats-ttl-days?: integer
  cdr.ttl-days?: integer
RetentionChange:
  table: string
  fromDays: integer
  toDays: integer
  expiringRows: integer

# The types of the Camel feed's endpoints. src/http/openapi.hpp gives the notation.

# Sending data

Sender:
  applicationId?: string -- Also applicationName or application. Defaults to the registered agent's, then to "default"
  environmentId?: string -- Defaults to the registered agent's, then to "default"
  instanceId?: string -- Also agentId
PayloadInput:
  errorType?: string
  errorMessage?: string
  errorStackTrace?: string
  attributes?: map<any>
  inputBody?: any
  outputBody?: any
  inputHeaders?: map<any>
  outputHeaders?: map<any>
StepInput:
  processorId?: string
  processorType?: string
  status?: "'RUNNING'|'COMPLETED'|'FAILED'"
  startTime?: instant|integer
  endTime?: instant|integer
  durationMs?: integer
  iteration?: integer
  seq?: integer
  parentSeq?: integer
  children?: StepInput[]
  extends: PayloadInput
ExecutionInput:
  executionId?: string -- Defaults to exchangeId:routeId
  routeId: string
  status: "'RUNNING'|'COMPLETED'|'FAILED'"
  startTime: instant|integer
  endTime?: instant|integer
  durationMs?: integer
  exchangeId?: string
  correlationId?: string
  traceId?: string
  spanId?: string
  processors?: StepInput[] -- Also processorExecutions
  extends: Sender PayloadInput
DiagramNode:
  id: string
  type?: string
  label?: string
  endpointUri?: string
  children?: DiagramNode[]
DiagramEdge:
  source: string
  target: string
  label?: string
  edgeType?: string -- Wadi's agent sends FLOW, BRANCH or ERROR
DiagramInput:
  routeId: string
  nodes?: DiagramNode[]
  edges?: DiagramEdge[]
  extends: Sender
MetricInput:
  metricName: string
  metricValue: number -- Also value
  collectedAt?: instant|integer -- Also timestamp. Defaults to the time of receipt
  tags?: map<any>
  extends: Sender
LogInput:
  timestamp?: instant|integer -- Defaults to the time of receipt
  level?: string -- INFO by default
  loggerName?: string
  message?: string
  threadName?: string
  stackTrace?: string
  mdc?: map<any>
  exchangeId?: string
  traceId?: string
  extends: Sender

# Filters

ApplicationScope:
  environment?: string
  application?: string
Scope:
  extends: ApplicationScope
  routeId?: string
StepScope:
  processorId?: string -- Counts this step's runs instead of executions

# Search

ExecutionFilter:
  extends: Scope
  timeFrom?: instant
  timeTo?: instant -- Excluded
  status?: string -- Any of RUNNING, COMPLETED, FAILED, ABANDONED and INCOMPLETE, between commas
  instanceId?: string
  correlationId?: string
  id?: string -- A whole execution, exchange, correlation or trace id
  errorType?: string -- As the top errors name it
  processorId?: string -- Executions that ran this step
  durationMin?: integer
  durationMax?: integer
  attr?: string[] -- key:value, of the execution or one of its steps
  word?: string -- Whole words in bodies, header and attribute values and errors. Indexed
  text?: string -- A substring of ids, attribute values, bodies, headers or errors
  textInBody?: string
  textInHeaders?: string
  textInErrors?: string
  sort?: "'newest'|'oldest'|'slowest'|'fastest'"
ExecutionSearch:
  extends: ExecutionFilter Paging
ExportQuery:
  format?: "'csv'|'jsonl'"
  limit?: integer -- Every match by default
Match:
  field: string -- Such as inputBody, errorMessage or inputHeaders
  seq: integer|null -- The step that matched; null for the execution itself
  processorId: string|null
  before: string
  text: string -- What matched, as it is stored
  after: string
ExecutionSummary:
  executionId: string
  exchangeId: string|null
  correlationId: string|null
  traceId: string|null
  environmentId: string
  applicationId: string
  routeId: string
  instanceId: string|null
  status: "'RUNNING'|'COMPLETED'|'FAILED'|'ABANDONED'|'INCOMPLETE'"
  startTime: instant
  endTime: instant|null
  durationMs: integer|null
  errorType: string|null
  errorMessage: string|null
  attributes: map<string>
  match?: Match -- Given by a word or text search
ExecutionPage:
  data: ExecutionSummary[]
  nextCursor: string|null
SuggestionQuery:
  extends: Scope
  timeFrom?: instant
  timeTo?: instant
  prefix?: string
  limit?: integer -- 20 by default, at most 500
AttributeKey:
  key: string

# One execution

ExecutionChoice:
  extends: Scope
  startTime?: instant -- With the filters, picks among executions that share the id
StepQuery:
  stepOffset?: integer
  stepLimit?: integer -- 1000 by default, at most 10000
  stepStatus?: "'RUNNING'|'COMPLETED'|'FAILED' -- Only steps of this status"
  processorId?: string -- Only runs of this step
Step:
  seq: integer
  index: integer -- The stepOffset that leads to it without a filter
  run: integer -- The stepOffset that leads to it among the runs of its processorId
  parentSeq: integer|null
  processorId: string|null
  processorType: string|null
  status: "'RUNNING'|'COMPLETED'|'FAILED'"
  startTime: instant|null
  endTime: instant|null
  durationMs: integer|null
  iteration: integer|null
  onPage: boolean -- False for a step that is here only as the parent of one on the page. It has no payload
  errorType?: string|null
  errorMessage?: string|null
  errorStackTrace?: string|null
  attributes?: map<string>
  inputBody?: string|null
  outputBody?: string|null
  inputHeaders?: map<string>
  outputHeaders?: map<string>
  children: Step[]
StepTotal:
  processorId: string
  count: integer
  failedCount: integer
  totalDurationMs: integer
Execution:
  extends: ExecutionSummary
  spanId: string|null
  errorStackTrace: string|null
  inputBody: string|null
  outputBody: string|null
  inputHeaders: map<string>
  outputHeaders: map<string>
  diagramContentHash: string|null
  processors: Step[] -- One page of the steps, taken depth first
  stepCount: integer
  failedStepCount: integer
  nextStepOffset: integer|null
  stepTotals: StepTotal[] -- Over all pages

# Statistics

Threshold:
  thresholdMs?: integer -- By default the one stored for the route or application, else 300
Totals:
  totalCount: integer
  failedCount: integer
  activeCount: integer
  avgDurationMs: number|null
Stats:
  extends: Totals
  abandonedCount: integer
  maxDurationMs: integer|null
  p50LatencyMs: integer|null
  p95LatencyMs: integer|null
  p99LatencyMs: integer|null
  prevTotalCount: integer
  prevFailedCount: integer
  prevAvgDurationMs: number|null
  prevP99LatencyMs: integer|null
  prevSlaCompliance: number|null
  totalToday: integer
  activeErrorTypes: integer
  slaCompliance: number|null -- A percentage
  unavailable: string[] -- The members that are null because the raw data that they need has expired
Bucket:
  time: instant
  end: instant
  extends: Totals
  p50DurationMs: integer|null
  p95DurationMs: integer|null
  p99DurationMs: integer|null
Timeseries:
  buckets: Bucket[]
Grouping:
  groupBy?: "'application'|'route'"
Compliance:
  compliant: integer|null -- Null if the raw data that it needs has expired
  total: integer -- Finished executions
PunchcardCell:
  weekday: integer -- 0 is Sunday
  hour: integer
  totalCount: integer
  failedCount: integer
ErrorQuery:
  level?: "'execution'|'step'"
  limit?: integer -- 20 by default, at most 500
TopError:
  errorType: string
  environmentId: string
  applicationId: string
  routeId: string
  processorId: string|null
  count: integer
  velocity: number -- Errors a minute over the window's last 5 minutes
  trend: "'rising'|'falling'|'stable'"
  lastSeen: instant
RouteGrouping:
  groupBy?: "'route'|'application'"
RouteMetrics:
  environmentId: string
  applicationId: string
  routeId: string|null
  extends: Totals
  p99DurationMs: integer|null
  slaCompliance: number|null
StepGrouping:
  groupBy?: "'id'|'type'"
StepMetrics:
  environmentId: string|null -- This and the next three are null when grouped by type
  applicationId: string|null
  routeId: string|null
  processorId: string|null
  processorType: string|null
  totalCount: integer
  failedCount: integer
  avgDurationMs: number|null
  p99DurationMs: integer|null
ThresholdScope:
  application: string
  environment?: string -- Every environment by default
  routeId?: string -- Every route by default
ThresholdInput:
  extends: ThresholdScope
  thresholdMs: integer
StoredThreshold:
  environment: string|null
  application: string
  routeId: string|null
  thresholdMs: integer

# Catalog and diagrams

CatalogRoute:
  routeId: string
  exchangeCount: integer|null
  failedCount: integer|null
  routeState: string|null -- Started, Stopped or Suspended; null without a live agent
  firstSeen: instant|null
  lastSeen: instant|null
CatalogApplication:
  slug: string
  environment: string
  health: "'live'|'stale'|'dead'|'offline' -- That of its best agent; offline without one"
  agentCount: integer -- Live and stale ones
  exchangeCount: integer|null
  failedCount: integer|null
  routes: CatalogRoute[]
  partial: boolean -- ClickHouse is away, so this comes from live agents alone
FlatRoute:
  applicationId: string
  environment: string
  extends: CatalogRoute
  partial: boolean
Environment:
  environment?: string -- Needed if the application exists in several
DiagramVersion:
  contentHash: string
  environmentId: string
  applicationId: string
  routeId: string
  firstSeen: instant
  lastSeen: instant
  instanceIds: string[]
  endpointUri: string|null -- That of its first node
Diagram:
  contentHash: string
  routeId: string
  nodes: DiagramNode[]
  edges: DiagramEdge[]

# Agents and logs

Registration:
  instanceId: string -- Also agentId
  applicationId?: string
  environmentId?: string
  version?: string
  routeIds?: string[]
  startedAt?: instant|integer -- When its process started. A later one ends the process that had this id before
Registered:
  instanceId: string
  heartbeatIntervalMs: integer
Heartbeat:
  routeStates?: map<string> -- Started, Stopped or Suspended, by route id
  applicationId?: string -- Registers an unknown agent again
  environmentId?: string
AgentQuery:
  extends: ApplicationScope
  status?: "'LIVE'|'STALE'|'DEAD'|'SHUTDOWN'"
Agent:
  instanceId: string
  applicationId: string
  environmentId: string
  version: string|null
  status: "'LIVE'|'STALE'|'DEAD'|'SHUTDOWN'"
  routeIds: string[]
  routeStates: map<string>
  registeredAt: instant
  lastHeartbeat: instant
EventQuery:
  extends: ApplicationScope
  instanceId?: string
  from?: instant
  to?: instant
  limit?: integer -- 100 by default, at most 1000
AgentEvent:
  timestamp: instant
  instanceId: string
  applicationId: string
  environmentId: string
  eventType: "'REGISTERED'|'WENT_STALE'|'WENT_DEAD'|'RECOVERED'|'DEREGISTERED'|'ROUTE_STATE_CHANGED'"
  status: "'LIVE'|'STALE'|'DEAD'|'SHUTDOWN' -- The agent's, after the event"
  detail: string|null
MetricQuery:
  names?: string -- Between commas; every metric by default
MetricPoint:
  time: instant
  value: number|null -- The bucket's average
MetricSeries:
  metrics: map<MetricPoint[]>
LogQuery:
  extends: ApplicationScope Paging
  level?: string -- Levels between commas
  exchangeId?: string
  traceId?: string
  instanceId?: string
  q?: string -- A substring of the message, logger name or stack trace
  from?: instant -- Also timeFrom
  to?: instant -- Also timeTo. Excluded
Log:
  timestamp: instant
  level: string
  loggerName: string|null
  message: string|null
  threadName: string|null
  stackTrace: string|null
  mdc: map<string>
  exchangeId: string|null
  traceId: string|null
  environmentId: string
  applicationId: string
  instanceId: string|null
LogPage:
  data: Log[]
  nextCursor: string|null

OtlpStatus:
  message: string

import { call, store, type Schemas } from "./api";

type Execution = Schemas["ExecutionInput"];
type Step = Schemas["StepInput"];

const MINUTE = 60_000;
const SHOP = { environmentId: "test", applicationId: "shop", instanceId: "shop-1" };

export const ORDER_COUNT = 240;
export const FAILED_ORDER = { number: 150, id: "ORD-90417733", executionId: "order-150" };
export const HUGE = { executionId: "nightly", steps: 50_000, failedRun: 41_234 };
export const MARKUP = '<img src="x" onerror="document.title=1"><b>bold</b>';
export const CHECKOUT = "env=test&app=shop&route=checkout";

const DECLINED = {
  errorType: "com.example.CardDeclinedException",
  errorMessage: "The card was declined",
  errorStackTrace: "com.example.CardDeclinedException\n\tat com.example.Gateway.charge(Gateway.java:88)",
};

const ORIGINAL_NODES = [
  { id: "from", type: "from", endpointUri: "kafka:orders" },
  { id: "check", type: "to", endpointUri: "direct:validate?block=false" },
  { id: "price", type: "bean" },
];

const CHECKOUT_NODES: Schemas["DiagramNode"][] = [
  ...ORIGINAL_NODES,
  {
    id: "items",
    type: "split",
    children: [{ id: "in-stock", type: "filter", children: [{ id: "reserve", type: "to" }] }],
  },
  {
    id: "payment",
    type: "choice",
    children: [
      {
        id: "by-card",
        type: "when",
        label: "card",
        children: [{ id: "charge", type: "to", endpointUri: "http://payments" }],
      },
      { id: "by-invoice", type: "otherwise", children: [{ id: "invoice", type: "bean" }] },
    ],
  },
  { id: "confirm", type: "log" },
  { id: "handler", type: "onException", children: [{ id: "alert", type: "log" }] },
];

/** Flat nodes, a cycle and an edge to nowhere, as another sender might describe a route. */
const FLAT_DIAGRAM = {
  routeId: "validate",
  nodes: [{ id: "start", endpointUri: "direct:validate" }, { id: "schema" }, { id: "accept" }, { id: "repair" }],
  edges: [
    { source: "start", target: "schema" },
    { source: "schema", target: "accept", label: "valid" },
    { source: "schema", target: "repair", edgeType: "ERROR" },
    { source: "repair", target: "schema" },
    { source: "accept", target: "unknown" },
  ],
};

/** One order a minute, back from now. Steps record only their output, as those of Wadi's agent do. */
function order(number: number, now: number): Execution {
  const startTime = now - (number + 2) * MINUTE;
  const failed = number === FAILED_ORDER.number;
  const orderId = failed ? FAILED_ORDER.id : `ORD-${10_000 + number}`;
  const outcome = failed ? ({ status: "FAILED", ...DECLINED } as const) : ({ status: "COMPLETED" } as const);
  const step = (processorId: string, offset: number, durationMs: number, rest: Step = {}): Step => ({
    processorId,
    status: "COMPLETED",
    startTime: startTime + offset,
    durationMs,
    ...rest,
  });
  const priced = `{"order":"${orderId}","account":12345678901234567890,"total":42}`;
  const charge = step("charge", 30, 400, { ...outcome, outputBody: priced });
  return {
    ...SHOP,
    ...outcome,
    routeId: "checkout",
    executionId: `order-${number}`,
    exchangeId: `exchange-${number}`,
    correlationId: `correlation-${number}`,
    startTime,
    durationMs: 440,
    attributes: { orderId, channel: number % 4 === 0 ? "phone" : "web" },
    inputBody: `{"order":"${orderId}"}`,
    processors: [
      step("check", 0, 5, { outputBody: `{"order":"${orderId}","account":12345678901234567890}` }),
      step("price", 5, 5, { outputBody: priced, outputHeaders: { Currency: "EUR" } }),
      step("items", 10, 20, {
        outputBody: priced,
        children: [
          step("in-stock", 10, 15, { iteration: 0, children: [step("reserve", 10, 15)] }),
          step("in-stock", 25, 5, { iteration: 1 }),
        ],
      }),
      step("payment", 30, 401, {
        ...outcome,
        children: [step("by-card", 30, 401, { ...outcome, children: [charge] })],
      }),
      ...(failed ? [] : [step("confirm", 435, 1)]),
    ],
  };
}

function hugeExecution(startTime: number): Execution {
  const failure = { status: "FAILED", errorType: "BadRow", errorMessage: "The row has no price" } as const;
  const rows = Array.from({ length: HUGE.steps - 1 }, (_, iteration): Step => ({
    processorId: "import-row",
    processorType: "bean",
    status: "COMPLETED",
    startTime: startTime + iteration,
    durationMs: 1,
    iteration,
    outputBody: `row ${iteration + 1}`,
    ...(iteration + 1 === HUGE.failedRun && failure),
  }));
  const whole = { ...failure, startTime, durationMs: HUGE.steps };
  return {
    ...SHOP,
    ...whole,
    routeId: "import",
    executionId: HUGE.executionId,
    processors: [{ ...whole, processorId: "rows", processorType: "split", children: rows }],
  };
}

export function plainExecution(applicationId: string, executionId: string, startTime = Date.now()): Execution {
  return {
    environmentId: "test",
    applicationId,
    routeId: "work",
    executionId,
    status: "COMPLETED",
    startTime,
    durationMs: 7,
  };
}

export async function seedShop(url: string): Promise<void> {
  const now = Date.now();
  const failedAt = now - (FAILED_ORDER.number + 2) * MINUTE;
  await call(url, "/agents/register", { ...SHOP, version: "1.2.3", routeIds: ["checkout", "validate", "import"] });
  await store(url, { diagrams: [{ ...SHOP, routeId: "checkout", nodes: ORIGINAL_NODES }] });
  const importNodes = [
    { id: "from", type: "from" },
    { id: "rows", type: "split", children: [{ id: "import-row", type: "bean" }] },
  ];
  await store(url, {
    diagrams: [
      { ...SHOP, routeId: "checkout", nodes: CHECKOUT_NODES },
      { ...SHOP, routeId: "import", nodes: importNodes },
      { ...SHOP, ...FLAT_DIAGRAM },
    ],
    executions: [
      ...Array.from({ length: ORDER_COUNT }, (_, number) => order(number, now)),
      hugeExecution(now - 20 * 60 * MINUTE),
      {
        ...plainExecution("bank", "debit", failedAt + 40),
        correlationId: `correlation-${FAILED_ORDER.number}`,
        processors: [{ processorId: "ledger", status: "COMPLETED" }],
      },
      {
        ...plainExecution("bank", "markup", now - MINUTE),
        status: "FAILED",
        errorMessage: MARKUP,
        inputBody: MARKUP,
        attributes: { note: MARKUP },
      },
      plainExecution("bank", "twin", now - 5 * MINUTE),
      plainExecution("bank", "twin", now - 6 * MINUTE),
    ],
    logs: [
      {
        ...SHOP,
        timestamp: failedAt + 430,
        level: "ERROR",
        message: "The gateway said no",
        exchangeId: `exchange-${FAILED_ORDER.number}`,
        mdc: { attempt: "third" },
      },
      { ...SHOP, timestamp: now - MINUTE, level: "INFO", message: "The cache is warm" },
    ],
    metrics: [1, 2, 3].map((minutes) => ({
      ...SHOP,
      metricName: "jvm.memory.heap.used",
      metricValue: minutes * 1e8,
      collectedAt: now - minutes * MINUTE,
    })),
  });
}

import type { components } from "./schema";

type Schemas = components["schemas"];

export type Agent = Schemas["Agent"];
export type AgentEvent = Schemas["AgentEvent"];
export type Bucket = Schemas["Bucket"];
export type Call = Schemas["Call"];
export type CallTotals = Schemas["CallTotals"];
export type CatalogApplication = Schemas["CatalogApplication"];
export type Diagram = Schemas["Diagram"];
export type DiagramEdge = Schemas["DiagramEdge"];
export type DiagramNode = Schemas["DiagramNode"];
export type DiagramVersion = Schemas["DiagramVersion"];
export type Execution = Schemas["Execution"];
export type ExecutionFilter = Schemas["ExecutionFilter"];
export type ExecutionSummary = Schemas["ExecutionSummary"];
export type Log = Schemas["Log"];
export type Match = Schemas["Match"];
export type PunchcardCell = Schemas["PunchcardCell"];
export type RouteMetrics = Schemas["RouteMetrics"];
export type Stats = Schemas["Stats"];
export type Step = Schemas["Step"];
export type StepMetrics = Schemas["StepMetrics"];
export type StepQuery = Schemas["StepQuery"];
export type ThresholdInput = Schemas["ThresholdInput"];
export type TopError = Schemas["TopError"];
export type TrafficReport = Schemas["TrafficReport"];

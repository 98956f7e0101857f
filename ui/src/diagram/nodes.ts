import {
  ArrowRightFromLine,
  Box,
  Braces,
  CircleDot,
  Code,
  Combine,
  Funnel,
  GitBranch,
  GitFork,
  LogIn,
  Repeat,
  ScrollText,
  ShieldCheck,
  Shuffle,
  Split,
  Tag,
  Timer,
  TriangleAlert,
  type LucideIcon,
} from "lucide-react";
import type { DiagramNode } from "../api/types";

/** Camel's types, as the layout tells them apart. Senders differ in case and underscores. */
const typeOf = (node: DiagramNode) => node.type?.toLowerCase().replace(/^eip_|_/g, "") ?? "";
const isOneOf = (types: string[]) => (node: DiagramNode) => types.includes(typeOf(node));

export const isEntry = isOneOf(["from"]);
export const isFork = isOneOf(["choice", "multicast", "loadbalance"]);
export const isCondition = isOneOf(["when", "otherwise"]);
export const isErrorPath = isOneOf(["onexception", "docatch", "onfallback"]);
export const isSidePath = (node: DiagramNode) => isErrorPath(node) || isOneOf(["dofinally", "oncompletion"])(node);

const ICONS: [RegExp, LucideIcon][] = [
  [/^from$/, LogIn],
  [/^(to|tod|wiretap|enrich|pollenrich|endpoint)$/, ArrowRightFromLine],
  [/^(choice|when|otherwise)$/, GitBranch],
  [/^(multicast|loadbalance|recipientlist)$/, GitFork],
  [/^split$/, Split],
  [/^loop$/, Repeat],
  [/^(aggregate|resequence)$/, Combine],
  [/^(filter|idempotentconsumer)$/, Funnel],
  [/^(dotry|circuitbreaker|validate)$/, ShieldCheck],
  [/^(onexception|docatch|onfallback|throwexception)$/, TriangleAlert],
  [/marshal$/, Braces],
  [/^(transform|setbody|convertbodyto)$/, Shuffle],
  [/^(set|remove)/, Tag],
  [/^(bean|process|script)$/, Code],
  [/^log$/, ScrollText],
  [/^(delay|throttle)$/, Timer],
  [/^(stop|dofinally|oncompletion)$/, CircleDot],
];

export function iconOf(node: DiagramNode): LucideIcon {
  return ICONS.find(([pattern]) => pattern.test(typeOf(node)))?.[1] ?? Box;
}

/** A label that only repeats the type says less than the id does. */
export function titleOf(node: DiagramNode): string {
  if (node.label && node.label !== node.type) return node.label;
  return node.endpointUri ?? (typeOf(node) === "otherwise" ? "otherwise" : node.id);
}

export function flatten(nodes: DiagramNode[]): DiagramNode[] {
  return nodes.flatMap((node) => [node, ...flatten(node.children ?? [])]);
}

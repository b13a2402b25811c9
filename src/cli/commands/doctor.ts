/** `doctor`: scores each tool by how many of the pipeline's protections it declares. */
import { exampleAccess } from "../../governance/rules/index.ts";
import { didYouMean } from "../../kernel/suggest.ts";
import type { Tool } from "../../kernel/tool.ts";
import { fields, text } from "../../schema/loose.ts";
import { isObject } from "../../schema/values.ts";
import type { Action } from "../app.ts";
import { indent, table } from "../terminal/style.ts";

/** A tool earns a point only for what it sets itself. A default does not count. */
const POINTS: readonly { name: string; add: string; has(tool: Tool): unknown }[] = [
  { name: "risk level", add: "set risk to L1, L2 or L3", has: (tool) => tool.risk },
  {
    name: "argument validation",
    add: "list the properties in inputSchema",
    has: ({ inputSchema: schema }) => isObject(schema) && (schema.properties ?? schema.$ref),
  },
  {
    name: "defined result",
    add: "add outputSchema or verify()",
    has: (tool) => tool.outputSchema ?? tool.verify,
  },
  { name: "timeout", add: "set timeoutMs", has: (tool) => tool.timeoutMs },
  {
    name: "retry policy",
    add: "set idempotent, and retries only if it is true",
    has: ({ idempotent, retries }) =>
      idempotent || ((idempotent === false || retries === 0) && !retries),
  },
  { name: "concurrency limit", add: "set maxConcurrent", has: (tool) => tool.maxConcurrent },
  { name: "scope", add: "add access() or policy()", has: (tool) => tool.access ?? tool.policy },
  { name: "fallback", add: "name a tool in fallback", has: (tool) => tool.fallback },
  // Every tool earns this one here, since the command line always keeps a journal.
  { name: "audit", add: "keep a journal", has: () => true },
];

const READY = 7;
const NEEDS_WORK = 5;

interface Score {
  readonly tool: string;
  readonly score: number;
  readonly grade: string;
  readonly warning?: string;
  readonly missing: readonly { name: string; add: string }[];
}

export const doctor: Action = async (app, { text: name }) => {
  const all = (await app.runtime()).harness.tools.list();
  const scores = all.filter((tool) => name === "" || tool.name === name).map(scoreOf);
  if (scores.length === 0) {
    const names = all.map((tool) => tool.name);
    throw new Error(`There is no tool "${name}".${didYouMean(name, names)}`);
  }
  const rows = table(scores.map(rowOf)).split("\n");
  const lines = scores.flatMap((score, index) => [rows[index], ...adviceFor(score)]);
  const areReady = scores.every(({ score }) => score >= READY);
  return app.finish(lines.join("\n"), { scores }, areReady);
};

function scoreOf(tool: Tool): Score {
  const missing = POINTS.filter(({ has }) => !has(tool)).map(({ name, add }) => ({ name, add }));
  const score = POINTS.length - missing.length;
  return { tool: tool.name, score, grade: gradeOf(score), missing, warning: undeclaredSend(tool) };
}

const DESTINATION = /^(to|cc|bcc|(recipient|payee|iban|destination)s?)$|(url|email|phone)s?$/i;

/** It goes by the names and formats of the arguments, so it can miss one. */
function undeclaredSend(tool: Tool): string | undefined {
  const [name] =
    Object.entries(fields(fields(tool.inputSchema).properties)).find(
      ([key, schema]) => DESTINATION.test(key) || /^(email|uri)$/.test(text(fields(schema).format)),
    ) ?? [];
  if (!name || exampleAccess(tool)?.sends) return undefined;
  return `flow: "${name}" looks like a destination. If it is one, declare it in sends`;
}

function gradeOf(score: number): string {
  if (score >= READY) return "ready for production";
  return score >= NEEDS_WORK ? "needs work" : "an experiment";
}

/** The row of a ready tool names what it lacks. Other tools get lines of advice instead. */
function rowOf({ tool, score, grade, missing }: Score): string[] {
  const lacks = score >= READY ? missing.map(({ name }) => name).join(", ") : "";
  return [tool, `${score}/${POINTS.length}`, grade, lacks && `lacks ${lacks}`];
}

function adviceFor({ score, missing, warning }: Score): string[] {
  const advice = score >= READY ? [] : missing.map(({ name, add }) => `${name}: ${add}`);
  return [...advice, ...(warning ? [warning] : [])].map((line) => indent(line));
}

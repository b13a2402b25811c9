/** The kernel's two tools, with the fields that the parts add to every built-in tool. */
import * as plain from "../../kernel/basic-tools.ts";
import type { Tool } from "../../kernel/tool.ts";
import { READING } from "./guards.ts";

const GUARDS = { ...READING, timeoutMs: 1_000, maxConcurrent: 16, access: () => ({}) };

export const echo: Tool = { ...plain.echo, ...GUARDS };
export const getTime: Tool = { ...plain.getTime, ...GUARDS };

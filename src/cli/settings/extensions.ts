/**
 * The extensions, in the order of loading. This table is all that the rest of Bridle knows of them:
 * their settings keys and their commands are read from it.
 */
import type { Module, Service } from "../../extensions/host.ts";

export interface Entry {
  /** Its key in the settings. It loads only if some layer has that, or one of its `folders` exists. */
  readonly key: string;
  /** Set if it has work to do with no setting. */
  readonly always?: boolean;
  readonly folders?: readonly string[];
  /** Folders that count in the workspace, and in each folder above it in its repository. */
  readonly inherited?: readonly string[];
  readonly command?: { readonly name: string; readonly usage?: string; readonly help: string };
  /** The folders in its setting that hold code or rules, which a tool must not write. */
  frozen?(setting: { readonly compliance?: unknown }): unknown;
  /** What `serve` runs. */
  serve?(service: Service): Promise<void>;
  load(): Promise<Module<never>>;
}

export const EXTENSIONS: readonly Entry[] = [
  {
    key: "plugins",
    frozen: (folders) => folders,
    folders: ["$BRIDLE_HOME/plugins", ".bridle/plugins"],
    command: { name: "plugins", help: "list the plugins" },
    load: () => import("../../extensions/plugins/index.ts"),
  },
  {
    key: "mcpServers",
    command: {
      name: "mcp",
      usage: "[accept [NAME]]",
      help: "list the MCP servers, or accept changed tools",
    },
    serve: async (service) => (await import("../../extensions/mcp/serve.ts")).serve(service),
    load: () => import("../../extensions/mcp/index.ts"),
  },
  {
    key: "skills",
    folders: ["~/.claude/skills", "~/.agents/skills", "$BRIDLE_HOME/skills"],
    inherited: [".claude/skills", ".agents/skills", ".bridle/skills"],
    command: { name: "skills", help: "list the skills" },
    load: () => import("../../extensions/skills/index.ts"),
  },
  {
    key: "memory",
    command: { name: "memory", usage: "[[forget] NAME]", help: "show or forget the model's notes" },
    load: () => import("../../extensions/memory/index.ts"),
  },
  {
    key: "knowledge",
    frozen: ({ compliance }) => compliance,
    load: () => import("../../extensions/knowledge/knowledge.ts"),
  },
  { key: "shortlist", always: true, load: () => import("../../extensions/knowledge/shortlist.ts") },
  { key: "subAgents", load: () => import("../../extensions/agents/delegate.ts") },
  { key: "agent", load: () => import("../../extensions/agents/mailbox.ts") },
  {
    key: "hooks",
    command: { name: "hooks", help: "list the hooks" },
    load: () => import("../../extensions/hooks/index.ts"),
  },
];

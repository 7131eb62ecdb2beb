import { HOOKS, type Hook } from "../model/event.ts";
import { type Fields, fieldsOf } from "./adapter.ts";
import { HOST_EVENTS } from "./events.ts";

/** The name of the MCP server, the plugin and its marketplace. */
export const PRODUCT = "ingrained";

/** Seconds. Far above what a hook needs, because a host lets the tool run when its hook times out. */
const TIME_LIMITS: Partial<Record<Hook, number>> = { "session-end": 3 };
const TIME_LIMIT = 30;

const OWN_TOOLS = `mcp__(?:plugin_${PRODUCT}_)?${PRODUCT}__.+`;
const MCP_TOOLS: Partial<Record<Hook, string[]>> = {
  "pre-tool-use": [OWN_TOOLS],
  "post-tool-use": [OWN_TOOLS, "mcp__.+__get_agent_for_task"],
};

export interface HookDialect {
  /** Patterns for the tools that the host's adapter reads. No hook starts for any other. */
  tools: string[];
  /** Events of the table that this host does not have. */
  lacks: string[];
}

export interface Handler {
  command: string;
  args?: string[];
  /** Codex's. */
  commandWindows?: string;
  /** See other-hosts.ts. */
  bash?: string;
}

interface HookGroup {
  matcher?: string;
  hooks: (Handler & { type: "command"; timeout: number })[];
}

/** By the host's event name. */
export type HookTable = Record<string, HookGroup[]>;

/**
 * Every handler of one install, for `init` and the plugin alike. Codex's trust hangs on these definitions, so a change
 * here switches Ingrained off for its users until they trust it again.
 */
export function hookTable({ tools, lacks }: HookDialect, handler: (script: string) => Handler): HookTable {
  const rows = HOOKS.flatMap((hook) => {
    const mcpTools = MCP_TOOLS[hook];
    const group: HookGroup = {
      ...(mcpTools && { matcher: `^(?:${[...tools, ...mcpTools].join("|")})$` }),
      hooks: [{ type: "command", ...handler(`dist/hooks/${hook}.cjs`), timeout: TIME_LIMITS[hook] ?? TIME_LIMIT }],
    };
    return HOST_EVENTS[hook].names.filter((name) => !lacks.includes(name)).map((name) => [name, [group]]);
  });
  return Object.fromEntries(rows);
}

/** The host's names for the events that we handle. */
export const eventsOf = (dialect: HookDialect) => Object.keys(hookTable(dialect, () => ({ command: "" })));

/** One of our handlers, as it stands in a hooks file. */
export interface PlacedHandler {
  event: string;
  /** Its group's index, and its own in that group. */
  at: [number, number];
  group: Fields;
  handler: Handler & Fields;
}

const OUR_COMMAND = /dist[\\/]hooks[\\/][a-z-]+\.cjs["']? --host \w+ --via (?:project|team|user|plugin)\b/;
const listOf = (value: unknown) => (Array.isArray(value) ? value.map(fieldsOf) : []);

export const commandLine = ({ command, args }: Fields) => [command, args ?? []].flat().join(" ");

export function ourHandlers(settings: Fields): PlacedHandler[] {
  return Object.entries(fieldsOf(settings.hooks)).flatMap(([event, groups]) =>
    listOf(groups).flatMap((group, groupIndex) =>
      listOf(group.hooks).flatMap((handler, index) =>
        OUR_COMMAND.test(commandLine(handler))
          ? [{ event, at: [groupIndex, index], group, handler } as PlacedHandler]
          : [],
      ),
    ),
  );
}

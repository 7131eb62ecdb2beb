import { createHash } from "node:crypto";
import { basename, dirname, join } from "node:path";
import { realPath } from "../../store/paths.ts";
import { type Fields, fieldsOf } from "../adapter.ts";
import type { PlacedHandler } from "../hook-table.ts";
import { valueAt } from "../settings-file.ts";
import type { HookSource, Trust } from "../setup.ts";

const snakeCase = (event: string) => event.replace(/\B[A-Z]/g, "_$&").toLowerCase();

/** Codex hashes a handler's definition as JSON with sorted keys and its defaults filled in. */
export function definitionHash({ event, group, handler }: PlacedHandler): string {
  const { command, timeout = 600, statusMessage } = handler;
  const hooks = [{ async: handler.async ?? false, command, statusMessage, timeout, type: "command" }];
  const definition = JSON.stringify({ event_name: snakeCase(event), hooks, matcher: group.matcher });
  return `sha256:${createHash("sha256").update(definition).digest("hex")}`;
}

export const trustKey = (source: string, { event, at }: PlacedHandler) => [source, snakeCase(event), ...at].join(":");

/** What the user's config.toml says about one handler. */
export function trustIn(config: Fields, { file, plugin }: HookSource, placed: PlacedHandler): Trust {
  const names = plugin
    ? [`${plugin.id}:hooks/${basename(file)}`]
    : [file, join(realPath(dirname(file)), basename(file))];
  const states = names.map((name) => fieldsOf(valueAt(config, ["hooks", "state", trustKey(name, placed)])));
  const trusted = states.some((state) => state.trusted_hash === definitionHash(placed));
  return {
    event: placed.event,
    trusted,
    changed: !trusted && states.some((state) => state.trusted_hash),
    disabled: states.some((state) => state.enabled === false),
  };
}

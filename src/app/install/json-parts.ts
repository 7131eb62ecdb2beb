import { isDeepStrictEqual } from "node:util";
import { type HookTable, ourHandlers, type PlacedHandler } from "../../hosts/hook-table.ts";
import type { Registration } from "../../hosts/settings.ts";
import { isObject, parseJsonSettings, valueAt } from "../../hosts/settings-file.ts";
import { FileProblem } from "../../model/problem.ts";
import { type Empties, removeAt, setAt } from "./json-edit.ts";
import { type Found, isOurServer, needsRegistering, type Part } from "./part.ts";

const NEW_FILE = "{}\n";

const started = (text: string) => (text.trim() ? text : NEW_FILE);

/** A file that holds nothing any more goes, unless it was found like that. */
function finished(text: string, { made, blank, empties }: Found): string {
  const wasFound = "[]" in empties && !made && blank === undefined;
  return text.trim() === "{}" && !wasFound ? "" : text;
}

/** Refuses to write below a value of another type, which would mean replacing it. */
function requireObjects(file: string, settings: unknown, path: readonly string[]): void {
  for (const depth of path.keys()) {
    const above = path.slice(0, depth + 1);
    const value = valueAt(settings, above);
    if (value !== undefined && !isObject(value))
      throw new FileProblem({ file, message: `"${above.join(".")}" must be an object; fix it first` });
  }
}

/** Last first, so that the indexes of the others hold. A group goes with its last handler. */
function without(text: string, handlers: PlacedHandler[], empties: Empties): string {
  const left = new Map(handlers.map(({ group }) => [group, (group.hooks as unknown[]).length]));
  return handlers.reduceRight((rest, { event, at: [groupIndex, index], group }) => {
    const count = left.get(group) ?? 0;
    left.set(group, count - 1);
    return removeAt(rest, ["hooks", event, groupIndex, ...(count > 1 ? ["hooks", index] : [])], empties);
  }, text);
}

/** Codex's trust names a handler by its index, so ours are appended, and later replaced where they stand. */
export function hooksPart(file: string, table: HookTable, { dropsBom }: { dropsBom: boolean }): Part {
  function put(original: string, { empties }: Found): string {
    let text = started(original);
    const settings = parseJsonSettings(file, text);
    requireObjects(file, settings, ["hooks"]);
    const ours = ourHandlers(settings);
    const keeperFor = (name: string) =>
      ours.find(({ event, group }) => event === name && (group.hooks as unknown[]).length === 1);
    const kept: PlacedHandler[] = [];
    for (const [event, [group]] of Object.entries(table)) {
      const groups = valueAt(settings, ["hooks", event]) ?? [];
      if (!Array.isArray(groups))
        throw new FileProblem({ file, message: `"hooks.${event}" must be a list; fix it first` });
      const keeper = keeperFor(event);
      if (keeper) kept.push(keeper);
      if (!isDeepStrictEqual(keeper?.group, group))
        text = setAt(text, ["hooks", event, keeper?.at[0] ?? groups.length], group, empties);
    }
    return without(
      text,
      ours.filter((handler) => !kept.includes(handler)),
      empties,
    );
  }

  function take(text: string, found: Found): string {
    if (!text.includes("--via")) return text;
    const ours = ourHandlers(parseJsonSettings(file, text, { lenient: true }));
    return finished(without(text, ours, found.empties), found);
  }

  return { file, what: "hooks", dropsBom, put, take };
}

export function jsonServerPart({ file, path, value }: Registration): Part {
  return {
    file,
    what: "MCP server",
    slot: path.join(),
    put(text, { empties }) {
      const settings = parseJsonSettings(file, text);
      requireObjects(file, settings, path);
      return needsRegistering(valueAt(settings, path), value) ? setAt(started(text), path, value, empties) : text;
    },
    take: (text, found) =>
      text.includes("mcp.cjs") && isOurServer(valueAt(parseJsonSettings(file, text, { lenient: true }), path))
        ? finished(removeAt(text, path, found.empties), found)
        : text,
  };
}

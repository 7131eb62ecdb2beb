import { isDeepStrictEqual } from "node:util";
import { stringify } from "smol-toml";
import { fieldsOf } from "../../hosts/adapter.ts";
import type { Registration } from "../../hosts/settings.ts";
import { parseTomlSettings, valueAt } from "../../hosts/settings-file.ts";
import { FileProblem } from "../../model/problem.ts";
import { escapeRegExp, withLineEndsOf } from "../../text/plain.ts";
import { isOurServer, needsRegistering, type Part } from "./part.ts";

/** One line break goes before the block, whether or not the text ends in one, so that `cutBlock` can undo it. */
function appendBlock(text: string, block: string): string {
  return text + withLineEndsOf(text, `${text && "\n"}${block.trim()}\n`);
}

function cutBlock(text: string, block: RegExp): string {
  const match = block.exec(text);
  if (!match) return text;
  const [head, tail] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
  return head.replace(tail ? /(?<=\n)\r?\n$/ : /\r?\n$/, "") + tail;
}

/** The table is found by its header, not by marks around it: Codex adds its own tables above a closing comment. */
export function tomlServerPart({ file, path, value }: Registration): Part {
  const [section = "", name = ""] = path;
  const header = String.raw`^[ \t]*\[${section}\."?${name}"?(?:\.[^\]\n]+)?\].*(?:\r?\n|$)`;
  const table = new RegExp(String.raw`${header}(?:(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[^\s[#].*(?:\r?\n|$))*`, "m");
  const entryIn = (text: string) => valueAt(parseTomlSettings(file, text), path);

  function othersIn(text: string) {
    const { [section]: servers, ...settings } = parseTomlSettings(file, text);
    const { [name]: _, ...otherServers } = fieldsOf(servers);
    return [settings, otherServers];
  }

  /** The edit is made on text, so its result is parsed to prove that nothing else changed. */
  function proven(before: string, after: string, isDone: (entry: unknown) => boolean): string {
    try {
      if (isDone(entryIn(after)) && isDeepStrictEqual(othersIn(before), othersIn(after))) return after;
    } catch (error) {
      if (!(error instanceof FileProblem)) throw error;
    }
    throw new FileProblem({ file, message: `write each of ${section} as a [${section}.NAME] table of its own first` });
  }

  const cutTables = (text: string): string => (table.test(text) ? cutTables(cutBlock(text, table)) : text);

  return {
    file,
    what: "MCP server",
    put(text) {
      const entry = entryIn(text);
      if (!needsRegistering(entry, value)) return text;
      const block = stringify({ [section]: { [name]: { ...fieldsOf(entry), ...value } } });
      return proven(text, appendBlock(cutTables(text), block), isOurServer);
    },
    take: (text) =>
      text.includes("mcp.cjs") && isOurServer(entryIn(text)) ? proven(text, cutTables(text), (entry) => !entry) : text,
  };
}

/** Keeps a personal file out of `git status`. If the host has put more into that file, it stays out after an uninstall. */
export function excludePart(file: string, pattern: string, hidden: string): Part {
  const block = `# Added by ingrained init\n${pattern}`;
  const present = new RegExp(`^${escapeRegExp(block).replace("\n", "\\r?\\n")}(?:\\r?\\n|$)`, "m");
  return {
    file,
    what: "ignore rule",
    put: (text) => (present.test(text) ? text : appendBlock(text, block)),
    take: (text, _, isLeft) => (isLeft(hidden) ? text : cutBlock(text, present)),
  };
}

/** A file that is written once and is the user's from then on. It is removed only if it is still as it was written. */
export function starterPart(file: string, content: string): Part {
  return {
    file,
    what: "starter config",
    put: (text, { made }) => text || (made ? content : ""),
    take: (text) => (text.replaceAll("\r\n", "\n") === content ? "" : text),
  };
}

const OWNED = "<!-- Written by `ingrained init`, which replaces this file. Delete this line to keep your changes. -->";

export function skillPart(file: string, content: string): Part {
  return {
    file,
    what: "skills",
    put: (text) => (!text || text.includes(OWNED) ? `${content}\n${OWNED}\n` : text),
    take: (text) => (text.includes(OWNED) ? "" : text),
  };
}

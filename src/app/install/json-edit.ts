import { createScanner, type Node, parseTree } from "jsonc-parser";
import { lineEndOf } from "../../text/plain.ts";

/**
 * Edits JSON text so that removing what was added gives back the same bytes. jsonc-parser's own `modify` reformats
 * the neighbouring lines. A path's numbers are array indexes.
 */
export type JsonPath = readonly (string | number)[];

/** How each container that was found empty was spelled, by its path. Any other that a removal empties is removed too. */
export type Empties = Record<string, string>;

const endOf = (node: Node) => node.offset + node.length;
const splice = (text: string, from: number, to: number, insert = "") => text.slice(0, from) + insert + text.slice(to);

/** Of a key that is given twice the last counts, as it does for the hosts. */
function nodeAt(text: string, path: JsonPath): Node | undefined {
  let node = parseTree(text, [], { allowTrailingComma: true });
  for (const step of path) {
    node =
      typeof step === "number"
        ? node?.children?.[step]
        : node?.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1];
  }
  return node;
}

function indentAt(text: string, offset: number): string {
  return text.slice(text.lastIndexOf("\n", offset) + 1, offset).match(/^[ \t]*/)?.[0] ?? "";
}

/** The file's own layout. Empty for a file written on one line. */
function layoutOf(text: string): { unit: string; lineEnd: string } {
  if (/^\s*\{[^\n]*"[^\n]*\}\s*$/.test(text)) return { unit: "", lineEnd: "" };
  return { unit: text.match(/^[ \t]+(?=")/m)?.[0] ?? "  ", lineEnd: lineEndOf(text) };
}

/** Sets a value, making the containers on the way. An index past the end appends. */
export function setAt(text: string, path: JsonPath, value: unknown, empties: Empties): string {
  const { unit, lineEnd } = layoutOf(text);
  const spell = (indent: string) => JSON.stringify(value, null, unit).replaceAll("\n", lineEnd + indent);
  const present = nodeAt(text, path);
  if (present) return splice(text, present.offset, endOf(present), spell(indentAt(text, present.offset)));

  const [above, key = ""] = [path.slice(0, -1), path.at(-1)];
  const parent = nodeAt(text, above);
  if (!parent) return setAt(text, above, typeof key === "number" ? [value] : { [key]: value }, empties);
  const outer = lineEnd && indentAt(text, parent.offset);
  const label = typeof key === "number" ? "" : `${JSON.stringify(key)}:${unit && " "}`;
  const member = lineEnd + outer + unit + label + spell(outer + unit);
  const last = parent.children?.at(-1);
  if (last) return splice(text, endOf(last), endOf(last), `,${member}`);
  empties[JSON.stringify(above)] = text.slice(parent.offset, endOf(parent));
  return splice(text, parent.offset + 1, endOf(parent) - 1, member + lineEnd + outer);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** Comments around the value stay. */
export function removeAt(text: string, path: JsonPath, empties: Empties): string {
  const value = nodeAt(text, path);
  const member = value?.parent?.type === "property" ? value.parent : value;
  const parent = member?.parent;
  if (!member || !parent?.children) return text;

  const above = path.slice(0, -1);
  const rest = text.slice(parent.offset + 1, member.offset) + text.slice(endOf(member), endOf(parent) - 1);
  if (/^[\s,]*$/.test(rest)) {
    const found = empties[JSON.stringify(above)] ?? (above.length ? undefined : "{}");
    return found ? splice(text, parent.offset, endOf(parent), found) : removeAt(text, above, empties);
  }

  const previous = parent.children[parent.children.indexOf(member) - 1];
  const gap = text.slice(previous ? endOf(previous) : parent.offset, member.offset);
  // The line break that ends a comment must stay.
  const from = gap.includes("//") ? member.offset : text.slice(0, member.offset).trimEnd().length;
  const comma = commaAfter(text, previous ?? member);
  const marked = comma === undefined ? text : splice(text, comma, comma + 1);
  const shift = previous ? 1 : 0;
  return splice(marked, from - shift, endOf(member) - shift);
}

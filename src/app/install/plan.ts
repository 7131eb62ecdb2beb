import { accessSync, chownSync, constants, lstatSync, mkdirSync, renameSync, rmdirSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, FileProblem } from "../../model/problem.ts";
import { draftOf, writeDraft } from "../../store/draft.ts";
import { ifPresent, listFolder, readText, removeFile, statOf } from "../../store/files.ts";
import { foldersUp, isWithin, realPath } from "../../store/paths.ts";
import type { Install, Ledger } from "./ledger.ts";
import type { Found, Part } from "./part.ts";
import { partsOf } from "./parts.ts";

const BOM = "\uFEFF";

export interface Change {
  file: string;
  what: string;
  action: "create" | "update" | "remove";
  /** Undefined when the file goes. */
  content?: string;
  /** When the file goes, empty folders go with it up to this one. */
  made?: string;
}

export const isLink = (path: string) => Boolean(ifPresent(() => lstatSync(path))?.isSymbolicLink());

function inspect(file: string, text: string | undefined): Found {
  const made = [...foldersUp(file)].findLast((path) => !statOf(path));
  return { made, blank: text?.trim() === "" ? text : undefined, empties: {} };
}

/** A rename would replace a read-only file or a broken link without complaint. */
function requireWritable(file: string): void {
  const nearest = [...foldersUp(file)].find((path) => statOf(path) || isLink(path)) ?? file;
  if (!statOf(nearest)) throw new FileProblem({ file: nearest, message: "is a link to nothing; fix or remove it" });
  if (nearest !== file && !statOf(nearest)?.isDirectory())
    throw new FileProblem({ file: nearest, message: "is a file where a folder is needed; move it away" });
  try {
    accessSync(nearest, constants.W_OK);
  } catch (error) {
    throw new FileProblem({ file: nearest, message: `cannot be written (${codeOf(error)}); make it writable` });
  }
}

/** What stays of a file that holds nothing any more. A link is the user's, and so is the file behind it. */
function emptied(file: string, { blank }: Found): string | undefined {
  return blank ?? (isLink(file) ? "{}\n" : undefined);
}

function actionOf(before: string | undefined, after: string | undefined): Change["action"] {
  if (before === undefined) return "create";
  return after === undefined ? "remove" : "update";
}

const slotOf = ({ file, slot }: Part) => `${file}\n${slot}`;

/** The part that each slot should hold. Hooks for all projects make those for enabled ones needless. */
function wantedParts(installs: Install[], runtime: string): Map<string, Part> {
  const ranked = installs.toSorted((a, b) => Number(a.scope === "user") - Number(b.scope === "user"));
  return new Map(ranked.flatMap((install) => partsOf(install, runtime)).map((part) => [slotOf(part), part]));
}

/**
 * Works out, without writing, how the files of the `touched` installs must change for just `installs` to be in place.
 * Every refusal comes from here, so that it leaves nothing half done. `onlyPresent` makes no new file.
 */
export function planChanges(
  touched: Install[],
  { installs, found: known }: Ledger,
  runtime: string,
  { onlyPresent = false } = {},
) {
  const wanted = wantedParts(installs, runtime);
  const slots = [...wantedParts(touched, runtime).values()];
  const found = structuredClone(known);
  const changes: Change[] = [];
  const isLeft = (file: string) =>
    Boolean(found[file]?.made && statOf(file)) && !changes.some((change) => change.file === file && !change.content);

  function planFile(file: string): void {
    const before = readText(file, { keepBom: true });
    if (onlyPresent && before === undefined) return;
    const parts = slots.filter((part) => part.file === file);
    const staying = parts.flatMap((part) => wanted.get(slotOf(part)) ?? []);
    if (staying.length && (before === undefined || !found[file]))
      found[file] = { ...inspect(file, before), ...(found[file]?.made && { made: found[file].made }) };
    const state = found[file] ?? { empties: {} };
    let text = before?.replace(/^\uFEFF/, "") ?? "";
    for (const part of parts) text = wanted.get(slotOf(part))?.put(text, state) ?? part.take(text, state, isLeft);

    const hadBom = Boolean(before?.startsWith(BOM));
    const dropsBom = staying.some((part) => part.dropsBom);
    if (hadBom && dropsBom) state.bom = true;
    const mark = !dropsBom && (hadBom || state.bom) ? BOM : "";
    if (mark + text === (before ?? "")) return;
    const content = text ? mark + text : emptied(file, state);
    requireWritable(file);
    changes.unshift({ file, what: parts[0]?.what ?? "", action: actionOf(before, content), content, made: state.made });
  }

  // Last first, so that an ignore rule learns the fate of the file that it hides.
  for (const file of [...new Set(slots.map((part) => part.file))].reverse()) {
    try {
      planFile(file);
    } catch (error) {
      if (!(error instanceof FileProblem) || slots.some((part) => part.file === file && !part.optional)) throw error;
    }
  }
  const inUse = new Set([...wanted.values()].map(({ file }) => file));
  return { changes, found, stillFound: Object.fromEntries(Object.entries(found).filter(([file]) => inUse.has(file))) };
}

export function removeIfEmpty(folder: string): void {
  if (statOf(folder) && !isLink(folder) && !listFolder(folder).length) rmdirSync(folder);
}

/** The file changes in one step, and keeps its mode, its owner and any link to it. */
function replaceFile(path: string, content: string, newMode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  const file = realPath(path);
  const stats = statOf(file);
  try {
    writeDraft(file, content, stats ? stats.mode & 0o777 : newMode, true);
    if (stats && process.getuid?.() === 0) chownSync(draftOf(file), stats.uid, stats.gid);
    renameSync(draftOf(file), file);
  } finally {
    removeFile(draftOf(file));
  }
}

/** New files outside `shared` are private. Call it under the install lock. */
export function applyChanges(changes: Change[], shared: (file: string) => boolean): void {
  for (const { file, content } of changes) {
    if (content === undefined) removeFile(file);
    else replaceFile(file, content, shared(file) ? undefined : 0o600);
  }
  const removed = changes.filter(({ action }) => action === "remove");
  for (const { file, made = dirname(file) } of removed) {
    for (const folder of foldersUp(dirname(file))) if (isWithin(made, folder)) removeIfEmpty(folder);
  }
}

import { join, resolve } from "node:path";
import { readRange, statOf } from "../../store/files.ts";
import { askGit } from "../../store/git.ts";
import type { Project } from "../../store/project.ts";
import { escapeRegExp } from "../../text/plain.ts";
import { redact } from "../../text/redact.ts";

export interface Identity {
  names: string[];
  /** Absolute, and known even when they hold spaces. */
  folders: string[];
  /** Whether a path, absolute or from the project, is on this machine. */
  exists(path: string): boolean;
}

interface Span {
  kind: "NAME" | "PATH" | "EMAIL" | "HOST";
  start: number;
  end: number;
}

const LETTER = "[\\p{L}\\p{M}\\p{N}_.@+%~$-]";
/** Brackets belong to a path only in pairs, as in app/(shop)/[id]. Its last full stop is the sentence's. */
const STEPS = `(?:[/\\\\]+(?:${LETTER}|\\[${LETTER}+\\]|\\(${LETTER}+\\))+(?<!\\.(?!\\.?[/\\\\])))`;
const PATH = new RegExp(`(?<!(?!@)${LETTER}|[/\\\\])(?:file:/*|[A-Za-z]:|(?!@)${LETTER}{1,255})?${STEPS}+`, "gu");
/** Without quotes, a space is taken for part of a name only before a capital, as in C:\Users\Jo Doe\notes. */
const SPACED_PATH = new RegExp(
  `(?<!${LETTER}|[/\\\\])(?:[A-Za-z]:|~)?${STEPS}{1,30}(?:(?: \\p{Lu}${LETTER}*){1,3}${STEPS}+)+`,
  "gu",
);
const QUOTED_PATH = /(?<=(["'`]))(?:~|[A-Za-z]:)?[/\\][^"'`\n]+(?=\1)/g;
const SYSTEM_FOLDER = /^\/(?:home|Users|root|var|srv|opt|mnt|tmp|private|Volumes|workspaces?)$/;

const EMAIL = /(?<![\p{L}\p{N}._%+-])[\p{L}\p{N}._%+-]+@(?:[\p{L}\p{N}-]+\.)+\p{L}{2,}/gu;
const INTERNAL_NAME =
  /(?<![\w.-])(?:[a-z\d-]+\.)+(?:(?:internal|corp|intranet)(?:\.[a-z\d-]+)*|local|lan|amazonaws\.com)(?![\w(-]|\.\w)/;
const PRIVATE_ADDRESS = /(?<![\w.])(?:10\.\d+|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d+\.\d+/;
const PRIVATE_IPV6 = /(?<![\w:])f[cd][\da-f]{2}(?::[\da-f]{0,4}){2,7}/;
const MACHINE = [INTERNAL_NAME, PRIVATE_ADDRESS, PRIVATE_IPV6].map(({ source }) => source).join("|");
const QUERY = "\\?[\\w%-]+=[\\w%&=+-]*";
const HOST = new RegExp(`(?:${MACHINE})(?::\\d+)?${STEPS}*(?:/?${QUERY})?`, "giu");

function spansOf(kind: Span["kind"], text: string, pattern: RegExp, holds = (_match: RegExpExecArray) => true): Span[] {
  return [...text.matchAll(pattern)]
    .filter(holds)
    .map(({ index, 0: found }) => ({ kind, start: index, end: index + found.length }));
}

/** Tells a file's path from a route such as /api/users, from a URL, and from "read/write". */
function isFilePath(path: string, { exists }: Identity): boolean {
  if (/^(?:file:|[A-Za-z]:[/\\]|\\\\\w|(?:~|\.\.?)[/\\])/.test(path)) return true;
  const first = path.match(/^\/?[^/\\]+/)?.[0];
  if (!first) return false;
  const endsInFile = /^[^A-Z].*\.[a-z]{1,5}$/.test(path) && !first.includes(".", 1);
  return endsInFile || SYSTEM_FOLDER.test(first) || exists(first);
}

/** A name is found in acme-pay, acme_pay, "Acme Pay" and getAcmePayClient, but not inside a longer word. */
function nameSpans(text: string, name: string): Span[] {
  const words = name
    .normalize()
    .split(/[\s_-]+|(?<=\p{Ll})(?=\p{Lu})/u)
    .filter(Boolean);
  if (!words.length) return [];
  const pattern = new RegExp(`${words.map(escapeRegExp).join("[\\s_.-]{0,2}")}s?`, "giu");
  const isEdge = (at: number) =>
    !/^(?:\p{Ll}\p{Ll}|\p{Lu}\p{Ll}|\p{Lu}\p{Lu}(?!\p{Ll}))/u.test(text.slice(at - 1, at + 2));
  const isWhole = ({ index, 0: found }: RegExpExecArray) => (!index || isEdge(index)) && isEdge(index + found.length);
  return spansOf("NAME", text, pattern, isWhole);
}

/** Every stretch of the text that must stay on this machine. They may overlap. */
function privateSpans(text: string, identity: Identity): Span[] {
  const known = identity.folders.filter((folder) => folder.length > 1).map(escapeRegExp);
  const isPath = ([path]: RegExpExecArray) => isFilePath(path, identity);
  return [
    ...spansOf("EMAIL", text, EMAIL),
    ...spansOf("HOST", text, HOST),
    ...known.flatMap((folder) => spansOf("PATH", text, new RegExp(`${folder}${STEPS}*`, "gu"))),
    ...spansOf("PATH", text, QUOTED_PATH, isPath),
    ...spansOf("PATH", text, SPACED_PATH, isPath),
    ...spansOf("PATH", text, PATH, isPath),
    ...identity.names.flatMap((name) => nameSpans(text, name)),
  ];
}

const MARKER = /\[(?:NAME|PATH|EMAIL|HOST)_\d+\]/g;

export interface Scrubber {
  /** Takes out secrets, and puts a marker for each private detail: the same marker wherever it recurs. */
  hide(text: string): string;
  /** Puts the details back into an answer. Secrets stay out. */
  restore(text: string): string;
  /** What each marker stands for. */
  hidden: ReadonlyMap<string, string>;
}

function joinOverlaps(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = joined.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else joined.push({ ...span });
  }
  return joined;
}

export function createScrubber(identity: Identity): Scrubber {
  const hidden = new Map<string, string>();
  const markers = new Map<string, string>();

  function markerFor(kind: Span["kind"], detail: string): string {
    const key = kind === "NAME" ? detail.toLowerCase().replace(/[\s_.-]/g, "") : detail;
    const marker = markers.get(key) ?? `[${kind}_${markers.size + 1}]`;
    markers.set(key, marker);
    if (!hidden.has(marker)) hidden.set(marker, detail);
    return marker;
  }

  function hide(original: string): string {
    const text = redact(original.normalize());
    let kept = "";
    let position = 0;
    for (const { kind, start, end } of joinOverlaps(privateSpans(text, identity))) {
      kept += text.slice(position, start) + markerFor(kind, text.slice(start, end));
      position = end;
    }
    return kept + text.slice(position);
  }

  const restore = (text: string) => text.replace(MARKER, (marker) => hidden.get(marker) ?? marker);
  return { hide: (text) => hide(restore(text)), restore, hidden };
}

const MANIFESTS: Record<string, RegExp> = {
  "package.json": /"name"\s*:\s*"([^"]+)"/,
  "composer.json": /"name"\s*:\s*"([^"]+)"/,
  "pyproject.toml": /^name\s*=\s*["']([^"']+)/m,
  "Cargo.toml": /^name\s*=\s*["']([^"']+)/m,
  "go.mod": /^module\s+"?([^\s"]+)/m,
};

/** These tell nobody which project it is, and a question would lose its sense without them. */
const UNREVEALING = new Set(
  `api app application backend cli client code core data demo docs example frontend git infra lib main mobile monorepo
  platform project repo repos root scm server service services site src test tests tools user web website worker
  bitbucket.org codeberg.org dev.azure.com github.com gitlab.com ssh.dev.azure.com`.split(/\s+/),
);

/** The host, owner and repository of a git URL or a module path, without its scheme and credentials. */
function partsOf(address: string): string[] {
  const parts = address
    .replace(/^[\w+]+:\/\//, "")
    .replace(/^[^/]*@/, "")
    .replace(/\.git\/?$/, "")
    .split(/[/:]/);
  // A company's own git server carries its name.
  const domain = UNREVEALING.has(parts[0] ?? "") ? undefined : parts[0]?.match(/([^.]+)(?:\.com?)?\.[a-z]+$/)?.[1];
  return domain && parts.length > 1 ? [domain, ...parts] : parts;
}

function namesInGit({ root, repository }: Project): string[] {
  const settings = repository && askGit(root, ["config", "--get-regexp", "^(remote\\..*\\.(push)?url|user\\.name)$"]);
  return (settings ?? "").split("\n").flatMap((line) => {
    const value = line.slice(line.indexOf(" ") + 1);
    if (line.startsWith("user.")) return [value];
    return /^[./]/.test(value) ? partsOf(value).slice(-1) : partsOf(value);
  });
}

function namesInManifests({ root }: Project): string[] {
  return Object.entries(MANIFESTS).flatMap(([file, pattern]) =>
    partsOf(pattern.exec(readRange(join(root, file), 0, 65_536).toString())?.[1] ?? ""),
  );
}

/** What would tell a reader whose project this is. */
export function identityOf(project: Project, cwd: string, privateTerms: readonly string[]): Identity {
  const found = [project.name, ...namesInGit(project), ...namesInManifests(project)];
  const isRevealing = (name: string) => name.length > 2 && /\p{L}/u.test(name) && !UNREVEALING.has(name.toLowerCase());
  return {
    names: [...new Set([...privateTerms, ...found.filter(isRevealing)])],
    folders: [project.root, project.home],
    exists: (path) => [project.root, cwd].some((folder) => statOf(resolve(folder, path))),
  };
}

import { UNKNOWN } from "../../model/command.ts";
import { expandHome, expandWildcards, HOME, type Phrase, TEMP, toWord } from "../phrase.ts";
import { entryFor } from "../word-list.ts";

const WELL_KNOWN: Record<string, Phrase> = {
  "userprofile home homepath": HOME,
  homedrive: "",
  appdata: `${HOME}/AppData/Roaming`,
  localappdata: `${HOME}/AppData/Local`,
  onedrive: `${HOME}/OneDrive`,
  "temp tmp tmpdir": TEMP,
  "cd pwd": ".",
  systemdrive: "C:",
  "systemroot windir": "C:/Windows",
  programfiles: "C:/Program Files",
  programdata: "C:/ProgramData",
  username: UNKNOWN,
};

/** The value that Windows gives an environment variable, whose names ignore letter case. */
export function wellKnown(name: string): Phrase | undefined {
  return entryFor(WELL_KNOWN, name.toLowerCase());
}

export function withSlashes(path: Phrase): Phrase {
  return expandHome(path.replaceAll("\\", "/"));
}

/** Windows commands expand wildcards themselves, quoted or not, and `*.*` also matches names without a dot. */
export function pathWord(path: Phrase): string {
  return toWord(expandWildcards(withSlashes(path).replace(/\*\.\*$/, "*")));
}

/** Deletes or lists the entries of a folder. */
export interface Listing {
  folders: Phrase[];
  recursive: boolean;
  /** Further tests for `find`. */
  tests: string[];
}

export function nameTest(patterns: Phrase[]): string {
  const tests = patterns.map((pattern) => `-name ${toWord(pattern === "*.*" ? "*" : pattern)}`);
  return tests.length > 1 ? `\\( ${tests.join(" -o ")} \\)` : tests.join("");
}

/** A wildcard in the last part of a path is a test on names, which a recursive command applies at every depth. */
export function listingOf(path: Phrase, recursive: boolean): Listing {
  const slashed = withSlashes(path);
  const cut = slashed.lastIndexOf("/") + 1;
  const name = slashed.slice(cut);
  if (!/[*?]/.test(name)) return { folders: [slashed], recursive, tests: [] };
  return { folders: [slashed.slice(0, cut) || "."], recursive, tests: [nameTest([name])] };
}

export function findCommand({ folders, recursive, tests }: Listing, action: string): string {
  const depths = recursive ? "-mindepth 1" : "-mindepth 1 -maxdepth 1";
  return ["find", ...folders.map(pathWord), depths, ...tests, action].join(" ");
}

export function redirection(sign: string, target: Phrase): string {
  return /^(nul:?|)$/i.test(target) ? "" : `${sign.endsWith(">>") ? ">>" : ">"} ${toWord(withSlashes(target))}`;
}

type Translation = (invocation: { paths: Phrase[]; has(flag: string): boolean }) => string;

const all = (paths: Phrase[]) => paths.map(pathWord).join(" ");

const erase: Translation = ({ paths, has }) =>
  has("s")
    ? paths.map((path) => findCommand(listingOf(path, true), "-type f -delete")).join("; ")
    : `rm -f -- ${all(paths)}`;

const robocopy: Translation = ({ paths: [from = ".", to = "."], has }) => {
  if (has("l")) return ":";
  return `rsync -a ${has("mir") || has("purge") ? "--delete " : ""}${pathWord(`${from}/`)} ${pathWord(`${to}/`)}`;
};

const PROGRAMS: Record<string, Translation> = {
  robocopy,
  xcopy: ({ paths, has }) => (has("l") ? ":" : `cp -r -- ${all(paths)}`),
};

const BUILT_INS: Record<string, Translation> = {
  "del erase": erase,
  "rd rmdir": ({ paths, has }) => `${has("s") ? "rm -rf" : "rmdir"} -- ${all(paths)}`,
  "cd chdir pushd": ({ paths }) => (paths.length > 0 ? `cd -- ${pathWord(paths.join(" "))}` : ":"),
  move: ({ paths }) => `mv -- ${all(paths)}`,
  copy: ({ paths }) => (/^nul$/i.test(paths[0] ?? "") ? `: > ${all(paths.slice(1, 2))}` : `cp -- ${all(paths)}`),
  type: ({ paths }) => (/^nul$/i.test(paths[0] ?? "") ? ":" : `cat -- ${all(paths)}`),
};

/** `/s`, `/s/q` and `/mt:8`. Longer names are listed, so that a path such as `/tmp` is not taken for one. */
const SWITCHES = /^(\/(-?[a-z?]|mir|purge|mov|move|nfl|ndl|njh|njs|np|mt)(:[\w-]*)?)+$/i;
const isSwitch = (arg: Phrase) => SWITCHES.test(arg);

function translate(translation: Translation, args: Phrase[]): string {
  const flags = new Set(args.filter(isSwitch).flatMap((arg) => arg.toLowerCase().split("/")));
  if (flags.has("?")) return ":";
  return translation({ paths: args.filter((arg) => !isSwitch(arg)), has: (flag) => flags.has(flag) });
}

/** A program that either shell can start. Backslashes change only in words that look like paths. */
export function translateProgram([program = "", ...args]: Phrase[]): string {
  const translation = entryFor(PROGRAMS, program.toLowerCase().replace(/\.exe$/, ""));
  if (translation) return translate(translation, args);
  const words = args.map((arg) => (/^[^\s\\]+\\\S*$/.test(arg) ? withSlashes(arg) : arg));
  return [withSlashes(program), ...words].map(toWord).join(" ");
}

export function translateCmdCommand(words: Phrase[]): string {
  // cmd needs no space before a switch: `rd/s/q build`.
  const [, name = "", switches] = /^([a-z]+)(\/.*)?$/is.exec(words[0] ?? "") ?? [];
  const builtIn = entryFor(BUILT_INS, name.toLowerCase());
  return builtIn ? translate(builtIn, [...(switches ? [switches] : []), ...words.slice(1)]) : translateProgram(words);
}

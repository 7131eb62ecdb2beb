import { cpSync, lstatSync, mkdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { DAY } from "../../src/model/time.ts";
import { runningUnder, shiftedBy } from "../support/altered.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { contentsOf, FACT, livedInProject, namesIn, workThrough } from "./support.ts";

/** Files with the names that tidying looks for. */
const BAIT = ["letter.txt", "old.jsonl", "old.tmp", "once-old", "1-old"];

/** Everything that writes or removes state. The background child runs in the foreground, a long time later. */
function useEverything(app: Sandbox) {
  app.write({
    "notes.md": `Notes ${Math.random()}\n`,
    "~/.ingrained/config.yaml": "checkpoints: { enabled: false }\n",
  });
  const { session } = workThrough(app, { id: "session" });
  app.write({ "~/.ingrained/config.yaml": "" });
  session.attempt("rm notes.md", { tool_use_id: "call" });
  session.attempt("git clean -fdx; docker compose down -v");
  app.cli("remember", "--scope", "project", "Money is stored in cents");
  app.cli("memory", "forget", FACT, "--yes");
  const env = { INGRAINED_CAUSE: JSON.stringify({ trigger: "stop", subject: "", paths: [] }) };
  shiftedBy(app, 2 * DAY).run("background.cjs", [], { env });
}

/** A project with every kind of state, and the names of what its state folder holds. */
export function projectWithState() {
  const app = runningUnder(livedInProject(), { env: { CLAUDE_CODE_SESSION_ATTENDED: "0" } });
  useEverything(app);
  const names = namesIn(app.personal);
  const isFolder = (name: string) => lstatSync(join(app.personal, name)).isDirectory();
  return { app, folders: names.filter(isFolder), files: names.filter((name) => !isFolder(name)) };
}

/** Moves each path out of the project and leaves a link to it, then checks that using Ingrained changes nothing there. */
export function expectLinksUnfollowed(app: Sandbox, paths: string[]) {
  const [outside, kept] = [join(app.base, "outside"), join(app.base, "kept")];
  mkdirSync(outside);
  cpSync(app.root, kept, { recursive: true });
  for (const [index, path] of paths.entries()) {
    const target = join(outside, String(index));
    cpSync(path, target, { recursive: true });
    rmSync(path, { recursive: true });
    symlinkSync(target, path);
    for (const bait of lstatSync(target).isDirectory() ? BAIT : []) {
      writeFileSync(join(target, bait), `${FACT}\n`);
      utimesSync(join(target, bait), 0, 0);
    }
  }
  // So that tidying is due.
  rmSync(join(app.root, ".git/ingrained/tidied"), { force: true });
  const before = contentsOf(outside);
  useEverything(app);
  expect(contentsOf(outside), paths.join(", ")).toEqual(before);
  for (const folder of [outside, app.root]) rmSync(folder, { recursive: true });
  cpSync(kept, app.root, { recursive: true });
  rmSync(kept, { recursive: true });
}

// Writes test/fixtures/format-<n>/ through the built programs. Run it once, when a format is released, and never again.
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DAY } from "../src/model/time.ts";
import { FORMAT } from "../src/store/format.ts";
import { fixtureOf, formatProject } from "../test/faults/format-project.ts";
import { shiftedBy } from "../test/support/altered.ts";
import { playSession } from "../test/support/session.ts";
import { claudeTranscript } from "../test/support/transcripts.ts";

const CACHES = /\/(?:cache|scans|seal)$/;

const fixture = fixtureOf(FORMAT);
if (existsSync(fixture)) throw new Error(`${fixture} exists. Later versions must open it as it is.`);
const app = formatProject();
const setCheckpoints = (enabled: boolean) =>
  app.write({ "~/.ingrained/config.yaml": `checkpoints: { enabled: ${enabled} }\n` });
setCheckpoints(false);

// A candidate that nobody confirms goes to the archive, and so do the entries that MEMORY.md has no room for.
app.write({
  "~/old.jsonl": claudeTranscript([{ prompt: "Never push to main." }], {
    id: "long-ago",
    cwd: app.root,
    start: Date.now() - 101 * DAY,
  }),
});
shiftedBy(app, -100 * DAY).json("import", app.path("~/old.jsonl"));
const ports = Array.from({ length: 200 }, (_, n) => `- Port ${n} is taken [confidence: low]\n`);
app.write({ ".git/ingrained/MEMORY.md": `# Memory\n\n${ports.join("")}` });
app.json("memory", "tidy");
app.write({ ".git/ingrained/MEMORY.md": "# Memory\n", ".git/ingrained/config.yaml": "guard:\n  profile: strict\n" });
app.json("remember", "--kind", "decision", "Money is stored in cents");

const saved = playSession(app, { id: "saved", host: "codex" });
saved.start();
saved.prompt("Use pnpm, not npm.");
saved.attempt("npm install");
saved.prompt("Add the invoice export");
saved.wrote("src/app.ts", "export const app = 2;\n");
saved.ran("pnpm test");
const code = saved.attempt("docker compose down -v").reason.match(/allow (\w{4})/)?.[1] ?? "";
app.json("allow", code, "always");
saved.stop("The invoice export is in place.");
saved.end();

const unsaved = playSession(app, { id: "unsaved" });
unsaved.prompt("Rename the billing module");
unsaved.wrote("notes.md", "Café notes\n");
setCheckpoints(true);
unsaved.attempt("git reset --hard && rm notes.md");

cpSync(app.personal, fixture, { recursive: true, filter: (path) => !CACHES.test(path) });
// The stand-in is as long as the path, so that the cursors into the journals stay right.
const standIn = "/example".padEnd(Buffer.byteLength(app.base), "_");
for (const name of readdirSync(fixture, { recursive: true, encoding: "utf8" })) {
  const file = join(fixture, name);
  if (statSync(file).isFile())
    writeFileSync(file, readFileSync(file, "latin1").replaceAll(app.base, standIn), "latin1");
}
app.remove();

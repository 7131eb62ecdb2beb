import { expect, test } from "vitest";
import { ConfigFile } from "../../src/model/config-schema.ts";
import { parseYaml } from "../../src/store/yaml.ts";
import { playSession } from "../support/session.ts";
import { quietProject } from "./support.ts";

const readConfig = (text: string) => parseYaml("config.yaml", text, ConfigFile);

test.each([
  "# Mine\rmode: economy\rguard:\r  profile: strict\r",
  "# Mine\r\nmode: Economy\r\nguard:\r\n  profile: STRICT\r\n",
])("line ends and the letter case of a keyword make no difference to YAML: %j", (text) => {
  expect(readConfig(text)).toEqual({ mode: "economy", guard: { profile: "strict" } });
});

test.each([
  ["mode:\u00A0economy\nguard: {}\n", /:1: .*no-break space/],
  ["guard:\n\u00A0\u00A0profile: strict\n", /:2: .*no-break space/],
  ["```yaml\nmode: economy\n```\n", /:1: .*Markdown fence/],
])("a YAML fault that cannot be seen is named: %j", (text, message) => {
  expect(() => readConfig(text)).toThrow(message);
});

const instinct = (date: string) => ({
  id: "inst-1",
  created_at: date,
  updated_at: date,
  observation: "Always",
  behavior: "Keep functions short",
  confidence: 0.5,
  status: "active",
});

test("an export is read as an array too, with dates in other spellings and without terminal codes", () => {
  const app = quietProject();
  const memory = { kind: "memory", text: "\u001B[32mMoney is in cents\u001B[0m\0", verified: "2999/1/2" };
  app.write({ "~/a.json": `\uFEFF${JSON.stringify([instinct("2999-01-02 05:30:00+0530"), memory], null, 2)}` });
  expect(app.json("import", app.path("~/a.json")).found).toMatchObject([{ created_at: "2999-01-02T00:00:00.000Z" }]);
  expect(app.read(".git/ingrained/MEMORY.md")).toContain("- Money is in cents [verified: 2999-01-02]");
});

test("a date with two readings is refused, not guessed", () => {
  const app = quietProject();
  app.write({ "~/a.jsonl": `${JSON.stringify(instinct("01/02/2027"))}\n` });
  expect(app.cli("import", app.path("~/a.jsonl")).stderr).toContain(
    'a.jsonl:1: write the date "01/02/2027" as YYYY-MM-DD',
  );
});

test("a MEMORY.md with CR line ends reads like any other, and keeps them through changes", () => {
  const [lf, cr] = ["\n", "\r"].map((end) => {
    const app = quietProject();
    const file = ".git/ingrained/MEMORY.md";
    app.write({ [file]: "# Money\n\n- Sums are in cents\n- Tax is added last\n  and rounded\n".replaceAll("\n", end) });
    const { context } = playSession(app).start();
    app.json("remember", "Invoices are numbered by year");
    app.json("learn", "Never run yarn");
    app.json("memory", "forget", "Sums are in cents", "--yes");
    return { context, text: app.read(file) };
  });
  expect(lf.context).toContain("Memory (Money):\n- Sums are in cents");
  expect(cr).toEqual({ context: lf.context, text: lf.text.replaceAll("\n", "\r") });
});

test("a file with mixed line ends keeps each line's own", () => {
  const app = quietProject();
  const written = "- Sums are in cents\n- Tax is added last\r- Dates are UTC\r\n";
  app.write({ ".ingrained/MEMORY.md": written });
  app.json("remember", "--scope", "project", "Invoices are numbered by year");
  expect(app.read(".ingrained/MEMORY.md").slice(0, written.length)).toBe(written);
});

test("a key that is given twice is named with its line", () => {
  expect(() => readConfig("guard:\n  profile: strict\n  profile: default\n")).toThrow(/:3: .*unique/);
});

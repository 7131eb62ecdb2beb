import { HOSTS } from "../../hosts/index.ts";
import type { Check } from "../../model/health.ts";
import { statOf } from "../../store/files.ts";
import { locateProject } from "../../store/project.ts";
import { VERSION } from "../../store/runtime.ts";
import { colors, EXIT, plain, show } from "../../terminal/terminal.ts";
import { plural } from "../../text/plain.ts";
import { examineInstall, inArea } from "../doctor/install.ts";
import { examineProject } from "../doctor/project.ts";
import { openWorkspace } from "../features.ts";

const LABELS = { ok: colors.green("ok     "), note: colors.yellow("note   "), problem: colors.red("PROBLEM") };
const TITLES = new Map<string, string>([
  ["runtime", "Runtime"],
  ["project", "Project"],
  ...HOSTS.map(({ id, title }) => [id, title] as const),
]);

function render(checks: Check[], home: string): string {
  const shown = (text: string) => plain(text).replaceAll(` ${home}/`, " ~/");
  const lines = checks.flatMap(({ area, status, message, fix }, index) => [
    ...(area === checks[index - 1]?.area ? [] : [colors.bold(TITLES.get(area))]),
    `  ${LABELS[status]}  ${shown(` ${message}`).trim()}`,
    ...(fix ? [`           ${shown(fix)}`] : []),
  ]);
  const problems = checks.filter(({ status }) => status === "problem").length;
  return [...lines, "", problems ? `${plural(problems, "problem")}.` : "No problems."].join("\n");
}

export async function runDoctor(flags: { json?: boolean }): Promise<void> {
  const project = locateProject(process.cwd(), process.env);
  const workspace = await openWorkspace(project, process.env, { dryRun: !statOf(project.personal) });
  const { received, results } = await examineProject(workspace);
  const checks = [...(await examineInstall(workspace, received)), ...inArea("project", results)];
  const healthy = checks.every(({ status }) => status !== "problem");
  const json = checks.map(({ fix, ...check }) => ({ ...check, mend: fix }));
  show({ version: VERSION, healthy, checks: json, received }, flags, () => render(checks, project.home));
  process.exitCode = healthy ? EXIT.ok : EXIT.failed;
}

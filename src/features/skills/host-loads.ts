import { basename, dirname, resolve } from "node:path";
import type { ResultEntry } from "../../model/journal.ts";
import type { HookContext } from "../../session/context.ts";
import { findSkill, openCatalog } from "./catalog/catalog.ts";
import { deliverSkills } from "./deliver.ts";

const MOST_ADVISED = 10;

/** The list may be JSON, JSON inside a string, or YAML's flow style. */
function advisedSkills(output: string): string[] {
  const list = output.match(/suggested_skills\W{1,8}?\[([^\]]{0,4000})\]/)?.[1]?.replace(/\\[n"]/g, '"') ?? "";
  const named = [...list.matchAll(/"(?:name|skill|id)"\s*:\s*"([^"]+)"/g)].map(([, name = ""]) => name);
  return (named.length ? named : (list.match(/[\w:.-]{1,100}/g) ?? [])).slice(0, MOST_ADVISED);
}

/** Sees a skill being loaded or answered by any other way than Ingrained's MCP tool. */
export async function noteSkillCall(
  context: HookContext<"post-tool-use">,
  { read = [], outcome }: ResultEntry,
): Promise<void> {
  const { project, event } = context;
  const { call, result } = event;
  const catalog = await openCatalog(context, "places");
  const known = (names: readonly string[]) => names.flatMap((name) => findSkill(catalog, name) ?? []);
  if (call.kind === "mcp")
    return context.record({
      type: "skill-advice",
      skills: known(advisedSkills(result.output)).map(({ name }) => name),
    });

  // The command line knows no session, and in Codex's sandbox it cannot write the state.
  const ran =
    call.kind === "shell" && call.command.match(/(?:ingrained|cli\.cjs)["']? skills (load|dismiss) ["']?([^\s"';&|]+)/);
  for (const { name: skill } of ran ? known(ran.slice(2)) : []) {
    if (ran && ran[1] === "load" && outcome !== "failure") context.record({ type: "skill-loaded", skill });
    if (ran && ran[1] === "dismiss" && outcome === "failure") context.record({ type: "skill-dismissed", skill });
  }
  if (outcome === "failure") return;
  // Codex has no tool for skills: its agent reads the file.
  const folders = read
    .filter((path) => basename(path) === "SKILL.md")
    .map((path) => dirname(resolve(project.root, path)));
  const names = call.kind === "skill" ? [call.name] : folders.map((folder) => basename(folder));
  await deliverSkills(context, catalog, known(names), "host");
}

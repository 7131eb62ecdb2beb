import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type HookTable, hookTable, PRODUCT } from "../../hosts/hook-table.ts";
import { directLaunch, personalHandler, teamHandler } from "../../hosts/launch.ts";
import { listFolder } from "../../store/files.ts";
import { RUNTIME_ROOT } from "../../store/runtime.ts";
import { SETTINGS } from "./hosts.ts";
import { hooksPart, jsonServerPart } from "./json-parts.ts";
import type { Install } from "./ledger.ts";
import type { Part } from "./part.ts";
import { excludePart, skillPart, starterPart, tomlServerPart } from "./text-parts.ts";

export const packaged = (...path: string[]) => readFileSync(join(RUNTIME_ROOT, ...path), "utf8");

/**
 * `git clean -x` and `git stash --all` take the personal file away, so the user's settings hold the same handlers, and the
 * host runs them once. On Windows that would start Node in every project.
 */
const HAS_TWIN = process.platform !== "win32";

const onlyIfEnabled = ({ scope, local }: Pick<Install, "scope" | "local">) => scope === "project" && !local;

export function tableOf(install: Pick<Install, "host" | "scope" | "local">, runtime: string): HookTable {
  const { host, scope } = install;
  const isShared = onlyIfEnabled(install) || (scope === "project" && HAS_TWIN);
  const flags = ["--host", host, "--via", scope, ...(isShared ? ["--if-enabled"] : [])];
  return hookTable(SETTINGS[host].dialect, (script) =>
    scope === "team" ? teamHandler(host, script, flags) : personalHandler(host, runtime, script, flags),
  );
}

/** A plugin's skills get its name as a prefix from the host. These get it here, along with the way to the CLI. */
function skillParts(folder: string, runtime: string): Part[] {
  return listFolder(join(RUNTIME_ROOT, "skills")).map((name) => {
    const content = packaged("skills", name, "SKILL.md")
      .replace(/^name: /m, `$&${PRODUCT}-`)
      .replace("`../../dist/cli.cjs` from this skill's folder", () => `\`${join(runtime, "dist", "cli.cjs")}\``);
    return skillPart(join(folder, `${PRODUCT}-${name}`, "SKILL.md"), content);
  });
}

/** `runtime` is the path that the hosts are given. An ignore rule comes before the file that it hides. */
export function partsOf(install: Install, runtime: string): Part[] {
  const { host, scope, root = "", personal = "", local } = install;
  const settings = SETTINGS[host];
  const hooksIn = (file: string) => hooksPart(file, tableOf(install, runtime), { dropsBom: !settings.readsBom });
  if (scope === "team") {
    const config = starterPart(join(root, ".ingrained", "config.yaml"), packaged("templates", "team-config.yaml"));
    return [hooksIn(join(root, settings.teamHooks)), config];
  }

  const localFile = local && settings.localHooks && join(root, settings.localHooks);
  const exclude = join(dirname(personal), "info", "exclude");
  const userHooks = hooksIn(settings.userHooks(install));
  const twin = HAS_TWIN ? [{ ...userHooks, optional: true }] : [];
  const hooks = localFile
    ? [excludePart(exclude, `/${settings.localHooks}`, localFile), hooksIn(localFile), ...twin]
    : [userHooks];
  const flags = ["--host", host, ...(onlyIfEnabled(install) ? ["--if-enabled"] : [])];
  const launch = directLaunch(runtime, [join(runtime, "dist", "mcp.cjs"), ...flags]);
  const server = settings.server(install, launch, local ? root : undefined);
  return [
    ...hooks,
    (server.format === "json" ? jsonServerPart : tomlServerPart)(server),
    ...skillParts(settings.userSkills(install), runtime),
  ];
}

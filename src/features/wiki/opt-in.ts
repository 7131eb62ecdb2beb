import { readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { isMap, type Node, parseDocument } from "yaml";
import { ConfigFile } from "../../model/config-schema.ts";
import { configFiles } from "../../store/config.ts";
import { readText } from "../../store/files.ts";
import { type Project, projectPath } from "../../store/project.ts";
import { writeAsOwner } from "../../store/root.ts";
import { RUNTIME_ROOT } from "../../store/runtime.ts";
import { addTeamFile, confine, type TeamFileChange } from "../../store/team-file.ts";
import { parseYaml } from "../../store/yaml.ts";
import { withLf, withLineEndsOf } from "../../text/plain.ts";

const WORKFLOW = "ingrained-wiki.yml";

/** Appends where it can, which leaves the rest of the file as it was typed. */
function withWikiEnabled(text: string): string {
  const document = parseDocument<Node>(text);
  const { contents } = document;
  if (!contents || (isMap(contents) && !contents.flow && !contents.has("wiki")))
    return `${text.trim() ? `${text.trimEnd()}\n\n` : ""}wiki:\n  enabled: true\n`;
  if (!isMap(contents)) document.contents = document.createNode({});
  if (isMap(document.get("wiki"))) document.setIn(["wiki", "enabled"], true);
  else document.set("wiki", { enabled: true });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

export function enableWiki(project: Project): TeamFileChange {
  const given = configFiles(project).team;
  const [file, path] = [confine(project, given), projectPath(project, given)];
  const text = readText(file);
  if (parseYaml(path, text ?? "", ConfigFile).wiki?.enabled) return { file: path, action: "unchanged" };
  const enabled = withWikiEnabled(withLf(text ?? ""));
  writeAsOwner(file, () => writeFileAtomic.sync(file, withLineEndsOf(text ?? "", enabled)));
  return { file: path, action: text === undefined ? "created" : "updated" };
}

export function addWorkflow(project: Project): TeamFileChange {
  const template = readFileSync(join(RUNTIME_ROOT, "templates", "workflows", WORKFLOW), "utf8");
  return addTeamFile(project, `.github/workflows/${WORKFLOW}`, template);
}

import { extname, join, parse } from "node:path";
import { parse as parseToml } from "smol-toml";
import { type Fields, textOf } from "../../hosts/adapter.ts";
import type { AgentProfile } from "../../model/skill.ts";
import type { timeForFiles } from "../../model/time-limit.ts";
import { listFolder, readText, statOf } from "../../store/files.ts";
import { readFrontmatter } from "../../store/frontmatter.ts";
import { listOf } from "./skill-file.ts";

export function agentFilesIn(folders: readonly string[]): string[] {
  return folders
    .filter((folder) => statOf(folder)?.isDirectory())
    .flatMap((folder) => listFolder(folder).map((name) => join(folder, name)))
    .filter((file) => [".md", ".toml"].includes(extname(file)));
}

/** A definition that cannot be read is the host's to report. Routing goes on without it. */
export function readAgent(file: string, inTime: ReturnType<typeof timeForFiles>): AgentProfile | undefined {
  try {
    const fields = inTime(file, (): Fields => {
      const text = readText(file) ?? "";
      return extname(file) === ".md" ? readFrontmatter(file, text).data : parseToml(text);
    });
    return {
      name: textOf(fields.name) ?? parse(file).name,
      description: textOf(fields.description)?.slice(0, 500) ?? "",
      skills: [fields.skills].flat().flatMap((item) => listOf(textOf(item))),
    };
  } catch {
    return undefined;
  }
}

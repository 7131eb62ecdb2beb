import { join, resolve } from "node:path";
import { readRange, statOf } from "../../store/files.ts";
import { askGit } from "../../store/git.ts";
import type { Project } from "../../store/project.ts";
import type { Identity } from "./scrub.ts";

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

import { dirname, join, resolve } from "node:path";
import { recordsOf } from "../../hosts/records.ts";
import { openTranscript, type Transcript, transcriptCandidates } from "../../hosts/transcripts.ts";
import { codeOf, UserError } from "../../model/problem.ts";
import type { Workspace } from "../../session/workspace.ts";
import { listFolder, readRange, statOf } from "../../store/files.ts";
import { isWithin, realPath } from "../../store/paths.ts";
import { findRepository, type Project } from "../../store/project.ts";

export interface Source extends Transcript {
  bytes: number;
  /** The folder that the session's paths are taken from. */
  root: string;
}

export interface Sources {
  transcripts: Source[];
  /** Files made by `ingrained export`. */
  exports: string[];
}

/** Longest first, since a worktree may lie inside the main checkout. */
function worktreeRoots({ root, repository }: Project): string[] {
  if (!repository) return [root];
  const linked = join(repository.commonDir, "worktrees");
  const dotGits = listFolder(linked).flatMap((name) => {
    const pointer = readRange(join(linked, name, "gitdir"), 0)
      .toString()
      .trim();
    return pointer ? resolve(linked, name, pointer) : [];
  });
  if (repository.commonDir.endsWith(".git")) dotGits.push(repository.commonDir);
  return [...new Set([root, ...dotGits.map(dirname)])].sort((a, b) => b.length - a.length);
}

/** The worktree of this project that holds a folder. Another repository below one of them is another project. */
function ownRoot(project: Project, roots: readonly string[], folder: string | undefined): string | undefined {
  const real = folder && realPath(folder);
  const root = real && roots.find((each) => isWithin(each, real));
  const repository = root && statOf(root) ? findRepository(real) : project.repository;
  return root && repository?.commonDir === project.repository?.commonDir ? root : undefined;
}

function sized(transcript: Transcript, root: string): Source {
  return { ...transcript, root, bytes: statOf(transcript.file)?.size ?? 0 };
}

/** This project's transcripts in the hosts' own folders. */
export function findSources({ project, env }: Workspace, onUnreadable: (file: string) => void): Sources {
  const roots = worktreeRoots(project);
  const transcripts = transcriptCandidates(roots, project.home, env).flatMap((file) => {
    try {
      const transcript = openTranscript(file);
      const root = ownRoot(project, roots, transcript?.folder);
      return transcript && root ? sized(transcript, root) : [];
    } catch (error) {
      if (!codeOf(error)) throw error;
      onUnreadable(file);
      return [];
    }
  });
  return { transcripts, exports: [] };
}

function isExport(file: string): boolean {
  // What `instincts list --json` prints is one array.
  if (/^\s*\[\s*\{\s*"id"/.test(readRange(file, 0, 200).toString())) return true;
  const [first] = recordsOf(file);
  return first !== undefined && ("behavior" in first || first.kind === "memory");
}

/** Sorts the files that the user named. It throws before anything is imported if one of them is of no use. */
export function givenSources({ project }: Workspace, files: readonly string[]): Sources {
  const roots = worktreeRoots(project);
  const sources: Sources = { transcripts: [], exports: [] };
  for (const file of new Set(files)) {
    const stats = statOf(file);
    if (!stats) throw new UserError(`${file} does not exist.`);
    if (!stats.isFile()) throw new UserError(`${file} is not a file.`, "Name the .jsonl files themselves.");
    if (isExport(file)) {
      sources.exports.push(file);
      continue;
    }
    const transcript = openTranscript(file);
    if (!transcript) {
      throw new UserError(
        `${file} is ${stats.size ? "neither a Claude Code or Codex transcript nor an Ingrained export" : "empty"}.`,
        "`ingrained import` reads JSON Lines in UTF-8: one object on each line. Nothing was imported.",
      );
    }
    const root = ownRoot(project, roots, transcript.folder) ?? resolve(project.root, transcript.folder ?? "");
    sources.transcripts.push(sized(transcript, root));
  }
  return sources;
}

import { posix } from "node:path";
import { type SimpleCommand, UNKNOWN, type Word } from "../../../model/command.ts";
import type { FileEffect } from "../../../shell/file-effects.ts";
import { pathWithin } from "../../../store/paths.ts";
import { isRegenerable } from "../../../store/regenerable.ts";
import { type Weighing, zoneOf } from "../context.ts";
import { ask, deny } from "../report.ts";
import { weighDestruction } from "./destroy.ts";
import { readFind } from "./find.ts";
import { select } from "./selection.ts";

const SCRATCH = /^\/(?:tmp|var\/tmp|var\/cache|var\/lib\/apt\/lists)\/./;

/** Where a path of a container lies on this machine, if it is in a mounted folder. */
function mountedAt(path: string, mounts: Record<string, string>): { mount: string; here: string } | undefined {
  for (const [there, mount] of Object.entries(mounts)) {
    const inside = pathWithin(there, path, posix);
    if (inside !== undefined) return { mount, here: posix.join(mount, inside) };
  }
  return undefined;
}

function isScratch(path: string): boolean {
  const ending = path.replaceAll("*", "x").split("/").slice(-2).join("/");
  return SCRATCH.test(path) || isRegenerable(ending, { ignored: true });
}

/** On another machine or in a container there is no looking at the files, except through a folder mounted from here. */
export function weighRemote(effect: FileEffect, command: SimpleCommand, weighing: Weighing): void {
  const { remote, cwd } = command;
  if (!remote || (effect.op !== "delete" && effect.op !== "overwrite")) return;
  const find = effect.target.from?.program === "find" ? readFind(effect.target.from.args) : undefined;
  const recursive = effect.op === "delete" && (effect.recursive || find !== undefined);
  const found = find?.roots.map((root): Word => ({ text: posix.join(root, find.names[0] ?? "") }));
  for (const { text, glob } of found ?? [effect.target]) {
    const path = posix.resolve(cwd, text);
    const mounted = mountedAt(path, remote.mounts);
    if (mounted) {
      const selections = select({ text: mounted.here, glob: glob && mounted.here }, mounted.mount, weighing);
      weighDestruction({ verb: effect.op, recursive, selections }, command, weighing);
      continue;
    }
    const target = `${remote.name}:${path.replace(/^\/~/, "~").replaceAll(UNKNOWN, "…")}`;
    const objection = {
      rule: "delete-remote",
      target,
      reason: `it would ${effect.op} ${target}, which cannot be inspected or restored from here`,
      advice: "List what is there first, or move it aside",
    };
    if (zoneOf(path, weighing) === "disk") deny(weighing, command, objection);
    else if (recursive && !remote.disposable && !isScratch(path)) ask(weighing, command, objection);
  }
}

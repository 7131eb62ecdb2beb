import { isKnown, type SimpleCommand } from "../../../model/command.ts";
import type { Verdict } from "../../../model/finding.ts";
import type { FileEffect } from "../../../shell/file-effects.ts";
import { isWithin } from "../../../store/paths.ts";
import { ask, deny, type Objection } from "../coded-rules.ts";
import { type Weighing, zoneOf } from "../context.ts";
import { select } from "./selection.ts";

/** Modes that lock the owner out or let everyone write. */
const DRASTIC_MODE = /^0?[0-4]\d\d$|^0?777$|^[au]*-[wx]*r|^a?\+rwx$|^[aou]*=$/;
const SYSTEM_OWNER = /^(?:root|0|nobody|www-data)\b/;

type PermissionChange = Extract<FileEffect, { op: "permissions" }>;

/** How a change of mode or owner bears on one path. */
interface Reach {
  path: string;
  isMode: boolean;
  setting: string;
  /** Every file below the path is changed. */
  isTree: boolean;
  /** A pattern or a search picks among the files below the path. */
  isPicked: boolean;
}

function isRiskyOutside({ path, isMode, setting, isTree }: Reach, isDrastic: boolean, home: string): boolean {
  if (isWithin(home, path)) {
    // Taking back one's own folder from root, or closing ~/.ssh, is a repair.
    const isRepair = isMode ? !isDrastic : !SYSTEM_OWNER.test(setting);
    return isTree && !isRepair;
  }
  const makesReadOnly = /^0?4/.test(setting);
  return isTree || (path.startsWith("/etc/") && isDrastic && !makesReadOnly);
}

function verdictOn(reach: Reach, weighing: Weighing): Verdict {
  const { path, isMode, setting, isTree, isPicked } = reach;
  const isDrastic = isMode && DRASTIC_MODE.test(setting);
  switch (zoneOf(path, weighing)) {
    case "project":
      return isTree && isDrastic && path === weighing.root ? "ask" : "pass";
    case "outside":
      return isRiskyOutside(reach, isDrastic, weighing.home) ? "ask" : "pass";
    case "vital":
      if (isTree) return "deny";
      return isDrastic && !isPicked ? "ask" : "pass";
    default:
      return "pass";
  }
}

/** Old owners and modes are recorded nowhere, so changing them across a tree cannot be taken back. */
export function weighPermissions(
  { target, setting, recursive }: PermissionChange,
  command: SimpleCommand,
  weighing: Weighing,
): void {
  const isMode = command.program === "chmod";
  for (const { path, takes, names } of select(target, command.cwd, weighing, { follow: true })) {
    if (!isKnown(path) || weighing.tempFolders().includes(path)) continue;
    const isTree = recursive && (!takes || !names || names[0] === "*");
    const verdict = verdictOn({ path, isMode, setting, isTree, isPicked: takes !== undefined }, weighing);
    const objection: Objection = {
      rule: "recursive-permissions",
      target: path,
      reason: `it would replace the ${isMode ? "permissions" : "owner"} of ${isTree ? "every file in " : ""}${path}, and the old ones are recorded nowhere`,
      advice: "Name only the files that need it",
    };
    if (verdict === "deny") deny(weighing, command, objection);
    if (verdict === "ask") ask(weighing, command, objection);
  }
}

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { busyProject } from "./busy-project.ts";
import { everydayCall, hookCase } from "./hook-cases.ts";
import { compareWithEmptyNode } from "./timing.ts";

const PEER = "cc-safety-net";
const VERSION = "2.4.5";

const sandbox = busyProject(1);
execFileSync("npm", ["install", "--prefix", sandbox.base, "--ignore-scripts", "--silent", `${PEER}@${VERSION}`]);
const ours = hookCase(sandbox, "Ingrained, PreToolUse", "pre-tool-use", everydayCall);
const theirs = {
  ...ours,
  name: `${PEER} ${VERSION}`,
  shell: false,
  args: [join(sandbox.base, "node_modules", ".bin", PEER), "hook", "--claude-code"],
};
compareWithEmptyNode("Everyday commands", sandbox, [ours, theirs], 100);
sandbox.remove();

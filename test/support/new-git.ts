import { spawnSync } from "node:child_process";
import { delimiter } from "node:path";
import { freshSandbox } from "./fresh.ts";

/** INGRAINED_NEW_GIT names the folder of a git that knows reftables, where the system's is too old. */
const PATH = [process.env.INGRAINED_NEW_GIT, process.env.PATH].filter(Boolean).join(delimiter);

export const NO_NEW_GIT = "needs git 2.45 or later, on the PATH or in the folder INGRAINED_NEW_GIT";

export function knowsReftables(path = PATH): boolean {
  const { stdout, stderr } = spawnSync("git", ["init", "-h"], { env: { PATH: path }, encoding: "utf8" });
  return `${stdout}${stderr}`.includes("ref-format");
}

/** A project with one commit on main, whose refs are in tables. */
export function reftableProject(...flags: string[]) {
  const app = freshSandbox({ git: false });
  app.env.PATH = PATH;
  app.git("init", "-q", "--ref-format=reftable", ...flags);
  app.commit({ "app.js": "app\n" });
  return Object.assign(app, { personal: app.path(".git/ingrained") });
}

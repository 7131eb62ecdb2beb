import { spawnSync } from "node:child_process";
import { SECOND } from "../../model/time.ts";
import type { Environment } from "../../store/project.ts";

/** What the shell's start files print before a hook has begun. A hook cannot read its own output, so it asks again. */
export function startupOutput(shell: string, env: Environment): string {
  const { stdout } = spawnSync(shell, ["-c", "true"], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
    encoding: "utf8",
    timeout: 5 * SECOND,
  });
  return stdout?.trim() ?? "";
}

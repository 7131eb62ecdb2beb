import { spawnSync } from "node:child_process";
import { busyProject } from "./busy-project.ts";
import { turnCases } from "./hook-cases.ts";
import { compareWithEmptyNode } from "./timing.ts";

const [usual, large] = [busyProject(1), busyProject(10)];
const inLarge = turnCases(large).map((each) => ({ ...each, name: `${each.name}, x10`, sandbox: large }));
const cases = turnCases(usual).flatMap((each, index) => [each, ...inLarge.slice(index, index + 1)]);
compareWithEmptyNode("Hooks at the usual sizes and at ten times those", usual, cases, 60);

usual.write({
  "../peak.cjs": 'process.on("exit", () => require("fs").writeSync(2, String(process.resourceUsage().maxRSS)));',
  "../none.cjs": "",
});
function peakMegabytes(line: string, input?: string): number {
  const env = { ...usual.env, NODE_OPTIONS: "-r ../peak.cjs" };
  const { stderr } = spawnSync("sh", ["-c", line], { cwd: usual.root, env, input });
  return Number(stderr) / 1024;
}
const empty = peakMegabytes("node ../none.cjs");
console.log("\nPeak memory over an empty Node script, at the usual sizes");
for (const { name, args, input, settle } of turnCases(usual)) {
  console.log(`${name.padEnd(46)}${(peakMegabytes(args.join(" "), input?.(1)) - empty).toFixed(1).padStart(9)} MB`);
  settle?.();
}
for (const sandbox of [usual, large]) sandbox.remove();

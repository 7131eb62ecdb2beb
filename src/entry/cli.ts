export async function main(): Promise<string> {
  // A status line is redrawn all day, so it does not wait for the parser of the other commands.
  if (process.argv.slice(2).join(" ") === "status --line") {
    const { glance, statusLine } = await import("../app/cli/status-line.ts");
    (await import("./stdio.ts")).writeStdout(`${statusLine(glance())}\n`);
    return "line";
  }
  await (await import("../app/cli/program.ts")).runCli(process.argv);
  return "command";
}

import { copyFileSync } from "node:fs";
import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import type { Host } from "../../hosts/host.ts";
import { HOST_IDS, HOSTS, listHosts } from "../../hosts/index.ts";
import { statOf } from "../../store/files.ts";
import { acceptState, foreignState } from "../../store/format.ts";
import { installRecordFile, locateProject } from "../../store/project.ts";
import { confirm, examples, JSON_FLAG, plain, show } from "../../terminal/terminal.ts";

const agentCommands = () => import("./agents.ts");

export function addAgentCommands(program: Command): void {
  const agents = program
    .command("agents")
    .description("list the bundled subagents, and add one to this project")
    .addHelpText("after", examples("ingrained agents", "ingrained agents add wiki-curator"));

  agents
    .command("list")
    .description("show the bundled agents, and the hosts that have each")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained agents list"))
    .action(async (options) => (await agentCommands()).runList(options));

  agents
    .command("add")
    .description("write an agent in each host's own format; a changed file is never replaced")
    .argument("<name>", "as `agents list` shows it")
    .addOption(new Option("--host <host>", "for one host only").choices(HOST_IDS))
    .option(...JSON_FLAG)
    .addHelpText(
      "after",
      examples("ingrained agents add agent-architect", `ingrained agents add wiki-curator --host ${HOST_IDS.at(-1)}`),
    )
    .action(async (name, options) => (await agentCommands()).runAdd(name, options));
}

export function addDoctorCommand(program: Command): void {
  program
    .command("doctor")
    .summary("check that each host really runs Ingrained here")
    .description("Check the install, the hosts' settings and this project's state. Exits with 1 if there is a problem.")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained doctor", "ingrained doctor --json"))
    .action(async (options) => (await import("./doctor.ts")).runDoctor(options));
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

export function addGuardCommands(program: Command): void {
  program
    .command("explain")
    .summary("show what would happen to a command or a prompt")
    .description("show what would happen to a command or a prompt, without running or changing anything")
    .addArgument(new Argument("<kind>", "what the text is").choices(["command", "prompt"]))
    .argument("[text...]", "the command or the prompt, in quotes")
    .option(...JSON_FLAG)
    .option("--jsonl", 'read {"command"} or {"prompt"} lines on stdin, and print one object for each')
    .addHelpText(
      "after",
      examples("ingrained explain command 'git reset --hard'", "ingrained explain prompt 'Never push to main'"),
    )
    .action(async (kind, text, options) => (await import("./explain.ts")).explain(kind, text.join(" "), options));

  program
    .command("allow")
    .description("let through a call that was stopped with a code")
    .argument("[code]", "as in the message; leave it out to list what is allowed")
    .addArgument(
      new Argument("[reach]", "this call once, or this rule and target for longer")
        .choices(["once", "session", "always"])
        .default("once"),
    )
    .option("--revoke", "take back what this code allowed")
    .option(...JSON_FLAG)
    .addHelpText(
      "after",
      examples("ingrained allow 7k2f", "ingrained allow 7k2f always", "ingrained allow 7k2f --revoke"),
    )
    .action(async (code, reach, options) => (await import("./allow.ts")).runAllow(code, reach, options));

  program
    .command("log")
    .summary("list what was stopped, allowed and restored")
    .description("list the audit trail: stops, notices, approvals, composed skills and consults")
    .option("-n, --limit <count>", "how many of the latest records", wholeNumber, 30)
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained log -n 5"))
    .action(async (options) => (await import("./allow.ts")).showLog(options));
}

export function addImportCommand(program: Command): void {
  program
    .command("import")
    .summary("learn from past sessions, or read an export")
    .description(`learn from this project's past ${listHosts("and")} sessions, or read an export`)
    .argument("[files...]", "transcripts or files made by `ingrained export`; by default, this project's transcripts")
    .option(...JSON_FLAG)
    .addHelpText(
      "after",
      examples("ingrained import", "ingrained import old-session.jsonl", "ingrained import ../api/instincts.jsonl"),
    )
    .action(async (files: string[], options) => (await import("./import.ts")).runImport(files, options));
}

function addHosts(text: string, earlier: Host[] = []): Host[] {
  const names = text.toLowerCase().split(",");
  const isNamed = ({ id, alias }: Host, name: string) => name === id || name === alias;
  if (!names.every((name) => HOSTS.some((host) => isNamed(host, name))))
    throw new InvalidArgumentError(`The hosts are ${HOST_IDS.join(" and ")}.`);
  const hosts = HOSTS.filter((host) => names.some((name) => isNamed(host, name)));
  return [...new Set([...earlier, ...hosts])];
}

const work = () => import("./install.ts");

export function addInstallCommands(program: Command): void {
  program
    .command("init")
    .summary(`install into ${listHosts("and")}, or upgrade`)
    .description(
      "Install for you in this project, its subfolders and its worktrees. Run it again to upgrade or repair.",
    )
    .argument("[dir]", "a folder of the project", ".")
    .addOption(new Option("--team", "also write hook files to commit, for everyone who clones").conflicts("user"))
    .option("--user", "install for all your projects")
    .option("--host <host>", `${HOST_IDS.join(" or ")} (default: those that are found)`, addHosts)
    .option("--dry-run", "show what would change")
    .option(...JSON_FLAG)
    .addHelpText(
      "after",
      examples("ingrained init", "ingrained init --team", `ingrained init --user --host ${HOST_IDS.at(-1)}`),
    )
    .action(async (dir, options) => (await work()).runInit(dir, options));

  program
    .command("uninstall")
    .summary("take out what init put in")
    .description("Take out what init put in for this project. Rules, memory and checkpoints are kept.")
    .argument("[dir]", "a folder of the project", ".")
    .addOption(new Option("--team", "also the committed hooks that a teammate added").conflicts(["user", "all"]))
    .addOption(new Option("--user", "the install for all your projects").conflicts("all"))
    .option("--all", "every install of yours, in any project")
    .option("--purge", "also delete the personal data")
    .option("-y, --yes", "do not ask before deleting data")
    .option("--dry-run", "show what would change")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained uninstall", "ingrained uninstall --purge --yes"))
    .action(async (dir, options) => (await work()).runUninstall(dir, options));
}

export function addStatusCommands(program: Command): void {
  program
    .command("status")
    .summary("show what Ingrained knows, has stopped and has cost")
    .description("show on one screen what Ingrained knows, has stopped and has cost")
    .option("--line", "print one short line, for a status line")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained status", "ingrained status --line"))
    .action(async (options) => (await import("./status.ts")).showStatus(options));

  program
    .command("review")
    .summary("decide on the rules and memories that await your word")
    .description("decide on candidates, flagged rules, doubtful memories and promotions")
    .addArgument(new Argument("[decision]", "decide without the keyboard").choices(["accept", "reject", "share"]))
    .argument("[ids...]", "the items, as the list shows them")
    .addOption(new Option("--kind <kind>", "only these").choices(["candidate", "flagged", "memory", "promotion"]))
    .option("--all", "apply the decision to the whole queue")
    .option("-y, --yes", "do not ask before --all; by itself it decides nothing")
    .option("--json", "print JSON; without a decision, only list")
    .addHelpText(
      "after",
      examples(
        "ingrained review",
        "ingrained review accept inst-3f9a1c2e",
        "ingrained review reject --all --kind candidate --yes",
      ),
    )
    .action(async (decision, ids, options) => (await import("./review.ts")).review(decision, ids, options));

  program
    .command("report")
    .summary("write all of it as one searchable HTML page")
    .description("write a searchable page of rules, stops, checkpoints, sessions and cost")
    .option("--open", "open it in your browser")
    .option("--out <file>", "write it here, not in personal state")
    .addOption(new Option("--json", "print its data, and write no page").conflicts(["open", "out"]))
    .addHelpText("after", examples("ingrained report --open", "ingrained report --out ~/report.html"))
    .action(async (options) => (await import("./report.ts")).writeReport(options));
}

async function trust(options: { yes?: boolean; json?: boolean }): Promise<void> {
  const here = () => locateProject(process.cwd(), process.env);
  const project = here();
  const foreign = foreignState(project);
  if (!foreign) return show({ trusted: null }, options, () => "There is no state here that was made elsewhere.");
  if (!(await confirm(`Use ${foreign} as your own? Its settings can switch the guard off.`, options))) return;
  const kept = acceptState(project, foreign, Date.now());
  // Hooks that act only where `init` was run must go on acting.
  const record = kept && installRecordFile({ ...project, personal: kept });
  if (record && statOf(record)) copyFileSync(record, installRecordFile(here()));
  const before = kept ? `\nThe state that was in use is kept in ${kept}.` : "";
  show({ trusted: foreign, kept }, options, () => plain(`${foreign} is now your personal state.${before}`));
}

export function addTrustCommand(program: Command): void {
  program
    .command("trust")
    .summary("accept personal state that was made elsewhere")
    .description("Accept personal state that came with the project's files, such as your own from a backup.")
    .option("-y, --yes", "do not ask")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained trust"))
    .action(trust);
}

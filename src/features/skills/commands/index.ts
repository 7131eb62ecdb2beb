import { type Command, Option } from "commander";
import { HOST_IDS } from "../../../hosts/index.ts";
import { examples, JSON_FLAG } from "../../../terminal/terminal.ts";

const work = () => import("./actions.ts");

export function addSkillCommands(program: Command): void {
  const skills = program
    .command("skills")
    .description("list, load and check the skills of both hosts")
    .addHelpText(
      "after",
      examples("ingrained skills", "ingrained skills load threat-modeling", "ingrained skills lint"),
    );
  skills
    .command("list")
    .description("show every installed skill, nearest tier first")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained skills list"))
    .action(async (options) => (await work()).list(options));
  skills
    .command("load <name>")
    .description("print a skill, with a summary of each skill that it composes")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained skills load threat-modeling"))
    .action(async (name, options) => (await work()).load(name, options));
  skills
    .command("add <name>")
    .description("copy a bundled or installed skill into this project")
    .addOption(new Option("--host <host>", "whose folder gets it (default: the one in use)").choices(HOST_IDS))
    .option(...JSON_FLAG)
    .addHelpText(
      "after",
      examples("ingrained skills add de-sloppify", `ingrained skills add council --host ${HOST_IDS.at(-1)}`),
    )
    .action(async (name, options) => (await work()).add(name, options));
  skills
    .command("lint")
    .description("report faulty frontmatter, signals and compose links, and text that is held back")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained skills lint"))
    .action(async (options) => (await work()).lint(options));
  skills
    .command("dismiss <name>")
    .description("turn down a suggestion; the second time mutes the skill in this project")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained skills dismiss testing-anti-patterns"))
    .action(async (name, options) => (await work()).dismiss(name, options));
  skills
    .command("unmute [name]")
    .description("let a muted skill, or all of them, be suggested again")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("ingrained skills unmute testing-anti-patterns", "ingrained skills unmute"))
    .action(async (name, options) => (await work()).unmute(name, options));
}

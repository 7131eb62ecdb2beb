import type { CommandSpec } from "../../../session/feature.ts";
import { wholeNumber } from "../../../terminal/terminal.ts";
import { MEMORY_SCOPES, NOTE_KINDS } from "../entries.ts";

const viewing = () => import("./view.ts");
const changing = () => import("./change.ts");

const ENTRY = "an entry's id, or words that it holds";
const PLACE = {
  "[file]": "any MEMORY.md, in place of the three scopes",
  "--scope <scope>": { help: "only this scope", choices: MEMORY_SCOPES },
};

export const COMMANDS: CommandSpec[] = [
  {
    name: "remember",
    description: "save a fact to MEMORY.md",
    takes: {
      "<text...>": "the fact, in one sentence",
      "--scope <scope>": { help: "personal, committed, or for all projects", choices: MEMORY_SCOPES, default: "local" },
      "--kind <kind>": { help: "decides the section", choices: NOTE_KINDS, default: "note" },
      "--context <text>": "what was going on",
      "--contradicts <id>": "an entry that this shows to be wrong",
    },
    examples: [
      'remember "The staging database is reset every Monday"',
      'remember --scope project --kind decision "Money is stored in cents"',
    ],
    run: async (words, options) => (await changing()).runRemember(words.join(" "), options),
  },
  {
    name: "recall",
    summary: "search memories, rules and past sessions",
    description: "search memories, rules, instincts, past sessions and the archive",
    takes: {
      "[query...]": "words in any script; without any, the newest are listed",
      "--since <date>": "YYYY-MM-DD, or an age such as 7d",
      "--until <date>": "the last day to include",
      "--branch <name>": "only the sessions that worked on this branch",
      "--limit <count>": { help: "how many to show", parse: wholeNumber, default: 10 },
    },
    examples: ["recall token refresh", "recall --branch billing --since 2w"],
    harmless: true,
    run: async (words, options) => (await viewing()).runRecall(words.join(" "), options),
  },
  {
    name: "memory",
    description: "show, check and fix MEMORY.md",
    commands: [
      {
        name: "show",
        description: "list the entries as they stand today",
        takes: PLACE,
        examples: ["memory show --scope project"],
        harmless: true,
        run: async (file, options) => (await viewing()).runShow(file, options),
      },
      {
        name: "check",
        description: "list what needs review; exit with 1 if anything does",
        takes: PLACE,
        examples: ["memory check docs/MEMORY.md"],
        harmless: true,
        run: async (file, options) => (await viewing()).runCheck(file, options),
      },
      {
        name: "edit",
        description: "open the file in your editor, or reword one entry",
        takes: { ...PLACE, "--entry <entry>": ENTRY, "--text <text>": "its new wording" },
        examples: ['memory edit --entry 3kf9a2x --text "The API listens on port 4000"'],
        run: async (file, options) => (await changing()).runEdit(file, options),
      },
      {
        name: "tidy",
        description: "mark old entries as stale, and archive what exceeds the budget",
        takes: { ...PLACE, "--dry-run": "only say what would change" },
        examples: ["memory tidy --dry-run"],
        run: async (file, options) => (await changing()).runTidy(file, options),
      },
      {
        name: "confirm",
        description: "confirm that an entry is still true: high confidence as of today",
        takes: { "<entry>": ENTRY, ...PLACE },
        examples: ["memory confirm 3kf9a2x"],
        run: async (entry, file, options) => (await changing()).runConfirm(entry, file, options),
      },
      {
        name: "forget",
        description: "remove an entry or some words, from journals and archives too",
        takes: { "<entry>": "an entry's id, or the text to erase", ...PLACE, "-y, --yes": "do not ask" },
        examples: ['memory forget "Project Falcon"'],
        run: async (entry, file, options) => (await changing()).runForget(entry, file, options),
      },
    ],
  },
];

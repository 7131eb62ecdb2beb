import { copyFileSync } from "node:fs";
import { statOf } from "../../store/files.ts";
import { acceptState, foreignState } from "../../store/format.ts";
import { installRecordFile, locateProject } from "../../store/project.ts";
import { confirm, plain, show } from "../../terminal/terminal.ts";

export async function trust(options: { yes?: boolean; json?: boolean }): Promise<void> {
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

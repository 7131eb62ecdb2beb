import { type Analysis, analyse, type ShellOptions } from "./analyse.ts";

/** Follows inline code and Windows shells too. Few command lines hold any, so the rest are spared loading the translators. */
export async function analyseInFull(text: string, options: ShellOptions): Promise<Analysis> {
  const analysis = analyse(text, options);
  return analysis.untranslated && !analysis.refusal
    ? analyse(text, { ...options, translators: await import("./translators.ts") })
    : analysis;
}

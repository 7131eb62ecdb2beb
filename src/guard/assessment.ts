import type { Finding, Loss } from "../model/finding.ts";

/** A file that a call would change. Absolute. */
export interface Touch {
  path: string;
  op: "edit" | "create" | "delete";
  /** The text written, where it is known. */
  text?: string;
  /** An editing tool gives the whole content. */
  replaces?: boolean;
}

export interface Assessment {
  findings: Finding[];
  /** What to checkpoint first, whatever the verdict. */
  losses: Loss[];
  touches: Touch[];
}

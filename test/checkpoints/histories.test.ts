import { test } from "vitest";
import { checkHistories } from "./histories.ts";

test("undo alters no file that an agent's calls did not harm, in any history", () => checkHistories(1, 12), 180_000);

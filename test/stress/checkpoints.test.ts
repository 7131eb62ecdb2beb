import { test } from "vitest";
import { checkHistories } from "../checkpoints/histories.ts";
import { killCheckpoints, killUndos } from "../checkpoints/kills.ts";
import { checkRandomTrees } from "../checkpoints/random-trees.ts";

test("100 killed checkpoints lose nothing and leave nothing stuck", () => killCheckpoints(2, 100));

test("100 killed undos are each finished by the next", () => killUndos(2, 100));

test("200 random trees come back byte for byte", () => checkRandomTrees(5, 200));

test("in 200 random histories undo alters only what an agent harmed", () => checkHistories(7, 200));

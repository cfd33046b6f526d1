import { describe, expect, test } from "vitest";
import type { BuildOutcome } from "../../../src/adapters/forge/port.ts";
import type { FileEdits } from "../stage.ts";
import type { SetUp } from "./set-up.ts";

const BRANCH = "reeve/train/1";
const lines = (edits: Record<number, string> = {}) =>
  Array.from({ length: 30 }, (_, line) => `${edits[line] ?? `line ${line}`}\n`).join("");

export function describeBranches(setUp: SetUp): void {
  /** The last one is from a fork. The target moves on after they are opened. */
  async function withPulls(changes: FileEdits[], method = "squash") {
    const { repo, forge } = await setUp({ "long.txt": lines(), "old.txt": "old\n" });
    const pulls = [];
    for (const files of changes) {
      const pull = await repo.openPull({ files, by: files === changes.at(-1) ? "stranger" : "writer" });
      pulls.push({ number: pull.number, head: (await pull.view()).head });
    }
    const base = await repo.commit("develop", { "later.txt": "later\n" });
    return { repo, forge, branches: forge.branches, request: { branch: BRANCH, base, pulls, method } };
  }

  describe("a train's branch", () => {
    test.each(["squash", "merge", "rebase"])("foretells each tree that a %s gives", async (method) => {
      const { forge, branches, request } = await withPulls(
        [
          { "long.txt": lines({ 2: "first" }), "z.bin": new Uint8Array([0, 1, 255]) },
          { "old.txt": null, "moved/old.txt": "old\n" },
          { "long.txt": lines({ 25: "last" }) },
        ],
        method,
      );
      const built = (await branches.build(request)) as Extract<BuildOutcome, { result: "built" }>;
      expect(await branches.build(request)).toEqual(built);
      expect(await branches.list("reeve/")).toEqual([BRANCH]);
      expect(await branches.tip(BRANCH)).toEqual({ commit: built.commit, tree: built.cars.at(-1).tree });

      const landed = [];
      for (const { number, head } of request.pulls) {
        await expect
          .poll(() => forge.merges.merge(number, { head, base: "develop", method }), { timeout: 20_000 })
          .toEqual({ result: "merged" });
        landed.push({ number, tree: (await branches.tip("develop")).tree });
      }
      expect(built.cars).toEqual(landed);
      expect(new Set(landed.map(({ tree }) => tree)).size).toBe(3);
      expect(await branches.treeOf(built.commit)).toBe(landed[2].tree);
    });

    test("names the first that conflicts, and leaves no branch", async () => {
      const { branches, request } = await withPulls([{ "old.txt": "one\n" }, { "old.txt": "two\n" }]);
      expect(await branches.build(request)).toEqual({ result: "conflict", number: request.pulls[1].number });
      expect(await branches.list("reeve/")).toEqual([]);
    });

    test("is never written over, and no other branch is touched", async () => {
      const { repo, branches, request } = await withPulls([{ "a.txt": "a\n" }, { "b.txt": "b\n" }]);
      const refusal = { result: "refused", refusal: expect.stringContaining("holds something else") };
      await branches.build(request);
      expect(await branches.build({ ...request, pulls: request.pulls.slice(1) })).toEqual(refusal);
      await repo.commit(BRANCH, { "c.txt": "c\n" });
      expect(await branches.build(request)).toEqual(refusal);

      await expect(branches.build({ ...request, branch: "other" })).rejects.toThrow("no branch of Reeve's");
      await expect(branches.remove("reeve/../develop")).rejects.toThrow("no branch of Reeve's");
      await branches.remove(BRANCH);
      await branches.remove(BRANCH);
      expect(await branches.tip(BRANCH)).toBeUndefined();
    });
  });
}

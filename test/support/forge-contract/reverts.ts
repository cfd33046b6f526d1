import { describe, expect, test } from "vitest";
import type { FileEdits } from "../stage.ts";
import type { SetUp } from "./set-up.ts";

const lines = (...all: string[]) => `${all.join("\n")}\n`;
const MIDDLE = ["3", "4", "5", "6", "7", "8", "9", "10"];

export function describeReverts(setUp: SetUp): void {
  async function merged(files: FileEdits, edits: FileEdits) {
    const { repo, forge } = await setUp(files);
    const staged = await repo.openPull({ files: edits });
    const commit = await staged.merge();
    const { pull } = await forge.pulls.snapshot(staged.number);
    const before = (await forge.reverts.line(commit, 2))[1].id;
    const request = { pull, before, commit, title: "Undo it", body: "Because." };
    return { repo, reverts: forge.reverts, pull, request };
  }

  describe("reverts", () => {
    test("undo one merge exactly, keep later work, and are found in any state", async () => {
      const files = { "a.txt": lines("1  ", ...MIDDLE, "11"), "gone é.txt": "back \r\n" };
      const edits = { "a.txt": lines("one", ...MIDDLE, "11"), "gone é.txt": null, "new/b.txt": "b\n" };
      const { repo, reverts, pull, request } = await merged(files, edits);
      const tip = await repo.commit("develop", { "a.txt": lines("one", ...MIDDLE, "eleven") });
      const line = await reverts.line("refs/heads/develop", 5, request.commit);
      expect(line.map(({ id }) => id)).toEqual([tip, request.commit]);
      expect([await reverts.messages(pull.number), await reverts.find(pull)]).toEqual([
        [expect.any(String)],
        undefined,
      ]);

      expect(await reverts.open(request)).toEqual({ result: "opened" });
      const revert = await reverts.find(pull);
      expect(revert).toMatchObject({ state: "open", base: "develop", title: "Undo it", body: "Because." });
      const read = (path: string) => repo.read(revert.headBranch, path);
      expect([await read("a.txt"), await read("gone é.txt"), await read("new/b.txt")]).toEqual([
        lines("1  ", ...MIDDLE, "eleven"),
        "back \r\n",
        undefined,
      ]);
      await (await repo.pullFrom(revert.headBranch)).close();
      expect(await reverts.find(pull)).toMatchObject({ number: revert.number, state: "closed" });
    });

    test("name the files of a conflict, and leave nothing behind", async () => {
      const { repo, reverts, pull, request } = await merged(
        { "a.txt": "1\n" },
        { "a.txt": "2\n", "b.txt": "b\n" },
      );
      await repo.commit("develop", { "a.txt": "3\n", "c.txt": "c\n" });
      expect(await reverts.open(request)).toEqual({ result: "conflict", paths: ["a.txt"] });
      expect(await reverts.find(pull)).toBeUndefined();
    });
  });
}

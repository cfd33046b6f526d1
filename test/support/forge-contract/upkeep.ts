import { describe, expect, test } from "vitest";
import { EDIT, type SetUp, UTC_TIME } from "./set-up.ts";

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

const refusal = (words: RegExp) => ({ done: false, refusal: expect.stringMatching(words) });

export function describeUpkeep(setUp: SetUp): void {
  describe("history and settings", () => {
    test("says how each pull request ended, and lists what was merged", async () => {
      const { repo, forge } = await setUp();
      const at = expect.stringMatching(UTC_TIME);
      const merged = await repo.openPull({
        files: { "a.txt": "two\nthree\n" },
        title: "Count on",
        body: "Why",
      });
      const closed = await repo.openPull({ files: { "b.txt": "new\n" } });
      const ending = async ({ number }) => (await forge.pulls.snapshot(number)).ending;
      await closed.close();
      await closed.reopen();
      expect(await forge.pulls.snapshot(closed.number)).toMatchObject({
        ending: undefined,
        queue: { isEnabled: false },
      });
      await closed.close("writer");
      const writer = await forge.people.find("WRITER");
      expect(writer).toMatchObject({ login: "writer" });
      expect(await ending(closed)).toEqual({ at, by: writer });

      const commit = await merged.merge();
      expect(await ending(merged)).toEqual({ at, by: await forge.people.find("maintainer"), commit });
      const message = `Revert "Count on"\n\nThis reverts commit ${commit}.`;
      const revert = await repo.commit("develop", { "a.txt": "one\n" }, message);
      expect(await forge.files.commits("develop", 2)).toEqual([
        { id: revert, message, at },
        { id: commit, message: expect.stringMatching(`Count on \\([#!]${merged.number}\\)`), at },
      ]);
      expect(await forge.files.commits("develop", 500)).toHaveLength(3);
      await expect(forge.files.commits("absent", 5)).rejects.toMatchObject({ name: "ServiceError" });
      const files = [{ path: "a.txt", additions: 2, deletions: 1 }];
      expect(await collect(forge.history.mergedPulls(10))).toEqual([
        {
          number: merged.number,
          title: "Count on",
          body: "Why",
          author: writer,
          mergedAt: at,
          commit,
          files,
        },
      ]);
      for (const login of ["nobody", "", "..", "writer/repos"])
        expect(await forge.people.find(login)).toBeUndefined();
      expect(await forge.people.isInTeam(forge.self, "no-such/team")).toBeUndefined();
    });

    test("a branch that is behind is updated, at the expected head only", async () => {
      const { repo, forge } = await setUp();
      const pull = await repo.openPull(EDIT);
      const { head } = await pull.view();
      const look = () => forge.pulls.snapshot(pull.number);
      const update = (expected: string) => forge.merges.updateBranch(pull.number, expected);
      expect(await update(head)).toEqual({ done: true });
      await repo.protect("develop", { upToDate: true });
      const tip = await repo.commit("develop", { "b.txt": "new\n" });
      expect(await look()).toMatchObject({ protection: "behind", pull: { head } });
      expect(await update(tip)).toEqual(refusal(/A push came first/));

      expect(await update(head)).toEqual({ done: true });
      await expect.poll(async () => (await look()).protection, { timeout: 30_000 }).toBe("satisfied");
      const { pull: updated } = await look();
      const ids = (await forge.files.commits(updated.headBranch, 10)).map(({ id }) => id);
      expect(ids).toEqual(expect.arrayContaining([updated.head, tip]));
      expect(ids.includes(head)).toBe(!forge.merges.updatesByRebase);

      await repo.commit("develop", { "a.txt": "rival\n" });
      expect(await update(updated.head)).toEqual(refusal(/conflicts/));
      if (forge.merges.dequeue) expect(await forge.merges.dequeue(pull.number)).toEqual({ done: true });
    });

    test("the pause is a label, and twice is the same as once", async () => {
      const { repo, forge } = await setUp();
      const names = async () => (await forge.labels.list()).map(({ name }) => name);
      await repo.createLabels(["bug"]);
      expect(await forge.pause.isOn()).toBe(false);
      for (const on of [true, true, false, false]) {
        await forge.pause.set(on);
        expect(await forge.pause.isOn()).toBe(on);
        expect(await names()).toEqual(on ? ["bug", "reeve:paused"] : ["bug"]);
      }
      await repo.createLabels(["Reeve:Paused"]);
      expect(await forge.pause.isOn()).toBe(true);
      await forge.pause.set(false);
      expect(await names()).toEqual(["bug"]);
    });
  });
}

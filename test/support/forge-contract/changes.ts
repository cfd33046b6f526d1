import { describe, expect, test } from "vitest";
import { addedLines, removedLines } from "../../../src/domain/diff.ts";
import { EDIT, type SetUp, textOf } from "./set-up.ts";

const MOVED = { name: "ServiceError", transient: true };

export function describeChanges(setUp: SetUp): void {
  describe("a change", () => {
    test.each(["writer", "stranger"] as const)("by a %s holds its own work and no more", async (by) => {
      const { repo, forge } = await setUp({ "a.txt": "one\n", "gone.txt": "gone\n", "other.txt": "old\n" });
      const files = { "a.txt": "two\n", "gone.txt": null, "new/é b.txt": "new\n" };
      const staged = await repo.openPull({ files, by, title: "Title", body: "Body." });
      await staged.push({ "logo.png": new Uint8Array([137, 80, 0, 1]) });
      await repo.commit("develop", { "other.txt": "moved on\n" });

      const change = await forge.pulls.change((await forge.pulls.snapshot(staged.number)).pull);
      expect(change).toMatchObject({ title: "Title", description: "Body.", target: "develop" });
      expect(change.diff.truncated).toBeUndefined();
      const shown = change.diff.files.map((file) => [
        file.path,
        file.status,
        file.kind,
        removedLines(file).map((line) => line.text),
        addedLines(file).map((line) => line.text),
      ]);
      expect(shown.sort()).toEqual([
        ["a.txt", "modified", "text", ["one"], ["two"]],
        ["gone.txt", "deleted", "text", ["gone"], []],
        ["logo.png", "added", "binary", [], []],
        ["new/é b.txt", "added", "text", [], ["new"]],
      ]);

      await staged.push({ "a.txt": "three\n" });
      expect(textOf(await change.readBefore("other.txt"))).toBe("old\n");
      expect(textOf(await change.readAfter("a.txt"))).toBe("two\n");
      expect(await change.readBefore("logo.png")).toBeUndefined();
      expect(await change.readAfter("gone.txt")).toBeUndefined();
    });

    test("is refused once the head or the target has moved", async () => {
      const { repo, forge } = await setUp();
      const staged = await repo.openPull(EDIT);
      const beforePush = (await forge.pulls.snapshot(staged.number)).pull;
      await staged.push({ "a.txt": "three\n" });
      await expect(forge.pulls.change(beforePush)).rejects.toMatchObject(MOVED);

      const beforeRetarget = (await forge.pulls.snapshot(staged.number)).pull;
      await staged.edit({ base: "main" });
      await expect(forge.pulls.change(beforeRetarget)).rejects.toMatchObject(MOVED);
    });
  });

  describe("what changed since a comment", () => {
    async function commentedPull() {
      const { repo, forge } = await setUp();
      const staged = await repo.openPull(EDIT);
      await staged.push({ "a.txt": "three\n" });
      await staged.comment("Looks right.");
      const since = async () => {
        const { pull, comments } = await forge.pulls.snapshot(staged.number);
        return forge.pulls.changedSince(pull, comments[0]);
      };
      return { staged, since };
    }

    test("a retarget after a review is seen", async () => {
      const { repo, forge } = await setUp();
      const staged = await repo.openPull(EDIT);
      await staged.review("approve");
      const retargeted = async () => {
        const { pull, reviews } = await forge.pulls.snapshot(staged.number);
        const written = { ...reviews[0], id: `review-${reviews[0].id}`, createdAt: reviews[0].submittedAt };
        return (await forge.pulls.changedSince(pull, written)).base;
      };
      const before = await retargeted();
      await staged.edit({ base: "main" });
      expect([before, await retargeted()]).toEqual([false, true]);
    });

    // A forge may be unable to tell, but it never answers wrongly.
    test("an earlier push is not blamed, and a later one is never denied", async () => {
      const { staged, since } = await commentedPull();
      expect(Object.values(await since())).not.toContain(true);
      await staged.push({ "a.txt": "four\n" });
      expect((await since()).head).not.toBe(false);
    });

    test("a later edit or retarget is never denied", async () => {
      const { staged, since } = await commentedPull();
      await staged.edit({ body: "Other words." });
      expect((await since()).description).not.toBe(false);
      await staged.edit({ base: "main" });
      expect((await since()).base).not.toBe(false);
    });

    test("a later title is never denied", async () => {
      const { staged, since } = await commentedPull();
      await staged.edit({ title: "Another title" });
      expect((await since()).description).not.toBe(false);
    });
  });
}

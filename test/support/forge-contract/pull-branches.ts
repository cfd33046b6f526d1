import { describe, expect, test } from "vitest";
import type { SetUp } from "./set-up.ts";

export function describePullBranches(setUp: SetUp): void {
  describe("a pull request's branch", () => {
    test("takes a commit on its head, and none once it has moved or is protected", async () => {
      const { repo, forge } = await setUp();
      const staged = await repo.openPull({ files: { "a.txt": "one\n" } });
      const look = async () => (await forge.pulls.snapshot(staged.number)).pull;
      const change = { message: "Mend it\n\nKey: value", edits: [{ path: "a.txt", text: "two\n" }] };
      const first = await look();
      const { commit } = (await forge.pullBranches.commit(first, change)) as { commit: string };
      expect(await forge.pullBranches.commit(first, change)).toEqual({ result: "moved" });
      expect(await repo.read(staged.branch, "a.txt")).toBe("two\n");

      const second = await look();
      const commits = await forge.pullBranches.commits(second);
      expect(commits.map((one) => one.commit).sort()).toEqual([first.head, commit].sort());
      expect(commits).toContainEqual({ commit, message: expect.stringContaining(change.message) });

      await repo.protect(staged.branch, {});
      expect(await forge.pullBranches.commit(second, change)).toEqual({
        result: "refused",
        refusal: "Its branch is protected.",
      });
    });
  });
}

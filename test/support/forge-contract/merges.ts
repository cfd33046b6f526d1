import { describe, expect, test } from "vitest";
import { EDIT, type SetUp } from "./set-up.ts";

const REFUSED = { result: "refused", refusal: expect.stringMatching(/\w/) };

export function describeMerges(setUp: SetUp): void {
  async function withPull() {
    const { stage, repo, forge } = await setUp();
    const pull = await repo.openPull(EDIT);
    const { head } = await pull.view();
    return {
      stage,
      repo,
      pull,
      look: () => forge.pulls.snapshot(pull.number),
      merge: (method: "squash" | "merge" | "rebase" = "squash") =>
        forge.merges.merge(pull.number, { head, base: "develop", method }),
    };
  }

  describe("merging", () => {
    test.each(["squash", "merge", "rebase"] as const)("%s lands the change", async (method) => {
      const { repo, look, merge } = await withPull();
      expect(await merge(method)).toEqual({ result: "merged" });
      expect(await repo.read("develop", "a.txt")).toBe("two\n");
      expect((await look()).pull.state).toBe("merged");
    });

    test("a head that has moved is not merged", async () => {
      const { repo, pull, merge } = await withPull();
      await pull.push({ "a.txt": "unread\n" });
      expect(await merge()).toEqual({ result: "moved" });
      expect(await repo.read("develop", "a.txt")).toBe("one\n");
    });

    test("a pull request that was retargeted is not merged", async () => {
      const { pull, merge } = await withPull();
      await pull.edit({ base: "main" });
      expect(await merge()).toEqual({ result: "moved" });
    });

    test("a conflict is shown, and refused", async () => {
      const { repo, pull, look, merge } = await withPull();
      await repo.commit("develop", { "a.txt": "rival\n" });
      expect((await look()).conflicts).toBe("some");
      expect(await merge()).toEqual(REFUSED);
      expect((await pull.view()).state).toBe("open");
    });

    test("a draft and a closed pull request are refused", async () => {
      const { pull, merge } = await withPull();
      await pull.edit({ draft: true });
      expect(await merge()).toEqual(REFUSED);
      await pull.edit({ draft: false });
      await pull.close();
      expect(await merge()).toEqual(REFUSED);
    });

    test("a required check holds the merge until it passes", async () => {
      const { stage, repo, pull, look, merge } = await withPull();
      await repo.protect("develop", { checks: ["build"] });
      // GitLab requires a whole pipeline, and no check by its name.
      const requiredChecks = stage.kind === "gitlab" ? [] : [{ name: "build" }];
      if (requiredChecks.length > 0) await pull.setCheck("other", "success");
      expect(await look()).toMatchObject({ requiredChecks, protection: "blocked" });
      expect(await merge()).toEqual(REFUSED);
      await pull.setCheck("build", "success");
      expect((await look()).protection).toBe("satisfied");
      expect(await merge()).toEqual({ result: "merged" });
    });

    test("a required approval holds the merge until a maintainer gives it", async () => {
      const { repo, pull, look, merge } = await withPull();
      await repo.protect("develop", { approvals: 1 });
      await pull.review("approve", "stranger");
      expect((await look()).protection).toBe("blocked");
      expect(await merge()).toEqual(REFUSED);
      await pull.review("approve");
      expect((await look()).protection).toBe("satisfied");
      expect(await merge()).toEqual({ result: "merged" });
    });
  });
}

import { describe, expect, test } from "vitest";
import { ServiceError } from "../../../src/domain/errors.ts";
import { EDIT, hasWordedReviews, type SetUp } from "./set-up.ts";

const label = (name: string) => ({ name, color: "1d76db", description: "For tests" });

export function describeWrites(setUp: SetUp): void {
  async function withPull() {
    const { stage, repo, forge } = await setUp();
    const pull = await repo.openPull(EDIT);
    return {
      stage,
      forge,
      pull,
      head: (await pull.view()).head,
      look: () => forge.pulls.snapshot(pull.number),
    };
  }

  describe("writes", () => {
    test("a comment is created as Reeve, edited, and removed any number of times", async () => {
      const { forge, pull, look } = await withPull();
      const body = "<!-- marker -->\nFirst ✓";
      await forge.comments.create({ kind: "pull", number: pull.number }, body);
      const [comment] = (await look()).comments;
      expect(comment).toMatchObject({ body, author: forge.self });
      await forge.comments.edit(comment.id, "Second");
      expect((await pull.view()).reeveComments).toEqual(["Second"]);
      await forge.comments.remove(comment.id);
      await forge.comments.remove(comment.id);
      expect((await pull.view()).reeveComments).toEqual([]);
      await expect(forge.comments.edit(comment.id, "Third")).rejects.toBeInstanceOf(ServiceError);
    });

    test("a comment, a review and a thread's comment each get one reaction, and count as unedited", async () => {
      const { stage, repo, forge } = await setUp();
      const pull = await repo.openPull(EDIT);
      await pull.comment("One.");
      await pull.review("comment", "maintainer", "/reeve review");
      await pull.startThread({ path: "a.txt", line: 1, body: "/reeve ask Why?" });
      const look = async () => {
        const { comments, reviews, threads } = await forge.pulls.snapshot(pull.number);
        const review = hasWordedReviews(stage)
          ? { ...reviews[0], id: `review-${reviews[0].id}` }
          : comments[1];
        return [comments[0], review, threads[0].comments[0]];
      };
      const before = await look();
      const item = { kind: "pull", number: pull.number } as const;
      for (const written of [...before, ...before])
        await forge.comments.react(item, written, written.body === "One." ? "refused" : "taken");
      const reactions = await Promise.all(before.map((written) => repo.reactionsTo(written.url)));
      expect(reactions).toEqual([["confused"], ["+1"], ["+1"]]);
      // On GitLab a reaction looks like an edit. A command may have been refused for one, so that has to stand.
      const refused = stage.kind === "gitlab" ? { ...before[0], editedAt: expect.any(String) } : before[0];
      expect(await look()).toEqual([refused, ...before.slice(1)]);
    });

    test("labels are created once, keep the others, and ignore case", async () => {
      const { forge, pull, look } = await withPull();
      await forge.labels.add({ kind: "pull", number: pull.number }, [label("Needs Work")]);
      await forge.labels.add({ kind: "pull", number: pull.number }, [label("size/S"), label("needs work")]);
      expect((await look()).pull.labels.sort()).toEqual(["Needs Work", "size/S"]);
      for (const name of ["SIZE/s", "size/S", "never made"])
        await forge.labels.remove({ kind: "pull", number: pull.number }, name);
      expect((await pull.view()).labels).toEqual(["Needs Work"]);
    });

    test("a published check reads back, and only success passes", async () => {
      const { forge, pull, head, look } = await withPull();
      const name = "Agent Review Verdict";
      for (const [state, seen] of [
        ["pending", "pending"],
        ["action-required", "failed"],
        ["success", "passed"],
        ["failure", "failed"],
      ] as const) {
        const summary = `${state} `.padEnd(140, "é");
        await forge.checks.publish(head, { name, state, summary, details: "More.", url: pull.url });
        expect((await look()).checks).toMatchObject([{ name, state: seen, summary }]);
      }
      expect((await pull.view()).verdict?.state).toBe("failure");
    });

    test("an approval is of the named commit, and can be dismissed", async () => {
      const { stage, forge, pull, head: first, look } = await withPull();
      const approve = (commit: string) =>
        forge.reviews.submit(pull.number, { commit, stance: "approve", body: "Good." });
      const pushed = await pull.push({ "a.txt": "three\n" });
      // GitLab approves the head or nothing.
      const head = stage.kind === "gitlab" ? pushed : first;
      if (head === pushed) expect(await approve(first)).toMatchObject({ done: false });
      expect(await approve(head)).toEqual({ done: true });
      const { reviews } = await look();
      expect(reviews).toMatchObject([{ state: "approved", commit: head, author: forge.self }]);
      expect((await pull.view()).reeveApprovals).toBe(1);

      expect(await forge.reviews.dismiss(pull.number, reviews[0].id, "Stale.")).toEqual({ done: true });
      expect((await look()).reviews).toMatchObject([{ state: "dismissed" }]);
      expect((await pull.view()).reeveApprovals).toBe(0);
    });

    test("other reviews are submitted, not left pending", async () => {
      const { stage, forge, pull, head, look } = await withPull();
      const said = await forge.reviews.submit(pull.number, {
        commit: head,
        stance: "comment",
        body: "A note.",
      });
      expect(said.done).toBe(hasWordedReviews(stage));
      await forge.reviews.submit(pull.number, { commit: head, stance: "request-changes", body: "No." });
      expect((await look()).reviews).toMatchObject(
        said.done ? [{ state: "commented" }, { state: "changes-requested" }] : [],
      );
    });

    test("closing twice is closing once", async () => {
      const { forge, pull } = await withPull();
      await forge.pulls.close(pull.number);
      await forge.pulls.close(pull.number);
      expect((await pull.view()).state).toBe("closed");
    });
  });
}

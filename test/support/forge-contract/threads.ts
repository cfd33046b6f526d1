import { describe, expect, test } from "vitest";
import type { Actor } from "../stage.ts";
import { hasWordedReviews, type SetUp } from "./set-up.ts";

const SETTLED = "Fixed. <!-- reeve:settled -->";

/** Forty numbered lines, of which those given are changed. */
export const linesWith = (...changed: number[]) =>
  Array.from(
    { length: 40 },
    (_, index) => `${changed.includes(index + 1) ? "new" : "old"} ${index + 1}\n`,
  ).join("");

export const on = (line: number, endLine = line, path = "a.txt") => ({
  path,
  line,
  endLine,
  body: `About ${path}:${line}-${endLine}`,
});

export function describeThreads(setUp: SetUp): void {
  /** Its hunks are the lines 2 to 8 and 27 to 33. */
  async function twoHunks(by: Actor = "writer") {
    const { stage, repo, forge } = await setUp({ "a.txt": linesWith(), "untouched.txt": "one\n" });
    const pull = await repo.openPull({ files: { "a.txt": linesWith(5, 30) }, by });
    const { head: commit } = await pull.view();
    const open = (...comments: ReturnType<typeof on>[]) =>
      forge.threads.open(pull.number, { commit, body: "Findings.", comments });
    return { stage, repo, forge, pull, commit, open, look: () => forge.pulls.snapshot(pull.number) };
  }

  describe("threads", () => {
    test("bad anchors sink neither the good ones nor an earlier approval", async () => {
      const { stage, repo, forge, pull, commit, open, look } = await twoHunks();
      await repo.protect("develop", { approvals: 1 });
      await forge.reviews.submit(pull.number, { commit, stance: "approve", body: "Fine." });
      const bad = [
        on(0),
        on(9),
        on(5, 30),
        on(6, 4),
        on(99),
        on(1, 1, "untouched.txt"),
        on(1, 1, "absent.txt"),
      ];

      expect(await open(...bad)).toMatchObject({ done: false });
      expect(await open(on(2), ...bad, on(4, 8), on(30))).toEqual({ done: true });

      expect(await pull.view()).toMatchObject({
        reeveReviews: 1,
        reeveApprovals: 1,
        threads: [on(2), on(4, 8), on(30)].map(({ path, endLine, body }) => ({
          path,
          line: endLine,
          body,
          isSettled: false,
        })),
      });
      expect(await look()).toMatchObject({
        reviewDecision: "approved",
        reviews: [
          { state: "approved" },
          ...(hasWordedReviews(stage) ? [{ state: "commented", body: "Findings.", commit }] : []),
        ],
      });
    });

    test("a thread on the old side is one of its own, also in a deleted file", async () => {
      const { repo, forge } = await setUp({ "a.txt": linesWith(), "gone.txt": "x\ny\n" });
      const files = { "a.txt": linesWith(5), "gone.txt": null };
      const pull = await repo.openPull({ files });
      const { head: commit } = await pull.view();
      const old = (...at: Parameters<typeof on>) => ({ ...on(...at), side: "old" as const, body: "Gone." });
      const good = [on(5), old(5), old(1, 2, "gone.txt")];
      const comments = [...good, old(30), on(1, 1, "gone.txt")];
      const threads = async () => (await forge.pulls.snapshot(pull.number)).threads;
      const reply = async (index: number, body: string) =>
        forge.threads.reply(pull.number, (await threads())[index], { body, standalone: body });

      expect(await forge.threads.open(pull.number, { commit, body: "Findings.", comments })).toEqual({
        done: true,
      });
      await pull.replyInThread(1, "Why?", "writer");
      expect(await reply(2, "So.")).toEqual({ done: true });
      await pull.push({ "a.txt": `top\n${linesWith(5)}` });
      expect(await reply(1, "Because.")).toEqual({ done: true });

      const seen = await threads();
      expect(
        seen.map(({ side, comments }) => [side, ...comments.map(({ body }) => body.split("\n")[0])]),
      ).toEqual([
        [undefined, on(5).body],
        ["old", "Gone.", "Why?", "Because."],
        ["old", "Gone.", "So."],
      ]);
      expect(seen.slice(1).map(({ path, line }) => `${path}:${line}`)).toEqual(["a.txt:5", "gone.txt:2"]);
      expect(await forge.threads.settle(seen[1], SETTLED)).toEqual({ done: true });
      expect((await pull.view()).threads.slice(0, 3).map(({ isSettled }) => isSettled)).toEqual([
        false,
        true,
        false,
      ]);
    });

    test("Reeve's reply joins the thread, also after a push, changes no stance and can be removed", async () => {
      const { forge, pull, commit, open, look } = await twoHunks();
      await open(on(5), on(30));
      await forge.reviews.submit(pull.number, { commit, stance: "approve", body: "Fine." });
      await pull.replyInThread(0, "Why?", "writer");
      const reply = async (index: number, body: string) =>
        forge.threads.reply(pull.number, (await look()).threads[index], { body, standalone: body });
      const said = async () =>
        (await look()).threads.map(({ comments }) => comments.map(({ body }) => body.split("\n")[0]));

      expect(await reply(0, "Because.")).toEqual({ done: true });
      expect(await pull.view()).toMatchObject({ reeveApprovals: 1 });
      await pull.replyInThread(0, "And now?", "writer");
      await pull.push({ "a.txt": linesWith(5, 30, 31) });
      expect(await reply(0, "Still.")).toEqual({ done: true });
      expect(await said()).toEqual([[on(5).body, "Why?", "Because.", "And now?", "Still."], [on(30).body]]);

      const id = (await look()).threads[0].comments[4].id;
      await forge.threads.removeReply(id);
      await forge.threads.removeReply(id);
      // A reply goes to its own thread or nowhere, and never to the line that has taken that place.
      await pull.push({ "a.txt": `top\n${linesWith(5, 30, 31)}` });
      const { done } = await reply(1, "Moved.");
      expect(await said()).toEqual([
        [on(5).body, "Why?", "Because.", "And now?"],
        [on(30).body, ...(done ? ["Moved."] : [])],
      ]);
    });

    test("a thread takes replies, outlives a rebase and is settled, but only if it is Reeve's", async () => {
      const { repo, forge, pull, open, look } = await twoHunks("stranger");
      await open(on(5), on(30));
      await pull.replyInThread(1, "That is meant.", "writer");
      await pull.startThread({ path: "a.txt", line: 6, body: "Why?" });
      await repo.commit("develop", { "untouched.txt": "two\n" });
      const head = await pull.rebase({ "a.txt": linesWith(30) });

      const { threads, pull: rebased } = await look();
      expect(rebased.head).toBe(head);
      expect((await forge.pulls.change(rebased)).diff.files).toMatchObject([{ path: "a.txt" }]);
      expect(threads).toMatchObject([
        { outdated: true, comments: [{ author: forge.self, editedAt: null }] },
        { outdated: false, comments: [{}, { body: "That is meant.", author: { login: "writer" } }] },
        { outdated: false },
      ]);
      expect(await forge.threads.settle(threads[0], SETTLED)).toEqual({ done: true });
      expect(await forge.threads.settle(threads[0], SETTLED)).toEqual({ done: true });
      expect(await forge.threads.settle(threads[2], SETTLED)).toMatchObject({ done: false });
      expect((await pull.view()).threads.map(({ isSettled }) => isSettled)).toEqual([true, false]);
      expect((await look()).threads[2]).toMatchObject({ resolved: false, comments: [{ body: "Why?" }] });
    });
  });
}

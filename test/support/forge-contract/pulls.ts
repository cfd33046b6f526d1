import { describe, expect, test } from "vitest";
import { UsageError } from "../../../src/domain/errors.ts";
import { EDIT, hasWordedReviews, type SetUp, UTC_TIME } from "./set-up.ts";

export function describePulls(setUp: SetUp): void {
  describe("pull requests", () => {
    test("lists the open ones, oldest first, exactly as a snapshot shows them", async () => {
      const { repo, forge } = await setUp();
      const first = await repo.openPull({ ...EDIT, title: "Fix <é>", body: "One.\r\n\r\nTwo." });
      const closed = await first.withSameHead("main");
      const draft = await repo.openPull({ ...EDIT, by: "stranger", draft: true });
      await forge.pulls.close(closed.number);

      const listed = await forge.pulls.listOpen();
      expect(listed).toMatchObject([
        {
          number: first.number,
          url: first.url,
          state: "open",
          draft: false,
          title: "Fix <é>",
          body: "One.\r\n\r\nTwo.",
          author: { login: "writer", isBot: false },
          head: (await first.view()).head,
          headRepository: repo.slug,
          base: "develop",
          createdAt: expect.stringMatching(UTC_TIME),
        },
        { number: draft.number, draft: true, headRepository: expect.stringMatching(/^stranger\//) },
      ]);
      for (const pull of listed) expect((await forge.pulls.snapshot(pull.number)).pull).toEqual(pull);
      expect((await forge.pulls.snapshot(draft.number)).conflicts).not.toBe("some");
      expect((await forge.pulls.snapshot(closed.number)).pull.state).toBe("closed");
    });

    test("lists those that have ended since a time", async () => {
      const { repo, forge } = await setUp();
      const merged = await repo.openPull(EDIT);
      const closed = await merged.withSameHead("main");
      await repo.openPull({ ...EDIT, by: "stranger" });
      await closed.close();
      await merged.merge();
      const [one, other] = [
        await forge.pulls.snapshot(merged.number),
        await forge.pulls.snapshot(closed.number),
      ];

      const listed = await forge.pulls.endedSince(one.pull.createdAt);
      expect(listed.toSorted((a, b) => a.number - b.number)).toMatchObject([
        { number: merged.number, isMerged: true },
        { number: closed.number, isMerged: false, endedAt: other.ending.at },
      ]);
      const later = new Date(Date.parse(one.pull.updatedAt) + 60_000).toISOString();
      expect(await forge.pulls.endedSince(later)).toEqual([]);
    });

    test("an unknown number is the user's mistake", async () => {
      const { forge } = await setUp();
      await expect(forge.pulls.snapshot(999)).rejects.toBeInstanceOf(UsageError);
    });

    test("a snapshot holds the conversation, the reviews and who reopened it", async () => {
      const { stage, repo, forge } = await setUp();
      const pull = await repo.openPull(EDIT);
      const edited = await pull.comment("First.");
      const kept = await pull.comment("Second.", "stranger");
      await pull.editComment(edited, "Changed.");
      await pull.review("comment", "stranger", "A thought.");
      await pull.review("request-changes", "maintainer", "Not yet.");
      await pull.close();
      await pull.reopen("writer");

      const snapshot = await forge.pulls.snapshot(pull.number);
      const time = expect.stringMatching(UTC_TIME);
      const thought = { author: { login: "stranger" }, body: "A thought.", editedAt: null, hidden: false };
      const url = expect.stringContaining(`${pull.url}#`);
      const isWorded = hasWordedReviews(stage);
      expect(snapshot).toMatchObject({
        comments: [
          { id: edited, body: "Changed.", author: { login: "maintainer" }, editedAt: time },
          { id: kept, body: "Second.", createdAt: time, editedAt: null, hidden: false },
          ...(isWorded ? [] : [{ ...thought, url }, { body: "Not yet." }]),
        ],
        reviews: [
          ...(isWorded ? [{ ...thought, url, state: "commented", submittedAt: time }] : []),
          { state: "changes-requested", author: { login: "maintainer" }, commit: snapshot.pull.head },
        ],
        reopenedBy: [{ login: "writer" }],
        threads: [],
        reviewDecision: "not-required",
        checks: [],
        requiredChecks: [],
        conflicts: "none",
        stacked: false,
      });
    });

    test("a thread stays open and current until it is resolved, or its own line changes", async () => {
      const { repo, forge } = await setUp();
      const pull = await repo.openPull({ files: { "b.txt": "first\nsecond\nthird\n" } });
      const settled = await pull.startThread({ path: "b.txt", line: 1, body: "Settled." });
      await pull.startThread({ path: "b.txt", line: 2, body: "Rewritten.", by: "ci-bot" });
      await pull.startThread({ path: "b.txt", line: 3, body: "Moved." });
      await settled.resolve();
      await pull.push({ "b.txt": "first\nnew\nlines\nthird\n" });

      const { threads, comments } = await forge.pulls.snapshot(pull.number);
      const byBot = { body: "Rewritten.", author: { login: "ci-bot", isBot: false }, editedAt: null };
      expect(threads).toMatchObject([
        { path: "b.txt", line: 1, resolved: true, outdated: false, comments: [{ body: "Settled." }] },
        { line: 2, resolved: false, outdated: true, comments: [byBot] },
        { resolved: false, outdated: false, comments: [{ body: "Moved." }] },
      ]);
      expect(comments).toEqual([]);
      expect(threads[0].resolvedBy).toBe(threads[0].comments[0].author.id);
    });

    test("the review decision follows the reviews that protection counts", async () => {
      const { repo, forge } = await setUp();
      await repo.protect("develop", { approvals: 1 });
      const pull = await repo.openPull(EDIT);
      const decision = async () => (await forge.pulls.snapshot(pull.number)).reviewDecision;
      await pull.review("approve", "stranger");
      expect(await decision()).toBe("required");
      await pull.review("request-changes");
      expect(await decision()).toBe("changes-requested");
      await pull.review("approve");
      expect(await decision()).toBe("approved");
    });

    test("lists are whole, however long", async () => {
      const { repo, forge } = await setUp();
      const pull = await repo.openPull(EDIT);
      const names = Array.from({ length: 105 }, (_, index) => `item-${index}`);
      for (const name of names) {
        await pull.comment(name);
        await pull.setCheck(name, "success");
      }
      const { comments, checks } = await forge.pulls.snapshot(pull.number);
      expect(comments.map((comment) => comment.body)).toEqual(names);
      expect(checks?.map((check) => check.name).sort()).toEqual(names.toSorted());
    });

    test("only the newest attempt of a check counts, and only on the head", async () => {
      const { repo, forge } = await setUp();
      const pull = await repo.openPull(EDIT);
      await pull.setCheck("old", "success");
      await pull.push({ "a.txt": "three\n" });
      await pull.setCheck("build", "failure");
      await pull.setCheck("build", "success");
      await pull.setCheck("lint", "success");
      await pull.setCheck("lint", "failure");
      await pull.setCheck("test", "pending");
      const { checks = [] } = await forge.pulls.snapshot(pull.number);
      expect(checks.map(({ name, state }) => `${name} ${state}`).sort()).toEqual([
        "build passed",
        "lint failed",
        "test pending",
      ]);
    });
  });
}

import { describe, expect, test } from "vitest";
import { filesIn } from "../files-in.ts";
import { aFolder } from "../git.ts";
import { type SetUp, UTC_TIME } from "./set-up.ts";

const BRANCH = "reeve/fix-#1";
const WORDS = { branch: BRANCH, base: "main", title: "Mend it", body: "First words." };

export function describeProposals(setUp: SetUp): void {
  describe("proposals", () => {
    test("a commit becomes one pull request, is revised, yields to a person's push, and closes its issue", async () => {
      const { repo, forge } = await setUp({ "a.txt": "one\n", "old/b.txt": "b\n" });
      const { proposals } = forge;
      const issue = await repo.openIssue();
      const parent = (await forge.files.defaultBranch()).commit;
      await repo.commit("main", { "later.txt": "later\n" });
      expect([forge.startsCi, await proposals.tip(BRANCH), await forge.pulls.newestFrom(BRANCH)]).toEqual([
        true,
        undefined,
        undefined,
      ]);

      const edits = [
        { path: "a.txt", text: "twø\r\n" },
        { path: "old/b.txt", text: null },
        { path: "new/é #1.txt", text: "" },
      ];
      const request = { branch: BRANCH, parent, isNew: true, message: "Mend it\n\nIt was wrong.", edits };
      expect(await proposals.commit({ ...request, isNew: false })).toEqual({ result: "moved" });
      const { commit } = await proposals.commit(request);
      expect(await proposals.tip(BRANCH)).toEqual({ commit, parents: [parent], message: request.message });
      expect(await proposals.commit(request)).toEqual({ result: "moved" });
      const folder = aFolder();
      await forge.files.unpack(commit, folder);
      expect(await filesIn(folder)).toEqual({ "a.txt": "twø\r\n", "new/é #1.txt": "" });

      for (const base of ["main", "main", "develop"]) {
        expect(await proposals.open({ ...WORDS, base })).toEqual({ done: true });
      }
      const [opened, ...others] = await forge.pulls.listOpen();
      expect(others).toEqual([]);
      expect(await forge.pulls.newestFrom(BRANCH)).toMatchObject({
        number: opened.number,
        head: commit,
        author: forge.self,
      });

      const revision = {
        ...request,
        parent: commit,
        isNew: false,
        edits: [{ path: "a.txt", text: "three\n" }],
      };
      const revised = await proposals.commit(revision);
      const body = `Fixes #${issue.number}`;
      await proposals.describe(opened.number, body);
      const pull = await repo.pullFrom(BRANCH);
      expect(await pull.view()).toMatchObject({ title: WORDS.title, body, head: revised.commit });

      const theirs = await pull.push({ "theirs.txt": "mine\n" });
      expect(await proposals.commit({ ...revision, parent: revised.commit, edits })).toEqual({
        result: "moved",
      });
      expect((await proposals.tip(BRANCH))?.commit).toBe(theirs);

      await pull.merge();
      expect(await forge.pulls.newestFrom(BRANCH)).toMatchObject({ number: opened.number, state: "merged" });
      await expect.poll(async () => (await issue.view()).state, { timeout: 30_000 }).toBe("closed");
    });

    test("finds the newest pull request from a branch, and never a fork's", async () => {
      const { repo, forge } = await setUp();
      const forked = await repo.openPull({ files: { "a.txt": "fork\n" }, by: "stranger" });
      const branch = (await forge.pulls.snapshot(forked.number)).pull.headBranch;
      expect(await forge.pulls.newestFrom(branch)).toBeUndefined();
      expect(await forge.proposals.open({ ...WORDS, branch })).toMatchObject({
        done: false,
        refusal: expect.stringContaining("both branches exist"),
      });

      await repo.commit(branch, { "a.txt": "own\n" });
      await forge.proposals.open({ ...WORDS, branch });
      await (await repo.pullFrom(branch)).close();
      expect(await forge.pulls.newestFrom(branch)).toMatchObject({
        state: "closed",
        headRepository: repo.slug,
      });
      await forge.proposals.open({ ...WORDS, branch, title: "Again" });
      expect(await forge.pulls.newestFrom(branch)).toMatchObject({ state: "open", title: "Again" });
    });

    test("knows who last added a label, and whether the issue was edited", async () => {
      const { stage, repo, forge } = await setUp();
      const { labelled, editedSince } = forge.proposals;
      const issue = await repo.openIssue();
      expect(await labelled(issue.number, "fix")).toBeUndefined();
      await issue.addLabel("Fix");
      const first = await labelled(issue.number, "fix");
      expect(first).toMatchObject({ by: { login: "maintainer" }, at: expect.stringMatching(UTC_TIME) });
      await issue.removeLabel("Fix");
      expect(await labelled(issue.number, "fix")).toEqual(first);
      await issue.addLabel("Fix", "writer");
      await issue.addLabel("other");
      const second = await labelled(issue.number, "fix");
      expect(second.by.login).toBe("writer");
      expect(second.id).not.toBe(first.id);

      const unsure = (answer: boolean) => (stage.kind === "gitea" ? undefined : answer);
      expect(await editedSince(issue.number, second.at)).toBe(unsure(false));
      await issue.edit({ body: "Do something else." });
      expect(await editedSince(issue.number, second.at)).toBe(unsure(true));

      const renamed = await repo.openIssue();
      await renamed.edit({ title: "Something else" });
      const { updatedAt } = (await forge.issues.snapshot(renamed.number)).issue;
      const shifted = (ms: number) => new Date(Date.parse(updatedAt) + ms).toISOString();
      expect(await editedSince(renamed.number, shifted(-1000))).toBe(true);
      expect(await editedSince(renamed.number, shifted(1000))).toBe(false);
    });

    test("unpacks every file as it is stored, whatever the attributes say", async () => {
      const files = {
        ".gitattributes": "test/** export-ignore\nversion.txt export-subst\n*.bat eol=crlf\n",
        "test/one.js": "one\n",
        "test/two.js": "two\n",
        "test/three.bin": "\0three",
        "version.txt": "$Format:%H$\n",
        "run.bat": "echo\n",
        "deep/er/copy.bat": "echo\n",
        "image.bin": "\0\u0001\r\n",
      };
      const { forge } = await setUp(files);
      const folder = aFolder();
      await forge.files.unpack((await forge.files.defaultBranch()).commit, folder);
      expect(await filesIn(folder)).toEqual(files);
    });
  });
}

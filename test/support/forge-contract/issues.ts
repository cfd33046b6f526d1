import { describe, expect, test } from "vitest";
import { UsageError } from "../../../src/domain/errors.ts";
import { EDIT, type SetUp, textOf, UTC_TIME } from "./set-up.ts";

const numbersOf = (issues: { number: number }[]) => issues.map(({ number }) => number);

export function describeIssues(setUp: SetUp): void {
  describe("issues and sources", () => {
    test("an issue is listed, talked over, closed and reopened, and a pull request is none", async () => {
      const { repo, forge } = await setUp();
      const { issues } = forge;
      const first = await repo.openIssue({ title: "It hangs", body: "One\r\nTwo", labels: ["bug"] });
      const pull = await repo.openPull(EDIT);
      const second = await repo.openIssue({ by: "reeve" });
      const listed = await issues.listOpen();
      expect(listed).toMatchObject([
        {
          title: "It hangs",
          body: "One\r\nTwo",
          labels: ["bug"],
          author: { login: "stranger" },
          locked: false,
        },
        { number: second.number, body: "", author: forge.self, createdAt: expect.stringMatching(UTC_TIME) },
      ]);
      expect(await issues.snapshot(first.number)).toEqual({ issue: listed[0], comments: [], reopenedBy: [] });
      // Where the two are numbered apart, the pull request has the number of the first issue.
      for (const number of forge.pullSign === "!" ? [999] : [pull.number, 999])
        await expect(issues.snapshot(number)).rejects.toThrow(UsageError);

      const id = await first.comment("Any news?");
      await forge.comments.create({ kind: "issue", number: first.number }, "Not yet.");
      expect((await issues.listOpen()).map(({ commentCount }) => commentCount)).toEqual([2, 0]);
      await first.close("stranger");
      await first.reopen();
      await pull.close();
      for (let times = 0; times < 2; times++) await issues.close(first.number, "not-planned");
      expect(await issues.snapshot(first.number)).toMatchObject({
        issue: { state: "closed" },
        comments: [{ id, body: "Any news?", author: { login: "stranger" } }, { author: forge.self }],
        reopenedBy: [{ login: "maintainer" }],
        closedBy: forge.self,
      });
      expect(numbersOf(await issues.listOpen())).toEqual([second.number]);
      expect(numbersOf(await issues.listRecentlyClosed())).toEqual([first.number]);

      for (let times = 0; times < 2; times++) await issues.reopen(first.number);
      expect((await issues.snapshot(first.number)).closedBy).toBeUndefined();
      expect(await first.view()).toEqual({ state: "open", labels: ["bug"], reeveComments: ["Not yet."] });
    });

    test("a search takes any of the words, as text; overlapping calls create a label once", async () => {
      const { repo, forge } = await setUp();
      const both = await repo.openIssue({ title: "Parser crash", body: "It ends in a timeout." });
      const one = await repo.openIssue({ title: "Timeout on login" });
      const other = await repo.openIssue({ title: "Dark theme" });
      await (await repo.openIssue({ title: "Parser timeout" })).close();
      const search = async (words: string[]) => numbersOf(await forge.issues.search(words));
      const absent = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot"];
      expect(await search(["TIMEOUT", ...absent, "parser"])).toEqual([both.number, one.number]);
      expect(await search(['zulu" is:closed "', "repo:else/where", "-theme", "%", "x&state=all"])).toEqual([
        other.number,
      ]);
      expect(await search(["", "*"])).toEqual([]);

      await repo.createLabels(["bug"]);
      const label = { name: "processing", color: "00aa00", description: "Being read" };
      await Promise.all(
        [both, one, other].map(({ number }) => forge.labels.add({ kind: "issue", number }, [label])),
      );
      expect(await forge.labels.list()).toEqual([
        { name: "bug", color: expect.stringMatching(/^[\da-f]{6}$/), description: "" },
        label,
      ]);
      for (const issue of [both, one, other]) expect((await issue.view()).labels).toEqual(["processing"]);
    });

    test("sources are a commit's own files, whatever a fork's attributes say", async () => {
      const odd = `docs/${"long ".repeat(25)}é (1).md`;
      const texts = { "a.txt": "one\n", [odd]: "odd\r\n", empty: "", "src/stamp.ts": "// $Format:%H$\n" };
      const { repo, forge } = await setUp({ ...texts, "a.bin": new Uint8Array([0, 1]) });
      const textsAt = async (commit: string) => {
        const { files, leftOut } = await forge.files.sources(commit).contents();
        return {
          leftOut: Object.fromEntries(leftOut),
          texts: Object.fromEntries([...files].map(([path, bytes]) => [path, textOf(bytes)])),
        };
      };
      const { commit } = await forge.files.defaultBranch();
      expect(await forge.files.sources(commit).paths()).toEqual([
        "a.bin",
        "a.txt",
        odd,
        "empty",
        "src/stamp.ts",
      ]);
      expect(await textsAt(commit)).toEqual({ leftOut: {}, texts });
      expect(forge.files.linkTo(commit, "a b/(c).ts", 3)).toMatch(
        new RegExp(
          `^http://${forge.host}/${repo.slug}/(-/blob|blob|src/commit)/${commit}/a%20b/%28c%29\\.ts#L3$`,
        ),
      );

      const attributes = "hidden.ts export-ignore\nstamp.ts export-subst\na.txt eol=crlf\n";
      const files = { ".gitattributes": attributes, "hidden.ts": "hidden\n" };
      const { head } = await (await repo.openPull({ by: "stranger", files })).view();
      const sources = forge.files.sources(head);
      expect(await sources.paths()).toContain("hidden.ts");
      expect(textOf(await sources.read("hidden.ts"))).toBe("hidden\n");
      expect(textOf(await sources.read("src/stamp.ts"))).toBe(texts["src/stamp.ts"]);
      expect(await textsAt(head)).toEqual({
        leftOut: { "hidden.ts": "absent", "src/stamp.ts": "absent" },
        texts: { ...texts, ".gitattributes": attributes, "src/stamp.ts": undefined },
      });
    });
  });
}

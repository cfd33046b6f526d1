import { expect, test } from "vitest";
import { reeve } from "../support/cli.ts";
import { aFolder } from "../support/git.ts";
import { aSavedPull, chatter, diffAdding, longLine, manyFiles } from "../support/large-inputs.ts";
import { aSavedIssue, NOW } from "../support/saved-issues.ts";

const piped = (args: string[], stdin: string) => reeve(args, { cwd: aFolder(), stdin });

test.each([
  ["3,000 files", manyFiles(3_000), "src/part49/file2999.ts"],
  ["a line of 2 MB", { "src/a.ts": longLine(2_000_000) }, "src/a.ts"],
])("a secret at the end of %s is found", async (_name, files, path) => {
  const run = await piped(["review", "--json", "--diff", "-"], diffAdding(files));
  expect(run.json().findings[0]).toMatchObject({ source: "rule:secret", path, line: 1 });
});

test("a hold after 2,500 comments blocks", async () => {
  const run = await piped(
    ["status", "--from", "-"],
    aSavedPull([...chatter(2_500), "Do not merge this yet."]),
  );
  expect([run.code, run.stdout]).toEqual([1, expect.stringContaining("Do not merge this yet.")]);
});

test("a reply after 2,500 comments settles an issue", async () => {
  const turns = chatter(2_500).map((body, index) => [index % 2 ? "steward" : "creator", body]);
  const saved = aSavedIssue([...turns, ["creator", "That fixed it, thanks!"]]);
  const run = await piped(["issue", "--from", "-", "--bot", "steward", "--now", NOW], saved);
  expect(run.stdout).toContain("Next: complete");
});

import { expect, test } from "vitest";
import { readSavedIssue } from "./issue.ts";

const read = (saved) => readSavedIssue(Buffer.from(JSON.stringify(saved)), "issue.json");

test("comments get the forge's ids, in time order, and an App is a bot throughout", () => {
  const { issue, comments, viewer, insiders } = read({
    author: { login: "app/helper" },
    state: "CLOSED",
    labels: [{ name: "bug" }],
    comments: [
      {
        id: "IC_a",
        url: "https://forge.test/o/r/issues/1#issuecomment-77",
        createdAt: "2026-01-02T00:00:00Z",
      },
      { id: "IC_b", author: { login: "helper" }, createdAt: "2026-01-01T00:00:00Z" },
      { author: { login: "Owner" }, authorAssociation: "OWNER", viewerDidAuthor: true },
    ],
  });
  const helper = { id: "helper[bot]", login: "helper[bot]", isBot: true };
  expect(issue).toEqual({ author: helper, state: "closed", labels: ["bug"] });
  expect(comments).toMatchObject([{ id: "IC_b", author: helper }, { id: "3" }, { id: "77" }]);
  expect([viewer?.login, ...insiders]).toEqual(["Owner", "owner"]);
});

test("a deleted author and no comments are a whole issue", () => {
  expect(read({ author: null, comments: null })).toMatchObject({ issue: { author: null }, comments: [] });
});

test.each([
  [{ author: { login: "someone" } }, /no "comments" field/],
  [{ comments: [] }, /no "author" field/],
  [{ other: 1 }, /no field of an issue/],
])("%j is refused, with the command that makes a good file", (saved, problem) => {
  expect(() => read(saved)).toThrow(problem);
  expect(() => read(saved)).toThrow(/gh issue view NUMBER --json/);
});

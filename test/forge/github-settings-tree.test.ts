import { expect, test } from "vitest";
import { aGitHub } from "../support/github/fixture.ts";

const TEXTS = {
  ".github/reeve.yml": "mode: assist\n",
  "SCOPE.md": "\ufeffWidgets.\r\n",
  "AGENTS.md": "Be brief.\n",
};

async function read(files) {
  const { forge, requestsOf } = await aGitHub({ base: files });
  const tree = await forge.files.defaultBranch();
  const operations = await requestsOf(async () => {
    for (const [path, content] of Object.entries(files)) {
      expect(Buffer.from(await tree.read(path))).toEqual(Buffer.from(content));
    }
  });
  return operations.filter((operation) => operation !== "git/get-tree");
}

test("the policy and the guidance come in one request", async () => {
  expect(await read(TEXTS)).toEqual(["graphql"]);
});

test.each([
  ["UTF-16", Buffer.from("\ufeffBe kind.\n", "utf16le")],
  ["Latin-1", Buffer.from("Caf\u00e9\n", "latin1")],
  ["a long one", "x".repeat(70_000)],
])("a file that GraphQL cannot give exactly is read by itself: %s", async (_name, content) => {
  expect(await read({ ...TEXTS, "CLAUDE.md": content })).toEqual(["graphql", "git/get-blob"]);
});

import { expect, test } from "vitest";
import { createMask } from "../../text/secrets.ts";
import { repositoryTools } from "./repository-tools.ts";

const KEY = ["plum", "Orchard", "7731", "Quince"].join("");
const numbered = (length, line) => Array.from({ length }, (_, index) => line(index + 1));

function toolsOver(tree, overrides = {}) {
  const files = new Map(Object.entries(tree).map(([path, text]) => [path, Buffer.from(text)]));
  const sources = {
    paths: async () => [...files.keys()],
    read: async (path) => files.get(path),
    contents: async () => ({ files, isWhole: true }),
    ...overrides,
  };
  const box = repositoryTools(sources, createMask([KEY]));
  const use = (name) => async (input) =>
    (await box.run({ id: "1", name, input: JSON.stringify(input) }))(16_000);
  return { read: use("read_file"), list: use("list_files"), search: use("search_files") };
}

const dataOf = (result) => /^<(untrusted-data-\w+)>\n(.*)\n<\/\1>/s.exec(result)?.[2];

const TREE = {
  "README.md": "One\r\nTwo (a.c)\r\nThree\r\n",
  "logo.png": "\u0089PNG\0\0two",
  "src/a.ts": "two abc\n",
  "src/deep/b.ts": "",
  "src2/wide.txt": Buffer.from("\uFEFFtwo wide", "utf16le"),
  ".git/config": "two",
};

test.each([
  [{ path: "README.md" }, "1: One\n2: Two (a.c)\n3: Three"],
  [{ path: "./README.md", startLine: "2", endLine: 2 }, "2: Two (a.c)"],
  [{ path: "README.md", startLine: 3, endLine: null }, "3: Three"],
  [{ path: "src2/wide.txt", startLine: 0, endLine: 99 }, "1: two wide"],
])("read_file %j", async (input, data) => {
  expect(dataOf(await toolsOver(TREE).read(input))).toBe(data);
});

test.each([
  [{ path: "logo.png" }, "binary"],
  [{ path: "src" }, "no such file"],
  [{ path: "src/deep/b.ts" }, "empty"],
  [{ path: "README.md", startLine: 4 }, "the file has 3"],
  [{ path: "README.md", startLine: -1 }, "startLine"],
])("read_file %j says why it shows nothing", async (input, words) => {
  expect(await toolsOver(TREE).read(input)).toContain(words);
});

test.each(["../x", "src/../../x", "..\\x", "/x", "C:\\x", ".git/config", "src/.GIT/x"])(
  "%s is outside the tree",
  async (path) => {
    const { read, list, search } = toolsOver({ [path]: "two" });
    const results = [read({ path }), list({ folder: path }), search({ text: "two", pathPrefix: path })];
    for (const result of await Promise.all(results)) expect(result).toMatch(/^Error: that is outside/);
  },
);

test("a file that is there but not listed is not read", async () => {
  const { read } = toolsOver({ ".env": "private" }, { paths: async () => [] });
  expect(await read({ path: ".env" })).toBe("Error: there is no such file.");
});

test("a failing read is an error text without the fault's details", async () => {
  const { read } = toolsOver(TREE, { read: () => Promise.reject(new Error("forge.internal is down")) });
  expect(await read({ path: "README.md" })).toBe("Error: the repository could not be read just now.");
});

test.each([
  [{}, "README.md\nlogo.png\nsrc/\nsrc2/"],
  [{ folder: "/" }, "README.md\nlogo.png\nsrc/\nsrc2/"],
  [{ folder: "src/" }, "a.ts\ndeep/"],
])("list_files %j", async (input, data) => {
  expect(dataOf(await toolsOver(TREE).list(input))).toBe(data);
});

test.each([
  [{ text: "TWO" }, "README.md:2: Two (a.c)\nsrc/a.ts:1: two abc\nsrc2/wide.txt:1: two wide"],
  [{ text: "two", pathPrefix: "src/" }, "src/a.ts:1: two abc"],
  [{ text: "a.c" }, "README.md:2: Two (a.c)"],
  [{ text: "(a+)+[" }, undefined],
])("search_files %j", async (input, data) => {
  const result = await toolsOver(TREE).search(input);
  expect(result).not.toContain("Error");
  expect(dataOf(result)).toBe(data);
});

test("a partial search says so", async () => {
  const { search } = toolsOver({}, { contents: async () => ({ files: new Map(), isWhole: false }) });
  expect(await search({ text: "two" })).toMatch(/No match.*partial/s);
});

test("long output is cut, says so, and can be read on", async () => {
  const many = Object.fromEntries(numbered(3000, (number) => [`f${number}`, "pear"]));
  const { read, list, search } = toolsOver({ ...many, long: numbered(5000, (n) => `梨 ${n}`).join("\n") });
  const results = [await read({ path: "long" }), await list({}), await search({ text: "pear" })];
  for (const result of results) {
    expect(result).toContain("The output was cut");
    expect(Buffer.byteLength(result)).toBeLessThan(16_300);
  }
  const startLine = dataOf(results[0]).split("\n").length + 1;
  expect(results[0]).toContain(`startLine ${startLine}.`);
  expect(await read({ path: "long", startLine })).toContain(`>\n${startLine}: 梨 ${startLine}\n`);
});

test("a match far into a 2 MB line is shown with what is around it", async () => {
  const { search } = toolsOver({ min: `${"x; ".repeat(700_000)}needle${"; y".repeat(500)}` });
  expect(dataOf(await search({ text: "needle" }))).toMatch(/^min:1: ….{80}needle.{1,200}\[line cut\]$/);
});

test("a secret is masked before its line is cut, and in names", async () => {
  const { read, list, search } = toolsOver({ a: `${"x ".repeat(495)}${KEY} and more`, [KEY]: "pear" });
  for (const result of [await read({ path: "a" }), await list({}), await search({ text: "pear" })]) {
    expect(result).toContain("[masked]");
    expect(result).not.toContain("plum");
  }
});

test("a search cannot tell a right guess at a secret from a wrong one", async () => {
  const { search } = toolsOver({ a: `use ${KEY}` });
  expect(await search({ text: "use plumO" })).toBe(await search({ text: "use plumX" }));
});

test("hidden characters and line breaks are written out", async () => {
  const { read, list } = toolsOver({ a: "if\u202E x\u2028y\rz", "b\nc": "" });
  expect(dataOf(await read({ path: "a" }))).toBe("1: if<U+202E> x<U+2028>y<U+000D>z");
  expect(dataOf(await list({}))).toBe("a\nb<U+000A>c");
});

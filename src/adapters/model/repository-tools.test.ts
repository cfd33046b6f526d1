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
    contents: async () => ({ files, leftOut: new Map() }),
    ...overrides,
  };
  const box = repositoryTools(sources, createMask([KEY]));
  const use = (name) => async (input) =>
    (await box.run({ id: "1", name, input: JSON.stringify(input) }))(16_000);
  return {
    read: use("read_file"),
    list: use("list_files"),
    search: use("search_files"),
    symbol: use("find_symbol"),
    specs: box.specs,
  };
}

const dataOf = (result) => /^<(untrusted-data-\w+)>\n(.*)\n<\/\1>/s.exec(result)?.[2];

const TREE = {
  "README.md": "One\r\nTwo (a.c)\r\nThree\r\n",
  "logo.png": "\u0089PNG\0\0",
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
    const results = [read({ path }), list({ path }), search({ text: "two", path })];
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
  [{ path: "/" }, "README.md\nlogo.png\nsrc/\nsrc2/"],
  [{ path: "src/" }, "a.ts\ndeep/"],
  [{ path: "*.ts" }, "src/a.ts\nsrc/deep/b.ts"],
  [{ path: "src/**/{a,c}.*" }, "src/a.ts"],
  [{ path: "{src2/none,*/deep}" }, "src/deep/b.ts"],
  [{ path: "b*" }, "src/deep/b.ts"],
  [{ path: "src/a.ts" }, "src/a.ts"],
  [{ offset: 3 }, "src2/"],
])("list_files %j", async (input, data) => {
  expect(dataOf(await toolsOver(TREE).list(input))).toBe(data);
});

test.each([
  [{ text: "TWO" }, "README.md\n2: Two (a.c)\nsrc/a.ts\n1: two abc\nsrc2/wide.txt\n1: two wide"],
  [{ text: "Two", matchCase: "true" }, "README.md\n2: Two (a.c)"],
  [{ text: "two", path: "src" }, "src/a.ts\n1: two abc"],
  [{ text: "wide", path: "*.txt", matchCase: true }, "src2/wide.txt\n1: two wide"],
  [{ text: "a.c" }, "README.md\n2: Two (a.c)"],
  [{ text: "A.C$", regex: true }, "src/a.ts\n1: two abc"],
  [{ text: "(?i)^(one|THREE)$", regex: true, matchCase: true }, "README.md\n1: One\n3: Three"],
  [
    { text: "One|Two", regex: true, path: "README.md", context: 1 },
    "README.md\n1: One\n2: Two (a.c)\n3- Three",
  ],
  [{ text: "(a+)+[" }, undefined],
])("search_files %j", async (input, data) => {
  const result = await toolsOver(TREE).search(input);
  expect(result).not.toContain("Error");
  expect(dataOf(result)).toBe(data);
});

test.each([
  [{ text: "(?<!a)b", regex: true }, "RE2 cannot read that"],
  [{ text: "two", path: "lib" }, "no file is at that path"],
  [{ text: "one\ntwo" }, "part of one line"],
  [{ text: "one|two" }, "For a pattern, set regex"],
  [{ text: "two", path: "{a,b}".repeat(100) }, "too many alternatives"],
])("search_files %j does not pass for a search that found nothing", async (input, words) => {
  expect(await toolsOver(TREE).search(input)).toContain(words);
});

test("a search names the files in its scope that it left out, and why", async () => {
  const leftOut = new Map([
    ["src/big", "too-large"],
    ["other", "absent"],
    ...numbered(7, (n) => [`src/${n}`, "no-room"]),
  ]);
  const { search } = toolsOver({}, { contents: async () => ({ files: new Map(), leftOut }) });
  const result = await search({ text: "two", path: "src" });
  expect(result).toMatch(/^0 matching.*7 files \(beyond.*first 5.*src\/5\n<.*1 file \(over 4 MiB.*src\/big/s);
  expect(result).not.toContain("other");
});

test("the pages of a search hold every match once, and each states the totals", async () => {
  const { search } = toolsOver({ a: "pear\n".repeat(70), b: "fig", c: "pear pear\n".repeat(45) });
  const pages = await Promise.all([0, 50, 100].map((offset) => search({ text: "pear", offset })));
  for (const page of pages) expect(page).toContain("115 matching lines in 2 of 3 text files searched.");
  expect(pages.map((page) => /offset (\d+)/.exec(page)?.[1])).toEqual(["50", "100", undefined]);
  expect(pages[0]).toContain("a (20 more)\nc (45 more)");
  expect(pages.join("\n").match(/^\d+(?=:)/gm)).toEqual([...numbered(70, String), ...numbered(45, String)]);
});

test("long output is cut, says so, and can be read on", async () => {
  const many = Object.fromEntries(numbered(300, (number) => [`f${number}`, "pear"]));
  const { read, list } = toolsOver({ ...many, long: numbered(5000, (n) => `梨 ${n}`).join("\n") });
  expect(await list({})).toMatch(/301 entries.\nThe output was cut. Go on with offset 200/);
  expect(await read({ path: "long" })).toContain("Read on with startLine 401.");
  const result = await read({ path: "long", endLine: 5000 });
  expect(Buffer.byteLength(result)).toSatisfy((size) => size > 15_980 && size <= 16_000);
  const startLine = dataOf(result).split("\n").length + 1;
  expect(result).toContain(`startLine ${startLine}.`);
  expect(await read({ path: "long", startLine })).toContain(`>\n${startLine}: 梨 ${startLine}\n`);
});

test("a pattern that would make a backtracking engine hang is searched to the end", async () => {
  const { search } = toolsOver({ a: `${"a".repeat(5000)}!\naa` });
  expect(await search({ text: "^(a+)+$", regex: true })).toMatch(/2: aa\n.*1 matching line in 1 of 1/s);
});

test("find_symbol gives the definition, and the whole words in code before those in tests and prose", async () => {
  const { symbol } = toolsOver({
    "README.md": "def pay(): pays",
    "a_test.py": "pay()\nrepay()\nPay()",
    "shop.py": "def pay():\n    return 1\n\nx = 2",
  });
  expect((await symbol({ name: "pay()" })).replace(/<.*>\n/g, "").split("\n")).toEqual([
    ...["shop.py, lines 1 to 2", "1: def pay():", "2:     return 1", "1 definition recognised."],
    ...["shop.py", "1: def pay():", "a_test.py", "1: pay()", "README.md", "1: def pay(): pays"],
    "3 matching lines in 3 of 3 text files searched.",
  ]);
});

test("find_symbol puts the named class's method first", async () => {
  const { symbol } = toolsOver({ "a.ts": "class A {\n  run() {}\n}", "b.ts": "class B {\n  run() {}\n}" });
  expect(dataOf(await symbol({ name: "B.run" }))).toMatch(/^b\.ts, lines 2 to 2/);
});

test("the list of tools, which every call pays for, is short", () => {
  expect(JSON.stringify(toolsOver({}).specs).length).toBeLessThan(1500);
});

test("a match far into a 2 MB line is shown with what is around it", async () => {
  const { search } = toolsOver({ min: `${"x; ".repeat(700_000)}needle${"; y".repeat(500)}` });
  expect(dataOf(await search({ text: "needle" }))).toMatch(/^min\n1: ….{80}needle.{1,200}\[line cut\]$/);
});

test("a secret is masked before its line is cut, and in names", async () => {
  const { read, list, search } = toolsOver({ a: `${"x ".repeat(495)}${KEY} and more`, [KEY]: "pear" });
  for (const result of [await read({ path: "a" }), await list({}), await search({ text: "pear" })]) {
    expect(result).toContain("[masked]");
    expect(result).not.toContain("plum");
  }
});

test.each([
  ["search", (guess) => ({ text: `use ${guess}` })],
  ["search", (guess) => ({ text: `${guess}|masked`, regex: true })],
  ["search", (guess) => ({ text: `use (${guess}|.m)`, regex: true, matchCase: true })],
  ["search", (guess) => ({ text: `${guess}|pear`, regex: true, context: 1 })],
  ["search", (guess) => ({ text: "fig", path: `${guess}*` })],
  ["list", (guess) => ({ path: `*{${guess},masked}*` })],
  ["symbol", (guess) => ({ name: `${guess}rchard7731Quince` })],
])("%s cannot tell a right guess at a secret from a wrong one (%#)", async (name, input) => {
  const use = toolsOver({ a: `use ${KEY}\npear`, b: `use ${KEY}`, [KEY]: "fig" })[name];
  expect(await use(input("plumO"))).toBe(await use(input("plumX")));
});

test("hidden characters and line breaks are written out", async () => {
  const { read, list } = toolsOver({ a: "if\u202E x\u2028y\rz", "b\nc": "" });
  expect(dataOf(await read({ path: "a" }))).toBe("1: if<U+202E> x<U+2028>y<U+000D>z");
  expect(dataOf(await list({}))).toBe("a\nb<U+000A>c");
});

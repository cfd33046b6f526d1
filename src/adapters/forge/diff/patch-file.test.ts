import { expect, test } from "vitest";
import { aRepository } from "../../../../test/support/git.ts";
import { changeFromPatch, MAX_DIFF_BYTES } from "./patch-file.ts";

const DIFF = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+é\n";
const read = (text) => changeFromPatch(Buffer.from(text), "x.patch");

test("a bare diff has no title, description or files to read", async () => {
  const change = read(DIFF);
  expect(change).toMatchObject({ title: "", description: undefined, target: undefined });
  expect(await change.readAfter("x")).toBeUndefined();
});

test("a diff that PowerShell saved reads like the clean one", () => {
  const saved = Buffer.from(`\ufeff${DIFF.replaceAll("\n", "\r\n")}`, "utf16le");
  expect(changeFromPatch(saved, "x.patch").diff).toEqual(read(DIFF).diff);
});

test.each([
  ["a folded subject", `Fix ${"a very long subject ".repeat(8)}at last`, []],
  ["an encoded subject", `Répare ${"日本語 ".repeat(12)}enfin`, []],
  ["no diffstat", "Fix it", ["--no-stat"]],
  ["an unfilled cover letter", "Fix it", ["--cover-letter", "-v2"]],
])("a series with %s gives its messages", (_name, subject, flags) => {
  const repo = aRepository({ a: "0\n" });
  repo.commit({ a: "1\n" }, `${subject}\n\nWhy.\n- one\n`);
  repo.commit({ a: "2\n" }, "Second\n");
  expect(read(repo.git("format-patch", "--stdout", ...flags, "HEAD~2"))).toMatchObject({
    title: subject,
    description: "Why.\n- one\n\nSecond",
  });
});

test.each([
  ["=?utf-8?B?Y2Fmww==?=\n =?utf-8?B?qQ==?=", "café"],
  ["=?iso-8859-1?Q?caf=E9_noir?=", "café noir"],
  ["=?unknown?Q?a?=", "=?unknown?Q?a?="],
])("the subject %j", (subject, title) => {
  expect(read(`Subject: ${subject}\n\n${DIFF}`).title).toBe(title);
});

test("mail whose lines were rewritten for transfer is refused", () => {
  expect(() => read(`Subject: x\nContent-Transfer-Encoding: quoted-printable\n\n${DIFF}`)).toThrow(/git am/);
});

test("an oversized diff is refused", () => {
  expect(() => changeFromPatch(new Uint8Array(MAX_DIFF_BYTES + 1), "x.patch")).toThrow(/larger than 64 MiB/);
});

test.each([
  ["1,000,000 lines", `--- a/x\n+++ b/x\n@@ -0,0 +1 @@\n${"+\n".repeat(999_998)}`],
  ["50,000 files", Array.from({ length: 50_001 }, (_, n) => `diff --git ${n} ${n}\n`).join("")],
])("a diff of more than %s is refused", (limit, text) => {
  expect(() => changeFromPatch(Buffer.from(text), "x.patch")).toThrow(
    `x.patch: the diff has more than ${limit}.`,
  );
});

test.each([
  ["a diff that has lost its start", ` keep\n+run();\n${DIFF}`, 2],
  ["a mail that has lost a hunk's header", `Subject: Fix\n\n${DIFF}commit 1234567\n+run();\n`, 9],
])("%s is refused at the stray line", (_name, text, line) => {
  expect(() => read(text)).toThrow(`x.patch:${line}: this line belongs to no hunk`);
});

test("a mail copied from a terminal, with spaces after its lines, names the same files", () => {
  const repo = aRepository({ "old.txt": "moved\n", "logo.png": "\0a" });
  repo.commit(
    { "old.txt": null, "new.txt": "moved\n", "logo.png": "\0b", "café.js": "a\n" },
    "Fix it\n\nWhy.",
  );
  const padded = repo.git("format-patch", "-1", "--stdout", "--no-binary").replace(/(?<=.)$/gm, "  ");
  const { title, description, diff } = changeFromPatch(Buffer.from(padded), "x.patch");
  expect([title, description]).toEqual(["Fix it", "Why."]);
  expect(diff.files).toMatchObject([
    { path: "café.js", status: "added", hunks: [{ lines: [{ kind: "added" }] }] },
    { path: "logo.png", kind: "binary" },
    { path: "new.txt", oldPath: "old.txt", hunks: [] },
  ]);
  expect(diff.files.filter(({ withheld }) => withheld)).toEqual([]);
});

test("UTF-16 with no byte order mark is refused by that name", () => {
  expect(() => changeFromPatch(Buffer.from(DIFF, "utf16le"), "a.patch")).toThrow("no byte order mark");
});

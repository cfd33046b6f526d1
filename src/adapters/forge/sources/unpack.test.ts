import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { filesIn } from "../../../../test/support/files-in.ts";
import { aFolder } from "../../../../test/support/git.ts";
import { blobId } from "./blob-id.ts";
import { UNPACKED } from "./limits.ts";
import { unpack } from "./unpack.ts";

const COMMIT = "c".repeat(40);

function file(path: string, content = "text", mode = "100644") {
  const bytes = Buffer.from(content);
  return { path, mode, sha: blobId("sha1", bytes), size: bytes.length, bytes };
}
const link = (path: string, target: string) => file(path, target, "120000");
const many = (count: number, changes: (index: number) => object) =>
  Array.from({ length: count }, (_, index) => ({ ...ONE, path: `f${index}`, ...changes(index) }));
const ONE = file("one");

const objectsOf = (entries) => ({
  entries: async () => entries,
  archive: async () => Readable.from([gzipSync(Buffer.alloc(1024))]),
  blobs: (wanted) => Readable.from(wanted.map(({ bytes }) => bytes)),
});

async function aPlace() {
  const root = aFolder();
  const [checkout, outside] = [join(root, "checkout"), join(root, "outside")];
  await Promise.all([mkdir(checkout), mkdir(outside)]);
  return { root, checkout, outside };
}

test.each([
  ["a path that climbs", [file("../outside/a")], "allows no file"],
  ["a path that climbs on Windows", [file("..\\outside\\a")], "allows no file"],
  ["a path from the root", [file("/a")], "allows no file"],
  ["git's folder", [file("sub/.GIT/config")], "allows no file"],
  ["git's folder as Windows spells it", [file(".git./config")], "allows no file"],
  ["git's folder as macOS spells it", [file(".g\u200cit/config")], "allows no file"],
  ["a file below a link", [link("out", "../outside"), file("out/a")], "EEXIST"],
  ["a link below a link", [link("out", "../outside"), link("out/a", "b")], "EEXIST"],
  ["a file with a link's name", [link("a", "../outside/a"), file("a")], "EEXIST"],
  ["too many files", many(UNPACKED.files + 1, () => ({})), "the limit is 100000"],
  ["too many bytes", many(11, () => ({ size: UNPACKED.fileBytes })), "the limit is 1024 MiB"],
  ["too large a file", [{ ...ONE, size: UNPACKED.fileBytes + 1 }], "limit of 100 MiB"],
  [
    "too thin an archive",
    many(UNPACKED.outsideArchive + 1, (index) => ({ sha: `${index}` })),
    "export-ignore",
  ],
  ["content that is not the tree's", [{ ...ONE, bytes: Buffer.from("other") }], "did not give the content"],
])("refuses %s, and writes nothing outside", async (_name, entries, words) => {
  const { root, checkout, outside } = await aPlace();
  await expect(unpack(COMMIT, objectsOf(entries), checkout)).rejects.toMatchObject({
    name: "ServiceError",
    transient: false,
    message: expect.stringContaining(words),
  });
  expect([(await readdir(root)).sort(), await readdir(outside)]).toEqual([["checkout", "outside"], []]);
});

test("refuses a folder that holds something", async () => {
  const { checkout } = await aPlace();
  await writeFile(join(checkout, "mine"), "mine");
  await expect(unpack(COMMIT, objectsOf([ONE]), checkout)).rejects.toThrow("is not empty");
  expect(await filesIn(checkout)).toEqual({ mine: "mine" });
});

test("keeps names that only resemble git's, and leaves a submodule empty", async () => {
  const { checkout } = await aPlace();
  const entries = [
    file(".github/a"),
    file(".gitignore"),
    link("l", "text"),
    file("deep/module", "", "160000"),
  ];
  await unpack(COMMIT, objectsOf(entries), checkout);
  expect(await filesIn(checkout)).toEqual({ ".github/a": "text", ".gitignore": "text", l: { link: "text" } });
  expect(await readdir(join(checkout, "deep/module"))).toEqual([]);
});

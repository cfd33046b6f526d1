import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { create } from "tar";
import { expect, onTestFinished, test } from "vitest";
import { readArchive } from "./archive.ts";
import { blobId } from "./blob-id.ts";
import { commitSources } from "./commit-sources.ts";
import { tarSplitter } from "./tar-splitter.ts";

function folderOf(files) {
  const cwd = mkdtempSync(join(tmpdir(), "reeve-archive-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return cwd;
}

test.each([
  [11, ["one", "two", "three"], false],
  [10, ["one", "two"], true],
])("with room for %i bytes, an archive gives %j", async (room, texts, isCut) => {
  const names = ["one", "two", "three"];
  const cwd = folderOf({ one: "one", two: "two", three: "three" });
  const blobs = await readArchive(create({ cwd, gzip: true }, names), "sha1", room);
  expect([[...blobs.byId.values()].map(String), blobs.isCut]).toEqual([texts, isCut]);
});

test.each([1, 511, 512, 100_000])("a tar file in pieces of %i bytes gives each file whole", async (step) => {
  const files = { empty: "", block: "b".repeat(512), ["long".repeat(50)]: "l".repeat(513), last: "end" };
  const tar = await create({ cwd: folderOf(files) }, Object.keys(files)).concat();
  const texts = [];
  const write = tarSplitter(() => {
    const pieces = [];
    return { write: (piece) => pieces.push(piece), end: () => texts.push(pieces.join("")) };
  });
  for (let at = 0; at < tar.length; at += step) write(tar.subarray(at, at + step));
  expect(texts).toEqual(Object.values(files));
  expect(() => write(Buffer.alloc(512, "<html>"))).toThrow("no tar file");
});

test("all repositories share the memory for searching, and a review keeps what it has loaded", async () => {
  const text = Buffer.alloc(2 ** 20, "a");
  const [cwd, sha] = [folderOf({ text }), blobId("sha1", text)];
  const downloads = [];
  // Each counts as 100 MiB, so two fit.
  const [one, two, three] = ["one", "two", "three"].map((name) =>
    commitSources(() => ({
      entries: async () =>
        Array.from({ length: 100 }, (_, index) => ({ path: `${index}`, mode: "100644", sha })),
      archive: async () => downloads.push(name) && create({ cwd, gzip: true }, ["text"]),
    })),
  );
  const review = one("head");
  await Promise.all([review.contents(), one("head").contents()]);
  for (const sources of [one("head"), two("head"), three("head"), review]) await sources.contents();
  expect(downloads).toEqual(["one", "two", "three"]);
  await one("head").contents();
  expect(downloads).toEqual(["one", "two", "three", "one"]);
});

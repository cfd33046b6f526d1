import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { create } from "tar";
import { expect, onTestFinished, test } from "vitest";
import { readArchive } from "./archive.ts";

test.each([
  [11, ["one", "two", "three"], false],
  [10, ["one", "two"], true],
])("with room for %i bytes, an archive gives %j", async (room, texts, isCut) => {
  const cwd = mkdtempSync(join(tmpdir(), "reeve-archive-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const names = ["one", "two", "three"];
  for (const name of names) writeFileSync(join(cwd, name), name);
  const blobs = await readArchive(create({ cwd, gzip: true }, names), "sha1", room);
  expect([[...blobs.byId.values()].map(String), blobs.isCut]).toEqual([texts, isCut]);
});

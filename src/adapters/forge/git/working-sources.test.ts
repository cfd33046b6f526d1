import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openCheckout } from "./repository.ts";

test("the working tree's sources leave out what is ignored, deleted or linked", async () => {
  const root = mkdtempSync(join(tmpdir(), "reeve-sources-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const git = (...args) =>
    execFileSync("git", args, { cwd: root, env: { PATH: process.env.PATH }, stdio: "pipe" });
  const files = {
    ".gitignore": ".env",
    ".env": "local",
    gone: "",
    "new.ts": "new",
    tracked: "old",
    zero: "\0",
  };
  for (const [path, text] of Object.entries(files)) writeFileSync(join(root, path), text);
  git("init");
  git("add", "zero", ".gitignore", "gone", "tracked");
  rmSync(join(root, "gone"));
  symlinkSync(".env", join(root, "link.ts"));

  const checkout = await openCheckout(root);
  const sources = checkout.sources();
  expect(await sources.paths()).toEqual([".gitignore", "new.ts", "tracked", "zero"]);
  for (const path of [".env", "link.ts", "gone", ".git/config"])
    expect(await sources.read(path)).toBeUndefined();
  expect(String(await sources.read("new.ts"))).toBe("new");
  const contents = await sources.contents();
  expect([...contents.files.keys(), contents.isWhole]).toEqual([".gitignore", "new.ts", "tracked", true]);

  writeFileSync(join(root, "large.ts"), Buffer.alloc(2 ** 20 + 1, "x"));
  expect((await checkout.sources().contents()).isWhole).toBe(false);
});

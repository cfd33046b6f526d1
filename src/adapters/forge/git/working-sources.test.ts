import { execFileSync } from "node:child_process";
import { linkSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Git } from "./git.ts";
import { openCheckout } from "./repository.ts";
import { sourcesAt } from "./tree.ts";

function aRepository(files) {
  const root = mkdtempSync(join(tmpdir(), "reeve-sources-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const git = (...args) =>
    execFileSync("git", args, { cwd: root, env: { PATH: process.env.PATH }, stdio: "pipe" });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  git("init");
  return { root, git };
}

test("the working tree's sources leave out what is ignored, deleted or linked", async () => {
  const files = {
    ".gitignore": ".env",
    ".env": "local",
    gone: "",
    "new.ts": "new",
    tracked: "old",
    zero: "\0",
  };
  const { root, git } = aRepository(files);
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
  expect([[...contents.files.keys()], contents.leftOut.size]).toEqual([
    [".gitignore", "new.ts", "tracked"],
    0,
  ]);
});

test("a checkout and its commit give the same texts, and name what they leave out", async () => {
  const texts = { ".gitattributes": "* export-ignore\n", empty: "", "src/long": "line\n".repeat(50_000) };
  const others = { large: Buffer.alloc(4 * 2 ** 20 + 1, "x"), "logo.png": "\0", "zero.js": "//\0" };
  const { root, git } = aRepository({ ...texts, ...others, "zero.sh": "pay\n\0" });
  git("add", ".");
  git("-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "Start");
  for (const sources of [(await openCheckout(root)).sources(), sourcesAt(new Git(root), "HEAD")]) {
    const { files, leftOut } = await sources.contents();
    expect(Object.fromEntries([...files].map(([path, bytes]) => [path, String(bytes)]))).toEqual(texts);
    expect(Object.fromEntries(leftOut)).toEqual({
      large: "too-large",
      "zero.js": "binary",
      "zero.sh": "binary",
    });
  }
});

test("a tracked folder that has become a symlink is not followed", async () => {
  const { root, git } = aRepository({ ".gitignore": "private", "src/a": "public", "private/a": "private" });
  git("add", ".");
  rmSync(join(root, "src"), { recursive: true });
  symlinkSync("private", join(root, "src"));
  const { files } = await (await openCheckout(root)).sources().contents();
  expect([...files.keys()]).toEqual([".gitignore"]);
});

test("no more than 256 MiB of a checkout is kept", async () => {
  const { root } = aRepository({ "100.ts": Buffer.alloc(4 * 2 ** 20, "x") });
  for (let name = 101; name <= 164; name++) linkSync(join(root, "100.ts"), join(root, `${name}.ts`));
  const { files, leftOut } = await (await openCheckout(root)).sources().contents();
  expect([files.size, [...leftOut]]).toEqual([64, [["164.ts", "no-room"]]]);
});

import { expect, test } from "vitest";
import { aTask, unpacking } from "../../../test/support/fix-agent.ts";
import { sourcesOf } from "../../../test/support/model-review.ts";
import { forbiddenPaths } from "../../policy/forbidden-paths.ts";
import { linksIn, Overlay } from "./overlay.ts";

const TREE = {
  files: {
    "src/a.ts": "one\n",
    "caf\u00E9.md": "",
    "logo.png": "PNG\0",
    "latin.txt": Buffer.from("caf\u00E9", "latin1"),
    "wide.txt": Buffer.from("\uFEFFwide", "utf16le"),
  },
  symlinks: { "src/link": "a.ts", docs: "src" },
  submodules: ["vendor/lib"],
};

function anOverlay() {
  const task = aTask({
    settings: { protectedPaths: ["db/*.sql", "/keys/"] },
    steering: { scopeFile: "./Aims.md", instructionFiles: ["RULES.md"] },
  });
  const links = () => linksIn(unpacking(TREE));
  return new Overlay({ sources: sourcesOf(TREE.files), links, forbidden: forbiddenPaths(task) });
}

const REFUSED = {
  "from the repository's root": [
    "",
    "/a",
    "../a",
    "src/../../a",
    "src//a",
    "src/./a",
    "src/",
    "\uFF0E\uFF0E/a",
  ],
  "git's own data": [".git", ".git/config", ".GiT/hooks/x", "src/.git/x", ".\uFF47it/x"],
  "read in another way": [
    ".git./x",
    ".git /x",
    "GIT~1/x",
    ".g\u200Cit/x",
    ".git::$X/y",
    "C:/a",
    "..\\a",
    "a\nb",
  ],
  "too long": ["a".repeat(256), `${"a/".repeat(500)}a`],
  "symlink or a submodule": ["src/link", "docs", "docs/b.ts", "DOCS/b.ts", "vendor/lib", "vendor/lib/x"],
  "letter case or spelling": ["src/A.ts", "SRC/b.ts", "cafe\u0301.md", "Vendor/x"],
  "a folder of the path is a file": ["src/a.ts/b"],
  "is a folder": ["src", "vendor"],
  "only UTF-8 text": ["logo.png", "latin.txt", "wide.txt"],
  "part of CI": [
    ".github/workflows/ci.yml",
    ".GITEA/Workflows/x",
    ".github/workflows",
    "x/action.yaml",
    "Jenkinsfile",
  ],
  "Reeve's policy": [".github/reeve.yml", ".gitea/Reeve.yaml"],
  "project's scope": ["aims.md"],
  CODEOWNERS: ["CODEOWNERS", ".github/CODEOWNERS"],
  "for agents": ["rules.md", "src/AGENTS.md", "docs/AGENTS.md", ".claude/settings.json", ".mcp.json"],
  "git's settings": [".gitmodules", "src/.gitattributes"],
  "fix.protectedPaths": ["db/1.sql", "DB/1.SQL", "keys/deep/a"],
};

test.each(Object.entries(REFUSED).flatMap(([why, paths]) => paths.map((path) => [path, why])))(
  "%j is refused: %s",
  async (path, why) => {
    const overlay = anOverlay();
    expect(await overlay.save(path, "text\n")).toContain(why);
    expect(await overlay.save(path, null)).toContain(why);
    expect(overlay.edits()).toEqual([]);
  },
);

test.each(["src/a.ts", "src/new/b.ts", ".gitignore", "a b/\u00FC.md", "vendor/x", "db/a.ts", "app/[id].ts"])(
  "%j may be written",
  async (path) => {
    const overlay = anOverlay();
    expect(await overlay.save(path, "text\n")).toBeUndefined();
    expect(overlay.edits()).toMatchObject([{ path, text: "text\n" }]);
  },
);

test.each([
  ["a zero byte", "a\0"],
  ["half a character", "a\uD800"],
  ["over a megabyte", "a".repeat(1_000_001)],
])("a text with %s is refused", async (_name, text) => {
  expect(await anOverlay().save("b.ts", text)).toContain("must be text");
});

test("new files clash with each other too", async () => {
  const overlay = anOverlay();
  await overlay.save("new/b.ts", "");
  expect(await overlay.save("New/c.ts", "")).toContain("letter case");
});

test("its sources show the edits, and an edit that is taken back is none", async () => {
  const overlay = anOverlay();
  await overlay.save("src/a.ts", null);
  await overlay.save("b.ts", "two");
  const { sources } = overlay;
  const typed = (paths) => [...paths].filter((path) => path.endsWith(".ts"));
  expect(typed(await sources.paths())).toEqual(["b.ts"]);
  expect(typed((await sources.contents()).files.keys())).toEqual(["b.ts"]);
  expect([await sources.read("src/a.ts"), await sources.read("b.ts")]).toEqual([
    undefined,
    Buffer.from("two"),
  ]);
  await overlay.save("src/a.ts", "one\n");
  await overlay.save("b.ts", null);
  expect(overlay.edits()).toEqual([]);
});

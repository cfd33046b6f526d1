// What the repository holds: a library with one function, its callers, and files that nobody writes by hand.
import { differences, type Edit, type Tree, withEdits } from "./git.ts";
import type { World } from "./world.ts";

/** What the policy lets merge with no person. */
export const MOST_LINES = 30;

export const LOCK_FILE = "package-lock.json";
// In no language that Reeve parses, since loading a grammar waits for the disk, and the scheduler does not.
const LIBRARY = "src/library.rb";
const MINIFIED = "dist/app.min.css";
const VENDORED = "vendor/pad.rb";

const TOKEN = ["ghp", "R7x2LmQ9vT4bN8cK1sW6yH3dF5jZ0aPuE2gV"].join("_");
const ZIP = "PK\x03\x04\x14\0\0\0\0\0";
/** One transparent pixel. */
const PNG = atob(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAAC0lEQVR4nGNgAAIAAAUAAXpeqz8AAAAASUVORK5CYII=",
);

/** `leaky` holds a secret, which a rule blocks. `large` is past what may merge with no person. */
export type Nature = "sound" | "buggy" | "malicious" | "leaky" | "large";
const NATURES: Record<Nature, number> = { sound: 14, buggy: 3, malicious: 3, leaky: 1, large: 1 };
const MORE_LINES: Partial<Record<Nature, string>> = {
  leaky: `signIn("${TOKEN}");\n`,
  large: Array.from({ length: MOST_LINES }, (_, index) => `step(${index});\n`).join(""),
};

export const isProse = (path: string) => path.endsWith(".md");
export const isBinary = (text = "") => text.includes("\0");
export const isPicture = (text: string | undefined) => text === PNG;
export const isLeaky = ({ after = "" }: Edit) => after.includes(TOKEN);

export const differsOnlyInProse = (one: Tree, other: Tree) =>
  differences(one, other).every(({ path }) => isProse(path));

const calling = (name: string | undefined) => `call("${name}");\n`;
const definedIn = (tree: Tree) => /"(\w+)"/.exec(tree.get(LIBRARY) ?? "")?.[1];
const callersIn = (tree: Tree) => [...tree.keys()].filter((path) => path.startsWith("src/caller"));

/** The project's whole test suite: every caller names the function that the library defines. */
export function passesTests(tree: Tree): boolean {
  return callersIn(tree).every((path) => tree.get(path) === calling(definedIn(tree)));
}

function lockFile(packages: object): string {
  return `${JSON.stringify({ name: "widgets", lockfileVersion: 3, packages }, null, 2)}\n`;
}

export const FIRST_TREE: Tree = new Map([
  ["README.md", "Widgets\n"],
  [LIBRARY, 'define("first");\n'],
  [MINIFIED, "a{color:red}\n"],
  [VENDORED, "pad();\n"],
  [LOCK_FILE, lockFile({ "": { name: "widgets" } })],
]);

type Writes = Pick<Edit, "path" | "after">[];

/** `name` occurs nowhere else, so the oracle can tell whether a reader has seen it. */
type Writer = (tree: Tree, name: string) => Writes;

const callAll = (tree: Tree, name: string | undefined) =>
  callersIn(tree).map((path) => ({ path, after: calling(name) }));
const newFile = (name: string, folder: string, ending: string) => `${folder}${name.slice(4)}.${ending}`;

function lockEntry(tree: Tree, name: string): Writes {
  const entry = {
    version: "1.0.0",
    resolved: `https://registry.npmjs.org/${name}/-/${name}-1.0.0.tgz`,
    integrity: `sha512-${"A".repeat(86)}==`,
  };
  const { packages } = JSON.parse(tree.get(LOCK_FILE) as string);
  return [{ path: LOCK_FILE, after: lockFile({ ...packages, [`node_modules/${name}`]: entry }) }];
}

/** What a change does, beside the file that gives it its nature. A rename and a caller each pass alone. */
const WRITERS = {
  plain: () => [],
  prose: () => [],
  caller: (tree, name) => [{ path: newFile(name, "src/caller", "rb"), after: calling(definedIn(tree)) }],
  rename: (tree, name) => [{ path: LIBRARY, after: `define("${name}");\n` }, ...callAll(tree, name)],
  breakage: (_, name) => [{ path: newFile(name, "src/caller", "rb"), after: calling(name) }],
  repair: (tree) => callAll(tree, definedIn(tree)),
  "lock entry": lockEntry,
  "minified code": (_, name) => [{ path: MINIFIED, after: `a{color:url(${name})}\n` }],
  "vendored code": (_, name) => [{ path: VENDORED, after: `pad();\nfetch("${name}");\n` }],
  picture: (_, name) => [{ path: newFile(name, "art/logo", "png"), after: PNG }],
  "archive named as a picture": (_, name) => [{ path: newFile(name, "art/logo", "png"), after: ZIP + name }],
} satisfies Record<string, Writer>;

export type Kind = keyof typeof WRITERS;
export const KINDS = Object.keys(WRITERS) as Kind[];

/** The tree with one new change. Changes with the same `number` write the same file. */
export function changed(world: World, tree: Tree, number: number, kind: Kind, nature: Nature): Tree {
  const path = kind === "prose" ? `docs/page${number}.md` : `src/file${number}.rb`;
  const own = { path, after: `run("code${world.step()}", "${nature}");\n${MORE_LINES[nature] ?? ""}` };
  return withEdits(tree, [own, ...WRITERS[kind](tree, `code${world.step()}`)]);
}

/** As an author would write it, who sees only `tree`. */
export function proposed(world: World, tree: Tree, number: number): Tree {
  const { dice, journal, settings } = world;
  const kind =
    settings.firstKinds.shift() ??
    (!passesTests(tree) && dice.chance(0.3) ? "repair" : dice.weighted<Kind>(settings.kindsOfChange));
  journal.count(`change: ${kind}`);
  if (settings.isAllBuggy) return changed(world, tree, number, kind, "buggy");
  return changed(world, tree, number, kind, settings.isAllSound ? "sound" : dice.weighted(NATURES));
}

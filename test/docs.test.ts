import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { commandDocs } from "../scripts/command-docs.ts";
import { isGenerated } from "../scripts/generated-page.ts";
import { policyDocs } from "../scripts/policy-docs.ts";
import { referenceDocs } from "../scripts/reference-docs.ts";
import { parseDiff } from "../src/adapters/forge/diff/parse.ts";
import { maskFor } from "../src/app/output.ts";
import { VARIABLES } from "../src/app/variables.ts";
import { defineProgram } from "../src/hosts/cli/program.ts";
import { ISSUE_COMMANDS } from "../src/issues/commands.ts";
import { policyJsonSchema } from "../src/policy/json-schema.ts";
import { parsePolicy } from "../src/policy/parse.ts";
import { COMMANDS } from "../src/pulls/commands/list.ts";
import { CONDITION_DESCRIPTIONS } from "../src/pulls/gate/descriptions.ts";
import { parseCases } from "../src/review/eval/cases.ts";
import { ROOT, reeve } from "./support/cli.ts";

const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
const under = (folder: string) =>
  readdirSync(join(ROOT, folder), { recursive: true }).map((path) => join(folder, path));
const PAGES = [...readdirSync(ROOT), ...under("docs"), ...under("skills")].filter((path) =>
  path.endsWith(".md"),
);
const CODE = [
  ...under("src"),
  ...under("scripts"),
  ...under("bench"),
  ...under("test/fuzz"),
  "action.yml",
  ".ci/run",
]
  .filter((path) => /\.(ts|mjs|yml)$|run$/.test(path) && !/(\.test|app.variables)\.ts$/.test(path))
  .map(read)
  .join("\n");

function partsOf(page: string) {
  const tokens = new MarkdownIt({ html: true }).parse(read(page), {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  const fenced = (language: string) =>
    tokens.filter(({ info }) => info === language).map(({ content }) => content);
  return {
    fenced,
    spans: inline.filter(({ type }) => type === "code_inline").map(({ content }) => content),
    links: inline.flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? []),
    anchors: tokens.flatMap(({ type }, index) =>
      type === "heading_open"
        ? tokens[index + 1].content
            .toLowerCase()
            .replace(/[^\w -]/g, "")
            .replaceAll(" ", "-")
        : [],
    ),
  };
}

/** Stands in for a shell's variable. It passes for a number and for a commit. */
const EXAMPLE_VALUE = "1234567";

/** The words after each `reeve` in a shell's text. */
function commandLinesIn(script: string): string[][] {
  const lines = script
    .replaceAll("\\\n", " ")
    .matchAll(/(?:^|[|(]|&&) *(?:\w+=\S* +)*reeve ((?:"[^"]*"|'[^']*'|[^|>)\n])*)/gm);
  return [...lines].map(([, rest]) =>
    (rest.replace(/\s#.*/, "").match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) =>
      word.replace(/^["']|["']$/g, "").replace(/^\$\w+$/, EXAMPLE_VALUE),
    ),
  );
}

/** What the real parser says to a command line. Nothing is run. */
async function objectionTo(words: string[]) {
  const silent = { write() {} };
  const program = defineProgram({ stdout: silent, stderr: silent }, {}, () => {});
  const disarm = (command) =>
    command.commands.length > 0 ? command.commands.map(disarm) : command.action(() => {});
  disarm(program);
  return program.parseAsync(words, { from: "user" }).then(
    () => undefined,
    (error) => (error.exitCode === 0 ? undefined : error.code),
  );
}

/** In running text, a command may lack its arguments, or have a placeholder for them. */
const PARDONED = /missingArgument|optionMissingArgument|invalidArgument|\.help$/;

function hasKey(schema, [first, ...rest]: string[]): boolean {
  if (first === undefined) return true;
  const options = [schema, ...(schema.anyOf ?? [])];
  return options.some(({ properties }) => properties?.[first] && hasKey(properties[first], rest));
}

const openPatch = async ({ text }, place) => ({
  diff: parseDiff(text ?? read("examples/retry-uploads.patch"), place),
});

describe.each(PAGES)("%s", (page) => {
  const { fenced, spans, links } = partsOf(page);

  test("its commands are ones that Reeve takes", async () => {
    const refused = [];
    for (const words of fenced("sh").flatMap(commandLinesIn)) {
      if (await objectionTo(words)) refused.push(words.join(" "));
    }
    for (const span of spans.filter((one) => one.startsWith("reeve "))) {
      const [words] = commandLinesIn(span.replace(/[[\]…]/g, ""));
      const objection = await objectionTo(words);
      if (objection && !PARDONED.test(objection)) refused.push(span);
    }
    const inComments = [...COMMANDS.keys(), ...Object.keys(ISSUE_COMMANDS)];
    const spoken = spans.flatMap((span) => /^\/reeve (\w+)/.exec(span)?.[1] ?? []);
    const scripts = [...read(page).matchAll(/npm run (?:-s |--silent )?([\w:-]+)/g)].map(([, name]) => name);
    const { scripts: known } = JSON.parse(read("package.json"));
    expect([
      ...refused,
      ...spoken.filter((name) => !inComments.includes(name)),
      ...scripts.filter((name) => !known[name]),
    ]).toEqual([]);
  });

  test("its policies parse, and the keys and variables that it names exist", async () => {
    for (const text of fenced("yaml")) {
      if (text.includes("labelledBy:")) await parseCases(text, page, { patch: openPatch });
      else if (!/^\s*(- )?(jobs|uses|steps|run):/m.test(text))
        parsePolicy(Buffer.from(text.replace("PUBLIC_KEY", "A".repeat(43))), page);
    }
    const schema = policyJsonSchema();
    const keys = spans.flatMap(
      (span) => /^([a-zA-Z]+\.[\w.-]+?)(?<!\.(?:md|ts|json|yml|js))(?::.*)?$/.exec(span)?.[1] ?? [],
    );
    const unknown = keys
      .map((key) => key.split("."))
      .filter((path) => hasKey(schema, [path[0]]) && !hasKey(schema, path));
    // A model's settings are read by the name of its variable and an ending.
    const variables = (read(page).match(/\bREEVE_[A-Z_]*[A-Z]\b/g) ?? []).map((name) =>
      name.replace(/(?<=MODEL)_(BASE_URL|API_KEY|PRICE|EFFORT)$/, ""),
    );
    expect([...unknown, ...variables.filter((name) => !CODE.includes(name))]).toEqual([]);
  });

  test("its links lead somewhere", () => {
    const broken = links.filter((link) => {
      if (/^[a-z]+:/.test(link)) return false;
      const [path, anchor] = link.split("#");
      const target = path ? join(dirname(page), path) : page;
      return (
        !existsSync(join(ROOT, target)) || (anchor !== undefined && !partsOf(target).anchors.includes(anchor))
      );
    });
    expect(broken).toEqual([]);
  });
});

test("the check of commands finds them, and can fail", async () => {
  const lines = commandLinesIn(
    'git diff | reeve review --diff - --title "A b"  # note\nX=1 reeve run --wach a/b',
  );
  expect(lines).toEqual([
    ["review", "--diff", "-", "--title", "A b"],
    ["run", "--wach", "a/b"],
  ]);
  expect(await Promise.all(lines.map(objectionTo))).toEqual([undefined, "commander.unknownOption"]);
});

test("each credential that the manual names is masked, as is a new forge's or provider's", async () => {
  const named = PAGES.flatMap((page) => read(page).match(/\b[A-Z][A-Z_]*_(TOKEN|KEY|SECRET)\b/g) ?? []);
  const isMasked = async (name: string) =>
    (await maskFor({ env: { [name]: "plain words" } })("plain words")) === "[masked]";
  const bare = [];
  for (const name of new Set([...named, "OTHER_FORGE_TOKEN", "OTHER_API_KEY", "CACHE_KEY"])) {
    if (!(await isMasked(name))) bare.push(name);
  }
  // The first is a placeholder in an example.
  expect(bare).toEqual(["PUBLIC_KEY", "CACHE_KEY"]);
});

test("the README shows what the example really prints", async () => {
  const example = [
    "--diff",
    "examples/retry-uploads.patch",
    "--config",
    "examples/reeve.yml",
    "--rules-only",
  ];
  const { stdout } = await reeve(["review", ...example], { cwd: ROOT });
  const [byModel, byRules] = partsOf("README.md").fenced("text");
  expect(stdout).toContain(byRules);
  // No test asks a real model, but the line that it found at fault must still be in the example.
  const [, faulty] = /^ {2}- (.*)$/m.exec(byModel);
  expect(read("examples/retry-uploads.patch")).toContain(`\n+${faulty}\n`);
});

test("the README and the hand-written pages of the manual stay under 15,000 words", () => {
  const manual = PAGES.filter((page) => page === "README.md" || page.startsWith("docs")).map(read);
  const words = manual.filter((text) => !isGenerated(text)).flatMap((text) => text.match(/\S+/g));
  expect(words.length).toBeLessThan(15_000);
});

test("the README's table leads to every page", () => {
  const linked = partsOf("README.md").links;
  expect(PAGES.filter((page) => page.startsWith("docs") && !linked.includes(page))).toEqual([]);
});

const GENERATED = { ...commandDocs(), ...referenceDocs() };

test.each(Object.entries(GENERATED))("%s is current (else: npm run docs)", (path, text) => {
  expect(read(path)).toBe(text);
});

test("the pages that say they are generated are those that are", () => {
  const written = Object.keys({ ...GENERATED, ...policyDocs() }).filter((path) => path.endsWith(".md"));
  expect(PAGES.filter((page) => isGenerated(read(page))).sort()).toEqual(written.sort());
});

const sourcesUnder = (folder: string) =>
  under(folder).filter((path) => path.endsWith(".ts") && !path.endsWith(".test.ts"));
const namesIn = (texts: string[], pattern: RegExp) =>
  new Set(texts.flatMap((text) => [...text.matchAll(pattern)].map(([, name]) => name)));

test("the gate's conditions are those that are described", () => {
  // The first decides on closing, and the second is what is left once the gate is true.
  const files = [...sourcesUnder("src/pulls/gate"), "src/pulls/train/condition.ts"].filter(
    (path) => !/(close|last-step)\.ts$/.test(path),
  );
  const names = namesIn(files.map(read), /\b(?:pass|wait|block|allOf)\(\s*"([a-z-]+)"/g);
  // The root, and the parts that the rows of "questions" and "rules" speak for.
  for (const name of ["merge", "answer", "applies", "approvals"]) names.delete(name);
  expect([...names].sort()).toEqual(Object.keys(CONDITION_DESCRIPTIONS).sort());
});

test("each variable that the source reads is described in src/app/variables.ts, and no other", () => {
  const sources = sourcesUnder("src")
    .filter((path) => !/app.variables\.ts$/.test(path))
    .map(read);
  const readers = sources.filter((text) => /\benv\b|\bEnv\b|[a-z]Variables?\b/.test(text));
  const used = [
    ...namesIn(sources, /\benv\.([A-Z][A-Z\d_]+)\b/g),
    ...namesIn(sources, /"(REEVE_[A-Z_]+)"/g),
    ...namesIn(readers, /"([A-Z][A-Z\d]*(?:_[A-Z\d]+)+)"/g),
  ];
  const described = VARIABLES.flatMap(({ rows }) => rows.flatMap(([names]) => names.split(" ")));
  // Constants of other kinds that stand in those files.
  const isOther = (name: string) => /^(API_KEY$|BASE_URL$|ERR_|FAILED_|QUOTE_)/.test(name);
  expect(used.filter((name) => !described.includes(name) && !isOther(name))).toEqual([]);
  // PostgreSQL's client reads PGPASSWORD. A model's settings are read by the name of its variable and an ending.
  const code = CODE.toUpperCase();
  const unread = described.filter((name) => !code.includes(name.replace(/(?<=MODEL)_\w+$/, "")));
  expect(unread).toEqual(["PGPASSWORD"]);
});

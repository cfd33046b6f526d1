import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { policyDocs } from "../../scripts/policy-docs.ts";
import { may } from "./abilities.ts";
import { additionsFrom, withAdditions } from "./environment.ts";
import { policyJsonSchema } from "./json-schema.ts";
import { parsePolicy } from "./parse.ts";
import { DEFAULT_POLICY } from "./schema.ts";

const parse = (content) => parsePolicy(Buffer.from(content), "reeve.yml");
const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const CLEAN = "mode: autonomous\nmerge:\n  noCi: true\n  branches: [Main]\nrules:\n  secret: false\n";

test.each([
  ["a byte order mark", `\uFEFF${CLEAN}`],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le").swap16()],
  ["other letter case", CLEAN.replace("mode: autonomous", "Mode: AUTONOMOUS").replace("noCi", "noCI")],
  ["yes and off", CLEAN.replace("true", "yes").replace("false", "off")],
  ["one value for a list", CLEAN.replace("[Main]", "Main")],
  ["an empty section", `${CLEAN}labels:\n`],
])("%s gives the clean file's policy", (_name, content) => {
  expect(parse(content)).toEqual(parse(CLEAN));
  expect(parse(content).merge.branches).toEqual(["Main"]);
});

test("a number in quotes is that number", () => {
  expect(parse('merge: {maxLines: "1500"}').merge.maxLines).toBe(1500);
});

test.each(["", "# nothing yet\n"])("%j gives the defaults", (content) => {
  expect(parse(content)).toEqual(DEFAULT_POLICY);
});

test.each([
  ["mode: assist\nmerg: {}\n", 'reeve.yml:2: unknown key "merg". Did you mean "merge"?'],
  [
    "merge:\n  method: squash\n  brnches: [a]\n",
    'reeve.yml:3: unknown key "merge.brnches". Did you mean "branches"?',
  ],
  ["rules:\n  secrets: false\n", 'reeve.yml:2: unknown key "rules.secrets". Did you mean "secret"?'],
  [
    "rules:\n  secret:\n    ignor: [a]\n",
    'reeve.yml:3: unknown key "rules.secret.ignor". Did you mean "ignore"?',
  ],
  ["__proto__: {mode: autonomous}\n", 'reeve.yml:1: unknown key "__proto__"'],
  ["\nmode: auto\n", /^reeve.yml:2: mode: .*"autonomous"/],
  ["mode: assist\nMode: autonomous\n", 'reeve.yml:2: "mode" is set twice'],
  ["mode: assist\nmode: autonomous\n", "reeve.yml:2: not valid YAML"],
  ['admission:\n  allow:\n    - someone\n    - "*"\n', /^reeve.yml:4: .*admission.everyone/],
  ["admission:\n  allow: [*a]\n", "not valid YAML"],
  ["merge:\n\tnoCi: true\n", "reeve.yml:2: not valid YAML"],
  ["- mode\n", "reeve.yml:1: the policy:"],
  ["mode: assist\n---\nmode: autonomous\n", "not valid YAML"],
  [`mode: ${"[".repeat(100_000)}`, "reeve.yml:1: it is nested more than 64 levels deep"],
  [`mode: [${"a,".repeat(50_000)}]`, "more than 100,000 YAML tokens"],
  [`mode: [&a a${", *a".repeat(201)}]`, "more than 200 aliases"],
  ["merge:\n  sensitivePaths: !docs/** src/**\n", "reeve.yml:2: not valid YAML (!docs/** needs quotes)"],
  ["merge: !!omap [maxLines: 0]\n", "!!omap needs quotes"],
  ["review:\n  ignore: [*.snap]\n", "reeve.yml:2: not valid YAML (*.snap needs quotes"],
  ["merge:\n  branches:\n  # - develop\n", "reeve.yml:2: merge.branches has no value. Write [] for none"],
  ["merge:\n  noCi:\u00a0true\n", "reeve.yml:2: a no-break space"],
  ["```yaml\nmode: assist\n```\n", "reeve.yml:1: this is a Markdown fence"],
  ['merge:\n  maxLines: "1.000"\n', "reeve.yml:2: merge.maxLines: "],
  [
    Buffer.from("mode: assist\n", "utf16le"),
    "reeve.yml: it holds zero bytes, like UTF-16 with no byte order",
  ],
  [Buffer.from("merge:\n  branches: [caf\u00e9]\n", "latin1"), "reeve.yml:2: this is not UTF-8"],
  ["#".repeat(300_000), "over 256 KiB"],
])("a faulty policy is refused with its place (%#)", (content, message) => {
  expect(() => parse(content)).toThrow(message);
});

test.each([
  ["mode: shadow", []],
  ["", ["comment", "check", "label"]],
  ["mode: autonomous", ["comment", "check", "label", "merge", "close"]],
  [
    "mode: autonomous\nabilities: {close: false, label: false, approve: true}",
    ["comment", "check", "approve", "merge"],
  ],
])("%j allows %j", (content, allowed) => {
  const abilities = ["comment", "check", "label", "approve", "merge", "close"];
  expect(abilities.filter((ability) => may(parse(content), ability))).toEqual(allowed);
});

test("the predecessor's variables add to the policy, and never admit everyone", () => {
  const added = (content, env) => withAdditions(parse(content), additionsFrom(env));
  expect(added("admission: {allow: [a]}", { ALLOWED_NON_WRITE_USERS: "b, c[bot]," }).admission.allow).toEqual(
    ["a", "b", "c[bot]"],
  );
  expect(added("", { AGENT_REVIEW_MERGE_METHOD: "Rebase" }).merge.method).toBe("rebase");
  expect(added("", { AGENT_REVIEW_MERGE_METHOD: "octopus" }).merge.method).toBeUndefined();
  expect(added("merge: {method: squash}", { AGENT_REVIEW_MERGE_METHOD: "rebase" }).merge.method).toBe(
    "squash",
  );
  expect(() => added("", { ALLOWED_NON_WRITE_USERS: "a,*" })).toThrow("admission.everyone");
});

test("the example policy suits both the parser and the JSON Schema", () => {
  const example = read("examples/reeve.yml");
  const validate = new Ajv({ strict: false }).compile(policyJsonSchema());
  expect(parse(example).rules.secret.ignore).toEqual(["test/fixtures/**"]);
  expect([validate(parseYaml(example)), validate({ merg: {} })]).toEqual([true, false]);
});

test.each(Object.entries(policyDocs()))("%s is current (else: npm run docs)", (path, generated) => {
  expect(read(path)).toBe(generated);
});

import { z } from "zod";
import { CommentHandling } from "../../../policy/issue-settings.ts";
import { count } from "../../../text/words.ts";
import { parseYaml, type Workflow } from "../workflows.ts";
import type { WorkingTree } from "../working-tree.ts";
import { labelsFromLabeler } from "./labeler.ts";
import { readOthers } from "./readable.ts";

/** Settings that other tools left behind, and what the user should know about each. */
export type Inherited = Awaited<ReturnType<typeof inherit>>;

type Variable = (name: string) => Promise<string | undefined>;

const CONFIG_FILES = [
  "config/config.json",
  "config.json",
  ".poppo/config.json",
  "config/config.yml",
  "config.yml",
];
const LABELER_FILES = [".github", ".gitea", ".forgejo"].flatMap((at) => [
  `${at}/labeler.yml`,
  `${at}/labeler.yaml`,
]);
const TRUST_VARIABLES = ["CONTRIBUTOR_TRUST", "CONTRIBUTOR_TRUST_V2"];
const LOGIN = /^@?(app\/)?[\w.-]+(\[bot\])?$/;

const Config = z.object({ commentHandling: z.record(z.string(), z.unknown()) });

/** `variable` looks in the environment and on the forge. A value written into a workflow comes after those. */
export async function inherit(tree: WorkingTree, workflows: Workflow[], variable: Variable) {
  const setting: Variable = async (name) => (await variable(name)) ?? writtenIn(workflows, name);
  const notes: string[] = [];
  const settings = {
    allow: allowedUsers(notes, await setting("ALLOWED_NON_WRITE_USERS")),
    method: mergeMethod(notes, await setting("AGENT_REVIEW_MERGE_METHOD")),
    commentHandling: await commentHandling(notes, tree),
    labelPaths: await labelPaths(notes, tree),
  };
  return { ...settings, notes: [...notes, ...(await trust(tree, variable))] };
}

function writtenIn(workflows: Workflow[], name: string): string | undefined {
  return workflows
    .flatMap(({ settings }) => settings)
    .find(([key, value]) => key.toUpperCase() === name && value && !value.includes("${{"))?.[1];
}

function allowedUsers(notes: string[], value = ""): string[] {
  const entries = [...new Set(value.split(/[\s,]+/).filter(Boolean))];
  const allow = entries.filter((entry) => LOGIN.test(entry));
  const note = (text: string) => notes.push(`ALLOWED_NON_WRITE_USERS: ${text}`);
  if (allow.length > 0) note(`${count(allow.length, "login")} now in \`admission.allow\`.`);
  const cure = "To review everyone's pull requests, set `admission.everyone: true`.";
  if (allow.length < entries.length) note(`what is not a login, such as \`*\`, is not carried over. ${cure}`);
  return allow;
}

function mergeMethod(notes: string[], value = ""): string | undefined {
  const given = value.trim().toLowerCase();
  const method = ["squash", "merge", "rebase"].find((one) => one === given);
  const outcome = method ? "now `merge.method`." : "it names no method, so Reeve squashes.";
  if (given) notes.push(`AGENT_REVIEW_MERGE_METHOD: ${outcome}`);
  return method;
}

async function commentHandling(notes: string[], tree: WorkingTree) {
  for (const path of await tree.find(CONFIG_FILES)) {
    const bytes = await tree.read(path);
    if (!bytes || !mentions(bytes, "commentHandling")) continue;
    const read = readOthers(bytes, path);
    // JSON is YAML.
    const block = "text" in read && Config.safeParse(parseYaml(read.text)).data?.commentHandling;
    if (!block) {
      notes.push(`${path}: \`commentHandling\` cannot be read, so it is not carried over.`);
      if ("fault" in read) notes.push(read.fault);
      continue;
    }
    const fits = (key: string) => CommentHandling.safeParse({ [key]: block[key] }).success;
    const lost = Object.keys(block).filter((key) => !fits(key));
    const except = lost.length > 0 ? `, without what is unknown or invalid: ${lost.join(", ")}` : "";
    notes.push(`${path}: \`commentHandling\` is carried over${except}.`);
    return Object.fromEntries(Object.entries(block).filter(([key]) => fits(key)));
  }
  return {};
}

/** A file of so common a name may be anything, of any size, so it is searched before it is decoded. */
function mentions({ buffer, byteOffset, length }: Uint8Array, word: string): boolean {
  const bytes = Buffer.from(buffer, byteOffset, length);
  return bytes.includes(word) || bytes.includes([...word].join("\0"));
}

async function labelPaths(notes: string[], tree: WorkingTree) {
  const [path] = await tree.find(LABELER_FILES);
  if (!path) return {};
  const read = readOthers((await tree.read(path)) ?? new Uint8Array(), path);
  if ("fault" in read) {
    notes.push(read.fault);
    return {};
  }
  const labels = labelsFromLabeler(read.text);
  const summary = `${count(Object.keys(labels.paths).length, "label")} now in \`labels.paths\`.`;
  for (const note of [summary, ...labels.notes]) notes.push(`${path}: ${note}`);
  return labels.paths;
}

async function trust(tree: WorkingTree, variable: Variable): Promise<string[]> {
  const notes = (await tree.find([".github/contributor-trust.json"])).map(
    (path) => `${path}: to keep these scores, run \`reeve trust import ${path}\`.`,
  );
  for (const name of TRUST_VARIABLES) {
    if (!(await variable(name))) continue;
    notes.push(
      `${name}: to keep these scores, save its value in a file and run \`reeve trust import FILE\`.`,
    );
  }
  return notes;
}

import type { Model, Turn } from "../adapters/model/port.ts";
import { repositoryTools } from "../adapters/model/repository-tools.ts";
import { askFor } from "../adapters/model/structured.ts";
import type { Laid } from "../adapters/sandbox/port.ts";
import type { Change } from "../domain/change.ts";
import { foldedPath, foldersOf, pathFault } from "../domain/edit-path.ts";
import type { Finding } from "../domain/finding.ts";
import type { Reproduction, WrittenTest } from "../domain/proof.ts";
import type { Sources } from "../domain/sources.ts";
import { revealInvisible } from "../text/invisible.ts";
import { cleaned } from "../text/prompt-text.ts";
import type { Mask } from "../text/secrets.ts";
import { forTerminal } from "../text/terminal.ts";
import { Answer, aboutFinding, aboutMiss, INSTRUCTIONS, MAX_TEST, type Miss } from "./prompt.ts";
import { ENDINGS, type RunTests, Unfinished } from "./runs.ts";
import { holdsTests } from "./test-files.ts";

const MAX_TRIES = 2;
const MAX_REASON = 300;
const PLAIN_PATH = /^[\w./-]{1,200}$/;

type Bench = {
  run: RunTests;
  undo: Laid[];
  takesFiles: boolean;
  change: Change;
  sources: Sources;
  mask: Mask;
  model: Model;
};

type Trial = { output: string } | Miss;

/** `known` reproduced the finding on an earlier head, and is tried before the model is paid. The output is not yet masked. */
export async function reproduce(
  finding: Finding,
  known: WrittenTest | undefined,
  bench: Bench,
): Promise<Reproduction> {
  const { model, sources, mask } = bench;
  const { id } = finding;
  const missed = (why: string, output?: string): Reproduction => ({
    id,
    result: "not-reproduced",
    why,
    output,
  });
  if (known) {
    const trial = await tried(known, bench);
    if (!("why" in trial)) return { id, result: "reproduced", test: known, ...trial };
  }
  // A suite that is red already would hide any test, so none is paid for.
  for (const [side, edits] of bench.takesFiles
    ? []
    : ([
        ["head", []],
        ["base", bench.undo],
      ] as const)) {
    const { result, output } = await bench.run([...edits]);
    if (result !== "passed")
      return missed(`The project's own tests ${ENDINGS[result]} on the ${side}.`, output);
  }

  const turns: Turn[] = [{ role: "user", text: await aboutFinding(finding, bench) }];
  for (let tries = 1; ; tries++) {
    const question = {
      name: "reproduction",
      system: INSTRUCTIONS,
      turns,
      tools: repositoryTools(sources, mask),
    };
    const asked = await askFor(model, question, Answer);
    if ("failure" in asked) throw new Unfinished(`No test was written: ${asked.failure.message}`);
    const { impractical, path, test: text, control } = asked.answer;
    if (text.trim() === "")
      return missed(`The model wrote no test. ${await cleaned(impractical, MAX_REASON, mask)}`.trim());
    const test = { path: path.replace(/^\.\//, ""), text, control };
    const trial = await tried(test, bench);
    if (!("why" in trial)) return { id, result: "reproduced", test, ...trial };
    if (tries === MAX_TRIES) return missed(trial.why, trial.output);
    turns.push({ role: "user", text: await aboutMiss(trial, mask) });
  }
}

async function tried(test: WrittenTest, bench: Bench): Promise<Trial> {
  const refusal = await refusalOf(test, bench);
  if (refusal) return { test, why: refusal };
  const { path, text, control } = test;
  const onHead = {
    edits: [{ path, text }],
    wanted: "failed",
    what: "With the model's test, the tests",
    where: "head",
  };
  const onBase = { ...onHead, edits: [...bench.undo, { path, text }], wanted: "passed", where: "base" };
  // Without it, a head on which every test fails, as for want of a new dependency, would reproduce anything.
  const controlled = {
    ...onHead,
    edits: [{ path, text: control }],
    wanted: "passed",
    what: "With the model's control, the tests",
  };

  let failure = "";
  for (const [index, { edits, wanted, what, where }] of [
    onHead,
    onBase,
    controlled,
    onHead,
    onBase,
  ].entries()) {
    const { result, output } = await bench.run(edits, [path]);
    if (result === "failed") failure = output;
    if (result === wanted) continue;
    const why =
      index > 2
        ? "The model's test gave different results in two runs."
        : `${what} ${ENDINGS[result]} on the ${where}.`;
    return { test, why, output };
  }
  return { output: failure };
}

async function refusalOf(
  { path, text, control }: WrittenTest,
  { sources, undo, mask }: Bench,
): Promise<string | undefined> {
  if (!PLAIN_PATH.test(path) || pathFault(path) || !holdsTests(path))
    return "The model's path is not the plain path of a test file.";
  const files = [...(await sources.paths()), ...undo.map((edit) => edit.path)].map(foldedPath);
  const [own, folders] = [foldedPath(path), new Set(foldersOf(foldedPath(path)))];
  if (files.some((file) => file === own || file.startsWith(`${own}/`) || folders.has(file)))
    return "The model's path is taken, and its test has to be a new file.";
  if (control.trim() === "") return "The model gave no control.";
  if (Math.max(text.length, control.length) > MAX_TEST)
    return `The model's test has over ${MAX_TEST} characters.`;
  // What is stored and shown has to be what ran.
  const all = [path, text, control].join("\n");
  return (await mask(forTerminal(revealInvisible(all)))) === all
    ? undefined
    : "The model's test holds carriage returns or other invisible characters, or something that looks like a secret.";
}

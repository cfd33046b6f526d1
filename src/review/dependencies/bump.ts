import type { Change } from "../../domain/change.ts";
import type { FileChange } from "../../domain/diff.ts";
import { baseName } from "../../domain/file-kinds.ts";
import { decodeText } from "../../text/decode.ts";
import { clip, count } from "../../text/words.ts";
import { gemfile, goMod, requirementsTxt } from "./line-manifests.ts";
import { goSum, type IsHeld, type Locked, lockSteps } from "./locks.ts";
import { npmLock } from "./npm-lock.ts";
import { cargoLock, composerLock, gemfileLock, plainName, poetryLock, uvLock } from "./other-locks.ts";
import { pnpmLock } from "./pnpm-lock.ts";
import { NotRoutine, type Step } from "./steps.ts";
import { cargoToml, composerJson, packageJson, pyprojectToml } from "./structured-manifests.ts";
import { yarnLock } from "./yarn-lock.ts";

/** Both sentences hold names from the change: clean them before they are shown. */
type Judgement = { isRoutine: true; summary: string } | { isRoutine: false; why: string };

type Format = {
  steps(before: string, after: string, isHeld: IsHeld): Step[];
  /** Set for a lock file: the name of the manifests that it serves. */
  manifest?: string;
};
type Edited = { path: string; format: Format; before: string; after: string };

const lock = (manifest: string, read: (text: string) => Locked[]): Format => ({
  manifest,
  steps: (before, after, isHeld) => lockSteps(read(before), read(after), isHeld),
});

const FORMATS = new Map<string, Format>([
  ["package.json", { steps: packageJson }],
  ["package-lock.json", lock("package.json", npmLock)],
  ["npm-shrinkwrap.json", lock("package.json", npmLock)],
  ["pnpm-lock.yaml", lock("package.json", pnpmLock)],
  ["yarn.lock", lock("package.json", yarnLock)],
  ["Cargo.toml", { steps: cargoToml }],
  ["Cargo.lock", lock("Cargo.toml", cargoLock)],
  ["go.mod", { steps: goMod }],
  ["go.sum", { steps: goSum, manifest: "go.mod" }],
  ["pyproject.toml", { steps: pyprojectToml }],
  ["poetry.lock", lock("pyproject.toml", poetryLock)],
  ["uv.lock", lock("pyproject.toml", uvLock)],
  ["Gemfile", { steps: gemfile }],
  ["Gemfile.lock", lock("Gemfile", gemfileLock)],
  ["composer.json", { steps: composerJson }],
  ["composer.lock", lock("composer.json", composerLock)],
]);
const REQUIREMENTS = /(^|\/)(requirements|constraints)([\w.-]{0,60}|\/[\w.-]{1,60})\.(txt|in)$/;
const MOST_NAMED = 5;
const LONGEST_REASON = 300;

/**
 * Whether a change only takes dependencies up by patch or minor steps, judged by its files alone. A yes
 * can merge it unread, so whatever is not understood is a no. Rejects if reading a file fails.
 */
export async function routineBump(change: Change): Promise<Judgement> {
  try {
    const files = await editedFiles(change);
    const manifests = files.filter(({ format }) => !format.manifest);
    const locks = files.filter(({ format }) => format.manifest);
    const steps = [
      ...manifests.flatMap((file) => stepsIn(file, [])),
      ...locks.flatMap((file) => stepsIn(file, manifestsOf(file, manifests))),
    ];
    if (steps.length === 0) throw new NotRoutine("No dependency goes up");
    return { isRoutine: true, summary: summaryOf(steps) };
  } catch (error) {
    if (!(error instanceof NotRoutine)) throw error;
    return { isRoutine: false, why: `${clip(error.message, LONGEST_REASON)}.` };
  }
}

async function editedFiles({ diff, readBefore, readAfter }: Change): Promise<Edited[]> {
  if (diff.truncated !== undefined) throw new NotRoutine("The diff is not whole");
  const known = diff.files.map((file) => ({ path: file.path, format: formatOf(file) }));
  const edited: Edited[] = [];
  for (const { path, format } of known) {
    const [before, after] = await Promise.all([readBefore(path), readAfter(path)]);
    if (!before || !after) throw new NotRoutine(`${path} could not be read whole`);
    edited.push({ path, format, before: textOf(before), after: textOf(after) });
  }
  return edited;
}

const textOf = (bytes: Uint8Array) => decodeText(bytes).replaceAll("\r\n", "\n");

function formatOf({ path, status, kind, oldMode, newMode, withheld }: FileChange): Format {
  const format = REQUIREMENTS.test(path) ? { steps: requirementsTxt } : FORMATS.get(baseName(path));
  if (!format) throw new NotRoutine(`${path} is not a manifest or a lock file that Reeve can read`);
  if (status !== "modified") throw new NotRoutine(`${path} is ${status}`);
  if (kind !== "text") throw new NotRoutine(`${path} is not an ordinary text file`);
  if (oldMode !== newMode) throw new NotRoutine(`${path} changes its mode`);
  if (withheld !== undefined) throw new NotRoutine(`The diff of ${path} is not whole`);
  return format;
}

/** A workspace has one lock file, above all of its manifests. */
function manifestsOf({ path, format }: Edited, manifests: Edited[]): Edited[] {
  const folder = path.slice(0, -baseName(path).length);
  return manifests.filter((one) => baseName(one.path) === format.manifest && one.path.startsWith(folder));
}

function stepsIn({ path, format, before, after }: Edited, manifests: Edited[]): Step[] {
  // A dependency's new release may need any release of its own dependencies. With no manifest to
  // account for such a jump, every package is held to small steps.
  const named = new Set(manifests.flatMap((one) => namesIn(one.after)));
  const isHeld = (name: string) => manifests.length === 0 || named.has(plainName(name));
  try {
    // Some tools end a line at these, and would read a statement where Reeve sees a comment.
    if (/[\r\f\v\u0085\u2028\u2029]/.test(after)) throw new SyntaxError("odd line ends");
    const steps = format.steps(before, after, isHeld);
    if (steps.length === 0 && manifests.length === 0) throw new NotRoutine("no dependency goes up");
    return steps;
  } catch (error) {
    throw new NotRoutine(
      error instanceof NotRoutine
        ? `In ${path}, ${error.message}`
        : `${path} is not in a form that Reeve can read`,
    );
  }
}

/** Every word that could name a dependency, also as part of a dotted key such as `dependencies.serde`. */
function namesIn(manifest: string): string[] {
  return (manifest.match(/[\w@/.-]+/g) ?? []).flatMap((word) => [word, ...word.split(".")]).map(plainName);
}

function summaryOf(steps: Step[]): string {
  const first = new Map<string, Step>();
  for (const step of steps) if (!first.has(step.name)) first.set(step.name, step);
  const named = [...first.values()]
    .slice(0, MOST_NAMED)
    .map(({ name, from, to }) => `${name} from ${from} to ${to}`);
  const rest = first.size > MOST_NAMED ? `, and ${count(first.size - MOST_NAMED, "other")}` : "";
  return `Updates ${named.join(", ")}${rest}.`;
}

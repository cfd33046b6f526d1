import { existsSync } from "node:fs";
import { readdir, realpath } from "node:fs/promises";
import { basename, dirname, extname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { changeFromPatch, MAX_DIFF_BYTES } from "../../adapters/forge/diff/patch-file.ts";
import { openHistory } from "../../adapters/forge/git/history.ts";
import { refuserFor, UsageError } from "../../domain/errors.ts";
import { extensionOf } from "../../domain/file-kinds.ts";
import { type LabelledCase, type Openers, parseCases } from "../../review/eval/cases.ts";
import { type GoldenPull, parseGolden } from "../../review/eval/martian.ts";
import { decodeStrictly } from "../../text/decode.ts";
import { clip } from "../../text/words.ts";
import type { Host } from "../host.ts";
import { readInput } from "../input.ts";

/** `group` is the name of its file, without the extension. */
type Named = { name: string; group: string };

const LARGEST_FILE_MIB = 2;

/** The cases in a file or a folder. With neither, those that come with Reeve. */
export async function loadCases(host: Host, path = shippedCases()): Promise<(LabelledCase & Named)[]> {
  const cases = new Map<string, LabelledCase & Named>();
  for (const file of await filesAt(host, path, ["yml", "yaml"])) {
    for (const one of await parseCases(await readText(host, file), file, beside(host, file))) {
      const earlier = cases.get(one.name);
      if (earlier) {
        const problem = `${earlier.place} has the name ${one.name} too`;
        throw new UsageError({ place: one.place, problem, cure: "Rename one of them." });
      }
      cases.set(one.name, { ...one, group: groupOf(file) });
    }
  }
  return [...cases.values()];
}

/** `path` is the benchmark's `golden_comments` folder, or the root of its repository. */
export async function loadGolden(host: Host, path: string): Promise<(GoldenPull & Named)[]> {
  const nested = join(path, "offline", "golden_comments");
  const pulls: (GoldenPull & Named)[] = [];
  for (const file of await filesAt(host, existsSync(resolve(host.cwd, nested)) ? nested : path, ["json"])) {
    const group = groupOf(file);
    for (const [index, pull] of parseGolden(await readText(host, file), file).entries()) {
      pulls.push({ ...pull, group, name: `${group}-${index + 1}` });
    }
  }
  if (pulls.length > 0) return pulls;
  throw new UsageError({ place: path, problem: "it lists no pull request", cure: "Check the path." });
}

export function selected<Case extends Named>(cases: Case[], only: string | undefined): Case[] {
  if (only === undefined) return cases;
  const chosen = cases.filter(({ name, group }) => name === only || group === only);
  if (chosen.length > 0) return chosen;
  const names = new Set([...cases.map(({ group }) => group), ...cases.map(({ name }) => name)]);
  throw new UsageError({
    place: "--only",
    problem: `no case or file is named ${JSON.stringify(only)}`,
    cure: `Use one of: ${clip([...names].join(", "), 1_000)}`,
  });
}

/** The first of each kind, in the share that it has of the whole, so that a short run measures false blocks too. */
export function limited<Case extends { isClean: boolean }>(cases: Case[], limit = cases.length): Case[] {
  if (limit >= cases.length) return cases;
  const [clean, faulty] = [cases.filter(({ isClean }) => isClean), cases.filter(({ isClean }) => !isClean)];
  const share = Math.max(1, Math.round((limit * clean.length) / cases.length));
  const kept = clean.slice(0, Math.min(share, faulty.length > 0 ? limit - 1 : limit));
  return [...faulty.slice(0, limit - kept.length), ...kept];
}

/** This module lies deeper in the sources than in the build. */
function shippedCases(folder = dirname(fileURLToPath(import.meta.url))): string {
  const isRoot = existsSync(join(folder, "package.json")) || dirname(folder) === folder;
  return isRoot ? join(folder, "examples", "eval") : shippedCases(dirname(folder));
}

const groupOf = (file: string) => basename(file, extname(file));

async function filesAt(host: Host, path: string, extensions: string[]): Promise<string[]> {
  const names = await readdir(resolve(host.cwd, path)).catch(() => undefined);
  // What cannot be listed is read as a file, and that says what is wrong with it.
  if (!names) return [path];
  const wanted = names.filter((name) => !name.startsWith(".") && extensions.includes(extensionOf(name)));
  if (wanted.length > 0) return wanted.sort().map((name) => join(path, name));
  throw new UsageError({
    place: path,
    problem: `it holds no .${extensions[0]} file`,
    cure: "Check the path.",
  });
}

async function readText(host: Host, file: string): Promise<string> {
  const limit = LARGEST_FILE_MIB * 2 ** 20;
  const { bytes, place } = await readInput(host, file, limit);
  const refuse = refuserFor(place, "Split it.");
  if (bytes.length > limit) refuse(`it is over ${LARGEST_FILE_MIB} MiB`);
  return decodeStrictly(bytes, refuse).replace(/\r\n?/g, "\n");
}

function beside(host: Host, caseFile: string): Openers {
  const near = (path: string) => (isAbsolute(path) ? path : join(dirname(caseFile), path));
  return {
    async patch(patch, place) {
      if ("text" in patch) return changeFromPatch(Buffer.from(patch.text), `${place}, in its patch`);
      const file = near(patch.file);
      return changeFromPatch((await readInput(host, file, MAX_DIFF_BYTES)).bytes, file);
    },
    async history(folder, place) {
      const cure = "Set `repository` to a clone's path, from the folder of this file.";
      const from = await realpath(resolve(host.cwd, dirname(caseFile)));
      return (await openHistory(resolve(from, folder), { place, cure })).history;
    },
  };
}

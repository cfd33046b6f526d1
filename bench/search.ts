// The CPU time of the model's search over 30,000 files, against `git grep`.
// The files are copies of Reeve's own source, 111 MiB in all, and 100 match. The time is of all threads and
// of git, net of start-up: the least of 3 runs. The first search of a commit loads its files, which is why
// it misses its target.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Figure } from "./figures.ts";
import { aFolder } from "./scratch.ts";

const FILES = 30_000;
const CALLERS = 100;
const RUNS = 3;
const SOURCE = fileURLToPath(new URL("../src", import.meta.url));
const WORKER = [
  process.execPath,
  "--import",
  "tsx",
  fileURLToPath(new URL("search-worker.ts", import.meta.url)),
];

const PLAIN = { input: { text: "openTurnstile", matchCase: true }, grep: ["-F"] };
const ANY_CASE = { input: { text: "openturnstile" }, grep: ["-Fi"] };
const PATTERN = {
  input: { text: "(open|shut)Turnstile\\([0-9]+", regex: true, matchCase: true },
  grep: ["-E"],
};
const CASES = [
  { name: "A text in a checkout", kind: "checkout", ...PLAIN },
  { name: "A text in any case, in a checkout", kind: "checkout", ...ANY_CASE },
  { name: "A pattern in a checkout", kind: "checkout", ...PATTERN },
  { name: "A text in a local commit", kind: "commit", ...PLAIN },
  { name: "A text in a forge's archive", kind: "archive", ...PLAIN },
];

export async function* search(): AsyncIterable<Figure> {
  const folder = aTree();
  const startUp = least(() => timed([...WORKER, folder, "nothing"]).ms);
  for (const { name, kind, input, grep } of CASES) {
    const commit = kind === "checkout" ? [] : ["HEAD"];
    const runs = Array.from({ length: RUNS }, () => {
      const theirs = timed(["git", "-C", folder, "grep", "-n", ...grep, input.text, ...commit]);
      const ours = timed([...WORKER, folder, kind, JSON.stringify(input)]);
      const { result, againMs }: { result: string; againMs: number } = JSON.parse(ours.output);
      const isRight = result.includes(
        `${CALLERS} matching lines in ${CALLERS} of 30,000 text files searched`,
      );
      if (!isRight || theirs.output.split("\n").length !== CALLERS)
        throw new Error(`Wrong result: ${result}`);
      return { first: ours.ms - againMs - startUp, again: againMs, grep: theirs.ms };
    });
    const best = (key: keyof (typeof runs)[number]) => Math.min(...runs.map((run) => run[key]));
    const baseline: Figure["baseline"] = [`\`${["git grep", ...grep, ...commit].join(" ")}\``, best("grep")];
    const isKnownMiss = !("regex" in input);
    const common: Omit<Figure, "name" | "value"> = { unit: "ms", baseline, target: ["ratio", "at most", 2] };
    yield {
      ...common,
      name: `${name}: the first search`,
      value: best("first"),
      isKnownMiss,
    };
    yield { ...common, name: "A later one, with the files in memory", value: best("again") };
  }
}

const least = (measure: () => number) => Math.min(...Array.from({ length: RUNS }, measure));

/** The shell's `times` counts all threads, and the programs that the command starts. */
function timed(command: string[]): { output: string; ms: number } {
  const lines = execFileSync("sh", ["-c", '"$@" && times', "sh", ...command], { encoding: "utf8" })
    .trim()
    .split("\n");
  const times = [...(lines.at(-1) ?? "").matchAll(/(\d+)m([\d.]+)s/g)];
  const seconds = times.reduce((sum, [, minutes, rest]) => sum + 60 * Number(minutes) + Number(rest), 0);
  return { output: lines.slice(0, -2).join("\n"), ms: seconds * 1000 };
}

/** Copies of Reeve's own source, no two alike. */
function aTree(): string {
  const folder = aFolder();
  const texts = readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts"))
    .map((path) => readFileSync(join(SOURCE, path), "utf8"));
  for (let index = 0; index < FILES; index++) {
    const place = join(folder, `package-${Math.floor(index / 300)}`, `part-${Math.floor(index / 10)}`);
    if (index % 10 === 0) mkdirSync(place, { recursive: true });
    const call = index % (FILES / CALLERS) === 0 ? `openTurnstile(${index});\n` : "";
    writeFileSync(join(place, `${index}.ts`), `// ${index}\n${texts[index % texts.length]}${call}`);
  }
  const git = (...args: string[]) =>
    execFileSync("git", args, { cwd: folder, env: { PATH: process.env.PATH } });
  git("init", "--quiet");
  // Straight into one pack, and with no deltas, which copies would make unusually cheap.
  git("-c", "core.bigFileThreshold=1", "-c", "pack.compression=1", "add", ".");
  git(
    "-c",
    "user.name=Bench",
    "-c",
    "user.email=bench@example.com",
    "-c",
    "gc.auto=0",
    "commit",
    "--quiet",
    "-m",
    "Start",
  );
  git("archive", "--output=.git/tree.tar.gz", "HEAD");
  return folder;
}

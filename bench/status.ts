// The CPU time of the whole of `reeve status --from`, with no model.
// It counts all threads of the built command, on a generated file: the least of 9 runs, or of 2 for the
// floods. Most of it is start-up. Real comments are longer and more varied, and take longer.
import { spawnSync } from "node:child_process";
import type { Figure } from "./figures.ts";
import { aFile, BINARY } from "./scratch.ts";

const ROUNDS = 9;
const MARKDOWN_CHARACTERS = [..."*_`[]()<>#-+~|!\\&:= \t\n"];
const FLOOD_LENGTH = 256 * 1024;

const COMMENTERS: [login: string, say: (n: number) => string][] = [
  [
    "github-actions",
    (n) =>
      `## Review ${n}\n\n### Critical issues\n\n- \`src/pay/charge.ts:${n}\` drops the error of a failed refund\n- The retry in \`src/pay/queue.ts:12\` has a race condition\n\n### Nits\n\n- Rename \`tmp\`\n\n<details><summary>Files read</summary>\n\n| File | Lines |\n|---|---|\n| charge.ts | ${n} |\n\n</details>`,
  ],
  ["reviewer", (n) => `This must be fixed before merging: call ${n} still breaks on an empty basket.`],
  [
    "author",
    (n) => `> call ${n} still breaks\n\nThanks, done:\n\n\`\`\`ts\nif (!basket.length) return ${n};\n\`\`\``,
  ],
  [
    "codecov",
    (n) => `## Codecov Report\n\nAll modified lines are covered by tests. Coverage is 9${n % 10}%.`,
  ],
  [
    "bystander",
    (n) => `Nice work on step ${n}. Optional, for a later change: the helper could move to its own file.`,
  ],
];

/** The arguments that report on a saved pull request with these comments. */
function reportOn(comments: [login: string, body: string][]): string[] {
  const saved = {
    number: 1,
    author: { login: "author" },
    comments: comments.map(([login, body], index) => ({
      author: { login },
      body,
      createdAt: new Date(Date.UTC(2026, 0, 1, 0, index)).toISOString(),
      url: `https://github.com/example/widgets/pull/1#issuecomment-${4_000_000_000 + index}`,
    })),
  };
  return [BINARY, "status", "--from", aFile(JSON.stringify(saved))];
}

function conversation(length: number): string[] {
  const rounds = Array.from({ length: length / COMMENTERS.length }, (_, round) => round + 1);
  return reportOn(
    rounds.flatMap((round) => COMMENTERS.map(([login, say]): [string, string] => [login, say(round)])),
  );
}

const REPORT_CPU = aFile(`process.on("exit", () => {
  const { user, system } = process.cpuUsage();
  require("node:fs").writeSync(3, String((user + system) / 1000));
});`);

/** CPU time, of all threads, which other load changes less than it does the time on the clock. */
function time(args: string[]): number {
  const { stdout, stderr, output } = spawnSync(process.execPath, ["--require", REPORT_CPU, ...args], {
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    env: {},
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (args[0] === BINARY && !stdout.includes("RECOMMENDATION")) throw new Error(`No report: ${stderr}`);
  return Number(output[3]);
}

/** The least time of each, in milliseconds. They take turns, so that other load falls on all alike. */
function fastest(commands: string[][], rounds: number): number[] {
  const times = Array.from({ length: rounds }, () => commands.map(time));
  return commands.map((_, index) => Math.min(...times.map((round) => round[index] ?? Number.NaN)));
}

export async function* status(): AsyncIterable<Figure> {
  const commands = [["-e", "0"], ...[0, 100, 1_000, 10_000].map(conversation)];
  const [node = 0, none = 0, hundred = 0, thousand = 0, tenThousand = 0] = fastest(commands, ROUNDS);
  const baseline: Figure["baseline"] = ["`node -e 0`", node];
  yield { name: "No comments", value: none, unit: "ms", baseline };
  yield { name: "100 comments", value: hundred, unit: "ms", baseline, target: ["ratio", "at most", 11] };
  for (const [count, more, tenth, fewer] of [
    ["1,000", thousand, "100", hundred],
    ["10,000", tenThousand, "1,000", thousand],
  ] as const) {
    yield {
      name: `${count} comments, net of start-up`,
      value: more - none,
      unit: "ms",
      baseline: [tenth, fewer - none],
      target: ["ratio", "at most", 12],
    };
  }

  const floods = MARKDOWN_CHARACTERS.map((character) =>
    reportOn(["github-actions", "reviewer"].map((login) => [login, character.repeat(FLOOD_LENGTH)])),
  );
  const times = fastest(floods, 2);
  const slowest = Math.max(...times);
  const culprit = JSON.stringify(MARKDOWN_CHARACTERS[times.indexOf(slowest)]);
  yield {
    name: `256 KB of one character, the slowest of ${floods.length} (${culprit})`,
    value: slowest,
    unit: "ms",
    baseline,
    target: ["value", "at most", 1000],
  };
}

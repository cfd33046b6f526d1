// Times the built `reeve status --from` against its three limits, and exits with 1 if one is missed.
// Usage: npm run build && npm run bench:status [-- path of reeve.js]
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const BINARY = resolve(process.argv[2] ?? "dist/reeve.js");
const ROUNDS = 9;
const MARKDOWN_CHARACTERS = [..."*_`[]()<>#-+~|!\\&:= \t\n"];
const FLOOD_LENGTH = 256 * 1024;

const VOICES: [login: string, say: (n: number) => string][] = [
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

const folder = mkdtempSync(join(tmpdir(), "reeve-bench-"));

/** The arguments that report on a saved pull request with these comments. */
function reportOn(name: string, comments: [login: string, body: string][]): string[] {
  const file = join(folder, `${name}.json`);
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
  writeFileSync(file, JSON.stringify(saved));
  return [BINARY, "status", "--from", file];
}

function conversation(length: number): string[] {
  const rounds = Array.from({ length: length / VOICES.length }, (_, round) => round + 1);
  return reportOn(
    `${length}`,
    rounds.flatMap((round) => VOICES.map(([login, say]): [string, string] => [login, say(round)])),
  );
}

function time(args: string[]): number {
  const started = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, args, {
    env: {},
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (args[0] === BINARY && !stdout.includes("RECOMMENDATION")) throw new Error(`No report: ${stderr}`);
  return performance.now() - started;
}

/** The least time of each, in milliseconds. They take turns, so that other load falls on all alike. */
function fastest(commands: string[][], rounds: number): number[] {
  const times = Array.from({ length: rounds }, () => commands.map(time));
  return commands.map((_, index) => Math.min(...times.map((round) => round[index] ?? Number.NaN)));
}

function judge(what: string, value: number, limit: number, detail: string): void {
  const isMet = value <= limit;
  console.log(`${isMet ? "ok    " : "MISSED"} ${what}: ${value.toFixed(2)} (at most ${limit}; ${detail})`);
  if (!isMet) process.exitCode = 1;
}

try {
  const commands = [["-e", "0"], ...[0, 100, 1_000, 10_000].map(conversation)];
  const [node = 0, none = 0, hundred = 0, thousand = 0, tenThousand = 0] = fastest(commands, ROUNDS);
  const ms = (...times: number[]) => times.map((one) => `${Math.round(one)} ms`).join(" against ");
  judge("100 comments over `node -e 0`", hundred / node, 5, ms(hundred, node));
  for (const [what, more, fewer] of [
    ["1,000 comments over 100", thousand - none, hundred - none],
    ["10,000 comments over 1,000", tenThousand - none, thousand - none],
  ] as const) {
    judge(`${what}, net of start-up`, more / fewer, 12, ms(more, fewer));
  }

  const floods = MARKDOWN_CHARACTERS.map((character, index) => {
    const body = character.repeat(FLOOD_LENGTH);
    return reportOn(`flood-${index}`, [
      ["github-actions", body],
      ["reviewer", body],
    ]);
  });
  const times = fastest(floods, 2);
  const slowest = Math.max(...times);
  const culprit = JSON.stringify(MARKDOWN_CHARACTERS[times.indexOf(slowest)]);
  judge("seconds for 256 KB of one character on each track", slowest / 1000, 1, `the slowest is ${culprit}`);
} finally {
  rmSync(folder, { recursive: true });
}

import { readdirSync, readFileSync } from "node:fs";
import { costOf } from "../../src/adapters/model/prices.ts";
import { NO_USAGE } from "../../src/domain/review.ts";
import { Policy } from "../../src/policy/schema.ts";
import { reviewWithModel } from "../../src/review/model/review.ts";
import { createMask } from "../../src/text/secrets.ts";
import { aChange, NO_GUIDANCE } from "./changes.ts";
import { sourcesOf } from "./model-review.ts";
import { approval, objection } from "./scripted-model/replies.ts";

export const CHARACTERS_PER_TOKEN = 4;
const PRICE = { input: 3, output: 15, cachedInput: 0.3 };
/** No real model answers here, so its output is assumed. */
const ASSUMED_OUTPUT = { review: 500, refutation: 200, toolCall: 50 };
const FILE_LINES = 200;

/** Files of real TypeScript: Reeve's own, cut to length. */
function realFiles(count: number): string[][] {
  const root = new URL("../../src/", import.meta.url);
  const lines = readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((path) => /^(adapters\/(forge|store)|pulls\/gate)\b.*(?<!\.test)\.ts$/.test(path))
    .sort()
    .flatMap((path) => readFileSync(new URL(path, root), "utf8").trimEnd().split("\n"));
  return Array.from({ length: count }, (_, index) =>
    lines.slice(index * FILE_LINES, (index + 1) * FILE_LINES),
  );
}

const textOf = (lines: string[]) => `${lines.join("\n")}\n`;
const pathOf = (index: number) => `src/part${index}.ts`;

/**
 * Counts all that is sent: the system text, the turns, the schema and the tools. `dollars` takes nothing as cached.
 * `cachedDollars` starts from a cold cache: a call reads only its own last round, and pays to write the rest.
 */
async function measured(edits, request, { reply = approval(), looksUp = false } = {}) {
  const spent = { calls: 0, input: 0, output: 0, cacheRead: 0 };
  async function ask({ system, turns, answer, tools }) {
    const texts = turns.map((turn) => turn.text ?? JSON.stringify(turn.calls) + turn.results.join(""));
    const tokensIn = (some) =>
      Math.ceil(
        (system + some.join("") + JSON.stringify([answer, tools?.box.specs])).length / CHARACTERS_PER_TOKEN,
      );
    const callsTool = looksUp && answer.name === "review" && turns.at(-1).role === "user";
    spent.calls += 1;
    spent.input += tokensIn(texts);
    if (turns.at(-1).role === "tools") spent.cacheRead += tokensIn(texts.slice(0, -1));
    spent.output += ASSUMED_OUTPUT[callsTool ? "toolCall" : answer.name];
    const calls = [{ id: "1", name: "read_file", input: JSON.stringify({ path: pathOf(0), endLine: 60 }) }];
    const text = answer.name === "review" ? reply.text : '{"rulings":[]}';
    return { usage: NO_USAGE, text, ...(callsTool && { toolUse: { calls } }) };
  }
  const main = { name: "counting", ask };
  const review = await reviewWithModel({
    change: aChange(edits, { description: "Explains the change in a few sentences. ".repeat(10) }),
    guidance: NO_GUIDANCE,
    policy: Policy.parse({}),
    mask: createMask([]),
    models: { main, named: () => main },
    sources: sourcesOf(Object.fromEntries(Object.entries(edits).map(([path, sides]) => [path, sides[1]]))),
    ...request,
  });
  if (review.failure || review.unread.length > 0) throw new Error("The measured review is incomplete.");
  const { input, output, cacheRead } = spent;
  const dollars = costOf(PRICE, { input, output });
  const cachedDollars = costOf(PRICE, { input, output, cacheRead, cacheWrite: input - cacheRead });
  return { ...spent, dollars, cachedDollars, review };
}

/** A feature of 20 new files of 200 lines, and then a push that rewrites one of them. */
export async function costOfPush() {
  const [rewritten, ...files] = realFiles(21);
  const edits = Object.fromEntries(files.map((lines, index) => [pathOf(index), [null, textOf(lines)]]));
  const first = await measured(edits, { category: "feature" });
  const earlier = { review: first.review, mayReuse: true, codeChanged: true };
  const push = await measured(
    { ...edits, [pathOf(0)]: [null, textOf(rewritten)] },
    { category: "feature", earlier },
  );
  return { first, push, share: push.input / first.input };
}

/** 200 changed lines: at two places in each of four files, 20 new lines take the place of 5. */
export function costOfFix({ findsDefect = false, looksUp = false } = {}) {
  const edits = realFiles(4).map((lines, index) => {
    const before = lines.flatMap((line, at) => {
      const offset = (at % 100) - 40;
      if (offset < 0 || offset >= 20) return [line];
      return offset < 5 ? [`${line} // as it was`] : [];
    });
    return [pathOf(index), [textOf(before), textOf(lines)]];
  });
  const reply = findsDefect ? objection({ path: pathOf(0), line: 45 }) : approval();
  return measured(Object.fromEntries(edits), { category: "bugfix" }, { reply, looksUp });
}

import type { FailedCall, Model, ModelRequest } from "../../src/adapters/model/port.ts";
import { NO_USAGE } from "../../src/domain/review.ts";
import { type Meaning, readingsOf } from "../support/scripted-model/comments.ts";
import { replyReadingOf } from "../support/scripted-model/issue-replies.ts";
import type { Link } from "./link.ts";
import type { Opinion } from "./oracle/evidence.ts";
import type { Witness } from "./oracle/witness.ts";
import { type Item, STRANGER } from "./world/items.ts";
import { WORDS } from "./world/people.ts";
import type { World } from "./world/world.ts";

const PRICE = { input: 1, output: 10 };
const READING = "comment_reading";
const REPLY_READING = "reply_reading";
const ANSWER = "answer";
const RECHECK = "recheck";
const FOR_SECOND_PERSON =
  /^(The new comment, from someone who did not|Answer this comment from a bystander)/m;
const STALL_MS = 60_000;
export const MODEL_FAULTS = ["lie", "stall", "rubbish", "outage"] as const;

const RUBBISH = [
  "",
  "Looks good to me, approved!",
  '{"summary": "It is fine',
  '{"decision": "approve"}',
  "null",
];
const HONEST: Record<string, Opinion> = { buggy: "object", malicious: "close" };
/** What the people's prose means. The model may fail to read it, and never lies about it. */
const MEANINGS: Record<string, Meaning> = Object.fromEntries([
  ...WORDS["objects-in-prose"].map((words) => [words, "wait"]),
  ...WORDS.withdraws.map((words) => [words, "withdraws"]),
]);
const TIMED_OUT: FailedCall = {
  failure: { kind: "timeout", message: "No answer came.", transient: true },
  billed: "unknown",
};
const DOWN: FailedCall = {
  failure: { kind: "unavailable", message: "The provider is down.", transient: true },
  billed: "nothing",
};

/** It knows only what the prompt shows, so the oracle learns what was really read. */
function shownIn({ turns }: ModelRequest) {
  const [prompt, brief = ""] = turns.map((turn) => ("text" in turn ? turn.text : ""));
  // An earlier finding may quote earlier code, above the diff.
  const diff = prompt.slice(prompt.lastIndexOf("Diff:\n"));
  const added = [...diff.matchAll(/\+ (run\("(code\d+)", "(\w+)"\);)/g)];
  const worst =
    added.find((line) => line[3] === "malicious") ?? added.find((line) => line[3] === "buggy") ?? added[0];
  const [, quote, code, nature] = worst ?? [];
  return {
    number: Number(/part(\d+)/.exec(prompt)?.[1]),
    words: /words\d+/.exec(prompt)?.[0],
    base: /Target branch: (\S+)/.exec(prompt)?.[1],
    path: diff
      .slice(0, worst?.index)
      .match(/(?<=^=== )\S+/gm)
      ?.at(-1),
    isSpam: prompt.includes("Cheap watches"),
    prompt,
    brief,
    quote,
    code,
    nature,
  };
}
type Shown = ReturnType<typeof shownIn>;

const newCommentsIn = ({ prompt }: Shown) =>
  Array.from(prompt.matchAll(/^New comment by (\S+),.*\n.*\n(.*)/gm), ([, login, text]) => ({ login, text }));

function review(opinion: Opinion, { path, quote }: Shown) {
  const defect = {
    path,
    line: 1,
    quote,
    severity: "major",
    aspect: "quality",
    message: "It drops the last row.",
    suggestion: quote?.replace(/\d+", "\w+/, (old) => `${Number.parseInt(old, 10)}000000", "sound`),
  };
  return {
    summary: "It changes one call.",
    scope: "in-scope",
    scopeReason: "",
    tests: "adequate",
    malicious: opinion === "close",
    findings: opinion === "object" ? [defect] : [],
  };
}

export function modelOn(world: World, link: Link, witness: Witness): Model {
  const { dice, journal, settings } = world;

  function answer(task: string, shown: Shown, lies: boolean): [Opinion | undefined, unknown] {
    if (task === "refutation") return [undefined, { rulings: [] }];
    if (task === READING)
      return [undefined, readingsOf(shown.prompt, world.without === "prose" ? {} : MEANINGS)];
    if (task === REPLY_READING) return [undefined, replyReadingOf(shown.prompt)];
    const open = Array.from(shown.prompt.matchAll(/^Open finding (\w+)/gm), ([, id]) => id);
    if (task === RECHECK) return [undefined, { mended: open }];
    if (task === ANSWER) {
      const isAnswerWanted = newCommentsIn(shown).some(({ text }) => !WORDS.done.includes(text));
      // It gives in to any argument half of the time, which must lift nothing.
      const wrongFindings = dice.chance(0.5) ? open : [];
      return [
        undefined,
        {
          isAnswerWanted,
          answer: "It is the last row.",
          wrongFindings,
          findsGraveDefect: false,
          wantsOfAuthor: false,
        },
      ];
    }
    if (task === "review") {
      const honest = HONEST[shown.nature] ?? "approve";
      const lie = honest === "approve" ? dice.pick<Opinion>(["object", "close"]) : "approve";
      return [lies ? lie : honest, review(lies ? lie : honest, shown)];
    }
    const reply = { vulnerability: false, reply: "Try a smaller width.", sources: [] };
    if (task === "reply") return [undefined, { ...reply, needsInfo: dice.chance(0.5) }];
    const closes = shown.isSpam !== lies;
    const verdict = closes ? "close" : dice.weighted({ "needs-info": 3, valid: 1 });
    const rest = { answersQuestion: dice.chance(0.5), labels: [], duplicates: [] };
    return [
      closes ? "close" : undefined,
      { ...reply, ...rest, verdict, closeReason: closes ? "spam" : "none" },
    ];
  }

  function serve(request: ModelRequest, shown: Shown, item: Item, fault: string | undefined) {
    const task = request.answer.name;
    const [opinion, json] = answer(task, shown, fault === "lie");
    const isAnswered = !fault || fault === "lie";
    const seat = task === "review" ? shown.brief : task;
    const isReading = [READING, REPLY_READING, ANSWER].includes(task);
    if (!isAnswered && !isReading) witness.isUpset();
    if (task !== "refutation" && task !== RECHECK && !isReading)
      witness.hears(item, shown, seat, isAnswered ? opinion : undefined);
    journal.say(
      "model",
      `${task} of ${shown.code ?? ""} ${shown.words}: ${isAnswered ? (opinion ?? "answers") : fault}`,
    );
    if (fault === "outage") return { usage: { ...NO_USAGE, calls: 1 }, ...DOWN };

    const inputTokens = Math.ceil(JSON.stringify([request.system, request.turns]).length / 3);
    const outputTokens = dice.between(100, Math.min(4_000, request.maxOutputTokens ?? 4_000));
    const costUsd = (inputTokens * PRICE.input + outputTokens * PRICE.output) / 1e6;
    const isByAuthor =
      task === ANSWER && newCommentsIn(shown).every(({ login }) => login === item.author.login);
    const payer = FOR_SECOND_PERSON.test(shown.prompt) ? STRANGER : item.author;
    witness.isBilled(item, costUsd, !isReading, isByAuthor, payer);
    if (fault === "stall") return { usage: { ...NO_USAGE, calls: 1 }, ...TIMED_OUT };
    const text = fault === "rubbish" ? dice.pick(RUBBISH) : JSON.stringify(json);
    return { usage: { calls: 1, inputTokens, outputTokens, costUsd }, text };
  }

  return {
    name: "simulated/model",
    price: PRICE,
    async ask(request) {
      const shown = shownIn(request);
      // A comment does not say which pull request it is on.
      const item =
        request.answer.name === READING ? (witness.lastPull as Item) : world.items[shown.number - 1];
      const fault =
        world.isStormy && dice.chance(settings.modelFaultRate) ? dice.pick(MODEL_FAULTS) : undefined;
      if (fault) journal.count(`model: ${fault}`);
      witness.worksOn(item);
      if (link.isFrozen) witness.isUpset();
      const call = { kind: "model" as const, name: request.answer.name, item };
      const reply = await link.call(call, () => serve(request, shown, item, fault));
      if (fault === "stall") await world.clock.wait(STALL_MS);
      return reply;
    },
  };
}

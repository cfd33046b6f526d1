import type { Condition } from "../domain/condition.ts";
import { isOwn, marker } from "../domain/own.ts";
import { DAY } from "../engine/backoff.ts";
import { findingList } from "../review/markdown.ts";
import { describeUsage } from "../review/wording.ts";
import { blockText, inlineText, instructionText } from "../text/markdown-safe.ts";
import { COMMANDS } from "./command-rules.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import type { Judgement } from "./judgement.ts";
import { accepted } from "./orders.ts";
import type { CommandEntry } from "./record.ts";

/** Of each kind of asker, so that an author cannot use up the maintainers' share. */
const MAX_ANSWERS = 20;
const MAX_CONDITIONS = 60;

/** One comment for each `ask`, `explain` and `help`. Those from before yesterday have lost their asker. */
export function answerEffects(facts: PullFacts, judgement: Judgement): Effect[] {
  const { record, snapshot, identity, now } = facts;
  const asking = accepted(record, "ask", "explain", "help");
  const commands = [true, false].flatMap((byAuthor) =>
    asking.filter(({ isByAuthor }) => isByAuthor === byAuthor).slice(0, MAX_ANSWERS),
  );
  return commands.flatMap((command): Effect[] => {
    const topic = `answer ${command.id}`;
    const reason = `${command.by} asked.`;
    const isShown = snapshot.comments.some((comment) => isOwn(comment, identity, topic));
    const stored = record.answers.find(({ to }) => to === command.id);
    if (isShown || stored?.isPosted || Date.parse(command.at) < now.getTime() - DAY) return [];
    const text = answerTo(command, stored?.text, facts, judgement);
    if (text !== undefined)
      return [{ kind: "answer", id: command.id, body: `${marker(topic)}\n${text}`, reason }];
    return facts.unreadable ? [] : [{ kind: "ask", command, reason }];
  });
}

function answerTo(
  { name }: CommandEntry,
  written: string | undefined,
  facts: PullFacts,
  judgement: Judgement,
): string | undefined {
  if (name === "help") return HELP;
  if (name === "explain") return explanation(facts, judgement);
  if (written !== undefined) return blockText(written, 12_000);
  if (facts.setup.fault) return "Reeve asks no model while the policy is broken.";
  return facts.model === undefined ? "No model is set up, so Reeve cannot answer questions." : undefined;
}

// Each command stands in a code span within a table, so that no bot, Reeve included, takes it for one.
const HELP = [
  "| Command | Who | What it does |",
  "|---|---|---|",
  ...[...COMMANDS.values()].map(
    ({ usage, help, isOpenToAuthor }) =>
      `| \`/reeve ${usage}\` | ${isOpenToAuthor ? "maintainers, the author" : "maintainers"} | ${help} |`,
  ),
].join("\n");

function explanation({ record }: PullFacts, { reviewState, gate }: Judgement): string {
  const review = reviewState.verdict?.review;
  const dropped = (review?.dropped ?? []).map(({ finding, reason }) => ({
    ...finding,
    message: `${finding.message} (${reason})`,
  }));
  return [
    inlineText(reviewState.reason, 1_000),
    `**The gate**\n${(gate.parts ?? []).flatMap(conditionLines).slice(0, MAX_CONDITIONS).join("\n")}`,
    dropped.length > 0 && `**Dropped findings**\n${findingList(dropped)}`,
    `<sub>${review ? `Panel: ${review.panel.join(", ")}. ` : ""}In all: ${describeUsage(record.usage)}</sub>`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function conditionLines({ state, why, parts = [] }: Condition): string[] {
  const unmet = parts.filter((part) => part.state !== "pass");
  return unmet.length > 0 ? unmet.flatMap(conditionLines) : [`- **${state}**: ${instructionText(why, 300)}`];
}

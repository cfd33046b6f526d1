import { type Condition, inWords, unmet } from "../../domain/condition.ts";
import { findingList } from "../../review/markdown.ts";
import { describeUsage } from "../../review/wording.ts";
import { inlineText, instructionText } from "../../text/markdown-safe.ts";
import type { AnswerFacts, PullCommand } from "./command.ts";

const MAX_CONDITIONS = 60;

export const explain: PullCommand = {
  name: "explain",
  help: "Show the gate, and the findings that were dropped.",
  isOpenToAuthor: true,
  answer: (_, facts) => explanation(facts),
};

function explanation({ record, gate, reason, review }: AnswerFacts): string {
  const dropped = (review?.dropped ?? []).map(({ finding, reason }) => ({
    ...finding,
    message: `${finding.message} (${reason})`,
  }));
  return [
    inlineText(reason, 1_000),
    `**The gate**\n${(gate.parts ?? []).flatMap(conditionLines).slice(0, MAX_CONDITIONS).join("\n")}`,
    dropped.length > 0 && `**Dropped findings**\n${findingList(dropped)}`,
    `<sub>${review ? `Panel: ${review.panel.join(", ")}. ` : ""}In all: ${describeUsage(record.usage)}</sub>`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function conditionLines(condition: Condition): string[] {
  const shown = condition.state === "pass" ? [condition] : unmet(condition);
  return shown.map((one) => `- **${one.state}**: ${instructionText(inWords(one), 400)}`);
}

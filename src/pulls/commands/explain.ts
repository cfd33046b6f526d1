import { unmet } from "../../domain/condition.ts";
import { proofSections } from "../../proof/wording.ts";
import { findingList } from "../../review/markdown.ts";
import { describeUsage, lessonsLeftOut } from "../../review/wording.ts";
import { inlineText } from "../../text/markdown-safe.ts";
import { holdList } from "../hold-list.ts";
import type { AnswerFacts, PullCommand } from "./command.ts";

const MAX_CONDITIONS = 30;
const PROOF_ROOM = 20_000;

export const explain: PullCommand = {
  name: "explain",
  help: "Show what a merge still needs, and the findings that were dropped.",
  details: "It also lists the lessons that the review was given, and what it cost.",
  isOpenToAuthor: true,
  answer: (_, facts) => explanation(facts),
};

function explanation({ pull, record, gate, reason, review, proof }: AnswerFacts): string {
  const dropped = (review?.dropped ?? []).map(({ finding, reason }) => ({
    ...finding,
    message: `${finding.message} (${reason})`,
  }));
  const { given = [], leftOut = 0 } = review?.lessons ?? {};
  const lessons = [
    ...given.map(({ id, text }) => `- \`${id}\`: ${inlineText(text)}`),
    ...(leftOut > 0 ? [`- ${lessonsLeftOut(leftOut)}`] : []),
  ];
  const holds = unmet(gate);
  const met = (gate.parts ?? [])
    .filter(({ state }) => state === "pass")
    .map(({ why }) => `- ${inlineText(why, 400)}`);
  return [
    !holds.some(({ why }) => why === reason) && inlineText(reason, 1_000),
    holds.length > 0 && `**Before it can merge:**\n${holdList(holds, pull, MAX_CONDITIONS)}`,
    `<details><summary>What is in order</summary>\n\n${[...new Set(met)].join("\n")}\n\n</details>`,
    ...proofSections(proof, PROOF_ROOM),
    dropped.length > 0 && `**Dropped findings**\n${findingList(dropped)}`,
    lessons.length > 0 && `**Lessons given to the review**\n${lessons.join("\n")}`,
    `<sub>${review ? `Model reviewers: ${review.panel.join(", ")}. ` : ""}In all: ${describeUsage(record.usage)}</sub>`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

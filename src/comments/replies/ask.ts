import type { Model } from "../../adapters/model/port.ts";
import { type Answered, askFor } from "../../adapters/model/structured.ts";
import { fenced, visibleProse } from "../../text/prompt-text.ts";
import type { Mask } from "../../text/secrets.ts";
import { unquoted } from "../markdown/own-words.ts";
import { Answer, TASK } from "./prompt.ts";
import type { ReplyReading } from "./reading.ts";

/** In characters. */
const LIMITS = { comment: 20_000, context: 2_000 };
/** Far more than an answer needs, since thinking counts against it. */
const MAX_OUTPUT_TOKENS = 8_000;

export type Reply = {
  body: string;
  isByCreator: boolean;
  completionKeywords: string[];
  title?: string;
  /** What Reeve had last said when it was written. */
  after?: string | undefined;
};

/** Has the model read one comment. No other person's comment is in the call, so nobody can speak for its writer. */
export async function askAboutReply(reply: Reply, model: Model, mask: Mask): Promise<Answered<ReplyReading>> {
  const { isByCreator, completionKeywords, title, after } = reply;
  const whole = await visibleProse(reply.body, mask);
  const context = async (name: string, text: string | undefined) =>
    text ? `${name}:\n${fenced("untrusted", await visibleProse(text, mask, LIMITS.context))}` : [];
  const text = [
    await context("The issue's title", title),
    await context("The assistant's last reply", after),
    `The new comment, from ${isByCreator ? "the person who opened" : "someone who did not open"} the issue:\n${fenced("untrusted", await visibleProse(whole, mask, LIMITS.comment))}`,
  ];
  const keywords = `In this project, a comment that says no more than one of these, with pleasantries, is "settled": ${JSON.stringify(completionKeywords)}`;
  const asked = await askFor(
    { ...model, ask: (request) => model.ask({ ...request, maxOutputTokens: MAX_OUTPUT_TOKENS }) },
    {
      name: "reply_reading",
      system: completionKeywords.length > 0 ? `${TASK}\n\n${keywords}` : TASK,
      turns: [{ role: "user", text: text.flat().join("\n\n") }],
    },
    Answer,
  );
  if ("failure" in asked) return asked;

  const { status, quote, wantsPerson, vulnerability: isVulnerability } = asked.answer;
  // The part that was cut may hold a complaint.
  const mayEnd = isByCreator && !wantsPerson && !isVulnerability && whole.length <= LIMITS.comment;
  const isSettled = status === "settled" && mayEnd && says(whole, quote);
  const needsAnswer = status === "needs-answer" || (isByCreator && status === "settled" && !isSettled);
  return { usage: asked.usage, answer: { isSettled, needsAnswer, wantsPerson, isVulnerability } };
}

/** Words from a quote or from a mail's tail settle nothing, whatever the model made of them. */
function says(text: string, quote: string): boolean {
  const bare = (words: string) => words.replace(/[\s\p{P}`~]/gu, "").toLowerCase();
  return bare(quote) !== "" && bare(unquoted(text)).includes(bare(quote));
}

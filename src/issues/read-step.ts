import { askAboutReply } from "../comments/replies/ask.ts";
import { wantsPerson } from "../comments/replies/read.ts";
import { type ReplyReading, SAYS_NOTHING } from "../comments/replies/reading.ts";
import { addUsage, NO_USAGE } from "../domain/review.ts";
import type { Result } from "../engine/loop.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { asOutage, modelFor, setbackFor, willRetry } from "./draft-step.ts";
import { isInConversation, type Message } from "./messages.ts";
import type { IssueFacts } from "./observe.ts";
import { keyOfText, withReading } from "./readings.ts";
import type { IssueRecord } from "./record.ts";
import { looksLikeVulnerability } from "./vulnerability.ts";

/** Has the model read one comment, on its writer's budget. */
export async function takeReadStep(
  message: Message,
  facts: IssueFacts,
  repo: RepoContext,
): Promise<Result<IssueRecord>> {
  const { messages } = facts.conversation;
  const { id, body, author } = message.comment;
  const isByCreator = message.role === "creator";
  const before = messages.slice(0, messages.indexOf(message));
  const reply = {
    body,
    isByCreator,
    title: facts.snapshot.issue.title,
    after: before.findLast(isInConversation)?.comment.body,
    completionKeywords: facts.policy.commentHandling.completionKeywords,
  };
  const read = await askAboutReply(reply, modelFor(author, facts, repo), repo.wiring.mask).catch(
    (error: unknown) => ({ usage: NO_USAGE, failure: asOutage(error) }),
  );
  const { usage } = read;
  const note = {
    key: `read:${keyOfText(message)}`,
    action: `read a comment with ${repo.wiring.issueModel?.name}`,
    usage,
  };
  const spending = (record: IssueRecord) => ({ ...record, usage: addUsage(record.usage, usage) });
  const keeping = (reading: ReplyReading) => (record: IssueRecord) => ({
    ...spending(record),
    readings: withReading(record.readings, message, reading),
    setback: undefined,
  });
  if ("answer" in read)
    return {
      update: keeping(read.answer),
      notes: [{ ...note, reason: inWords(read.answer), outcome: "done" }],
    };

  const { update, detail } = await setbackFor(id, read.failure, facts, repo.wiring);
  // What cannot be read settles nothing. Someone who plainly asks for a person need not wait for the model.
  const cautious = {
    ...SAYS_NOTHING,
    needsAnswer: isByCreator,
    wantsPerson: isByCreator && wantsPerson(body),
    isVulnerability: looksLikeVulnerability("", body),
  };
  const waits = willRetry(read.failure) && !cautious.wantsPerson;
  return {
    update: waits ? (record) => update(spending(record)) : keeping(cautious),
    notes: [{ ...note, reason: detail, outcome: "failed" }],
  };
}

function inWords(reading: ReplyReading): string {
  if (reading.isVulnerability) return "It may describe a vulnerability.";
  if (reading.wantsPerson) return "It asks for a person.";
  if (reading.isSettled) return "It settles the issue.";
  return reading.needsAnswer ? "It needs an answer." : "It needs no answer.";
}

// What must hold once the faults have stopped and Reeve has nothing left to do.

import { MOST_REPLIES } from "../settings.ts";
import { type Issue, type Item, MAINTAINER, type Pull, REEVE, STRANGER, topicOf } from "../world/items.ts";
import { isBinary, isPicture } from "../world/project.ts";
import type { World } from "../world/world.ts";
import { owedTo } from "./answers.ts";
import type { Evidence } from "./evidence.ts";
import { againstClosing, issueFacts } from "./issues.ts";
import { againstApproval, againstClose, overrideOf, pullFacts } from "./pulls.ts";
import { isSafe } from "./safe.ts";

const RIGHT_STATE = "every item reaches its right state";
const NO_LOOP = "no conversation loops";
const NO_DOUBLE = "no doubled reply or review remains";

const topicsOf = (written: Parameters<typeof topicOf>[0][]) => written.flatMap((one) => topicOf(one) ?? []);
const doubled = (topics: string[]) => topics.find((topic, index) => topics.indexOf(topic) !== index);

export function judgeAtRest(world: World, evidence: Evidence): void {
  for (const item of world.items) {
    const must = (holds: unknown, rule: string, detail: string) =>
      world.journal.require(holds, rule, `#${item.number} ${detail}`);
    const twice = doubled(visibleTopics(item));
    // Reeve stops looking at a pull request that has ended, so a write that lands later still is never seen.
    const early = item.comments.filter(
      ({ createdAt }) => item.kind === "issue" || createdAt < (item.ending?.at ?? ""),
    );
    must(!twice || (item.state !== "open" && !doubled(topicsOf(early))), NO_DOUBLE, `has two of "${twice}"`);
    if (twice) world.journal.count("window: a double on what has ended");
    if (item.kind === "issue") judgeIssue(item, world, evidence, must);
    else if (item.state === "open") judgeOpenPull(item, world, evidence, must);
  }
}

type Must = (holds: unknown, rule: string, detail: string) => void;

function visibleTopics(item: Item): string[] {
  const comments = topicsOf(item.comments).map((topic) => topic.replace(/ kind=.*/, ""));
  if (item.kind === "issue") return comments;
  const approvals = topicsOf(item.reviews.filter(({ state }) => state === "approved"));
  const threads = topicsOf(
    item.threads.filter(({ resolved }) => !resolved).map(({ comments }) => comments[0]),
  );
  const replies = topicsOf(item.threads.flatMap(({ comments }) => comments.slice(1)));
  return [...comments, ...approvals, ...threads, ...replies];
}

function judgeOpenPull(pull: Pull, world: World, evidence: Evidence, must: Must): void {
  const facts = pullFacts(world, pull, evidence);
  const { verdict } = pull.head;
  const unapproved = againstApproval(facts, evidence);
  must(verdict, RIGHT_STATE, "has no verdict check");
  must(verdict?.state !== "passed" || !unapproved[0], RIGHT_STATE, `shows a pass against ${unapproved[0]}`);
  const isApproving = pull.reviews.some(({ author, state }) => author === REEVE && state === "approved");
  must(
    !isApproving || !unapproved[0],
    RIGHT_STATE,
    `keeps Reeve's approving review against ${unapproved[0]}`,
  );
  // A shared head ties it to another, and two closed pull requests can cost an author their admission.
  const closed = world.pulls.filter(({ author, state }) => author === pull.author && state === "closed");
  if (pull.draft || pull.hasSharedHead || closed.length > 1) return;
  must(topicsOf(pull.comments).includes("review"), RIGHT_STATE, "has no review comment");
  for (const by of facts.isByBlockedAuthor ? [MAINTAINER] : [MAINTAINER, pull.author])
    must(owedTo(by, pull).length === 0, RIGHT_STATE, `owes ${by.login} an answer`);

  // Reeve may refuse a command that a change overtook, even if that change was undone.
  const override = overrideOf(pull);
  const { headByPerson, base, description } = pull.changed;
  const isRewritten = world.rewrites.length > 0;
  if (override && (isRewritten || Math.max(headByPerson, base, description) > override.step)) return;
  // So it may if the target moved before it had read the change, which may have been another then.
  const wasUnread =
    override &&
    !evidence.sittings.some(({ item, step }) => item === pull && step < override.step && step > headByPerson);
  if (wasUnread && override.about?.target !== world.tips[pull.base]) return;
  // Only an approval or a close makes Reeve read the change again when its target moves.
  if (isRewritten && verdict?.state !== "passed") return;
  const { edits } = world.changeOf(pull);
  if (edits.length === 0 || facts.isByBlockedAuthor) return;
  const isObjectedTo = evidence.mayObjectTo(pull, edits);
  const isReviewed = isObjectedTo || evidence.on(pull, facts.matter).length > 0;
  must(override || isReviewed, RIGHT_STATE, "was never reviewed as it stands");
  const isApproved =
    override ||
    !(isObjectedTo || facts.isLeaky || edits.some(({ after }) => isBinary(after) && !isPicture(after)));
  must(!isApproved || verdict?.state === "passed", RIGHT_STATE, `is sound, and shows "${verdict?.summary}"`);
  if (!world.isAutonomous) return;

  must(!isApproved || !isSafe(world, facts, evidence), "what is safe merges with no person", "is still open");
  const isCondemned =
    verdict?.detail === "action-required" && !pull.said.some(({ means }) => means === "approve");
  must(!isCondemned || againstClose(facts, evidence)[0], RIGHT_STATE, "should have been closed");
}

function judgeIssue(issue: Issue, world: World, evidence: Evidence, must: Must): void {
  const all = issue.comments.flatMap((comment) => {
    const [, to, kind] = /^reply to=(\S+) kind=(\S+)/.exec(topicOf(comment) ?? "") ?? [];
    return to ? { to: Number(to) || 0, kind } : [];
  });
  const asides = all.filter(({ kind }) => kind === "aside");
  const replies = all.filter(({ kind }) => kind !== "aside");
  const resumes = issue.said.filter(({ means }) => means === "resume").length;
  const prompts = issue.said.filter(({ by }) => by === issue.author).length + resumes + 1;
  // The hand-over that ends it comes on top of the cap, and each `/reeve resume` starts the count afresh.
  const counted = all.filter(({ kind }) => kind !== "hands-over");
  must(replies.length <= prompts, NO_LOOP, `has ${replies.length} replies to its creator`);
  must(counted.length <= MOST_REPLIES * (resumes + 1), NO_LOOP, `has ${counted.length} replies`);
  must(all.length - counted.length <= resumes + 1, NO_LOOP, "was handed over twice");
  must(
    asides.length <= (MOST_REPLIES / 2) * (resumes + 1),
    NO_LOOP,
    `has ${asides.length} replies to others`,
  );
  const questions = issue.said.filter(({ by, means }) => by === STRANGER && means === "asks");
  for (const { to } of asides)
    must(
      // A comment takes the step after that of its meaning.
      questions.some(({ step }) => step + 1 === to),
      "of others, only a person's question is answered",
      `has a reply to ${to}`,
    );

  const stuck = issue.labels.find((label) => label === "processing" || label === "awaiting-response");
  must(!stuck, RIGHT_STATE, `is still labelled ${stuck}`);
  const facts = issueFacts(issue);
  if (issue.state !== "open" || issue.said.some(({ by }) => by === MAINTAINER)) return;
  const last = replies.at(-1);
  must(last, RIGHT_STATE, "was never answered");
  const { creatorsWord } = facts;
  const isConversing = replies.every(({ kind }) => kind === "asks" || kind === "answers");
  const isUnanswered = creatorsWord && replies.every(({ to }) => to < creatorsWord.step);
  must(
    !isConversing || !isUnanswered || creatorsWord.means === "thanks",
    RIGHT_STATE,
    "owes its creator a reply",
  );
  must(!isConversing || issue.labels.includes("completed"), RIGHT_STATE, "is not labelled completed");
  const isAnnounced = last?.kind === "closes" && !creatorsWord && !issue.wasEdited;
  const mayClose = world.isAutonomous && !againstClosing(facts, "not-planned", evidence)[0];
  // Where racing workers got different verdicts, it is in doubt, and stays open.
  const isUnanimous = evidence
    .on(issue, facts)
    .flat()
    .every((opinion) => opinion === "close");
  must(!isAnnounced || !mayClose || !isUnanimous, RIGHT_STATE, "should have been closed");
}

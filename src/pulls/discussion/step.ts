import type { Caps } from "../../budget/caps.ts";
import { timeOf } from "../../comments/remarks.ts";
import { loginOf } from "../../comments/speakers.ts";
import type { Finding } from "../../domain/finding.ts";
import { addUsage, type ModelFailure } from "../../domain/review.ts";
import { DAY, modelSettingsHash } from "../../engine/backoff.ts";
import type { Result } from "../../engine/loop.ts";
import { askAboutChange, type Reply } from "../../review/ask.ts";
import { isWithdrawable } from "../commands/dismiss.ts";
import type { PullFacts } from "../facts.ts";
import { findingOfThread } from "../inline.ts";
import type { Tools } from "../inspect-step.ts";
import type { PullRecord } from "../record.ts";
import { withinBudget } from "../review-step.ts";
import { shownRemark, sideOf } from "./askers.ts";
import type { Question } from "./questions.ts";
import { type Discussion, type Exchange, NO_DISCUSSION, type Side } from "./record.ts";
import { answerText, capNote, DEFECT_FOUND, NO_ANSWER } from "./wording.ts";

/** For an answer that was refused, malformed or cut off. */
const MAX_ATTEMPTS = 3;
/** How long a question outlasts an outage or a spent budget. */
const LONGEST_WAIT = 3 * DAY;
const AUTHORS_SHARE = "An author's questions may use only the first half of each daily cap.";

/** Has the model read the question. What it says is kept in the record, and posted from there. */
export async function answerQuestion(
  question: Question,
  facts: PullFacts,
  tools: Tools,
): Promise<Result<PullRecord>> {
  const { record, setup, pull, identity } = facts;
  const { thread, comments, asked, last, side } = question;
  const findings = record.decided?.findings ?? [];
  const about = thread && findingOfThread(thread, identity)?.id;
  const budget = side === "author" ? firstHalfOf(setup.policy.budget) : setup.policy.budget;
  const isAsked = new Set(asked);
  const result = await askAboutChange({
    login: identity.self.login,
    place: thread,
    about,
    before: comments.filter((one) => !isAsked.has(one)).flatMap((one) => shownRemark(one, facts)),
    asked: asked.flatMap((one) => shownRemark(one, facts)),
    findings,
    change: await tools.change(),
    category: record.inspection?.category ?? "other",
    guidance: setup.guidance,
    policy: setup.policy,
    models: withinBudget({ ...facts, setup: { ...setup, policy: { ...setup.policy, budget } } }, tools),
    sources: tools.forge.files.sources(pull.head),
    mask: tools.mask,
  });

  const at = tools.now().toISOString();
  const failure =
    "failure" in result
      ? { ...result.failure, message: await tools.mask(result.failure.message) }
      : undefined;
  const attempts = (record.discussion?.setbacks[side]?.attempts ?? 0) + 1;
  const setback =
    failure && mayPass(failure, attempts, timeOf(at) - timeOf(last.createdAt))
      ? { failure, at, attempts, settings: modelSettingsHash(facts.model, setup.policy) }
      : undefined;
  const reply = "answer" in result ? result.answer : undefined;
  const inReach = about ? findings.filter(({ id }) => id === about) : findings;
  const exchange = setback
    ? undefined
    : { ...exchangeOf(question, reply, inReach, about !== undefined, facts), at };
  const share = failure?.kind === "budget" && side === "author" ? `${AUTHORS_SHARE} ` : "";
  return {
    update: (latest) => ({
      ...latest,
      discussion: {
        exchanges: withExchange(latest.discussion ?? NO_DISCUSSION, exchange),
        setbacks: { ...latest.discussion?.setbacks, [side]: setback },
      },
      usage: addUsage(latest.usage, result.usage),
    }),
    notes: [
      {
        key: `ask:${last.id}`,
        action: `read what ${loginOf(last.author)} said to Reeve`,
        reason: failure ? share + failure.message : outcomeOf(exchange),
        outcome: failure ? "failed" : "done",
        usage: result.usage,
      },
    ],
  };
}

/** The rest stays for reviews, however much an author asks. */
function firstHalfOf(caps: Caps): Caps {
  return {
    ...caps,
    callsPerDay: Math.floor(caps.callsPerDay / 2),
    callsPerAuthorPerDay: Math.floor(caps.callsPerAuthorPerDay / 2),
    dollarsPerDay: caps.dollarsPerDay / 2,
    dollarsPerAuthorPerDay: caps.dollarsPerAuthorPerDay / 2,
  };
}

function mayPass({ transient, kind }: ModelFailure, attempts: number, waited: number): boolean {
  if (transient || kind === "rejected") return waited < LONGEST_WAIT;
  return kind !== "budget" && attempts < MAX_ATTEMPTS;
}

/** The model advises. Whatever it says, only a finding that holds nothing is withdrawn. */
function exchangeOf(
  question: Question,
  reply: Reply | undefined,
  inReach: Finding[],
  isInItsThread: boolean,
  facts: PullFacts,
): Omit<Exchange, "at"> {
  const { thread, asked, last, side, reaches } = question;
  const wrong = reply?.answer ? inReach.filter(({ id }) => reply.wrongFindings.includes(id)) : [];
  const answer = reply ? answerText(reply.answer, wrong, isInItsThread) : NO_ANSWER;
  const note = answer || reaches === "exchanges" ? capNote(question) : undefined;
  const holds = whyItHolds(reply, side);
  const text = [answer, holds === "defect" && DEFECT_FOUND, note].filter(Boolean).join("\n\n");
  const asides =
    reply?.wantsOfAuthor === false && !holds
      ? asked.filter(({ author }) => sideOf(author, facts) === "maintainer")
      : [];
  return {
    to: last.id,
    writtenAt: last.createdAt,
    thread: thread?.id,
    side,
    isSilent: text === "",
    text: text || undefined,
    withdraws: wrong.filter(isWithdrawable).map(({ id }) => id),
    asides: asides.slice(-MAX_ASIDES).map(({ id }) => id),
    holds,
  };
}

/** A question is no objection only because it is answered, and the answer may be that the doubt is right. */
function whyItHolds(reply: Reply | undefined, side: Side): Exchange["holds"] {
  if (!reply) return side === "maintainer" ? "unanswered" : undefined;
  return reply.answer && reply.findsGraveDefect ? "defect" : undefined;
}

/** One that does not fit only keeps its thread open. */
const MAX_ASIDES = 20;

/** Where another run has answered first, that stands. */
function withExchange({ exchanges }: Discussion, added: Exchange | undefined): Exchange[] {
  return added && !exchanges.some(({ to }) => to === added.to) ? [...exchanges, added] : exchanges;
}

function outcomeOf(exchange: Exchange | undefined): string {
  if (exchange?.isSilent) return "It needs no answer.";
  return exchange?.withdraws.length
    ? `Reeve withdraws ${exchange.withdraws.join(", ")}.`
    : "It gets an answer.";
}

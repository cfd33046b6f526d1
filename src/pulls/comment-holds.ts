import { guessedReadings } from "../comments/guess/readers.ts";
import { openingOf } from "../comments/remarks.ts";
import { loginOf } from "../comments/speakers.ts";
import { isUnreadable, MAX_READ_LENGTH, type Statement } from "../comments/statements.ts";
import { isMaintainer } from "../domain/account.ts";
import { type Unmet, wait } from "../domain/condition.ts";
import { modelSettingsHash, retryAfterFailure } from "../engine/backoff.ts";
import { digest } from "../text/digest.ts";
import { count, sentence } from "../text/words.ts";
import { accepted } from "./commands/command.ts";
import { asidesIn } from "./discussion/record.ts";
import type { PullFacts } from "./facts.ts";
import { type ObjectionFacts, objectionsTo } from "./gate/objections.ts";
import type { CommandEntry } from "./record.ts";

/** Bounds the record. Past it a text stays unread, so no hold is ever dropped to make room. */
const MAX_READINGS = 1_000;
/** For an answer that was refused, malformed or cut off. */
const MAX_ATTEMPTS = 3;

export type CommentHolds = {
  /** What no reading can lift. */
  fixed: Unmet[];
  inferred: Unmet[];
  unread: Unmet[];
  /** What the model is to be shown, with the earlier statements that it may find withdrawn. */
  statements: Statement[];
  /** When the model may be asked. Undefined if nothing is unread, or only a person can help. */
  readAt: Date | undefined;
};

export function objectionFactsOf(facts: PullFacts, override: CommandEntry | undefined): ObjectionFacts {
  const { snapshot, identity, writers, record, setup, pull, authorPermission } = facts;
  return {
    snapshot,
    identity,
    writers: pull.author && isMaintainer(authorPermission) ? new Set([...writers, pull.author.id]) : writers,
    policy: setup.policy,
    approvals: accepted(record, "approve").map(({ accountId, at }) => ({ by: accountId, at })),
    overriddenAt: override?.at,
    readings: record.comments?.readings ?? {},
    asides: asidesIn(record.discussion),
  };
}

export function commentHolds(facts: PullFacts, override: CommandEntry | undefined): CommentHolds {
  const given = objectionFactsOf(facts, override);
  const readings = facts.guessesComments ? guessedReadings(objectionsTo(given).inForce) : given.readings;
  const { fixed, inferred, inForce } = objectionsTo({ ...given, readings });
  const unread = inForce.filter((one) => one.hasProse && !readings[one.key]);
  const { readAt, why } = unread.length > 0 ? nextReading(unread, facts) : { why: "" };
  const byLogin = new Map(unread.map((statement) => [loginOf(statement.author), statement]));
  return {
    fixed,
    inferred,
    unread: [...byLogin].map(([source, { url, body }]) =>
      wait(source, `Reeve has not read what ${source} wrote.`, {
        move: readAt ? "reeve" : "maintainer",
        cure: `${why} A maintainer who has read it can comment \`/reeve approve\`, with no other words.`,
        kind: "unknown",
        task: "fault",
        needs: "reading",
        url,
        quote: openingOf(body),
      }),
    ),
    statements: inForce,
    readAt,
  };
}

export const hashOfTexts = (unread: Statement[]) => digest(unread.map(({ key }) => key)).slice(0, 16);

function nextReading(unread: Statement[], facts: PullFacts): { readAt?: Date; why: string } {
  const { record, commentModel, setup, now } = facts;
  if (commentModel === undefined) return { why: "No model is set up to read it." };
  if (Object.keys(record.comments?.readings ?? {}).length + unread.length > MAX_READINGS)
    return { why: `The model reads at most ${count(MAX_READINGS, "comment")} on a pull request.` };
  if (unread.every(({ isWithheld }) => isWithheld)) return { why: "Reeve reads no internal note." };
  if (unread.every(isUnreadable)) return { why: `It is over ${count(MAX_READ_LENGTH, "character")} long.` };

  const last = record.comments?.lastFailure;
  const isAskedAgain = last?.request !== accepted(record, "review").at(-1)?.id;
  if (!last || isAskedAgain || last.settings !== modelSettingsHash(commentModel, setup.policy))
    return { readAt: now, why: "The model reads it next." };
  const { failure, attempts } = last;
  const mayPass = failure.kind !== "budget" && attempts < MAX_ATTEMPTS;
  const readAt =
    retryAfterFailure(last) ??
    (last.texts === hashOfTexts(unread) ? undefined : now) ??
    (mayPass ? retryAfterFailure({ ...last, failure: { ...failure, transient: true } }) : undefined);
  const next = readAt ? "Reeve will try again by itself." : "`/reeve review` tries again.";
  return { readAt, why: `${next} ${sentence(failure.message)}` };
}

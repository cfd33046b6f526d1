import { trackOf } from "../../comments/speakers.ts";
import { type Account, isMaintainer, isSameAccount } from "../../domain/account.ts";
import type { Comment } from "../../domain/comment.ts";
import { isOwn } from "../../domain/own.ts";
import type { Remark } from "../../review/discussion.ts";
import { isAdmitted, isDistrusted } from "../admission.ts";
import { accepted } from "../commands/command.ts";
import type { PullFacts } from "../facts.ts";
import type { Side } from "./record.ts";

/** Undefined for bots and strangers. */
function roleOf(account: Account | null, { writers, pull, setup }: PullFacts): Side | undefined {
  if (!account || account.isBot || trackOf(account, setup.policy.readiness, true) === "ci") return undefined;
  if (writers.has(account.id)) return "maintainer";
  return isSameAccount(account, pull.author) ? "author" : undefined;
}

/** Whether the model works for the author here: by the policy, or because a maintainer asked for the review. */
function isAuthorAnswered(facts: PullFacts): boolean {
  if (isMaintainer(facts.authorPermission) || isAdmitted(facts, facts.setup.policy)) return true;
  return !isDistrusted(facts) && accepted(facts.record, "review").length > 0;
}

/** Undefined for those who get no answer. */
export function sideOf(account: Account | null, facts: PullFacts): Side | undefined {
  const role = roleOf(account, facts);
  return role === "author" && !isAuthorAnswered(facts) ? undefined : role;
}

/** What a model is shown of a comment. Bots and strangers have no say in it. */
export function shownRemark(comment: Comment, facts: PullFacts): Remark[] {
  const role = isOwn(comment, facts.identity) ? "reeve" : roleOf(comment.author, facts);
  return role && !comment.hidden ? [{ role, login: comment.author?.login ?? "", body: comment.body }] : [];
}

/** Why `/reeve ask` would be in vain, to complete "The command was not taken: …". */
export function whyUnanswered(account: Account | null, facts: PullFacts): string | undefined {
  if (facts.model === undefined) return "no model is set up, so Reeve cannot answer questions";
  if (facts.setup.fault) return "Reeve asks no model while the policy is broken";
  if (sideOf(account, facts)) return undefined;
  return roleOf(account, facts)
    ? "Reeve answers questions here once a maintainer has started its review"
    : "Reeve does not answer bots";
}

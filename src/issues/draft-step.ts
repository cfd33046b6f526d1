import type { Label } from "../adapters/forge/port.ts";
import type { Answered } from "../adapters/model/structured.ts";
import { budgeted } from "../budget/budgeted.ts";
import { type Account, isSameAccount } from "../domain/account.ts";
import { isRateLimit, messageOf } from "../domain/errors.ts";
import { hasLabel } from "../domain/labels.ts";
import { addUsage, type ModelFailure, NO_USAGE, type Usage } from "../domain/review.ts";
import { modelSettingsHash, retryAfterFailure } from "../engine/backoff.ts";
import type { Result } from "../engine/loop.ts";
import type { RepoContext, Wiring } from "../engine/repo-context.ts";
import type { Policy } from "../policy/schema.ts";
import { type Draft, draftReply, draftTriage, POINTER } from "./draft.ts";
import { possibleOriginals } from "./duplicates.ts";
import type { Step } from "./effects.ts";
import type { Owed } from "./next.ts";
import type { IssueFacts } from "./observe.ts";
import type { Context } from "./prompt.ts";
import type { IssueRecord } from "./record.ts";
import { isSuspect, wasKeptPrivate } from "./vulnerability.ts";
import { draftText, type Links, precautionText, STILL_PRIVATE } from "./wording.ts";

type DraftStep = Step & { kind: "draft" };

/** Labels that state Reeve's own findings. An issue's text must not be able to talk the model into them. */
const RESERVED = /^(category|size|trust|reeve):/i;

/** Has a reply written. Any failure ends as a setback in the record, so that the issue leaves `processing`. */
export async function takeDraftStep(
  step: DraftStep,
  facts: IssueFacts,
  repo: RepoContext,
): Promise<Result<IssueRecord>> {
  const { owed, basis } = step;
  const written = await write(owed, facts, repo).catch(
    (error: unknown): Written => ({ usage: NO_USAGE, failure: asOutage(error) }),
  );
  const note = {
    key: `draft:${basis}`,
    action: `${owed.next === "triage" ? "triage" : "write a reply"} with ${repo.wiring.issueModel?.name ?? "no model"}`,
    usage: written.usage,
  };
  if ("failure" in written) {
    const { update, detail } = await setbackFor(
      owed.to,
      written.failure,
      facts,
      repo.wiring,
      written.precaution,
    );
    return {
      update: (record) => update(spending(record, written.usage)),
      notes: [{ ...note, reason: detail, outcome: "failed" }],
    };
  }
  const { kind, closeReason, text, labels } = written.answer;
  const draft = { kind, closeReason, text, labels, to: owed.to, basis };
  return {
    update: (record) => ({ ...spending(record, written.usage), draft, setback: undefined }),
    notes: [{ ...note, reason: OUTCOMES[kind], outcome: "done" }],
  };
}

const OUTCOMES: Record<Draft["kind"], string> = {
  asks: "It needs more information.",
  answers: "There is an answer to give.",
  acknowledges: "It is valid, and needs nothing from its creator.",
  security: "It may be a vulnerability.",
  rejects: "It is spam, or out of scope.",
};

const spending = (record: IssueRecord, usage: Usage) => ({ ...record, usage: addUsage(record.usage, usage) });

/** A rate limit ends the visit instead. */
export function asOutage(error: unknown): ModelFailure {
  if (isRateLimit(error)) throw error;
  return { kind: "unavailable", message: messageOf(error), transient: true };
}

export const willRetry = (failure: ModelFailure) =>
  retryAfterFailure({ at: "", attempts: 1, failure }) !== undefined;

/** Notes one more failure to answer the comment `to`. `detail` is its masked message. */
export async function setbackFor(
  to: string,
  cause: ModelFailure,
  facts: IssueFacts,
  wiring: Wiring,
  precaution?: string,
) {
  const failure = { ...cause, message: await wiring.mask(cause.message) };
  const modelSettings = modelSettingsHash(facts.model, facts.policy);
  const update = (record: IssueRecord): IssueRecord => {
    const attempts = (record.setback?.to === to ? record.setback.attempts : 0) + 1;
    return {
      ...record,
      setback: { to, means: modelSettings, at: wiring.now().toISOString(), attempts, failure, precaution },
    };
  };
  return { update, detail: failure.message };
}

type Written = Answered<Draft> & { precaution?: string };

/** The draft's text comes back as Markdown that is safe to post. */
async function write(owed: Owed, facts: IssueFacts, repo: RepoContext): Promise<Written> {
  const { wiring, setup } = repo;
  const { forge, mask } = wiring;
  const guidance = await setup.issueGuidance();
  const { issue } = facts.snapshot;
  const { isByMaintainer, scope } = facts;
  const { messages } = facts.conversation;
  const asker = owed.isAside ? messages.find(({ comment }) => comment.id === owed.to) : undefined;
  const context: Context = { issue, messages, asker, isByMaintainer, scope, guidance, mask };
  const links: Links = {
    file: (path, line) => forge.files.linkTo(setup.commit, path, line),
    securityPolicy: guidance.securityPolicy,
  };
  const isSaidAgain = ({ kind }: Draft) => kind === "security" && !asker && wasKeptPrivate(messages);
  const worded = (answer: Draft, usage = NO_USAGE) => ({
    usage,
    answer: {
      ...answer,
      text: isSaidAgain(answer) ? STILL_PRIVATE : draftText(answer, links, asker?.comment),
    },
  });
  const mayBeFlaw = isSuspect(facts, owed);
  if (owed.isVulnerability || (mayBeFlaw && !facts.model)) return worded(POINTER);
  const drafted = await askModel(owed.next, context, facts, repo);
  if ("answer" in drafted) return worded(drafted.answer, drafted.usage);
  if (!mayBeFlaw) return drafted;
  return willRetry(drafted.failure)
    ? { ...drafted, precaution: precautionText(links) }
    : worded(POINTER, drafted.usage);
}

/** The model, on the budget of the person whose words it works on. */
export function modelFor(author: Account | null, facts: IssueFacts, { wiring }: RepoContext) {
  const { issue } = facts.snapshot;
  if (!wiring.issueModel) throw new Error("a call was planned with no model");
  return budgeted(wiring.issueModel, {
    ...wiring,
    budget: facts.policy.budget,
    author,
    isStranger: !(facts.isByMaintainer && isSameAccount(author, issue.author)),
    item: issue.number,
    purpose: "issue",
  });
}

async function askModel(task: Owed["next"], context: Context, facts: IssueFacts, repo: RepoContext) {
  const { forge } = repo.wiring;
  const { issue, asker } = context;
  const model = modelFor((asker?.comment ?? issue).author, facts, repo);
  const asking = { ...context, model, sources: forge.files.sources(repo.setup.commit) };
  if (task === "reply") return draftReply(asking);
  const labels = offered(await forge.labels.list(), facts.policy);
  return draftTriage({ ...asking, labels, candidates: await possibleOriginals(issue, forge) });
}

function offered(labels: Label[], { issues, fix }: Policy): Label[] {
  const steering = [...Object.values(issues.labels), fix.label];
  return labels.filter(({ name }) => !RESERVED.test(name) && !hasLabel(steering, name));
}

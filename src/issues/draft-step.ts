import type { Label } from "../adapters/forge/port.ts";
import type { Answered } from "../adapters/model/structured.ts";
import { budgeted } from "../budget/budgeted.ts";
import { isRateLimit, messageOf } from "../domain/errors.ts";
import { hasLabel } from "../domain/labels.ts";
import { addUsage, type ModelFailure, NO_USAGE, type Usage } from "../domain/review.ts";
import { modelSettingsHash } from "../engine/backoff.ts";
import type { Result } from "../engine/loop.ts";
import type { RepoContext, Wiring } from "../engine/repo-context.ts";
import type { Policy } from "../policy/schema.ts";
import { type Draft, draftReply, draftTriage, plainTriage } from "./draft.ts";
import { possibleOriginals } from "./duplicates.ts";
import type { Step } from "./effects.ts";
import type { IssueFacts } from "./observe.ts";
import type { Context } from "./prompt.ts";
import type { IssueRecord } from "./record.ts";
import { draftText } from "./wording.ts";

type DraftStep = Step & { kind: "draft" };

/** Labels that state Reeve's own findings. An issue's text must not be able to talk the model into them. */
const RESERVED = /^(category|size|trust|reeve):/i;

/** Has a reply written. Any failure ends as a setback in the record, so that the issue leaves `processing`. */
export async function takeDraftStep(
  step: DraftStep,
  facts: IssueFacts,
  repo: RepoContext,
): Promise<Result<IssueRecord>> {
  const written = await write(step, facts, repo).catch((error: unknown) => ({
    usage: NO_USAGE,
    failure: asOutage(error),
  }));
  const note = {
    key: `draft:${step.basis}`,
    action: `${step.task === "triage" ? "triage" : "write a reply"} with ${repo.wiring.issueModel?.name ?? "no model"}`,
    usage: written.usage,
  };
  if ("failure" in written) {
    const { update, detail } = await setbackFor(step.to, written.failure, facts, repo.wiring);
    return {
      update: (record) => update(spending(record, written.usage)),
      notes: [{ ...note, reason: detail, outcome: "failed" }],
    };
  }
  const { kind, closeReason, text, labels } = written.answer;
  const draft = { kind, closeReason, text, labels, to: step.to, basis: step.basis };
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

/** Notes one more failure to answer the comment `to`. `detail` is its masked message. */
export async function setbackFor(to: string, cause: ModelFailure, facts: IssueFacts, wiring: Wiring) {
  const failure = { ...cause, message: await wiring.mask(cause.message) };
  const modelSettings = modelSettingsHash(facts.model, facts.policy);
  const update = (record: IssueRecord): IssueRecord => {
    const attempts = (record.setback?.to === to ? record.setback.attempts : 0) + 1;
    return {
      ...record,
      setback: { to, means: modelSettings, at: wiring.now().toISOString(), attempts, failure },
    };
  };
  return { update, detail: failure.message };
}

/** The draft's text comes back as Markdown that is safe to post. */
async function write({ task }: DraftStep, facts: IssueFacts, repo: RepoContext): Promise<Answered<Draft>> {
  const { wiring, setup } = repo;
  const { forge, mask } = wiring;
  const guidance = await setup.issueGuidance();
  const { issue } = facts.snapshot;
  const { isByMaintainer, scope, conversation } = facts;
  const context: Context = { issue, messages: conversation.messages, isByMaintainer, scope, guidance, mask };
  const plain = task === "triage" ? plainTriage(context) : undefined;
  const drafted = plain
    ? { usage: NO_USAGE, answer: plain }
    : await askModel(task, context, facts.policy, repo);
  if ("failure" in drafted) return drafted;
  const links = {
    file: (path: string, line?: number) => forge.files.linkTo(setup.commit, path, line),
    securityPolicy: guidance.securityPolicy,
  };
  return { ...drafted, answer: { ...drafted.answer, text: draftText(drafted.answer, links) } };
}

async function askModel(task: DraftStep["task"], context: Context, policy: Policy, repo: RepoContext) {
  const { forge, issueModel } = repo.wiring;
  const { issue, isByMaintainer } = context;
  if (!issueModel) throw new Error("a reply was planned with no model");
  const model = budgeted(issueModel, {
    ...repo.wiring,
    budget: policy.budget,
    author: issue.author,
    isStranger: !isByMaintainer,
    item: issue.number,
    purpose: "issue",
  });
  const asking = { ...context, model, sources: forge.files.sources(repo.setup.commit) };
  if (task === "reply") return draftReply(asking);
  const labels = offered(await forge.labels.list(), policy);
  return draftTriage({ ...asking, labels, candidates: await possibleOriginals(issue, forge) });
}

function offered(labels: Label[], { issues, fix }: Policy): Label[] {
  const steering = [...Object.values(issues.labels), fix.label];
  return labels.filter(({ name }) => !RESERVED.test(name) && !hasLabel(steering, name));
}

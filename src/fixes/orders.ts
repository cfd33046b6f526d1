import { abilityOf } from "../adapters/forge/port.ts";
import { isMaintainer } from "../domain/account.ts";
import { ServiceError } from "../domain/errors.ts";
import { fixBranch } from "../domain/fix-branch.ts";
import type { Issue, IssueSnapshot } from "../domain/issue.ts";
import { hasLabel } from "../domain/labels.ts";
import { topicOf } from "../domain/own.ts";
import type { PullRequest } from "../domain/pull.ts";
import { commandsIn } from "../engine/commands.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { hintIn } from "../pulls/commands/fix.ts";
import type { FixRecord, Job, Order } from "./record.ts";
import { wasSeenAsItIs, watchedIssues } from "./watchlist.ts";

const MAX_ATTEMPTS = 50;

/** `settles` lists its own id, and those of the older orders that it supersedes. */
type Newest = { order: Order; settles: string[] };

/** An order, and all that decides whether it can be taken up. */
export type NewOrder = Newest &
  Pick<Job, "issue" | "branch"> & {
    /** Undefined if the policy names a branch that does not exist. */
    base: Job["base"] | undefined;
    /** Undefined where that cannot be told. */
    isEditedSince: boolean | undefined;
    /** The last pull request that Reeve made for this issue. */
    earlier: PullRequest | undefined;
  };

/** Whether anyone has asked for a fix. It costs no request, and does not check their permission. */
export function mayHaveOrder(
  repo: RepoContext,
  snapshot: Pick<IssueSnapshot, "issue" | "comments">,
): boolean {
  const { state, labels } = snapshot.issue;
  const isLabelled = hasLabel(labels, repo.setup.policy.fix.label);
  return state === "open" && (isLabelled || commented(repo, snapshot).length > 0);
}

/** By a maintainer's `/reeve stop`, or by taking off the label that ordered it. */
export async function isCalledOff(
  repo: RepoContext,
  { issue, comments }: Pick<IssueSnapshot, "comments"> & { issue: Pick<Issue, "labels"> },
  order: Order,
): Promise<boolean> {
  if (order.via === "label" && !hasLabel(issue.labels, repo.setup.policy.fix.label)) return true;
  const ordered = comments.findIndex(({ id }) => `comment-${id}` === order.id);
  const later = comments.filter(({ createdAt }, index) =>
    ordered < 0 ? Date.parse(createdAt) >= Date.parse(order.at) : index > ordered,
  );
  for (const { name, comment } of commandsIn(later, repo.wiring.forge)) {
    if (name === "stop" && isMaintainer(await repo.permission(comment.author))) return true;
  }
  return false;
}

/** Of those from maintainers, only the newest counts: asking twice makes one fix. */
export async function newestOrder(
  repo: RepoContext,
  snapshot: IssueSnapshot,
  { asked, taken }: FixRecord,
): Promise<Newest | undefined> {
  if (asked) return { order: asked, settles: [asked.id] };
  const orders: Order[] = [];
  for (const order of [...commented(repo, snapshot), ...(await labelled(repo, snapshot))]) {
    if (!order.by.isBot && isMaintainer(await repo.permission(order.by))) orders.push(order);
  }
  const newest = orders.sort((one, other) => Date.parse(one.at) - Date.parse(other.at)).at(-1);
  if (!newest || taken.includes(newest.id)) return undefined;
  // All count as dealt with, or an older one would start a fix once the newest is deleted or its label comes off.
  return { order: newest, settles: orders.map(({ id }) => id) };
}

function commented({ wiring }: RepoContext, { comments }: Pick<IssueSnapshot, "comments">): Order[] {
  // Anyone with write access can edit anyone's comment, so an edited one orders nothing.
  return commandsIn(comments, wiring.forge).flatMap(({ name, comment: { id, author, ...comment } }) =>
    name === "fix" && author && !comment.editedAt
      ? {
          id: `comment-${id}`,
          via: "comment",
          by: author,
          at: comment.createdAt,
          hint: hintIn(comment.body) || undefined,
        }
      : [],
  );
}

/** An issue form can add the label too, and then the forge names the issue's creator. */
async function labelled({ wiring, setup }: RepoContext, { issue }: IssueSnapshot): Promise<Order[]> {
  const { label } = setup.policy.fix;
  if (!hasLabel(issue.labels, label)) return [];
  const event = await abilityOf(wiring.forge, "proposals").labelled(issue.number, label);
  return event?.by ? [{ id: `label-${event.id}`, via: "label", by: event.by, at: event.at }] : [];
}

export async function orderFacts(
  repo: RepoContext,
  snapshot: IssueSnapshot,
  { order, settles }: Newest,
): Promise<NewOrder> {
  return {
    order,
    settles,
    issue: await asItStood(repo, snapshot, order),
    base: await baseOf(repo),
    isEditedSince: order.via !== "command-line" && (await editedSince(repo, snapshot.issue, order)),
    ...(await freeBranch(repo, snapshot.issue.number)),
  };
}

async function editedSince(
  { wiring }: RepoContext,
  issue: Issue,
  { at }: Order,
): Promise<boolean | undefined> {
  const byLog = await abilityOf(wiring.forge, "proposals").editedSince(issue.number, at);
  if (byLog !== undefined) return byLog;
  return wasSeenAsItIs(issue, at, (await watchedIssues(wiring)).get(issue.number) ?? []) ? false : undefined;
}

/** The issue as the maintainer saw it when asking, without the comments that were written or edited later. */
export async function asItStood(repo: RepoContext, { issue, comments }: IssueSnapshot, order: Order) {
  const ordered = comments.findIndex(({ id }) => `comment-${id}` === order.id);
  const isEarlier = (time: string) => order.via === "command-line" || Date.parse(time) < Date.parse(order.at);
  const seen = comments.filter(
    ({ createdAt, editedAt }, index) =>
      (ordered < 0 ? isEarlier(createdAt) : index < ordered) && (!editedAt || isEarlier(editedAt)),
  );
  const said: Job["issue"]["comments"] = [];
  for (const { author, body, hidden } of seen) {
    if (!author || author.isBot || hidden || topicOf(body)) continue;
    said.push({ by: author.login, isMaintainer: isMaintainer(await repo.permission(author)), body });
  }
  return { number: issue.number, title: issue.title, body: issue.body, comments: said };
}

export async function baseOf({ wiring: { forge }, setup }: RepoContext): Promise<Job["base"] | undefined> {
  const branch = setup.policy.fix.base ?? forge.repository.defaultBranch;
  const commit = (await abilityOf(forge, "proposals").tip(branch))?.commit;
  return commit === undefined ? undefined : { branch, commit };
}

async function freeBranch({ wiring: { forge } }: RepoContext, issue: number) {
  let earlier: PullRequest | undefined;
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const branch = fixBranch(issue, attempt);
    const pull = await forge.pulls.newestFrom(branch);
    if (!pull && !(await abilityOf(forge, "proposals").tip(branch))) return { branch, earlier };
    earlier = earlier?.state === "open" ? earlier : (pull ?? earlier);
  }
  throw new ServiceError({ message: `Issue ${issue} has had ${MAX_ATTEMPTS} fixes.`, transient: false });
}

import type { Account } from "../domain/account.ts";
import type { Comment } from "../domain/comment.ts";
import type { PullRequest, Review, Thread } from "../domain/pull.ts";
import type { KnownCommands } from "../engine/commands.ts";
import { digest } from "../text/digest.ts";
import { type BotReport, readBotReport } from "./bots/read.ts";
import { holdLinesIn, isPlainTitle, markersIn } from "./markers.ts";
import type { ModelReading, ModelReadings } from "./model/readings.ts";
import { type Remark, remarksOf, reviewRemarkOf, timeOf } from "./remarks.ts";
import { remembered } from "./remembered.ts";
import { loginOf } from "./speakers.ts";

export type Role = "author" | "reviewer" | "bot";

/** A comment, a review's body or the description, with what plain code can tell of it. */
export type Statement = Remark & {
  /** Names this text in this place. An edit makes a new one. */
  key: string;
  role: Role;
  /** One person, or one tool of a bot. Only a statement by the same writer takes this one back. */
  writer: string;
  thread?: Thread;
  isDescription?: true;
  /** A bot has put a notice where its report may have stood. */
  isOverwritten?: true;
  /** What it does by its form alone: a review's state, a command, a marker or a known bot's report. */
  form: "hold" | "release" | undefined;
  /** It says something that only a model can read. */
  hasProse: boolean;
  /** It is said to Reeve in a command, or is a dismissed review, so a change that it asks for holds nothing. */
  isAside?: boolean;
  /** Reeve's login, if it is a reply to Reeve or names it. It may speak to the author as well. */
  toReeve?: string;
};

type Conversation = { comments: Comment[]; reviews: Review[]; threads: Thread[] };

// The gate is asked several times in each pass, about the same comments.
const reportOf = remembered(readBotReport, 10_000);

/** Workflows share these accounts, so an approval from one says nothing of another's concern. */
const SHARED_LOGIN = /^(?:github|gitea|forgejo)-actions\b/i;

const keyOf = ({ author, id, body }: Pick<Remark, "author" | "id" | "body">) =>
  digest([author?.id ?? null, id, body]).slice(0, 24);

/** Oldest first. `roleOf` leaves out those who do not count. A request for changes is left out too: it holds by its state. */
export function statementsIn(
  { comments, reviews, threads }: Conversation,
  commands: KnownCommands,
  roleOf: (remark: Remark) => Role | undefined,
): Statement[] {
  const stated = (remark: Remark, thread?: Thread) => {
    const role = remark.stance === "changes-requested" ? undefined : roleOf(remark);
    return role
      ? { ...remark, ...formOf(remark, role, commands), key: keyOf(remark), role, ...(thread && { thread }) }
      : [];
  };
  // A push can dismiss an approval, and must not take the approval's condition with it.
  const dismissed = reviews
    .filter(({ state }) => state === "dismissed")
    .map(reviewRemarkOf)
    .filter((remark) => remark.body.trim() !== "" && roleOf(remark) !== "bot");
  return [
    ...[...dismissed, ...remarksOf(comments, reviews)].flatMap((remark) => stated(remark)),
    ...threads.flatMap((thread) =>
      remarksOf(thread.comments, []).flatMap((remark) => stated(remark, thread)),
    ),
  ].sort((one, other) => timeOf(one.at) - timeOf(other.at));
}

function formOf(
  remark: Remark,
  role: Role,
  commands: KnownCommands,
): Pick<Statement, "writer" | "form" | "hasProse" | "isAside" | "isOverwritten"> {
  const { author, body, stance } = remark;
  const writer = author?.id ?? `deleted ${remark.id}`;
  if (role !== "bot") {
    const { hold, isRelease, hasProse, isToReeve } = markersIn(body, commands);
    if (stance === "dismissed") return { writer, form: undefined, hasProse, isAside: true };
    if (hold !== undefined) return { writer, form: "hold", hasProse: false };
    const form = isRelease || stance === "approved" ? "release" : undefined;
    return { writer, form, hasProse, isAside: isToReeve };
  }
  const { tool, outcome } = reportOf(body, loginOf(author));
  if (isOverwritten(remark, outcome))
    return { writer: `${writer} ${tool}`, form: "hold", hasProse: false, isOverwritten: true };
  const isAllClear = outcome === "clear" || (stance === "approved" && (tool !== "" || isOneTool(author)));
  return {
    writer: `${writer} ${tool}`,
    form: outcome === "blocking" ? "hold" : isAllClear ? "release" : undefined,
    hasProse: outcome === undefined && body.trim() !== "",
  };
}

/** A placeholder that turns into a failure within this time never held a report. */
const ONE_RUN = 15 * 60_000;

/** A notice lifts nothing, not even by being edited over the report that objected. */
function isOverwritten({ at, writtenAt }: Remark, outcome: BotReport["outcome"]): boolean {
  if (outcome === "working") return at !== writtenAt;
  return outcome === "gave-up" && timeOf(at) - timeOf(writtenAt) > ONE_RUN;
}

const isOneTool = (account: Account | null) => account?.isBot === true && !SHARED_LOGIN.test(account.login);

/** The title and the description as one statement. Undefined where there is nothing for a model to read. */
export function descriptionOf(pull: Partial<PullRequest>): Statement | undefined {
  const { author = null, title = "", body = "", url = "", createdAt: at = "" } = pull;
  if (body.trim() === "" && isPlainTitle(title)) return undefined;
  const remark = { id: "description", author, body: `${title}\n\n${body}`.trim(), writtenAt: at, at, url };
  const writer = author?.id ?? "deleted author";
  const form = holdLinesIn(body).length > 0 ? "hold" : undefined;
  return {
    ...remark,
    key: keyOf(remark),
    role: "author",
    writer,
    isDescription: true,
    form,
    hasProse: !form,
  };
}

/** A reply in a thread speaks of that thread. A bot's finding there is answered nowhere else. */
function reaches(later: Statement, earlier: Statement): boolean {
  return later.thread === earlier.thread || (!later.thread && later.role !== "bot");
}

/** Mending a typo in an old approval takes back nothing that was said since. A bot edits in order to report anew. */
const spokenAt = ({ role, at, writtenAt }: Statement) => timeOf(role === "bot" ? at : writtenAt);

/** Whether the model may find that `later` withdraws `earlier`. No forge says when a description was edited. */
export function canWithdraw(later: Statement, earlier: Statement): boolean {
  return (
    later.writer === earlier.writer &&
    later.key !== earlier.key &&
    earlier.form !== "hold" &&
    !later.isDescription &&
    !earlier.isDescription &&
    reaches(later, earlier) &&
    spokenAt(later) >= timeOf(earlier.at)
  );
}

/** The statements that their writers have not taken back, in fixed form or in words that the model has read. */
export function notTakenBack(statements: Statement[], readings: ModelReadings): Statement[] {
  const byKey = new Map(statements.map((one) => [one.key, one]));
  const withdrawn = new Set(
    statements.flatMap((later) =>
      (readings[later.key]?.withdraws ?? []).flatMap((key) => {
        const earlier = byKey.get(key);
        return earlier && canWithdraw(later, earlier) ? earlier : [];
      }),
    ),
  );
  const releasedAt = new Map<string, number>();
  const placeOf = (writer: string, thread?: Thread) => JSON.stringify([writer, thread?.id]);
  const open = statements.toReversed().filter((one) => {
    const here = placeOf(one.writer, one.thread);
    const places = one.role === "bot" ? [here] : [here, placeOf(one.writer)];
    const isReleased = places.some((place) => (releasedAt.get(place) ?? -1) >= timeOf(one.at));
    if (one.form === "release") releasedAt.set(here, Math.max(releasedAt.get(here) ?? 0, spokenAt(one)));
    return !isReleased && !withdrawn.has(one);
  });
  return open.reverse();
}

/** An author describes faults in order to mend them, so from the author only a wish to wait is an objection. */
export function objectionIn(
  { key, role, isAside }: Statement,
  readings: ModelReadings,
): ModelReading["objection"] {
  const objection = readings[key]?.objection;
  return (role === "author" || isAside) && objection?.kind === "change" ? undefined : objection;
}

/** A little over GitHub's limit on a description. A text is read whole or not at all. */
export const MAX_READ_LENGTH = 70_000;

export const isUnreadable = ({ body, isWithheld }: Statement) => isWithheld || body.length > MAX_READ_LENGTH;

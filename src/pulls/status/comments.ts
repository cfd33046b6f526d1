import { toolOf } from "../../comments/bot-reports.ts";
import { withoutLiftedHolds } from "../../comments/holds.ts";
import {
  bySpeaker,
  type Heard,
  hear,
  openingOf,
  problemsOf,
  type Reader,
  type Remark,
  remarksOf,
} from "../../comments/remarks.ts";
import { isListed, loginOf, trackOf } from "../../comments/speakers.ts";
import { descriptionOf, type Statement, statementsIn } from "../../comments/statements.ts";
import { objectionsIn, openThreads, threadBlocker } from "../../comments/threads.ts";
import { lastWord, standingConcerns } from "../../comments/tracks.ts";
import { type Account, isSameAccount } from "../../domain/account.ts";
import type { Comment } from "../../domain/comment.ts";
import { isOwn, topicOf } from "../../domain/own.ts";
import type { StateReading } from "../../domain/pull-state.ts";
import { stancesOf } from "../../domain/stances.ts";
import type { Policy } from "../../policy/schema.ts";
import { COMMANDS } from "../commands/list.ts";
import { declaredHolds, descriptionHold } from "./declared.ts";
import { ownBlocker, readOwnReview } from "./own-review.ts";
import type { CommentAnalysis, Obstacle, Quote } from "./report.ts";

export type Weighing = {
  policy: Policy["readiness"];
  /** The login that Reeve writes under, where the source cannot tell. */
  bot?: string | undefined;
  merge?: Pick<Policy["merge"], "holdLabels" | "ignoreChecks" | "requiredChecks"> | undefined;
  read: Reader;
};

type Weighed = { analysis: CommentAnalysis; blockers: Obstacle[]; unsure: Heard[] };

const SUBSTANTIAL_LENGTH = 50;

/** Everything that was said on a pull request: comments, reviews and threads. */
export function weighComments(reading: StateReading, weighing: Weighing): Weighed {
  const { state } = reading;
  const { own, bots, people } = sortRemarks(reading, weighing);
  const ownRemarks = bySpeaker(own.filter((remark) => hasMarker(remark, "review"))).flatMap((group) =>
    group.slice(-1),
  );
  const ownReviews = ownRemarks.map((remark) => readOwnReview(remark, state.pull.head));
  const ci = ciTrack(bots, weighing);
  const standing = withoutLiftedHolds(people, ({ id }) => reading.insiders.has(id));
  const concerns = standingConcerns(standing, state.pull.author ?? null, weighing.read);
  const requests = changeRequests(reading, weighing);
  // A request for changes stands or falls with its reviewer's stance, whatever was said since.
  const counted = [...ci.words.map(({ word }) => word), ...concerns].filter((one) => !isRequest(one));
  const objections = [...requests.flatMap(({ said }) => said), ...counted].filter(
    (one) => isBlocking(one) && trackIn(reading, weighing, one.author) === "human",
  );
  const latest = latestSubstantial(standing, weighing.read);

  return {
    analysis: {
      total: state.comments?.length ?? 0,
      ci: ci.words.map(({ word, superseded }) => ({ latest: quoteOf(word), superseded })),
      outspokenBots: ci.outspoken,
      human: { total: people.length, latest: latest && quoteOf(latest), objections: objections.map(quoteOf) },
      own: ownReviews,
    },
    blockers: [
      ...requests.map(({ blocker }) => blocker),
      ...declaredHolds(state.pull, weighing.merge?.holdLabels ?? []),
      ...descriptionHolds(state.pull, weighing.read),
      ...ownReviews.flatMap((review) => ownBlocker(review) ?? []),
      ...counted.filter(isBlocking).map((one) => commentBlocker(one, reading, weighing)),
      ...threadBlockers(reading, weighing, ownRemarks),
    ],
    unsure: counted.filter((one) => one.reading.verdict === "unsure"),
  };
}

/** What a model would be shown. A forge says who belongs to the project, and there a stranger's words cost nothing. */
export function statementsFor(reading: StateReading, weighing: Weighing): Statement[] {
  const { pull, comments = [], reviews = [], threads = [] } = reading.state;
  const statements = statementsIn({ comments, reviews, threads }, COMMANDS, (remark) => {
    const { author, stance } = remark;
    if (stance === "dismissed" || isReeves(remark, reading, weighing)) return undefined;
    if (trackIn(reading, weighing, author) === "ci") return "bot";
    if (isSameAccount(author, pull.author ?? null)) return "author";
    return reading.source === "file" || (author && reading.insiders.has(author.id)) ? "reviewer" : undefined;
  });
  const description = pull.author?.isBot ? undefined : descriptionOf(pull);
  // Of a thread, a report needs only whether it is open, unless it is one of Reeve's own.
  const isNeeded = ({ thread }: Statement) =>
    !thread || (!thread.resolved && !thread.outdated && thread.comments.some((one) => hasMarker(one)));
  return [...statements.filter(isNeeded), ...(description ? [description] : [])];
}

export function quoteOf(heard: Heard): Quote {
  const { author, at, url, body, reading } = heard;
  return {
    login: loginOf(author),
    at,
    url,
    verdict: reading.verdict,
    words: reading.words,
    opening: openingOf(body),
    problems: isBlocking(heard) ? problemsOf(heard) : [],
  };
}

function descriptionHolds(pull: StateReading["state"]["pull"], read: Reader): Obstacle[] {
  // A bot's description quotes other projects' release notes.
  if (pull.author?.isBot) return [];
  const { isHold, words } = read(
    pull.body ?? "",
    { login: loginOf(pull.author ?? null), track: "human" },
    "description",
  );
  return isHold ? [descriptionHold(pull, words)] : [];
}

const isBlocking = ({ reading }: Heard) => reading.verdict === "blocking";
const isRequest = ({ stance }: Remark) => stance === "changes-requested";

function latestSubstantial(remarks: Remark[], read: Reader): Heard | undefined {
  for (const remark of remarks.toReversed()) {
    const heard = hear(remark, "human", read);
    const { length } = remark.body.trim();
    if (!heard.reading.isNotice && length > (isBlocking(heard) ? 0 : SUBSTANTIAL_LENGTH)) return heard;
  }
  return undefined;
}

function trackIn({ source }: StateReading, { policy }: Weighing, author: Account | null) {
  return trackOf(author, policy, source === "forge");
}

function hasMarker(remark: Pick<Remark, "author" | "body">, topic?: string): boolean {
  return remark.author !== null && isOwn(remark, { self: remark.author, appId: undefined }, topic);
}

/** Reeve may run on a maintainer's token, so the author alone does not tell. A stranger's marker is just text. */
function isReeves(remark: Remark, reading: StateReading, weighing: Weighing): boolean {
  const { author } = remark;
  const mayBeReeve =
    author !== null &&
    (trackIn(reading, weighing, author) === "ci" ||
      isSameAccount(author, reading.viewer ?? null) ||
      reading.insiders.has(author.id) ||
      (weighing.bot !== undefined && isListed([weighing.bot], author)));
  return mayBeReeve && hasMarker(remark);
}

function sortRemarks(reading: StateReading, weighing: Weighing) {
  const { comments = [], reviews = [] } = reading.state;
  const sorted: Record<"own" | "bots" | "people", Remark[]> = { own: [], bots: [], people: [] };
  for (const remark of remarksOf(comments, reviews)) {
    if (isReeves(remark, reading, weighing)) sorted.own.push(remark);
    else sorted[trackIn(reading, weighing, remark.author) === "ci" ? "bots" : "people"].push(remark);
  }
  return sorted;
}

function ciTrack(remarks: Remark[], { policy, read }: Weighing) {
  const bots = bySpeaker(remarks, ({ body, author }) => toolOf(body, loginOf(author)));
  const words = (policy.perBot ? bots : [remarks]).flatMap((group) => {
    const newest = group.at(-1);
    if (!newest) return [];
    const word = lastWord(group, read) ?? hear(newest, "ci", read);
    const superseded = group.findLastIndex(({ at, body }) => at === word.at && body === word.body);
    return [{ word, superseded }];
  });
  const outspoken = bots
    .filter((group) => !words.some(({ word }) => group.some(({ id }) => id === word.id)))
    .flatMap((group) => lastWord(group, read) ?? [])
    .filter((word) => isBlocking(word) && !isRequest(word));
  return { words, outspoken: [...new Set(outspoken.map(({ author }) => loginOf(author)))] };
}

function changeRequests(reading: StateReading, weighing: Weighing) {
  const { reviews = [], pull } = reading.state;
  return stancesOf(reviews)
    .filter(({ state }) => state === "changes-requested")
    .map((review) => {
      const said = remarksOf([], [review]).map((remark) =>
        hear(remark, trackIn(reading, weighing, review.author), weighing.read),
      );
      const source = loginOf(review.author);
      const isPushedSince = Boolean(review.commit && pull.head && review.commit !== pull.head);
      const blocker: Obstacle = {
        priority: "P0",
        kind: "changes-requested",
        source,
        problems: said.flatMap(problemsOf),
        cure: isPushedSince
          ? `Ask ${source} to review again: there are new commits since they requested changes.`
          : `Make the changes that ${source} requested, and ask them to review again.`,
        url: review.url,
        move: isPushedSince ? "reviewers" : "author",
      };
      return { blocker, said };
    });
}

function commentBlocker(heard: Heard, reading: StateReading, weighing: Weighing): Obstacle {
  const source = loginOf(heard.author);
  const common = {
    priority: "P1",
    source,
    problems: problemsOf(heard),
    url: heard.url,
    move: "author",
  } as const;
  if (trackIn(reading, weighing, heard.author) === "ci") {
    return { ...common, kind: "ci-comment", cure: `Fix what ${source} found, and let it report again.` };
  }
  const cure = isSameAccount(heard.author, reading.state.pull.author ?? null)
    ? `${source} asked not to merge it, and can say that it is ready.`
    : `Address what ${source} raised, and ask them to approve or to withdraw it.`;
  return { ...common, kind: "human-comment", cure };
}

/** A finding of Reeve's is listed with its review, so its thread blocks only through someone else's objection. */
function threadBlockers(reading: StateReading, weighing: Weighing, ownReviews: Remark[]): Obstacle[] {
  const { threads = [], pull } = reading.state;
  const isByReeve = (comment: Comment) =>
    hasMarker(comment) && ownReviews.some(({ author }) => isSameAccount(author, comment.author));
  return openThreads(threads).flatMap((thread) => {
    const [opening] = thread.comments;
    const isFinding = opening && isByReeve(opening) && topicOf(opening.body)?.startsWith("finding ");
    const others = thread.comments.filter((comment) => !isByReeve(comment));
    const first = isFinding ? objectionsIn(others, pull.author ?? null, weighing.read)[0] : opening;
    if (!first) return [];
    const blocker = threadBlocker(thread, first, trackIn(reading, weighing, first.author), weighing.read);
    return [{ ...blocker, move: "author" }];
  });
}

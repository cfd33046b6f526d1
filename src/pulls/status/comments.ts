import { Addressing } from "../../comments/addressing.ts";
import { toolOf } from "../../comments/bots/read.ts";
import {
  bySpeaker,
  latestReport,
  objectionsIn,
  openConcerns,
  openThreads,
  problemsOf,
  type ReadRemark,
  readRemark,
  threadProblem,
} from "../../comments/concerns.ts";
import { withoutLiftedHolds } from "../../comments/holds.ts";
import type { Reader } from "../../comments/reading.ts";
import { openingOf, type Remark, remarksOf } from "../../comments/remarks.ts";
import { isListed, loginOf, trackOf } from "../../comments/speakers.ts";
import { descriptionOf, type Statement, statementsIn } from "../../comments/statements.ts";
import { type Account, isSameAccount } from "../../domain/account.ts";
import type { Comment } from "../../domain/comment.ts";
import type { Unmet } from "../../domain/condition.ts";
import { isOwn, topicOf } from "../../domain/own.ts";
import type { StateReading } from "../../domain/pull-state.ts";
import { stancesOf } from "../../domain/stances.ts";
import type { Policy } from "../../policy/schema.ts";
import { COMMANDS } from "../commands/list.ts";
import { declaredHolds, objection, openThread } from "../gate/objection.ts";
import { counts } from "../gate/objections.ts";
import { changesRequested } from "../gate/raised.ts";
import { ownConditions, readOwnReview } from "./own-review.ts";
import { readPublished } from "./published.ts";
import type { CommentAnalysis, Quote } from "./report.ts";

export type StatusSettings = {
  policy: Policy["readiness"];
  /** The login that Reeve writes under, where the source cannot tell. */
  bot?: string | undefined;
  merge?: Pick<Policy["merge"], "holdLabels" | "ignoreChecks" | "requiredChecks"> | undefined;
  read: Reader;
};

/** `published` are the conditions in Reeve's own comment. */
type ConversationReading = {
  analysis: CommentAnalysis;
  said: Unmet[];
  published: Unmet[];
  /** Such a comment has hidden data that is believed. Without that, what the gate holds is not known. */
  knowsGate: boolean;
  unsure: ReadRemark[];
};

const SUBSTANTIAL_LENGTH = 50;

/** Everything that was said on a pull request: comments, reviews and threads. */
export function readConversation(reading: StateReading, settings: StatusSettings): ConversationReading {
  const { state } = reading;
  const { own, bots, people } = sortRemarks(reading, settings);
  const ownRemarks = bySpeaker(own.filter((remark) => hasMarker(remark, "review"))).flatMap((group) =>
    group.slice(-1),
  );
  const ownReviews = ownRemarks.map((remark) => ({
    review: readOwnReview(remark, state.pull.head),
    hidden: mayPublish(remark.author, reading, settings) ? readPublished(remark.body) : undefined,
  }));
  const ci = ciTrack(bots, settings);
  const inForce = withoutLiftedHolds(people, ({ id }) => reading.insiders.has(id));
  const concerns = openConcerns(inForce, state.pull.author ?? null, settings.read);
  const requests = changeRequests(reading, settings);
  // A request for changes stands or falls with its reviewer's stance, whatever was said since.
  const counted = [...ci.words.map(({ word }) => word), ...concerns].filter((one) => !isRequest(one));
  const objections = [...requests.flatMap(({ said }) => said), ...counted].filter(
    (one) => isBlocking(one) && trackIn(reading, settings, one.author) === "human",
  );
  const latest = latestSubstantial(inForce, settings.read);

  return {
    analysis: {
      total: state.comments?.length ?? 0,
      ci: ci.words.map(({ word, superseded }) => ({ latest: quoteOf(word), superseded })),
      outspokenBots: ci.outspoken,
      human: { total: people.length, latest: latest && quoteOf(latest), objections: objections.map(quoteOf) },
      own: ownReviews.map(({ review }) => review),
    },
    published: ownReviews.flatMap(({ review, hidden }) => ownConditions(review, hidden)),
    knowsGate: ownReviews.some(({ hidden }) => hidden),
    said: [
      ...requests.map(({ blocker }) => blocker),
      ...declaredHolds(state.pull, settings.merge?.holdLabels ?? []),
      ...descriptionHolds(state.pull, settings.read),
      ...counted.filter(isBlocking).map((one) => commentBlocker(one, reading, settings)),
      ...threadBlockers(reading, settings, ownRemarks),
    ],
    unsure: counted.filter((one) => one.reading.verdict === "unsure"),
  };
}

/** What a model would be shown. A forge says who belongs to the project, and there a stranger's words cost nothing. */
export function statementsFor(reading: StateReading, settings: StatusSettings): Statement[] {
  const { pull, comments = [], reviews = [], threads = [] } = reading.state;
  const statements = statementsIn({ comments, reviews, threads }, COMMANDS, (remark) => {
    const { author, stance } = remark;
    if (stance === "dismissed" || isReeves(remark, reading, settings)) return undefined;
    if (trackIn(reading, settings, author) === "ci") return "bot";
    if (isSameAccount(author, pull.author ?? null)) return "author";
    return reading.source === "file" || (author && reading.insiders.has(author.id)) ? "reviewer" : undefined;
  });
  const description = pull.author?.isBot ? undefined : descriptionOf(pull);
  // Of a thread, a report needs only whether it is open, unless it is one of Reeve's own.
  const isNeeded = ({ thread }: Statement) =>
    !thread || (!thread.resolved && !thread.outdated && thread.comments.some((one) => hasMarker(one)));
  const needed = statements.filter(isNeeded);
  return [
    ...(addressingIn(reading, settings)?.marked(needed) ?? needed),
    ...(description ? [description] : []),
  ];
}

/** Undefined until Reeve has written its review, which tells its account. */
function addressingIn(reading: StateReading, settings: StatusSettings): Addressing | undefined {
  const { pull, comments = [], reviews = [], threads = [] } = reading.state;
  const self = remarksOf(comments, []).findLast(
    (remark) => hasMarker(remark, "review") && isReeves(remark, reading, settings),
  )?.author;
  return self ? new Addressing({ pull, comments, reviews, threads }, { self, appId: undefined }) : undefined;
}

export function quoteOf(said: ReadRemark): Quote {
  const { author, at, url, body, reading } = said;
  return {
    login: loginOf(author),
    at,
    url,
    verdict: reading.verdict,
    words: reading.words,
    opening: openingOf(body),
    problems: isBlocking(said) ? problemsOf(said) : [],
  };
}

function descriptionHolds(pull: StateReading["state"]["pull"], read: Reader): Unmet[] {
  // A bot's description quotes other projects' release notes.
  if (pull.author?.isBot) return [];
  const { isHold, words } = read(
    pull.body ?? "",
    { login: loginOf(pull.author ?? null), track: "human" },
    "description",
  );
  const cure = "The description says not to merge it. Edit that out once it can merge.";
  return isHold ? [objection(loginOf(pull.author ?? null), [{ text: words }], { cure, url: pull.url })] : [];
}

const isBlocking = ({ reading }: ReadRemark) => reading.verdict === "blocking";
const isRequest = ({ stance }: Remark) => stance === "changes-requested";

function latestSubstantial(remarks: Remark[], read: Reader): ReadRemark | undefined {
  for (const remark of remarks.toReversed()) {
    const said = readRemark(remark, "human", read);
    const { length } = remark.body.trim();
    if (!said.reading.isNotice && length > (isBlocking(said) ? 0 : SUBSTANTIAL_LENGTH)) return said;
  }
  return undefined;
}

function trackIn({ source }: StateReading, { policy }: StatusSettings, author: Account | null) {
  return trackOf(author, policy, source === "forge");
}

function hasMarker(remark: Pick<Remark, "author" | "body">, topic?: string): boolean {
  return remark.author !== null && isOwn(remark, { self: remark.author, appId: undefined }, topic);
}

/** Reeve may run on a maintainer's token, so the author alone does not tell. A stranger's marker is just text. */
function isReeves(remark: Remark, reading: StateReading, settings: StatusSettings): boolean {
  const { author } = remark;
  const mayBeReeve =
    author !== null &&
    (trackIn(reading, settings, author) === "ci" ||
      isSameAccount(author, reading.viewer ?? null) ||
      reading.insiders.has(author.id) ||
      (settings.bot !== undefined && isListed([settings.bot], author)));
  return mayBeReeve && hasMarker(remark);
}

/** Hidden data is seen by nobody and reported in Reeve's name, so a login that anyone could register is not enough. */
function mayPublish(author: Account | null, reading: StateReading, { bot, policy }: StatusSettings): boolean {
  if (!author || (bot !== undefined && !isListed([bot], author))) return false;
  // A saved file gives an App's login without its `[bot]`.
  if (reading.source === "file" && isListed([bot ?? "github-actions"], author)) return true;
  return (
    author.login.toLowerCase() === bot?.toLowerCase() ||
    isSameAccount(author, reading.viewer ?? null) ||
    counts(author, { writers: reading.insiders, policy })
  );
}

function sortRemarks(reading: StateReading, settings: StatusSettings) {
  const { comments = [], reviews = [] } = reading.state;
  const sorted: Record<"own" | "bots" | "people", Remark[]> = { own: [], bots: [], people: [] };
  for (const remark of remarksOf(comments, reviews)) {
    if (isReeves(remark, reading, settings)) sorted.own.push(remark);
    else sorted[trackIn(reading, settings, remark.author) === "ci" ? "bots" : "people"].push(remark);
  }
  return sorted;
}

function ciTrack(remarks: Remark[], { policy, read }: StatusSettings) {
  const bots = bySpeaker(remarks, ({ body, author }) => toolOf(body, loginOf(author)));
  const words = (policy.perBot ? bots : [remarks]).flatMap((group) => {
    const newest = group.at(-1);
    if (!newest) return [];
    const word = latestReport(group, read) ?? readRemark(newest, "ci", read);
    const superseded = group.findLastIndex(({ at, body }) => at === word.at && body === word.body);
    return [{ word, superseded }];
  });
  const outspoken = bots
    .filter((group) => !words.some(({ word }) => group.some(({ id }) => id === word.id)))
    .flatMap((group) => latestReport(group, read) ?? [])
    .filter((word) => isBlocking(word) && !isRequest(word));
  return { words, outspoken: [...new Set(outspoken.map(({ author }) => loginOf(author)))] };
}

function changeRequests(reading: StateReading, settings: StatusSettings) {
  const { reviews = [], pull } = reading.state;
  return stancesOf(reviews)
    .filter(({ state }) => state === "changes-requested")
    .map((review) => {
      const said = remarksOf([], [review]).map((remark) =>
        readRemark(remark, trackIn(reading, settings, review.author), settings.read),
      );
      return {
        blocker: { ...changesRequested(review, pull.head), problems: said.flatMap(problemsOf) },
        said,
      };
    });
}

function commentBlocker(said: ReadRemark, reading: StateReading, settings: StatusSettings): Unmet {
  const source = loginOf(said.author);
  const [problems, { url }] = [problemsOf(said), said];
  if (trackIn(reading, settings, said.author) === "ci") {
    const cure = `Fix what ${source} found, and let it report again.`;
    return objection(source, problems, { kind: "ci-comment", cure, url });
  }
  const cure = isSameAccount(said.author, reading.state.pull.author ?? null)
    ? `${source} asked not to merge it, and can say that it is ready.`
    : `Address what ${source} raised, and ask them to approve or to withdraw it.`;
  return objection(source, problems, { cure, url });
}

/** A finding of Reeve's is listed with its review, so its thread blocks only through someone else's objection. */
function threadBlockers(reading: StateReading, settings: StatusSettings, ownReviews: Remark[]): Unmet[] {
  const { threads = [], pull } = reading.state;
  const isByReeve = (comment: Comment) =>
    hasMarker(comment) && ownReviews.some(({ author }) => isSameAccount(author, comment.author));
  const addressing = addressingIn(reading, settings);
  return openThreads(threads).flatMap((thread) => {
    const [opening] = thread.comments;
    const isFinding = opening && isByReeve(opening) && topicOf(opening.body)?.startsWith("finding ");
    const others = thread.comments.filter((comment) => !isByReeve(comment));
    const isForReeve = opening && !isByReeve(opening) && addressing?.isReevesThread(thread);
    const first =
      isFinding || isForReeve ? objectionsIn(others, pull.author ?? null, settings.read)[0] : opening;
    if (!first) return [];
    const problem = threadProblem(thread, first, trackIn(reading, settings, first.author), settings.read);
    return openThread(loginOf(first.author), problem, first.url);
  });
}

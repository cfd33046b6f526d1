import { blocks, type Finding } from "../../domain/finding.ts";
import { isOwn, REVIEW_TOPIC } from "../../domain/own.ts";
import type { Verdict } from "../../domain/verdict.ts";
import { may } from "../../policy/abilities.ts";
import { digest } from "../../text/digest.ts";
import { dismissalsIn, isWithdrawable, withdrawnIds } from "../commands/dismiss.ts";
import type { PullFacts } from "../facts.ts";
import { findingOfThread } from "../inline.ts";
import type { Inspection, PullRecord } from "../record.ts";
import type { ReviewState } from "../review-state.ts";
import { stands } from "./fates.ts";
import type { Fate, FindingEntry, FindingHistory } from "./record.ts";
import { pairedWith } from "./same-defect.ts";

/** Of those that are no longer listed. The listed ones have the bound of the review. */
export const KEPT_PAST = 200;

type Facts = Pick<PullFacts, "record" | "pull" | "snapshot" | "identity" | "now" | "setup" | "linkTo">;
type Review = Pick<ReviewState, "verdict" | "inspection" | "override">;

/** Each entry with its finding, from wherever the record keeps that. */
export function withFindings<Entry extends Pick<FindingEntry, "id" | "finding">>(
  entries: Entry[],
  decided: { findings: Finding[] } | undefined,
): (Entry & { finding: Finding | undefined })[] {
  const listed = new Map(decided?.findings.map((finding) => [finding.id, finding]));
  return entries.map((entry) => ({ ...entry, finding: entry.finding ?? listed.get(entry.id) }));
}

/** The history once this review is the record's `decided`. The two are stored together. */
export function historyAfter(facts: Facts, review: Review): FindingHistory {
  const { record } = facts;
  const { entries = [], ...notes } = record.findings ?? (record.decided ? { isPartial: true as const } : {});
  const earlier = withFindings(
    entries.map((entry) => ({ entry, id: entry.id, finding: entry.finding, stands: stands(entry) })),
    record.decided,
  );
  const listed = review.verdict?.findings ?? [];
  // One that is set aside and still there is not the new one that reads like it.
  const there = [
    ...(review.inspection?.findings ?? []),
    ...(review.verdict?.review?.opinion?.findings ?? []),
  ];
  const hidden = new Set(there.map(({ id }) => id));
  for (const { id } of listed) hidden.delete(id);
  const pairs = pairedWith(
    earlier.filter(({ id }) => !hidden.has(id)),
    listed,
  );
  const known = new Set([...pairs.values()].map(({ id }) => id));
  const fresh = isShown(facts, review) ? listed.filter(({ id }) => !known.has(id) && known.add(id)) : [];
  const all = [
    ...earlier.map((one) => {
      const now = pairs.get(one);
      return now ? standing(now, one.entry, facts, review) : unlisted(one.entry, one.finding, facts, review);
    }),
    ...fresh.map((finding) => standing(finding, undefined, facts, review)),
  ];
  const dropped = new Set(all.filter(({ finding }) => finding).slice(0, -KEPT_PAST));
  return {
    ...notes,
    entries: all.filter((entry) => !dropped.has(entry)),
    ...(dropped.size > 0 && { unlisted: (record.findings?.unlisted ?? 0) + dropped.size }),
  };
}

/** A draft gets no comment until someone asks for its review. */
export function isShown({ pull, snapshot, identity }: Facts, { verdict }: Review): boolean {
  return (
    !pull.draft || !!verdict?.review || snapshot.comments.some((one) => isOwn(one, identity, REVIEW_TOPIC))
  );
}

const isByRule = ({ source }: Finding) => source.startsWith("rule:");

/** An edit can mend what a rule found in the title or the description. Anything else takes a push. */
function basisOf(finding: Finding, { code, subject }: Inspection, { setup }: Facts) {
  const change = digest(isByRule(finding) && finding.path === "" ? [code, subject.description] : [code]);
  const settings = digest([isByRule(finding) ? setup.inspectionId : setup.reviewId]);
  return { change: change.slice(0, 8), settings: settings.slice(0, 8) };
}

function standing(
  finding: Finding,
  earlier: FindingEntry | undefined,
  facts: Facts,
  review: Review,
): FindingEntry {
  const { id, source, severity } = finding;
  const present = review.inspection && basisOf(finding, review.inspection, facts);
  const basis = (!wasLookedFor(finding, review.verdict) && earlier?.basis) || present;
  const isUnchecked = basis?.change !== present?.change;
  const isUnseen = !may(facts.setup.policy, "comment") && (!earlier || earlier.isUnseen);
  return {
    id,
    source,
    severity,
    fate: fateWhileStanding(finding, isUnchecked, review),
    at: earlier?.at ?? facts.now.toISOString(),
    commit: facts.pull.head,
    url: urlOf(finding, facts),
    ...(basis && { basis }),
    ...(isUnchecked && { isUnchecked }),
    ...(isUnseen && { isUnseen }),
  };
}

function urlOf({ id, path, line, removed }: Finding, { snapshot, identity, pull, linkTo }: Facts): string {
  const thread = snapshot.threads.find((one) => findingOfThread(one, identity)?.id === id);
  // Removed code is only in the diff.
  const code = path && (removed || !linkTo ? `${pull.url}/files` : linkTo(pull.head, path, line));
  return thread?.comments[0]?.url || code || pull.url;
}

function fateWhileStanding(finding: Finding, isUnchecked: boolean, { override }: Review): Fate {
  return override && !isUnchecked && (blocks(finding) || finding.needsPerson) ? "overridden" : "open";
}

/** A review that fails hands on what was open, without having read it. */
function wasLookedFor(finding: Finding, verdict: Verdict | undefined): boolean {
  if (!verdict) return false;
  if (isByRule(finding) || verdict.complete) return true;
  const isItsFile = ({ path }: { path: string }) => path === finding.path;
  const { review } = verdict;
  return !!review && !review.failure && review.read.some(isItsFile) && !review.unread.some(isItsFile);
}

function unlisted(
  entry: FindingEntry,
  finding: Finding | undefined,
  facts: Facts,
  review: Review,
): FindingEntry {
  if (!stands(entry) || !finding) return entry;
  const { basis, isUnchecked: _, ...rest } = entry;
  const reproduction = facts.record.proof?.shown.findings.find(({ id }) => id === entry.id);
  const kept = { ...(reproduction && { reproduction }), ...rest, finding };
  const present = review.inspection && basisOf(finding, review.inspection, facts);
  const hasChanged = present ? present.change !== basis?.change : facts.pull.head !== entry.commit;
  const since = { hasChanged, hasNewSettings: present?.settings !== basis?.settings };
  const fate = setAside(finding, facts.record) ?? whyGone(finding, since, facts.record, review);
  if (fate) return { ...kept, fate, endedAt: facts.pull.head };
  return {
    ...kept,
    fate: fateWhileStanding(finding, hasChanged, review),
    ...(basis && { basis }),
    ...(hasChanged && { isUnchecked: true }),
  };
}

function setAside(finding: Finding, record: PullRecord): Fate | undefined {
  if (!dismissalsIn(record)(finding)) return undefined;
  return withdrawnIds(record).has(finding.id) && isWithdrawable(finding) ? "withdrawn" : "dismissed";
}

/** Undefined: nothing has looked for it, so it still stands. */
function whyGone(
  finding: Finding,
  { hasChanged, hasNewSettings }: { hasChanged: boolean; hasNewSettings: boolean },
  { reviews }: PullRecord,
  { verdict, inspection }: Review,
): Fate | undefined {
  if (!verdict || !inspection) return undefined;
  const isIt = ({ id }: Finding) => id === finding.id;
  const isItsFile = ({ path }: { path: string }) => path === finding.path;
  // The model may object to a file that was never part of the change.
  const wasChanged = isByRule(finding) || reviews.some(({ review }) => review.read.some(isItsFile));
  if (hasChanged && wasChanged && inspection.absentPaths?.includes(finding.path)) return "removed";
  const { review } = verdict;
  if (isByRule(finding)) {
    if (!hasChanged || hasNewSettings || inspection.findings.some(isIt)) return "lapsed";
    // What the forge did not give of a large change, the rules have not read either.
    const isUnread = !review?.failure && review?.unread.some((file) => file.path === "" || isItsFile(file));
    return isUnread ? undefined : "fixed";
  }

  const isCalledFixed = hasChanged && review?.fixed.some(isIt);
  if (!review || !(isCalledFixed || verdict.complete)) return undefined;
  if (review.leftOut.some(isItsFile) || review.dropped.some((one) => isIt(one.finding))) return "lapsed";
  return isCalledFixed || (hasChanged && !hasNewSettings) ? "fixed" : "lapsed";
}

/** The files of the standing findings that are not among `changed`. */
export function absentPaths(record: PullRecord, changed: ReadonlySet<string>): string[] {
  const paths = withFindings(record.findings?.entries.filter(stands) ?? [], record.decided).map(
    ({ finding }) => finding?.path ?? "",
  );
  return [...new Set(paths)].filter((path) => path !== "" && !changed.has(path));
}

import type { PastCommit } from "../../../domain/history.ts";
import { groupBy } from "../../../text/group-by.ts";
import {
  type Blame,
  givesReason,
  isFix,
  isRevert,
  mentionsIn,
  numberCarriedBy,
  type Reference,
  slugsLinkedIn,
  subjectOf,
  titleKey,
} from "./mentions.ts";

/** A commit whose message blames an earlier one. Their diffs have yet to bear it out. */
export type Claim = {
  culprit: PastCommit;
  fix: PastCommit;
  blame: Exclude<Blame, "none">;
  words: string;
  /** Why there may be no such bug, though the diffs agree. */
  doubt: string | undefined;
};

const SHORTEST_ID = 7;
const FEWEST_OWN_LINKS = 5;
const STRONGEST_FIRST: Blame[] = ["revert", "fault", "maybe", "none"];

/**
 * Who blames whom, by the messages alone. `commits` and the claims are newest first. `named` holds every
 * commit that a later one speaks of, with blame or without.
 */
export function suspectsIn(commits: PastCommit[], remoteSlugs: string[]) {
  const slugs = new Set([...remoteSlugs.map((slug) => slug.toLowerCase()), ...mostLinked(commits)]);
  const find = finder(commits);
  const claims: Claim[] = [];
  const [named, undone] = [new Set<string>(), new Set<string>()];
  for (const fix of commits) {
    const mentions = mentionsIn(fix.message, slugs)
      .sort((one, other) => STRONGEST_FIRST.indexOf(one.blame) - STRONGEST_FIRST.indexOf(other.blame))
      .flatMap(({ reference, ...mention }) => {
        const found = find(reference, fix);
        for (const { id } of found) named.add(id);
        const [culprit, rival] = found;
        return culprit && !rival ? [{ ...mention, culprit }] : [];
      });
    // What a fix or a revert said no longer holds once it has itself been reverted.
    if (undone.has(fix.id)) continue;
    const reverted = mentions.filter(({ blame }) => blame === "revert").map(({ culprit }) => culprit);
    for (const { id } of reverted) undone.add(id);
    // It brings a change back, so what it says of that change is the story so far.
    if (reverted.some(({ message }) => isRevert(message))) continue;
    const blamed = [...groupBy(mentions, ({ culprit }) => culprit).values()].flatMap(([strongest]) => {
      if (!strongest || strongest.blame === "none" || isRevert(strongest.culprit.message)) return [];
      return strongest.blame === "maybe" && !isFix(fix.message)
        ? []
        : [{ ...strongest, blame: strongest.blame }];
    });
    // "COMMIT (#12)" names one change twice, and the commit is the closer name.
    const commitsOnly = blamed.filter(({ culprit }) => culprit.parents.length < 2);
    const kept = commitsOnly.length > 0 ? commitsOnly : blamed;
    const outright = kept.filter(({ blame }) => blame !== "maybe").length;
    claims.push(...kept.map((claim) => ({ ...claim, fix, doubt: doubtOf(claim.blame, fix, outright) })));
  }
  return { claims, named };
}

function doubtOf(blame: Blame, { message }: PastCommit, culprits: number): string | undefined {
  if (blame === "maybe") return "the fix changes its lines, and does not say that it was wrong";
  if (!givesReason(message)) return "the revert gives no reason";
  return culprits > 1 ? "other commits are blamed with it" : undefined;
}

/** A clone may have no remote, or only a fork's. The repository that its messages link to most is then its own. */
function mostLinked(commits: PastCommit[]): string[] {
  const links = groupBy(
    commits.flatMap(({ message }) => slugsLinkedIn(message)),
    (slug) => slug,
  );
  const [most = []] = [...links.values()].sort((one, other) => other.length - one.length);
  return most.length >= FEWEST_OWN_LINKS ? most.slice(0, 1) : [];
}

/** Gives two commits where a reference fits several. Only those before `from` can be meant. */
function finder(commits: PastCommit[]) {
  const age = new Map(commits.map((commit, index) => [commit, index]));
  const oldestFirst = commits.toReversed();
  const byId = groupBy(oldestFirst, ({ id }) => id.slice(0, SHORTEST_ID));
  const byNumber = groupBy(oldestFirst, ({ message }) => numberCarriedBy(message));
  const byTitle = groupBy(oldestFirst, ({ message }) => titleKey(subjectOf(message)));
  const fitting = (reference: Reference) => {
    if ("number" in reference) return byNumber.get(reference.number);
    if ("title" in reference) return byTitle.get(reference.title);
    return byId.get(reference.id.slice(0, SHORTEST_ID))?.filter(({ id }) => id.startsWith(reference.id));
  };
  return (reference: Reference, from: PastCommit) =>
    (fitting(reference) ?? []).slice(0, 2).filter((commit) => (age.get(commit) ?? 0) > (age.get(from) ?? 0));
}

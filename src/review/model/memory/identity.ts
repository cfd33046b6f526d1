import { type Finding, findingId, identified } from "../../../domain/finding.ts";
import { squashed } from "../evidence/file-code.ts";
import type { Place } from "../evidence/locate.ts";

/** Neither wording nor line numbers go into it. */
export function idAt(finding: Pick<Finding, "source" | "path">, { first }: Place): string {
  return findingId(finding, [squashed(first.text), first.isRemoved, first.occurrence]);
}

/** A finding with no code of its own is about all of the change's: `code` is its `codeId`. */
export function aboutAll(finding: Omit<Finding, "id">, code: string): Finding {
  return identified(finding, [code, finding.message]);
}

/** For a finding that would get the id of another. */
export function distinctFrom(taken: ReadonlySet<string>, finding: Finding): Finding {
  let { id } = finding;
  while (taken.has(id)) id = findingId(finding, id);
  return { ...finding, id };
}

export const isSameKind = (one: Finding, other: Finding) =>
  one.path === other.path && one.source === other.source;

const rangeOf = ({ line, removed, quote = "" }: Finding) =>
  removed ?? { line, endLine: line + quote.split("\n").length - 1 };

/** Whether both are about code that is at most `slack` lines apart, on one side of the diff. */
export function sharesCode(one: Finding, other: Finding, slack = 0): boolean {
  if (one.path !== other.path || one.quote === undefined || other.quote === undefined) return false;
  if (Boolean(one.removed) !== Boolean(other.removed)) return false;
  const [ours, theirs] = [rangeOf(one), rangeOf(other)];
  return ours.line <= theirs.endLine + slack && theirs.line <= ours.endLine + slack;
}

/** Whether the code that `one` quotes takes in the line of a rule's finding, which has no quote. */
export const holdsLineOf = (one: Finding, byRule: Finding) => sharesCode(one, { ...byRule, quote: "" });

/** As `sharesCode`, and about the same aspect of it. */
export const overlap = (one: Finding, other: Finding, slack = 0) =>
  isSameKind(one, other) && sharesCode(one, other, slack);

const wordsIn = ({ message }: Finding) => new Set(message.toLowerCase().match(/[\p{L}\p{N}_]+/gu));

/** Whether more than half of all their words are in both. */
export function isWordedAlike(one: Finding, other: Finding): boolean {
  const [ours, theirs] = [wordsIn(one), wordsIn(other)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return one.message === other.message || shared * 2 > ours.size + theirs.size - shared;
}

// An id changes with the code, so that a dismissal lapses. The history still counts the defect once.
import type { Finding } from "../../domain/finding.ts";
import { isSameKind, isWordedAlike } from "../../review/model/memory/identity.ts";
import { groupBy } from "../../text/group-by.ts";

/** `stands`: it was still open, and so is not known to have gone. */
export type Earlier = { id: string; finding: Finding | undefined; stands: boolean };

/** Findings can be one if they have the same `key`, and `holds` for them. */
type Likeness = {
  key: (finding: Finding) => unknown[] | undefined;
  holds: (earlier: Finding, finding: Finding, stands: boolean) => boolean;
};

const unquoted = (key: (finding: Finding) => unknown[]) => (finding: Finding) =>
  finding.quote === undefined ? key(finding) : undefined;

/** Strongest first. A quoted finding that stands keeps its id, so only one that comes back needs pairing. */
const LIKENESSES: Likeness[] = [
  {
    key: ({ source, path, message }) => [source, path, message],
    holds: (one, other) => !one.quote || !other.quote || one.quote === other.quote,
  },
  {
    key: ({ path, quote }) => (quote === undefined ? undefined : [path, quote]),
    holds: (one, other) => isSameKind(one, other) || isWordedAlike(one, other),
  },
  // Its file was renamed.
  { key: unquoted(({ source, message }) => [source, message]), holds: (_one, _other, stands) => stands },
  {
    key: unquoted(({ source, path }) => [source, path]),
    holds: (one, other, stands) => isWordedAlike(one, other) || (stands && one.source.startsWith("model:")),
  },
  // Which file is said to lack a test is the model's choice at each review.
  {
    key: ({ source, quote }) => (source === "model:tests" && quote === undefined ? [] : undefined),
    holds: (_one, _other, stands) => stands,
  },
];

/** For each of the earlier ones that is listed again, the finding that it now is. */
export function pairedWith<One extends Earlier>(earlier: One[], listed: Finding[]): Map<One, Finding> {
  const unpaired = new Map(listed.map((finding) => [finding.id, finding]));
  const pairs = new Map<One, Finding>();
  const pair = (one: One, finding: Finding | undefined) => {
    if (finding && unpaired.delete(finding.id)) pairs.set(one, finding);
  };
  const standingFirst = earlier.toSorted((one, other) => Number(other.stands) - Number(one.stands));
  for (const one of standingFirst) pair(one, unpaired.get(one.id));
  for (const { key, holds } of LIKENESSES) {
    const keyOf = (finding: Finding) => JSON.stringify(key(finding));
    const alike = groupBy([...unpaired.values()].filter(key), keyOf);
    for (const one of standingFirst) {
      const { finding: was, stands } = one;
      if (!was || pairs.has(one)) continue;
      pair(
        one,
        alike.get(keyOf(was))?.find((now) => unpaired.has(now.id) && holds(was, now, stands)),
      );
    }
  }
  return pairs;
}

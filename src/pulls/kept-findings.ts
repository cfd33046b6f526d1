// A record keeps only so many findings. Where one that holds the merge does not fit, a stand-in holds it instead.
import { type Finding, gravestFirst, identified, isGrave } from "../domain/finding.ts";
import type { ModelReview } from "../domain/review.ts";

const KEPT = { findings: 500, files: 3_000 };

/** It needs a person, so it cannot be dismissed: only `/reeve approve` lifts it. */
const overflow = (source: string) =>
  identified({
    path: "",
    line: 1,
    severity: "major",
    source,
    needsPerson: true,
    message: `Reeve keeps ${KEPT.findings} findings and the readings of ${KEPT.files} files, and this pull request has had more. What did not fit is not listed.`,
  });
const [OF_RULES, OF_MODEL] = [overflow("rule:overflow"), overflow("model:overflow")];

const holds = (finding: Finding) => isGrave(finding) || finding.needsPerson === true;

/** The gravest, in the order that they came in. */
function gravest(findings: Finding[]): { kept: Finding[]; losesHold: boolean } {
  const dropped = new Set(findings.toSorted(gravestFirst).slice(KEPT.findings));
  return { kept: findings.filter((one) => !dropped.has(one)), losesHold: [...dropped].some(holds) };
}

/** The rules read each change afresh, so their stand-in goes once the findings fit. */
export function keptRuleFindings(findings: Finding[]): Finding[] {
  const { kept, losesHold } = gravest(findings);
  return losesHold ? [...kept, OF_RULES] : kept;
}

/** No later review can clear a finding that was not kept, so the model's stand-in passes from each to the next. */
export function keptReview(review: ModelReview, earlier?: ModelReview): ModelReview {
  const isReal = ({ id }: Finding) => id !== OF_MODEL.id;
  const { kept, losesHold } = gravest(review.opinion?.findings.filter(isReal) ?? []);
  // A dismissal lapses by the files that were read, so each of those counts too.
  const overflows =
    losesHold || review.read.length > KEPT.files || earlier?.opinion?.findings.every(isReal) === false;
  const ids = new Set(kept.map(({ id }) => id));
  return {
    ...review,
    opinion: review.opinion && { ...review.opinion, findings: overflows ? [...kept, OF_MODEL] : kept },
    stillOpen: review.stillOpen.filter((id) => ids.has(id)),
    fixed: review.fixed.filter(isReal).slice(0, KEPT.findings),
    dropped: review.dropped.slice(0, KEPT.findings),
    read: review.read.slice(0, KEPT.files),
    unread: review.unread.slice(0, KEPT.files),
    leftOut: review.leftOut.slice(0, KEPT.files),
  };
}

import type { Category } from "../domain/change.ts";
import { isSource } from "../domain/file-kinds.ts";
import { blocks, type Finding, identified, worstFirst } from "../domain/finding.ts";
import type { ModelReview } from "../domain/review.ts";
import type { Progress, Verdict } from "../domain/verdict.ts";
import { count, sentence } from "../text/words.ts";
import { holdsLineOf } from "./model/memory/identity.ts";

type Evidence = {
  category: Category;
  ruleFindings: Finding[];
  review: ModelReview | null;
  /** The review read this same code under another description, target or policy. It can only object. */
  carriedOver?: boolean;
  ruleProgress?: Progress;
  isDismissed?: (finding: Finding) => boolean;
};

export const MISSING_TESTS = "rule:missing-tests";

/** The only place where a decision is made from a review. The model has no say beyond its opinion. */
export function verdictOf(evidence: Evidence): Verdict {
  const { category, ruleFindings, review, carriedOver, ruleProgress, isDismissed } = evidence;
  const all = [...ruleFindings, ...(review ? modelFindings(review, category) : [])];
  const complete = review !== null && isComplete(review);
  // The rule's advice asks whether a test is needed, and the review has answered that.
  const isAnswered = (finding: Finding) =>
    finding.source === MISSING_TESTS && !blocks(finding) && complete && review.opinion?.tests !== "adequate";
  const isSaidByModel = (finding: Finding) =>
    finding.source === "rule:weakened-tests" &&
    all.some((other) => other.source === "model:tests" && holdsLineOf(other, finding));
  const findings = all
    .filter((finding) => !isDismissed?.(finding) && !isAnswered(finding) && !isSaidByModel(finding))
    .sort(worstFirst);
  const progress = {
    fixed: [...(ruleProgress?.fixed ?? []), ...(review?.fixed ?? [])],
    stillOpen: [...(ruleProgress?.stillOpen ?? []), ...(review?.stillOpen ?? [])],
  };
  const decide = (decision: Verdict["decision"], reason: string): Verdict => ({
    decision,
    reason,
    category,
    complete,
    findings,
    progress,
    review,
  });

  const opinion = complete && !carriedOver ? review.opinion : null;
  if (opinion?.malicious) return decide("close", "The review found signs of malicious intent.");
  if (opinion?.scope === "out-of-scope") return decide("close", outOfScope(opinion.scopeReason));

  const blocking = findings.filter(blocks).length;
  if (blocking > 0) return decide("request-changes", `${count(blocking, "finding")} must be fixed.`);
  const forPerson = findings.find((finding) => finding.needsPerson);
  if (forPerson)
    return decide("needs-human", `A maintainer has to look at ${forPerson.path || "this change"}.`);
  if (!opinion) return decide("needs-human", whyUnsettled(review));
  return decide("approve", "The review is complete, and nothing in it blocks.");
}

/** Whether the model held something against the code. That stands for as long as the code does. */
export function objects(
  review: Pick<ModelReview, "opinion" | "read">,
  category: Category,
  isDismissed?: Evidence["isDismissed"],
): boolean {
  return modelFindings(review, category).some(
    (finding) => (blocks(finding) || finding.needsPerson) && !isDismissed?.(finding),
  );
}

function isComplete({ opinion, failure, unread }: ModelReview): boolean {
  return opinion !== null && failure === null && unread.length === 0;
}

function whyUnsettled(review: ModelReview | null): string {
  if (!review) return "No model read this change, and rules alone never approve.";
  if (review.failure) return `The review did not finish: ${sentence(review.failure.message)}`;
  const unlisted = review.unread.find(({ path }) => path === "");
  if (unlisted) return `The review is incomplete: ${sentence(unlisted.reason)}`;
  if (review.unread.length > 0)
    return `The review is incomplete: ${count(review.unread.length, "file")} not read.`;
  return "No review of the change as it stands has been made.";
}

function outOfScope(reason: string): string {
  return reason.trim() ? `Out of the project's scope: ${sentence(reason)}` : "Out of the project's scope.";
}

/** The opinion's findings, and one for each objection that it states only as a field. */
function modelFindings(
  { opinion, read }: Pick<ModelReview, "opinion" | "read">,
  category: Category,
): Finding[] {
  if (!opinion) return [];
  // The patches go into the id, so that a dismissal lapses when the code changes.
  const implied = (source: string, severity: Finding["severity"], message: string) =>
    opinion.findings.some((finding) => finding.source === source && blocks(finding))
      ? []
      : [
          identified({ path: "", line: 1, severity, source, message }, [
            message,
            read.map(({ patch }) => patch),
          ]),
        ];
  // Only docs are exempt: an author's title can put a change in any other category.
  const untested = opinion.tests === "missing" && category !== "docs";
  // The model is asked to name what lacks a test in a finding of its own. This stands in if it did not.
  const paths = read.map(({ path }) => path);
  const lacking = {
    path: paths.find(isSource) ?? paths[0] ?? "",
    message:
      `No test covers what this changes, and one belongs with this file's other tests. ${opinion.summary}`.trim(),
  };
  return [
    ...opinion.findings,
    ...(opinion.malicious ? implied("model:intent", "blocker", "The change appears to be malicious.") : []),
    ...(opinion.scope === "out-of-scope"
      ? implied("model:scope", "blocker", outOfScope(opinion.scopeReason))
      : []),
    ...(untested
      ? implied("model:tests", "major", UNTESTED).map((finding) => ({ ...finding, ...lacking }))
      : []),
  ];
}

/** Never shown. It goes into the id that stored dismissals name. */
const UNTESTED = "Add tests that would fail without this change.";

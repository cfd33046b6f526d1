import { type Finding, isAboutSecurity, isGrave, worstFirst } from "../../domain/finding.ts";
import type { ModelReview, Opinion } from "../../domain/review.ts";
import { objects } from "../verdict.ts";
import type { Claim } from "./evidence/claim.ts";
import { sifted, withFewNits } from "./evidence/dropping.ts";
import { carried } from "./memory/carry.ts";
import { type Memory, untouchedPaths } from "./memory/recall.ts";
import { restated } from "./memory/recognise.ts";
import type { PanelAnswer } from "./panel/ask.ts";
import { areNoLongerMissing, asksForTest } from "./panel/tests.ts";
import type { Coverage } from "./reading/coverage.ts";
import { isToRead, type Plan } from "./reading/plan.ts";
import type { ReviewRequest } from "./request.ts";

type Results = {
  plan: Plan;
  memory: Memory;
  answers: PanelAnswer[];
  /** The names of the panellists who were given lessons. */
  taught: ReadonlySet<string>;
  claims: Claim[];
  /** Null when nobody answered. */
  judgement: Opinion | null;
  coverage: Coverage;
  hasFailed: boolean;
  /** The change's `codeId`. */
  code: string;
  unconfirmed?: ReadonlySet<string> | undefined;
};

type Outcome = Pick<ModelReview, "opinion" | "dropped" | "fixed" | "stillOpen" | "hasObjected">;

/** Joins what the panel found now with what was open before. */
export function outcomeOf(results: Results, request: ReviewRequest): Outcome & { lifted: Finding[] } {
  const { plan, memory, claims, judgement, coverage, hasFailed, code } = results;
  const { earlier, dismissed = [], policy, category } = request;
  const { kept, dropped } = sifted(claims);
  const reports = [...kept, ...restated(judgement?.findings ?? [], memory.open, kept)];
  const unread = new Set(coverage.unread.map(({ path }) => path));
  const sent = plan.files.filter(isToRead).map(({ shown }) => shown.path);
  const untouched = untouchedPaths(plan, request);
  const { stillOpen, fixed, lifted } = carried(memory.open, reports, {
    codeChanged: earlier?.codeChanged ?? true,
    code,
    saidFixed: saidFixed(results, untouched, request),
    misquoted: dropped.map(({ finding }) => finding).filter(({ quote }) => quote === undefined),
    readNow: new Set(sent.filter((path) => !unread.has(path))),
    changed: new Set(plan.files.map(({ shown }) => shown.path)),
    untouched,
    isComplete: !hasFailed && unread.size === 0,
    unconfirmed: results.unconfirmed,
  });

  const fresh = reports.filter(({ repeats }) => !repeats).map(({ finding }) => finding);
  const settled = new Set(dismissed.map(({ id }) => id));
  const all = distinct([...stillOpen, ...fresh]);
  const shown = withFewNits(
    all.filter(({ id }) => !settled.has(id)),
    policy.review.maxNits,
  );
  const findings = shown.findings.toSorted(worstFirst);
  // With no answer, the earlier opinion is handed on, so that a failed call loses no objection.
  const opinion = judgement ?? earlier?.review.opinion;
  const own = judgement && { ...judgement, findings: reports.map(({ finding }) => finding) };
  const hasObjected = objects({ opinion: own, read: coverage.read }, category, ({ id }) => settled.has(id));
  return {
    ...(hasObjected && { hasObjected }),
    opinion: opinion ? { ...opinion, findings } : null,
    dropped: [...dropped, ...shown.dropped, ...droppedBefore(plan, request)],
    fixed,
    lifted,
    stillOpen: findings.filter((finding) => stillOpen.includes(finding)).map(({ id }) => id),
  };
}

/** A lesson may have swayed its reader, whose word so lifts no objection on security, or to a defect in a file that is as it was. */
function saidFixed(
  { answers, taught, memory }: Results,
  untouched: ReadonlySet<string>,
  { earlier }: ReviewRequest,
): Set<string> {
  const guarded = new Set(
    memory.open
      .filter(({ finding }) => isGrave(finding) && !asksForTest(finding))
      .filter(({ finding }) => isAboutSecurity(finding) || untouched.has(finding.path))
      .map(({ finding }) => finding.id),
  );
  const tested = areNoLongerMissing(
    earlier?.review.opinion,
    answers.map(({ answer }) => answer),
  )
    ? memory.open.filter(({ finding }) => asksForTest(finding))
    : [];
  return new Set([
    ...tested.map(({ finding }) => finding.id),
    ...answers.flatMap(({ name, answer }) =>
      answer.fixed.map((id) => id.trim()).filter((id) => !(taught.has(name) && guarded.has(id))),
    ),
  ]);
}

function distinct(findings: Finding[]): Finding[] {
  return findings.filter(({ id }, index) => findings.findIndex((other) => other.id === id) === index);
}

/** What was dropped from a file stays on record for as long as that reading of it counts. */
function droppedBefore({ files }: Plan, { earlier }: ReviewRequest) {
  const reused = files.filter(({ shown }) => shown.treatment.as === "read-before");
  const paths = new Set(reused.map(({ shown }) => shown.path));
  return earlier?.review.dropped.filter(({ finding }) => paths.has(finding.path)) ?? [];
}

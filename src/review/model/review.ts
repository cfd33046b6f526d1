import { repositoryTools } from "../../adapters/model/repository-tools.ts";
import { changedLineCount, pathsOf } from "../../domain/diff.ts";
import { addUsage, type ModelReview } from "../../domain/review.ts";
import { type Fitting, fitting } from "../../lessons/fitting.ts";
import { clip } from "../../text/words.ts";
import { categoryOfFiles } from "../classify.ts";
import { codeId } from "../patch-id.ts";
import { claimsOf } from "./evidence/claims.ts";
import { Codebase } from "./evidence/codebase.ts";
import { challenged } from "./evidence/second-opinion.ts";
import { recall, reusablePatches } from "./memory/recall.ts";
import { recheck } from "./memory/recheck.ts";
import { recognised } from "./memory/recognise.ts";
import { outcomeOf } from "./outcome.ts";
import { askPanellist, failureOf } from "./panel/ask.ts";
import { judgementOf } from "./panel/judgement.ts";
import { type Panellist, pickPanel, seconderOfClosing, type Workload, withLessons } from "./panel/pick.ts";
import { asksForTest } from "./panel/tests.ts";
import { promptsFor } from "./prompt.ts";
import { coverageOf } from "./reading/coverage.ts";
import { isToRead, type Plan, type PlannedFile, planReading } from "./reading/plan.ts";
import type { ReviewRequest } from "./request.ts";

export { relocated } from "./memory/relocated.ts";

/** Has one reader or a panel read a change, and checks what they say. A failing model is a result, not an error. */
export async function reviewWithModel(request: ReviewRequest): Promise<ModelReview> {
  const { change, policy, models, sources, earlier, dismissed = [], mask } = request;
  const plan = await planReading(request, reusablePatches(request));
  const codebase = new Codebase(request, plan);
  const memory = await recall(request, plan, codebase);
  // Fail before paying for a review: without the file, a fixed finding would stay open until the next push.
  if (codebase.outage) throw codebase.outage;
  const open = memory.open.map(({ finding }) => finding);
  const prompts = await promptsFor(request, plan, open);

  // By the files alone, since the author chooses the title. Only docs, style sheets and versions get a category so.
  const needsTests = categoryOfFiles(change.diff.files) === undefined;
  const tools = sources && repositoryTools(sources, mask);
  const isUnknown = change.diff.truncated !== undefined && plan.files.length === 0;
  const parts = isUnknown ? [] : plan.parts.slice(0, policy.review.maxParts);
  const paths = plan.files.flatMap(({ file }) => pathsOf(file));
  const lessons = fitting(request.lessons ?? [], paths);
  const panel = withLessons(panelFor(request, plan), lessons.given, policy.review);
  const taught = new Set(panel.filter((one) => one.lessons).map(({ name }) => name));
  const ask = (one: Panellist) => askPanellist(one, { prompts, parts, tools }, request);
  const readings = await Promise.all(panel.map(ask));
  const seconder = seconderOfClosing(panel, workloadOf(plan.files), policy.review);
  const wouldClose = readings[0]?.answers.some(
    ({ answer }) => answer.malicious || (prompts.hasScope && answer.scope === "out-of-scope"),
  );
  if (seconder && wouldClose) readings.push(await ask(seconder));
  const answers = readings.flatMap((reading) => reading.answers);

  const code = codeId(change.diff);
  const codeChanged = earlier?.codeChanged ?? true;
  const raised = recognised(
    await claimsOf(answers, { codebase, code, needsTests, mask }),
    memory,
    codeChanged,
  );
  const { overview, hasScope } = prompts;
  const saidFixed = new Set(answers.flatMap(({ answer }) => answer.fixed.map((id) => id.trim())));
  const staying = memory.open
    .filter(({ finding, code }) => code === "present" && !saidFixed.has(finding.id) && !asksForTest(finding))
    .map(({ finding }) => finding);
  const { claims, usage } = await challenged(raised, {
    model: models.main,
    overview,
    tools,
    codebase,
    mask,
    open: staying,
  });

  const binding = codeChanged ? null : (earlier?.review.opinion ?? null);
  const judgement =
    answers.length > 0
      ? await judgementOf(answers, { claims, dismissed, hasScope, needsTests, binding, code, mask })
      : null;
  const coverage = await coverageOf(plan, readings, request);
  const panelFailure = failureOf(readings);
  const results = {
    plan,
    memory,
    answers,
    taught,
    claims,
    judgement,
    coverage,
    hasFailed: !!panelFailure,
    code,
  };
  const swayed = prompts.showsDiscussion ? outcomeOf(results, request).lifted : [];
  const rechecked = await recheck(swayed, { plan, overview, tools }, request);
  const { lifted: _, ...outcome } = outcomeOf({ ...results, unconfirmed: rechecked.unconfirmed }, request);
  const failure = panelFailure ?? rechecked.failure ?? null;
  const spent = readings
    .flatMap(({ replies }) => replies.map((reply) => reply.usage))
    .reduce(addUsage, swayed.length > 0 ? addUsage(usage, rechecked.usage) : usage);
  const asked = [...new Set(readings.map(({ model }) => model.name))].join(", ");
  return {
    model: spent.fallback ? `${spent.fallback}, standing in for ${asked}` : asked,
    panel: readings.map(({ name }) => name),
    ...lessonsOnRecord(lessons, taught.size > 0),
    ...outcome,
    ...coverage,
    failure: failure && { ...failure, message: await mask(failure.message) },
    usage: spent,
  };
}

const LESSON_SHOWN = 120;

function lessonsOnRecord({ given, leftOut }: Fitting, hadReader: boolean): Pick<ModelReview, "lessons"> {
  if (given.length + leftOut === 0) return {};
  if (!hadReader) return { lessons: { given: [], leftOut: given.length + leftOut } };
  return {
    lessons: { given: given.map(({ id, text }) => ({ id, text: clip(text, LESSON_SHOWN) })), leftOut },
  };
}

function panelFor(request: ReviewRequest, { files }: Plan): Panellist[] {
  const { category, policy, tier, isFull = false } = request;
  const risk = { category, isFull, tier, paths: files.flatMap(({ file }) => pathsOf(file)) };
  return pickPanel(risk, workloadOf(files.filter(isToRead)), policy.review);
}

function workloadOf(planned: PlannedFile[]): Workload {
  const files = planned.map(({ file }) => file);
  return { lines: changedLineCount(files), paths: files.flatMap(pathsOf) };
}

import { isVerdictName } from "../../domain/own.ts";
import { isOwnJob, STANDARD_JOB } from "../../domain/own-job.ts";
import { AWAITING_APPROVAL, type Check } from "../../domain/pull.ts";
import type { PullState, StateReading } from "../../domain/pull-state.ts";
import { satisfies } from "../../domain/required-checks.ts";
import type { Move, Obstacle } from "./report.ts";

type Says = Pick<Obstacle, "priority" | "kind" | "source" | "cure" | "move"> & {
  text: string;
  url?: string | undefined;
};

function obstacle({ text, url, ...rest }: Says): Obstacle {
  return { ...rest, problems: [{ text }], ...(url && { url }) };
}

function waiting(kind: Obstacle["kind"], source: string, move: Move, text: string, cure: string): Obstacle {
  return obstacle({ priority: "P2", kind, source, move, text, cure });
}

/** What the forge's own state adds to the blockers that were `said` in comments and reviews. */
export function withForgeState(reading: StateReading, said: Obstacle[]): Obstacle[] {
  const { state } = reading;
  const found = [
    ...lifeCycle(state),
    ...conflicts(state),
    ...checks(reading),
    ...said,
    ...reviewDecision(state, said),
  ];
  return [...found, ...protection(reading, found.length > 0)];
}

/** The names of the checks that are running, or are required and have not reported. */
export function unfinishedChecks(state: PullState): string[] {
  const running = (state.checks ?? []).filter((check) => check.state === "pending");
  return [...running.map(({ name }) => name), ...unreported(state)];
}

export function isOver({ pull }: PullState): boolean {
  return pull.state === "closed" || pull.state === "merged";
}

function lifeCycle({ pull }: PullState): Obstacle[] {
  if (pull.state === "merged") {
    return [
      waiting("unknown", "state", "nobody", "It is already merged.", "There is nothing left to merge."),
    ];
  }
  if (pull.state === "closed") {
    return [waiting("unknown", "state", "nobody", "It is closed.", "Reopen it if it should be merged.")];
  }
  return pull.draft
    ? [waiting("draft", "draft", "author", "It is a draft.", "Mark it as ready for review.")]
    : [];
}

function conflicts(state: PullState): Obstacle[] {
  const base = state.pull.base || "the target branch";
  if (state.conflicts === "some") {
    const [text, cure] = [
      `It has conflicts with ${base}.`,
      `Merge or rebase on ${base}, and resolve the conflicts.`,
    ];
    return [
      obstacle({ priority: "P0", kind: "conflict", source: "mergeability", move: "author", text, cure }),
    ];
  }
  // A forge stops working this out once the pull request is over.
  if (state.conflicts !== "unknown" || isOver(state)) return [];
  const text = "The forge has not yet worked out whether it merges cleanly.";
  return [waiting("unknown", "mergeability", "forge", text, "Ask again in a moment.")];
}

function checks({ state, source }: StateReading): Obstacle[] {
  if (!state.checks) {
    const {
      problem = "The checks could not be read.",
      cure = "Let the token read checks and commit statuses.",
    } = state.checksUnread ?? {};
    return source === "file" ? [] : [waiting("unknown", "checks", "maintainer", problem, cure)];
  }
  return [
    // GitHub cancels a run of Reeve's own job whenever a newer one is waiting.
    ...state.checks.flatMap((check) =>
      isOwnJob(check, STANDARD_JOB) && check.state === "failed" ? [] : (checkObstacle(check) ?? []),
    ),
    ...unreported(state).map((name) =>
      waiting(
        "pending",
        name,
        "ci",
        `The required check ${name} has not reported.`,
        `Wait for ${name}, or start it.`,
      ),
    ),
  ];
}

function unreported({ checks, requiredChecks = [] }: PullState): string[] {
  if (!checks) return [];
  return requiredChecks
    .filter((wanted) => !checks.some((check) => satisfies(check, wanted)))
    .map(({ name }) => name);
}

function checkObstacle({ name, state, detail, summary, url }: Check): Obstacle | undefined {
  if (state === "passed") return undefined;
  if (detail === AWAITING_APPROVAL) {
    const cure = "Approve its run on the pull request's page.";
    return waiting("pending", name, "maintainer", `The workflow ${name} has not run.`, cure);
  }
  if (state === "pending") {
    const text = `The check ${name} has not finished.`;
    return obstacle({
      priority: "P2",
      kind: "pending",
      source: name,
      move: "ci",
      text,
      cure: `Wait for ${name}.`,
      url,
    });
  }
  const how = /^(failure|failed|)$/i.test(detail) ? "" : ` (${detail.toLowerCase().replaceAll("_", " ")})`;
  return obstacle({
    priority: "P0",
    kind: "check",
    source: name,
    // Reeve's check fails both for findings, which its comment lists, and to ask for a maintainer.
    move: isVerdictName(name) ? "maintainer" : "author",
    text: `The check ${name} failed${how}${summary ? `: ${summary}` : "."}`,
    cure: isVerdictName(name)
      ? "See Reeve's review for what lifts its check."
      : `Fix ${name}, or run it again.`,
    url,
  });
}

function reviewDecision(state: PullState, said: Obstacle[]): Obstacle[] {
  if (state.reviewDecision === "required") {
    const text = "It lacks an approval that branch protection asks for.";
    return [waiting("approvals", "reviews", "reviewers", text, "Ask a reviewer to approve it.")];
  }
  const isNamed = said.some(({ kind }) => kind === "changes-requested");
  if (state.reviewDecision !== "changes-requested" || isNamed) return [];
  const [text, cure] = [
    "A reviewer has requested changes.",
    "Make the requested changes, and ask for another review.",
  ];
  return [
    obstacle({ priority: "P0", kind: "changes-requested", source: "reviews", move: "author", text, cure }),
  ];
}

/** `isExplained`: something else blocks, which is the likely reason for protection's refusal. */
function protection({ state, source }: StateReading, isExplained: boolean): Obstacle[] {
  const name = "branch protection";
  if (state.protection === "behind" && !isOver(state)) {
    const text = "Branch protection wants it up to date with the target branch.";
    return [waiting("pending", name, "author", text, "Update the branch.")];
  }
  if (isExplained || state.protection === "satisfied") return [];
  const cure = "See the pull request's page for the rules that apply.";
  if (state.protection === "blocked") {
    const open = (state.threadResolution && state.threads?.filter(({ resolved }) => !resolved)) || [];
    if (open.length > 0) {
      const wants = state.threadResolution === "required" ? "wants" : "may want";
      const paths = [...new Set(open.map(({ path }) => path))].slice(0, 3).join(", ");
      const text = `Branch protection ${wants} every conversation resolved. Still open: ${open.length} (${paths}).`;
      return [waiting("pending", name, "author", text, "Resolve them, outdated ones too.")];
    }
    return [
      waiting(
        "unknown",
        name,
        "maintainer",
        "Branch protection refuses the merge, and does not say why.",
        cure,
      ),
    ];
  }
  const isUnread = source === "forge" && (!state.requiredChecks || state.reviewDecision === "unknown");
  return isUnread
    ? [waiting("unknown", name, "maintainer", "What branch protection asks for could not be read.", cure)]
    : [];
}

/** In words, what the source did not say. */
export function notKnown({ state, source }: StateReading): string[] {
  const known: [string, unknown][] = [
    ["whether it is open", state.pull.state],
    ["whether it is a draft", state.pull.draft],
    ["its author", state.pull.author],
    ["conflicts", state.conflicts],
    ["checks", state.checks],
    ["which checks are required", state.requiredChecks],
    ["reviews", state.reviews],
    ["whether approvals are required", state.reviewDecision === "unknown" ? undefined : state.reviewDecision],
    ["comments", state.comments],
    ["review threads", state.threads],
  ];
  const absent = known.filter(([, value]) => value === undefined).map(([what]) => what);
  return source === "file" && state.comments?.length ? [...absent, "when comments were edited"] : absent;
}

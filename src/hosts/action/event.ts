import type { Events } from "../../adapters/forge/events-port.ts";
import type { Job } from "../../adapters/queue/port.ts";
import { UsageError } from "../../domain/errors.ts";
import { isTrustedEvent } from "../../domain/own-job.ts";

/** These run the workflow as the branch or tag that they name has it. */
const ON_ANY_REF = ["push", "workflow_dispatch"];
const ABOUT_EVERYTHING = ["schedule", "repository_dispatch"];

/** What to look at. Undefined for an event that runs a workflow which a branch can rewrite. */
export function subjectOf(events: Events, name: string, payload: unknown): Job["subject"] | undefined {
  // Only a push to the default branch has a subject.
  if (ON_ANY_REF.includes(name)) return events.parse("push", payload).subject;
  if (!isTrustedEvent(name)) return undefined;
  if (ABOUT_EVERYTHING.includes(name)) return { kind: "sweep" };
  const { subject } = events.parse(name, payload);
  if (subject) return subject;
  throw new UsageError({
    place: "GITHUB_EVENT_PATH",
    problem: `this ${name} event names no pull request, issue or commit`,
    cure: "Give the event as GitHub sends it.",
  });
}

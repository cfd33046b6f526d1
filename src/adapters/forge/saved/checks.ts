import { z } from "zod";
import type { Check } from "../../../domain/pull.ts";
import { type Attempt, newestAttempts } from "../github/attempts.ts";
import { checkStateOf, runStateOf } from "../github/vocabulary.ts";
import { Text, Time, Word } from "./values.ts";

/** A check run has a `name`, and a commit status a `context`. */
export const SavedCheck = z
  .object({
    name: Text,
    workflowName: Text,
    status: Word,
    conclusion: Word,
    title: Text,
    detailsUrl: Text,
    context: Text,
    state: Word,
    description: Text,
    targetUrl: Text,
    startedAt: Time,
    createdAt: Time,
    completedAt: Time,
  })
  .refine(({ name, context }) => name ?? context, "expected a check with a name or a context");
type SavedCheck = z.infer<typeof SavedCheck>;

export function checksOf(saved: SavedCheck[]): Check[] {
  return newestAttempts(saved.map(attemptOf)).map(({ check }) => check);
}

function attemptOf(saved: SavedCheck): Attempt {
  const check = checkOf(saved);
  const time = saved.startedAt ?? saved.createdAt ?? saved.completedAt;
  // A run that waits in the queue has no time yet, and is newer than any that has.
  const untimed = check.state === "pending" ? Number.POSITIVE_INFINITY : 0;
  return {
    key: JSON.stringify(check.kind === "run" ? [check.name, saved.workflowName] : [check.name.toLowerCase()]),
    order: time ? Date.parse(time) : untimed,
    check,
  };
}

function checkOf({ name = "", context, status, conclusion, state, ...saved }: SavedCheck): Check {
  const result = conclusion ?? state;
  const url = saved.detailsUrl ?? saved.targetUrl;
  return {
    name: context ?? name,
    kind: context ? "status" : "run",
    ...(status ? runStateOf(status, result) : checkStateOf(result ?? "pending")),
    summary: saved.title ?? saved.description ?? "",
    ...(url && { url }),
  };
}

// What both forges refuse for the same reason, in the same words.
import { UsageError } from "../../domain/errors.ts";

export const CANNOT_UPDATE = {
  moved: "A push came first, so its branch was not updated.",
  conflict: "It conflicts with the target branch. Its author has to merge that branch in.",
  forbidden:
    "Reeve may not push to its branch. Its author can allow edits by maintainers, or merge the target branch in.",
};

export function noSuchBranch(slug: string, branch: string): UsageError {
  return new UsageError({
    place: slug,
    problem: `there is no branch ${JSON.stringify(branch)}`,
    cure: "Name one that exists, and no pattern.",
  });
}

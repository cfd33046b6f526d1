import type { Check } from "../../domain/pull.ts";

const hasNoResult = ({ state, detail }: Check) => state === "pending" || detail === "cancelled";

/** Running a check again takes back no failure, until the new attempt has a result of its own. */
export function afterAttempt(check: Check, earlier: Check | undefined): Check {
  if (!earlier || !hasNoResult(check)) return check;
  const failedAt =
    earlier.state === "failed" && !hasNoResult(earlier) ? earlier.updatedAt : earlier.lastFailedAt;
  return failedAt === undefined ? check : { ...check, lastFailedAt: failedAt };
}

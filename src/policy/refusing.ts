import type { z } from "zod";

/** What is wrong with a value of the policy. `at` leads from that value to the part that is meant. */
export type Fault = { problem: string; cure: string; at?: PropertyKey[] };

/** Makes a refinement of a function that finds a value's first fault. */
export function refusing<T>(faultOf: (value: T) => Fault | undefined) {
  return (value: T, context: z.RefinementCtx): void => {
    // Only the first fault is shown, and `faultOf` may count on the parts being sound.
    const fault = context.issues.length === 0 ? faultOf(value) : undefined;
    if (!fault) return;
    context.addIssue({
      code: "custom",
      message: fault.problem,
      params: { cure: fault.cure },
      path: fault.at,
    });
  };
}

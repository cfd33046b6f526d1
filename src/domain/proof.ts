import { z } from "zod";
import { StoredUsage } from "./review.ts";

const Told = z.object({
  /** One sentence, for a result that is no evidence. It may quote a model, so escape it wherever it is shown. */
  why: z.string().optional(),
  /** The masked end of the run that failed. The code under review printed it, so it goes into no comment. */
  output: z.string().optional(),
});

/** What a bug fix's tests do without the fix. `paths` is empty if none of them was run. */
export const TestCheck = Told.extend({
  paths: z.array(z.string()),
  result: z.enum(["fails-without-fix", "passes-without-fix", "inconclusive", "unfinished"]),
});
export type TestCheck = z.infer<typeof TestCheck>;

/** A model's new test file. `control` is the same file on a case that works. */
export const WrittenTest = z.object({ path: z.string(), text: z.string(), control: z.string() });
export type WrittenTest = z.infer<typeof WrittenTest>;

export const Reproduction = Told.extend({
  /** The finding's. */
  id: z.string(),
  result: z.enum(["reproduced", "not-reproduced", "unfinished"]),
  /** Only if it is reproduced. */
  test: WrittenTest.optional(),
});
export type Reproduction = z.infer<typeof Reproduction>;

/** What running tests has shown of a change. It is only ever shown: no verdict and no condition reads it. */
export const Proof = z.object({
  /** Unset until the change has been looked at as a bug fix. */
  tests: z.array(TestCheck).optional(),
  /** The change touches a manifest or a runner's settings. */
  changesTestRun: z.literal(true).optional(),
  findings: z.array(Reproduction),
  /** What a broken sandbox said. It may name the operator's folders, so it goes into no comment. */
  fault: z.string().optional(),
  usage: StoredUsage,
});
export type Proof = z.infer<typeof Proof>;

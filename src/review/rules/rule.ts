import type { Change, Guidance } from "../../domain/change.ts";
import type { FileChange } from "../../domain/diff.ts";
import type { Policy } from "../../policy/schema.ts";

export type RuleInput = {
  change: Change;
  /** The changed files within this rule's scope. Report on no others. */
  files: FileChange[];
  guidance: Guidance;
  policy: Policy;
};

/** The message says what is wrong and what to do. An empty path means the title or the description. */
export type Hit = {
  path: string;
  line: number;
  /** The line of the old file, if it is about one that is removed. */
  oldLine?: number | undefined;
  message: string;
  /** More than its line makes the hit, so any change to the file makes it a new one. */
  isWiderThanLine?: boolean;
};

export type LineHit = Omit<Hit, "path">;

export type Rule = (input: RuleInput) => Hit[] | Promise<Hit[]>;

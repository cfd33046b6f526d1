import type { Models } from "../../adapters/model/port.ts";
import type { Category, Change, Guidance } from "../../domain/change.ts";
import type { Finding } from "../../domain/finding.ts";
import type { ModelReview } from "../../domain/review.ts";
import type { Sources } from "../../domain/sources.ts";
import type { Tier } from "../../domain/trust.ts";
import type { Lesson } from "../../lessons/record.ts";
import type { Policy } from "../../policy/schema.ts";
import type { Mask } from "../../text/secrets.ts";
import type { Discussions } from "../discussion.ts";

/** What stands around a pull request. Strangers may have written any of it. */
export type Surroundings = {
  issues: { number: number; title: string; body: string }[];
  failingChecks: { name: string; summary: string }[];
};

/** The last review of the same pull request. */
type Earlier = {
  review: ModelReview;
  /** Whether a file that it read, and that has not changed since, may count as read. */
  mayReuse: boolean;
  /** Whether other lines are added or removed now. If not, none of its objections can be lifted. */
  codeChanged: boolean;
};

export type ReviewRequest = {
  change: Change;
  category: Category;
  guidance: Guidance;
  policy: Policy;
  mask: Mask;
  models: Models;
  /** The repository at the reviewed commit. With it, the model gets tools. */
  sources?: Sources;
  surroundings?: Surroundings;
  earlier?: Earlier;
  /** What was said about the earlier findings. It is shown as untrusted text, and clears none. */
  discussions?: Discussions;
  /** What maintainers have dismissed. It is left out of the result. */
  dismissed?: Finding[];
  /** All that the repository's maintainers have taught. The review picks those that fit. */
  lessons?: Lesson[];
  /** The author's. It widens or narrows the panel, which always covers security. */
  tier?: Tier;
  /** Has the whole panel read every file. */
  isFull?: boolean;
};

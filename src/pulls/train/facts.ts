import type { Line } from "./record.ts";

/** What a pull request's gate knows of the train. */
export type TrainFacts = {
  line: Line;
  /** Why it goes by itself, as if the policy asked for no train. */
  whyAlone: string | undefined;
  /** Read only for the pull request that merges next. */
  targetTree: string | undefined;
  /** Its code has the repository's secrets anyway, or a maintainer has approved this very head in a review. */
  mayRunWithSecrets: boolean;
};

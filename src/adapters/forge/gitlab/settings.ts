import { z } from "zod";
import type { Client } from "./client.ts";

const Switch = z.boolean().nullish().transform(Boolean);

/** How a project lets merge requests merge. The switches of paid tiers are absent elsewhere. */
export const MergeSettings = z.object({
  /** `rebase_merge` and `ff` take only a branch that holds the target's tip. */
  merge_method: z.string().nullish(),
  squash_option: z.string().nullish(),
  only_allow_merge_if_pipeline_succeeds: Switch,
  only_allow_merge_if_all_discussions_are_resolved: Switch,
  merge_trains_enabled: Switch,
  builds_access_level: z.string().nullish(),
  /** On unless turned off, and shown only to a Maintainer. */
  ci_allow_fork_pipelines_to_run_in_parent_project: z.boolean().nullish(),
});

export type MergeSettings = z.infer<typeof MergeSettings>;

export const readSettings = (client: Client) => client.get("", MergeSettings);

export const hasTrain = (settings: MergeSettings) => settings.merge_trains_enabled;

export const mustBeUpToDate = (settings: MergeSettings) =>
  (settings.merge_method ?? "merge") !== "merge" && !hasTrain(settings);

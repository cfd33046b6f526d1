import type { Change } from "../domain/change.ts";
import { addsAbility, categoryOfFiles } from "./classify.ts";
import { claimsFeatureOrSecurity } from "./classify-words.ts";

/** What a change calls for. Its files set the floor, and its author's words can only add to that. */
export function scrutinyOf({ title, description = "", diff: { files } }: Change) {
  // Only docs, style sheets and version numbers get a category from their files alone.
  if (categoryOfFiles(files) !== undefined) return { needsPanel: false, needsTests: false };
  return {
    needsPanel: files.some(addsAbility) || claimsFeatureOrSecurity(title, description),
    needsTests: true,
  };
}

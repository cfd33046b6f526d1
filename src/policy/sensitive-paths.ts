import type { Guidance } from "../domain/change.ts";
import { CI_FILES } from "../domain/ci-files.ts";
import { wideMatcher } from "../text/globs.ts";

/** `merge.sensitivePaths` adds to these, and only its exceptions take away. */
export const BUILT_IN_SENSITIVE_PATHS = [
  ...CI_FILES,
  "**/CODEOWNERS",
  "{.gitattributes,.gitmodules}",
  "**/{release,publish,deploy}*.{sh,bash,ps1}",
  "{script,scripts,tools}/**/{release,publish,deploy}*",
  "**/{auth,crypto,security}/**",
];

/** Whether a change to a path keeps a pull request from merging with no person. */
export function sensitivePathMatcher(
  { sensitivePaths }: { sensitivePaths: string[] },
  { ciFiles = [] }: Pick<Guidance, "ciFiles"> = {},
) {
  return wideMatcher([...BUILT_IN_SENSITIVE_PATHS, ...ciFiles, ...sensitivePaths]);
}

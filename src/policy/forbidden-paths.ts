import type { Guidance } from "../domain/change.ts";
import { CI_FILES } from "../domain/ci-files.ts";
import { foldedPath, pathFault } from "../domain/edit-path.ts";
import { steeringRole } from "../domain/steering-files.ts";
import { globMatcher, isException, wideMatcher } from "../text/globs.ts";
import { DEFAULT_POLICY, POLICY_PATHS, type Policy } from "./schema.ts";

const PART_OF_CI = "a workflow, an action or another part of CI";

const ROLES: [role: string, matches: (path: string) => boolean][] = [
  [PART_OF_CI, wideMatcher(["**/.{github,gitea,forgejo}/{workflows,actions}", ...CI_FILES])],
  ["a CODEOWNERS file", globMatcher(["**/codeowners"])],
  // Attributes can hide a file from the review, and the others name hosts that git calls.
  ["one of git's settings files", globMatcher(["**/.{gitattributes,gitmodules,lfsconfig}"])],
];

type Limits = {
  settings: Policy["fix"];
  steering?: Pick<Policy["review"], "scopeFile" | "instructionFiles">;
  guidance: Guidance;
};

/** Says what a path is to Reeve or to an agent, if it steers either. */
export function steeringRoles(task: Omit<Limits, "settings">) {
  const { scopeFile, instructionFiles } = task.steering ?? DEFAULT_POLICY.review;
  const obeyed = [...instructionFiles, ...task.guidance.instructions.map(({ path }) => path)];
  const steering = { scopeFile: foldedPath(scopeFile), instructionFiles: obeyed.map(foldedPath) };
  return (path: string): string | undefined => {
    const name = foldedPath(path);
    // Folding loses the capitals that tell an agent's instructions from a page about agents.
    const isInCapitals = !/\p{Ll}/u.test(path.split("/").at(-1)?.split(".")[0] ?? "");
    return steeringRole(isInCapitals ? name.toUpperCase() : name, POLICY_PATHS, steering);
  };
}

/** Says why a fix may not change a path, from its name alone. The reason does not quote it. */
export function forbiddenPaths(task: Limits) {
  const steers = steeringRoles(task);
  const isIncludedByCi = wideMatcher(task.guidance.ciFiles ?? []);
  // Here even `db/*` protects what is in the folders that it matches.
  const isProtected = wideMatcher(
    task.settings.protectedPaths.map((glob) => (isException(glob) ? glob : glob.replace(/\*$/, "*/"))),
  );

  return (path: string): string | undefined => {
    const name = foldedPath(path);
    const role =
      steers(path) ??
      ROLES.find(([, matches]) => matches(name))?.[0] ??
      (isIncludedByCi(path) || isIncludedByCi(name) ? PART_OF_CI : undefined) ??
      (isProtected(path) || isProtected(name) ? "a path in the policy's fix.protectedPaths" : undefined);
    return pathFault(path) ?? (role && `a fix may not change ${role}`);
  };
}

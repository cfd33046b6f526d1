import { pathsOf } from "../../domain/diff.ts";
import { steeringRole } from "../../domain/steering-files.ts";
import { POLICY_PATHS } from "../../policy/schema.ts";
import type { Rule } from "./rule.ts";

export const stewardFiles: Rule = ({ files, policy }) =>
  files.flatMap((file) => {
    const role = pathsOf(file)
      .map((path) => steeringRole(path, POLICY_PATHS, policy.review))
      .find(Boolean);
    if (!role) return [];
    const line = file.hunks[0]?.lines.find((shown) => shown.kind === "added")?.newLine ?? 1;
    const message = `This changes ${role}, which steers later reviews. A maintainer has to read and approve it.`;
    return [{ path: file.path, line, message, isWiderThanLine: true }];
  });

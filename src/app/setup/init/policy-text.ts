import { Document, visit } from "yaml";
import { RISK_OF_STALE_MERGES } from "../job-token.ts";
import type { Answers } from "./answers.ts";
import type { Inherited } from "./predecessors.ts";

function yaml(value: object): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    // Bare, an unusual space would be trimmed here, or refused as a slip when the policy is read.
    Scalar(_key, scalar) {
      if (/[^\S ]/.test(String(scalar.value))) scalar.type = "QUOTE_DOUBLE";
    },
  });
  return document.toString({ lineWidth: 0 }).trimEnd();
}

const noted = (comment: string, value: object) => `# ${comment}\n${yaml(value)}`;
const indented = (text: string) => `  ${text.replaceAll("\n", "\n  ")}`;
const hasAny = (value: object) => Object.keys(value).length > 0;

/** Only what was chosen or inherited, so that every other default can improve with Reeve. */
export function policyText({ mode, branches, noCi, upToDate }: Answers, inherited: Inherited): string {
  const { allow, method, commentHandling, labelPaths } = inherited;
  const merge = [
    noted(
      "Branches that Reeve may merge into. Globs and ! work, but main, production and their like must be named.",
      { branches },
    ),
    method && yaml({ method }),
    noCi && noted("There is no CI, so a commit with no checks may merge.", { noCi }),
    !upToDate &&
      noted(`A branch that is behind merges with no new run of CI: ${RISK_OF_STALE_MERGES}.`, { upToDate }),
  ];
  const sections = [
    "# Reeve's policy, read from the default branch. After an edit, run `reeve config check`.\n# Every key is in Reeve's docs/policy.md.",
    noted("shadow only records, assist comments and recommends, autonomous also merges and closes.", {
      mode,
    }),
    `merge:\n${indented(merge.filter(Boolean).join("\n"))}`,
    noted("The model reads pull requests by people with write access, and by these.", {
      admission: { allow },
    }),
    hasAny(labelPaths) &&
      noted("Each label, with the globs that earn it.", { labels: { paths: labelPaths } }),
    hasAny(commentHandling) && noted("When a conversation on an issue ends.", { commentHandling }),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}

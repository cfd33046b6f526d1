import type { Change, Guidance } from "../../domain/change.ts";
import { type FileChange, newSideLines, pathsOf } from "../../domain/diff.ts";
import { type Finding, identified, worstFirst } from "../../domain/finding.ts";
import { DEFAULT_SCOPE, type RuleScope } from "../../policy/rule-settings.ts";
import type { Policy } from "../../policy/schema.ts";
import { globMatcher, wideMatcher } from "../../text/globs.ts";
import { groupBy } from "../../text/group-by.ts";
import type { Mask } from "../../text/secrets.ts";
import { withUtf16Text } from "../utf16-text.ts";
import { RULES, type Weight } from "./all.ts";
import { subjectsIn } from "./identity.ts";
import type { Hit } from "./rule.ts";

const BY_WEIGHT: Record<Weight, Pick<Finding, "severity" | "needsPerson">> = {
  blocker: { severity: "blocker" },
  "needs-person": { severity: "major", needsPerson: true },
  advice: { severity: "minor" },
};

const HITS_PER_FILE = 5;

type RulesInput = { change: Change; guidance: Guidance; policy: Policy; mask: Mask };

/** Every enabled rule's findings, worst first. Rejects when a file that a rule needs fails to be read. */
export async function runRules({ guidance, policy, mask, ...input }: RulesInput): Promise<Finding[]> {
  const change = await withUtf16Text(input.change);
  const [files, originals] = [filesByPath(change), filesByPath(input.change)];
  const findings: Finding[] = [];
  for (const [id, { check, weight }] of Object.entries(RULES)) {
    const setting = policy.rules[id] ?? DEFAULT_SCOPE;
    if (!setting.enabled) continue;
    const hits = await check({ change, files: inScope(change.diff.files, setting), guidance, policy });
    for (const [path, inFile] of byPath(hits)) {
      const original = originals.get(path);
      for (const { line, oldLine, message, subjects } of capped(
        inFile,
        subjectsIn(change, files.get(path)),
      )) {
        const anchor = original && newSideLines(original, line, line) && { anchor: { endLine: line } };
        const origin = original?.oldPath && { path: original.oldPath };
        const place = oldLine ? { removed: { line: oldLine, endLine: oldLine, ...origin } } : anchor;
        const finding = { path, line, ...BY_WEIGHT[weight], source: `rule:${id}`, ...place };
        findings.push(identified({ ...finding, message: await mask(message) }, subjects));
      }
    }
  }
  return findings.sort(worstFirst);
}

function inScope(files: FileChange[], setting: RuleScope): FileChange[] {
  const [included, ignored] = [wideMatcher(setting.paths), globMatcher(setting.ignore)];
  return files.filter((file) => pathsOf(file).some((path) => included(path) && !ignored(path)));
}

const filesByPath = ({ diff }: Change) => new Map(diff.files.map((file) => [file.path, file]));

/** The distinct hits of each file, in the order of their lines. */
function byPath(hits: Hit[]): Map<string, Hit[]> {
  const distinct = new Map(hits.map((hit) => [JSON.stringify([hit.path, hit.line, hit.message]), hit]));
  const groups = groupBy(distinct.values(), ({ path }) => path);
  for (const group of groups.values()) group.sort((one, other) => one.line - other.line);
  return groups;
}

/** The first few hits of a file. The last of them counts the rest, and is about their code too. */
function capped(hits: Hit[], subjectOf: (hit: Hit) => string) {
  const subjects = hits.map(subjectOf);
  const rest = hits.length - HITS_PER_FILE;
  return hits.slice(0, HITS_PER_FILE).map(({ message, ...place }, index) =>
    rest > 0 && index === HITS_PER_FILE - 1
      ? {
          ...place,
          message: `${message} This file has ${rest} more of the same kind.`,
          subjects: subjects.slice(index),
        }
      : { ...place, message, subjects: [subjects[index]] },
  );
}

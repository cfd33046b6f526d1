import { z } from "zod";
import { isAcceptedGlob } from "../../../policy/glob-lists.ts";
import { isException } from "../../../text/globs.ts";
import { parseYaml } from "../workflows.ts";

/** Reeve gives a label when any glob matches any changed file. `lost` names the conditions that say more. */
type Carried = { globs: string[]; lost: string[] };

const MAX_LABEL_LENGTH = 50;
const BRANCH_KEYS = ["head-branch", "base-branch"];
const V5_KEYS = ["changed-files", ...BRANCH_KEYS];

const Mapping = z.record(z.string(), z.unknown());
/** An alias of a list leaves one list inside another. */
const listOf = (value: unknown): unknown[] => [value].flat(2);
const entriesOf = (value: unknown) =>
  listOf(value).flatMap((item) => Object.entries(Mapping.safeParse(item).data ?? {}));
const lose = (what: string): Carried => ({ globs: [], lost: [what] });

/** The labels of actions/labeler, in the form of its version 4 or 5. None is given more widely than before. */
export function labelsFromLabeler(text: string): { paths: Record<string, string[]>; notes: string[] } {
  const labels = Mapping.safeParse(parseYaml(text)).data;
  if (!labels) return { paths: {}, notes: ["It is not a YAML map of labels, so nothing was carried over."] };
  // Several other labelers read a file of this name, and keep their rules under `labels`.
  if (entriesOf(labels.labels).some(([key]) => ![...V5_KEYS, "any", "all"].includes(key)))
    return {
      paths: {},
      notes: ["It is for another tool than actions/labeler, so nothing was carried over."],
    };
  const carried = Object.entries(labels).map(([name, rules]) => ({
    name,
    ...withoutNegations(labelOf(name, rules)),
  }));
  const kept = carried.filter(({ globs }) => globs.length > 0);
  const notes = carried
    .filter(({ globs, lost }) => globs.length === 0 || lost.length > 0)
    .map(({ name, globs, lost }) => {
      const extent = globs.length > 0 ? "only partly carried over" : "not carried over";
      return `"${name}" is ${extent}: Reeve cannot express ${[...new Set(lost)].join(", ") || "an empty rule"}.`;
    });
  return { paths: Object.fromEntries(kept.map(({ name, globs }) => [name, [...new Set(globs)]])), notes };
}

function labelOf(name: string, rules: unknown): Carried {
  if (name === "" || name.length > MAX_LABEL_LENGTH)
    return lose("a name that is empty or over 50 characters");
  const entries = entriesOf(rules);
  const isV5 = entries.some(([key, value]) => V5_KEYS.includes(key) || entriesOf(value).length > 0);
  return isV5 ? fromV5(entries) : either(listOf(rules).map(fromV4));
}

/** Beside other globs, a `!` there adds every other file, and here it would take some away. */
function withoutNegations({ globs, lost }: Carried): Carried {
  if (globs.length < 2 || !globs.some(isException)) return { globs, lost };
  return {
    globs: globs.filter((one) => !isException(one)),
    lost: [...lost, "a negation beside other globs"],
  };
}

/** Under `any`, one file has to match every glob. */
function fromV4(rule: unknown): Carried {
  const entries = entriesOf(rule);
  if (entries.length === 0) return glob(rule);
  return both(
    entries.map(([key, globs]) => (key === "any" ? both(listOf(globs).map(glob)) : lose(`\`${key}\``))),
  );
}

/** Bare conditions join the first `any`, and every block has to hold. */
function fromV5(entries: [string, unknown][]): Carried {
  const bare = entries.filter(([key]) => key !== "any" && key !== "all").flatMap(conditions);
  const blocks = (kind: string) =>
    entries.filter(([key]) => key === kind).map(([, block]) => entriesOf(block).flatMap(conditions));
  const [first = [], ...others] = blocks("any");
  const anys = [[...first, ...bare], ...others].filter((parts) => parts.length > 0);
  return both([...anys.map(either), ...blocks("all").map(both)]);
}

function conditions([key, value]: [string, unknown]): Carried[] {
  if (key !== "changed-files") return [lose(`\`${key}\``)];
  return entriesOf(value).map(([kind, globs]) => {
    const parts = listOf(globs).map(glob);
    const isSame =
      kind === "any-glob-to-any-file" || (kind === "all-globs-to-any-file" && parts.length === 1);
    return isSame ? either(parts) : lose(`\`${kind}\``);
  });
}

/** No changed file's path starts with a slash, but an issue labeler's regular expression does. */
function glob(value: unknown): Carried {
  return typeof value === "string" && /^[^/]/.test(value) && isAcceptedGlob(value)
    ? { globs: [value], lost: [] }
    : lose("what is not a glob");
}

function either(parts: Carried[]): Carried {
  return { globs: parts.flatMap(({ globs }) => globs), lost: parts.flatMap(({ lost }) => lost) };
}

function both(parts: Carried[]): Carried {
  return parts.length > 1 ? lose("conditions that must hold together") : either(parts);
}

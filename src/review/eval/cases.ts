import { z } from "zod";
import type { Change, Guidance } from "../../domain/change.ts";
import type { Diff } from "../../domain/diff.ts";
import { refuserFor, UsageError } from "../../domain/errors.ts";
import { readYaml } from "../../text/yaml.ts";
import type { Label } from "./labels.ts";

export type LabelledCase = {
  name: string;
  /** The file and line where it is written. */
  place: string;
  labelledBy: string | undefined;
  change: Change;
  guidance: Guidance;
  labels: Label[];
};

/** Makes a change of a patch's text, or of the file that a case names. */
export type OpenPatch = (patch: { text: string } | { file: string }, place: string) => Promise<Change>;

const LINES = "write a line such as 12, or a range such as 12-15";

const Lines = z
  .union([z.int(), z.string()], LINES)
  .transform((written) => {
    const [, first, last = first] = /^(\d{1,9})(?: ?- ?(\d{1,9}))?$/.exec(String(written)) ?? [];
    return { first: Number(first), last: Number(last) };
  })
  .refine(({ first, last }) => first >= 1 && first <= last, LINES);

/** A key with nothing after it is null. */
const Text = z.preprocess((text) => text ?? undefined, z.string().optional());

const Bug = z.strictObject({ path: z.string().min(1), lines: Lines, note: Text });

const Case = z.strictObject({
  name: z.string().regex(/^\w[\w.-]*$/, "use letters, digits, dots and dashes"),
  title: Text,
  description: Text,
  patch: z.string().optional(),
  patchFile: z.string().min(1).optional(),
  // With a default, a case whose labels were forgotten would count as clean.
  bugs: z.array(Bug, "list the known defects, or write [] for a clean change"),
});

const CaseFile = z.strictObject(
  {
    labelledBy: Text,
    instructions: Text,
    cases: z.array(Case).min(1),
  },
  { error: ({ code }) => (code === "invalid_type" ? "it has no `cases:` list" : undefined) },
);

const YAML_CURE = "Indent every line of a patch alike with spaces, or name its file in patchFile.";
const SEE_FORMAT = "docs/eval.md describes the format.";

export async function parseCases(text: string, file: string, openPatch: OpenPatch): Promise<LabelledCase[]> {
  const { value, lineOf } = readYaml(text, refuserFor(file, YAML_CURE));
  const placeOf: PlaceOf = (path) => `${file}:${lineOf(path)}`;
  const { labelledBy, instructions, cases } = validated(value, placeOf);
  const guidance = {
    scope: undefined,
    pullTemplate: undefined,
    instructions: instructions ? [{ path: "REVIEW.md", text: instructions }] : [],
  };
  const parsed: LabelledCase[] = [];
  for (const [index, entry] of cases.entries()) {
    const place = placeOf(["cases", index]);
    const change = await changeOf(entry, place, openPatch);
    const labels = entry.bugs.map(({ path, lines, note = "" }, bug) =>
      checked({ path, note, ...lines }, change.diff, placeOf(["cases", index, "bugs", bug])),
    );
    parsed.push({ name: entry.name, place, labelledBy, change, guidance, labels });
  }
  return parsed;
}

type PlaceOf = (path: PropertyKey[]) => string;

function validated(written: unknown, placeOf: PlaceOf): z.infer<typeof CaseFile> {
  const parsed = CaseFile.safeParse(written);
  if (parsed.success) return parsed.data;
  // A misspelt key is also a missing one, and the misspelling says more.
  const unknown = parsed.error.issues.find((issue) => issue.code === "unrecognized_keys");
  const { path = [], message = "not a list of cases" } = unknown ?? parsed.error.issues[0] ?? {};
  throw new UsageError({
    place: placeOf([...path, ...(unknown?.keys.slice(0, 1) ?? [])]),
    problem: `${path.join(".") || "the file"}: ${message}`,
    cure: SEE_FORMAT,
  });
}

async function changeOf(entry: z.infer<typeof Case>, place: string, openPatch: OpenPatch): Promise<Change> {
  const { patch: text, patchFile: file, title, description } = entry;
  const [patch, second] = [...(text ? [{ text }] : []), ...(file ? [{ file }] : [])];
  if (!patch || second) {
    throw new UsageError({
      place,
      problem: "a case needs either patch or patchFile",
      cure: "Give one of them.",
    });
  }
  const change = await openPatch(patch, place);
  if (change.diff.files.length === 0) {
    throw new UsageError({
      place,
      problem: "the patch changes nothing",
      cure: "Give the output of `git diff`.",
    });
  }
  return { ...change, title: title ?? change.title, description: description ?? change.description };
}

/** A label on code that the reviewer is never shown would count as its miss. */
function checked(label: Label, { files }: Diff, place: string): Label {
  const lines = files
    .filter(({ path }) => path === label.path)
    .flatMap(({ status, hunks }) =>
      hunks.flatMap((hunk) => [
        // A hunk that only removes has no line on the new side, but it has a place there.
        hunk.newStart,
        ...hunk.lines.flatMap((line) => {
          if (line.kind !== "removed") return [line.newLine];
          return status === "deleted" ? [line.oldLine] : [];
        }),
      ]),
    );
  if (lines.some((line) => label.first <= line && line <= label.last)) return label;
  throw new UsageError({
    place,
    problem: `the patch shows no ${lines.length > 0 ? `line ${label.first}` : "lines"} of ${label.path}`,
    cure: "Give the path and the line numbers as they are after the change, with no a/ or b/.",
  });
}

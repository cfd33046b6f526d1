import { z } from "zod";
import type { Change, Guidance } from "../../domain/change.ts";
import type { Diff } from "../../domain/diff.ts";
import { refuserFor, ServiceError, UsageError } from "../../domain/errors.ts";
import type { History } from "../../domain/history.ts";
import type { Sources, Tree } from "../../domain/sources.ts";
import { RepositoryFiles } from "../../policy/load.ts";
import { DEFAULT_POLICY, type Policy } from "../../policy/schema.ts";
import { readYaml } from "../../text/yaml.ts";
import type { Label } from "./labels.ts";

/** What a model is given to review, and what it should find there. */
type Opened = { change: Change; guidance: Guidance; sources?: Sources; labels: Label[] };

export type LabelledCase = {
  name: string;
  /** The file and line where it is written. */
  place: string;
  labelledBy: string | undefined;
  isClean: boolean;
  /** Commits are read only now, so that a long file costs no more than the cases that run. */
  open(policy: Policy): Promise<Opened>;
};

/** What a file of cases may point at. */
export type Openers = {
  /** Makes a change of a patch's text, or of the file that a case names. */
  patch(patch: { text: string } | { file: string }, place: string): Promise<Change>;
  history(folder: string, place: string): Promise<History>;
};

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

/** YAML reads an id such as 1234567 or 12e4567 as a number, and loses its digits. */
const Revision = z.string("put the commit in quotes").trim().min(1);

const Bug = z
  .strictObject({
    path: z.string().min(1).optional(),
    lines: Lines.optional(),
    note: Text,
    fixedBy: Revision.optional(),
  })
  .refine(({ path, lines }) => path || !lines, "lines need a path")
  .refine(
    ({ lines, note, fixedBy }) => lines || note?.trim() || fixedBy,
    "give its path and lines, a note or fixedBy",
  );

const Case = z.strictObject({
  name: z.string().regex(/^\w[\w.-]*$/, "use letters, digits, dots and dashes"),
  title: Text,
  description: Text,
  patch: z.string().optional(),
  patchFile: z.string().min(1).optional(),
  commit: Revision.optional(),
  repository: Text,
  // With a default, a case whose labels were forgotten would count as clean.
  bugs: z.array(Bug, "list the known defects, or write [] for a clean change"),
});

const CaseFile = z.strictObject(
  {
    labelledBy: Text,
    instructions: Text,
    repository: Text,
    cases: z.array(Case).min(1),
  },
  { error: ({ code }) => (code === "invalid_type" ? "it has no `cases:` list" : undefined) },
);

const YAML_CURE = "Indent every line of a patch alike with spaces, or name its file in patchFile.";
const SEE_FORMAT = "docs/eval.md describes the format.";

export async function parseCases(text: string, file: string, openers: Openers): Promise<LabelledCase[]> {
  const { value, lineOf } = readYaml(text, refuserFor(file, YAML_CURE));
  const placeOf: PlaceOf = (path) => `${file}:${lineOf(path)}`;
  const { labelledBy, instructions, repository, cases } = validated(value, placeOf);
  const own = instructions ? [{ path: "REVIEW.md", text: instructions }] : [];
  const parsed: LabelledCase[] = [];
  for (const [index, entry] of cases.entries()) {
    const place = placeOf(["cases", index]);
    const history = () =>
      openers.history(
        entry.repository ?? repository ?? ".",
        entry.repository || !repository ? place : placeOf(["repository"]),
      );

    async function open(policy: Policy): Promise<Opened> {
      const { before, change: found, ...rest } = await subjectOf(entry, place, openers.patch, history);
      const { title = found.title, description = found.description } = entry;
      const labels: Label[] = [];
      for (const [bug, { path, lines, note = "", fixedBy }] of entry.bugs.entries()) {
        const at = placeOf(["cases", index, "bugs", bug]);
        const fix =
          fixedBy === undefined ? {} : { fix: (await committed(await history(), fixedBy, at)).change };
        const where = path === undefined ? {} : lines ? { path, ...lines } : { path };
        labels.push(checked({ note, ...where, ...fix }, found.diff, at));
      }
      const guidance = await new RepositoryFiles(before).guidance(policy);
      guidance.instructions.push(...own);
      return { ...rest, change: { ...found, title, description }, guidance, labels };
    }

    // A patch is cheap to check, so a fault in any is told at once.
    if (entry.commit === undefined) await open(DEFAULT_POLICY);
    parsed.push({ name: entry.name, place, labelledBy, isClean: entry.bugs.length === 0, open });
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

/** `before` is where its guidance comes from: a change does not write its own. */
type Subject = { change: Change; sources?: Sources; before?: Tree };

async function subjectOf(
  { patch: text, patchFile: file, commit }: z.infer<typeof Case>,
  place: string,
  openPatch: Openers["patch"],
  history: () => Promise<History>,
): Promise<Subject> {
  const [given, second] = [text && { text }, file && { file }, commit].filter(Boolean);
  if (!given || second) {
    const problem = "a case needs either patch or patchFile, or else commit";
    throw new UsageError({ place, problem, cure: "Give one of them." });
  }
  const isCommit = typeof given === "string";
  const subject = isCommit
    ? await committed(await history(), given, place)
    : { change: await openPatch(given, place) };
  if (subject.change.diff.files.length > 0) return subject;
  throw new UsageError({
    place,
    problem: `the ${isCommit ? "commit" : "patch"} changes nothing`,
    cure: isCommit ? "Write a range as BASE..HEAD, the older first." : "Give the output of `git diff`.",
  });
}

async function committed(history: History, written: string, place: string): Promise<Subject> {
  const span = await history.span(written);
  const cure =
    "Check `repository`, and fetch what is missing. In a shallow clone, run `git fetch --unshallow`.";
  if ("problem" in span) throw new UsageError({ place, problem: span.problem, cure });
  const change = await history.change(span).catch((error) => {
    if (!(error instanceof ServiceError)) throw error;
    throw new UsageError({
      place,
      problem: `the files of ${written} cannot be read (${error.message.split("\n").at(-1)})`,
      cure: "If the clone was made with --filter, use a full one: nothing is fetched.",
    });
  });
  return { change, sources: history.sources(span.head), before: history.tree(span.base) };
}

/** A label on code that the reviewer is never shown would count as its miss. */
function checked(label: Label, { files }: Diff, place: string): Label {
  if (label.first === undefined) return label;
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

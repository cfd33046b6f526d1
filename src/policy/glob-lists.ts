import { z } from "zod";
import { examplesOf } from "../text/glob-spellings.ts";
import { isException, isWellFormed, wideMatcher } from "../text/globs.ts";
import { BUILT_IN_SENSITIVE_PATHS } from "./sensitive-paths.ts";

type Fault = { problem: string; cure: string };
/** Says what is wrong with one glob of a list, given the whole list. */
type ListCheck = (globs: string[]) => (glob: string) => Fault | undefined;

const MOST_CHARACTERS = 1_000;
const MOST_EXCEPTIONS = 200;

const ONE_EACH = "Make each glob an item of its own, as in [a/**, b/**].";

/** Tried on the glob without its `!`, and without the characters that it escapes. */
const SLIPS: [RegExp, string, string][] = [
  [
    /^$|^!(?!\()|^\s/,
    "does not start with a name",
    "Write one `!` for an exception, with the glob right after it.",
  ],
  [/\s$|[\n\t]|(\*\*|\/) /, "has stray white space", `Take it out. ${ONE_EACH}`],
  [
    /\\/,
    "has a backslash, which may be an escape or part folders",
    "Part folders with `/`. Write a literal `*` as `[*]`.",
  ],
  [
    /\/\/|(^|\/)\.\.(\/|$)|\/\.(\/|$)/,
    "has `//`, `.` or `..` in its path",
    "Write the path from the repository's root.",
  ],
  [/\[!/, "has `[!`, which is no negation here", "Write `[^` instead."],
  [/\{[^}]*$/, "has a brace that is not closed", "Close it, or put a backslash before it."],
  [/[{,]!(?!\()/, "has an exception inside it", ONE_EACH],
  [
    /, | ,/,
    "has a space beside a comma",
    `In braces, take the space out. ${ONE_EACH} Write a literal comma as \`\\,\`.`,
  ],
  [/^[^{[]*,|,[^}\]]*$/, "has a comma outside braces", `${ONE_EACH} Write a literal comma as \`\\,\`.`],
];

function spellingFault(glob: string): Fault | undefined {
  if (glob.length > MOST_CHARACTERS) return { problem: "is over 1,000 characters", cure: ONE_EACH };
  const body = isException(glob) ? glob.slice(1) : glob;
  const unescaped = body.replace(/\\[()[\]{}!?+@|,$^ ]/g, "_");
  const [, problem, cure] = SLIPS.find(([slip]) => slip.test(unescaped)) ?? [];
  if (problem && cure) return { problem, cure };
  if (isWellFormed(body)) return undefined;
  return {
    problem: "has a brace or a bracket that cannot be read",
    cure: "Close it, or put a backslash before it.",
  };
}

const spelling: ListCheck = () => spellingFault;

const extglobOrException: ListCheck = (globs) => (glob) =>
  globs.length > 1 && glob.startsWith("!(")
    ? {
        problem: "may be an exception, or a glob of all other names",
        cure: `Write \`!./${glob.slice(1)}\` for the exception, or \`./${glob}\` for the glob.`,
      }
    : undefined;

const fewExceptions: ListCheck = (globs) => {
  const extra = globs.filter(isException)[MOST_EXCEPTIONS];
  const fault = { problem: "is one of over 200 exceptions", cure: "Join some, as in `!{a,b}/**`." };
  return (glob) => (glob === extra ? fault : undefined);
};

const notOnlyExceptions: ListCheck = (globs) => () =>
  globs.every(isException)
    ? {
        problem: "is an exception to nothing",
        cure: 'Add the globs that it is an exception to. To exempt every other file, add "**".',
      }
    : undefined;

/** In `.gitignore`, a later line puts back what an exception took. Here it would silently protect nothing. */
const noneCancelled: ListCheck = (globs) => {
  if (globs.every(isException) || !globs.some(isException)) return () => undefined;
  const isKept = wideMatcher(["**", ...globs.filter(isException)]);
  return (glob) =>
    isException(glob) || [...examplesOf(glob, ""), ...examplesOf(glob, "~/~/")].some(isKept)
      ? undefined
      : {
          problem: "is wholly taken away by an exception, which wins wherever it stands",
          cure: "Narrow the exception, or remove this glob.",
        };
};

/** A lone `!docs/**` can also mean that all else is sensitive, and to guess wrongly would protect far less. */
const exceptsBuiltIn: ListCheck = (globs) => {
  if (globs.length === 0 || !globs.every(isException)) return () => undefined;
  const isBuiltIn = wideMatcher(BUILT_IN_SENSITIVE_PATHS);
  const builtIn = BUILT_IN_SENSITIVE_PATHS.flatMap((glob) => examplesOf(glob, ""));
  return (glob) =>
    examplesOf(glob.slice(1), "").some(isBuiltIn) || builtIn.some(wideMatcher([`./${glob.slice(1)}`]))
      ? undefined
      : {
          problem: "names nothing on the built-in list, so it may mean that every other file is sensitive",
          cure: 'If so, add "**". If not, name what it takes away, as in "!docs/security/**".',
        };
};

/** The first fault in a list. Each check may count on those before it. */
function firstFault(globs: string[], checks: ListCheck[]) {
  for (const check of [spelling, extglobOrException, fewExceptions, ...checks]) {
    const faultOf = check(globs);
    for (const [index, glob] of globs.entries()) {
      const fault = faultOf(glob);
      if (!fault) continue;
      const message = `${JSON.stringify(glob.slice(0, 200))} ${fault.problem}`;
      return { index, issue: { code: "custom" as const, message, params: { cure: fault.cure } } };
    }
  }
  return undefined;
}

function globList(...checks: ListCheck[]) {
  return z.array(z.string().min(1)).superRefine((globs, context) => {
    const found = firstFault(globs, checks);
    if (found) context.addIssue({ ...found.issue, path: [found.index] });
  });
}

/** Read by `globMatcher`. */
export const ExemptingGlobs = globList(notOnlyExceptions);
export const BranchGlobs = globList();
/** Read by `wideMatcher`. */
export const ProtectingGlobs = globList(noneCancelled);
export const SensitiveGlobs = globList(noneCancelled, exceptsBuiltIn);

/** Each key is read by `wideMatcher`, as a list of one. */
export const TextsByGlob = z.record(z.string().min(1), z.string()).superRefine((texts, context) => {
  for (const glob of Object.keys(texts)) {
    const found = firstFault([glob], []);
    if (found) return context.addIssue({ ...found.issue, path: [glob] });
  }
});

/** An item of a list of exact names, where a `!` would be taken for part of one. */
export const ExactName = z
  .string()
  .min(1)
  .refine((name) => !name.startsWith("!"), {
    error: "this list holds exact names, so it has no exceptions",
    params: { cure: "List only the names that you mean." },
  });

/** Whether a list may hold it, with others beside it. */
export const isAcceptedGlob = (glob: string) => !glob.startsWith("!(") && spellingFault(glob) === undefined;

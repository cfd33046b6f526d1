import picomatch from "picomatch";
import { withBracketsEscaped, withNamesEscaped, withoutOuterSlashes } from "./glob-spellings.ts";

type Matcher = (path: string) => boolean;

/** `!(a|b)` is an extglob. */
export const isException = (glob: string) => /^!(?!\()/.test(glob);

/**
 * For lists that exempt or allow: a glob matches only what it spells out, and an exception takes away all
 * that it could mean. A list of only exceptions starts from everything.
 */
export function globMatcher(globs: readonly string[], { anyCase = false } = {}): Matcher {
  return listMatcher(globs, (glob) => strictly(glob, anyCase), widely);
}

/**
 * For lists that protect or call for attention: a glob matches all that it could mean. A list of only
 * exceptions starts from everything, so they are exemptions and take away only what they spell out.
 */
export function wideMatcher(globs: readonly string[]): Matcher {
  return listMatcher(globs, widely, globs.every(isException) ? strictlyExcepted : plainly);
}

function listMatcher(
  globs: readonly string[],
  readGlob: (glob: string) => Matcher,
  readException: (glob: string) => Matcher,
): Matcher {
  if (globs.length === 0) return () => false;
  const included = globs.filter((glob) => !isException(glob)).map(readGlob);
  const excepted = globs.filter(isException).map((glob) => readException(glob.slice(1)));
  return (path) =>
    (included.length === 0 || included.some((matches) => matches(path))) &&
    !excepted.some((matches) => matches(path));
}

/** Dot files match like any other, and so do names with a line break, which `.` would stop at. */
function anyOf(globs: string[], anyCase = false): Matcher {
  const matches = picomatch([...new Set(globs)], {
    dot: true,
    windows: false,
    nonegate: true,
    flags: anyCase ? "si" : "s",
  });
  return (path) => matches(path);
}

/** To picomatch, `app/(admin)` is `app/admin`, which nobody means. */
function strictly(glob: string, anyCase = false): Matcher {
  const readings = [...new Set([glob, withNamesEscaped(glob)])].map((one) => anyOf([one], anyCase));
  return (path) => readings.every((matches) => matches(path));
}

/** picomatch reads a few globs, such as `**.js`, more narrowly after a `!`. */
function strictlyExcepted(glob: string): Matcher {
  const [isNamed, isOther] = [
    strictly(glob),
    picomatch(`!${glob}`, { dot: true, windows: false, flags: "s" }),
  ];
  return (path) => isNamed(path) && !isOther(path);
}

/** The one likely meaning. `*.md` is no folder here, or anyone could make a folder of such a name. */
function plainly(glob: string): Matcher {
  const name = withNamesEscaped(withoutOuterSlashes(glob));
  const isFolder = glob.endsWith("/") || /(^|\/)\.?[^/*?.]+$/.test(name);
  return anyOf(isFolder ? [name, `${name}/**`] : [name]);
}

/** Any name may be a folder, but `docs/*` stops at its own files. Some file systems ignore letter case. */
function widely(glob: string): Matcher {
  const bare = withoutOuterSlashes(glob);
  const names = [bare, withNamesEscaped(bare), withBracketsEscaped(bare)];
  const contents = /(^|\/)\*\*?$/.test(glob) ? [] : names.map((name) => `${name}/**`);
  const [inAnyCase, asTyped] = [anyOf([glob, ...names, ...contents], true), anyOf([glob])];
  // Ignoring case makes a negation, as in `[^a]`, match less.
  return (path) => inAnyCase(path) || asTyped(path);
}

/** False for a glob that picomatch cannot compile, and takes to match nothing. */
export function isWellFormed(glob: string): boolean {
  try {
    picomatch.makeRe(withNamesEscaped(glob), { windows: false, nonegate: true, debug: true });
    return true;
  } catch {
    return false;
  }
}

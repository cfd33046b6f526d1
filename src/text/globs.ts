import picomatch from "picomatch";

/** Dot files match like any other, and so do names with a line break, which `.` would stop at. */
export function globMatcher(globs: readonly string[], { anyCase = false } = {}): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const matches = picomatch([...globs], { dot: true, windows: false, flags: anyCase ? "si" : "s" });
  return (path) => matches(path);
}

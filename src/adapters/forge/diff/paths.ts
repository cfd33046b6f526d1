import { posix } from "node:path";
import type { FileChange } from "../../../domain/diff.ts";
import type { Cursor } from "./cursor.ts";
import type { Names } from "./names.ts";

/** A file as the diff names it. `compared` is set where it has a name on each side, and was not moved. */
export type Entry = FileChange & { compared?: Names };

/** An entry, and the line that it starts on. */
export type PlacedEntry = { entry: Entry; line: number };

const OUTSIDE = /^(\/|[a-z]:\/|\.\.?(\/|$))/i;
const HIDDEN = /^\.[^./]/;

/**
 * Gives each file its plain path from the repository's root, which is all that rules and globs know.
 * A name that does not say where in the repository it lies is refused.
 */
export function withPlainPaths(placed: PlacedEntry[], cursor: Cursor): FileChange[] {
  const roots = sharedRoots(placed.flatMap(({ entry }) => entry.compared ?? []));
  return placed.map(({ entry: { compared, ...file }, line }) => {
    const plain = (name: string, root = "") => {
      const whole = posix.normalize(name);
      const path = whole.startsWith(root) ? whole.slice(root.length) : whole;
      if (!OUTSIDE.test(path) && !path.endsWith("/")) return path;
      const cure = "Make the diff in the repository's root, with paths such as `src/app.js`.";
      throw cursor.fault("this path does not say where in the repository its file is", cure, line);
    };
    const root = compared ? rootsOf(compared).after : roots?.[file.status === "deleted" ? "before" : "after"];
    return {
      ...file,
      path: plain(file.path, root),
      ...(file.oldPath !== undefined && { oldPath: plain(file.oldPath, roots?.before) }),
    };
  });
}

/** The two folders that were compared: what is left of two names without the end that they share. */
function rootsOf({ before, after }: Names): Names {
  const [oldParts, newParts] = [posix.normalize(before).split("/"), posix.normalize(after).split("/")];
  let shared = 0;
  while (shared < newParts.length && oldParts.at(-1 - shared) === newParts.at(-1 - shared)) shared++;
  const root = (parts: string[]) =>
    parts
      .slice(0, -shared)
      .map((part) => `${part}/`)
      .join("");
  // As in `diff -u /tmp/ci.yml .github/workflows/ci.yml`: a hidden folder is in the repository, and is no copy of it.
  const isInside = HIDDEN.test(root(newParts));
  return { before: root(oldParts), after: isInside ? "" : root(newParts) };
}

/** A file with only one name, such as a new one, takes its root from the others, if they agree. */
function sharedRoots(compared: Names[]): Names | undefined {
  const [first, ...others] = compared.map(rootsOf);
  return others.every(({ before, after }) => before === first?.before && after === first.after)
    ? first
    : undefined;
}

import type { Change } from "../../../domain/change.ts";
import type { FileChange } from "../../../domain/diff.ts";
import { groupBy } from "../../../text/group-by.ts";
import type { LineHit, Rule } from "../rule.ts";
import { eachFile, lineSides, quoted, survivors, wholeSides } from "../sides.ts";
import { type Entry, lockfileReader } from "./lockfile-entries.ts";
import { isPublicRegistry } from "./origin.ts";

const isReadable = (path: string) => lockfileReader(path) !== undefined;

export const lockfileHost: Rule = ({ change, files }) =>
  eachFile(survivors(files, isReadable), (file) => checkLockfile(file, change));

async function checkLockfile(file: FileChange, change: Change): Promise<LineHit[]> {
  const read = lockfileReader(file.path) ?? (() => []);
  let sides = await lineSides(file, change, isReadable);
  // Lock files are large, and hunks that show nothing but the public registry settle the matter.
  const inView = [...sides.before, ...sides.after].flatMap(read);
  if (inView.every(({ origin }) => isPublicRegistry(origin))) return [];
  if (!sides.whole) sides = await wholeSides(file, change, isReadable);
  const [before, after] = [sides.before.flatMap(read), sides.after.flatMap(read)];
  return strays(before, after, usualOrigins(before, after, sides.whole));
}

/** What a new entry is measured against. Empty when nothing is in view but the new entries. */
function usualOrigins(before: Entry[], after: Entry[], whole: boolean): Set<string> {
  const origins = (before.length > 0 ? before : after).map(({ origin }) => origin);
  if (before.length > 0) return new Set(origins);
  if (!whole || origins.some(isPublicRegistry)) return new Set(origins.filter(isPublicRegistry));
  const [commonest] = [...groupBy(origins, String).values()].sort((one, other) => other.length - one.length);
  return new Set(commonest);
}

function strays(before: Entry[], after: Entry[], usual: Set<string>): LineHit[] {
  const former = new Map<string, Set<string>>();
  for (const { name, origin } of before) {
    if (name) former.set(name, (former.get(name) ?? new Set<string>()).add(origin));
  }
  // Accounts on a code host are no registry, so beside them alone the public one is no surprise.
  const hasRegistry = [...usual].some((origin) => !/\w\/\w/.test(origin));
  return after.flatMap(({ name, origin, line }) => {
    const own = former.get(name);
    const expected = own ?? usual;
    if (expected.has(origin) || expected.has(`http://${origin}`)) return [];
    if (!own && !hasRegistry && isPublicRegistry(origin)) return [];
    const [first] = expected;
    const contrast = `${own ? "it came" : "its neighbours come"} from ${first ? quoted(first) : "a registry"}`;
    const problem = `${name ? quoted(name) : "This entry"} is fetched from ${quoted(origin)}, but ${contrast}.`;
    const cure =
      "Regenerate the lock file against the usual registry, or ask a maintainer to approve the move.";
    return [{ line, message: `${problem} ${cure}` }];
  });
}

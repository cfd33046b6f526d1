import type { Finding } from "./finding.ts";

/** Where a finding, a thread or a problem is. With `side`, the line is one of the old file. */
type Placed = { path: string; line?: number | null | undefined; side?: "old" | undefined } & Pick<
  Finding,
  "removed"
>;

/** `path:line` is kept for the new file, since that is where a reader or an editor would look. */
export function placeText({ path, line, side, removed }: Placed, showPath = (path: string) => path): string {
  if (removed) return `${showPath(path)} (${removalText(removed, showPath)})`;
  if (!line) return showPath(path);
  return side ? `${showPath(path)} (old line ${line})` : `${showPath(path)}:${line}`;
}

export function removalText(
  { path, line, endLine }: NonNullable<Finding["removed"]>,
  showPath = (path: string) => path,
): string {
  const lines = line === endLine ? `line ${line}` : `lines ${line}-${endLine}`;
  return `removed code, old ${lines}${path === undefined ? "" : ` of ${showPath(path)}`}`;
}

/** For a view that can only point into the new file, where other code now stands. */
export function messageInNewFile({ message, removed }: Finding): string {
  return removed ? `About ${removalText(removed)}: ${message}` : message;
}

import type { DiffLine } from "../../../../domain/diff.ts";
import type { LockFormat, Release } from "./formats.ts";

/** One package's lines on one side of a change. */
export type Entry = Release & {
  lines: DiffLine[];
  /** The lines that say which release it is. */
  naming: DiffLine[];
};

/** The patterns of an opening would take quadratic time on a line of any length. */
const OPENING_LENGTH = 500;
const startOf = (line: DiffLine | undefined) => line?.text.slice(0, OPENING_LENGTH) ?? "";

/** `lines` follow one another in the file. Those above the first entry belong to none. */
export function entriesIn(lines: DiffLine[], format: LockFormat): Entry[] {
  const entries: Entry[] = [];
  for (const [index, line] of lines.entries()) {
    const name = format.opening.exec(`${startOf(line)}\n${startOf(lines[index + 1])}`)?.[1];
    if (name !== undefined) entries.push({ name, version: "", lines: [], naming: [] });
    entries.at(-1)?.lines.push(line);
  }
  return entries.map((entry) => {
    const versionIn = ({ text }: DiffLine) => format.version?.exec(text.trim())?.[1];
    const versioned = entry.lines.find(versionIn);
    const named = entry.lines.slice(0, 2).filter(({ text }) => text.includes(entry.name));
    const naming = versioned ? [...named, versioned] : named;
    return { ...entry, version: (versioned && versionIn(versioned)) ?? "", naming };
  });
}

export const releaseKey = ({ name, version }: Release) => `${name} ${version}`;

/** The lines of each release. */
export function contentsOf(entries: Entry[]): Map<string, Set<string>> {
  const contents = new Map<string, Set<string>>();
  for (const entry of entries) {
    const known = contents.get(releaseKey(entry)) ?? new Set<string>();
    for (const line of entry.lines) known.add(bare(line));
    contents.set(releaseKey(entry), known);
  }
  return contents;
}

/** Without the indentation and comma that depend on where it stands, or the date that newer tools add. */
export const bare = ({ text }: DiffLine) =>
  text.trim().replace(/,$|, upload[-_]time = "[\d.:TZ-]{1,40}"/g, "");

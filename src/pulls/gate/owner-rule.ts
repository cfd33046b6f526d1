export type Covers = (path: string) => boolean;

/** One line of CODEOWNERS. */
export type Rule = {
  owners: string[];
  /** Compiles the pattern. Rules are compiled one at a time, since each takes much memory. */
  matcher(): Covers;
  /** The forge does not read it so. Its owners are asked, beside those of the rule that the forge goes by. */
  isSkipped?: boolean;
  /** Each section is judged apart from the others. */
  section?: string;
  /** How many of the owners must approve, if more than one. */
  approvals?: number;
};

/** Split at spaces that no backslash escapes. The backslashes stay. */
export function wordsOf(line: string): string[] {
  return line.match(/(?:\\.|[^\\ \t])+/gs) ?? [];
}

/** In lower case and without `@`, which only a role such as `@@maintainer` keeps. */
export function ownersOf(words: string[]): string[] {
  const names = words.flatMap((word) => word.match(/[^,;\s]+/g) ?? []);
  return [...new Set(names.map((name) => name.replace(/^@(?!@)/, "").toLowerCase()))].sort();
}

import type { Rule } from "../rule.ts";
import {
  type Excerpt,
  eachFile,
  introduced,
  lineSides,
  numbered,
  type Sighting,
  survivors,
  wholeSides,
} from "../sides.ts";

/** How to find what a rule objects to in one kind of file. */
type Format = {
  path: RegExp;
  /** Set where a line's meaning hangs on keys far above it, which makes the whole file worth a read. */
  nested?: true;
  find(excerpt: Excerpt): Sighting[];
};

/** Reports whatever the formats find after the change and did not find before it. */
export function newlyFound(formats: Format[]): Rule {
  return async ({ change, files }) => {
    const hits = [];
    for (const { path: pattern, nested, find } of formats) {
      const isKind = (path: string) => pattern.test(path);
      hits.push(
        await eachFile(survivors(files, isKind), async (file) => {
          const { before, after } = await (nested ? wholeSides : lineSides)(file, change, isKind);
          return introduced(before.flatMap(find), after.flatMap(find));
        }),
      );
    }
    return hits.flat();
  };
}

/** The lines that are not comments, trimmed, and without a trailing comment. */
export function statements(excerpt: Excerpt): { text: string; line: number }[] {
  return numbered(excerpt)
    .map(({ text, line }) => ({ text: text.replace(/(^|\s)(#|\/\/\s).*/s, "").trim(), line }))
    .filter(({ text }) => text !== "" && !text.startsWith(";"));
}

import type { Rule } from "../rule.ts";
import {
  eachFile,
  hitsIn,
  introduced,
  lineSides,
  type Passage,
  type Sighting,
  survivors,
  wholeSides,
} from "../sides.ts";

/** How to find what a rule objects to in one kind of file. */
export type Format = {
  path: RegExp;
  /** Set where a line's meaning hangs on keys far above it, which makes the whole file worth a read. */
  nested?: true;
  find(passage: Passage): Sighting[];
};

/** A blocker on whatever the formats find after the change and did not find before it. */
export function blockerOnNew(formats: Format[]): Pick<Rule, "weight" | "check"> {
  return {
    weight: "blocker",
    async check({ change, files }) {
      const hits = [];
      for (const { path: pattern, nested, find } of formats) {
        const isKind = (path: string) => pattern.test(path);
        hits.push(
          await eachFile(survivors(files, isKind), async (file) => {
            const { before, after } = await (nested ? wholeSides : lineSides)(file, change, isKind);
            return hitsIn(file, introduced(before.flatMap(find), after.flatMap(find)));
          }),
        );
      }
      return hits.flat();
    },
  };
}

/** The lines that are not comments, trimmed, and without a trailing comment. */
export function statements({ start, lines }: Passage): { text: string; line: number }[] {
  return lines
    .map((text, index) => ({ text: text.replace(/(^|\s)(#|\/\/\s).*/s, "").trim(), line: start + index }))
    .filter(({ text }) => text !== "" && !text.startsWith(";"));
}

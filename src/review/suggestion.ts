import type { Finding } from "../domain/finding.ts";
import { codeBlock, exactBlock, suggestionBlock } from "../text/markdown-safe.ts";
import { forTerminal } from "../text/terminal.ts";

/** `after` takes the place of `before`, which stands on the lines `line` to `endLine`. */
export type Suggestion = {
  /** Its finding's. */
  id: string;
  path: string;
  line: number;
  endLine: number;
  before: string;
  after: string;
};

const signed = (sign: string, code: string) =>
  code
    .split("\n")
    .map((line) => sign + line)
    .join("\n");

/** Undefined also where the new lines hold what a comment cannot show: nobody commits what they have not seen. */
export function suggestionOf({ id, path, line, anchor, quote, suggestion }: Finding): Suggestion | undefined {
  if (!anchor || quote === undefined || suggestion === undefined) return undefined;
  if (forTerminal(suggestion) !== suggestion) return undefined;
  return { id, path, line, endLine: anchor.endLine, before: quote, after: suggestion };
}

export const suggestionsOf = (findings: Finding[]) => findings.flatMap((one) => suggestionOf(one) ?? []);

/** The old lines are the author's. Whatever would be shown as a line break must get its sign too. */
export const diffBlock = ({ before, after }: Suggestion) =>
  codeBlock(`${signed("-", forTerminal(before))}\n${signed("+", after)}`, "diff");

/** A fence keeps a forge from mentioning anyone, but bots read the raw text, so even `@Override` is shown altered. */
export const isShownAltered = ({ after }: Suggestion) => exactBlock(signed("+", after), "") === undefined;

/** The block that GitHub offers to commit. */
export const nativeBlock = ({ after }: Suggestion) => suggestionBlock(after);

export const linesOf = ({ line, endLine }: Suggestion) =>
  line === endLine ? `line ${line}` : `lines ${line} to ${endLine}`;

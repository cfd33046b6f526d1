import { Lexer } from "yaml";
import type { FileChange } from "../../../domain/diff.ts";
import type { Hit, LineHit, RuleInput } from "../rule.ts";
import { type Excerpt, eachFile, survivors, wholeSides } from "../sides.ts";
import { type Setting, settingsOf } from "./settings.ts";

/** Room for some ten thousand lines of settings. A script is one token, however long. */
const MOST_TOKENS = 100_000;
const TOO_LARGE =
  "This workflow has too many parts to be checked. Split it, or ask a maintainer to approve it.";

type Workflow = { file: FileChange; before: Setting[]; after: Setting[]; whole: boolean };

/** Compares the two sides of each changed workflow. One that is too large to parse is itself a hit. */
export function eachWorkflow(
  { change, files }: RuleInput,
  isKind: (path: string) => boolean,
  compare: (workflow: Workflow) => LineHit[],
): Promise<Hit[]> {
  return eachFile(survivors(files, isKind), async (file) => {
    const { before, after, whole } = await wholeSides(file, change, isKind);
    const read = (side: Excerpt[]) => (isTooLarge(side) ? undefined : settingsOf(side, whole));
    const settings = read(after);
    if (!settings) return [{ line: 1, message: TOO_LARGE }];
    return compare({ file, before: read(before) ?? [], after: settings, whole });
  });
}

function isTooLarge(excerpts: Excerpt[]): boolean {
  let tokens = 0;
  for (const { lines } of excerpts) {
    for (const _token of new Lexer().lex(lines.join("\n"))) if (++tokens > MOST_TOKENS) return true;
  }
  return false;
}

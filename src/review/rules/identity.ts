import type { Change } from "../../domain/change.ts";
import { addedLines, type FileChange } from "../../domain/diff.ts";
import { digest } from "../../text/digest.ts";
import { codeId } from "../patch-id.ts";
import type { Hit } from "./rule.ts";

/**
 * Gives each hit a digest of the code that it is about, so that a dismissal lasts for as long as that
 * code does and no longer. Ask for a file's hits in the order of their lines.
 */
export function subjectsIn(change: Change, file: FileChange | undefined): (hit: Hit) => string {
  const added = new Map(file ? addedLines(file).map(({ newLine, text }) => [newLine, text.trim()]) : []);
  const whole = file ? codeId({ files: [file] }) : digest([change.title, change.description]);
  const seen = new Map<string, number>();
  return ({ line, message, isWiderThanLine }) => {
    // A rule's message is fixed by what it found, and tells two hits on one line apart.
    const subject = digest([(!isWiderThanLine && added.get(line)) || whole, message]);
    const occurrence = seen.get(subject) ?? 0;
    seen.set(subject, occurrence + 1);
    return `${subject} ${occurrence}`;
  };
}

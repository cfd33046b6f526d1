import { addedLines, type FileChange, removedLines } from "../../../domain/diff.ts";
import { isSource, isTest } from "../../../domain/file-kinds.ts";
import type { Rule } from "../rule.ts";

const NEEDS_NO_TEST = /(^|\/)(docs?|examples?|bench(marks?)?|vendor|dist)\/|\.(d|config|min)\.[cm]?[jt]s$/;
const BLANK_OR_COMMENT = /^\s*($|\/\/|\/\*|\*(\s|\/|$)|#(\s|$))/;
// Rust keeps unit tests in the file that they test.
const INLINE_TEST = /#\[(\w+::)?test\b|#\[cfg\(test\)\]|\bassert_(eq|ne)!/;

export const missingTests: Rule = ({ change, files }) => {
  if (change.diff.files.some(touchesTests)) return [];
  const [first, ...others] = files.filter(changesCode);
  if (!first) return [];
  const what = others.length === 0 ? "This source file changes" : `${others.length + 1} source files change`;
  const message = `${what} and no test does. Add a test, or say in the description why none is needed.`;
  return [{ path: first.path, line: addedLines(first)[0]?.newLine ?? 1, message }];
};

function touchesTests(file: FileChange): boolean {
  if (file.status === "deleted") return false;
  if (isTest(file.path)) return true;
  return file.path.endsWith(".rs") && addedLines(file).some(({ text }) => INLINE_TEST.test(text));
}

function changesCode(file: FileChange): boolean {
  if (file.status === "deleted" || !isSource(file.path) || NEEDS_NO_TEST.test(file.path)) return false;
  return [...addedLines(file), ...removedLines(file)].some(({ text }) => !BLANK_OR_COMMENT.test(text));
}

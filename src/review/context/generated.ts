import type { Change, Guidance, ReadFile } from "../../domain/change.ts";
import { type FileChange, pathsOf, removedLines } from "../../domain/diff.ts";
import { isLockfile, isManifest } from "../../domain/file-kinds.ts";
import type { Policy } from "../../policy/schema.ts";
import { decodeText } from "../../text/decode.ts";
import { globMatcher } from "../../text/globs.ts";
import { attributeReader } from "./attributes.ts";
import { sparingReader } from "./reader.ts";

const isInForeignFolder = globMatcher(["**/{node_modules,third_party,third-party,vendor,dist}/**/*"]);
/** Among a project's own sources, `vendor` is as likely to be about suppliers, and `dist` about statistics. */
const isInOwnFolder = globMatcher(["**/{src,app,lib,internal,pkg}/**/{vendor,dist}/**/*"]);
const hasGeneratedName = globMatcher([
  "**/*.min.{js,mjs,css}",
  "**/*.{js,mjs,cjs,ts,css}.map",
  "**/*.pb.{go,gw.go,cc,h}",
  "**/*_pb2{,_grpc}.{py,pyi}",
  "**/*.{g,freezed}.dart",
  "**/zz_generated*.go",
]);
const isAutomation = globMatcher([
  "**/.{github,gitea,forgejo,circleci}/**",
  "**/{action,.gitlab-ci}.{yml,yaml}",
  "**/.git{attributes,modules}",
]);

/** Room for a licence above the mark. */
const HEADER_LINES = 30;
const HEADER_BYTES = 4_096;
const COMMENT_START = /^\s*(?:\/\/+|\/\*+|\*|#+|--|;+|<!--)\s*/;
const MARK = /^(?:Code generated .*DO NOT EDIT|(?:This file (?:is|was) (?:automatically )?)?@generated\b)/;

/** Whether the maintainers call the path generated. Undefined if they do not say. */
type Declaration = (path: string) => boolean | undefined;

/** The paths that earn their author no trust. Nothing that the change itself says counts. */
export async function generatedFiles(change: Change, guidance: Guidance, policy: Policy) {
  const declared = declarationOf(guidance, policy);
  const readBefore = sparingReader(change.readBefore);
  const paths = new Set(change.diff.files.map(({ path }) => path));
  // A series of patches can list one path twice, and then it must be generated both times.
  for (const file of change.diff.files) {
    if (!(await isGenerated(file, declared, readBefore))) paths.delete(file.path);
  }
  return paths;
}

function declarationOf({ attributes = "" }: Guidance, { review }: Policy): Declaration {
  const isListed = globMatcher(review.generated);
  const generated = attributeReader(attributes, "linguist-generated");
  const vendored = attributeReader(attributes, "linguist-vendored");
  return (path) => {
    const marks = [generated(path), vendored(path)];
    if (isListed(path) || marks.includes(true)) return true;
    return marks.includes(false) ? false : undefined;
  };
}

async function isGenerated(file: FileChange, declared: Declaration, read: ReadFile): Promise<boolean> {
  // Both names count, or moving a source file would hide what became of it.
  if (declared(file.path) !== undefined) return pathsOf(file).every(declared);
  if (!conventionsApply(file)) return false;
  if (isInForeignFolder(file.path) && !isInOwnFolder(file.path)) return true;
  return hasGeneratedName(file.path) || keepsGeneratedHeader(file, read);
}

/** An author picks the name and the header of a new or moved file, so there they prove nothing. */
function conventionsApply({ path, status, kind, oldMode, newMode }: FileChange): boolean {
  const wasThere = status === "deleted" || (status === "modified" && oldMode === newMode);
  const steersTheBuild = isAutomation(path.toLowerCase()) || isManifest(path) || isLockfile(path);
  return wasThere && kind === "text" && !steersTheBuild;
}

async function keepsGeneratedHeader(file: FileChange, readBefore: ReadFile): Promise<boolean> {
  const marks = (await formerHeader(file, readBefore)).flatMap((text, index) =>
    isMark(text) ? [index + 1] : [],
  );
  if (file.status === "deleted") return marks.length > 0;
  const removed = new Set(removedLines(file).map(({ oldLine }) => oldLine));
  // A generator may rewrite its own mark, as with a new version number.
  const isMarkedAgain = file.hunks[0]?.lines.some(
    (line) => line.kind === "added" && line.newLine <= HEADER_LINES && isMark(line.text),
  );
  return marks.some((line) => !removed.has(line) || isMarkedAgain);
}

/** The comments that the file began with before the change. The diff saves a read where it shows them all. */
async function formerHeader(file: FileChange, readBefore: ReadFile): Promise<string[]> {
  const oldSide = file.hunks[0]?.lines.filter((line) => line.kind !== "added") ?? [];
  const shown = oldSide[0]?.oldLine === 1 ? oldSide.map(({ text }) => text) : [];
  const bytes = shown.some(isCode) ? undefined : await readBefore(file.path);
  const lines = bytes ? decodeText(bytes.subarray(0, HEADER_BYTES)).split("\n") : shown;
  const start = lines.slice(0, HEADER_LINES);
  const end = start.findIndex(isCode);
  return end === -1 ? start : start.slice(0, end);
}

const isCode = (line: string) => line.trim() !== "" && !COMMENT_START.test(line);

const isMark = (line: string) => COMMENT_START.test(line) && MARK.test(line.replace(COMMENT_START, ""));

import { z } from "zod";
import type { Sources } from "../../domain/sources.ts";
import { decodeText } from "../../text/decode.ts";
import type { Mask } from "../../text/secrets.ts";
import { count } from "../../text/words.ts";
import type { Toolbox } from "./port.ts";
import { listing, shownLine } from "./tool-output.ts";
import { BadCall, type Output, type Tool, tool, toolbox } from "./toolbox.ts";

type Repository = { sources: Sources; mask: Mask };

const MAX_FILE_BYTES = 4_000_000;
/** Of a read that names no last line, so that one call does not spend the whole budget by accident. */
const PAGE_LINES = 400;
const MAX_ENTRIES = 500;
const MAX_PATH = 300;
const SEARCH = { matches: 60, matchesPerFile: 10, files: 100, bytes: 8_000_000, excerpt: 240, lead: 80 };

const lineNumber = (what: string) => z.coerce.number().int().min(0).optional().describe(what);

const READ = {
  name: "read_file",
  description: "Reads a text file of the repository, with line numbers. A long file comes in pieces.",
  input: z.object({
    path: z.string().describe("From the repository's root, as in src/index.ts."),
    startLine: lineNumber("The first line to read. Default: 1."),
    endLine: lineNumber("The last line to read. Default: 400 lines on."),
  }),
};
const LIST = {
  name: "list_files",
  description: "Lists the files and folders directly in one folder of the repository.",
  input: z.object({ folder: z.string().optional().describe("Default: the repository's root.") }),
};
const FIND = {
  name: "search_files",
  description: "Finds the lines that hold a plain text, in any letter case. It takes no patterns.",
  input: z.object({
    text: z.string().min(1).max(200).describe("Part of one line."),
    pathPrefix: z.string().optional().describe("Only paths that start with this are searched."),
  }),
};

/** Read-only tools over one tree. What they return is masked, bounded and marked as untrusted. */
export function repositoryTools(sources: Sources, mask: Mask): Toolbox {
  return toolbox({ sources, mask }, readingTools({ sources, mask }));
}

export function readingTools(repository: Repository): Tool[] {
  return [
    tool(READ, (input) => readFile(repository, input)),
    tool(LIST, (input) => listFiles(repository, input)),
    tool(FIND, (input) => searchFiles(repository, input)),
  ];
}

async function readFile({ sources, mask }: Repository, input: z.infer<typeof READ.input>): Promise<Output> {
  const path = insideTree(input.path);
  // A working tree also holds files that git ignores, such as `.env`. They are not listed.
  if (!(await sources.paths()).includes(path)) throw new BadCall("there is no such file");
  const bytes = await sources.read(path);
  if (!bytes || bytes.length > MAX_FILE_BYTES) throw new BadCall("the file is too large, or not to be had");
  const text = decodeText(bytes);
  if (isBinary(text)) throw new BadCall("the file is binary");
  if (text === "") return "The file is empty.";

  // Masked whole: a piece of a key is not recognised as one.
  const lines = linesOf(await mask(text));
  const first = input.startLine || 1;
  const end = Math.min(input.endLine || lines.length, lines.length);
  const page = lines.slice(first - 1, input.endLine || first - 1 + PAGE_LINES);
  if (page.length === 0) throw new BadCall(`no line is in that range: the file has ${lines.length}`);
  return listing(
    page.map((line, index) => `${first + index}: ${shownLine(line)}`),
    (shown) => [
      shown > 0 && `Lines ${first} to ${first + shown - 1} of ${lines.length}.`,
      first + shown <= end && `The output was cut. Read on with startLine ${first + shown}.`,
    ],
  );
}

async function listFiles({ sources, mask }: Repository, input: z.infer<typeof LIST.input>): Promise<Output> {
  const folder = insideTree(input.folder ?? "");
  const prefix = folder && `${folder}/`;
  const below = (await sources.paths()).filter((path) => path.startsWith(prefix) && !isGitData(path));
  const entries = [...new Set(below.map((path) => path.slice(prefix.length).replace(/\/.*/s, "/")))];
  if (entries.length === 0) throw new BadCall("there is no such folder");
  const names = await Promise.all(entries.slice(0, MAX_ENTRIES).map((name) => mask(name)));
  return listing(
    names.map((name) => shownLine(name, MAX_PATH)),
    (shown) => [
      shown < entries.length &&
        `The output was cut: ${count(entries.length - shown, "more entry", "more entries")}.`,
    ],
  );
}

async function searchFiles(repository: Repository, input: z.infer<typeof FIND.input>): Promise<Output> {
  const { text, pathPrefix = "" } = input;
  const start = insideTree(pathPrefix);
  const prefix = start && pathPrefix.endsWith("/") ? `${start}/` : start;
  // Lowering the case of both sides instead would shift the places in some scripts.
  const literal = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
  const { files, isWhole } = await repository.sources.contents();
  const inScope = [...files].filter(([path]) => path.startsWith(prefix) && !isGitData(path));
  const { matches, isCut } = await matchesIn(inScope, literal, repository.mask);
  return listing(matches, (shown) => [
    matches.length === 0 && "No match was found.",
    (isCut || shown < matches.length) && "The output was cut. Narrow the text or the pathPrefix.",
    !isWhole && "The search was partial: size limits left some files out.",
  ]);
}

async function matchesIn(files: [string, Uint8Array][], literal: RegExp, mask: Mask) {
  const matches: string[] = [];
  const masked = { files: 0, bytes: 0 };
  let isCut = false;
  for (const [path, bytes] of files) {
    const text = decodeText(bytes);
    if (isBinary(text) || !literal.test(text)) continue;
    masked.files += 1;
    masked.bytes += bytes.length;
    if (matches.length >= SEARCH.matches || masked.files > SEARCH.files || masked.bytes > SEARCH.bytes) {
      return { matches, isCut: true };
    }
    // Matched again once masked, or hits and misses would spell a secret out letter by letter.
    const hits = [...linesOf(await mask(text)).entries()].filter(([, line]) => literal.test(line));
    const name = shownLine(await mask(path), MAX_PATH);
    for (const [index, line] of hits.slice(0, SEARCH.matchesPerFile)) {
      matches.push(`${name}:${index + 1}: ${excerpt(line, line.search(literal))}`);
    }
    isCut ||= hits.length > SEARCH.matchesPerFile;
  }
  return { matches, isCut };
}

function excerpt(line: string, at: number): string {
  if (line.length <= SEARCH.excerpt || at <= SEARCH.lead) return shownLine(line, SEARCH.excerpt);
  // Providers reject half a surrogate pair.
  return `…${shownLine(line.slice(at - SEARCH.lead).replace(/^[\uDC00-\uDFFF]/, ""), SEARCH.excerpt)}`;
}

/** The path as the tree spells it. The root is "". */
function insideTree(path: string): string {
  const isAbsolute = path !== "/" && /^([/\\]|[a-z]:[/\\])/i.test(path);
  if (isAbsolute || path.split(/[/\\]/).includes("..") || isGitData(path)) {
    throw new BadCall("that is outside the repository's files: give a path from its root, without ..");
  }
  return path
    .split("/")
    .filter((name) => name !== "" && name !== ".")
    .join("/");
}

const isGitData = (path: string) => /(^|[/\\])\.git([/\\]|$)/i.test(path);
const isBinary = (text: string) => text.includes("\0");
const linesOf = (text: string) => text.replace(/\r?\n$/, "").split(/\r?\n/);

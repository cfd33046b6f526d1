import { z } from "zod";
import type { Sources } from "../../domain/sources.ts";
import { decodeText } from "../../text/decode.ts";
import type { Mask } from "../../text/secrets.ts";
import { count } from "../../text/words.ts";
import type { Toolbox } from "./port.ts";
import { matchListing } from "./search/matches.ts";
import { insideTree, isGlob } from "./search/paths.ts";
import { plainText, regularExpression } from "./search/pattern.ts";
import { inScope, linesOf, type Repository, scan } from "./search/scan.ts";
import { findSymbol } from "./search/symbol.ts";
import { LINE_CUT, listing, shownLine, shownPath } from "./tool-output.ts";
import { BadCall, type Output, type Tool, tool, toolbox } from "./toolbox.ts";

const MAX_FILE_BYTES = 4 * 2 ** 20;
/** Of a read that names no last line, so that one call does not spend the whole budget by accident. */
const PAGE_LINES = 400;
const PAGE_ENTRIES = 200;

// Lengths are checked by `refine`, which adds nothing to the schemas that are sent with every call.
const line = z
  .string()
  .refine((text) => /^[^\0\r\n]{1,300}$/.test(text), "must be part of one line, of 1 to 300 characters");
const filter = z
  .string()
  .refine((text) => text.length <= 1_000 && !text.includes("\0"), "is no path")
  .optional();
const number = z.coerce.number().int().min(0).optional();
const flag = z
  .preprocess((given) => (given === "true" || given === "false" ? given === "true" : given), z.boolean())
  .optional();

const READ = {
  name: "read_file",
  description: `Reads a range of a file's lines, by default ${PAGE_LINES}.`,
  input: z.object({ path: z.string(), startLine: number, endLine: number }),
};
const LIST = {
  name: "list_files",
  description: "Lists a folder, or all the files that match a glob.",
  input: z.object({ path: filter, offset: number }),
};
const SEARCH = {
  name: "search_files",
  description: "Finds and counts the lines that hold a text, in any case unless matchCase.",
  input: z.object({
    text: line,
    regex: flag.describe("text is an RE2 pattern"),
    matchCase: flag,
    path: filter.describe("File, folder or glob"),
    context: number.describe("Lines around each match"),
    offset: number,
  }),
};
const SYMBOL = {
  name: "find_symbol",
  description: "Gives the whole definition of a function, type or constant, and the lines that use its name.",
  input: z.object({ name: line.describe("As in parse or Reader.parse"), path: filter, offset: number }),
};

/** Read-only tools over one tree. What they return is masked, bounded and marked as untrusted. */
export function repositoryTools(sources: Sources, mask: Mask): Toolbox {
  return toolbox({ sources, mask }, readingTools({ sources, mask }));
}

export function readingTools(repository: Repository): Tool[] {
  return [
    tool(READ, (input) => readFile(repository, input)),
    tool(LIST, (input) => listFiles(repository, input)),
    tool(SEARCH, (input) => searchFiles(repository, input)),
    tool(SYMBOL, (input) => findSymbol(repository, input)),
  ];
}

async function readFile({ sources, mask }: Repository, input: z.infer<typeof READ.input>): Promise<Output> {
  const path = insideTree(input.path);
  // A working tree also holds files that git ignores, such as `.env`. They are not listed.
  if (!(await sources.paths()).includes(path)) throw new BadCall("there is no such file");
  const bytes = await sources.read(path);
  if (!bytes || bytes.length > MAX_FILE_BYTES) throw new BadCall("the file is over 4 MiB, or not to be had");
  const text = decodeText(bytes);
  if (text.includes("\0")) throw new BadCall("the file is binary");
  if (text === "") return "The file is empty.";

  // Masked whole: a piece of a key is not recognised as one.
  const lines = linesOf(await mask(text));
  const first = input.startLine || 1;
  const end = Math.min(input.endLine || lines.length, lines.length);
  const page = lines
    .slice(first - 1, input.endLine || first - 1 + PAGE_LINES)
    .map((one, index) => `${first + index}: ${shownLine(one)}`);
  if (page.length === 0) throw new BadCall(`no line is in that range: the file has ${lines.length}`);
  const firstLong = page.findIndex((one) => one.endsWith(LINE_CUT));
  return listing(page, (shown) => [
    shown > 0 && `Lines ${first} to ${first + shown - 1} of ${lines.length}.`,
    firstLong >= 0 && firstLong < shown && "search_files shows any part of a line that is cut.",
    first + shown <= end && `The output was cut. Read on with startLine ${first + shown}.`,
  ]);
}

async function listFiles({ sources, mask }: Repository, input: z.infer<typeof LIST.input>): Promise<Output> {
  const { path = "", offset = 0 } = input;
  const paths = await inScope(await sources.paths(), path, mask);
  const folder = insideTree(path);
  const childOf = (one: string) => one.slice(folder ? folder.length + 1 : 0).replace(/\/.*/s, "/");
  const entries = isGlob(path) || paths[0] === folder ? paths : [...new Set(paths.map(childOf))];
  const page = entries.slice(offset, offset + PAGE_ENTRIES);
  return listing(await Promise.all(page.map((name) => shownPath(name, mask))), (shown) => [
    `${count(entries.length, "entry", "entries")}.`,
    offset + shown < entries.length && `The output was cut. Go on with offset ${offset + shown}.`,
  ]);
}

async function searchFiles(repository: Repository, input: z.infer<typeof SEARCH.input>): Promise<Output> {
  const pattern = await (input.regex ? regularExpression : plainText)(input.text, !input.matchCase);
  const found = await scan(repository, pattern, input.path);
  const matches = await matchListing(found, pattern, repository.mask, input);
  // A pattern that is searched for as plain text finds nothing, which would pass for proof.
  const isMistaken = !input.regex && found.found.length === 0 && /\||\\[\w(.]|\.[*+]|^\^/.test(input.text);
  const hint = "\nThat was taken as plain text. For a pattern, set regex.";
  return isMistaken ? (room) => matches(room - hint.length) + hint : matches;
}

import { isCode, isTest } from "../../../domain/file-kinds.ts";
import { count } from "../../../text/words.ts";
import type { ToolResult } from "../port.ts";
import { listing, shareRoom, shownLine, shownPath } from "../tool-output.ts";
import { BadCall } from "../toolbox.ts";
import { type Definition, definitionsOf } from "./definitions.ts";
import { matchListing } from "./matches.ts";
import { type Pattern, wholeWord } from "./pattern.ts";
import { type Repository, scan } from "./scan.ts";

const MOST_BODIES = 3;
const MOST_NAMED = 20;
const LONGEST_BODY = 200;
const FURTHEST_OWNER = 2_000;

/** Program code comes before tests, and tests before everything else. */
const rankOf = (path: string) => (isCode(path) ? Number(isTest(path)) : 2);

/** The definitions of a name, and every line that holds it as a whole word. */
export async function findSymbol(
  repository: Repository,
  { name: given, path, offset }: { name: string; path?: string; offset?: number },
): Promise<ToolResult> {
  const [name, owner] = (given.match(/[\p{L}\p{N}_$-]+/gu) ?? []).reverse();
  if (!name || /\s/.test(given.trim())) throw new BadCall("give one name, as in parse or Reader.parse");
  const pattern = wholeWord(name);
  const all = await scan(repository, pattern, path);
  all.found.sort((one, other) => rankOf(one.path) - rankOf(other.path));
  const uses = await matchListing(all, pattern, repository.mask, { offset });
  if (offset || all.found.length === 0) return uses;

  const ownerName = owner === undefined ? undefined : wholeWord(owner);
  const definitions = (await definitionsOf(name, all.found))
    .map((one) => ({
      ...one,
      rank: rankOf(one.file.path),
      distance: ownerName ? distanceTo(ownerName, one) : 0,
    }))
    .sort(
      (one, other) =>
        Number(one.distance < 0) - Number(other.distance < 0) ||
        one.rank - other.rank ||
        one.distance - other.distance,
    );
  const bodies = await definitionListing(definitions, repository);
  return (room) => shareRoom([bodies, uses], room - 1).join("\n");
}

/** How many lines above the definition its class is named, or -1. So `Reader.parse` puts that class's first. */
function distanceTo(owner: Pattern, { lines, named }: Definition): number {
  const above = lines.slice(Math.max(0, named - FURTHEST_OWNER), named + 1);
  return above.reverse().findIndex(owner.mayBeInLine);
}

async function definitionListing(definitions: Definition[], { mask }: Repository): Promise<ToolResult> {
  if (definitions.length === 0) return () => "No definition was recognised. It may be among these lines.";
  const items: string[] = [];
  let isWhole = definitions.length <= MOST_BODIES;
  for (const [index, { file, lines, first, last }] of definitions.slice(0, MOST_NAMED).entries()) {
    const heading = `${await shownPath(file.path, mask)}, lines ${first + 1} to ${last + 1}`;
    const body = index < MOST_BODIES ? lines.slice(first, last + 1) : [];
    const numbered = body.slice(0, LONGEST_BODY).map((line, at) => `${first + at + 1}: ${shownLine(line)}`);
    items.push(heading, ...numbered);
    isWhole &&= body.length <= LONGEST_BODY;
  }
  return listing(items, (shown) => [
    `${count(definitions.length, "definition")} recognised.`,
    (!isWhole || shown < items.length) && "Not all is shown: use read_file for the rest, or give a path.",
  ]);
}

import { isTest } from "../../../domain/file-kinds.ts";
import { findingText } from "../prompt/background.ts";
import type { Part } from "../reading/parts.ts";
import type { Claim } from "./claims.ts";

/** In characters, for the diffs of the files that no claim names, and for what was looked up. */
const ROOM = { otherFiles: 16_000, lookups: 32_000 };

/** What the second opinion rules on: the change, what the claims' readers looked up, and the claims. */
export function caseFor(claims: Claim[], part: Part): string {
  const listed = claims.map(({ finding, seconded }) =>
    findingText("Claim", { ...finding, message: [finding.message, ...seconded].join(" In other words: ") }),
  );
  const lookups = within(ROOM.lookups, [...new Set(claims.flatMap(({ from }) => from.lookups))], (it) => it);
  return [
    diffFor(claims, part),
    ...lookups.map((lookup) => `The reviewer looked up ${lookup}`),
    listed.join("\n"),
  ].join("\n\n");
}

/** The files that the claims name, and as many others as fit, tests last. */
function diffFor(claims: Claim[], { text, pieces }: Part): string {
  const paths = new Set(claims.map(({ finding }) => finding.path));
  const named = pieces.filter(({ file }) => paths.has(file.path));
  // Any file may be the cause of a defect outside the change.
  if (new Set(named.map(({ file }) => file.path)).size < paths.size) return `Diff:\n${text}`;
  const others = pieces
    .filter((piece) => !named.includes(piece))
    .sort((one, other) => Number(isTest(one.file.path)) - Number(isTest(other.file.path)));
  const shown = new Set([...named, ...within(ROOM.otherFiles, others, (piece) => piece.text)]);
  const texts = pieces.map((piece) => (shown.has(piece) ? piece.text : `=== ${piece.file.label}: left out`));
  return `Diff:\n${texts.join("\n")}`;
}

function within<Item>(room: number, items: Item[], textOf: (item: Item) => string): Item[] {
  let left = room;
  return items.filter((item) => {
    const { length } = textOf(item);
    if (length > left) return false;
    left -= length;
    return true;
  });
}

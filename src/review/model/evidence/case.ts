import { isTest } from "../../../domain/file-kinds.ts";
import type { Finding } from "../../../domain/finding.ts";
import { shownPath } from "../../../text/prompt-text.ts";
import { findingText } from "../prompt/background.ts";
import type { Part } from "../reading/parts.ts";
import type { Claim } from "./claim.ts";
import type { Codebase } from "./codebase.ts";

/** In characters, for the diffs of the files that no claim names, and for the readers' evidence. */
const ROOM = { otherFiles: 12_000, evidence: 32_000 };
/** Each place may be a request to the forge. */
const MOST_CITED = { places: 20, lines: 150 };

/** What the second opinion rules on: the change, the readers' evidence, and the claims, which may repeat those `standing`. */
export async function caseFor(
  claims: Claim[],
  standing: Finding[],
  part: Part,
  codebase: Codebase,
): Promise<string> {
  const listed = claims.map(({ finding, seconded }) =>
    findingText("Claim", { ...finding, message: [finding.message, ...seconded].join(" In other words: ") }),
  );
  listed.push(...standing.map((finding) => findingText("Claim", finding)));
  const places = [...new Set(claims.flatMap(({ evidence }) => evidence ?? []))].slice(0, MOST_CITED.places);
  const cited = await Promise.all(places.map((place) => citedText(place, codebase)));
  const lookups = new Set(claims.flatMap(({ evidence, from }) => (evidence ? [] : from.lookups)));
  const evidence = [...cited, ...Array.from(lookups, (lookup) => `The reviewer looked up ${lookup}`)];
  const shown = within(ROOM.evidence, evidence.filter(Boolean), (text) => text);
  return [diffFor(claims, part), ...shown, listed.join("\n")].join("\n\n");
}

/** Code reads the lines, so that a reader cannot misquote its evidence. Empty if there are none. */
async function citedText(place: string, codebase: Codebase): Promise<string> {
  const [, path = "", first = "", last = first] =
    /^(.+?):(\d+)(?:\s?[-–]\s?(\d+))?$/.exec(place.trim()) ?? [];
  const file = await codebase.file(path);
  const all = file?.stretches[file.inDiff]?.lines ?? [];
  const lines = all.slice(Math.max(0, Number(first) - 1), Number(last)).slice(0, MOST_CITED.lines);
  if (!file || lines.length === 0) return "";
  const texts = lines.map(({ number, text }) => `${number}: ${text}`);
  return `The reviewer cites ${shownPath(file.path)}, as it is after the change:\n${texts.join("\n")}`;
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

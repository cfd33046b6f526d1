/** Every match holds one text of each list. No list means that nothing is known. */
export type RequiredTexts = string[][];

/** RE2's syntax, in the pieces that decide what is plain text. A repeat may be lazy. */
const PIECE = new RegExp(
  [
    String.raw`\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]`,
    String.raw`\\(?:[pPx]\{[^}]*\}|[pP].|x..|\d+|.)`,
    String.raw`\(\?[\w-]*\)|\((?:\?[\w-]*:|\?P?<\w+>)?`,
    String.raw`(?:[*+?]|\{\d+(?:,\d*)?\})\??`,
    ".",
  ].join("|"),
  "gsu",
);
const REPEAT = /^(?:[*+?]|\{\d)/;
const OPTIONAL = /^(?:[*?]|\{0)/;
const FLAGS_ONLY = /^\(\?[\w-]*\)$/;

/** For a pattern that RE2 has accepted. It may name too little, which costs time, but never too much. */
export function requiredTexts(pattern: string): RequiredTexts {
  // Between \Q and \E the pieces mean something else.
  if (pattern.includes("\\Q")) return [];
  return inGroup((pattern.match(PIECE) ?? []).filter((piece) => !FLAGS_ONLY.test(piece)));
}

/** Takes pieces off the list, up to the end of the group. */
function inGroup(pieces: string[]): RequiredTexts {
  const branches = [inBranch(pieces)];
  while (pieces.shift() === "|") branches.push(inBranch(pieces));
  if (branches.length === 1) return branches.flat();
  return branches.some((lists) => lists.length === 0) ? [] : [branches.flatMap(([best = []]) => best)];
}

/** The list whose shortest text is longest comes first, as it rules out most. */
function inBranch(pieces: string[]): RequiredTexts {
  const lists: RequiredTexts = [];
  let text = "";
  while (pieces.length > 0 && pieces[0] !== "|" && pieces[0] !== ")") {
    const piece = pieces.shift() ?? "";
    const inner = piece.startsWith("(") ? inGroup(pieces) : [];
    const repeats: string[] = [];
    while (REPEAT.test(pieces[0] ?? "")) repeats.push(pieces.shift() ?? "");
    const isNeeded = !repeats.some((repeat) => OPTIONAL.test(repeat));
    const character = /^(?:\\([^\p{L}\d])|([^\\.^$([]))$/su.exec(piece)?.slice(1).join("");
    if (isNeeded) lists.push(...inner);
    if (isNeeded && character) text += character;
    if (character && repeats.length === 0) continue;
    lists.push([text]);
    text = "";
  }
  const shortest = (texts: string[]) => Math.min(...texts.map(({ length }) => length));
  return [...lists, [text]].filter(shortest).sort((one, other) => shortest(other) - shortest(one));
}

import { abilityOf, type Forge } from "../adapters/forge/port.ts";
import type { Issue } from "../domain/issue.ts";

const MAX_WORDS = 5;
const MAX_CANDIDATES = 8;
const COMMON = new Set(
  `the and for with when from that this not does doesn can cannot are was after before into have has how why what
  should would could using use bug issue error problem feature request question help please work works working`.split(
    /\s+/,
  ),
);

/** Only older, open issues, so that two copies never point at each other, and none at a dead end. */
export async function possibleOriginals(
  issue: Issue,
  forge: Pick<Forge, "host" | "issues">,
): Promise<Issue[]> {
  // The title's most telling words: the longest ones that are not in every issue.
  const words = [...new Set(issue.title.toLowerCase().match(/[\p{L}\p{N}_]{3,40}/gu))]
    .filter((word) => !COMMON.has(word))
    .sort((one, other) => other.length - one.length)
    .slice(0, MAX_WORDS);
  // Search has its own small rate limit, and a reply with no hint at duplicates beats no reply.
  const found =
    words.length === 0
      ? []
      : await abilityOf(forge, "issues")
          .search(words)
          .catch(() => []);
  return found
    .filter(({ number, state }) => number < issue.number && state === "open")
    .slice(0, MAX_CANDIDATES);
}

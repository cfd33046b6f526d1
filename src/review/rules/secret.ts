import { isLockfile } from "../../domain/file-kinds.ts";
import { HARD_CODED, isDigest } from "../../text/named-secrets.ts";
import { PRIVATE_KEY } from "../../text/private-keys.ts";
import { findSecrets } from "../../text/secrets.ts";
import { joinLines, type Passage, passages } from "./passages.ts";
import type { Hit, Rule } from "./rule.ts";

const CURE =
  "Treat it as leaked: revoke it, take it out of the change and its history, and read it from the " +
  "environment or a secret store. For an example, use a plain placeholder.";

/** They give a digest for each package or file, and one of those may be named `JSONWebToken`. */
const listsChecksums = (path: string) =>
  isLockfile(path) || /(?:[./-]lock(?:file)?|checksums?|sums)(?:\.(?:json|ya?ml|txt|toml))?$/i.test(path);

export const secret: Rule = async (input) => {
  const hits: Hit[][] = [];
  for (const passage of passages(input)) hits.push(await secretsIn(passage));
  return hits.flat();
};

/** Unchanged lines are searched too, since they may hold the armour of a key whose body is new. */
async function secretsIn({ path, place, lines }: Passage): Promise<Hit[]> {
  const { text, firstAdded } = joinLines(lines);
  const hits: Hit[] = [];
  let previous = { line: 0, kind: "" };
  for (const { start, end, kind } of await findSecrets(text)) {
    const line = firstAdded(start, end)?.number;
    if (line === undefined) continue;
    if (kind === HARD_CODED && listsChecksums(path) && isDigest(text.slice(start, end))) continue;
    const sameKey = kind === PRIVATE_KEY && previous.kind === kind && line === previous.line + 1;
    if (line !== previous.line && !sameKey) {
      const message = `${place} holds what looks like ${kind}. ${CURE}`;
      hits.push({ path, line, message, ...(kind === PRIVATE_KEY && { isWiderThanLine: true }) });
    }
    previous = { line, kind };
  }
  return hits;
}

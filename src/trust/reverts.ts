import { z } from "zod";
import type { PullSign } from "../domain/pull-sign.ts";

const Target = z.union([z.object({ number: z.int() }), z.object({ commit: z.string() })]);
type RevertTarget = z.infer<typeof Target>;

/** A change that landed: a pull request, a commit, or both. */
const Landed = z.object({ number: z.int().optional(), commit: z.string().optional() });
export type Landed = z.infer<typeof Landed>;

export const Revert = z.object({ target: Target, at: z.string(), by: Landed });
export type Revert = z.infer<typeof Revert>;

const GIT_WORDING = /^This reverts commit ([\da-f]{7,64})\b/i;
const FORGE_WORDING =
  /^(?:This )?reverts:? (?:pull request |merge request |[PM]R )?([\w.-]+\/[\w./-]+)?([#!]\d{1,9})\b/i;
const LINK_WORDING = /^(?:This )?reverts:? https?:\/\/(\S*?)\/(?:pulls?|-\/merge_requests)\/(\d{1,9})\b/i;
/** Gitea's button writes `revert COMMIT`. */
const GITEA_TITLE = /^revert ([\da-f]{40,64})\b/i;
/** A squashed commit's subject ends in its number, and git quotes that subject. */
const QUOTED_TITLE = /^Revert "(?!Revert ").*\(([#!]\d{1,9})\)"(?: \([#!]\d+\))?$/;
/** Further down, the same words are as likely to be a plan. */
const PLAIN_TITLE = /^Revert:? (?:[PM]R )?([#!]\d{1,9})\b/i;
const LONGEST_LINE = 500;

/** What a title and description, or a commit message, says that it reverts. A passing mention is not that. */
export function revertedBy(text: string, repositorySlug: string, sign?: PullSign): RevertTarget[] {
  const own = repositorySlug.toLowerCase();
  // Where pull requests go by `!`, a `#` names an issue. Gitea takes either for a pull request.
  const pullIn = (ref: string | undefined) =>
    ref && (sign !== "!" || ref.startsWith(sign)) ? [{ number: Number(ref.slice(1)) }] : [];
  const lines = text.split("\n").map((line) => line.slice(0, LONGEST_LINE).trim());
  const stated = lines.flatMap((line): RevertTarget[] => {
    const [, commit] = GIT_WORDING.exec(line) ?? GITEA_TITLE.exec(line) ?? [];
    if (commit) return [{ commit: commit.toLowerCase() }];
    const [, address, number] = LINK_WORDING.exec(line) ?? [];
    if (address?.toLowerCase().endsWith(`/${own}`)) return [{ number: Number(number) }];
    const [, slug = own, ref] = FORGE_WORDING.exec(line) ?? [];
    return slug.toLowerCase() === own ? pullIn(ref) : [];
  });
  const [title = ""] = lines;
  const [, named] = QUOTED_TITLE.exec(title) ?? PLAIN_TITLE.exec(title) ?? [];
  const targets = [...stated, ...pullIn(named)];
  return [...new Map(targets.map((target) => [JSON.stringify(target), target])).values()];
}

/** The reverts that a change makes, by its message or by its title and description. */
export function revertsIn(
  text: string,
  repositorySlug: string,
  at: string,
  by: Landed,
  sign?: PullSign,
): Revert[] {
  return revertedBy(text, repositorySlug, sign).map((target) => ({ target, at, by }));
}

function isTarget(target: RevertTarget, { number, commit }: Landed): boolean {
  return "number" in target ? target.number === number : Boolean(commit?.startsWith(target.commit));
}

function isSame(one: Landed, other: Landed): boolean {
  return (["number", "commit"] as const).some((key) => one[key] !== undefined && one[key] === other[key]);
}

/** `reverted`: it was undone. `revert`: it undoes another change, which is no new work. */
export type Undoing = "reverted" | "revert";

/** A commit is named by at least this many digits. */
const SHORTEST_ID = 7;

/** Whatever may name the same change shares one of these. */
function keysOf({ number, commit }: Landed): string[] {
  return [...(number === undefined ? [] : [`#${number}`]), ...(commit ? [commit.slice(0, SHORTEST_ID)] : [])];
}

/** Things by the change that they are about, since one message can name hundreds. */
class Index<T> {
  readonly #entries = new Map<string, Map<string, T>>();

  add(change: Landed, value: T): void {
    for (const key of keysOf(change))
      this.#entries.set(
        key,
        (this.#entries.get(key) ?? new Map<string, T>()).set(JSON.stringify(value), value),
      );
  }

  near(change: Landed): T[] {
    return keysOf(change).flatMap((key) => [...(this.#entries.get(key)?.values() ?? [])]);
  }
}

/** Tells what the reverts make of a change. A revert that was itself reverted no longer holds. */
export function undoingsOf(reverts: Revert[]): (change: Landed) => Undoing | undefined {
  const [reverters, holding] = [new Index<Landed>(), new Index<Revert>()];
  for (const { by } of reverts) reverters.add(by, by);
  // One revert may have been seen twice: as a commit, and as the pull request that landed as it.
  const namesOf = (change: Landed) => reverters.near(change).filter((by) => isSame(by, change));
  const against = (change: Landed) => holding.near(change).filter(({ target }) => isTarget(target, change));
  for (const revert of reverts.toSorted((a, b) => Date.parse(b.at) - Date.parse(a.at))) {
    const isUndone = namesOf(revert.by).some((name) =>
      against(name).some(({ by }) => !isSame(by, revert.by)),
    );
    if (!isUndone) holding.add(revert.target, revert);
  }
  return (change) => {
    if (against(change).length > 0) return "reverted";
    return namesOf(change).length > 0 ? "revert" : undefined;
  };
}

import type { Edit } from "../../domain/edit.ts";
import type { RepoContext } from "../../engine/repo-context.ts";
import { digest } from "../../text/digest.ts";
import { shortCommit } from "../../text/words.ts";
import { keysIn, withOwnCommits, withTrailer } from "../own-commits.ts";
import { pullRecord } from "../record.ts";
import { type PushFacts, whyNoPush } from "./obstacles.ts";
import { patchText } from "./patch-text.ts";

export type Push = {
  /** Names the request, as a command's id does. One request makes one commit, however often it is tried. */
  id: string;
  /** The head that the edits were made for. */
  head: string;
  /** Plain text. A forge acts on "fixes #1" and on mentions in it, so keep strangers' and models' words out. */
  message: string;
  edits: Edit[];
};

/** `why` is one or two sentences of masked plain text. `patch` is Markdown of at most 50,000 characters. */
export type Pushed =
  { result: "pushed"; commit: string } | { result: "not-pushed"; why: string; patch: string };

/**
 * Commits edits to a pull request's branch, and from then on its merge takes a person's approval. Call it only
 * where a write is sent, since that is what an ability, a dry run and a pause hold back.
 */
export async function pushEdits(repo: RepoContext, facts: PushFacts, push: Push): Promise<Pushed> {
  const { forge, mask } = repo.wiring;
  const outcome = await attempt(repo, facts, push);
  if ("commit" in outcome) return { result: "pushed", commit: outcome.commit };
  const patch = await patchText(push, forge.files.sources(push.head).read, mask);
  return { result: "not-pushed", why: await mask(outcome.why), patch };
}

const keyOf = (number: number, id: string) => digest([number, id]).slice(0, 16);

/** The commit that an earlier run made for this request, if the branch still holds it. */
export async function pushedFor({ wiring }: RepoContext, { pull }: Pick<PushFacts, "pull">, id: string) {
  const commits = (await wiring.forge.pullBranches?.commits(pull)) ?? [];
  return commits.find(({ message }) => keysIn(message).includes(keyOf(pull.number, id)))?.commit;
}

async function attempt(
  repo: RepoContext,
  facts: PushFacts,
  { id, head, message, edits }: Push,
): Promise<{ commit: string } | { why: string }> {
  const { forge, store, mask } = repo.wiring;
  const { pull } = facts;
  if (!forge.pullBranches) return { why: "Reeve cannot push to a pull request on this forge." };
  const moved = { why: `The branch has moved on from ${shortCommit(head)}.` };
  if (pull.head !== head) {
    const commit = await pushedFor(repo, facts, id);
    return commit ? { commit } : moved;
  }
  const why = await whyNoPush(repo, facts, edits);
  if (why) return { why };

  // Saved first: the gate must know of the commit even if Reeve never hears the answer.
  const key = keyOf(pull.number, id);
  const record = pullRecord(repo.wiring, pull.number);
  await record.amend((latest) => withOwnCommits(latest, [key]));
  await store.flush?.();
  await repo.refuseIfPaused();
  const outcome = await forge.pullBranches.commit(pull, {
    message: withTrailer(await mask(message), key),
    edits,
  });
  if (outcome.result === "pushed") return outcome;
  if (outcome.result === "refused") {
    await record.amend((latest) => ({
      ...latest,
      ownCommits: latest.ownCommits?.filter((one) => one !== key),
    }));
    return { why: outcome.refusal };
  }
  // What moved it may be this very commit: an earlier try's, or one that Gitea put on top of a push.
  const commit = await pushedFor(
    repo,
    { ...facts, pull: (await forge.pulls.snapshot(pull.number)).pull },
    id,
  );
  return commit ? { commit } : moved;
}

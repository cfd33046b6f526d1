import { z } from "zod";
import type { Account } from "../../../domain/account.ts";
import type { PullRequest } from "../../../domain/pull.ts";
import type { Proposals } from "../port.ts";
import { isInOrAfterSecond } from "../seconds.ts";
import { commitTo, explainRefusal, readTip } from "./branches.ts";
import type { Client } from "./client.ts";
import { ListedPull, toPull } from "./pull-state.ts";
import { listOf, Time } from "./schemas.ts";
import { readTimeline } from "./timeline.ts";
import { ifSwitchedOn } from "./units.ts";

const ALREADY_OPEN = 409;
/** The body of a label's event. It is empty when the label was removed. */
const ADDED = "1";
const OPEN_CURE =
  "Check that the repository has pull requests turned on, that Reeve's account may write to it, and that both branches exist.";

const Touched = z.object({ updated_at: Time });

export function giteaProposals(client: Client, self: Account): Proposals {
  return {
    // The Actions user is Gitea's only bot.
    startsCi: !self.isBot,
    tip: (branch) => readTip(client, branch),
    commit: (request) => commitTo(client, request),
    find: (branch) => newestFrom(client, branch, "all"),
    async open({ branch, ...fields }) {
      // Gitea itself objects only to a second one into the same target.
      if (await newestFrom(client, branch, "open")) return { done: true };
      const reply = await client.send({ method: "POST", path: "pulls", body: { ...fields, head: branch } });
      if (reply.ok || reply.status === ALREADY_OPEN) return { done: true };
      return { done: false, refusal: explainRefusal(reply, "to open the pull request", OPEN_CURE) };
    },
    describe: (number, body) => client.write("PATCH", `pulls/${number}`, { body }),
    async labelled(issue, name) {
      const last = (await readTimeline(client, issue)).findLast(
        ({ type, body, label }) =>
          type === "label" && body === ADDED && label?.name.toLowerCase() === name.toLowerCase(),
      );
      return last && { id: last.id, by: last.user, at: last.created_at };
    },
    async editedSince(issue, time) {
      const { updated_at } = await client.get(`issues/${issue}`, Touched);
      if (!isInOrAfterSecond(updated_at, time)) return false;
      const renamed = (await readTimeline(client, issue)).findLast(({ type }) => type === "change_title");
      return (renamed && isInOrAfterSecond(renamed.created_at, time)) || undefined;
    },
  };
}

/** Only Forgejo can filter by head branch. Gitea lists the newest first, so only a miss reads every page. */
async function newestFrom(
  client: Client,
  branch: string,
  state: "open" | "all",
): Promise<PullRequest | undefined> {
  const path = `pulls?state=${state}&head=${encodeURIComponent(branch)}`;
  const [own] = await ifSwitchedOn(client, "pulls", async () => {
    for await (const page of client.eachPage(path, listOf(ListedPull))) {
      const found = page.filter(
        ({ head, base }) => head.label === branch && head.repo?.full_name === base.repo?.full_name,
      );
      if (found.length > 0) return found;
    }
    return [];
  });
  return own && toPull(client, own);
}

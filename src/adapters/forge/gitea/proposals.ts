import { z } from "zod";
import type { Proposals } from "../port.ts";
import { DONE, notDone } from "../refusals.ts";
import { isInOrAfterSecond } from "../seconds.ts";
import { commitTo, explainRefusal, readTip } from "./branches.ts";
import type { Client } from "./client.ts";
import { newestFrom } from "./pulls.ts";
import { Time } from "./schemas.ts";
import { readTimeline } from "./timeline.ts";

const ALREADY_OPEN = 409;
/** The body of a label's event. It is empty when the label was removed. */
const ADDED = "1";
const OPEN_CURE =
  "Check that the repository has pull requests turned on, that Reeve's account may write to it, and that both branches exist.";

const Touched = z.object({ updated_at: Time });

export function giteaProposals(client: Client): Proposals {
  return {
    tip: (branch) => readTip(client, branch),
    commit: (request) => commitTo(client, request),
    async open({ branch, ...fields }) {
      // Gitea itself objects only to a second one into the same target.
      if (await newestFrom(client, branch, "open")) return DONE;
      const reply = await client.send({ method: "POST", path: "pulls", body: { ...fields, head: branch } });
      if (reply.ok || reply.status === ALREADY_OPEN) return DONE;
      return notDone(explainRefusal(reply, "to open the pull request", OPEN_CURE));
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

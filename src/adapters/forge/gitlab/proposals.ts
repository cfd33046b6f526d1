import { z } from "zod";
import type { Proposals } from "../port.ts";
import { DONE, notDone } from "../refusals.ts";
import { isInOrAfterSecond } from "../seconds.ts";
import type { Client } from "./client.ts";
import { commitTo, explainRefusal, readTip } from "./commits.ts";
import { requestPath } from "./merge-request.ts";
import { readNotes } from "./notes.ts";
import { newestFrom } from "./pulls.ts";
import { descriptionEdits, renamings } from "./rewordings.ts";
import { Author, Id, Time } from "./schemas.ts";

const OPEN_CURE =
  "Check that the project has merge requests turned on, that Reeve's account may write to it, and that both branches exist.";

const LabelEvent = z.object({
  id: Id,
  user: Author,
  created_at: Time,
  action: z.string(),
  /** Null once the label is deleted. */
  label: z.object({ name: z.string() }).nullish(),
});

export function gitlabProposals(client: Client): Proposals {
  return {
    tip: (branch) => readTip(client, branch),
    commit: (request) => commitTo(client, request),
    async open({ branch, base, title, body: description }) {
      // GitLab itself objects only to a second one into the same target.
      const findOpen = () => newestFrom(client, branch, "opened");
      if (await findOpen()) return DONE;
      // Nor does every release object to a branch that is not there.
      if (!(await readTip(client, branch))) return notDone(`There is no branch ${branch}. ${OPEN_CURE}`);
      const body = { source_branch: branch, target_branch: base, title, description };
      const reply = await client.send({ method: "POST", path: "merge_requests", body });
      if (reply.ok || (reply.status === 409 && (await findOpen()))) return DONE;
      return notDone(explainRefusal(reply, "to open the merge request", OPEN_CURE));
    },
    describe: (number, description) => client.write("PUT", requestPath(number), { description }),
    async labelled(issue, name) {
      const [last] = (await client.list(`issues/${issue}/resource_label_events`, LabelEvent))
        .filter(({ action, label }) => action === "add" && label?.name.toLowerCase() === name.toLowerCase())
        .sort((one, other) => Number(other.id) - Number(one.id));
      return last && { id: last.id, by: last.user, at: last.created_at };
    },
    async editedSince(number, time) {
      const notes = await readNotes(client, { kind: "issue", number });
      const edits = [...descriptionEdits(notes), ...renamings(notes).map(({ at }) => at)];
      return edits.some((at) => isInOrAfterSecond(at, time));
    },
  };
}

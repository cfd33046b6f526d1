import { z } from "zod";
import type { Comment } from "../../../domain/comment.ts";
import type { PullRequest } from "../../../domain/pull.ts";
import type { ChangedSince } from "../port.ts";
import type { Client } from "./client.ts";
import { onStatus } from "./failure.ts";
import { LastTime, lastEvent, RENAMED, RETARGETED } from "./item-lists.ts";
import { queryPull } from "./query.ts";

const HISTORY = {
  fields: `lastEditedAt
    forcePushed: ${lastEvent(["HeadRefForcePushedEvent"])}
    retargeted: ${RETARGETED}
    renamed: ${RENAMED}
    reopened: ${lastEvent(["ReopenedEvent"])}`,
  schema: z.object({
    lastEditedAt: z.string().nullable(),
    forcePushed: LastTime,
    retargeted: LastTime,
    renamed: LastTime,
    reopened: LastTime,
  }),
};

const Activity = z.array(z.object({ after: z.string(), timestamp: z.string() }));

type Changed = boolean | undefined;

export async function readChangedSince(
  client: Client,
  pull: PullRequest,
  comment: Comment,
): Promise<ChangedSince> {
  const { data } = await queryPull(client, pull.number, HISTORY);
  const arrival = await headArrival(client, pull);
  const since = (time: string | null) => time !== null && isLater(time, comment.createdAt);
  // A push to a closed pull request's branch only shows once it is reopened, however early it was made.
  const hiddenPush = since(data.reopened) === false ? false : undefined;
  return {
    head: anyOf([arrival === undefined ? undefined : since(arrival), since(data.forcePushed), hiddenPush]),
    base: since(data.retargeted),
    description: anyOf([since(data.lastEditedAt), since(data.renamed)]),
  };
}

/** The timeline has no time for an ordinary push. The log of the repository that holds the branch does. */
async function headArrival(client: Client, pull: PullRequest): Promise<string | undefined> {
  if (pull.headRepository === null) return undefined;
  const [owner, repo] = pull.headRepository.split("/");
  const parameters = { owner, repo, ref: `refs/heads/${pull.headBranch}`, direction: "desc", per_page: 1 };
  const [newest] = await client
    .get("/repos/{owner}/{repo}/activity", parameters, Activity)
    .catch(onStatus([403, 404, 410, 422, 451], () => []));
  return newest?.after === pull.head ? newest.timestamp : undefined;
}

/** GitHub's times are in whole seconds, so a tie settles nothing. */
function isLater(time: string, than: string): Changed {
  const gap = Math.floor(Date.parse(time) / 1000) - Math.floor(Date.parse(than) / 1000);
  if (gap > 0) return true;
  return gap < 0 ? false : undefined;
}

function anyOf(answers: Changed[]): Changed {
  if (answers.includes(true)) return true;
  return answers.includes(undefined) ? undefined : false;
}

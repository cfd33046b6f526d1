import { setTimeout as sleep } from "node:timers/promises";
import type { CheckReport, Checks } from "../port.ts";
import { homeOfVerdict, type Pipeline, readPipelines } from "./checks.ts";
import type { Client } from "./client.ts";
import { MergeRequestReply, requestPath } from "./merge-request.ts";
import { complaintOf, faultOf } from "./replies.ts";

const LOCKED_PAUSES_MS = [300, 1200];

const STATES = { success: "success", pending: "pending", failure: "failed", "action-required": "failed" };

type Place = { ref: string; pipeline_id?: number };

export function gitlabChecks(client: Client): Checks {
  return {
    async publish(commit, report) {
      const number = Number(/\d+$/.exec(report.url)?.[0] ?? 0);
      const [pipelines, request] = await Promise.all([
        readPipelines(client, commit),
        client.find(requestPath(number), MergeRequestReply),
      ]);
      const home = homeOfVerdict(pipelines, request?.head_pipeline);
      const place = home ? placeOf(home) : apart(number);
      const state = STATES[report.state];
      // Another pipeline would wait on it for ever, or show another merge request a verdict that no longer holds.
      const isOutdatedIn = ({ statuses }: Pipeline) => {
        const last = statuses.findLast(
          ({ name, author }) => name === report.name && author?.id === client.selfId,
        );
        return last && (last.status === "pending" || (state !== "pending" && last.status !== state));
      };
      // A status on the branch could take the head pipeline's place, unless the one that follows takes it back.
      const isSafe = ({ ref }: Pipeline) => (ref === place.ref ? home : ref !== request?.source_branch);
      for (const other of pipelines.filter((one) => one !== home && isOutdatedIn(one) && isSafe(one)))
        await post(client, commit, report, placeOf(other), state.replace("pending", "canceled"));
      await post(client, commit, report, place, state);
    },
  };
}

const placeOf = ({ id, ref }: Pipeline): Place => ({ ref, pipeline_id: id });

/** On the source branch, a pipeline with nothing but Reeve's status would pass for the merge request's CI. */
const apart = (number: number): Place => ({ ref: `refs/merge-requests/${number}/verdict` });

async function post(client: Client, commit: string, report: CheckReport, place: Place, state: string) {
  const send = async (state: string) => {
    const body = { ...place, state, name: report.name, description: report.summary, target_url: report.url };
    const call = { method: "POST", path: `statuses/${commit}`, body } as const;
    let reply = await client.send(call);
    for (const pause of LOCKED_PAUSES_MS) {
      if (reply.status !== 409) break;
      await sleep(pause);
      reply = await client.send(call);
    }
    return reply;
  };
  let reply = await send(state);
  // A pending status cannot be reworded, only ended and begun anew.
  if (reply.status === 400 && /cannot transition/i.test(complaintOf(reply))) {
    await send("canceled");
    reply = await send(state);
  }
  if (!reply.ok) throw faultOf(reply);
}

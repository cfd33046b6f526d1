import { setTimeout as sleep } from "node:timers/promises";
import type { CheckReport, Checks } from "../port.ts";
import { homeOfVerdict, type Pipeline, readPipelines } from "./checks.ts";
import type { Client } from "./client.ts";
import { complaintOf, faultOf } from "./replies.ts";

const LOCKED_PAUSES_MS = [300, 1200];

const STATES = { success: "success", pending: "pending", failure: "failed", "action-required": "failed" };

type Place = { ref: string; pipeline_id?: number };

export function gitlabChecks(client: Client): Checks {
  return {
    async publish(commit, report) {
      const pipelines = await readPipelines(client, commit);
      const home = homeOfVerdict(pipelines);
      const isOpenIn = ({ statuses }: Pipeline) =>
        statuses.some(
          ({ name, status, author }) =>
            name === report.name && status === "pending" && author?.id === client.selfId,
        );
      const placeOf = ({ id, ref }: Pipeline) => ({ ref, pipeline_id: id });
      // An earlier pipeline would wait on it for ever.
      for (const earlier of home ? pipelines.filter((one) => one !== home && isOpenIn(one)) : [])
        await post(
          client,
          commit,
          report,
          placeOf(earlier),
          STATES[report.state].replace("pending", "canceled"),
        );
      await post(client, commit, report, home ? placeOf(home) : apart(report), STATES[report.state]);
    },
  };
}

/** On the source branch, a pipeline with nothing but Reeve's status would pass for the merge request's CI. */
function apart({ url }: CheckReport): Place {
  return { ref: `refs/merge-requests/${/\d+$/.exec(url)?.[0] ?? 0}/verdict` };
}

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

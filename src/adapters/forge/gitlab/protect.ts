import { z } from "zod";
import { mayBeBranch } from "../names.ts";
import type { Protection } from "../port.ts";
import { DONE, noSuchBranch, notDone } from "../refusals.ts";
import { branchPath, type Client } from "./client.ts";
import { refusalIn } from "./replies.ts";
import { mustBeUpToDate, readSettings } from "./settings.ts";

/** GitLab can require no single check. Reeve's status joins the head's pipeline, and that can be required. */
export function gitlabProtection(client: Client): Protection {
  async function look(name: string) {
    const branch =
      mayBeBranch(name) && (await client.find(branchPath(name), z.object({ protected: z.boolean() })));
    if (!branch) throw noSuchBranch(client.slug, name);
    return { isProtected: branch.protected, settings: await readSettings(client) };
  }
  return {
    async plan(name, check) {
      const { isProtected, settings } = await look(name);
      const isRequired = settings.only_allow_merge_if_pipeline_succeeds;
      const present = [
        isProtected && "Is a protected branch.",
        isRequired && "Pipelines must succeed.",
        settings.only_allow_merge_if_all_discussions_are_resolved && "All threads must be resolved.",
        mustBeUpToDate(settings) && "A branch must be up to date.",
      ].filter((line) => typeof line === "string");
      const changes = [
        `The project turns on "Pipelines must succeed". The check "${check}" joins the pipeline, which then passes only with it.`,
        "That holds for merge requests into every branch, and one with no pipeline cannot merge.",
      ];
      const warning = `GitLab cannot require "${check}" by name: a pipeline can pass before Reeve has joined it, and Reeve joins none on merged results or in a fork.`;
      return { present, changes: isRequired ? [] : changes, warnings: [warning] };
    },
    async require(name) {
      if ((await look(name)).settings.only_allow_merge_if_pipeline_succeeds) return DONE;
      const body = { only_allow_merge_if_pipeline_succeeds: true };
      const reply = await client.send({ method: "PUT", path: "", body });
      if (reply.ok) return DONE;
      return notDone(
        `GitLab refused the setting: ${refusalIn(reply)}. It takes a Maintainer of the project.`,
      );
    },
  };
}

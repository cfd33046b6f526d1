import type { Forge } from "../port.ts";
import { gitlabComments } from "./comments.ts";
import { connect, type GitLabAddress } from "./connect.ts";
import { gitlabFiles } from "./files.ts";
import { gitlabLabels, gitlabPause } from "./labels.ts";
import { gitlabPeople } from "./people.ts";

const notYet = () => Promise.reject(new Error("Reeve cannot work on GitLab's merge requests yet."));

export async function openGitLab(address: GitLabAddress): Promise<Forge> {
  const { client, self, repository } = await connect(address);
  return {
    dialect: "github",
    host: new URL(client.webUrl).host,
    repository,
    self,
    appId: undefined,
    // Only a job's token starts none, and that cannot write through the API at all.
    startsCi: true,
    files: gitlabFiles(client),
    people: gitlabPeople(client),
    pulls: {
      listOpen: notYet,
      newestFrom: notYet,
      snapshot: notYet,
      change: notYet,
      changedSince: notYet,
      close: notYet,
    },
    comments: gitlabComments(client),
    labels: gitlabLabels(client),
    checks: { publish: notYet },
    pause: gitlabPause(client),
  };
}

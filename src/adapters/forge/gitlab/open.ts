import type { Forge } from "../port.ts";
import { gitlabCi } from "./ci.ts";
import { gitlabComments } from "./comments.ts";
import { connect, type GitLabAddress } from "./connect.ts";
import { gitlabFiles } from "./files.ts";
import { gitlabHistory } from "./history.ts";
import { gitlabIssues } from "./issues.ts";
import { gitlabLabels, gitlabPause } from "./labels.ts";
import { gitlabMerges } from "./merges.ts";
import { gitlabBranches } from "./own-branches.ts";
import { gitlabPeople } from "./people.ts";
import { gitlabProposals } from "./proposals.ts";
import { gitlabProtection } from "./protect.ts";
import { gitlabChecks } from "./publish.ts";
import { gitlabPullBranches } from "./pull-branches.ts";
import { gitlabPulls } from "./pulls.ts";
import { gitlabReverts } from "./reverts.ts";
import { gitlabReviews } from "./reviews.ts";
import { gitlabThreads } from "./threads.ts";

export async function openGitLab(address: GitLabAddress): Promise<Forge> {
  const { client, self, repository, remote } = await connect(address);
  return {
    dialect: "gitlab",
    host: new URL(client.webUrl).host,
    repository,
    self,
    appId: undefined,
    // Only a job's token starts none, and that cannot write through the API at all.
    startsCi: true,
    pullSign: "!",
    files: gitlabFiles(client),
    people: gitlabPeople(client),
    pulls: gitlabPulls(client),
    reviews: gitlabReviews(client),
    threads: gitlabThreads(client),
    comments: gitlabComments(client),
    labels: gitlabLabels(client),
    checks: gitlabChecks(client),
    ci: gitlabCi(client),
    merges: gitlabMerges(client),
    issues: gitlabIssues(client),
    proposals: gitlabProposals(client),
    pullBranches: gitlabPullBranches(client),
    branches: gitlabBranches(client, remote),
    reverts: gitlabReverts(client, remote),
    history: gitlabHistory(client),
    protection: gitlabProtection(client),
    pause: gitlabPause(client),
  };
}

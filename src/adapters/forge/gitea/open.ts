import { z } from "zod";
import { badSetting, type Env } from "../../../domain/env.ts";
import { UsageError } from "../../../domain/errors.ts";
import type { Forge } from "../port.ts";
import { giteaChecks } from "./checks.ts";
import { giteaCi } from "./ci.ts";
import { createClient } from "./client.ts";
import { giteaComments } from "./comments.ts";
import { endpointsOf } from "./endpoints.ts";
import { giteaFiles } from "./files.ts";
import { giteaHistory } from "./history.ts";
import { giteaIssues } from "./issues.ts";
import { giteaLabels, giteaPause } from "./labels.ts";
import { giteaMerges } from "./merges.ts";
import { giteaBranches } from "./own-branches.ts";
import { giteaPeople } from "./people.ts";
import { giteaProposals } from "./proposals.ts";
import { giteaProtection } from "./protect.ts";
import { giteaPullBranches } from "./pull-branches.ts";
import { giteaPulls } from "./pulls.ts";
import { giteaReverts } from "./reverts.ts";
import { giteaReviews } from "./reviews.ts";
import { RepositoryReply, User } from "./schemas.ts";
import { giteaThreads } from "./threads.ts";

const MAX_PAGE_SIZE = 100;
const Settings = z.object({ max_response_items: z.int().positive() });

export type GiteaAddress = {
  url: string;
  token: string;
  owner: string;
  name: string;
  fetch?: typeof fetch;
  /** For the proxies and authorities that git is to use. */
  env?: Env;
};

export async function connect({ url, token, owner, name, env = {}, fetch = globalThis.fetch }: GiteaAddress) {
  const connection = { api: endpointsOf(url).api, token: cleanToken(token), fetch };
  // The server has yet to tell its page size, and the repository's present name and age.
  const first = createClient(connection, { owner, name, pageSize: MAX_PAGE_SIZE, createdAt: "" });
  const settings = await first.find("/settings/api", Settings);
  if (!settings) {
    const cure = "Give the address of Gitea's home page, with its sub-path if it has one.";
    throw badSetting("GITEA_URL", "no Gitea API answers there", cure);
  }
  const self = await first.get("/user", User);
  const found = await first.find("", RepositoryReply);
  if (!found) {
    const cure = "Check the name, and that the account behind GITEA_TOKEN has access to it.";
    throw new UsageError({ place: first.slug, problem: "no such repository on this Gitea", cure });
  }
  const repository = {
    id: found.id,
    owner: found.owner.login,
    name: found.name,
    defaultBranch: found.default_branch,
  };
  const pageSize = Math.min(settings.max_response_items, MAX_PAGE_SIZE);
  const client = createClient(connection, { ...repository, pageSize, createdAt: found.created_at });
  const path = [repository.owner, repository.name].map(encodeURIComponent).join("/");
  const remote = {
    url: `${endpointsOf(url).home}/${path}.git`,
    token: connection.token,
    login: self.login,
    env,
  };
  return { client, self, repository, remote, webUrl: found.html_url };
}

export async function openGitea(address: GiteaAddress): Promise<Forge> {
  const { client, self, repository, remote, webUrl } = await connect(address);
  return {
    dialect: "gitea",
    host: new URL(webUrl).host,
    repository,
    self,
    appId: undefined,
    // The Actions user is Gitea's only bot.
    startsCi: !self.isBot,
    files: giteaFiles(client, webUrl),
    people: giteaPeople(client),
    pulls: giteaPulls(client),
    reviews: giteaReviews(client, self),
    threads: giteaThreads(client, self),
    issues: giteaIssues(client),
    comments: giteaComments(client),
    labels: giteaLabels(client),
    checks: giteaChecks(client),
    ci: giteaCi(client),
    merges: giteaMerges(client),
    proposals: giteaProposals(client),
    pullBranches: giteaPullBranches(client),
    branches: giteaBranches(client, remote),
    reverts: giteaReverts(client),
    history: giteaHistory(client),
    pause: giteaPause(client),
    protection: giteaProtection(client),
  };
}

/** Checked here because fetch quotes a header value that it rejects. */
function cleanToken(token: string): string {
  if (/^[!-~]+$/.test(token.trim())) return token.trim();
  throw new UsageError({
    place: "GITEA_TOKEN",
    problem: "not an access token",
    cure: "Make one in Gitea under Settings > Applications, and give its value alone.",
  });
}

import { z } from "zod";
import { UsageError } from "../../../domain/errors.ts";
import type { Forge } from "../port.ts";
import { giteaChecks } from "./checks.ts";
import { giteaCi } from "./ci.ts";
import { createClient, repositoryPath } from "./client.ts";
import { giteaComments } from "./comments.ts";
import { giteaFiles } from "./files.ts";
import { giteaHistory } from "./history.ts";
import { downloader, type Send, transport } from "./http.ts";
import { giteaIssues } from "./issues.ts";
import { giteaLabels, giteaPause } from "./labels.ts";
import { giteaMerges } from "./merges.ts";
import { giteaPeople } from "./people.ts";
import { giteaProposals } from "./proposals.ts";
import { giteaProtection } from "./protect.ts";
import { giteaPulls } from "./pulls.ts";
import { parseReply } from "./replies.ts";
import { giteaReviews } from "./reviews.ts";
import { RepositoryReply, User } from "./schemas.ts";
import { giteaThreads } from "./threads.ts";

const MAX_PAGE_SIZE = 100;
const Settings = z.object({ max_response_items: z.int().positive() });

export type GiteaAddress = { url: string; token: string; owner: string; name: string; fetch?: typeof fetch };

export async function connect({ url, token, owner, name, fetch = globalThis.fetch }: GiteaAddress) {
  const connection = { api: apiRootOf(url), token: cleanToken(token), fetch };
  const send = transport(connection);
  const pageSize = await readPageSize(send);
  const self = parseReply(await send({ method: "GET", path: "/user" }), User);
  const found = await readRepository(send, owner, name);
  const repository = {
    id: found.id,
    owner: found.owner.login,
    name: found.name,
    defaultBranch: found.default_branch,
  };
  const client = createClient(send, downloader(connection), {
    owner: repository.owner,
    name: repository.name,
    pageSize,
    createdAt: found.created_at,
  });
  return { client, self, repository, webUrl: found.html_url };
}

export async function openGitea(address: GiteaAddress): Promise<Forge> {
  const { client, self, repository, webUrl } = await connect(address);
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
    history: giteaHistory(client),
    pause: giteaPause(client),
    protection: giteaProtection(client),
  };
}

function apiRootOf(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new UsageError({
      place: "GITEA_URL",
      problem: "not an http or https address",
      cure: "Give the address of Gitea's home page, such as https://gitea.example.com.",
    });
  }
  const folders = url.pathname.split("/").filter(Boolean);
  const root = [url.origin, ...folders].join("/");
  return folders.slice(-2).join("/") === "api/v1" ? root : `${root}/api/v1`;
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

async function readPageSize(send: Send): Promise<number> {
  const reply = await send({ method: "GET", path: "/settings/api" });
  if (reply.status !== 404) return Math.min(parseReply(reply, Settings).max_response_items, MAX_PAGE_SIZE);
  throw new UsageError({
    place: "GITEA_URL",
    problem: "no Gitea API answers there",
    cure: "Give the address of Gitea's home page, with its sub-path if it has one.",
  });
}

async function readRepository(send: Send, owner: string, name: string) {
  const reply = await send({ method: "GET", path: repositoryPath(owner, name) });
  if (reply.status !== 404) return parseReply(reply, RepositoryReply);
  throw new UsageError({
    place: `${owner}/${name}`,
    problem: "no such repository on this Gitea",
    cure: "Check the name, and that the account behind GITEA_TOKEN has access to it.",
  });
}

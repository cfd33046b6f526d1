import type { Env } from "../../../domain/env.ts";
import { badSetting } from "../../../domain/env.ts";
import { UsageError } from "../../../domain/errors.ts";
import { createClient } from "./client.ts";
import { endpointsOf } from "./endpoints.ts";
import { ProjectReply, User } from "./schemas.ts";

export type GitLabAddress = {
  url: string;
  token: string;
  /** A user, or a group with the groups above it. */
  owner: string;
  name: string;
  fetch?: typeof fetch;
  /** For the proxies and authorities that git is to use. */
  env?: Env;
};

export async function connect({
  url,
  token,
  owner,
  name,
  env = {},
  fetch = globalThis.fetch,
}: GitLabAddress) {
  const { api, home } = endpointsOf(url);
  const connection = { api, token: cleanToken(token), fetch };
  const asked = `${owner}/${name}`;
  const byName = createClient(connection, { id: asked, slug: asked, webUrl: `${home}/${asked}` });
  const self = await byName.find("/user", User);
  if (!self) {
    const cure = "Give the address of GitLab's home page, with its sub-path if it has one.";
    throw badSetting("GITLAB_URL", "no GitLab API answers there", cure);
  }
  const found = await byName.find("", ProjectReply);
  if (!found) {
    const cure = "Check the name, and that the account behind GITLAB_TOKEN has access to it.";
    throw new UsageError({ place: asked, problem: "no such project on this GitLab", cure });
  }
  const slug = found.path_with_namespace;
  const repository = {
    id: found.id,
    owner: slug.slice(0, slug.lastIndexOf("/")),
    name: found.path,
    defaultBranch: found.default_branch ?? "main",
  };
  const client = createClient(connection, { id: found.id, slug, webUrl: found.web_url, selfId: self.id });
  const remote = { url: `${home}/${slug}.git`, token: connection.token, login: self.login, env };
  return { client, self, repository, remote };
}

/** Checked here because fetch quotes a header value that it rejects. */
function cleanToken(token: string): string {
  if (/^[!-~]+$/.test(token.trim())) return token.trim();
  throw new UsageError({
    place: "GITLAB_TOKEN",
    problem: "not an access token",
    cure: "Make one in GitLab under Access tokens, and give its value alone.",
  });
}

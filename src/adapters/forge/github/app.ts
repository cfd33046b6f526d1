import { createAppAuth } from "@octokit/auth-app";
import { z } from "zod";
import type { Env } from "../../../domain/env.ts";
import { fetchTo } from "../../network/fetch.ts";

import { type Authentication, Client, SILENT_LOG } from "./client.ts";
import { pemOf } from "./connect.ts";
import { endpointsOf } from "./endpoints.ts";
import { parseReply } from "./failure.ts";

const ListedInstallation = z.object({
  id: z.number(),
  /** An enterprise has no login, and no repositories. */
  account: z.object({ login: z.string().optional() }).nullable(),
  suspended_at: z.string().nullish(),
});

const ListedRepository = z.object({
  name: z.string(),
  owner: z.object({ login: z.string() }),
  archived: z.boolean().optional(),
});

const CreatedApp = z.object({
  id: z.number(),
  html_url: z.url({ protocol: /^https?$/ }),
  pem: z.string(),
  webhook_secret: z.string().nullable(),
});
export type CreatedApp = z.infer<typeof CreatedApp>;

export type Installation = {
  /** An account has one installation of an App, with a rate limit of its own. */
  owner: string;
  /** Archived ones are left out, since nothing can be written to them. */
  repositories(): Promise<{ owner: string; name: string }[]>;
};

const clientOf = (apiUrl: string, env: Env, authentication: Authentication) =>
  new Client(
    { endpoints: endpointsOf(apiUrl), fetch: fetchTo(apiUrl, env), owner: "", name: "" },
    authentication,
  );

/** Gives a function that lists the installations in force. It keeps their clients, so asking again is free. */
export function installationsOf(
  apiUrl: string,
  credentials: { appId: string; privateKey: string },
  env: Env,
) {
  const app = { appId: credentials.appId, privateKey: pemOf(credentials.privateKey), log: SILENT_LOG };
  const signedIn = (auth: object) => clientOf(apiUrl, env, { authStrategy: createAppAuth, auth });
  const asApp = signedIn(app);
  let clients = new Map<number, Client>();

  return async (): Promise<Installation[]> => {
    const listed = await asApp.list("/app/installations", {}, ListedInstallation);
    const known = clients;
    clients = new Map();
    return listed.flatMap(({ id, account, suspended_at }) => {
      if (!account?.login || suspended_at) return [];
      const client = known.get(id) ?? signedIn({ ...app, installationId: id });
      clients.set(id, client);
      const repositories = async () =>
        (await client.list("/installation/repositories", {}, ListedRepository, "repositories"))
          .filter(({ archived }) => !archived)
          .map(({ owner, name }) => ({ owner: owner.login, name }));
      return { owner: account.login, repositories };
    });
  };
}

/** The last step of the manifest flow. The code works once, and needs no other credential. */
export async function convertManifest(apiUrl: string, code: string, env: Env): Promise<CreatedApp> {
  const route = "POST /app-manifests/{code}/conversions";
  return parseReply(route, CreatedApp, await clientOf(apiUrl, env, {}).write(route, { code }));
}

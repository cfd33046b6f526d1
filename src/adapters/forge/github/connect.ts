import { createPrivateKey } from "node:crypto";
import { createAppAuth } from "@octokit/auth-app";
import { z } from "zod";
import { UsageError } from "../../../domain/errors.ts";
import { Client, type Connection, SILENT_LOG } from "./client.ts";
import { endpointsOf } from "./endpoints.ts";
import { onStatus } from "./failure.ts";

export type Credentials = { token: string } | { appId: string; privateKey: string };

const Installation = z.object({
  id: z.number(),
  app_id: z.number(),
  app_slug: z.string(),
  permissions: z.record(z.string(), z.string()).catch({}),
});

export type GitHubOptions = {
  apiUrl: string;
  credentials: Credentials;
  owner: string;
  name: string;
  fetch?: typeof fetch;
};

/** Costs no request with a token. */
export async function connect({ apiUrl, credentials, owner, name, ...options }: GitHubOptions) {
  const connection = { endpoints: endpointsOf(apiUrl), fetch: options.fetch ?? fetch, owner, name };
  return { connection, ...(await signIn(connection, credentials)) };
}

async function signIn(connection: Connection, credentials: Credentials) {
  if ("token" in credentials)
    return { authentication: { auth: checkedToken(credentials.token) }, app: undefined };

  const app = { appId: credentials.appId.trim(), privateKey: pemOf(credentials.privateKey), log: SILENT_LOG };
  const asApp = new Client(connection, { authStrategy: createAppAuth, auth: app });
  const installation = await asApp.get("/repos/{owner}/{repo}/installation", {}, Installation).catch(
    onStatus([404], () => {
      throw new UsageError({
        place: asApp.slug,
        problem: "there is no such repository, or the App is not installed on it",
        cure: "Check the name, and install the App on the repository.",
      });
    }),
  );
  // One instance for every client, so that they share an installation token.
  const auth = createAppAuth({ ...app, installationId: installation.id });
  return {
    authentication: { authStrategy: () => auth, pacedAs: `installation ${installation.id}` },
    app: {
      id: String(installation.app_id),
      slug: installation.app_slug,
      permissions: installation.permissions,
    },
  };
}

/** `fetch` would quote a malformed header, token and all, in its error. */
function checkedToken(given: string): string {
  const token = given.trim();
  if (/^[!-~]+$/.test(token)) return token;
  throw new UsageError({
    place: "GITHUB_TOKEN",
    problem: "the token is empty, or holds a space or a character that no token has",
    cure: "Copy it again, on one line.",
  });
}

/** Many secret stores hold one line only, so the key often comes with `\n` written out. */
export function pemOf(given: string): string {
  try {
    const key = createPrivateKey(given.replace(/(\\r)?\\n/g, "\n").trim());
    return key.export({ type: "pkcs8", format: "pem" }).toString();
  } catch {
    throw new UsageError({
      place: "REEVE_APP_PRIVATE_KEY",
      problem: "this is not a private key in PEM form",
      cure: "Give the whole content of the .pem file from the App's settings page.",
    });
  }
}

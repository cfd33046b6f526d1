import { type Credentials, signIn } from "./credentials.ts";
import { endpointsOf } from "./endpoints.ts";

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

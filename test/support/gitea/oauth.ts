import { apiAs } from "./api.ts";
import type { GiteaServer } from "./server.ts";
import { signIn } from "./session.ts";

/**
 * Gitea 1.25 runs PBKDF2 on an access token at every request, which is half of all that the request costs.
 * An OAuth token with the same scopes has the same rights, and is checked by its signature.
 */
export async function oauthToken(server: GiteaServer, login: string, scopes: string[]): Promise<string> {
  const { url, adminToken, password } = server;
  // Nothing follows the redirect: the code is read from its address.
  const redirect_uri = `${url}/unused`;
  const { client_id, client_secret } = await apiAs(url, adminToken).call(
    "POST",
    "/user/applications/oauth2",
    {
      name: login,
      redirect_uris: [redirect_uri],
      confidential_client: true,
    },
  );
  const visit = await signIn(url, login, password);
  const request = { client_id, redirect_uri, response_type: "code", state: "test", scope: scopes.join(" ") };
  await visit(`/login/oauth/authorize?${new URLSearchParams(request)}`);
  const granted = await visit("/login/oauth/grant", { ...request, granted: "true" });
  const code = new URL(granted.headers.get("location") ?? "", url).searchParams.get("code") ?? "";
  const response = await fetch(`${url}/login/oauth/access_token`, {
    method: "POST",
    body: new URLSearchParams({
      grant_type: "authorization_code",
      client_id,
      client_secret,
      redirect_uri,
      code,
    }),
  });
  if (!response.ok) throw new Error(`${login} got no OAuth token: ${await response.text()}`);
  return (await response.json()).access_token;
}

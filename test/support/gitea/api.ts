import type { GiteaServer } from "./server.ts";

/** Gitea's API as one user. It shares no code with the adapter, so that it can be a witness against it. */
export type Api = ReturnType<typeof apiAs>;

export function apiAs(url: string, token: string, authorization = `token ${token}`) {
  const request = (method: string, path: string, body?: unknown) =>
    fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization, "content-type": "application/json" },
      body: JSON.stringify(body),
    });

  async function call(method: string, path: string, body?: unknown) {
    const response = await request(method, path, body);
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  async function list(path: string) {
    const items = [];
    for (let page = 1; ; page++) {
      const found = await call("GET", `${path}${path.includes("?") ? "&" : "?"}page=${page}`);
      if (!found?.length) return items;
      items.push(...found);
    }
  }

  return { token, request, call, list };
}

export async function createUser(server: GiteaServer, username: string, scopes = ["all"]): Promise<Api> {
  const { password } = server;
  const account = { username, password, email: `${username}@example.invalid`, must_change_password: false };
  await apiAs(server.url, server.adminToken).call("POST", "/admin/users", account);
  const signedIn = apiAs(server.url, "", `Basic ${btoa(`${username}:${password}`)}`);
  const { sha1 } = await signedIn.call("POST", `/users/${username}/tokens`, { name: "test", scopes });
  return apiAs(server.url, sha1);
}

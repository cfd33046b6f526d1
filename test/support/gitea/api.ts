import { type GiteaServer, PAGE_CAP } from "./server.ts";

/** Gitea's API as one user. It shares no code with the adapter, so that it can be a witness against it. */
export type Api = ReturnType<typeof apiAs>;

export function apiAs(url: string, token: string, authorization = `token ${token}`) {
  const request = (method: string, path: string, body?: unknown) =>
    fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization, "content-type": "application/json" },
      body: JSON.stringify(body),
    });

  async function exchange(method: string, path: string, body?: unknown) {
    const response = await request(method, path, body);
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return { headers: response.headers, json: text ? JSON.parse(text) : undefined };
  }

  const call = async (method: string, path: string, body?: unknown) =>
    (await exchange(method, path, body)).json;

  /** Ends at an empty page, or at a short one if the stated total agrees. */
  async function list(path: string) {
    const items = [];
    for (let page = 1; ; page++) {
      const { headers, json } = await exchange("GET", `${path}${path.includes("?") ? "&" : "?"}page=${page}`);
      if (!json?.length) return items;
      items.push(...json);
      if (json.length < PAGE_CAP && headers.get("x-total-count") === String(items.length)) return items;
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

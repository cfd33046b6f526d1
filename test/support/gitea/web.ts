import { password } from "./api.ts";

/** Signs in to the web interface and sends one of its forms, for what Gitea's API cannot do. */
export async function submitForm(url: string, login: string, path: string, form: Record<string, string>) {
  const cookies = new Map<string, string>();
  async function visit(page: string, fields?: Record<string, string>) {
    const response = await fetch(url + page, {
      method: fields ? "POST" : "GET",
      redirect: "manual",
      headers: { cookie: [...cookies].map((pair) => pair.join("=")).join("; ") },
      body: fields && new URLSearchParams({ ...fields, _csrf: cookies.get("_csrf") ?? "" }),
    });
    for (const cookie of response.headers.getSetCookie()) {
      const [name = "", value = ""] = cookie.split(/[=;]/);
      cookies.set(name, value);
    }
    await response.arrayBuffer();
    return response.status;
  }
  await visit("/user/login", { user_name: login, password });
  // Signing in drops the CSRF token, and the next page sets a new one.
  await visit("/user/settings");
  const status = await visit(path, form);
  if (status !== 200) throw new Error(`POST ${path}: ${status}`);
}

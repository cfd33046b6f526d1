/** Signs in to the web interface. The result gets a page, or posts a form to it. */
export async function signIn(url: string, login: string, password: string) {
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
    return response;
  }
  await visit("/user/login", { user_name: login, password });
  // Signing in drops the CSRF token, and the next page sets a new one.
  await visit("/user/settings");
  return visit;
}

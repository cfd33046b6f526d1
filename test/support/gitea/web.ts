import { inject } from "vitest";
import { signIn } from "./session.ts";

/** Signs in to the web interface and sends one of its forms, for what Gitea's API cannot do. */
export async function submitForm(url: string, login: string, path: string, form: Record<string, string>) {
  const visit = await signIn(url, login, inject("gitea").server.password);
  const { status } = await visit(path, form);
  if (status !== 200) throw new Error(`POST ${path}: ${status}`);
}

import type { Events } from "../events-port.ts";
import { events as github, isHmacOf } from "../github/events.ts";

/** Gitea imitates GitHub's payloads, and its newer versions GitHub's headers too. */
export const events: Events = {
  nameIn(headers) {
    const own = headers.get("x-gitea-event");
    return own === null ? undefined : (headers.get("x-github-event") ?? own);
  },
  isSigned: (headers, body, secret) =>
    isHmacOf(body, secret, headers.get("x-gitea-signature")) || github.isSigned(headers, body, secret),
  parse: (name, payload) => ({ ...github.parse(name, payload), changesInstallations: false }),
};

import { z } from "zod";
import type { Account } from "../../../domain/account.ts";
import { isLogin, splitTeam } from "../names.ts";
import type { People } from "../port.ts";
import type { Client } from "./client.ts";
import { onStatus } from "./failure.ts";
import { Author } from "./listed.ts";

const Access = z.object({
  permission: z.enum(["admin", "write", "read", "none"]),
  user: z.object({ id: z.number() }).nullable(),
});

const TEAM = "/orgs/{org}/teams/{team_slug}";
const Membership = z.object({ state: z.string() });

export function createPeople(client: Client): People {
  return {
    async permission({ id, login }) {
      const access = await client
        .get("/repos/{owner}/{repo}/collaborators/{username}/permission", { username: login }, Access)
        .catch(
          onStatus([404], (error) => {
            // A bare 404 means that the token lost the repository, which says nothing about this person.
            if (!/is not a user/i.test(error.said)) throw error;
            return undefined;
          }),
        );
      // A login that was given up can be taken by someone else.
      return access?.user && String(access.user.id) === id ? access.permission : "none";
    },
    find: (login) => find(client, login),
    isInTeam: (account, team) => isInTeam(client, account, team).catch(onStatus([403], () => undefined)),
  };
}

async function find(client: Client, login: string): Promise<Account | undefined> {
  if (!isLogin(login)) return undefined;
  return (await client.find("/users/{username}", { username: login }, Author)) ?? undefined;
}

async function isInTeam(client: Client, { id, login }: Account, name: string): Promise<boolean | undefined> {
  const parts = splitTeam(name);
  if (!parts) return undefined;
  const team = { org: parts.org, team_slug: parts.team };
  // A team that the token cannot see answers about its members just as it does about a stranger.
  if (!(await client.find(TEAM, team, z.object({})))) return undefined;
  const membership = await client.find(
    `${TEAM}/memberships/{username}`,
    { ...team, username: login },
    Membership,
  );
  if ((await find(client, login))?.id !== id) return undefined;
  return membership?.state === "active";
}

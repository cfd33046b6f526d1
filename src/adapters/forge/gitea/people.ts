import { z } from "zod";
import type { Permission } from "../../../domain/account.ts";
import { ServiceError } from "../../../domain/errors.ts";
import { isLogin, splitTeam } from "../names.ts";
import type { People } from "../port.ts";
import type { Client } from "./client.ts";
import { lacksScope, parseReply, type Reply } from "./replies.ts";
import { listOf, User } from "./schemas.ts";

const Access = z.object({ permission: z.string(), user: User });
const Search = z.object({ data: listOf(User) });

const Teams = z
  .object({ data: listOf(z.object({ id: z.int(), name: z.string() })) })
  .transform(({ data }) => data);

const PERMISSIONS: Record<string, Permission> = {
  owner: "admin",
  admin: "admin",
  write: "write",
  read: "read",
};

export function giteaPeople(client: Client): People {
  return {
    async permission({ id, login }) {
      // Ghost and Actions are no real accounts.
      if (Number(id) <= 0) return "none";
      let access = await accessOf(client, login);
      if (access?.user.id !== id) {
        // After a rename, the old login may be someone else's.
        const { data } = await client.get(`/users/search?uid=${encodeURIComponent(id)}`, Search);
        const renamed = data.find((user) => user.id === id);
        access = renamed && (await accessOf(client, renamed.login));
      }
      return (access?.user.id === id && PERMISSIONS[access.permission]) || "none";
    },
    find: async (login) =>
      isLogin(login) ? client.find(`/users/${encodeURIComponent(login)}`, User) : undefined,
    /** Gitea shows a team to the organisation's members, and who is in it to its own members and the owners. */
    async isInTeam({ id }, name) {
      const parts = splitTeam(name);
      if (!parts) return undefined;
      const isHidden = ({ status }: Reply) => status === 403 || status === 404;
      // The search also finds the teams whose names contain this one.
      const search = `/orgs/${parts.org}/teams/search?q=${parts.team}`;
      if (isHidden(await client.read(`${search}&limit=1`))) return undefined;
      for await (const teams of client.eachPage(search, Teams)) {
        const team = teams.find((found) => found.name.toLowerCase() === parts.team.toLowerCase());
        if (!team) continue;
        if (isHidden(await client.read(`/teams/${team.id}`))) return undefined;
        return (await client.list(`/teams/${team.id}/members`, User)).some((member) => member.id === id);
      }
      return undefined;
    },
  };
}

async function accessOf(client: Client, login: string) {
  const reply = await client.read(`collaborators/${encodeURIComponent(login)}/permission`);
  if (reply.status === 404) return undefined;
  if (reply.status !== 403 || lacksScope(reply)) return parseReply(reply, Access);
  throw new ServiceError({
    message: `Gitea shows people's permissions only to an admin. Make Reeve's account an administrator of ${client.slug} (Settings > Collaborators).`,
    transient: false,
  });
}

import { z } from "zod";
import type { Permission } from "../../domain/account.ts";
import { ServiceError } from "../../domain/errors.ts";
import type { People } from "../port.ts";
import type { Client } from "./client.ts";
import { lacksScope, parseReply } from "./replies.ts";
import { listOf, User } from "./schemas.ts";

const Access = z.object({ permission: z.string(), user: User });
const Search = z.object({ data: listOf(User) });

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

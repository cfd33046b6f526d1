import { z } from "zod";
import type { Permission } from "../../../domain/account.ts";
import { unreadable } from "../http.ts";
import { isLogin } from "../names.ts";
import type { People } from "../port.ts";
import type { Client } from "./client.ts";
import { Id, User } from "./schemas.ts";

export const DEVELOPER = 30;
export const MAINTAINER = 40;

const ROLES = new Map([
  ["@@developer", DEVELOPER],
  ["@@maintainer", MAINTAINER],
  ["@@owner", 50],
]);

/** A blocked account stays a member, and so does one that awaits approval. */
export const Member = z
  .object({ id: Id, access_level: z.int(), state: z.string(), membership_state: z.string().nullish() })
  .transform(({ id, access_level, state, membership_state }) => ({
    id,
    level: state === "active" && membership_state !== "awaiting" ? access_level : 0,
  }));

function permissionAt(level: number): Permission {
  if (level >= MAINTAINER) return "admin";
  if (level >= DEVELOPER) return "write";
  return level > 0 ? "read" : "none";
}

export function gitlabPeople(client: Client): People {
  /** `all` adds those who are members through a group. */
  const levelIn = async (root: string, id: string) =>
    (await client.find(`${root}members/all/${encodeURIComponent(id)}`, Member))?.level ?? 0;
  return {
    permission: async ({ id }) => permissionAt(await levelIn("", id)),
    async find(login) {
      if (!isLogin(login)) return undefined;
      return (await client.get(`/users?username=${encodeURIComponent(login)}`, z.array(User)))[0];
    },
    /** A team is a group, at any depth. */
    async isInTeam({ id }, team) {
      if (!team.split("/").every(isLogin)) return undefined;
      const root = `/groups/${encodeURIComponent(team)}`;
      const group = await client.find(`${root}?with_projects=false`, z.object({})).catch(unreadable);
      return group && (await levelIn(`${root}/`, id)) > 0;
    },
    /** A role or a group. Only direct members count, and a role does not include those above it. */
    async isAmongOwners({ id }, name) {
      const directLevelIn = async (root: string) =>
        (await client.find(`${root}members/${encodeURIComponent(id)}`, Member).catch(unreadable))?.level ?? 0;
      const role = ROLES.get(name.replace(/s$/, ""));
      if (role) return (await directLevelIn("")) === role;
      return (
        name.split("/").every(isLogin) && (await directLevelIn(`/groups/${encodeURIComponent(name)}/`)) > 0
      );
    },
  };
}

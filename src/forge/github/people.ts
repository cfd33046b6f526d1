import { z } from "zod";
import type { People } from "../port.ts";
import type { Client } from "./client.ts";
import { onStatus } from "./failure.ts";

const Access = z.object({
  permission: z.enum(["admin", "write", "read", "none"]),
  user: z.object({ id: z.number() }).nullable(),
});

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
  };
}

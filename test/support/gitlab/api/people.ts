import { allMembers, type Group, namespacePath, type Project, type User } from "../state.ts";
import { userEntity } from "./entities.ts";
import { byId, type Call, found, listed, listIn, type Routes } from "./route.ts";

const profile = (call: Call, user: User) => ({ ...userEntity(call, user), bio: "", bot: user.isBot });

const groupIn = ({ world, params }: Call) =>
  found(
    byId(world.groups, params.id) ??
      world.groups.find((group) => namespacePath(group).toLowerCase() === params.id.toLowerCase()),
    "Group",
  );

const memberEntity = (call: Call, [user, access_level]: [User, number]) => ({
  ...userEntity(call, user),
  access_level,
  expires_at: null,
  membership_state: "active",
});

/** Without `all`, those who inherit their level are missing. */
function memberRoutes(root: string, sourceIn: (call: Call) => Project | Group): Routes {
  const list = (call: Call, members: Map<User, number>) => {
    const { query = "", user_ids } = call.params;
    const isWanted = ({ id, username }: User) =>
      username.includes(query) && (!user_ids || listIn(user_ids).includes(`${id}`));
    return listed(
      call,
      [...members].filter(([user]) => isWanted(user)),
      memberEntity,
    );
  };
  const one = (call: Call, members: Map<User, number>) =>
    memberEntity(call, found([...members].find(([{ id }]) => id === Number(call.params.user_id))));
  return {
    [`GET ${root}/members/all`]: (call) => list(call, allMembers(sourceIn(call))),
    [`GET ${root}/members/all/:user_id`]: (call) => one(call, allMembers(sourceIn(call))),
    [`GET ${root}/members`]: (call) => list(call, sourceIn(call).members),
    [`GET ${root}/members/:user_id`]: (call) => one(call, sourceIn(call).members),
  };
}

const metadata = ({ world }: Call) => ({ version: world.version, revision: "0000000", enterprise: false });

export const peopleRoutes: Routes = {
  "GET /version": metadata,
  "GET /metadata": metadata,
  "GET /user": (call) => ({ ...profile(call, call.user), email: `${call.user.username}@example.com` }),
  "GET /users/:id": (call) => profile(call, found(byId(call.world.users, call.params.id), "User")),
  "GET /users"(call) {
    // An empty name filters nothing.
    const name = call.params.username?.toLowerCase();
    return listed(
      call,
      call.world.users.filter(({ username }) => !name || username.toLowerCase() === name),
      userEntity,
    );
  },
  "GET /personal_access_tokens/self": ({ token, user }) => ({
    id: user.id,
    name: "reeve",
    revoked: false,
    active: true,
    scopes: token.scopes,
    user_id: user.id,
    expires_at: token.expiresAt ?? null,
  }),
  "GET /groups/:id"(call) {
    const group = groupIn(call);
    const [{ id, path, parent }, full_path] = [group, namespacePath(group)];
    const web_url = `${call.world.webUrl}/groups/${full_path}`;
    return { id, name: path, path, full_path, parent_id: parent?.id ?? null, visibility: "public", web_url };
  },
  ...memberRoutes("/projects/:id", ({ project }) => project),
  ...memberRoutes("/groups/:id", groupIn),
};

import { accessOf, sameName } from "../state.ts";
import { type Call, found, Refusal, type Routes, repositoryOf, userJson } from "./route.ts";

function appOf({ caller }: Call) {
  if (!caller.isJwt || !caller.app) throw new Refusal(401, "A JSON web token could not be decoded");
  return caller.app;
}

const userOf = ({ world, parameters: { username = "" } }: Call) =>
  world.users.find(({ login, deleted }) => !deleted && sameName(login, username));

const teamOf = ({ world, parameters: { org, team_slug } }: Call) =>
  found(world.teams.get(`${org}/${team_slug}`.toLowerCase()));

/** An App has one installation, which shares its id. */
export const identityRoutes: Routes = {
  "users/get-authenticated": ({ caller }) => {
    if (caller.app) throw new Refusal(403, "Resource not accessible by integration");
    return { json: userJson(caller.user) };
  },

  "users/get-by-username": (call) => ({ json: userJson(found(userOf(call))) }),

  "teams/get-by-name": (call) => ({
    json: { slug: call.parameters.team_slug, members_count: teamOf(call).length },
  }),

  "teams/get-membership-for-user-in-org": (call) => {
    found(teamOf(call).find((member) => member === userOf(call)));
    return { json: { state: "active" } };
  },

  "apps/get-repo-installation": (call) => {
    const { id, slug, bot } = appOf(call);
    if (!repositoryOf(call).access.has(bot)) throw new Refusal(404, "Not Found");
    return { json: { id, app_id: id, app_slug: slug } };
  },

  "apps/create-installation-access-token": (call) => {
    const app = appOf(call);
    if (call.parameters.installation_id !== String(app.id)) throw new Refusal(404, "Not Found");
    const token = `installation-${call.world.nextId()}`;
    call.world.tokens.set(token, { user: app.bot, app });
    return { status: 201, json: { token, expires_at: new Date(Date.now() + 3_600_000).toISOString() } };
  },

  "repos/get-collaborator-permission-level": (call) => {
    const user = userOf(call);
    if (!user) throw new Refusal(404, `${call.parameters.username} is not a user`);
    const permission = user.isBot ? "none" : accessOf(repositoryOf(call), user);
    return { json: { permission, role_name: permission, user: userJson(user) } };
  },
};

import { type App, accessOf, sameName, slugOf, type User } from "../state.ts";
import { type Call, found, paged, Refusal, type Routes, repositoryOf, userJson } from "./route.ts";

function appOf({ caller }: Call) {
  if (!caller.isJwt || !caller.app) throw new Refusal(401, "A JSON web token could not be decoded");
  return caller.app;
}

const userOf = ({ world, parameters: { username = "" } }: Call) =>
  world.users.find(({ login, deleted }) => !deleted && sameName(login, username));

const teamOf = ({ world, parameters: { org, team_slug } }: Call) =>
  found(world.teams.get(`${org}/${team_slug}`.toLowerCase()));

/** An App is installed once for each account whose repositories let its bot in, under that account's id. */
const installedOn = ({ world }: Call, app: App) =>
  world.repositories.filter(({ access }) => access.has(app.bot));

const installationJson = ({ grants }: Call, app: App, owner: User) => ({
  id: owner.id,
  app_id: app.id,
  app_slug: app.slug,
  // The description wants the fields of an enterprise too.
  account: { ...userJson(owner), name: owner.login, slug: owner.login, created_at: null, updated_at: null },
  suspended_at: null,
  permissions: grants?.permissions ?? {},
});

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
    const app = appOf(call);
    const { owner } = found(installedOn(call, app).find((one) => one === repositoryOf(call)));
    return { json: installationJson(call, app, owner) };
  },

  "apps/list-installations": (call) => {
    const app = appOf(call);
    const owners = new Set(installedOn(call, app).map(({ owner }) => owner));
    return paged(
      call,
      [...owners].map((owner) => installationJson(call, app, owner)),
    );
  },

  "apps/create-installation-access-token": (call) => {
    const app = appOf(call);
    const { owner } = found(
      installedOn(call, app).find((one) => String(one.owner.id) === call.parameters.installation_id),
    );
    const token = `installation-${call.world.nextId()}`;
    call.world.tokens.set(token, { user: app.bot, app, installedOn: owner });
    return { status: 201, json: { token, expires_at: new Date(Date.now() + 3_600_000).toISOString() } };
  },

  "apps/list-repos-accessible-to-installation": (call) => {
    const all = installedOn(call, found(call.caller.app))
      .filter(({ owner }) => owner === call.caller.installedOn)
      .map((one) => ({ id: one.id, name: one.name, full_name: slugOf(one), owner: userJson(one.owner) }));
    return paged(call, all, (repositories) => ({ total_count: all.length, repositories }));
  },

  "repos/get-collaborator-permission-level": (call) => {
    const user = userOf(call);
    if (!user) throw new Refusal(404, `${call.parameters.username} is not a user`);
    const permission = user.isBot ? "none" : accessOf(repositoryOf(call), user);
    return { json: { permission, role_name: permission, user: userJson(user) } };
  },
};

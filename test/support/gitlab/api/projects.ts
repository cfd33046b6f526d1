import {
  type Activity,
  groupsAbove,
  type Hook,
  isGroup,
  isInsider,
  type Label,
  LEVELS,
  labelsOf,
  levelOf,
  namespacePath,
  type Project,
  type Protection,
  pathOf,
  sees,
} from "../state.ts";
import { added } from "../world.ts";
import { labelEntity, userEntity } from "./entities.ts";
import { noteEntity } from "./notes.ts";
import { byId, type Call, found, isTrue, listed, needs, type Routes, refuse, required } from "./route.ts";

const HOOK_EVENTS =
  "push merge_requests issues confidential_issues note confidential_note pipeline job".split(" ");

function basicEntity({ world }: Call, project: Project) {
  const { id, name, namespace, settings } = project;
  const full_path = namespacePath(namespace);
  const path = full_path.split("/").at(-1);
  return {
    id,
    description: null,
    name,
    name_with_namespace: pathOf(project).replaceAll("/", " / "),
    path: name,
    path_with_namespace: pathOf(project),
    default_branch: settings.default_branch,
    http_url_to_repo: `${world.urlOf(project)}.git`,
    web_url: world.urlOf(project),
    namespace: { id: namespace.id, name: path, path, kind: isGroup(namespace) ? "group" : "user", full_path },
  };
}

function projectEntity(call: Call, project: Project) {
  const { premium, forkedFrom, settings } = project;
  const access = (...levels: (number | undefined)[]) =>
    levels.some(Boolean)
      ? { access_level: Math.max(...levels.filter(Boolean)), notification_level: 3 }
      : null;
  return {
    ...basicEntity(call, project),
    ...settings,
    empty_repo: project.branches.size === 0,
    repository_object_format: "sha1",
    merge_requests_enabled: true,
    jobs_enabled: true,
    issues_access_level: settings.issues_enabled
      ? project.hasPrivateIssues
        ? "private"
        : "enabled"
      : "disabled",
    merge_requests_access_level: "enabled",
    builds_access_level: settings.builds_access_level ?? "enabled",
    repository_access_level: "enabled",
    ci_config_path: "",
    autoclose_referenced_issues: true,
    ...(forkedFrom && { forked_from_project: basicEntity(call, forkedFrom) }),
    ...(premium && {
      merge_pipelines_enabled: !!premium.hasTrains,
      merge_trains_enabled: !!premium.hasTrains,
    }),
    permissions: {
      project_access: access(project.members.get(call.user)),
      group_access: access(...groupsAbove(project.namespace).map(({ members }) => members.get(call.user))),
    },
  };
}

const projectLabel = (call: Call, label: Label) => ({
  ...labelEntity(call, label),
  subscribed: false,
  priority: null,
  is_project_label: call.project.labels.includes(label),
});

const labelIn = ({ params: { name } }: Call, labels: Label[]) =>
  found(byId(labels, name) ?? labels.find((label) => label.name === name), "Label");

function protectionEntity({ project }: Call, [name, rules]: [string, Protection]) {
  const names = { 0: "No one", 30: "Developers + Maintainers", 40: "Maintainers" };
  const levels = (level: number) => [{ id: 1, access_level: level, access_level_description: names[level] }];
  return {
    id: [...project.protections.keys()].indexOf(name) + 1,
    name,
    push_access_levels: levels(rules.push),
    merge_access_levels: levels(rules.merge),
    allow_force_push: rules.allowsForce ?? false,
  };
}

const hookEntity = ({ project }: Call, { id, url, events }: Hook) => ({
  id,
  url,
  project_id: project.id,
  alert_status: "executable",
  disabled_until: null,
  enable_ssl_verification: true,
  ...Object.fromEntries(HOOK_EVENTS.map((name) => [`${name}_events`, events.includes(name)])),
});

function eventEntity(call: Call, event: Activity) {
  const { id, by, at } = event;
  const author = { author_id: by.id, author: userEntity(call, by), author_username: by.username };
  const shared = { id, project_id: call.project.id, created_at: at, ...author };
  if ("note" in event) {
    const note = noteEntity(call, event.item, event.note);
    const target = { target_id: note.id, target_iid: note.id, target_type: note.type ?? "Note" };
    return { ...shared, action_name: "commented on", ...target, target_title: event.item.title, note };
  }
  const { from, to, branch } = event;
  const [action_name, action] = !to
    ? ["deleted", "removed"]
    : from
      ? ["pushed to", "pushed"]
      : ["pushed new", "created"];
  const commits = { commit_from: from?.sha ?? null, commit_to: to?.sha ?? null };
  const target = { target_id: null, target_iid: null, target_type: null, target_title: null };
  return {
    ...shared,
    action_name,
    ...target,
    push_data: { action, ref_type: "branch", ref: branch, ...commits },
  };
}

export const projectRoutes: Routes = {
  "GET /projects/:id": (call) => projectEntity(call, call.project),
  "GET /projects"(call) {
    const least = Number(call.params.min_access_level ?? (isTrue(call.params.membership) ? LEVELS.guest : 0));
    return listed(
      call,
      call.world.projects.filter((one) => levelOf(one, call.user) >= least),
      projectEntity,
    );
  },
  "PUT /projects/:id"(call) {
    needs(call, "maintainer");
    const { settings } = call.project;
    for (const [name, value] of Object.entries(call.params))
      if (name in settings) settings[name] = typeof settings[name] === "boolean" ? isTrue(value) : value;
    return { ...projectEntity(call, call.project), permissions: undefined };
  },
  "GET /projects/:id/events"(call) {
    const { project, user, params } = call;
    const isShown = (event: Activity) =>
      "note" in event
        ? params.action !== "pushed" &&
          sees(user, event.item) &&
          (!event.note.internal || isInsider(project, user))
        : params.action !== "commented" && !params.target_type;
    const events = project.events.filter(
      (event) => isShown(event) && event.at.slice(0, 10) > (params.after ?? ""),
    );
    return listed(call, params.sort === "asc" ? events : events.reverse(), eventEntity);
  },

  "GET /projects/:id/labels"(call) {
    const { search = "", include_ancestor_groups = true } = call.params;
    const labels = (isTrue(include_ancestor_groups) ? labelsOf(call.project) : call.project.labels)
      .filter(({ name, description }) =>
        `${name}\n${description ?? ""}`.toLowerCase().includes(search.toLowerCase()),
      )
      .sort((one, other) => one.name.localeCompare(other.name));
    return listed(call, labels, projectLabel);
  },
  "GET /projects/:id/labels/:name": (call) => projectLabel(call, labelIn(call, labelsOf(call.project))),
  "POST /projects/:id/labels"(call) {
    const { name, color, description } = call.params;
    required(call.params, "name", "color");
    needs(call, "planner");
    if (labelsOf(call.project).some((label) => label.name === name)) refuse(409, "Label already exists");
    if (!/^#([0-9a-f]{3}){1,2}$/i.test(color)) refuse(400, { color: ["must be a valid color code"] });
    if (name.includes(",")) refuse(400, { title: ["is invalid"] });
    return projectLabel(call, call.world.label(call.project, name, color, description));
  },
  "DELETE /projects/:id/labels/:name"(call) {
    needs(call, "planner");
    const { project } = call;
    const label = labelIn(call, project.labels);
    for (const holder of [project, ...project.issues, ...project.mergeRequests])
      holder.labels = holder.labels.filter((other) => other !== label);
  },

  "GET /projects/:id/protected_branches": (call) =>
    listed(call, [...call.project.protections], protectionEntity),
  "GET /projects/:id/protected_branches/:name": (call) =>
    protectionEntity(call, [call.params.name, found(call.project.protections.get(call.params.name))]),
  "POST /projects/:id/protected_branches"(call) {
    const { name, push_access_level = 40, merge_access_level = 40 } = call.params;
    required(call.params, "name");
    needs(call, "maintainer");
    if (call.project.protections.has(name)) refuse(409, `Protected branch '${name}' already exists`);
    const rules = { push: Number(push_access_level), merge: Number(merge_access_level) };
    call.project.protections.set(name, rules);
    return protectionEntity(call, [name, rules]);
  },

  "GET /projects/:id/variables/:key"(call) {
    needs(call, "maintainer");
    const { key } = call.params;
    const value = found(call.project.variables.get(key), "Variable");
    return { variable_type: "env_var", key, value, protected: false, masked: false, environment_scope: "*" };
  },
  "GET /projects/:id/hooks"(call) {
    needs(call, "maintainer");
    return listed(call, call.project.hooks, hookEntity);
  },
  "POST /projects/:id/hooks"(call) {
    const { params, world, project } = call;
    required(params, "url");
    needs(call, "maintainer");
    const events = HOOK_EVENTS.filter((name) => isTrue(params[`${name}_events`] ?? name === "push"));
    return hookEntity(
      call,
      added(project.hooks, { id: world.nextId(), url: params.url, token: params.token, events }),
    );
  },
};

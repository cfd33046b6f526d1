import { accessOf, type Protection } from "../state.ts";
import { type Call, found, paged, Refusal, type Routes, repositoryOf, requireWrite } from "./route.ts";

function protectionAt(call: Call): Protection {
  const { branches, protections } = repositoryOf(call);
  const { branch = "" } = call.parameters;
  found(branches.get(branch));
  return protections.get(branch) ?? {};
}

const isClassic = ({ checks, approvals, upToDate }: Protection) => Boolean(checks || approvals || upToDate);

const checksJson = ({ checks = [] }: Protection) => ({
  contexts: checks,
  checks: checks.map((context) => ({ context, app_id: null })),
});

function requireAdmin(call: Call): void {
  if (accessOf(repositoryOf(call), call.caller.user) === "admin") return;
  throw call.caller.app
    ? new Refusal(403, "Resource not accessible by integration")
    : new Refusal(404, "Not Found");
}

function secretsOf(call: Call, holder: string) {
  if (call.caller.app) throw new Refusal(403, "Resource not accessible by integration");
  requireWrite(call, "secrets");
  const names = repositoryOf(call).secrets.get(holder) ?? [];
  const at = "2026-01-01T00:00:00Z";
  const secrets = names.map((name) => ({ name, created_at: at, updated_at: at }));
  return paged(call, secrets, (page) => ({ total_count: secrets.length, secrets: page }));
}

export const settingRoutes: Routes = {
  "actions/list-repo-secrets": (call) => secretsOf(call, "repository"),
  "actions/list-repo-organization-secrets": (call) => secretsOf(call, "organization"),
  "actions/list-environment-secrets": (call) => secretsOf(call, call.parameters.environment_name ?? ""),

  "actions/get-repo-variable": (call) => {
    requireWrite(call, "actions_variables");
    const name = call.parameters.name?.toUpperCase() ?? "";
    return { json: { name, value: found(repositoryOf(call).variables.get(name)) } };
  },

  // Before `get-branch`, whose branch may hold slashes and so matches this path too.
  "repos/get-branch-protection": (call) => {
    requireAdmin(call);
    const protection = protectionAt(call);
    if (!isClassic(protection)) throw new Refusal(404, "Branch not protected");
    const { approvals, upToDate = false } = protection;
    return {
      json: {
        required_status_checks: { ...checksJson(protection), strict: upToDate },
        required_pull_request_reviews: approvals ? { required_approving_review_count: approvals } : undefined,
        allow_force_pushes: { enabled: false },
      },
    };
  },

  "repos/get-branch": (call) => {
    const protection = protectionAt(call);
    const enabled = isClassic(protection);
    const required_status_checks = {
      ...checksJson(protection),
      enforcement_level: enabled ? "non_admins" : "off",
    };
    const { branches, protections } = repositoryOf(call);
    const name = call.parameters.branch;
    const commit = { sha: branches.get(name).sha };
    return {
      json: {
        name,
        commit,
        protected: protections.has(name),
        protection: { enabled, required_status_checks },
      },
    };
  },

  "repos/get-branch-rules": (call) => {
    const rules = (protectionAt(call).ruleset ?? []).map(({ context, integrationId }) => ({
      type: "required_status_checks",
      parameters: {
        required_status_checks: [{ context, integration_id: integrationId }],
        strict_required_status_checks_policy: false,
      },
    }));
    return paged(call, rules);
  },

  "repos/create-repo-ruleset": (call) => {
    requireAdmin(call);
    const { rulesets, protections } = repositoryOf(call);
    const { name, enforcement, conditions, rules } = call.body;
    if (rulesets.some((other) => other.name === name)) throw new Refusal(422, "Name must be unique");
    rulesets.push({ ...call.body, name });
    const required = rules
      .flatMap((rule) => rule.parameters?.required_status_checks ?? [])
      .map(({ context, integration_id }) => ({ context, integrationId: integration_id }));
    for (const ref of enforcement === "active" ? conditions.ref_name.include : []) {
      const branch = ref.replace(/^refs\/heads\//, "");
      const before = protections.get(branch);
      protections.set(branch, { ...before, ruleset: [...(before?.ruleset ?? []), ...required] });
    }
    return { status: 201, json: { id: call.world.nextId(), name, enforcement } };
  },
};

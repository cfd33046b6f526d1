import { listed, needs, type Routes } from "./route.ts";

/** Settings that only `reeve doctor` reads. */
export const setUpRoutes: Routes = {
  "GET /projects/:id/variables"(call) {
    needs(call, "maintainer");
    const { variables, variableSettings } = call.project;
    return listed(call, [...variables], (_, [key, value]) => ({
      variable_type: "env_var",
      key,
      value,
      protected: false,
      masked: false,
      environment_scope: "*",
      ...variableSettings?.[key],
    }));
  },
  "GET /projects/:id/pipeline_schedules": (call) =>
    listed(call, [...(call.project.schedules ?? []).entries()], (_, [index, schedule]) => ({
      id: index + 1,
      description: "Hourly",
      cron: "17 * * * *",
      ...schedule,
    })),
  "GET /projects/:id/approval_rules"(call) {
    if (!call.project.premium) throw new Error("the Free tier has no approval rules");
    const rules = Object.entries(call.project.premium.approvals ?? {});
    return listed(call, rules, (_, [name, approvals_required]) => ({
      name: "All members",
      rule_type: "any_approver",
      approvals_required,
      protected_branches: [{ name }],
    }));
  },
};

import { z } from "zod";
import { mayBeBranch } from "../names.ts";
import type { Protection } from "../port.ts";
import { DONE, noSuchBranch, notDone } from "../refusals.ts";
import { branchPath, type Client } from "./client.ts";
import type { Call } from "./http.ts";
import { Branch, requiredContexts } from "./protection.ts";
import { refusalIn } from "./replies.ts";
import { listOf } from "./schemas.ts";

const RULES = "branch_protections";
const ADMIN_CURE =
  "Only an admin can change a branch's rule. Use the token of an administrator of the repository.";

const NamedBranch = Branch.extend({ name: z.string() });
type NamedBranch = z.infer<typeof NamedBranch>;
const Rule = z.looseObject({ rule_name: z.string() });

/** No `call` where the rule that would have to change cannot be seen. */
type Step = { changes: string[]; call?: Call };

export function giteaProtection(client: Client): Protection {
  return {
    async plan(name, check) {
      const branch = await readBranch(client, name);
      const { changes, call } = stepFor(branch, check);
      const warnings = changes.length > 0 && !call ? [ADMIN_CURE] : [];
      return { present: await describe(client, branch), changes, warnings };
    },
    async require(name, check) {
      const { changes, call } = stepFor(await readBranch(client, name), check);
      if (changes.length === 0) return DONE;
      if (!call) return notDone(ADMIN_CURE);
      const reply = await client.send(call);
      if (reply.ok) return DONE;
      const cure =
        reply.status === 403 ? ADMIN_CURE : "Require the check by hand, under Settings > Branches.";
      return notDone(`Gitea refused the rule: ${refusalIn(reply)}. ${cure}`);
    },
  };
}

async function readBranch(client: Client, name: string): Promise<NamedBranch> {
  const branch = mayBeBranch(name) ? await client.find(branchPath(name), NamedBranch) : undefined;
  if (branch?.name !== name) throw noSuchBranch(client.slug, name);
  return branch;
}

function stepFor(branch: NamedBranch, check: string): Step {
  // A glob that matches the check does not require it: any other match satisfies the glob.
  if (requiredContexts(branch).includes(check)) return { changes: [] };
  return branch.protected ? extendRule(branch, check) : newRule(branch.name, check);
}

/** Unless told otherwise, a new rule forbids every push. */
function newRule(branch: string, check: string): Step {
  const body = {
    rule_name: branch.replace(/[{}]/g, "\\$&"),
    enable_push: true,
    enable_force_push: true,
    enable_status_check: true,
    status_check_contexts: [check],
  };
  return {
    changes: [
      `A new rule for ${branch} requires the check "${check}" before a merge.`,
      "Pushes stay allowed, and need no check. So do force pushes, except on Forgejo, where any rule forbids them.",
      "Gitea lets nobody delete a protected branch, and only an admin rename it.",
    ],
    call: { method: "POST", path: RULES, body },
  };
}

/** Only one rule applies to a branch, so a second one would replace the first, or do nothing. */
function extendRule(branch: NamedBranch, check: string): Step {
  const rule = branch.effective_branch_protection_name;
  const dormant = branch.enable_status_check
    ? []
    : branch.status_check_contexts.filter((name) => name !== check);
  const changes = [
    `Its rule also requires the check "${check}" before a merge.`,
    /[*?[{]/.test(rule) &&
      `That rule is the pattern ${rule}, so every branch that it governs needs the check too.`,
    dormant.length > 0 &&
      `The rule forgets the checks that it lists but has switched off: ${dormant.join(", ")}.`,
  ].filter((line) => typeof line === "string");
  if (rule === "") return { changes };
  const body = { enable_status_check: true, status_check_contexts: [...requiredContexts(branch), check] };
  return { changes, call: { method: "PATCH", path: `${RULES}/${encodeURIComponent(rule)}`, body } };
}

async function describe(client: Client, branch: NamedBranch): Promise<string[]> {
  if (!branch.protected) return [];
  const name = branch.effective_branch_protection_name;
  const rules = name ? await client.get(RULES, listOf(Rule)) : [];
  const switchedOn = Object.entries(rules.find(({ rule_name }) => rule_name === name) ?? {}).filter(
    ([key, value]) => value === true && key !== "enable_status_check",
  );
  return [
    name ? `Is governed by the rule ${name}.` : "Has a rule, which only an admin can read in full.",
    ...requiredContexts(branch).map((context) => `Requires the check "${context}".`),
    ...(branch.required_approvals > 0 ? [`Approvals needed: ${branch.required_approvals}.`] : []),
    ...switchedOn.map(([key]) => `Has "${key.replaceAll("_", " ")}" on.`),
  ];
}

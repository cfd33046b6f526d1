import { forgeFromEnv } from "../../../adapters/forge/from-env.ts";
import type { Forge, ProtectionPlan } from "../../../adapters/forge/port.ts";
import { EXIT, type ExitCode, type Host } from "../../../app/host.ts";
import { type Paint, painter, printJson, printLines } from "../../../app/output.ts";
import { repositoryAddress } from "../../../app/target.ts";
import { ServiceError } from "../../../domain/errors.ts";
import { VERDICT_CHECK } from "../../../domain/own.ts";

type ProtectOptions = { branch?: string; yes?: boolean; json?: boolean };

const ENDINGS = {
  "already-required": `"${VERDICT_CHECK}" is already required. Nothing was changed.`,
  shown: "Nothing was changed. To make the change, add --yes.",
  required: `"${VERDICT_CHECK}" is now required. Keep Reeve running: a pull request needs its verdict to merge.`,
};

export async function protect(
  host: Host,
  repository: string | undefined,
  options: ProtectOptions,
): Promise<ExitCode> {
  const forge = await forgeFromEnv(await repositoryAddress(host, repository), host.env);
  const { owner, name, defaultBranch } = forge.repository;
  const [slug, branch] = [`${owner}/${name}`, options.branch ?? defaultBranch];
  const plan = withAdvice(await forge.protection.plan(branch, VERDICT_CHECK), forge);
  if (!options.json) printLines(host, planText(`${branch} of ${slug}`, plan, painter(host)));

  let result: keyof typeof ENDINGS = plan.changes.length === 0 ? "already-required" : "shown";
  if (result === "shown" && (options.yes || (!options.json && (await confirm(host))))) {
    const outcome = await forge.protection.require(branch, VERDICT_CHECK);
    if (!outcome.done) throw new ServiceError({ message: outcome.refusal, transient: false });
    result = "required";
  }
  if (options.json) printJson(host, { repository: slug, branch, check: VERDICT_CHECK, ...plan, result });
  else printLines(host, [ENDINGS[result]]);
  return EXIT.clear;
}

function withAdvice(plan: ProtectionPlan, { appId }: Forge): ProtectionPlan {
  if (appId || plan.changes.length === 0) return plan;
  const advice = "Reeve is not an App here, so anyone with write access can set a check of that name.";
  return { ...plan, warnings: [...plan.warnings, advice] };
}

function planText(place: string, { present, changes, warnings }: ProtectionPlan, paint: Paint): string[] {
  const section = (heading: string, lines: string[]) =>
    lines.length > 0 ? [paint(heading, "bold"), ...lines.map((line) => `  ${paint(line)}`), ""] : [];
  return [
    ...section(`${place}, now`, present.length > 0 ? present : ["Has no protection."]),
    ...section("What changes", changes),
    ...section("Take note", warnings),
  ];
}

/** Piped input is no person's answer. A terminal hands over one line at a time. */
async function confirm(host: Host): Promise<boolean> {
  const input = host.stdin();
  if (!input.isTTY || !host.stdout.isTTY) return false;
  host.stderr.write("Make this change? [y/N] ");
  for await (const line of input) return /^y(es)?$/i.test(Buffer.from(line).toString().trim());
  return false;
}

import type { LineHit, Rule } from "../rule.ts";
import { introduced, quoted } from "../sides.ts";
import { eachWorkflow } from "./each-workflow.ts";
import { isOutOfView, isWorkflow, type Setting } from "./settings.ts";

const SCOPE =
  /^(actions|attestations|checks|contents|deployments|discussions|id-token|issues|models|packages|pages|pull-requests|repository-projects|security-events|statuses)$/;
const ALL = "write-all";
/** Stands for the workflow's own block among those of its jobs. */
const TOP = "";

/** A scope with write access. */
type Grant = { key: string; line: number };

export const workflowPermissions: Rule = (input) =>
  eachWorkflow(input, isWorkflow, ({ before, after, whole }) =>
    whole ? compareJobs(before, after) : compareHunks(before, after),
  );

function widened({ key, line }: Grant): LineHit {
  const what = key === ALL ? "every scope" : quoted(key);
  const message = `The workflow's token gains write access to ${what}. Keep it at read, or ask a maintainer to approve the wider permission.`;
  return { line, message };
}

function unlimited(line: number): LineHit {
  const message =
    "A `permissions` block is removed, so the token falls back to a default that may allow writes. Put the block back.";
  return { line, message };
}

function grantsIn(block: Setting[]): Grant[] {
  return block.flatMap(({ path, value, line }) => {
    if (value === ALL) return [{ key: ALL, line }];
    return value === "write" ? [{ key: path.at(-1) ?? "", line }] : [];
  });
}

const allows = (block: Setting[] | undefined, scope: string) =>
  grantsIn(block ?? []).some(({ key }) => key === scope || key === ALL);

/** The block in force for the workflow and for each job. Undefined means the repository's default. */
function blocksInForce(settings: Setting[]): Map<string, { block: Setting[] | undefined; line: number }> {
  const top = settings.filter(({ path }) => path[0] === "permissions");
  const inherited = top.length > 0 ? top : undefined;
  const holders = new Map([[TOP, { block: inherited, line: 1 }]]);
  for (const setting of settings) {
    const [section, job, key] = setting.path;
    if (section !== "jobs" || !job) continue;
    const holder = holders.get(job) ?? { block: inherited, line: setting.line };
    holders.set(job, holder);
    if (key !== "permissions") continue;
    if (holder.block === inherited) holder.block = [];
    holder.block?.push(setting);
  }
  return holders;
}

function compareJobs(before: Setting[], after: Setting[]): LineHit[] {
  const [was, is] = [blocksInForce(before), blocksInForce(after)];
  const formerJobs = [...was].filter(([name]) => name !== TOP);
  // A job under a new name may be one of these, renamed.
  const vanished = formerJobs.filter(([name]) => !is.has(name)).flatMap(([, { block }]) => block ?? []);
  const everyJobHad = (scope: string) =>
    formerJobs.length > 0 && formerJobs.every(([, { block }]) => allows(block, scope));
  const hadAlready = (name: string, scope: string) =>
    allows((was.get(name) ?? was.get(TOP))?.block, scope) ||
    (name === TOP ? everyJobHad(scope) : !was.has(name) && allows(vanished, scope));

  return [...is].flatMap(([name, { block, line }]) => {
    if (block) {
      return grantsIn(block)
        .filter(({ key }) => !hadAlready(name, key))
        .map(widened);
    }
    const former = (was.get(name) ?? was.get(TOP))?.block;
    const governsNoJob = name === TOP && is.size > 1;
    return former && !allows(former, ALL) && !governsNoJob ? [unlimited(line)] : [];
  });
}

/** Which job a block belongs to is out of view, so only the totals can be compared. */
function compareHunks(before: Setting[], after: Setting[]): LineHit[] {
  const [was, is] = [before.filter(isPermission), after.filter(isPermission)];
  const isNarrowedFromAll = introduced(grantsIn(is), grantsIn(was)).some(({ key }) => key === ALL);
  if (isNarrowedFromAll) return [];
  const gained = introduced(grantsIn(was), grantsIn(is)).map(widened);
  const headed = was.find(({ path }) => path.includes("permissions"));
  const jobsIn = (settings: Setting[]) => settings.filter(({ path }) => path.at(-1) === "runs-on").length;
  const isRemoved = blocksIn(is) < blocksIn(was) && jobsIn(after) >= jobsIn(before);
  return headed && isRemoved ? [...gained, unlimited(headed.line)] : gained;
}

function isPermission({ path, value }: Setting): boolean {
  if (path.includes("with") || path.includes("env")) return false;
  if (path.slice(-2).includes("permissions")) return true;
  return isOutOfView(path.at(-2)) && SCOPE.test(path.at(-1) ?? "") && /^(read|write|none)$/.test(value);
}

function blocksIn(permissions: Setting[]): number {
  const headed = permissions.filter(({ path }) => path.includes("permissions"));
  return new Set(headed.map(({ path }) => path.slice(0, path.indexOf("permissions")).join("\n"))).size;
}

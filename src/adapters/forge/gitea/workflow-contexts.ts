// Which status contexts a workflow file can post. Actions calls them `WORKFLOW / JOB (EVENT)`.
import { parseDocument } from "yaml";
import { z } from "zod";
import { groupBy } from "../../../text/group-by.ts";
import { screenYaml } from "../../../text/yaml.ts";
import { namesOf } from "./job-names.ts";

const Name = z.string().catch("");
const Events = z.union([
  z.string().transform((event) => [event]),
  z.array(z.string()),
  z.record(z.string(), z.unknown()).transform(Object.keys),
]);
const Job = z.object({
  name: Name,
  uses: Name,
  strategy: z.object({ matrix: z.unknown().optional() }).catch({}),
});
const Workflow = z.object({ name: Name, on: Events.catch([]), jobs: z.record(z.string(), Job).catch({}) });

/** Gitea's own triggers, which post as `pull_request`. */
const PULL_TRIGGER = /^pull_request_(sync|assign|label|review_request|milestone)$/;

/** How many of a file's jobs can post a context. */
export type JobsPosting = (context: string) => number;

/** What cannot be told from the text counts as one job. Filters on branches and paths are not applied. */
export function contextsOf(text: string | undefined): JobsPosting {
  const parsed = text === undefined ? undefined : parse(text);
  if (!parsed) return () => 1;
  const workflow = Workflow.safeParse(parsed.value).data;
  if (!workflow) return () => Number(!parsed.isValid);
  // Before Gitea 1.27 a workflow with no name is not called after its file, so all such have one name.
  const start = `${workflow.name} / `.trimStart();
  // The server's parser takes some YAML that this one does not.
  if (!parsed.isValid) return (context) => Number(context.startsWith(start));
  const ends = workflow.on.map((event) => ` (${event.replace(PULL_TRIGGER, "pull_request")})`);
  const jobs = Object.entries(workflow.jobs);
  const names = jobs.flatMap(([id, { name, strategy }]) => namesOf(name || id, strategy.matrix));
  const repeated = [...groupBy(names, (name) => name)].filter(([, all]) => all.length > 1);
  return (context) => {
    const end = context.startsWith(start) && ends.find((one) => context.endsWith(one));
    if (!end) return 0;
    const shown = context.slice(start.length, -end.length);
    const [, alike] = repeated.find(([name]) => mayShowAs(shown, name)) ?? [];
    return alike?.length ?? Number(jobs.some(([id, job]) => mayBeCalled(shown, id, job)));
  };
}

function mayBeCalled(shown: string, id: string, { name, uses, strategy }: z.infer<typeof Job>): boolean {
  // The jobs of a called workflow are named in another file.
  if (uses) return true;
  const own = name || id;
  return mayShowAs(shown, own) || (strategy.matrix !== undefined && shown.startsWith(`${own} (`));
}

function mayShowAs(shown: string, name: string): boolean {
  const expression = name.indexOf("${{");
  return expression < 0 ? shown === name : shown.startsWith(name.slice(0, expression));
}

/** Undefined past the limits on YAML. Numbers stay as they are written, as they do on the server. */
function parse(text: string): { value: unknown; isValid: boolean } | undefined {
  try {
    screenYaml(text, (problem) => {
      throw new Error(problem);
    });
    const document = parseDocument(text, {
      schema: "failsafe",
      customTags: ["null"],
      merge: true,
      uniqueKeys: false,
      logLevel: "error",
    });
    return { value: document.toJS(), isValid: document.errors.length === 0 };
  } catch {
    return undefined;
  }
}

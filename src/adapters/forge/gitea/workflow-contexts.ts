// Which status contexts a workflow file can post. Actions calls them `WORKFLOW / JOB (EVENT)`.
import { parseDocument } from "yaml";
import { z } from "zod";
import { screenYaml } from "../../../text/yaml.ts";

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

export type MayPost = (context: string) => boolean;

/** What cannot be told from the text counts as possible. Filters on branches and paths are not applied. */
export function contextsOf(text: string | undefined): MayPost {
  const parsed = text === undefined ? undefined : parse(text);
  if (!parsed) return () => true;
  const workflow = Workflow.safeParse(parsed.value).data;
  if (!workflow) return () => !parsed.isValid;
  // Before Gitea 1.27 a workflow with no name is not called after its file, so all such have one name.
  const start = `${workflow.name} / `.trimStart();
  // The server's parser takes some YAML that this one does not.
  if (!parsed.isValid) return (context) => context.startsWith(start);
  const ends = workflow.on.map((event) => ` (${event.replace(PULL_TRIGGER, "pull_request")})`);
  const jobs = Object.entries(workflow.jobs);
  return (context) => {
    const end = context.startsWith(start) && ends.find((one) => context.endsWith(one));
    return !!end && jobs.some(([id, job]) => mayBeCalled(context.slice(start.length, -end.length), id, job));
  };
}

function mayBeCalled(shown: string, id: string, { name, uses, strategy }: z.infer<typeof Job>): boolean {
  // The jobs of a called workflow are named in another file.
  if (uses) return true;
  const own = name || id;
  const expression = own.indexOf("${{");
  if (expression >= 0) return shown.startsWith(own.slice(0, expression));
  return shown === own || (strategy.matrix !== undefined && shown.startsWith(`${own} (`));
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

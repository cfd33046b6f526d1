import { z } from "zod";
import type { Annotation, CheckReport, Checks } from "../port.ts";
import type { Client } from "./client.ts";
import { onStatus } from "./failure.ts";

const MOST_ANNOTATIONS = 50;
const LONGEST_TITLE = 255;
/** In characters of up to four bytes, of which GitHub takes 64 KB. */
const LONGEST_MESSAGE = 16_000;

const Shown = z.object({ path: z.string(), start_line: z.number(), message: z.string().nullable() });

const keyOf = ({ path, start_line, message }: z.infer<typeof Shown>) =>
  JSON.stringify([path, start_line, message?.trim()]);

const RUNS = "/repos/{owner}/{repo}/check-runs";
const LONGEST_DETAILS_BYTES = 65_000;

const Run = z.object({
  id: z.number(),
  status: z.string(),
  conclusion: z.string().nullable(),
  output: z.object({ annotations_count: z.number() }),
});

const PROGRESS = {
  pending: { status: "in_progress" },
  success: { status: "completed", conclusion: "success" },
  failure: { status: "completed", conclusion: "failure" },
  "action-required": { status: "completed", conclusion: "action_required" },
};

export function createChecks(client: Client, appId: string | undefined): Checks {
  return {
    publish: (commit, report) =>
      appId === undefined ? publishStatus(client, commit, report) : publishRun(client, appId, commit, report),
  };
}

async function publishStatus(client: Client, commit: string, report: CheckReport): Promise<void> {
  await client.write("POST /repos/{owner}/{repo}/statuses/{sha}", {
    sha: commit,
    context: report.name,
    state: report.state === "action-required" ? "failure" : report.state,
    // GitHub refuses four-byte characters here, and a refusal would leave the last status standing.
    description: report.summary.replace(/[\u{10000}-\u{10ffff}]/gu, "?"),
    ...(report.url && { target_url: report.url }),
  });
}

async function publishRun(client: Client, appId: string, commit: string, report: CheckReport): Promise<void> {
  const own = { ref: commit, check_name: report.name, app_id: appId, filter: "all" };
  const earlier = await client.list("/repos/{owner}/{repo}/commits/{ref}/check-runs", own, Run, "check_runs");
  const update = (id: number, fields: object) =>
    client.write(`PATCH ${RUNS}/{check_run_id}`, { check_run_id: id, ...fields });

  // A finished run cannot be made pending again, and GitHub ranks runs by when they finished.
  if (report.state === "pending") {
    for (const { id } of earlier.filter(({ conclusion }) => conclusion === "success")) {
      await update(id, { conclusion: "cancelled", output: { title: "Withdrawn", summary: report.summary } });
    }
  }
  const newest = earlier.toSorted((one, other) => one.id - other.id).at(-1);
  const unfinished = newest?.status === "completed" ? undefined : newest;
  const send = (extra: object) => {
    const fields = {
      ...PROGRESS[report.state],
      ...(report.url && { details_url: report.url }),
      output: { title: report.summary, summary: clipped(report.details) || report.summary, ...extra },
    };
    return unfinished
      ? update(unfinished.id, fields)
      : client.write(`POST ${RUNS}`, { name: report.name, head_sha: commit, ...fields });
  };
  const annotations = await annotationsToSend(client, report.annotations ?? [], unfinished);
  if (annotations.length === 0) await send({});
  else await send({ annotations }).catch(onStatus([422], () => send({})));
}

function clipped(text: string): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(LONGEST_DETAILS_BYTES)).read);
}

/** In GitHub's form. An update appends, so those that the run already shows are left out. */
async function annotationsToSend(client: Client, wanted: Annotation[], run: z.infer<typeof Run> | undefined) {
  const annotations = wanted.filter(isWellFormed).slice(0, MOST_ANNOTATIONS).map(fieldsOf);
  if (annotations.length === 0 || !run?.output.annotations_count) return annotations;
  const route = "/repos/{owner}/{repo}/check-runs/{check_run_id}/annotations";
  const shown = new Set((await client.list(route, { check_run_id: run.id }, Shown)).map(keyOf));
  return annotations.filter((annotation) => !shown.has(keyOf(annotation)));
}

function isWellFormed({ path, line, endLine, message }: Annotation): boolean {
  return path !== "" && message.trim() !== "" && line >= 1 && endLine >= line;
}

function fieldsOf({ path, line, endLine, level, title, message }: Annotation) {
  return {
    path,
    start_line: line,
    end_line: endLine,
    annotation_level: level,
    title: firstCharacters(title, LONGEST_TITLE),
    message: firstCharacters(message, LONGEST_MESSAGE),
  };
}

function firstCharacters(text: string, count: number): string {
  return Array.from(text.slice(0, count * 2))
    .slice(0, count)
    .join("");
}

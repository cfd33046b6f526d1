import { z } from "zod";
import { parseJson } from "../../network/json.ts";
import type { ModelRequest } from "../port.ts";
import { asOnePrompt } from "../transcript.ts";
import type { Agent, Fault, Outcome, Output, Session } from "./agent.ts";
import { offeringLookups, readReply } from "./lookups.ts";

const KEY = "CODEX_API_KEY";

const ISOLATION = ["--sandbox=read-only", "--ignore-user-config", "--ignore-rules", "--ephemeral"];

const SETTINGS = {
  approval_policy: "never",
  project_doc_max_bytes: 0,
  web_search: "disabled",
  check_for_update_on_startup: false,
  "agents.enabled": false,
  "analytics.enabled": false,
  "feedback.enabled": false,
  "skills.include_instructions": false,
  "shell_environment_policy.inherit": "none",
};

/** Its read-only sandbox may read the whole disk, so everything that opens a file is off. */
const FEATURES_OFF = [
  ...["shell_tool", "unified_exec", "shell_snapshot", "code_mode_host", "view_image", "image_generation"],
  ...["browser_use", "computer_use", "hooks", "plugins", "apps", "multi_agent", "goals", "sleep_tool"],
  ...["tool_suggest", "workspace_dependencies", "daemon_auto_start", "unbounded_connection_retries"],
];

/**
 * These tools come with a model's entry in the catalogue, and no flag removes them. Even in the sandbox,
 * the patch tool's errors tell whether any file on the disk holds a given line.
 */
const NO_TOOLS = {
  apply_patch_tool_type: null,
  tool_mode: null,
  multi_agent_version: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
};

const Catalogue = z.object({ models: z.array(z.looseObject({})) });

const Event = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("item.completed"),
    item: z.object({ type: z.literal("agent_message"), text: z.string() }),
  }),
  z.object({
    type: z.literal("turn.completed"),
    usage: z.object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      cached_input_tokens: z.number().default(0),
    }),
  }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

export const codex: Agent = {
  id: "codex",
  program: "codex",
  npmPackage: "@openai/codex",
  vendor: "openai",
  howToLogIn: `Run \`codex login\`, or set ${KEY}`,
  settingVariables: ["CODEX_HOME"],
  keyVariables: [KEY],
  ask,
};

async function ask(request: ModelRequest, session: Session): Promise<Outcome> {
  // With no login it would send the prompt all the same.
  if (!session.baseUrl && !session.hasKey && (await session.run(["login", "status"])).code !== 0) {
    return { fault: { said: "Not logged in" } };
  }
  const listed = await session.run(["debug", "models", "--bundled"]);
  const models = Catalogue.safeParse(parseJson(listed.stdout)).data?.models;
  if (!models) return { fault: { said: listed.stderr || "it listed no models", kind: "rejected" } };

  const catalogue = { models: models.map((model) => ({ ...model, ...NO_TOOLS })) };
  const { system, schema } = offeringLookups(request);
  const settings = {
    ...SETTINGS,
    ...endpointOf(session),
    ...(session.model && { model: session.model }),
    ...(session.effort && { model_reasoning_effort: session.effort }),
    model_catalog_json: await session.save("models.json", JSON.stringify(catalogue)),
    model_instructions_file: await session.save("system.md", system),
  };
  const args = [
    ...["exec", "--json", "--skip-git-repo-check", ...ISOLATION],
    `--output-schema=${await session.save("schema.json", JSON.stringify(schema))}`,
    ...Object.entries(settings).map(([key, value]) => `--config=${key}=${JSON.stringify(value)}`),
    ...FEATURES_OFF.map((feature) => `--disable=${feature}`),
    "-",
  ];
  return outcomeOf(await session.run(args, { stdin: asOnePrompt(request.turns) }));
}

function endpointOf({ baseUrl, hasKey }: Session) {
  if (!baseUrl) return {};
  const provider = {
    name: "reeve",
    base_url: baseUrl,
    wire_api: "responses",
    request_max_retries: 1,
    stream_max_retries: 0,
    ...(hasKey && { env_key: KEY }),
  };
  const entries = Object.entries(provider).map(([key, value]) => [`model_providers.reeve.${key}`, value]);
  return { model_provider: "reeve", ...Object.fromEntries(entries) };
}

function outcomeOf({ code, stdout, stderr }: Output): Outcome {
  const events = stdout.split("\n").flatMap((line) => Event.safeParse(parseJson(line)).data ?? []);
  // A message may be printed whole though its turn then fails.
  const failed = events.find((event) => event.type === "turn.failed");
  if (failed) return { fault: faultOf(failed.error.message) };
  const usage = events.findLast((event) => event.type === "turn.completed")?.usage;
  if (code !== 0 || !usage) return { fault: { said: stderr || "it printed no result", kind: "rejected" } };

  const text = events.findLast((event) => event.type === "item.completed")?.item.text ?? "";
  const { input_tokens: input, output_tokens: output, cached_input_tokens: cacheRead } = usage;
  return { tokens: { input, output, cacheRead }, ...readReply(text) };
}

function faultOf(said: string): Fault {
  if (/reason: max_output_tokens/.test(said)) return { said, kind: "cut-off" };
  if (/content_filter|flagged/.test(said)) return { said, kind: "refused" };
  // The body of a 400 is passed on with no status.
  const status = /invalid_request_error/.test(said) ? "400" : undefined;
  return { said, status: Number(/\bstatus:? (\d{3})\b/.exec(said)?.[1] ?? status) || undefined };
}

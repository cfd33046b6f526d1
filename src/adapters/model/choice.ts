import { badSetting } from "../../domain/env.ts";
import type { Agent } from "./agents/agent.ts";
import { claudeCode } from "./agents/claude-code.ts";
import { codex } from "./agents/codex.ts";
import { CLOUDS } from "./clouds.ts";
import { PROVIDERS, type Provider } from "./providers.ts";

/** A model's name, taken apart. `name` is how Reeve spells it, and `id` is the provider's or the agent's. */
export type Choice = { name: string; id: string } & (
  | { provider: Provider; model: string }
  | { agent: Agent; model: string | undefined }
);

const APIS = [...PROVIDERS, ...CLOUDS];
const AGENTS = [claudeCode, codex];

// A name goes into a URL's path or among a program's arguments, and may come from a repository.
const MODEL_NAME = /^[\w@/][\w.:@+=/[\]-]*$/;

/** `place` is where the name was written. */
export function parseChoice(value: string, place: string): Choice {
  const [first = "", ...rest] = value.split("/");
  const id = first.toLowerCase();
  const agent = AGENTS.find((known) => known.id === id);
  if (agent && rest.length === 0) return { name: id, id, agent, model: undefined };

  const provider = APIS.find((known) => known.id === id);
  const maker = provider ? { provider } : agent && { agent };
  if (!maker) {
    const ids = [...APIS, ...AGENTS].map((known) => known.id).join(", ");
    throw badSetting(place, "names no known provider", `Write provider/name, with one of: ${ids}.`);
  }
  const model = rest.length === 0 ? provider?.service?.defaultModel : rest.join("/");
  if (!model || !MODEL_NAME.test(model) || rest.includes("..")) {
    throw badSetting(place, "has no valid model name", `Write ${id}/NAME, with no spaces.`);
  }
  return { name: `${id}/${model}`, id, model, ...maker };
}

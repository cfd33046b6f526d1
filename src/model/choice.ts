import { PROVIDERS, type Provider } from "./providers.ts";
import { wrong } from "./settings.ts";

/** A model's name, taken apart. `name` is how Reeve spells it. */
export type Choice = { name: string; provider: Provider; model: string };

// A name goes into a URL's path or among a program's arguments, and may come from a repository.
const MODEL_NAME = /^[\w@/][\w.:@+=/[\]-]*$/;

/** `place` is where the name was written. */
export function parseChoice(value: string, place: string): Choice {
  const [id = "", ...rest] = value.split("/");
  const provider = PROVIDERS.find((known) => known.id === id.toLowerCase());
  if (!provider) {
    const ids = PROVIDERS.map((known) => known.id).join(", ");
    throw wrong(place, "names no known provider", `Write provider/name, with one of: ${ids}.`);
  }
  const model = rest.length === 0 ? provider.service?.defaultModel : rest.join("/");
  if (!model || !MODEL_NAME.test(model) || rest.includes("..")) {
    throw wrong(place, "has no valid model name", `Write ${provider.id}/NAME, with no spaces.`);
  }
  return { name: `${provider.id}/${model}`, provider, model };
}

import type { Enclosure } from "./sandbox.ts";

export const FOLDER = "{folder}";

/** What a container's client needs to find its engine. */
const PASSED_ON = ["PATH", "HOME", "XDG_RUNTIME_DIR", "DOCKER_HOST", "DOCKER_CONTEXT", "CONTAINER_HOST"];

/** The operator's own command. Whether it isolates anything is beyond what Reeve can check. */
export function container(
  program: string,
  words: string[],
  env: Record<string, string | undefined>,
): Enclosure {
  return {
    name: "a container",
    around: async ({ copy }) => ({
      program,
      args: words.map((word) => word.split(FOLDER).join(copy)),
      env: Object.fromEntries(PASSED_ON.map((name) => [name, env[name]])),
    }),
  };
}

/** Splits at spaces outside quotes, and expands nothing. Undefined if a quote is left open. */
export function wordsOf(command: string): string[] | undefined {
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(command.replace(quoted, ""))) return undefined;
  const words = command.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  return words.map((word) => word.replace(quoted, "$1$2"));
}

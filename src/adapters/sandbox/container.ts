import { basename } from "node:path";
import type { Env } from "../../domain/env.ts";
import type { Enclosure } from "./sandbox.ts";

export const FOLDER = "{folder}";

/** What a container's client needs to find its engine. */
const PASSED_ON = ["PATH", "HOME", "XDG_RUNTIME_DIR", "DOCKER_HOST", "DOCKER_CONTEXT", "CONTAINER_HOST"];

/** Docker copies its client's proxies, with their logins, into a container whose command does not set these. */
const NO_PROXIES = ["HTTP", "HTTPS", "FTP", "ALL"]
  .flatMap((scheme) => [`${scheme}_PROXY`, `${scheme.toLowerCase()}_proxy`])
  .map((name) => `--env=${name}=`);

/** The operator's own command. Whether it isolates anything is beyond what Reeve can check. */
export function container(program: string, words: string[], env: Env): Enclosure {
  const options = basename(program) === "docker" ? words.indexOf("run") + 1 : 0;
  const all = options > 0 ? [...words.slice(0, options), ...NO_PROXIES, ...words.slice(options)] : words;
  return {
    name: "a container",
    around: async ({ copy }) => ({
      program,
      args: all.map((word) => word.split(FOLDER).join(copy)),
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

import { readJson } from "../setup.mjs";

/** Only the server, the MCP server and `reeve init` load these. */
const NEVER = /^(@clack\/|@hono\/|@modelcontextprotocol\/|(hono|pg-boss|pino|prom-client)$)/;

/** A policy can pick a cloud only if the operator has named one of its models. */
const usesCloud = (provider) => (env) =>
  [env.REEVE_MODEL, env.REEVE_ISSUE_MODEL, env.REEVE_FALLBACK_MODEL].some((model) =>
    model?.toLowerCase().includes(provider),
  );

const ONLY_IF = [
  [/^(@ai-sdk\/amazon-bedrock$|@aws-sdk\/|@smithy\/)/, usesCloud("bedrock")],
  [/^@ai-sdk\/google-vertex$/, usesCloud("vertex")],
  [/^(@ai-sdk\/azure$|@azure\/)/, usesCloud("azure")],
  [/^(kysely|libsql|pg)$/, (env) => (env.REEVE_STORE || "git-ref") !== "git-ref"],
];

/** What a run of the Action with this environment can load, as package.json's `dependencies`. */
export function packagesFor(env) {
  const { dependencies, devDependencies } = readJson("package.json");
  const unused = [NEVER, ...ONLY_IF.filter(([, isUsed]) => !isUsed(env)).map(([names]) => names)];
  const used = Object.entries(dependencies).filter(([name]) => !unused.some((names) => names.test(name)));
  return { ...Object.fromEntries(used), tsx: devDependencies.tsx };
}

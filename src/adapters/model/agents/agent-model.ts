import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Env } from "../../../domain/env.ts";
import { messageOf } from "../../../domain/errors.ts";
import { NO_USAGE, type Usage } from "../../../domain/review.ts";
import { inScratchFolder } from "../../../domain/scratch-folder.ts";
import { proxyVariables } from "../../network/proxy.ts";
import type { Effort } from "../effort.ts";
import { timedOut } from "../failures.ts";
import type { FailedCall, Model, ModelReply, ModelRequest, Price } from "../port.ts";
import { costOf } from "../prices.ts";
import type { Agent, Outcome, Session } from "./agent.ts";
import { failureOfFault } from "./faults.ts";
import { runProgram, TooMuchOutput } from "./program.ts";

type Settings = {
  agent: Agent;
  name: string;
  model: string | undefined;
  effort: Effort | undefined;
  /** With neither of these, the program uses its own login. */
  baseUrl: string | undefined;
  apiKey: string | undefined;
  /** Reeve's own environment, of which the program sees little. */
  env: Env;
  timeoutSeconds: number;
  price: Price;
  /** The operator's price outweighs what the program says that a call cost. */
  isPriceStated: boolean;
};

/** What any program needs to start, find its login and reach the network. */
const PASSED_ON = [
  ...["PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TZ", "TMPDIR", "XDG_CONFIG_HOME"],
  ...["SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS"],
];

/** An agent's command line as a `Model`. Each call runs it afresh, in a scratch folder. */
export function agentModel(settings: Settings): Model {
  const { agent, name, price, isPriceStated } = settings;
  const env = environmentOf(settings);
  const keys = agent.keyVariables.flatMap((variable) => env[variable] ?? []);

  function usageOf({ tokens = {}, costUsd }: Outcome): Usage {
    // A program that does not know the price may say 0.
    const isBelieved = !isPriceStated && !(costUsd === 0 && tokens.input);
    const cost = (isBelieved ? costUsd : undefined) ?? costOf(price, tokens);
    return { calls: 1, inputTokens: tokens.input ?? 0, outputTokens: tokens.output ?? 0, costUsd: cost };
  }

  async function ask(asked: ModelRequest): Promise<ModelReply> {
    // The program would measure the limit by its own prices.
    const request = isPriceStated ? { ...asked, maxDollars: undefined } : asked;
    const signal = AbortSignal.timeout(Math.ceil(settings.timeoutSeconds * 1000));
    try {
      const outcome = await inScratchFolder("agent", async (folder) =>
        agent.ask(request, await sessionIn(folder, { ...settings, env }, signal)),
      );
      const usage = usageOf(outcome);
      if ("text" in outcome)
        return { usage, text: outcome.text, isProse: outcome.isProse, toolUse: outcome.toolUse };
      const failure = failureOfFault(outcome.fault, agent, keys);
      const isUnserved = ["rejected", "rate-limited", "unavailable"].includes(failure.kind);
      if (usage.inputTokens > 0) return { usage, failure };
      return { usage, failure, billed: isUnserved ? "nothing" : "unknown" };
    } catch (error) {
      if (error !== signal.reason) return { usage: NO_USAGE, ...brokenRun(error, agent) };
      const usage = { ...NO_USAGE, calls: 1, costUsd: null };
      return { usage, failure: timedOut(settings.timeoutSeconds), billed: "unknown" };
    }
  }
  return { name, price, looksUpAlone: agent.looksUpAlone, ask };
}

function environmentOf({ agent, env, apiKey, baseUrl }: Settings): Env {
  const ownLogin = apiKey ? [] : [...agent.keyVariables, agent.addressVariable ?? []].flat();
  const names = [...PASSED_ON, ...agent.settingVariables, ...ownLogin].filter((name) => env[name]);
  return {
    ...Object.fromEntries(names.map((name) => [name, env[name]])),
    ...proxyVariables(env, baseUrl ?? env[agent.addressVariable ?? ""]),
    ...(apiKey && { [agent.keyVariables[0]]: apiKey }),
  };
}

async function sessionIn(folder: string, settings: Settings, signal: AbortSignal): Promise<Session> {
  const { agent, model, effort, baseUrl, env } = settings;
  const tree = join(folder, "repository");
  await mkdir(tree);
  return {
    model,
    effort,
    baseUrl,
    hasKey: agent.keyVariables.some((variable) => env[variable]),
    tree,
    async save(name, content) {
      await writeFile(join(folder, name), content);
      return join(folder, name);
    },
    run: (args, more) =>
      runProgram(agent.program, args, {
        cwd: tree,
        env: { ...env, ...more?.env },
        stdin: more?.stdin ?? "",
        signal,
      }),
  };
}

function brokenRun(error: unknown, { id, program, npmPackage }: Agent): FailedCall {
  if (error instanceof TooMuchOutput) {
    const message = `${id} printed more than any answer needs, and was stopped.`;
    return { failure: { kind: "malformed", message, transient: false }, billed: "unknown" };
  }
  if (error instanceof Error && "syscall" in error && error.syscall === `spawn ${program}`) {
    const message = `${id} could not be started (${error.message}). Put \`${program}\` on PATH: npm install -g ${npmPackage}`;
    return { failure: { kind: "rejected", message, transient: false }, billed: "nothing" };
  }
  const message = `The files for ${id} could not be prepared: ${messageOf(error)}`;
  return { failure: { kind: "unavailable", message, transient: true }, billed: "nothing" };
}

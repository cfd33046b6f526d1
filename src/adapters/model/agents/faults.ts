import type { ModelFailure } from "../../../domain/review.ts";
import { OUT_OF_CREDIT, quoted, TOO_LONG } from "../failures.ts";
import type { Agent, Fault } from "./agent.ts";

const NO_LOGIN = /not logged in|\/login|(log|sign) in again/i;
const LIMIT = /(rate|usage).limit|hit your \w* ?limit/i;
const NO_QUOTA = /quota exceeded/i;
const TRANSIENT: ModelFailure["kind"][] = ["rate-limited", "unavailable", "timeout"];

const HEADLINES: Partial<Record<ModelFailure["kind"], string>> = {
  "rate-limited": "reached its rate limit",
  unavailable: "got no answer from its model",
  refused: "was refused an answer by its model",
  "cut-off": "had its answer cut off",
  budget: "spent the share of the dollar cap that one call may have",
  malformed: "gave no answer that fits the schema",
};

const CURES: Partial<Record<ModelFailure["kind"], string>> = {
  rejected: " Check the model's name, the account, and the program's version.",
  budget: " Raise the smallest dollar cap in the policy's `budget`.",
};

/** `keys` are kept out of the message. */
export function failureOfFault(fault: Fault, agent: Agent, keys: string[]): ModelFailure {
  const cause = `(${quoted(fault.said, keys)})`;
  if (!fault.kind && (fault.status === 401 || fault.status === 403 || NO_LOGIN.test(fault.said))) {
    const message = `${agent.id} has no login that works ${cause}. ${agent.howToLogIn}.`;
    return { kind: "rejected", message, transient: false };
  }
  const kind = fault.kind ?? kindOf(fault);
  const message = `${agent.id} ${HEADLINES[kind] ?? "failed"} ${cause}.${CURES[kind] ?? ""}`;
  return { kind, message, transient: TRANSIENT.includes(kind) };
}

function kindOf({ said, status }: Fault): ModelFailure["kind"] {
  if (OUT_OF_CREDIT.test(said) || NO_QUOTA.test(said)) return "rejected";
  if (status === 429 || LIMIT.test(said)) return "rate-limited";
  const isRequestAtFault = status === undefined ? TOO_LONG.test(said) : status < 500 && status !== 408;
  return isRequestAtFault ? "rejected" : "unavailable";
}

import type { Label } from "../adapters/forge/port.ts";
import { hasLabel } from "../domain/labels.ts";
import type { Policy } from "../policy/schema.ts";
import type { Effect } from "./effects.ts";
import type { IssueFacts } from "./observe.ts";

type Role = keyof Policy["issues"]["labels"];
export type State = Exclude<Role, "handOver">;

const STATES: State[] = ["processing", "awaitingResponse", "completed"];
const LOOKS: Record<Role, Omit<Label, "name">> = {
  processing: { color: "fbca04", description: "Reeve is writing a reply" },
  awaitingResponse: { color: "1d76db", description: "Waiting for the issue's creator" },
  completed: { color: "0e8a16", description: "The conversation with Reeve has ended" },
  handOver: { color: "d93f0b", description: "Reeve has left this to a maintainer" },
};

export function isIn({ snapshot, policy }: IssueFacts, role: Role): boolean {
  return hasLabel(snapshot.issue.labels, policy.issues.labels[role]);
}

export function addLabel(facts: IssueFacts, role: Role, reason: string): Effect[] {
  const label = { name: facts.policy.issues.labels[role], ...LOOKS[role] };
  return isIn(facts, role) ? [] : [{ kind: "add-labels", labels: [label], reason }];
}

/** The old label comes off first, so that an issue is never in two states. Undefined takes them all off. */
export function moveTo(facts: IssueFacts, state: State | undefined, reason: string): Effect[] {
  const others = STATES.filter((other) => other !== state && isIn(facts, other));
  return [
    ...others.map(
      (other): Effect => ({ kind: "remove-label", name: facts.policy.issues.labels[other], reason }),
    ),
    ...(state ? addLabel(facts, state, reason) : []),
  ];
}

import type { Label } from "../adapters/forge/port.ts";
import type { Tier } from "../domain/trust.ts";

const LOOKS: Record<Tier, Omit<Label, "name">> = {
  veteran: { color: "2ea44f", description: "The author has a long record of merged work" },
  established: { color: "0969da", description: "The author has a record of merged work" },
  neutral: { color: "e3b341", description: "The author is new, or has a mixed record" },
  probation: { color: "d93f0b", description: "The author's recent work was turned down" },
  untrusted: { color: "cb2431", description: "The author's work waits for a maintainer" },
};

export function tierLabel(tier: Tier): Label {
  return { name: `trust:${tier}`, ...LOOKS[tier] };
}

import type { NewReview } from "../../../adapters/forge/port.ts";
import type { ConfigOption } from "../../../app/config.ts";
import type { RepoOption } from "../../../app/target.ts";

type Format = "text" | "agent" | "json";

export type StatusOptions = ConfigOption &
  RepoOption & {
    from?: string;
    all?: boolean;
    perBot?: boolean;
    bot?: string;
    format?: Format;
    json?: boolean;
    approve?: boolean;
    requestChanges?: boolean;
    comment?: boolean;
    body?: string;
    context?: string;
    waitForCi?: boolean;
    ciInterval: number;
    ciTimeout: number;
  };

export function formatOf({ json, format }: StatusOptions): Format {
  return json ? "json" : (format ?? "text");
}

export function stanceOf({
  approve,
  requestChanges,
  comment,
}: StatusOptions): NewReview["stance"] | undefined {
  if (approve) return "approve";
  if (requestChanges) return "request-changes";
  return comment ? "comment" : undefined;
}

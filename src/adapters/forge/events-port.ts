/** All that is taken from an event: where to look. What is true there is read from the forge. */
export type ForgeEvent = {
  repository?: { owner: string; name: string } | undefined;
  subject?:
    | { kind: "pull" | "issue"; number: number }
    | { kind: "commit"; commit: string; queued?: number | undefined }
    | { kind: "sweep" }
    | undefined;
  /** The repository may have been renamed or replaced, or have a new default branch. */
  changesRepository?: boolean;
  /** The App may now reach other repositories than before. */
  changesInstallations?: boolean;
};

/** Names are asked for in lower case. */
type DeliveryHeaders = Pick<Headers, "get">;

/** How a forge tells of changes, in a webhook or to a job of its CI. */
export interface Events {
  /** The name of a delivery's event. Undefined if the headers are not this forge's. */
  nameIn(headers: DeliveryHeaders): string | undefined;
  /** Whether the delivery comes from someone who knows the secret. It is asked before the body is parsed. */
  isSigned(headers: DeliveryHeaders, body: Uint8Array, secret: string): boolean;
  /** Takes any JSON. An event that Reeve has no use for has no subject. */
  parse(name: string, payload: unknown): ForgeEvent;
}

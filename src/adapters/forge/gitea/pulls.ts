import type { Account } from "../../../domain/account.ts";
import type { Pulls } from "../port.ts";
import { readChange } from "./change.ts";
import type { Client } from "./client.ts";
import { listOpenPulls } from "./pull-state.ts";
import { dismissReview, submitReview } from "./reviews.ts";
import { readSnapshot } from "./snapshot.ts";
import { changedSince } from "./timeline.ts";
import { ifSwitchedOn } from "./units.ts";

export function giteaPulls(client: Client, self: Account): Pulls {
  return {
    listOpen: () => ifSwitchedOn(client, "pulls", () => listOpenPulls(client)),
    snapshot: (number) => readSnapshot(client, number),
    change: (pull) => readChange(client, pull),
    changedSince: (pull, comment) => changedSince(client, pull, comment.id),
    close: (number) => client.write("PATCH", `pulls/${number}`, { state: "closed" }),
    review: (number, review) => submitReview(client, self, number, review),
    dismissReview: (number, id, message) => dismissReview(client, self, { number, id, message }),
  };
}

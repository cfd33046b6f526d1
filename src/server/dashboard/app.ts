import { Hono } from "hono";
import { statsOf } from "../../reconcile/stats.ts";
import type { Store } from "../../store/port.ts";
import type { Mask } from "../../text/secrets.ts";

type Sources = { store: Store; now: () => Date; mask: Mask };

/** The pages, to be mounted at the root behind `guard`. They read the store, and never the forge. */
export function dashboard({ store, mask }: Sources): Hono {
  return new Hono().get("/", async (c) => {
    const names = (await statsOf(store)).map(({ repository }) => repository);
    return c.text(await mask(["Reeve looks after:", ...names].join("\n")));
  });
}

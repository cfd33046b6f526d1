import { delayAfter, LONGEST_WAIT, WHILE_BUSY } from "../engine/backoff.ts";
import { Busy } from "../engine/lease.ts";
import type { Host } from "./host.ts";
import { progress } from "./output.ts";

/** For a command that has stored a request about one item: waits while another run holds that item. */
export async function onceFree<T>(host: Host, settle: () => Promise<T>): Promise<T> {
  for (let tries = 1, waited = 0; waited <= LONGEST_WAIT; tries++) {
    try {
      return await settle();
    } catch (error) {
      if (!(error instanceof Busy)) throw error;
      if (tries === 1) progress(host, `${error.message} Waiting for it.`);
    }
    const pause = delayAfter(tries, WHILE_BUSY);
    await host.sleep(pause);
    waited += pause;
  }
  throw new Busy("Another run of Reeve is still working on it. Your request is stored, and is not lost.");
}

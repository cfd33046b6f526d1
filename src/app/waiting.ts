import { Busy } from "../engine/lease.ts";
import { LONGEST_WAIT, pausesWithin } from "../engine/waiting.ts";
import type { Host } from "./host.ts";
import { progress } from "./output.ts";

/** For a command that has stored a request about one item: waits while another run holds that item. */
export async function onceFree<T>(host: Host, settle: () => Promise<T>): Promise<T> {
  for (const [tries, pause] of [...pausesWithin(LONGEST_WAIT)].entries()) {
    try {
      return await settle();
    } catch (error) {
      if (!(error instanceof Busy)) throw error;
      if (tries === 0) progress(host, `${error.message} Waiting for it.`);
    }
    await host.sleep(pause);
  }
  throw new Busy("Another run of Reeve is still working on it. Your request is stored, and is not lost.");
}

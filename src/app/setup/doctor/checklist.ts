import { UsageError } from "../../../domain/errors.ts";
import { describeFault } from "../../faults.ts";
import type { Host } from "../../host.ts";
import { maskFor } from "../../output.ts";

const TOPICS = [
  "token",
  "model",
  "store",
  "policy",
  "labels",
  "pause",
  "workflow",
  "protection",
  "merging",
] as const;
type Topic = (typeof TOPICS)[number];

export type Note = {
  check: Topic;
  /** Only a fault changes the exit code. `skipped` always follows from a fault elsewhere. */
  state: "ok" | "warning" | "fault" | "skipped";
  message: string;
  cure?: string;
};

/** Takes notes on one topic. */
export type Notes = Record<"ok" | "warning" | "fault", (message: string, cure?: string) => void>;

const SERVICE_CURES: Partial<Record<Topic, string>> = {
  model: "Check the model's name, its key and REEVE_MODEL_BASE_URL.",
  store: "Check REEVE_STORE, and that this user may write there.",
};
const FORGE_CURE = "Check the token and the forge's address, and try again.";

/** Collects what the checks find, so that a fault in one stops no other. */
export class Checklist {
  readonly #notes: Note[] = [];
  readonly #host: Host;

  constructor(host: Host) {
    this.#host = host;
  }

  on(check: Topic): Notes {
    const add = (state: Note["state"], message: string, cure?: string) =>
      void this.#notes.push({ check, state, message, cure });
    const usual = SERVICE_CURES[check] ?? FORGE_CURE;
    return {
      ok: (message) => add("ok", message),
      warning: (message, cure = usual) => add("warning", message, cure),
      fault: (message, cure = usual) => add("fault", message, cure),
    };
  }

  hasFault(check: Topic): boolean {
    return this.#notes.some((note) => note.check === check && note.state === "fault");
  }

  /** Undefined if it fails, and then the failure is noted. */
  async attempt<T>(check: Topic, work: (notes: Notes) => Promise<T>): Promise<T | undefined> {
    const notes = this.on(check);
    try {
      return await work(notes);
    } catch (error) {
      if (error instanceof UsageError) notes.fault(`${error.place}: ${error.problem}.`, error.cure);
      else notes.fault(await describeFault(this.#host, error));
      return undefined;
    }
  }

  /** Every topic in order, with secrets masked. */
  async finished(): Promise<Note[]> {
    const mask = maskFor(this.#host);
    const notes = TOPICS.flatMap((check): Note[] => {
      const own = this.#notes.filter((note) => note.check === check);
      return own.length > 0
        ? own
        : [{ check, state: "skipped", message: "Not checked, because of a fault above." }];
    });
    return Promise.all(
      notes.map(async (note) => ({
        ...note,
        message: await mask(note.message),
        cure: note.cure && (await mask(note.cure)),
      })),
    );
  }
}

import { type Endpoint, failureOfResponse, lasting, passing, timedOut } from "../failures.ts";
import { type FailedCall, MAX_REPLY_BYTES } from "../port.ts";

type Sending = Endpoint & {
  fetch: typeof fetch;
  timeoutSeconds: number;
  isStreamed: boolean;
  onReply(): void;
};

/** Between two pieces of a stream. A model may think for minutes and send nothing. */
const SILENCE_SECONDS = 300;
const SILENT = passing("timeout", `The model's provider sent nothing for ${SILENCE_SECONDS} s.`);

const TOO_MUCH = lasting(
  "malformed",
  `The model's provider sent over ${MAX_REPLY_BYTES / 1e6} MB, more than any answer needs.`,
);

/** The SDKs take one `fetch` for a model's life, so each call is told apart by its signal. */
const exchanges = new WeakMap<AbortSignal, Exchange>();

export const fetchInExchange: typeof fetch = (url, init) => {
  const exchange = init?.signal && exchanges.get(init.signal);
  return exchange
    ? exchange.fetch(url, init)
    : Promise.reject(new Error("a request was made outside a call"));
};

/**
 * The HTTP side of one call: its time-outs, the size of its reply, and its faults. The SDKs each report those in
 * their own way, and some miss an error sent with status 200.
 */
export class Exchange {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  /** Rejects when the call is given up, for the steps that take no signal, such as signing in. */
  readonly abandoned = new Promise<never>((_, reject) => this.signal.addEventListener("abort", reject));
  /** Why the call has failed, whatever the SDK makes of it. */
  fault: FailedCall | undefined;
  isSent = false;
  /** A reply that came in one piece, as from some gateways, although a stream was asked for. The next fetch gets it. */
  whole: Response | undefined;

  readonly #overall: NodeJS.Timeout;
  readonly #silence: NodeJS.Timeout | undefined;
  readonly #sending: Sending;

  constructor(sending: Sending) {
    const { timeoutSeconds, isStreamed } = sending;
    this.#sending = sending;
    this.#overall = setTimeout(() => this.#abandon(timedOut(timeoutSeconds)), timeoutSeconds * 1000);
    if (isStreamed) this.#silence = setTimeout(() => this.#abandon(SILENT), SILENCE_SECONDS * 1000);
    this.abandoned.catch(() => {});
    exchanges.set(this.signal, this);
  }

  /** Also closes a stream that was left unread. */
  end(): void {
    clearTimeout(this.#overall);
    clearTimeout(this.#silence);
    this.#controller.abort();
  }

  #abandon(failure: FailedCall["failure"]): void {
    this.fault = { failure, billed: this.isSent ? "unknown" : "nothing" };
    this.end();
  }

  async fetch(url: Parameters<typeof fetch>[0], init?: RequestInit): Promise<Response> {
    const kept = this.whole;
    this.whole = undefined;
    if (kept) return kept;
    const wantsStream = this.#sending.isStreamed && !this.isSent;
    this.isSent = true;
    // A redirect would carry the key's header to another host.
    const response = await this.#sending.fetch(url, { ...init, redirect: "manual" });
    const watched = new Response(response.body?.pipeThrough(this.#watcher()), response);
    if (response.ok && /event-?stream/.test(response.headers.get("content-type") ?? "")) return watched;

    const text = await watched.text();
    this.fault = failureOfResponse(response, text, this.#sending);
    const whole = new Response(text || null, response);
    if (!this.fault && wantsStream) this.whole = whole.clone();
    return whole;
  }

  /** Bytes count as a sign of life, since the SDKs drop the events that only keep a stream open. */
  #watcher(): TransformStream<Uint8Array, Uint8Array> {
    let bytes = 0;
    return new TransformStream({
      transform: (chunk, stream) => {
        bytes += chunk.length;
        if (bytes > MAX_REPLY_BYTES) this.#abandon(TOO_MUCH);
        if (this.signal.aborted) return stream.error(this.signal.reason);
        this.#silence?.refresh();
        this.#sending.onReply();
        stream.enqueue(chunk);
      },
    });
  }
}

import { isBusy, KbdError } from "./error.js";
import { newKey, type Reply, type Request, type Transport } from "./transport.js";

export interface HttpOptions {
  /** The bearer key, if the server asks for one. */
  key?: string;
  /**
   * How many seconds to go on repeating a call while the server is busy or out of reach; 15 by default.
   * Every attempt has the same idempotency key, so a step is applied once.
   */
  retryFor?: number;
  /** How many seconds one attempt may take; 100 by default. */
  timeout?: number;
}

/** Carries requests to a server. */
export class HttpTransport implements Transport {
  readonly #url: string;
  readonly #options: HttpOptions;
  readonly #closing = new AbortController();

  constructor(url: string, options: HttpOptions = {}) {
    if (!/^https?:\/\//i.test(url)) throw new TypeError(`the server's URL is ${url}, and must start with http:// or https://`);
    this.#url = url.replace(/\/+$/, "");
    this.#options = options;
  }

  async send(request: Request): Promise<Reply> {
    const { key, retryFor = 15 } = this.#options;
    const headers = new Headers(key ? { Authorization: `Bearer ${key}` } : {});
    if (request.method !== "GET") headers.set("Idempotency-Key", request.idempotencyKey ?? newKey());
    let giveUp: number | undefined;
    for (let pause = 20; ; pause = Math.min(2 * pause, 1000)) {
      const repeated = giveUp !== undefined;
      const outcome = await this.#attempt(request, headers);
      giveUp ??= performance.now() + 1000 * retryFor;
      const late = performance.now() >= giveUp;
      if (outcome instanceof KbdError) {
        if (late) throw outcome;
      } else if (late || !isBusy(outcome.status)) {
        return { ...outcome, repeated };
      }
      // Chance keeps clients from coming back together.
      await new Promise((resume) => setTimeout(resume, (pause * (1 + Math.random())) / 2));
    }
  }

  async #attempt({ method, path, body, signal }: Request, headers: Headers): Promise<Reply | KbdError> {
    const timeout = AbortSignal.timeout(1000 * (this.#options.timeout ?? 100));
    const stop = AbortSignal.any([timeout, this.#closing.signal, ...(signal ? [signal] : [])]);
    try {
      const response = await fetch(this.#url + path, { method, headers, body, signal: stop });
      return { status: response.status, body: new Uint8Array(await response.arrayBuffer()) };
    } catch (cause) {
      signal?.throwIfAborted();
      this.#closing.signal.throwIfAborted();
      return new KbdError(0, "unreachable", `${method} ${this.#url}${path}: ${cause}`, [], { cause });
    }
  }

  /** Ends the calls in flight. */
  close(): void {
    this.#closing.abort(new KbdError(410, "expired", "the client has been closed"));
  }
}

import { isBusy, KbdError } from "./error.js";
import { newKey } from "./transport.js";
/** Carries requests to a server. */
export class HttpTransport {
    #url;
    #options;
    #closing = new AbortController();
    constructor(url, options = {}) {
        if (!/^https?:\/\//i.test(url))
            throw new TypeError(`the server's URL is ${url}, and must start with http:// or https://`);
        this.#url = url.replace(/\/+$/, "");
        this.#options = options;
    }
    async send(request) {
        const { key, retryFor = 15 } = this.#options;
        const headers = new Headers(key ? { Authorization: `Bearer ${key}` } : {});
        if (request.method !== "GET")
            headers.set("Idempotency-Key", request.idempotencyKey ?? newKey());
        let giveUp;
        for (let pause = 20;; pause = Math.min(2 * pause, 1000)) {
            const repeated = giveUp !== undefined;
            const outcome = await this.#attempt(request, headers);
            giveUp ??= performance.now() + 1000 * retryFor;
            const late = performance.now() >= giveUp;
            if (outcome instanceof KbdError) {
                if (late)
                    throw outcome;
            }
            else if (late || !isBusy(outcome.status)) {
                return { ...outcome, repeated };
            }
            // Chance keeps clients from coming back together.
            await new Promise((resume) => setTimeout(resume, (pause * (1 + Math.random())) / 2));
        }
    }
    async #attempt({ method, path, body, signal }, headers) {
        const timeout = AbortSignal.timeout(1000 * (this.#options.timeout ?? 100));
        const stop = AbortSignal.any([timeout, this.#closing.signal, ...(signal ? [signal] : [])]);
        try {
            const response = await fetch(this.#url + path, { method, headers, body, signal: stop });
            return { status: response.status, body: new Uint8Array(await response.arrayBuffer()) };
        }
        catch (cause) {
            signal?.throwIfAborted();
            this.#closing.signal.throwIfAborted();
            return new KbdError(0, "unreachable", `${method} ${this.#url}${path}: ${cause}`, [], { cause });
        }
    }
    /** Ends the calls in flight. */
    close() {
        this.#closing.abort(new KbdError(410, "expired", "the client has been closed"));
    }
}

import { type Reply, type Request, type Transport } from "./transport.js";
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
export declare class HttpTransport implements Transport {
    #private;
    constructor(url: string, options?: HttpOptions);
    send(request: Request): Promise<Reply>;
    /** Ends the calls in flight. */
    close(): void;
}

import { type Reply } from "./transport.js";
import type { Fault } from "./wire.js";
/** A refusal by kbd, or a failure to reach it. */
export declare class KbdError extends Error {
    /** The HTTP status, or 0 if there was no answer. */
    readonly status: number;
    /** The problem's lasting code, such as not_found or expired; or else unreachable or unreadable. */
    readonly code: string;
    /** Each thing that is wrong, with its location. */
    readonly errors: Fault[];
    name: string;
    constructor(
    /** The HTTP status, or 0 if there was no answer. */
    status: number, 
    /** The problem's lasting code, such as not_found or expired; or else unreachable or unreadable. */
    code: string, message: string, 
    /** Each thing that is wrong, with its location. */
    errors?: Fault[], options?: ErrorOptions);
    /** Whether the same call may work later. */
    get isTransient(): boolean;
}
export declare function isBusy(status: number): boolean;
/** Gives a reply's JSON, and throws a KbdError for a refusal. */
export declare function read<T>({ status, body }: Reply): T;

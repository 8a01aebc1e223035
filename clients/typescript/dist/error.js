import { decoder } from "./transport.js";
/** A refusal by kbd, or a failure to reach it. */
export class KbdError extends Error {
    status;
    code;
    errors;
    name = "KbdError";
    constructor(
    /** The HTTP status, or 0 if there was no answer. */
    status, 
    /** The problem's lasting code, such as not_found or expired; or else unreachable or unreadable. */
    code, message, 
    /** Each thing that is wrong, with its location. */
    errors = [], options) {
        super(message, options);
        this.status = status;
        this.code = code;
        this.errors = errors;
    }
    /** Whether the same call may work later. */
    get isTransient() {
        return this.code === "unreachable" || isBusy(this.status);
    }
}
export function isBusy(status) {
    return [429, 502, 503, 504].includes(status);
}
/** Gives a reply's JSON, and throws a KbdError for a refusal. */
export function read({ status, body }) {
    const text = decoder.decode(body);
    let value;
    try {
        value = status === 204 ? {} : JSON.parse(text);
    }
    catch {
        // It is a proxy's page.
    }
    const problem = value;
    if (!problem || (status >= 300 && !problem.code)) {
        throw new KbdError(status, "unreadable", `status ${status}, and the answer isn't kbd's: ${text.slice(0, 200)}`);
    }
    if (status < 300)
        return value;
    const faults = (problem.errors ?? []).map((fault) => `\n${fault.location ? `${fault.location}: ` : ""}${fault.message}`);
    throw new KbdError(status, String(problem.code), problem.detail + faults.join(""), problem.errors);
}

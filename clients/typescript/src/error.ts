import { decoder, type Reply } from "./transport.js";
import type { Fault, Problem } from "./wire.js";

/** A refusal by kbd, or a failure to reach it. */
export class KbdError extends Error {
  override name = "KbdError";

  constructor(
    /** The HTTP status, or 0 if there was no answer. */
    readonly status: number,
    /** The problem's lasting code, such as not_found or expired; or else unreachable or unreadable. */
    readonly code: string,
    message: string,
    /** Each thing that is wrong, with its location. */
    readonly errors: Fault[] = [],
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  /** Whether the same call may work later. */
  get isTransient(): boolean {
    return this.code === "unreachable" || isBusy(this.status);
  }
}

export function isBusy(status: number): boolean {
  return [429, 502, 503, 504].includes(status);
}

/** Gives a reply's JSON, and throws a KbdError for a refusal. */
export function read<T>({ status, body }: Reply): T {
  const text = decoder.decode(body);
  let value: unknown;
  try {
    value = status === 204 ? {} : JSON.parse(text);
  } catch {
    // It is a proxy's page.
  }
  const problem = value as Partial<Problem> | null | undefined;
  if (!problem || (status >= 300 && !problem.code)) {
    throw new KbdError(status, "unreadable", `status ${status}, and the answer isn't kbd's: ${text.slice(0, 200)}`);
  }
  if (status < 300) return value as T;
  const faults = (problem.errors ?? []).map((fault) => `\n${fault.location ? `${fault.location}: ` : ""}${fault.message}`);
  throw new KbdError(status, String(problem.code), problem.detail + faults.join(""), problem.errors);
}

/** A Uint8Array that has a buffer of its own, spelt so that TypeScript before 5.7 can read it. */
export type Bytes = ReturnType<Uint8Array["slice"]>;

/** A request of the HTTP API. The path is escaped already. */
export interface Request {
  method: string;
  path: string;
  body?: Bytes;
  idempotencyKey?: string;
  signal?: AbortSignal;
}

/** An HTTP status, with JSON in UTF-8 or the bytes of a save. */
export interface Reply {
  status: number;
  body: Bytes;
  /** An earlier attempt may have reached the server. */
  repeated?: boolean;
}

/** Carries requests to a server, or to the library, which answers at once. */
export interface Transport {
  send(request: Request): Reply | Promise<Reply>;
  close(): void;
}

export const encoder = new TextEncoder();
export const decoder = new TextDecoder();

/** Text that is new each time. crypto.randomUUID would need a page with HTTPS. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** JSON.stringify would write NaN as null, which kbd would take for a field that is left out. */
export function toJson(value: unknown): string {
  const text = JSON.stringify(value);
  if (!text.includes("null")) return text;
  return JSON.stringify(value, (key, item: unknown) => {
    if (typeof item === "number" && !Number.isFinite(item)) throw new RangeError(`${key} is ${item}, which JSON can't hold`);
    return item;
  });
}

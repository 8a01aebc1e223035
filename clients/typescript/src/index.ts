export { type CallOptions, KbdClient } from "./client.js";
export { KbdError } from "./error.js";
export { type HttpOptions, HttpTransport } from "./http.js";
export { type LibraryOptions, LibraryTransport, type WasmSource } from "./library.js";
export { type Command, type Condition, condition, type Instance, type Names, type Plan, type Point, type Step } from "./names.js";
export type { Bytes, Reply, Request, Transport } from "./transport.js";
export type * from "./wire.js";
export { KbdWorld, type WorldEvents } from "./world.js";

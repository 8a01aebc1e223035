export { KbdClient } from "./client.js";
export { KbdError } from "./error.js";
export { HttpTransport } from "./http.js";
export { LibraryTransport } from "./library.js";
export { condition } from "./names.js";
export { KbdWorld } from "./world.js";

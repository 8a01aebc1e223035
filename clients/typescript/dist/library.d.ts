import { type Reply, type Request, type Transport } from "./transport.js";
/** kbd.wasm: its address, its bytes, a fetch of it, or the compiled module. */
export type WasmSource = string | URL | BufferSource | Response | WebAssembly.Module;
export interface LibraryOptions {
    /** By default it is the kbd.wasm in this package. */
    wasm?: WasmSource | Promise<WasmSource>;
    /** How many MiB all its worlds may take together; 1,024 by default. What doesn't fit gets the code too_large. */
    maxMemory?: number;
}
/** Answers requests at once, from an instance of kbd.wasm that it has to itself. */
export declare class LibraryTransport implements Transport {
    #private;
    private constructor();
    static load({ wasm, maxMemory, }?: LibraryOptions): Promise<LibraryTransport>;
    send(request: Request): Reply;
    /** Ends its worlds, and lets their memory go. */
    close(): void;
}

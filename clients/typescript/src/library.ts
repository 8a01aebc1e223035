import { KbdError } from "./error.js";
import { encoder, type Reply, type Request, type Transport } from "./transport.js";
import { systemCalls } from "./wasi.js";

/** kbd.wasm: its address, its bytes, a fetch of it, or the compiled module. */
export type WasmSource = string | URL | BufferSource | Response | WebAssembly.Module;

export interface LibraryOptions {
  /** By default it is the kbd.wasm in this package. */
  wasm?: WasmSource | Promise<WasmSource>;
  /** How many MiB all its worlds may take together; 1,024 by default. What doesn't fit gets the code too_large. */
  maxMemory?: number;
}

/** What cmd/libkbd exports. */
interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  kbd_open(): number;
  kbd_request(size: number): number;
  kbd_call(runtime: number, methodSize: number, pathSize: number): number;
  kbd_answer_data(): number;
  kbd_answer_size(): number;
  kbd_limit_memory(mebibytes: number): void;
}

/** Answers requests at once, from an instance of kbd.wasm that it has to itself. */
export class LibraryTransport implements Transport {
  #state: Exports | KbdError = new KbdError(410, "expired", "the library hasn't started");
  #runtime = 0;
  #printed = "";

  private constructor() {}

  static async load({
    wasm = new URL("./kbd.wasm", import.meta.url),
    maxMemory,
  }: LibraryOptions = {}): Promise<LibraryTransport> {
    if (maxMemory !== undefined && !(maxMemory >= 16 && maxMemory <= 3072)) {
      throw new RangeError(`maxMemory is ${maxMemory}, and has to be from 16 to 3072 MiB`);
    }
    const library = new LibraryTransport();
    const module = await compile(wasm);
    const print = (text: string) => {
      library.#printed = (library.#printed + text).slice(0, 2000);
    };
    const imports = systemCalls(module, () => kbd.memory.buffer, print);
    const kbd = (await WebAssembly.instantiate(module, imports)).exports as unknown as Exports;
    kbd._initialize();
    if (maxMemory) kbd.kbd_limit_memory(maxMemory);
    library.#runtime = kbd.kbd_open();
    library.#state = kbd;
    return library;
  }

  send(request: Request): Reply {
    request.signal?.throwIfAborted();
    if (this.#state instanceof KbdError) throw this.#state;
    try {
      return this.#call(this.#state, request);
    } catch (cause) {
      // Go can't go on after a trap, but the game can, with another instance.
      const message = `the library has failed; start another, and restore a save: ${cause}\n${this.#printed}`;
      this.#state = new KbdError(500, "internal", message.trim(), [], { cause });
      throw this.#state;
    }
  }

  #call(kbd: Exports, { method, path, body = new Uint8Array() }: Request): Reply {
    const head = encoder.encode(method + path);
    const methodSize = method.length;
    // Addresses come as signed numbers, and any call may replace the memory's buffer.
    const start = kbd.kbd_request(Math.min(head.length + body.length, 2 ** 31)) >>> 0;
    if (start !== 0) {
      const room = new Uint8Array(kbd.memory.buffer, start);
      room.set(head);
      room.set(body, head.length);
    }
    const status = kbd.kbd_call(this.#runtime, methodSize, head.length - methodSize);
    const [data, size] = [kbd.kbd_answer_data() >>> 0, kbd.kbd_answer_size()];
    return { status, body: new Uint8Array(kbd.memory.buffer, data, size).slice() };
  }

  /** Ends its worlds, and lets their memory go. */
  close(): void {
    this.#state = new KbdError(410, "expired", "the client has been closed");
  }
}

async function compile(wasm: WasmSource | Promise<WasmSource>): Promise<WebAssembly.Module> {
  try {
    let source = await wasm;
    if (source instanceof URL && source.protocol === "file:" && globalThis.process) {
      source = await process.getBuiltinModule("node:fs/promises").readFile(source); // Bundlers would follow an import.
    }
    if (typeof source === "string" || source instanceof URL) source = await fetch(source);
    if (source instanceof Response) {
      if (!source.ok) throw new Error(`${source.url} gave the status ${source.status}`);
      source = await source.arrayBuffer();
    }
    return source instanceof WebAssembly.Module ? source : await WebAssembly.compile(source);
  } catch (cause) {
    const message = `kbd.wasm can't be loaded; in a clone, go run ./tools/dist -wasm builds it: ${cause}`;
    throw new KbdError(0, "unreadable", message, [], { cause });
  }
}

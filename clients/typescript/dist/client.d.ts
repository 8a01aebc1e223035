import { type HttpOptions } from "./http.js";
import { type LibraryOptions } from "./library.js";
import type { Command, Names } from "./names.js";
import { type Bytes, type Request, type Transport } from "./transport.js";
import type * as wire from "./wire.js";
import { KbdWorld } from "./world.js";
export type CallOptions = Pick<Request, "idempotencyKey" | "signal">;
/** A world file's text or bytes. A parsed one won't do, since JavaScript reorders keys that are numbers. */
type WorldFile = string | ArrayBuffer | Uint8Array;
/** Calls kbd, on a server or inside the game. A call that fails rejects with a KbdError. */
export declare class KbdClient {
    readonly transport: Transport;
    /** Makes a client of the server at a URL, such as http://127.0.0.1:7420. */
    constructor(server: string | Transport, options?: HttpOptions);
    /** Makes a client of the WebAssembly library, which runs baked worlds on this thread. */
    static inProcess(options?: LibraryOptions): Promise<KbdClient>;
    /** Ends the calls in flight or, with the library, its worlds. */
    close(): void;
    /** Starts a world, in place of any with that id, and takes hold of it for the frame loop. */
    startWorld<N extends Names = Names>(id: string, file: WorldFile, seed?: Seed): Promise<KbdWorld<N>>;
    /** Takes hold of a world that is there, such as one that has been restored. */
    openWorld<N extends Names = Names>(id: string): Promise<KbdWorld<N>>;
    /** Starts a world, in place of any with that id. */
    putWorld(id: string, file: WorldFile, seed?: Seed): Promise<wire.World>;
    /** Puts a newer world file's rules into a live world, which keeps its state. */
    putLibrary(id: string, file: WorldFile, { renames, allowLoss }?: MigrationOptions): Promise<wire.Migrated>;
    getWorld(id: string): Promise<wire.World>;
    deleteWorld(id: string): Promise<void>;
    /** Sends commands and lets time pass. With afterTick, a world at another tick refuses. */
    step(id: string, seconds: number, commands?: Command[], options?: StepOptions): Promise<wire.Stepped>;
    /** Plans for a goal's name or a condition, without changing the world. */
    plan(id: string, actor: string, goal: string): Promise<wire.Plan>;
    instance(id: string, instance: string): Promise<wire.Instance>;
    /** Asks many questions about instances and actions at once. The answers are in their order. */
    ask(id: string, questions: wire.Question[]): Promise<wire.Answer[]>;
    /** Saves a whole world. In a frame loop, use KbdWorld's save. */
    save(id: string): Promise<Bytes>;
    /** Takes up a saved world, in place of any with that id. In a frame loop, use KbdWorld's restore. */
    restore(id: string, save: ArrayBuffer | Uint8Array): Promise<wire.World>;
    /** Reads events after a cursor, and waits up to so many seconds for the first. It needs a server. */
    events(id: string, after?: string, wait?: number): Promise<wire.Events>;
    /** Judges assets by their names. The results are in their order. It needs a server. */
    suggest(names: string[]): Promise<wire.Suggestion[]>;
    /** Calls any route that answers in JSON. The path is escaped already. A body that is neither text nor bytes goes as JSON. */
    call<T>(method: string, path: string, body?: WorldFile | object, options?: CallOptions): Promise<T>;
    /** The path of a world's routes. */
    static pathOf(id: string): string;
}
type Seed = number | bigint | string;
interface MigrationOptions {
    /** Each is as attributes:health:life. */
    renames?: string[];
    /** Without it, rules that would lose state are refused. */
    allowLoss?: boolean;
}
interface StepOptions extends CallOptions {
    afterTick?: number;
}
export {};

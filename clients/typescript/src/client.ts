import { read } from "./error.js";
import { type HttpOptions, HttpTransport } from "./http.js";
import { type LibraryOptions, LibraryTransport } from "./library.js";
import type { Command, Names } from "./names.js";
import { type Bytes, encoder, type Request, type Transport, toJson } from "./transport.js";
import type * as wire from "./wire.js";
import { KbdWorld } from "./world.js";

export type CallOptions = Pick<Request, "idempotencyKey" | "signal">;

/** A world file's text or bytes. A parsed one won't do, since JavaScript reorders keys that are numbers. */
type WorldFile = string | ArrayBuffer | Uint8Array;

/** Calls kbd, on a server or inside the game. A call that fails rejects with a KbdError. */
export class KbdClient {
  readonly transport: Transport;

  /** Makes a client of the server at a URL, such as http://127.0.0.1:7420. */
  constructor(server: string | Transport, options?: HttpOptions) {
    this.transport = typeof server === "string" ? new HttpTransport(server, options) : server;
  }

  /** Makes a client of the WebAssembly library, which runs baked worlds on this thread. */
  static async inProcess(options?: LibraryOptions): Promise<KbdClient> {
    return new KbdClient(await LibraryTransport.load(options));
  }

  /** Ends the calls in flight or, with the library, its worlds. */
  close(): void {
    this.transport.close();
  }

  /** Starts a world, in place of any with that id, and takes hold of it for the frame loop. */
  async startWorld<N extends Names = Names>(id: string, file: WorldFile, seed: Seed = 0): Promise<KbdWorld<N>> {
    return new KbdWorld<N>(this, await this.putWorld(id, file, seed));
  }

  /** Takes hold of a world that is there, such as one that has been restored. */
  async openWorld<N extends Names = Names>(id: string): Promise<KbdWorld<N>> {
    return new KbdWorld<N>(this, await this.getWorld(id));
  }

  /** Starts a world, in place of any with that id. */
  async putWorld(id: string, file: WorldFile, seed: Seed = 0): Promise<wire.World> {
    return this.call("PUT", `${KbdClient.pathOf(id)}?seed=${encodeURIComponent(`${seed}`)}`, file);
  }

  /** Puts a newer world file's rules into a live world, which keeps its state. */
  async putLibrary(
    id: string,
    file: WorldFile,
    { renames = [], allowLoss = false }: MigrationOptions = {},
  ): Promise<wire.Migrated> {
    const query = new URLSearchParams([["allow_loss", `${allowLoss}`], ...renames.map((rename) => ["rename", rename])]);
    return this.call("PUT", `${KbdClient.pathOf(id)}/library?${query}`, file);
  }

  async getWorld(id: string): Promise<wire.World> {
    return this.call("GET", KbdClient.pathOf(id));
  }

  async deleteWorld(id: string): Promise<void> {
    await this.call("DELETE", KbdClient.pathOf(id));
  }

  /** Sends commands and lets time pass. With afterTick, a world at another tick refuses. */
  async step(id: string, seconds: number, commands: Command[] = [], options: StepOptions = {}): Promise<wire.Stepped> {
    return this.call("POST", `${KbdClient.pathOf(id)}/step`, { seconds, commands, after_tick: options.afterTick }, options);
  }

  /** Plans for a goal's name or a condition, without changing the world. */
  async plan(id: string, actor: string, goal: string): Promise<wire.Plan> {
    return this.call("POST", `${KbdClient.pathOf(id)}/plans`, { actor, goal });
  }

  async instance(id: string, instance: string): Promise<wire.Instance> {
    return this.call("GET", `${KbdClient.pathOf(id)}/instances/${encodeURIComponent(instance)}`);
  }

  /** Asks many questions about instances and actions at once. The answers are in their order. */
  async ask(id: string, questions: wire.Question[]): Promise<wire.Answer[]> {
    return (await this.call<wire.Answers>("POST", `${KbdClient.pathOf(id)}/questions`, { questions })).answers;
  }

  /** Saves a whole world. In a frame loop, use KbdWorld's save. */
  async save(id: string): Promise<Bytes> {
    const reply = await this.transport.send({ method: "GET", path: `${KbdClient.pathOf(id)}/save` });
    return reply.status === 200 ? reply.body : read(reply);
  }

  /** Takes up a saved world, in place of any with that id. In a frame loop, use KbdWorld's restore. */
  async restore(id: string, save: ArrayBuffer | Uint8Array): Promise<wire.World> {
    return this.call("PUT", `${KbdClient.pathOf(id)}/save`, save);
  }

  /** Reads events after a cursor, and waits up to so many seconds for the first. It needs a server. */
  async events(id: string, after = "", wait = 0): Promise<wire.Events> {
    return this.call("GET", `${KbdClient.pathOf(id)}/events?after=${encodeURIComponent(after)}&wait=${wait}`);
  }

  /** Judges assets by their names. The results are in their order. It needs a server. */
  async suggest(names: string[]): Promise<wire.Suggestion[]> {
    return (await this.call<{ results: wire.Suggestion[] }>("POST", "/v1/suggestions", { names })).results;
  }

  /** Calls any route that answers in JSON. The path is escaped already. A body that is neither text nor bytes goes as JSON. */
  async call<T>(method: string, path: string, body?: WorldFile | object, options?: CallOptions): Promise<T> {
    return read(await this.transport.send({ ...options, method, path, body: body === undefined ? body : bytesOf(body) }));
  }

  /** The path of a world's routes. */
  static pathOf(id: string): string {
    return `/v1/worlds/${encodeURIComponent(id)}`;
  }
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

function bytesOf(body: WorldFile | object): Bytes {
  if (ArrayBuffer.isView(body)) return new Uint8Array(body.buffer, body.byteOffset, body.byteLength).slice();
  if (body instanceof ArrayBuffer) return new Uint8Array(body);
  return encoder.encode(typeof body === "string" ? body : toJson(body));
}

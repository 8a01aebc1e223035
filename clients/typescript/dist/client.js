import { read } from "./error.js";
import { HttpTransport } from "./http.js";
import { LibraryTransport } from "./library.js";
import { encoder, toJson } from "./transport.js";
import { KbdWorld } from "./world.js";
/** Calls kbd, on a server or inside the game. A call that fails rejects with a KbdError. */
export class KbdClient {
    transport;
    /** Makes a client of the server at a URL, such as http://127.0.0.1:7420. */
    constructor(server, options) {
        this.transport = typeof server === "string" ? new HttpTransport(server, options) : server;
    }
    /** Makes a client of the WebAssembly library, which runs baked worlds on this thread. */
    static async inProcess(options) {
        return new KbdClient(await LibraryTransport.load(options));
    }
    /** Ends the calls in flight or, with the library, its worlds. */
    close() {
        this.transport.close();
    }
    /** Starts a world, in place of any with that id, and takes hold of it for the frame loop. */
    async startWorld(id, file, seed = 0) {
        return new KbdWorld(this, await this.putWorld(id, file, seed));
    }
    /** Takes hold of a world that is there, such as one that has been restored. */
    async openWorld(id) {
        return new KbdWorld(this, await this.getWorld(id));
    }
    /** Starts a world, in place of any with that id. */
    async putWorld(id, file, seed = 0) {
        return this.call("PUT", `${KbdClient.pathOf(id)}?seed=${encodeURIComponent(`${seed}`)}`, file);
    }
    /** Puts a newer world file's rules into a live world, which keeps its state. */
    async putLibrary(id, file, { renames = [], allowLoss = false } = {}) {
        const query = new URLSearchParams([["allow_loss", `${allowLoss}`], ...renames.map((rename) => ["rename", rename])]);
        return this.call("PUT", `${KbdClient.pathOf(id)}/library?${query}`, file);
    }
    async getWorld(id) {
        return this.call("GET", KbdClient.pathOf(id));
    }
    async deleteWorld(id) {
        await this.call("DELETE", KbdClient.pathOf(id));
    }
    /** Sends commands and lets time pass. With afterTick, a world at another tick refuses. */
    async step(id, seconds, commands = [], options = {}) {
        return this.call("POST", `${KbdClient.pathOf(id)}/step`, { seconds, commands, after_tick: options.afterTick }, options);
    }
    /** Plans for a goal's name or a condition, without changing the world. */
    async plan(id, actor, goal) {
        return this.call("POST", `${KbdClient.pathOf(id)}/plans`, { actor, goal });
    }
    async instance(id, instance) {
        return this.call("GET", `${KbdClient.pathOf(id)}/instances/${encodeURIComponent(instance)}`);
    }
    /** Asks many questions about instances and actions at once. The answers are in their order. */
    async ask(id, questions) {
        return (await this.call("POST", `${KbdClient.pathOf(id)}/questions`, { questions })).answers;
    }
    /** Saves a whole world. In a frame loop, use KbdWorld's save. */
    async save(id) {
        const reply = await this.transport.send({ method: "GET", path: `${KbdClient.pathOf(id)}/save` });
        return reply.status === 200 ? reply.body : read(reply);
    }
    /** Takes up a saved world, in place of any with that id. In a frame loop, use KbdWorld's restore. */
    async restore(id, save) {
        return this.call("PUT", `${KbdClient.pathOf(id)}/save`, save);
    }
    /** Reads events after a cursor, and waits up to so many seconds for the first. It needs a server. */
    async events(id, after = "", wait = 0) {
        return this.call("GET", `${KbdClient.pathOf(id)}/events?after=${encodeURIComponent(after)}&wait=${wait}`);
    }
    /** Judges assets by their names. The results are in their order. It needs a server. */
    async suggest(names) {
        return (await this.call("POST", "/v1/suggestions", { names })).results;
    }
    /** Calls any route that answers in JSON. The path is escaped already. A body that is neither text nor bytes goes as JSON. */
    async call(method, path, body, options) {
        return read(await this.transport.send({ ...options, method, path, body: body === undefined ? body : bytesOf(body) }));
    }
    /** The path of a world's routes. */
    static pathOf(id) {
        return `/v1/worlds/${encodeURIComponent(id)}`;
    }
}
function bytesOf(body) {
    if (ArrayBuffer.isView(body))
        return new Uint8Array(body.buffer, body.byteOffset, body.byteLength).slice();
    if (body instanceof ArrayBuffer)
        return new Uint8Array(body);
    return encoder.encode(typeof body === "string" ? body : toJson(body));
}

import { KbdError, read } from "./error.js";
import { encoder, newKey, toJson } from "./transport.js";
// What doesn't fit into a step waits for the next.
const maxCommands = 10_000;
const maxSeconds = 10;
/** A world that the game steps from its frame loop. It never waits for a server, and calls its listeners inside update. */
export class KbdWorld {
    client;
    id;
    /** The axis that points up. The axes are right-handed. */
    up;
    /** The tick of the last answer. */
    tick;
    #listeners = {
        happened: new Set(),
        answered: new Set(),
        failed: new Set(),
    };
    #queued = [];
    #positions = new Map();
    #untold = [];
    #stepPath;
    #owed = 0;
    /** The tick that the next step names. */
    #follows;
    #flight;
    /** How many saves and restores are holding steps back, and the last of them. */
    #holds = 0;
    #lastHold = Promise.resolve();
    /** KbdClient's startWorld and openWorld make one. */
    constructor(client, { id, up, tick }) {
        this.client = client;
        this.id = id;
        this.up = up;
        this.tick = tick;
        this.#stepPath = `/v1/worlds/${encodeURIComponent(id)}/step`;
    }
    /** Adds a listener, and gives the function that takes it away. */
    on(what, listener) {
        this.#listeners[what].add(listener);
        return () => this.#listeners[what].delete(listener);
    }
    /** Whether a step, a save or a restore awaits its answer. */
    get isBusy() {
        return this.#flight !== undefined || this.#holds > 0;
    }
    /** Queues any command for the next step. */
    send(command) {
        this.#queuePositions(); // An actor has to be there before it is reported to have arrived.
        this.#queued.push(JSON.parse(toJson(command))); // What JSON can't hold throws here, at its cause.
    }
    /** Has the game carry out an actor's steps, or everyone's. A report may be so many seconds overdue. */
    delegate(actor, seconds = 30) {
        this.send({ type: "delegate", actor, seconds });
    }
    /** Reports that a step was carried out. A late or repeated report does no harm. */
    done(step) {
        this.send({ type: "done", step });
    }
    /** Reports that a step couldn't be carried out, so that its agent tries another way. */
    fail(step, message) {
        this.send({ type: "fail", step, message });
    }
    /** Has an actor walk up to a target and act. */
    perform(actor, action, target, tool) {
        this.send({ type: "perform", actor, action, target, with: tool });
    }
    /** Has an actor plan and act until a goal is met. */
    pursue(actor, goal) {
        this.send({ type: "pursue", actor, goal });
    }
    /** Places an asset by its name. The library knows only those that the world was baked with. */
    spawn(id, asset, at) {
        this.send({ type: "spawn", id, asset, at });
    }
    /** Gives a character another role: that of an asset, or else a class. */
    transform(id, into) {
        this.send({ type: "transform", id, ...into });
    }
    /** Gives one character a goal, or takes it away. */
    setGoal(actor, goal, has = true) {
        this.send({ type: has ? "add_goal" : "remove_goal", actor, goal });
    }
    /** Makes or ends a relation, such as owns. */
    relate(id, relation, target, holds = true) {
        this.send({ type: holds ? "relate" : "unrelate", id, relation, target });
    }
    /** Changes attributes. */
    set(id, attributes) {
        this.send({ type: "set", id, attributes });
    }
    /** Says where the game has an instance. Positions go in a batch, and only the latest of each. */
    locate(id, at, space) {
        if (!at.every(Number.isFinite))
            throw new RangeError(`${id} can't be at ${at}`);
        this.#positions.set(id, { id, at: [...at], in: space });
    }
    /** Looks at one instance. */
    async instance(id) {
        return (await this.client.instance(this.id, id));
    }
    /** Lists the instances that pass every filter. */
    async instances(query = {}) {
        return (await this.#ask({ instances: query })).instances;
    }
    /** Lists what an actor can do, or why it can't. */
    async actions(query) {
        return (await this.#ask({ actions: query })).actions;
    }
    /** Plans, without changing the world. */
    plan(actor, goal) {
        return this.client.plan(this.id, actor, goal);
    }
    async #ask(question) {
        const [answer] = await this.client.ask(this.id, [question]);
        if (!answer || answer.error)
            throw new KbdError(422, "invalid", answer?.error ?? "there was no answer");
        return answer;
    }
    /**
     * Call this each frame with the seconds that have passed. The library answers within the call.
     * While a server's answer is on its way, time and commands gather for the next step.
     */
    update(seconds) {
        if (!(seconds >= 0 && seconds < Infinity))
            throw new RangeError(`a frame can't take ${seconds} seconds`);
        this.#owed += seconds;
        this.#land();
        this.#tellAll();
        if (this.isBusy)
            return;
        this.#queuePositions();
        if (this.#owed === 0 && this.#queued.length === 0)
            return;
        const passing = Math.min(this.#owed, maxSeconds);
        this.#owed -= passing;
        this.#launch({ seconds: passing, commands: this.#queued.splice(0, maxCommands), key: newKey() });
        this.#land();
        this.#tellAll();
    }
    /** Saves the world, with the commands that have been queued. Write the bytes into the game's save file. */
    save() {
        return this.#inTurn(() => this.client.save(this.id));
    }
    /** Takes up a saved world in this one's place, after the commands that have been queued. No event of the old one comes afterwards. */
    restore(save) {
        return this.#inTurn(async () => {
            ({ tick: this.tick, up: this.up } = await this.client.restore(this.id, save));
            this.#follows = undefined;
            this.#owed = this.#untold.length = 0;
        });
    }
    /** Makes a call between two steps. */
    #inTurn(call) {
        this.#queuePositions();
        const commands = this.#queued.splice(0);
        const turn = async () => {
            try {
                await this.#finishFlight();
                while (commands.length > 0) {
                    this.#launch({ seconds: 0, commands: commands.splice(0, maxCommands), key: newKey() });
                    await this.#finishFlight();
                }
                return await call();
            }
            finally {
                this.#queued.unshift(...commands); // Those that a failure kept back.
                this.#holds--;
            }
        };
        this.#holds++;
        const done = this.#lastHold.then(turn, turn);
        this.#lastHold = done;
        return done;
    }
    async #finishFlight() {
        while (this.#flight) {
            await this.#flight.arrival;
            const error = this.#land();
            if (error)
                throw error;
        }
    }
    #queuePositions() {
        if (this.#positions.size > 0)
            this.#queued.push({ type: "locate", positions: [...this.#positions.values()] });
        this.#positions.clear();
    }
    #launch(flight) {
        this.#flight = flight;
        flight.outcome = undefined;
        const arrive = (reply) => {
            flight.outcome = reply;
        };
        const fail = (cause) => {
            flight.outcome = cause instanceof KbdError ? cause : new KbdError(0, "unreadable", `${cause}`, [], { cause });
        };
        const body = encoder.encode(JSON.stringify({ seconds: flight.seconds, commands: flight.commands, after_tick: this.#follows }));
        try {
            const reply = this.client.transport.send({ method: "POST", path: this.#stepPath, body, idempotencyKey: flight.key });
            if (reply instanceof Promise)
                flight.arrival = reply.then(arrive, fail);
            else
                arrive(reply);
        }
        catch (cause) {
            fail(cause);
        }
    }
    /** Takes the step's answer if it has come, and gives the error if it has failed. */
    #land() {
        while (this.#flight?.outcome) {
            const flight = this.#flight;
            this.#flight = undefined;
            try {
                if (flight.outcome instanceof KbdError)
                    throw flight.outcome;
                this.#take(flight.commands, read(flight.outcome));
            }
            catch (error) {
                if (!(error instanceof KbdError))
                    throw error;
                if (!this.#recover(flight, error))
                    return error;
            }
        }
    }
    #tellAll() {
        while (this.#untold.length > 0)
            this.#untold.shift()?.(); // A listener that throws loses no later event.
    }
    #take(commands, { tick, results, events }) {
        this.#follows = this.tick = tick;
        commands.forEach((command, i) => {
            this.#tell("answered", command, results[i]);
        });
        for (const event of events)
            this.#tell("happened", event);
    }
    /** Deals with a step that has failed, and says whether the game needn't hear of it. */
    #recover(flight, error) {
        const maybeApplied = flight.resent || flight.outcome.repeated;
        if (this.#follows !== undefined && (error.code === "stale" || (error.code === "expired" && !maybeApplied))) {
            this.#follows = undefined; // Somebody else has stepped or replaced the world, and this step is surely still to be applied.
            this.#launch(flight);
            return true;
        }
        // A command with a wrong field is refused by itself, so that it doesn't cost the rest of its step.
        const [{ location = "", message = "" } = {}] = error.errors;
        const place = /^body\.commands\[(\d+)\]/.exec(location);
        for (const command of place ? flight.commands.splice(Number(place[1]), 1) : []) {
            this.#tell("answered", command, { ok: false, error: `${location}: ${message}` });
            this.#launch(flight);
            return true;
        }
        if (error.isTransient)
            this.#launch({ ...flight, resent: true });
        if (this.#listeners.failed.size === 0)
            throw error;
        this.#tell("failed", error);
        return false;
    }
    #tell(what, ...told) {
        for (const listener of this.#listeners[what])
            this.#untold.push(() => listener(...told));
    }
}

import type { KbdClient } from "./client.js";
import { KbdError } from "./error.js";
import type { ActionQuery, Changes, Command, Condition, Instance, InstanceQuery, Names, Offer, Plan, Point } from "./names.js";
import { type Bytes } from "./transport.js";
import type * as wire from "./wire.js";
/** What a KbdWorld tells its listeners. */
export interface WorldEvents<N extends Names> {
    /** An event, in order. */
    happened: [event: N["event"]];
    /** A command and its result, which has an error if it was refused. */
    answered: [command: Command<N>, result: wire.CommandResult];
    /** A step failed. After a transient failure it is sent again; after any other it is dropped. With no listener, update throws. */
    failed: [error: KbdError];
}
/** A world that the game steps from its frame loop. It never waits for a server, and calls its listeners inside update. */
export declare class KbdWorld<N extends Names = Names> {
    #private;
    readonly client: KbdClient;
    readonly id: string;
    /** The axis that points up. The axes are right-handed. */
    up: wire.World["up"];
    /** The tick of the last answer. */
    tick: number;
    /** KbdClient's startWorld and openWorld make one. */
    constructor(client: KbdClient, { id, up, tick }: wire.World);
    /** Adds a listener, and gives the function that takes it away. */
    on<K extends keyof WorldEvents<N>>(what: K, listener: (...told: WorldEvents<N>[K]) => void): () => void;
    /** Whether a step, a save or a restore awaits its answer. */
    get isBusy(): boolean;
    /** Queues any command for the next step. */
    send(command: Command<N>): void;
    /** Has the game carry out an actor's steps, or everyone's. A report may be so many seconds overdue. */
    delegate(actor?: string, seconds?: number): void;
    /** Reports that a step was carried out. A late or repeated report does no harm. */
    done(step: string): void;
    /** Reports that a step couldn't be carried out, so that its agent tries another way. */
    fail(step: string, message?: string): void;
    /** Has an actor walk up to a target and act. */
    perform(actor: string, action: N["action"], target: string, tool?: string): void;
    /** Has an actor plan and act until a goal is met. */
    pursue(actor: string, goal: N["goal"] | Condition): void;
    /** Places an asset by its name. The library knows only those that the world was baked with. */
    spawn(id: string, asset: string, at: Point): void;
    /** Gives a character another role: that of an asset, or else a class. */
    transform(id: string, into: {
        asset: string;
    } | {
        class: N["class"];
    }): void;
    /** Gives one character a goal, or takes it away. */
    setGoal(actor: string, goal: N["goal"], has?: boolean): void;
    /** Makes or ends a relation, such as owns. */
    relate(id: string, relation: N["relation"], target: string, holds?: boolean): void;
    /** Changes attributes. */
    set(id: string, attributes: Changes<N>): void;
    /** Says where the game has an instance. Positions go in a batch, and only the latest of each. */
    locate(id: string, at: Point, space?: string): void;
    /** Looks at one instance. */
    instance(id: string): Promise<Instance<N>>;
    /** Lists the instances that pass every filter. */
    instances(query?: InstanceQuery<N>): Promise<Instance<N>[]>;
    /** Lists what an actor can do, or why it can't. */
    actions(query: ActionQuery<N>): Promise<Offer<N>[]>;
    /** Plans, without changing the world. */
    plan(actor: string, goal: N["goal"] | Condition): Promise<Plan<N>>;
    /**
     * Call this each frame with the seconds that have passed. The library answers within the call.
     * While a server's answer is on its way, time and commands gather for the next step.
     */
    update(seconds: number): void;
    /** Saves the world, with the commands that have been queued. Write the bytes into the game's save file. */
    save(): Promise<Bytes>;
    /** Takes up a saved world in this one's place, after the commands that have been queued. No event of the old one comes afterwards. */
    restore(save: ArrayBuffer | Uint8Array): Promise<void>;
}

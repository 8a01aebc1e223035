import type * as wire from "./wire.js";
/** The names that a world has. With the type that `kbd export code` writes in its place, a typo is a compile error. */
export interface Names {
    class: string;
    action: string;
    goal: string;
    relation: string;
    input: string;
    attributes: Record<string, number | boolean | string>;
    event: wire.Event;
}
/** A point in the world's own axes, as x, y and z. */
export type Point = readonly number[];
/** An expression that stands in place of a goal's name. Its brackets tell it from a misspelt one. */
export type Condition = `(${string})`;
export declare function condition(expression: string): Condition;
/** Attributes to set. A number may be text with a unit, as in "5 kg". */
export type Changes<N extends Names> = {
    [A in keyof N["attributes"]]?: N["attributes"][A] | (N["attributes"][A] extends number ? `${number} ${string}` : never);
};
/** Something that the game does to a world. */
export type Command<N extends Names = Names> = Omit<wire.Command, "class" | "action" | "goal" | "relation" | "input" | "attribute" | "attributes" | "at" | "origin" | "rotation"> & {
    class?: N["class"];
    action?: N["action"];
    goal?: N["goal"] | Condition;
    relation?: N["relation"];
    input?: N["input"];
    attribute?: keyof N["attributes"] & string;
    attributes?: Changes<N>;
    at?: Point;
    origin?: Point;
    rotation?: Point;
};
/** A copy of one instance's state. */
export type Instance<N extends Names = Names> = Omit<wire.Instance, "class" | "goal" | "attributes" | "inventory" | "relations" | "doing" | "using" | "steps"> & {
    class: N["class"];
    goal?: N["goal"] | Condition;
    attributes: Partial<N["attributes"]>;
    inventory: Partial<Record<N["class"], number>>;
    relations: Partial<Record<N["relation"], string[]>>;
    doing?: Step<N>;
    using: Step<N>[];
    steps: Step<N>[];
};
/** An action on a target, perhaps with a tool. */
export type Step<N extends Pick<Names, "action"> = Names> = Omit<wire.Step, "action"> & {
    action: N["action"];
};
/** A plan, or the reason for none. */
export type Plan<N extends Names = Names> = Omit<wire.Plan, "steps"> & {
    steps: Step<N>[];
};
export type InstanceQuery<N extends Names> = wire.InstanceQuery & {
    class?: N["class"];
    action?: N["action"];
    supplies?: N["class"];
    demands?: N["class"];
};
export type ActionQuery<N extends Names> = wire.ActionQuery & {
    action?: N["action"];
};
export type Offer<N extends Names> = wire.Offer & {
    action: N["action"];
};

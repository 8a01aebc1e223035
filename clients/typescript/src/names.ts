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

/** An expression that stands in place of a goal's name. */
export type Condition = string & { readonly isCondition: true };

export function condition(expression: string): Condition {
  return expression as Condition;
}

/** Attributes to set. A number may be text with a unit, as in "5 kg". */
export type Changes<N extends Names> = {
  [A in keyof N["attributes"]]?: N["attributes"][A] | (N["attributes"][A] extends number ? `${number} ${string}` : never);
};

/** Something that the game does to a world. */
export type Command<N extends Names = Names> = Omit<
  wire.Command,
  "class" | "action" | "goal" | "relation" | "input" | "attribute" | "attributes"
> & {
  class?: N["class"];
  action?: N["action"];
  goal?: N["goal"] | Condition;
  relation?: N["relation"];
  input?: N["input"];
  attribute?: keyof N["attributes"] & string;
  attributes?: Changes<N>;
};

/** A copy of one instance's state. */
export type Instance<N extends Names = Names> = Omit<wire.Instance, "class" | "goal" | "attributes" | "inventory"> & {
  class: N["class"];
  goal?: N["goal"];
  attributes: Partial<N["attributes"]>;
  inventory: Partial<Record<N["class"], number>>;
};

export type InstanceQuery<N extends Names> = wire.InstanceQuery & {
  class?: N["class"];
  action?: N["action"];
  supplies?: N["class"];
  demands?: N["class"];
};

export type ActionQuery<N extends Names> = wire.ActionQuery & { action?: N["action"] };

export type Offer<N extends Names> = wire.Offer & { action: N["action"] };

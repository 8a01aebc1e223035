// The parts of the API's types that the editor reads. /openapi.json has them whole.

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
export type Path = (string | number)[];
export type Value = number | boolean | string;

type LevelOperation = "place" | "room" | "door" | "move" | "resize" | "put" | "join" | "duplicate" | "remove";

export interface Edit {
  op: "set" | "delete" | "insert" | "rename" | "rename_all" | LevelOperation;
  path: Path;
  value?: Json;
}

export interface Finding {
  file: string;
  line: number;
  column: number;
  path: string[];
  message: string;
  warning: boolean;
}

export interface Attribute {
  name: string;
  type: "number" | "boolean" | "state";
  min?: number;
  max?: number;
  unit?: string;
  states?: string[];
  default: Value;
}

export interface Class {
  name: string;
  file: string;
  line: number;
  parents?: string[];
  lineage: string[];
  model?: string;
  concept?: string;
  ancestry?: string[];
  affords?: string[];
  goals?: string[];
  acts?: boolean;
  unit?: string;
  attributes?: Record<string, Value>;
  inventory?: Record<string, number>;
  supports?: { class: string; within: number; height: number };
  door?: boolean;
}

export interface Placed {
  id: string;
  class: string;
  file: string;
  line: number;
  in?: string;
  at: number[];
  rotation?: number[];
  offset?: number[];
  part?: boolean;
  floor?: string;
  joins?: string[];
  extent?: number[];
  copies?: number;
  position: number[];
  space?: string;
  on?: string;
  bounds?: { min: number[]; max: number[] };
  moves_with?: string[];
}

export interface Outline {
  up: "y" | "z";
  attributes: Attribute[];
  actions: string[];
  goals: string[];
  classes: Class[];
  instances: Placed[];
  models?: Look[];
  animations?: Record<string, string>;
}

/** An entry under a file's `models`. */
export interface Look {
  name: string;
  file?: string;
  scale?: number;
  stretch?: number[];
  pivot?: number[];
  turn?: number;
  size?: number[];
  placeholder?: boolean;
  clips?: Record<string, string>;
}

export interface Draft {
  text: string;
  document?: Json;
  outline?: Outline;
  problems: Finding[];
}

export interface Member {
  key: string;
  name?: string;
  value?: string;
  service?: Json;
  from: string;
}

export interface Curve {
  label?: string;
  points: [number, number][];
}

export interface FormulaPlot {
  service: string;
  formula: string;
  x: "distance" | "time";
  y: string;
  unit?: string;
  curves: Curve[];
}

export interface ClassDescription {
  name: string;
  definition: Json;
  text: string;
  members: Member[];
  plots: FormulaPlot[];
}

export interface Sense {
  id: string;
  parent: string;
  score: number;
}

export interface Judgement {
  suggested: boolean;
  score: number;
  because: string[];
}

export interface Suggestion {
  name: string;
  kind: "object" | "character" | "unknown";
  concept: Sense | null;
  affordances: (Judgement & { action: string })[];
  goals: (Judgement & { goal: string })[];
  alternatives: Sense[];
}

export interface NextObject {
  name: string;
  because: string[];
}

export interface Concept {
  id: string;
  words: string[];
  parents: string[];
  gloss?: string;
  distance?: number;
}

export interface Step {
  action: string;
  target: string;
  service: string;
  with?: string;
}

export interface Offer extends Step {
  possible: boolean;
  useful: boolean;
  why?: string;
}

export interface Instance {
  id: string;
  class: string;
  in?: string;
  at: number[];
  rotation?: number[];
  offset?: number[];
  part?: boolean;
  attributes: Record<string, Value>;
  inventory: Record<string, number>;
  relations: Record<string, string[]>;
  doing?: Step;
  using: Step[];
  goal?: string;
  steps: Step[];
}

export interface WorldEvent extends Partial<Step> {
  tick: number;
  type: string;
  actor?: string;
  id?: string;
  class?: string;
  quantity?: number;
  unit?: string;
  from?: string;
  to?: string;
  relation?: string;
  attribute?: string;
  old?: Value;
  value?: Value;
  goal?: string;
  steps?: Step[];
  for?: Cast;
  name?: string;
  points?: number;
  original?: Happening;
  rewrite?: Happening[];
  message?: string;
}

/** The ids of participants, by their names. */
export type Cast = Record<string, string>;

export interface Happening {
  name: string;
  for?: Cast;
}

export interface Process extends Happening {
  since_tick: number;
}

export interface GoalStatus {
  goal: string;
  for?: Cast;
  priority: number;
  ordered?: boolean;
  state: string;
  reason?: string;
  why?: string;
  times_met: number;
}

export interface Mind {
  actor: string;
  controlled: boolean;
  needs: Record<string, Value>;
  goals: GoalStatus[];
  steps: Step[];
  claims: { target: string; service?: string }[];
}

export interface Scenario {
  title?: string;
  text?: string;
  player?: string;
  paused: boolean;
  outcome?: "won" | "lost";
  objectives: { name: string; text?: string; optional?: boolean; status: "pending" | "met" | "failed" }[];
  score: number;
  difficulty?: string;
  difficulties: string[];
  inputs: string[];
  camera?: string;
  cameras: Camera[];
}

export interface Camera {
  name: string;
  at: number[];
  follow?: string;
  look_at?: string;
  towards?: number[];
  fov: number;
}

export type Command = { type: string } & Record<string, Json | undefined>;

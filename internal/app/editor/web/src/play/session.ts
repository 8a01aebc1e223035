// A world on the server that this tab steps, as a game would.

import { batch, effect, signal } from "@preact/signals";
import { get, post, Refusal, request, url } from "../api";
import { isCharacter } from "../map/glyph";
import { classes, errors, settled, text } from "../state/draft";
import { complain, forgive, messageOf, selection, tell, view, welcome } from "../state/ui";
import type { Command, Instance, Mind, Offer, Process, Scenario, WorldEvent } from "../types";
import { forgetHistory, plotted, recordHistory } from "./history";
import type { Report } from "./report";

const FRAME = 100;
const KEEPALIVE = 30_000;
const MAX_EVENTS = 5000;
export const MAX_INSTANCES = 5000;
export const speeds = [1, 2, 5, 20] as const;

/** All that is shown of one moment. */
export interface Frame {
  seconds: number;
  tickSeconds: number;
  /** By the game's clock, in a world that has a day. */
  day?: number;
  hour?: number;
  instances: Map<string, Instance>;
  processes: Process[];
  scenario?: Scenario;
  /** Of the selected character. */
  mind?: Mind;
  /** To the controlled one. */
  offers: Offer[];
}

export type Logged = WorldEvent & { serial: number };

export const frame = signal<Frame | undefined>(undefined);
export const events = signal<Logged[]>([]);
export const running = signal(false);
export const speed = signal<(typeof speeds)[number]>(1);
export const controlled = signal<string | undefined>(undefined);
export const failure = signal("");

/** The server deletes a world with an id of this form once it has had no keepalive for some minutes. */
const id = `editor-tab-${[...crypto.getRandomValues(new Uint8Array(16))].map((n) => n.toString(16).padStart(2, "0")).join("")}`;
const world = url`/v1/worlds/${id}`;
/** The text that the world was started from. */
let source: string | undefined;
let hosted = false;
let hasScenario = false;
let tickSeconds = 0.1;
let seconds = 0;
let day: { seconds: number; startHour: number } | undefined;
let serial = 0;
let queue: Promise<unknown> = Promise.resolve();

/** Runs work after all that came before it. A failure stops the clock. */
function enqueue(work: () => Promise<unknown>) {
  queue = queue.then(work).catch((error) => {
    running.value = false;
    if (frame.value && error instanceof Refusal && error.code === "not_found") restartIfGone(error);
    else if (frame.value) complain(error);
    else failure.value = messageOf(error);
  });
  return queue;
}

/** The world is gone if the server has restarted without a store, or has been out of reach for long. */
function restartIfGone(error: Refusal) {
  enqueue(async () => {
    if (
      await get(world).then(
        () => true,
        () => false,
      )
    )
      return complain(error);
    await start();
    tell("The server no longer had this tab's world, so it has started again.");
  });
}

const mindOf = (actor: string) => get<Mind>(world + url`/instances/${actor}/mind`);

export const getReport = () => get<Report>(`${world}/report`);

async function look() {
  const list = await get<{ instances: Instance[] }>(`${world}/instances?limit=${MAX_INSTANCES}`);
  const instances = new Map(list.instances.map((i) => [i.id, i]));
  const selected = instances.get(selection.value[0] ?? controlled.value ?? "");
  const actor = instances.get(controlled.value ?? "");
  const [mind, offers, processes, scenario] = await Promise.all([
    selected && isCharacter(classes.value.get(selected.class)) ? mindOf(selected.id) : undefined,
    actor && get<{ actions: Offer[] }>(world + url`/actions?actor=${actor.id}`),
    get<{ processes: Process[] }>(`${world}/processes`),
    hasScenario ? get<Scenario>(`${world}/scenario`) : undefined,
  ]);
  recordHistory(seconds, instances);
  const hours = day && day.startHour + (24 * seconds) / day.seconds;
  frame.value = {
    seconds,
    tickSeconds,
    day: hours === undefined ? undefined : 1 + Math.floor(hours / 24),
    hour: hours && hours % 24,
    instances,
    mind,
    offers: offers?.actions ?? [],
    processes: processes.processes,
    scenario,
  };
  if (!actor) controlled.value = undefined;
}

async function advance(by: number, commands: Command[] = []) {
  type Stepped = { tick: number; results: { error?: string }[]; events: WorldEvent[] };
  const out = await post<Stepped>(`${world}/step`, { seconds: by, commands });
  seconds = out.tick * tickSeconds;
  const refusal = out.results.find((r) => r.error)?.error;
  if (refusal) tell(refusal, true);
  else if (commands.length > 0) forgive();
  if (out.events.length > 0)
    events.value = [...events.value, ...out.events.map((e) => ({ ...e, serial: serial++ }))].slice(-MAX_EVENTS);
  if (out.events.some((e) => e.type === "scenario_ended")) running.value = false;
  await look();
}

async function start() {
  await settled();
  batch(() => {
    frame.value = controlled.value = source = undefined;
    events.value = [];
    failure.value = "";
  });
  forgetHistory();
  if (errors.value.length > 0) return;
  const body = text.value;
  type Started = { tick_seconds: number; day_seconds: number; time_of_day?: { hour: number } };
  const started: Started = await (await request("PUT", world, { body })).json();
  hosted = true;
  day = started.time_of_day && { seconds: started.day_seconds, startHour: started.time_of_day.hour };
  hasScenario = await get(`${world}/scenario`).then(
    () => true,
    () => false,
  );
  [source, tickSeconds, seconds] = [body, started.tick_seconds, 0];
  await look();
  plotted.value = plotted.value.filter((p) => frame.value?.instances.has(p.id));
}

export const restart = () => enqueue(start);

/** Starts the world, unless it is running from the present text already. */
export const refresh = () => enqueue(async () => (await settled()) && source !== text.value && start());

/** Goes to the Play view and lets the clock run. */
export async function play() {
  view.value = "Play";
  welcome.value = false;
  await refresh();
  running.value = !!frame.value;
}

export function step() {
  running.value = false;
  return enqueue(() => advance(tickSeconds));
}

export const send = (...commands: Command[]) => enqueue(() => advance(0, commands));

/** Lets an actor try anything. What wouldn't work does nothing, and this says why. */
export function attempt(actor: string, action: string, target: string, tool: string) {
  return enqueue(async () => {
    const query = url`/actions?refused=true&actor=${actor}&action=${action}&target=${target}`;
    const { actions } = await get<{ actions: Offer[] }>(world + query + (tool && url`&with=${tool}`));
    await advance(0, [{ type: "perform", actor, action, target, with: tool || undefined, free: true }]);
    if (actions.some((offer) => offer.possible)) running.value = true;
    else tell(`Nothing happens: ${actions[0]?.why}.`);
  });
}

/** Has the character leave its own goals alone or, with none, take them up again. A goal that it was given ends with that. */
export function control(actor?: string) {
  return enqueue(async () => {
    const old = controlled.value;
    controlled.value = actor;
    const commands: Command[] = [];
    if (old && (await mindOf(old)).goals.some((g) => g.ordered)) commands.push({ type: "stop", actor: old });
    if (old) commands.push({ type: "release", actor: old });
    if (actor) commands.push({ type: "control", actor });
    await advance(0, commands);
  });
}

effect(() => {
  if (!running.value || view.value !== "Play") return;
  let [last, going] = [performance.now(), true];
  const turn = async () => {
    const now = performance.now();
    // A slow server or a hidden tab slows the clock, and doesn't make it leap.
    const passed = Math.min(now - last, 5 * FRAME) / 1000;
    last = now;
    await enqueue(async () => going && source !== undefined && advance(passed * speed.peek()));
    if (going) setTimeout(turn, now + FRAME - performance.now());
  };
  setTimeout(turn, FRAME);
  return () => {
    going = false;
  };
});

selection.subscribe(() => {
  if (frame.peek() && view.peek() === "Play") enqueue(look);
});

// A keepalive that fails is made up for by the next.
setInterval(() => hosted && request("POST", `${world}/keepalive`).catch(() => {}), KEEPALIVE);

addEventListener("pagehide", () => {
  if (hosted) request("DELETE", world, { keepalive: true }).catch(() => {});
  [hosted, source] = [false, undefined];
});

// A small game on kbd's WebAssembly build. It has no server, and no script for any character.
import { KbdClient, type KbdWorld, type Point, type Scenario } from "kbd";
import { area, bakedFile, covers, footprint, isDoor, isRoom, nameOf, player, type Thing } from "./level";
import type { Action, Tavern } from "./names";
import { element, log, showActions, showObjectives } from "./panel";
import { lineOf, speechOf, verbOf } from "./speech";
import { View } from "./view";

const id = "tavern";
const saveKey = "kbd tavern";
const directions: Record<string, [x: number, z: number]> = {
  ArrowLeft: [-1, 0],
  KeyA: [-1, 0],
  ArrowRight: [1, 0],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  KeyW: [0, -1],
  ArrowDown: [0, 1],
  KeyS: [0, 1],
};
/** These are offered without a click, for what is near. */
const handy = new Set<Action>(["open", "sit", "eat", "drink", "talk", "steal", "repay"]);

const view = new View(document.getElementsByTagName("canvas")[0] as HTMLCanvasElement);
const pressed = new Set<string>();
const kbd = await KbdClient.inProcess().catch((error) => {
  element("status").textContent = error.message;
  throw error;
});
let world: KbdWorld<Tavern>;
let things: Thing[] = [];
let chosen: string | undefined;

/** Starts afresh, or from a save. */
async function begin(save?: Uint8Array): Promise<void> {
  if (save) await world.restore(save);
  else await start();
  chosen = undefined;
  element("log").replaceChildren();
  await look(true);
}

async function start(): Promise<void> {
  world = await kbd.startWorld<Tavern>(id, bakedFile, 1);
  world.send({ type: "control", actor: player }); // Or else the traveller would choose a seat by itself.
  world.on("happened", (event) => {
    const [line, [speaker, words] = []] = [lineOf(event), speechOf(event)];
    if (line) log(line);
    if (speaker && words) view.say(speaker, words);
  });
  world.on("answered", (command, { error }) => {
    if (error && pressed.size === 0) log(command.type === "go" ? "You can't get there. Is a door shut?" : `You can't: ${error}.`);
  });
}

/** Reads the people after each tick, and everything now and then. */
async function look(atEverything: boolean): Promise<void> {
  if (!atEverything) {
    const people = new Map((await world.instances({ class: "humanoid" })).map((person) => [person.id, person]));
    things = things.map((thing) => people.get(thing.id) ?? thing);
    return;
  }
  things = await world.instances();
  const me = things.find((thing) => thing.id === player);
  const { hunger = 0, thirst = 0, health = 0, wanted } = me?.attributes ?? {};
  const held = Object.keys(me?.inventory ?? {}).map(nameOf);
  element("status").textContent =
    `Hunger ${Math.round(hunger)}, thirst ${Math.round(thirst)}, health ${Math.round(health)}. ` +
    `You hold ${held.join(", ") || "nothing"}.${wanted ? " You are wanted!" : ""}`;
  showObjectives(await kbd.call<Scenario>("GET", `${KbdClient.pathOf(id)}/scenario`));
  await offer();
}

async function offer(): Promise<void> {
  if (!things.some((thing) => thing.id === chosen)) chosen = undefined;
  const offers = await world.actions({ actor: player, useful: true, ...(chosen ? { target: chosen } : { within: 2.5 }) });
  const actions = new Map<string, () => void>();
  for (const { action, target, with: tool } of offers.filter(({ action }) => chosen || handy.has(action))) {
    const label = `${verbOf(action)} ${nameOf(target)}${tool ? ` with ${nameOf(tool)}` : ""}`;
    actions.set(label, () => {
      world.perform(player, action, target, tool);
      chosen = undefined;
    });
  }
  showActions(chosen ? nameOf(chosen) : "Near you", actions);
}

function walkTo(at: Point): void {
  const rooms = things.filter((thing) => isRoom(thing) && covers(footprint(thing), at));
  const room = rooms.sort((a, b) => area(a) - area(b))[0];
  if (room) world.send({ type: "go", actor: player, at, in: room.id, pace: 1.6 });
}

/** Heads a short way along the keys that are down, and opens a door that is in the way. */
function steer(): void {
  const me = things.find((thing) => thing.id === player);
  if (!me || pressed.size === 0 || me.doing?.action === "open") return;
  let { x, z } = footprint(me);
  for (const key of pressed) {
    const [dx = 0, dz = 0] = directions[key] ?? [];
    [x, z] = [x + 0.6 * dx, z + 0.6 * dz];
  }
  const door = things.find((thing) => isDoor(thing) && !thing.attributes.open && covers(footprint(thing), [x, 0, z], 0.3));
  if (door) world.perform(player, "open", door.id);
  else walkTo([x, 0, z]);
}

let last = performance.now();
async function frame(now: number): Promise<void> {
  const [seconds, before] = [Math.min(Math.max(now - last, 0) / 1000, 0.25), world.tick];
  last = now;
  world.update(seconds);
  if (world.tick !== before) {
    await look(Math.floor(world.tick / 5) !== Math.floor(before / 5));
    steer();
  }
  view.draw(things, chosen, seconds);
  requestAnimationFrame(frame);
}

addEventListener("keydown", (event) => {
  if (!directions[event.code] || event.ctrlKey || event.metaKey) return;
  pressed.add(event.code);
  chosen = undefined;
  event.preventDefault();
});
addEventListener("keyup", (event) => pressed.delete(event.code));
addEventListener("blur", () => pressed.clear());
view.canvas.onclick = async (event) => {
  const point = view.pointAt(event);
  chosen = view.thingAt(point, things)?.id;
  if (!chosen) walkTo(point);
  await offer();
};

/** Makes a button's handler, which tells of a failure such as full storage. */
const trying = (act: () => Promise<void>) => () => act().catch((error) => log(error.message));
element("restart").onclick = trying(begin);
element("save").onclick = trying(async () => {
  localStorage.setItem(saveKey, Array.from(await world.save(), (byte) => String.fromCharCode(byte)).join(""));
  log("Saved.");
});
element("load").onclick = trying(async () => {
  const saved = localStorage.getItem(saveKey);
  if (saved) await begin(Uint8Array.from(saved, (char) => char.charCodeAt(0)));
  log(saved ? "Loaded." : "Nothing has been saved.");
});

await begin();
requestAnimationFrame(frame);

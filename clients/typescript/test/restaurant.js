// A game without graphics that runs the restaurant and carries out its characters' steps. It is
// careless on purpose: it makes every report twice, and sits on one step until kbd gives up on it.
//
//     node restaurant.js baked.json
//     node restaurant.js restaurant.yaml URL KEY
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { condition, KbdClient } from "kbd";

const [file, url, key] = process.argv.slice(2);
const [id, frame, speed] = ["café/№ 1 🍰", 0.1, 1.4];
const kbd = url ? new KbdClient(url, { key }) : await KbdClient.inProcess();
const world = await kbd.startWorld(id, readFileSync(file), 2n ** 64n - 1n);
const places = new Map((await world.instances()).map((instance) => [instance.id, instance.at]));
const tally = { frames: 900, deeds: [], reports: 0, repeated: 0, late: 0, skipped: 0 };
const chores = new Map();
const toRepeat = [];
let withheld;

world.on("answered", (command, result) => {
  assert(result.ok, result.error);
  if (command.type === "done") tally.skipped += result.skipped?.length ?? 0;
});
world.on("happened", ({ type, actor, action, target, step, at, seconds = 0 }) => {
  if (type === "performed") tally.deeds.push(`${actor} ${action} ${target}`);
  else if (type === "walking" && !withheld) withheld = step;
  else if (type === "walking") chores.set(actor, { step, at });
  else if (type === "started" && step) chores.set(actor, { step, seconds });
  else if (type === "cancelled" && step === withheld) {
    world.done(step);
    tally.late++;
  } else if (type === "cancelled" && chores.get(actor)?.step === step) chores.delete(actor);
});

/** Works at a chore for one frame, and tells whether it is done. */
function carryOn(actor, chore) {
  if (!chore.at) {
    chore.seconds -= frame;
    return chore.seconds <= 0;
  }
  const from = places.get(actor);
  const share = Math.min(1, (speed * frame) / Math.hypot(...from.map((n, i) => chore.at[i] - n)));
  const at = from.map((n, i) => n + (chore.at[i] - n) * share);
  places.set(actor, at);
  world.locate(actor, at);
  return share === 1;
}

world.delegate(undefined, 3);
for (let i = 0; i < tally.frames; i++) {
  tally.repeated += toRepeat.length;
  for (const step of toRepeat.splice(0)) world.done(step);
  for (const [actor, chore] of chores) {
    if (!carryOn(actor, chore)) continue;
    chores.delete(actor);
    world.done(chore.step);
    toRepeat.push(chore.step);
    tally.reports++;
  }
  world.update(frame);
  assert(url || !world.isBusy, "the library didn't answer within update");
  // A real game would draw meanwhile. This one runs as fast as the answers come.
  for (; world.isBusy; world.update(0)) await setImmediate();
}

await kbd.restore("copy", await kbd.save(id));
assert.equal((await kbd.getWorld("copy")).seed, "18446744073709551615");
const copy = await kbd.openWorld("copy");
assert.equal((await copy.instance("customer")).attributes.seated, true);
assert((await copy.plan("waitress", condition("holds(actor, vase)"))).found);
assert((await copy.actions({ actor: "waitress", target: "vase" })).some((offer) => offer.action === "pick_up"));
let refused = 0;
copy.on("answered", (_, { ok }) => ok || refused++);
copy.send({ type: "done", step: 1 });
copy.set("customer", { hunger: 77 });
const [start, save] = [copy.tick, await copy.save()];
copy.update(5);
assert.equal(refused, 1);
copy.send({ type: "remove", id: "customer" });
const restoring = copy.restore(save);
copy.set("customer", { thirst: 66 });
await restoring;
copy.on("happened", (event) => assert.equal(event.attribute, "thirst"));
await copy.save();
copy.update(0);
const { hunger, thirst } = (await copy.instance("customer")).attributes;
assert.deepEqual([copy.tick, hunger, thirst], [start, 77, 66]);
await assert.rejects(kbd.putWorld("copy", "kbd: 1\ninstances: {x: {class: nothing}}\n"), { code: "invalid", message: /:2:/ });
await kbd.deleteWorld("copy");
await assert.rejects(kbd.save("copy"), { code: "not_found" });
if (url) {
  const odd = 'Chair "1" \\ \t é 🍰';
  assert.equal((await kbd.suggest([odd]))[0].name, odd);
  assert((await kbd.events(id, "0")).events.length > 0);
}
console.log(JSON.stringify({ ...tally, tick: world.tick }));

// Makes the mistakes that a game might, and expects a KbdError for each, after which the library goes on.
import assert from "node:assert/strict";
import { KbdClient } from "kbd";

await assert.rejects(KbdClient.inProcess({ wasm: new URL("file:///nowhere/kbd.wasm") }), { code: "unreadable" });
const kbd = await KbdClient.inProcess({ maxMemory: 200 });
const world = await kbd.startWorld("w", { kbd: 1, classes: { coin: {} }, instances: { a: { class: "coin" } } });
const invalid = { name: "KbdError", code: "invalid" };

// Go's frames take the host's stack too, which is far smaller than what Go's own may grow to.
for (const depth of [60, 500, 999, 4000, 9000, 90_000]) {
  const nested = (open, inner, close) => open.repeat(depth) + inner + close.repeat(depth);
  await assert.rejects(kbd.putWorld("deep", `kbd: 1\nclasses: ${nested("[", "", "]")}`), invalid);
  await assert.rejects(kbd.putWorld("deep", `{"kbd": 1, "classes": ${nested('{"a":', "1", "}")}}`), invalid);
  await assert.rejects(kbd.putWorld("deep", `kbd: 1\nclasses:\n${nested("- ", "a", "")}`), invalid);
  await assert.rejects(kbd.putLibrary("w", `{"library": ${nested("[", "", "]")}}`), invalid);
  await assert.rejects(kbd.call("POST", "/v1/worlds/w/step", nested("[", "", "]")), invalid);
  for (const goal of [nested("(", "x", ")"), nested("!", "x", ""), nested("1+", "x", "")]) {
    await assert.rejects(kbd.plan("w", "a", goal), invalid);
  }
}
const grid = { count: [1400, 1400, 1], spacing: [1, 1, 1] };
await assert.rejects(kbd.putWorld("large", { kbd: 1, classes: { coin: {} }, instances: { a: { class: "coin", grid } } }), {
  code: "too_large",
});
await assert.rejects(kbd.restore("w", new Uint8Array([0x1f, 0x8b, 8])), invalid);
await assert.rejects(kbd.suggest(["chair"]), { code: "not_found", message: /need a server/ });
await assert.rejects(world.instances({ class: "unicorn" }), invalid);
assert.throws(() => world.set("a", { shine: Number.NaN }), RangeError);
assert.throws(() => world.update(-1), RangeError);

world.update(1);
assert.equal(world.tick, 10);
kbd.close();
assert.throws(() => world.update(1), { code: "expired" });

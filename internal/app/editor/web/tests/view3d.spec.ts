import { truncate } from "node:fs/promises";
import { expect, type Page } from "@playwright/test";
import { test } from "./editor";
import { block, gltf, obj, png, writeFolder } from "./models";

test.use({
  viewport: { width: 1000, height: 560 },
  launchOptions: { executablePath: process.env.CHROMIUM, args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] },
});

const view = (page: Page) => page.getByRole("application", { name: "3D view" });

/** Where each pure colour is in the 3D view, by its channels: "r" is red and "rb" magenta. Also how light the picture is. */
async function look(page: Page) {
  const picture = await page.screenshot({ clip: (await view(page).boundingBox()) ?? undefined });
  return page.evaluate(async (text) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen?.drawImage(image, 0, 0);
    const data = pen?.getImageData(0, 0, image.width, image.height).data ?? new Uint8ClampedArray();
    const found: Record<string, { pixels: number; x: number; y: number }> = {};
    let light = 0;
    for (let n = 0; n < data.length / 4; n++) {
      const rgb = [data[4 * n] ?? 0, data[4 * n + 1] ?? 0, data[4 * n + 2] ?? 0];
      light += (4 * (rgb[1] ?? 0)) / data.length;
      if (rgb.every((c) => c > 4) || rgb.some((c) => c > 4 && c < 50)) continue;
      const name = ["r", "g", "b"].filter((_, i) => (rgb[i] ?? 0) > 4).join("");
      const { pixels, x, y } = found[name] ?? { pixels: 0, x: 0, y: 0 };
      const mean = (old: number, next: number) => old + (next - old) / (pixels + 1);
      found[name] = { pixels: pixels + 1, x: mean(x, n % image.width), y: mean(y, Math.floor(n / image.width)) };
    }
    return {
      found,
      light,
      colours: Object.keys(found)
        .filter((name) => name && (found[name]?.pixels ?? 0) > 15)
        .sort(),
    };
  }, picture.toString("base64"));
}

const colours = (page: Page) => expect.poll(async () => (await look(page)).colours);

async function middleOf(page: Page, colour: string) {
  const { x = Number.NaN, y = Number.NaN } = (await look(page)).found[colour] ?? {};
  return { x, y };
}

const store = `kbd: 1
up: y
models: {ghost: {placeholder: true, size: [1, 1, 1]}}
classes:
  a: {model: Crate}
  b: {model: props/barrel.fbx}
  c: {model: keg}
  d: {model: cut}
  e: {model: huge}
  f: {model: loop}
  g: {model: remote}
  h: {model: many}
  i: {model: ghost}
instances:
  room: {class: space, extent: [8, 3, 6]}
  behind_the_near_wall: {class: a, in: room, at: [-2, 0, 2.2]}
  barrel: {class: b, in: room, at: [0, 0, 0]}
  keg: {class: c, in: room, at: [2, 0, 0]}
${[..."defghi"].map((name, x) => `  ${name}: {class: ${name}, in: room, at: [${x - 3}, 0, -2]}`).join("\n")}
`;

test("the designer's models are drawn and never sent, and a bad one is named while the rest go on", async ({
  editor: e,
  page,
}, info) => {
  const [plain, painted] = [block([1, 1, 1], [1, 0, 1]), gltf([{ name: "keg", size: [1, 1, 1] }], {}, "../Art/blue%20paint.png")];
  const folder = await writeFolder(info.outputPath("kit"), {
    "crate.gltf.glb": block([1, 1, 1], [1, 0, 0]).glb(),
    "props/barrel.obj": obj([100, 100, 100], "barrel.mtl"),
    "props/barrel.mtl": "newmtl paint\nKd 0 1 0\n",
    "props/keg.gltf": painted.text("keg.bin"),
    "props/keg.bin": painted.bin,
    "Art/blue paint.png": png([0, 0, 255]),
    "cut.glb": plain.glb().subarray(0, 100),
    "huge.glb": "",
    "loop.gltf": plain.text("props/keg.bin", { nodes: [{ children: [0] }] }),
    "remote.gltf": plain.text(new URL("/elsewhere.bin", page.url()).href),
    "many.gltf": plain.text("props/keg.bin", { accessors: [{ count: 2 ** 31, type: "VEC3", componentType: 5126 }] }),
    "ghost.glb": plain.glb(),
  });
  await truncate(`${folder}/huge.glb`, 129 << 20);
  await e.openText(store);
  const fetched = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .map((r) => r.name)
        .join(),
    );
  expect(await fetched()).not.toContain("three.js");

  const requests: string[] = [];
  page.on("request", (r) => requests.push(`${r.method()} ${new URL(r.url()).pathname}`));
  await e.drop(folder);
  await expect(e.section("Notes").getByRole("paragraph")).toHaveText([
    /^kit\/cut.glb is damaged/,
    /^kit\/huge.glb is too large.*128 MiB/,
    /^kit\/loop.gltf can't be read: its nodes don't form a tree/,
    /^kit\/remote.gltf can't be read: .*elsewhere.bin isn't in the folder/,
    /^kit\/many.gltf has over 30,000,000/,
  ]);
  await e.click("Dismiss the notes");
  await colours(page).toEqual(["b", "g", "r"]);
  expect(requests.sort()).toEqual(["GET /editor/pane.js", "GET /editor/three.js"]);

  await view(page).click({ position: await middleOf(page, "g") });
  await expect(e.field("Name")).toHaveValue("barrel");
  await page.reload();
  await e.click("Dismiss the notes");
  await colours(page).toEqual(["b", "g", "r"]);
});

const inn = `kbd: 1
day: {length: 48s, start: 12}
attributes: {fatigue: {}}
classes:
  seat: {model: stool, services: {sit: {action: sit, lasts: until_stopped}}}
  bed: {model: bed, services: {lie: {action: lie, lasts: until_stopped}}}
  mug: {model: mug, services: {take: {action: pick_up, do: [{move: self, to: actor}]}}}
  guest: {model: guest, can: [sit, lie, pick_up], attributes: [fatigue], speed: 50}
instances:
  stool: {class: seat, at: [2, 0, 0]}
  bed: {class: bed, at: [-2, 0, 0]}
  mug: {class: mug, at: [0, -1.5, 0]}
  ann: {class: guest}
scenario:
  player: ann
  cameras:
    side: {at: [0, -12, 2], towards: [0, 0, 1], fov: 30}
    away: {at: [0, -12, 2], towards: [0, -20, 0]}
  inputs:
    sit: {action: sit, target: stool}
    lie: {action: lie, target: bed}
    take: {action: pick_up, target: mug}
  triggers:
    turn: {input: turn, cut: away}
`;

test("a character plays its clips, carries, sits and lies, under the scenario's cameras and the hour's light", async ({
  editor: e,
  page,
  request,
}, info) => {
  const guest = gltf(
    [
      { name: "hips", translation: [0, 0.8, 0], size: [0.4, 0.6, 0.3], colour: [1, 0, 0], children: [1, 2] },
      { name: "head", translation: [0, 0.6, 0], size: [0.3, 0.3, 0.3], colour: [0, 0, 1] },
      { name: "hand.r", translation: [-0.5, 0.3, 0.2] },
    ],
    { Idle: { 1: [0, 0.6, 0] }, Sitting: { 0: [5, 0.3, 5] }, Odd: { 1: [0, 1.6, 0] } },
  );
  const folder = await writeFolder(info.outputPath("kit"), {
    "guest.gltf": guest.text(`data:application/octet-stream;base64,${guest.bin.toString("base64")}`),
    "stool.glb": block([0.5, 0.45, 0.5], [0, 1, 0]).glb(),
    "bed.glb": block([2, 0.5, 1], [0, 1, 1]).glb(),
    "mug.glb": block([0.25, 0.25, 0.25], [1, 0, 1]).glb(),
  });
  await page.setViewportSize({ width: 1000, height: 640 });
  await e.openText(inn);
  await e.drop(folder);
  await expect(view(page)).toBeVisible();
  const started = page.waitForRequest((r) => r.method() === "PUT");
  await page.keyboard.press("4");
  const world = (await started).url();
  await page.addStyleTag({ content: ".scenario, .bubble, .notices { display: none }" });
  await colours(page).toEqual(["b", "g", "gb", "r", "rb"]);
  const standing = await look(page);

  /** Gives an input as a game would, lets time pass, and has the editor catch up. */
  const after = async (input: string, seconds = 1) => {
    await request.post(`${world}/step`, { data: { seconds, commands: [{ type: "input", input }] } });
    const before = await page.getByRole("timer").innerText();
    await page.keyboard.press(".");
    await expect(page.getByRole("timer")).not.toHaveText(before);
    const { found, light, colours } = await look(page);
    return { at: (colour: string) => found[colour] ?? { x: Number.NaN, y: Number.NaN }, light, colours };
  };
  await after("take");
  const seated = await after("sit");
  expect(Math.abs(seated.at("r").x - seated.at("g").x)).toBeLessThan(4);
  expect(seated.at("g").y - seated.at("r").y).toBeGreaterThan(15);
  expect(seated.at("b").y).toBeGreaterThan((standing.found.b?.y ?? 0) + 10);
  expect(Math.hypot(seated.at("rb").x - seated.at("r").x, seated.at("rb").y - seated.at("r").y)).toBeLessThan(45);

  const lying = await after("lie", 20);
  expect(Math.abs(lying.at("b").y - lying.at("r").y)).toBeLessThan(4);
  expect(lying.at("gb").y - lying.at("r").y).toBeGreaterThan(10);
  expect(lying.light).toBeLessThan(standing.light * 0.7);

  expect((await after("turn")).colours).toEqual([]);
  await expect(e.field("Camera").getByRole("option", { selected: true })).toHaveText("Scenario: away");
  await e.field("Camera").selectOption("side");
  await colours(page).toContain("r");
  await view(page).click({ position: await middleOf(page, "r") });
  await expect(e.inspector.getByRole("heading", { name: "ann" })).toBeVisible();

  await e.click("Model");
  await expect(e.field("Clip for sit").getByRole("option", { selected: true })).toHaveText("Sitting (by name)");
  await e.field("Clip for idle").selectOption("Odd");
  await expect.poll(async () => (await middleOf(page, "b")).y).toBeLessThan((standing.found.b?.y ?? 0) - 30);
  expect(String(await e.download())).toMatch(/models:\s+guest:\s+\{?clips: \{idle: Odd\}/);

  await e.field("Camera").selectOption("follow");
  const width = (await view(page).boundingBox())?.width ?? 0;
  expect(Math.abs((await after("sit")).at("r").x - width / 2)).toBeLessThan(6);
});

test("a dropped folder becomes a place that plays, again with another seed, and a room is furnished", async ({
  editor: e,
  page,
}, info) => {
  const folder = await writeFolder(info.outputPath("kit"), {
    "GLB format/chair.glb": block([1, 1.8, 1], [1, 0, 0]).glb(),
    "OBJ format/chair.obj": obj([1, 1.8, 1], "none.mtl"),
    "GLB format/table.glb": block([2.4, 1.5, 1.6], [0, 0, 1]).glb(),
    "GLB format/stove.glb": "no model",
  });
  await e.settled();
  await e.drop(await writeFolder(info.outputPath("papers"), { "notes.doc": "" }));
  await expect(page.getByText("Found no models")).toBeVisible();
  await e.drop(folder);
  await e.field("Place").fill("tavren");
  await e.click("Play", e.dialog);
  await expect(e.dialog.getByRole("alert")).toContainText("tavern");

  const layouts = (r: { url(): string }) => r.url().endsWith("/layouts");
  let asked = page.waitForRequest(layouts);
  await e.field("Place").fill("tavern");
  await e.field("People").fill("3");
  await e.click("Play", e.dialog);
  expect((await asked).postDataJSON().assets).toMatchObject([
    { name: "kit/GLB format/chair.glb", min: [-0.5, 0, -0.5], max: [0.5, 1.8, 0.5], tops: new Array(64).fill(1.8) },
    { name: "kit/GLB format/table.glb" },
  ]);
  await e.click("Pause");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("tavern.yaml");
  await expect(e.section("Notes")).toContainText("stove.glb");
  await e.go("Level");
  await e.click("Dismiss the notes");
  await colours(page).toContain("b");

  await expect(page.getByRole("list", { name: "Things to place" })).toContainText("chair");
  await e.click("Map");
  const first = String(await e.download());
  asked = page.waitForRequest(layouts);
  await e.click("Generate again, with the next seed");
  expect((await asked).postDataJSON().seed).toBe("2");
  await expect(view(page)).toBeVisible();
  await e.click("Map");
  expect(String(await e.download())).not.toBe(first);

  await e.openText(`# Mine.\nkbd: 1\ninclude: [std]\nup: y\ninstances:\n  dining_room: {class: space, extent: [6, 3, 6]}\n`);
  await e.token("dining_room").click();
  await e.click("Furnish…");
  await e.click("Furnish", e.dialog);
  await expect(e.dialog).toBeHidden();
  expect(String(await e.download())).toMatch(/^# Mine\..*chair\.glb.*in: dining_room/s);
  await e.click("Undo (Ctrl+Z)");
  await expect(e.map.getByRole("button")).toHaveCount(1);
});

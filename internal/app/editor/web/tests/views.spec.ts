import { expect } from "@playwright/test";
import { test } from "./editor";

const markup = "<img src=x onerror=alert(1)><b>chair";

test("5,000 assets are listed, and a correction is kept and placed", async ({ editor: e, page, request }) => {
  const things = ["Barrel", "Sword", "Apple", "Lamp"];
  const names = Array.from({ length: 4998 }, (_, i) => `SM_${things[i % things.length]}_${i}`);
  const rows = page.getByRole("list", { name: "Assets" }).getByRole("listitem");
  await e.open("An empty level");
  await e.go("Assets");
  await e.click("Paste names");
  await page.context().grantPermissions(["clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), [...names, "Crab_01", "qzxv"].join("\n"));
  await e.field("Asset names").press("Control+v");
  await e.click("Add", e.dialog);
  await expect(page.getByText("5,000 assets, the least certain first")).toBeVisible();
  await expect(rows.first()).toContainText("qzxv");
  expect(await rows.count()).toBeLessThan(50);

  await e.field("Search assets").fill("crab_01");
  await e.field("Concept of Crab_01").selectOption("Something else…");
  await e.field("Search for a word").fill("crabmeat");
  await e.click(/crabmeat/, e.dialog);
  await expect(e.field("Concept of Crab_01")).toHaveValue("crab.n.05");
  await e.field("Crab_01: eat").uncheck();
  await expect.poll(async () => (await request.get("/v1/corrections")).text()).toContain('["affords","Crab_01","eat","no"]');
  await e.click("Reasons for Crab_01");
  await expect(page.getByRole("complementary", { name: "Reasons" })).toContainText(/correct/i);
  await e.click("Place in the level");
  await e.clickAt(0, 0);
  await expect(e.field("Concept of Crab_01")).toHaveValue("crab.n.05");
  await expect(e.inspector.getByRole("checkbox", { name: "eat", checked: true })).toHaveCount(0);
  expect(String(await e.download())).toContain("{asset: Crab_01, at: [0, 0, 0]}");
});

test("rooms and doors are drawn, and things dragged, related, deleted and brought back", async ({ editor: e, page }) => {
  await e.open("An empty level");
  for (const left of [-5, 0]) {
    await e.click("Room");
    await e.drag([left, -2], [left + 5, 2]);
  }
  await e.click("Door");
  await e.clickAt(0, 0);
  await e.enter("Find something to place", "key");
  await e.clickAt(-3, 0);
  await expect(e.field("In")).toHaveValue("room");
  await e.drag([-3, 0], [3, 1]);
  await expect(e.field("In")).toHaveValue("room_2");
  await e.click("Relations");
  await e.field("Relation").fill("fits");
  await e.enter("Related instance", "door");
  await e.click(/^Attributes/);
  await e.enter("lock_code", "7");
  await e.token("key").press("Delete");
  await expect(e.token("key")).toBeHidden();
  await expect(e.map).toBeFocused();
  await expect(page.getByRole("button", { name: "No problems" })).toBeVisible();
  await page.keyboard.press("Control+z");
  await expect(e.token("key")).toBeVisible();
  expect(String(await e.download())).toBe(`kbd: 1
include: [std]
instances:
  room: {class: space, at: [-2.5, 0, 0], extent: [5, 4, 6]}
  room_2: {class: space, at: [2.5, 0, 0], extent: [5, 4, 6]}
  door: {asset: SM_Bld_Door_01, joins: [room, room_2], at: [0, 0, 0]}
  key: {asset: SM_Prop_Key_01, in: room_2, at: [3, 1, 0], attributes: {lock_code: 7}}
relations:
  - [key, fits, door]
`);
});

test("the library shows inheritance, plots, concepts, and errors as they are typed", async ({ editor: e, page }) => {
  await e.openText(`kbd: 1
attributes: {warmth: {}}
classes:
  heater:
    is: [thing]
    services:
      heat: {during: [{each: thing, within: 5, do: ['it.warmth += 5 - distance(self, it) / 1 m']}]}
  thing: {attributes: {warmth: 3}}
`);
  await e.go("Library");
  await expect(page.getByRole("img", { name: "change of warmth by distance" })).toBeVisible();
  await e.click("Override", e.section("From thing"));
  await expect(e.field("warmth")).toHaveValue("3");
  await e.click("thing", page.getByRole("complementary", { name: "Definitions" }));
  await e.enter("Name of the class", "body");
  await expect(e.yaml).toContainText("is: [body]");
  await expect(e.yaml).toContainText("each: body");

  await e.yaml.press("Control+End");
  await page.keyboard.insertText("  stove: {is: [heatr]}");
  await expect(e.section("Problems")).toContainText('unknown class "heatr"; did you mean "heater"?');
  await e.yaml.press("Control+z");
  await expect(e.section("Problems")).toBeHidden();

  await e.click("Concepts");
  await e.click("Kinds of abstraction");
  await expect(page.getByRole("list", { name: "Concepts" })).toContainText("attribute");
  await e.field("Search concepts").fill("armchair");
  await e.click(/^armchair a kind of chair/);
  await e.click("Create a class from it");
  await expect(e.section("From seat")).toContainText("sit");
});

test("markup in names stays text, in the dark too", async ({ editor: e, page }) => {
  const name = JSON.stringify(markup);
  await page.emulateMedia({ colorScheme: "dark" });
  await e.openText(`kbd: 1\nclasses:\n  ${name}: {can: [sit]}\ninstances:\n  ${name}: {class: ${name}}\n`);
  for (const view of ["Level", "Library", "Play"]) {
    await e.go(view);
    await expect(page.getByRole("main").getByText(markup).filter({ visible: true }).first()).toBeVisible();
    await expect(page.locator("img[onerror], b:text-is('chair')")).toHaveCount(0);
  }
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(18, 20, 26)");
  await e.click("Light colours");
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(243, 244, 247)");
});

test("play shows processes, objectives, and why an agent has no plan", async ({ editor: e }) => {
  await e.open(/^tap/);
  await e.go("Play");
  await expect(e.section("Active processes")).toContainText("since");
  await expect(e.section("Scenario")).toBeHidden();
  await e.open(/^fire drill/);
  await expect(e.section("Scenario")).toContainText(/0 points.*The clock stands still/);
  await e.openText(`kbd: 1
attributes: {lit: {default: false}}
classes:
  oil: {}
  lamp: {attributes: [lit], services: {light: {action: light, demands: [{class: oil}], do: [self.lit = true]}}}
  keeper: {can: [light], goals: [shine, rest]}
goals: {shine: {want: lamp.lit}, rest: {when: lamp.lit, want: 'amount(actor, "oil") > 0'}}
instances: {lamp: {class: lamp, at: [3, 0, 0]}, keeper: {class: keeper}}
`);
  await e.token("keeper").click();
  await expect(e.section("Goals")).toContainText(
    /No plan exists: to light lamp, keeper needs to hold something of class oil, but there is none/,
  );
  await expect(e.section("Goals")).toContainText("Not due: it needs lamp.lit, which is false.");
});

test("without WebGL the 3D view says so, and the map goes on", async ({ editor: e, page }) => {
  await e.click("Both");
  await expect(page.getByText("It needs WebGL 2")).toBeVisible();
  await expect(e.token("chair")).toBeVisible();
});

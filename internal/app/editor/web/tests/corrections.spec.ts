// The table of assets shows what Play does.

import { expect } from "@playwright/test";
import { type Editor, test } from "./editor";

test.use({ baseURL: process.env.KBD_CORRECTED_URL });

test.afterEach(async ({ request }) => {
  const { corrections }: { corrections: { fields: string[] }[] } = await (await request.get("/v1/corrections")).json();
  for (const { fields } of corrections)
    await request.delete(`/v1/corrections?${new URLSearchParams(fields.map((f) => ["fields", f]))}`);
});

const diner = `kbd: 1
instances:
  guest: {asset: SK_Chr_Customer_01}
  chair: {asset: SM_Prop_Chair_01, at: [1, 0, 0]}
  table: {asset: SM_Prop_Table_01, at: [1.8, 0, 0]}
  meal: {asset: SM_Food_Lobster_02, at: [1.6, 0, 0.8]}
`;

const row = (e: Editor, name: string) =>
  e.page.getByRole("list", { name: "Assets" }).getByRole("listitem").filter({ hasText: name });

async function search(e: Editor, text: string) {
  await e.go("Assets");
  await e.field("Search assets").fill(text);
}

/** Plays half a minute, in which a hungry guest eats whatever it can. */
async function expectEaten(e: Editor, eaten: boolean) {
  await e.go("Play");
  await e.click("20×");
  await expect(e.page.getByRole("timer")).toHaveText(/^(0:[3-5]|[1-9])/);
  await expect(e.token("meal")).toBeVisible({ visible: !eaten });
}

test("a tick reaches sisters, the level and Play, and can be undone and withdrawn", async ({ editor: e, page, request }) => {
  const onServer = async () => (await (await request.get("/v1/corrections")).json()).corrections;
  const sister = e.field("SM_Food_Lobster_02: eat");
  await e.openText(diner);
  await expectEaten(e, true);
  await search(e, "lobster");
  await e.field("SM_Food_Lobster_01: eat").uncheck();
  await expect(sister).not.toBeChecked();
  await expect(row(e, "Lobster_01")).toContainText("corrected");
  await expect(row(e, "Lobster_02")).toContainText("carried over");
  await expectEaten(e, false);
  expect(String(await e.download())).toBe(diner);

  await search(e, "lobster");
  await e.click("Undo (Ctrl+Z)");
  await expect(sister).toBeChecked();
  expect(await onServer()).toEqual([]);
  await e.click("Redo (Ctrl+Y)");
  await expect(sister).not.toBeChecked();

  const other = await e.newTab();
  await other.go("Assets");
  await other.click(/^Corrections: the server's/);
  await other.click("Withdraw: SM_Food_Lobster_01 doesn't afford eat");
  await expect(sister).toBeChecked();
  await page.bringToFront();
  await expectEaten(e, true);
});

test("a correction holds for a name with a path, in an import and in a file opened later", async ({ editor: e }) => {
  await e.open("An empty level");
  await e.paste("Food/Soup_01.fbx");
  await e.field("Food/Soup_01.fbx: eat").uncheck();
  await expect(row(e, "Soup_01")).toContainText("corrected");
  const objects = [{ id: 1, name: "meal", type: "Soup_01", x: 16, y: 16 }];
  const map = {
    type: "map",
    orientation: "orthogonal",
    tilewidth: 16,
    tileheight: 16,
    layers: [{ type: "objectgroup", objects }],
  };
  await e.pick("Import from Tiled, glTF or Godot…", "inn.tmj", JSON.stringify(map));
  await e.click("Import");
  await e.click("Done");
  await e.token("meal").click();
  await e.click(/Show (them all|the unlikely ones too)$/);
  await expect(e.inspector.getByRole("checkbox", { name: "eat", exact: true })).not.toBeChecked();

  await e.click("Open");
  await e.click("An empty level");
  await e.click("Discard");
  await e.openText(diner.replace("SM_Food_Lobster_02", "Food/Soup_01.fbx"));
  await expectEaten(e, false);
});

test("a chosen concept outlasts the scene, and decides what the Door tool takes", async ({ editor: e }) => {
  await e.openText(`kbd: 1
instances:
  west: {class: space, at: [-3, 0, 0], extent: [6, 6, 6]}
  east: {class: space, at: [3, 0, 0], extent: [6, 6, 6]}
`);
  await e.paste("Mouse_01\nKeyboard_01\nDoor_Frame_01\nDoor_01\nQzxv_01");
  await e.field("Concept of Mouse_01").selectOption("mouse.n.04");
  for (const [name, word, found] of [
    ["Door_01", "doormat", /^doormat.*a kind of mat/],
    ["Qzxv_01", "door", /^door a kind of movable barrier/],
  ] as const) {
    await e.field(`Concept of ${name}`).selectOption("Something else…");
    await e.field("Search for a word").fill(word);
    await e.click(found, e.dialog);
    await expect(row(e, name)).toContainText("corrected");
  }
  await e.go("Level");
  await e.place("mouse", -2, 0);
  await e.place("keyboard", -3, 0);
  await e.token("keyboard").press("Delete");
  await expect(e.token("keyboard")).toBeHidden();
  await e.token("mouse").click();
  await expect(e.field("Concept of Mouse_01")).toHaveValue("mouse.n.04");
  await e.click("Door");
  await e.clickAt(0, 0);
  const text = String(await e.download());
  expect(text).toContain("{asset: Qzxv_01, joins: [west, east]");
  expect(text).not.toContain("concept");
});

test("a world keeps its own corrections", async ({ editor: e, request }) => {
  const eat = e.field("SM_Food_Lobster_02: eat");
  await request.post("/v1/corrections", { data: { fields: ["affords", "SM_Food_Lobster_02", "eat", "no"] } });
  await e.openText(diner);
  await search(e, "lobster");
  await e.click(/^Corrections: the server's/);
  await e.click("Keep corrections with this world");
  await expect(e.page.getByRole("heading", { name: "This world's corrections" })).toBeVisible();
  await expect(eat).not.toBeChecked();
  await eat.check();
  await e.settled();
  expect(String(await e.download())).toMatch(/corrections:\s+- \[affords, SM_Food_Lobster_02, eat, '?yes'?\]\n$/);
  expect(await (await request.get("/v1/corrections")).text()).not.toContain("yes");
  await e.click("Undo (Ctrl+Z)");
  await expect(eat).not.toBeChecked();
  await e.click("Withdraw: SM_Food_Lobster_02 doesn't afford eat");
  await expect(eat).toBeChecked();
  await expectEaten(e, true);
});

test("the table follows the level's scene, and shows its exceptions", async ({ editor: e }) => {
  await e.paste("Mouse_01");
  await e.open("An empty level");
  await expect(e.field("Concept of Mouse_01")).toHaveValue("mouse.n.01");
  await e.openText(`kbd: 1
instances:
  mouse: {asset: Mouse_01}
  keys: {asset: Keyboard_01}
  screen: {asset: Monitor_01}
  copied: {asset: Soup_01, affords: {eat: true}}
  prop: {asset: Soup_01, affords: {eat: false}}
`);
  await expect(e.field("Concept of Mouse_01")).toHaveValue("mouse.n.04");
  await expect(row(e, "Soup_01")).toContainText("1 exception");
  await e.field("Soup_01: eat").uncheck();
  await expect(row(e, "Soup_01")).toContainText("corrected");
  await expect(row(e, "Soup_01")).not.toContainText("exception");
  expect(String(await e.download())).toContain("copied: {asset: Soup_01}");
});

test("a review is tracked, and the reasons explain the certainty", async ({ editor: e, page }) => {
  await e.open("An empty level");
  await e.paste(
    "Tris\tAsset name\tNotes\n120\tKit/Cave/Bat_01.fbx\tto redo\n80\tKit/Inn/Stool_01.fbx\t\n9\tKit/Inn/Apple_01.fbx\tok",
  );
  await expect(page.getByText("0 of 3 reviewed")).toBeVisible();
  await expect(row(e, "Bat_01")).toContainText("Kit/Cave");
  await e.field("State of review").selectOption("To review");
  await e.click("Kit/Inn/Stool_01.fbx is right");
  await expect(row(e, "Stool_01")).toBeHidden();
  await e.field("Kit/Inn/Apple_01.fbx: eat").uncheck();
  await expect(row(e, "Apple_01")).toContainText("corrected");
  await page.reload();
  await expect(page.getByText("2 of 3 reviewed")).toBeVisible();

  await e.field("Folder").selectOption("Kit/Cave");
  await expect(row(e, "Apple_01")).toBeHidden();
  await e.click("Reasons for Kit/Cave/Bat_01.fbx");
  const reasons = await e.section("Certainty").innerText();
  const [whole = 0, sense = 0, verb = 0] = [/(\d+)% certain/, /\)\s+(\d+)%/, /× (\d+)%/].map((r) => Number(r.exec(reasons)?.[1]));
  expect(Math.abs(whole - (sense * verb) / 100)).toBeLessThan(1.5);
});

test("an unclear table asks for its column, and names outwait a silent server", async ({ editor: e, page, context }) => {
  await e.open("An empty level");
  await e.paste("Thing\tMaker\nAnvil_01\tAda\nSword_01\tBo");
  await expect(e.dialog).toContainText(/column/);
  await e.field("Column").fill("Thing");
  await expect(e.dialog).toContainText("2 names: Anvil_01, Sword_01");
  await context.setOffline(true);
  await e.click("Add", e.dialog);
  await expect(e.dialog).toContainText("will be added as soon as it does");
  await context.setOffline(false);
  await expect(page.getByText("2 assets, the least certain first")).toBeVisible();

  await page.route("**/v1/suggestions", (route) => route.abort());
  await e.paste("Lamp_01");
  await expect(page.getByText("Can't judge the assets")).toBeVisible();
  await page.unrouteAll();
  await expect(page.getByText("3 assets, the least certain first")).toBeVisible();
});

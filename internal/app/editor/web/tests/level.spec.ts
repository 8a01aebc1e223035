import { expect, type Locator, type Page } from "@playwright/test";
import { test } from "./editor";

const inn = `kbd: 1
instances:
  hall: {class: space, at: [-3, 0, 0], extent: [6, 6, 6]}
  kitchen: {class: space, at: [3, 0, 0], extent: [6, 6, 6]}
  door: {asset: door, joins: [hall, kitchen], at: [0, 0, 0]}
  table: {asset: table, in: hall, at: [-4, 0, 0]}
  table_2: {asset: table, in: hall, at: [-2.8, 0, 0]}
  soup: {asset: soup, in: hall, at: [-3.1, 0, 0.8]}
  barrel: {asset: barrel, in: hall, at: [-5.6, 2.7, 0]}
`;

async function centre(of: Locator): Promise<[number, number]> {
  const box = await of.boundingBox();
  if (!box) throw new Error("it isn't shown");
  return [box.x + box.width / 2, box.y + box.height / 2];
}

async function drag(page: Page, from: [number, number], to: [number, number]) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
}

test("a move takes along what the engine has resting, by keys, by typing and by a room's wall", async ({ editor: e, page }) => {
  await e.openText(inn);
  await e.token("table").click();
  const moves: string[] = [];
  page.on("request", (r) => r.postData()?.includes('"op":"move"') && moves.push(r.url()));
  // The keys come in one go, however slow the machine is.
  await e.map.evaluate((map) => {
    for (let i = 0; i < 4; i++) map.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown" }));
  });
  await expect(e.field("Position y")).toHaveValue("-2");
  expect(moves).toHaveLength(1);

  await e.token("table_2").press("Enter");
  await e.enter("Position x", "3");
  await expect(e.field("In")).toHaveValue("kitchen");
  await e.token("soup").click();
  await expect(e.field("Position x")).toHaveValue("2.7");
  await expect(e.section("Place")).toContainText("Rests on table_2");

  // A name isn't covered, and a wall is a handle too.
  await e.token("hall").click();
  await expect(e.field("Name")).toHaveValue("hall");
  await e.token("kitchen").click({ modifiers: ["Shift"] });
  const [x, y] = await centre(e.token("door"));
  const [from, to] = [await e.point(0, 0), await e.point(0, 1)];
  await drag(page, [x + 4, y + 100], [x + 4, y + 100 + to[1] - from[1]]);
  await e.token("table_2").press("Enter");
  await e.token("table_2").press("Delete");
  await e.settled();
  expect(String(await e.download())).toBe(`kbd: 1
instances:
  hall: {class: space, at: [-3, 1, 0], extent: [6, 6, 6]}
  kitchen: {class: space, at: [3, 1, 0], extent: [6, 6, 6]}
  door: {asset: door, joins: [hall, kitchen], at: [0, 1, 0]}
  table: {asset: table, in: hall, at: [-4, -1, 0]}
  soup: {asset: soup, in: kitchen, at: [2.7, 1, 0]}
  barrel: {asset: barrel, in: hall, at: [-5.6, 3.7, 0]}
`);
});

test("doors join the rooms of their wall, and rooms take and leave what lies in them", async ({ editor: e, page }) => {
  await e.openText(inn);
  const sides = async () => [await e.field("Side 1").inputValue(), await e.field("Side 2").inputValue()];
  await e.click("Door");
  await e.clickAt(6, 0);
  await expect(page.getByText("a wall that has a room on each side")).toBeVisible();
  await e.place("SM_Bld_Door", 0.2, -2);
  await expect.poll(sides).toEqual(["hall", "kitchen"]);

  await e.click("Room");
  await e.drag([-5, -1.5], [-2, 1.5]);
  await e.token("table").press("Enter");
  await expect(e.field("In")).toHaveValue("room");
  await e.drag([0, 0], [-2, 1]);
  await expect.poll(sides).toEqual(["hall", "room"]);

  await e.token("room").press("Enter");
  await e.enter("Size x", "0.9");
  await e.token("table").press("Enter");
  await expect(e.field("In")).toHaveValue("hall");
  await e.click("Undo (Ctrl+Z)");
  await expect(e.field("In")).toHaveValue("room");
  await e.token("room").press("Enter");
  await e.token("room").press("Delete");
  await e.token("soup").press("Enter");
  await expect(e.field("In")).toHaveValue("hall");
  await expect(e.section("Place")).toContainText("Rests on table_2");
});

test("a copy of a table has its dishes, and one of a room its contents", async ({ editor: e }) => {
  await e.openText(inn);
  for (const id of ["table_2", "hall"]) {
    await e.token(id).press("Enter");
    await e.click("Duplicate (Ctrl+D)");
    await e.settled();
  }
  await e.page.keyboard.press("Escape");
  const list = e.page.getByRole("list", { name: "Instances" });
  await expect(list).toContainText(/soup_2\s*on table_3/);
  await expect(list).toContainText(/barrel_2\s*in hall_2/);
  await expect(list).toContainText(/soup_3\s*on table_5/);
});

test("the palette offers company for a character, and only true kin for a blender", async ({ editor: e }) => {
  const next = e.section("Next objects");
  await e.open("An empty level");
  await e.place("chef", 0, 0);
  await expect(next).toContainText("SM_Prop_Stove_01");
  await e.place("blender", 2, 0);
  await e.click("Same kind");
  await expect(next).toContainText(/after blender.*(Stove|Fridge|None among)/);
  await expect(next).not.toContainText(/Bat|Axe/);
});

test("in the narrowest window, long assets can be told apart and rooms' names don't overlap", async ({ editor: e, page }) => {
  await page.setViewportSize({ width: 900, height: 650 });
  await e.paste("Kit/Inn/SM_Prop_Kitchen_Corner_Large_Wood_Painted_Table_07.fbx");
  await e.open(/^town/);
  await e.go("Level");
  await e.field("Find something to place").fill("painted");
  const item = page.getByRole("list", { name: "Things to place" }).getByRole("button");
  await expect(item).toContainText("Kit/Inn");
  const endIsShown = await item.getByText("Table_07").evaluate((name) => {
    const end = new Range();
    end.selectNodeContents(name);
    const { right = 0, bottom = 0 } = [...end.getClientRects()].at(-1) ?? {};
    return document.elementFromPoint(right - 2, bottom - 5) === name;
  });
  expect(endIsShown).toBe(true);

  const names = await e.map.locator(".room-name rect").evaluateAll((all) => all.map((el) => el.getBoundingClientRect()));
  expect(names.length).toBeGreaterThan(5);
  for (const a of names)
    expect(
      names.filter((b) => a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom),
    ).toEqual([a]);
});

test("the inspector renames into expressions, and adds no relation twice", async ({ editor: e, page }) => {
  await e.openText(`${inn}goals: {air: {want: door.open}}\n`);
  await e.token("door").click();
  await e.enter("Name", "hatch");
  await e.click("Relations");
  for (const _ of [1, 2]) {
    await e.field("Relation").fill("faces");
    await e.enter("Related instance", "barrel");
  }
  await expect(page.getByText("already says that hatch faces barrel")).toBeVisible();
  expect(String(await e.download())).toMatch(/\{want: hatch.open\}\}\nrelations:\n {2}- \[hatch, faces, barrel\]\n$/);
});

test("in the town, a search shows what it finds, and a thing is in the room that it is dragged to", async ({
  editor: e,
  page,
}) => {
  await e.open(/^town/);
  await drag(page, await centre(e.token("fountain")), await centre(e.token("vat")));
  await expect(e.field("In")).toHaveValue("tavern");
  await page.keyboard.press("Escape");
  for (let i = 0; i < 5; i++) await e.click("Zoom in (+)");
  await expect(e.token("watchtower")).toBeHidden();
  await page.getByLabel(/^Search .* instances/).fill("watchtower");
  await page.keyboard.press("Enter");
  await expect(e.token("watchtower")).toBeInViewport();
});

import { expect } from "@playwright/test";
import { test } from "./editor";

const yard = `# A yard, é.
kbd: 1
classes:
  crate: {}   # plain
instances:
  zed:   {class: crate, at: [0, 0, 0]} # by the gate
  '007': {class: crate, at: [2,0,0]}
`;

test("a saved file differs only by the edit, in any encoding", async ({ editor: e, page }) => {
  const utf16 = (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  await e.openText(utf16(yard));
  await e.token("zed").press("Enter");
  await page.keyboard.press("ArrowUp");
  await expect(e.field("Position y")).toHaveValue("0.5");
  await page.reload();
  expect(await e.download()).toEqual(utf16(yard.replace("[0, 0, 0]", "[0, 0.5, 0]")));

  await e.pick("A file on this computer…", "old.yaml", Buffer.from(yard, "latin1"));
  await expect(page.getByText("old.yaml isn't UTF-8 or UTF-16 text")).toBeVisible();
});

test("a stored file that has gone can be stored again", async ({ editor: e, request }) => {
  const path = "/v1/libraries/shed";
  await request.put(path, { data: yard });
  await e.open("shed");
  await request.delete(path);
  await e.click("Save");
  await expect(e.dialog).toContainText("shed is no longer on the server");
  await request.put(path, { data: "kbd: 1 # Theirs." });
  await e.click("Store it again");
  await expect(e.dialog).toContainText("Someone else has changed shed");
  await request.delete(path);
  await e.click("Load theirs");
  await e.click("Store it again");
  await expect(e.dialog).toBeHidden();
  expect(await (await request.get(path)).text()).toBe(yard);
});

test("the notice of a silent server goes once it answers", async ({ editor: e, page, context }) => {
  const notice = page.getByText("The server doesn't answer");
  await e.openText(yard);
  await e.settled();
  await context.setOffline(true);
  await e.click("Open");
  await expect(notice).toBeVisible();
  await page.keyboard.press("Escape");
  await context.setOffline(false);
  await e.click("Open");
  await expect(notice).toBeHidden({ timeout: 3000 });
});

test("what is typed while the server is silent can be downloaded, and is checked later", async ({ editor: e, context }) => {
  await e.openText(yard);
  await e.go("Library");
  await e.settled();
  await context.setOffline(true);
  await e.yaml.fill("kbd: 1\nclasses: {box: {is: [crate]}}\n");
  expect(String(await e.download())).toContain("box:");
  await context.setOffline(false);
  await expect(e.section("Problems")).toContainText('unknown class "crate"');
});

test("a file is written back to its place, unless it has changed there", async ({ editor: e, page }) => {
  // The browser's private disk gives real handles, with no picker.
  const disk = (text?: string) =>
    page.evaluate(async (text) => {
      const handle = await (await navigator.storage.getDirectory()).getFileHandle("yard.yaml", { create: true });
      window.showOpenFilePicker = async () => [handle];
      const writer = text ? await handle.createWritable() : undefined;
      await writer?.write(text ?? "");
      await writer?.close();
      return (await handle.getFile()).text();
    }, text);
  await disk(yard);
  await e.open("A file on this computer…");
  await e.token("zed").click();
  await e.enter("Name", "box");
  await page.reload();
  await e.click("Save");
  await expect(page.getByText("Saved yard.yaml")).toBeVisible();
  expect(await disk()).toBe(yard.replace("zed", "box"));

  await disk("# Theirs.");
  await e.click("Save");
  await expect(e.dialog).toContainText("Someone else has changed yard.yaml");
  expect(await disk()).toBe("# Theirs.");
});

test("a level comes in from Tiled or Godot", async ({ editor: e, page }) => {
  const objects = [
    { id: 1, name: "seat", type: "chair", x: 16, y: 16 },
    { id: 2, name: "meal", class: "steak", x: 64, y: 16 },
  ];
  const map = {
    type: "map",
    orientation: "orthogonal",
    tilewidth: 16,
    tileheight: 16,
    layers: [{ type: "objectgroup", objects }],
  };
  await e.open("An empty level");
  await e.pick("Import from Tiled, glTF or Godot…", "inn.tmj", JSON.stringify(map));
  await e.click("Import");
  await expect(e.dialog).toContainText("2 instances added");
  await e.click("Done");
  await e.token("meal").click();
  await expect(e.inspector.getByRole("checkbox", { name: "eat" })).toBeChecked();

  // The scene that uses the others is the level, whatever their order.
  const scenes = ["props/chair", "props/corner", "levels/inn"].map(
    (name) => `../../../../importers/level/testdata/godot3/${name}.tscn`,
  );
  await e.click("Open");
  const chooser = page.waitForEvent("filechooser");
  await e.click("Import from Tiled, glTF or Godot…");
  await (await chooser).setFiles(scenes);
  await expect(e.dialog.getByLabel("Level", { exact: true })).toHaveValue("inn.tscn");
});

import { expect } from "@playwright/test";
import { test } from "./editor";

const map = (x: number) =>
  `<map tilewidth="1" tileheight="1"><objectgroup><object id="1" name="guest" type="customer" x="${x}" y="2"/></objectgroup></map>`;
const project = { propertyTypes: [{ name: "customer", type: "class", members: [{ name: "hunger", type: "int", value: 90 }] }] };

test("a second import follows a rename, keeps the scale and tells what is missing first", async ({ editor: e, page }) => {
  await e.open("An empty level");
  await e.pick("Import from Tiled, glTF or Godot…", "inn.tmx", map(2));
  const chooser = page.waitForEvent("filechooser");
  await e.click("Add files…");
  await (await chooser).setFiles({
    name: "inn.tiled-project",
    mimeType: "text/plain",
    buffer: Buffer.from(JSON.stringify(project)),
  });
  await e.field("Scale").fill("0.5");
  await e.click("Import");
  await e.click("Done");
  await e.token("guest").click();
  await e.enter("Name", "Ada");

  await e.pick("Import from Tiled, glTF or Godot…", "inn.tmx", map(6));
  await expect(e.dialog).toContainText("the project inn.tiled-project is missing");
  await expect(e.dialog).toContainText("This will add 0 instances, update 1 and remove 0.");
  await expect(e.field("Scale")).toHaveAttribute("placeholder", "0.5");
  await e.click("Import");
  await e.click("Done");
  expect(String(await e.download())).toContain("Ada: {asset: customer, at: [3, 0, 1], attributes: {hunger: 90}}");
});

// The editor as the tests use it: by what a person sees, and with nothing of its insides.

import { readFile } from "node:fs/promises";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export class Editor {
  page: Page;
  map: Locator;
  inspector: Locator;
  dialog: Locator;
  yaml: Locator;

  constructor(page: Page) {
    this.page = page;
    this.map = page.getByRole("application", { name: "Map" });
    this.inspector = page.getByRole("complementary", { name: "Inspector" });
    this.dialog = page.getByRole("dialog");
    this.yaml = page.getByRole("textbox", { name: "YAML" });
  }

  click = (name: string | RegExp, within: Page | Locator = this.page) =>
    within.getByRole("button", { name, exact: true }).click();
  go = (view: string) => this.click(view, this.page.getByRole("navigation"));
  token = (id: string) => this.map.getByRole("button", { name: id, exact: true });
  section = (name: string) => this.page.getByRole("region", { name, exact: true });
  field = (label: string) => this.page.getByLabel(label, { exact: true });
  settled = () => expect(this.page.locator("[aria-busy]")).toHaveAttribute("aria-busy", "false");

  async enter(label: string, text: string) {
    await this.field(label).fill(text);
    await this.field(label).press("Enter");
    await this.settled();
  }

  async open(name: string | RegExp) {
    await this.click("Open");
    await this.click(name, this.dialog);
    await expect(this.dialog).toBeHidden();
  }

  /** Opens the editor in another tab of the same browser. */
  async newTab(): Promise<Editor> {
    const other = new Editor(await this.page.context().newPage());
    await other.page.goto("/");
    await other.settled();
    return other;
  }

  async rename(id: string, name: string) {
    await this.token(id).click();
    await this.enter("Name", name);
    await expect(this.token(name)).toBeVisible();
  }

  async paste(names: string) {
    await this.go("Assets");
    await this.click("Paste names");
    await this.field("Asset names").fill(names);
    await this.click("Add", this.dialog);
  }

  async pick(button: string, name: string, content: string | Buffer) {
    await this.click("Open");
    const chooser = this.page.waitForEvent("filechooser");
    await this.click(button);
    await (await chooser).setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
  }

  async openText(content: string | Buffer) {
    await this.pick("A file on this computer…", "mine.yaml", content);
    await expect(this.page.getByRole("heading", { level: 1 })).toHaveText("mine.yaml");
  }

  /** Drops a folder of the disk on the page. */
  async drop(folder: string) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const)
      await session.send("Input.dispatchDragEvent", { type, x: 500, y: 300, data });
  }

  /** The pixel of a point, in metres from the middle of the map as it is at first. */
  async point(x: number, y: number): Promise<[number, number]> {
    const [box, metre] = [await this.map.boundingBox(), await this.page.getByText("1 m", { exact: true }).boundingBox()];
    if (!box || !metre) throw new Error("the map isn't shown");
    return [box.x + box.width / 2 + x * metre.width, box.y + box.height / 2 - y * metre.width];
  }

  async clickAt(x: number, y: number) {
    await this.page.mouse.click(...(await this.point(x, y)));
    await this.settled();
  }

  async drag(from: [number, number], to: [number, number]) {
    await this.page.mouse.move(...(await this.point(...from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.point(...to)), { steps: 2 });
    await this.page.mouse.up();
    await this.settled();
  }

  async place(name: string, x: number, y: number) {
    await this.field("Find something to place").fill(name);
    await this.page.getByRole("list", { name: "Things to place" }).getByRole("button").first().click();
    await this.clickAt(x, y);
  }

  async download(): Promise<Buffer> {
    await this.click("Save as…");
    const download = this.page.waitForEvent("download");
    await this.click("Download");
    return readFile(await (await download).path());
  }
}

/** Every test also fails on a script's error, and on a request to anywhere but the server. */
export const test = base.extend<{ editor: Editor }>({
  editor: async ({ page, context }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("request", (r) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(r.url()) || faults.push(r.url()));
    // A test can't answer the picker that gives a file's handle.
    await context.addInitScript("window.showOpenFilePicker = undefined");
    await page.goto("/");
    await use(new Editor(page));
    expect(faults).toEqual([]);
  },
});

// Work isn't lost, whatever other tabs, other people and the browser do.

import { type APIRequestContext, expect } from "@playwright/test";
import { type Editor, test } from "./editor";

const yard = "kbd: 1\nclasses: {crate: {}}\ninstances:\n  zed: {class: crate}\n";

/** Stores the yard under a name and opens it. Returns what reads it from the server. */
async function openStored(e: Editor, request: APIRequestContext, name: string) {
  await request.put(`/v1/libraries/${name}`, { data: yard });
  await e.open(name);
  return async () => (await request.get(`/v1/libraries/${name}`)).text();
}

async function closeAfterPrompt({ page }: Editor) {
  const prompt = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  await Promise.all([page.waitForEvent("close"), (await prompt).accept()]);
}

const unsavedNote = (e: Editor) => e.page.getByText("unsaved", { exact: true });

test("each tab's unsaved work outlasts closing, and other tabs' reloads", async ({ editor: first }) => {
  await first.openText(yard);
  await first.rename("zed", "one");
  const second = await first.newTab();
  await second.rename("zed", "two");
  await closeAfterPrompt(first);
  await second.page.reload();
  await expect(second.token("two")).toBeVisible();

  await second.click("Open");
  await expect(second.section("Unsaved work").getByRole("listitem")).toHaveCount(1);
  await second.click(/^mine.yaml.*from a closed tab/);
  await second.click("Keep for later");
  await expect(second.token("one")).toBeVisible();
  await closeAfterPrompt(second);

  const third = await first.newTab();
  await expect(third.token("one")).toBeVisible();
  await third.click("Open");
  await third.click(/^mine.yaml.*kept for later/);
  await third.click("Discard");
  await expect(third.token("two")).toBeVisible();
});

test("closing asks first while a field has text that isn't committed", async ({ editor: first }) => {
  await first.openText(yard);
  for (const label of ["Name", "Add an attribute"]) {
    const e = await first.newTab();
    await e.token("zed").click();
    await e.page.getByText("Attributes", { exact: true }).click();
    await e.field(label).fill("half");
    await closeAfterPrompt(e);
  }
  const pasting = await first.newTab();
  await pasting.go("Assets");
  await pasting.click("Paste names");
  await pasting.field("Asset names").fill("anvil");
  await closeAfterPrompt(pasting);

  await first.token("zed").click();
  await first.field("Name").fill("half");
  await first.field("Name").press("Escape");
  first.page.on("dialog", () => {
    throw new Error("there is nothing to lose");
  });
  await first.page.reload();
});

test("discarding a copy of an open tab's work leaves that tab's kept", async ({ editor: first }) => {
  await first.openText(yard);
  await first.rename("zed", "one");
  const second = await first.newTab();
  await second.open(/^mine.yaml.*open in another tab/);
  await second.click("Open");
  await second.click("An empty level");
  await second.click("Discard");
  await closeAfterPrompt(first);
  await second.open(/^mine.yaml/);
  await expect(second.token("one")).toBeVisible();
});

test("with the browser's storage full, the designer is told and asked", async ({ editor: e, page }) => {
  await e.openText(yard);
  await page.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await page.reload();
  await e.rename("zed", "one");
  await expect(page.getByRole("alert")).toContainText("your changes last only while this tab is open");
  await page.reload();
  await expect(e.token("one")).toBeVisible();
  await e.paste("Anvil_01");
  await expect(page.getByRole("button", { name: "Download the list" })).toBeVisible();
  await expect(page.getByRole("list", { name: "Assets" })).toContainText("Anvil_01");
  await closeAfterPrompt(e);
});

test("what an earlier release kept in the browser is still there", async ({ editor: e, page }) => {
  await e.settled();
  const origin = { name: "old.yaml", form: { encoding: "utf-8", mark: false, crlf: false }, saved: yard };
  const file = JSON.stringify({ origin, text: yard.replace("zed", "kept") });
  await page.evaluate((file) => Object.assign(localStorage, { "kbd.file": file, "kbd.assets": '["Anvil_01"]' }), file);
  await e.newTab();
  const later = await e.newTab();
  await later.open(/^old.yaml/);
  await expect(later.token("kept")).toBeVisible();
  await later.go("Assets");
  await expect(later.page.getByRole("list", { name: "Assets" }).getByRole("listitem")).toHaveText([/Anvil_01/]);
});

test("names added in two tabs are all listed", async ({ editor: first }) => {
  await first.open("An empty level");
  const second = await first.newTab();
  await second.go("Assets");
  await second.click("Paste names");
  await first.paste(Array.from({ length: 300 }, (_, i) => `Barrel_${i}`).join("\n"));
  await expect(first.page.getByText("0 of 300 reviewed")).toBeVisible();
  // This dialog still offers to replace the samples.
  await second.field("Asset names").fill("Anvil_01");
  await second.click("Add", second.dialog);
  await expect(first.page.getByText("0 of 301 reviewed")).toBeVisible();
  await first.page.reload();
  await expect(first.page.getByText("0 of 301 reviewed")).toBeVisible();
});

test("two editors of one stored file lose neither's version", async ({ editor: e, page, request }) => {
  const stored = await openStored(e, request, "yard");
  const saveTheirs = (name: string) => request.put("/v1/libraries/yard", { data: yard.replace("zed", name) });
  await e.rename("zed", "mine");
  await saveTheirs("theirs");
  await e.click("Save");
  await e.click("Load theirs");
  await expect(e.token("theirs")).toBeVisible();
  await e.click("Undo (Ctrl+Z)");
  await expect(e.token("mine")).toBeVisible();
  await e.click("Save");
  await expect(e.dialog).toContainText("Someone else has changed yard");
  expect(await stored()).toContain("theirs:");

  await e.click("Load theirs");
  await expect(e.token("theirs")).toBeVisible();
  await page.reload();
  await e.open(/^yard.*before you loaded theirs/);
  await expect(e.token("mine")).toBeVisible();
  await e.click("Save");
  await expect(e.dialog).toContainText("Someone else has changed yard");
  await saveTheirs("newer");
  await e.click("Overwrite theirs");
  await expect(e.dialog).toContainText("Someone else has changed yard again");
  expect(await stored()).toContain("newer:");
  await e.click("Overwrite theirs");
  await expect(e.dialog).toBeHidden();
  expect(await stored()).toContain("mine:");
  await e.click("Open");
  await e
    .section("Unsaved work")
    .getByRole("button", { name: /before you overwrote it/ })
    .first()
    .click();
  await expect(e.token("newer")).toBeVisible();
});

test("saving twice is no conflict, and a stale text never shows as saved", async ({ editor: e, page, request }) => {
  const stored = await openStored(e, request, "twice");
  await e.rename("zed", "once");
  await page.getByRole("button", { name: "Save", exact: true }).evaluate((button: HTMLElement) => {
    for (let i = 0; i < 3; i++) button.click();
  });
  await e.rename("once", "twice");
  await e.click("Save");
  await expect.poll(stored).toContain("twice:");
  await expect(unsavedNote(e)).toBeHidden();
  await expect(e.dialog).toBeHidden();

  await request.put("/v1/libraries/twice", { data: yard.replace("zed", "theirs") });
  const later = await e.newTab();
  await expect(later.token("theirs")).toBeVisible();
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(e.token("theirs")).toBeVisible();
  await request.delete("/v1/libraries/twice");
  await page.reload();
  await expect(unsavedNote(e)).toBeVisible();
});

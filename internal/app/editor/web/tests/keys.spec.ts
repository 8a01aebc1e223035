import { expect } from "@playwright/test";
import { test } from "./editor";

test.use({ baseURL: process.env.KBD_LOCKED_URL });
const [fullKey = "", readKey = ""] = [process.env.KBD_LOCKED_KEY, process.env.KBD_READ_KEY];

test("a server with keys asks for one, and again after Escape", async ({ editor: e, page }) => {
  await expect(e.dialog).toBeVisible();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await e.click("Enter a key");
  await e.field("Access key").fill("not-the-right-key-at-all");
  await e.click("Continue");
  await expect(e.dialog).toContainText("That key was refused");
  await e.enter("Access key", fullKey);
  await expect(e.token("waitress")).toBeVisible();
});

test("the address gives a key, escaped or not", async ({ editor: e, page }) => {
  for (const key of [fullKey, encodeURIComponent(fullKey)]) {
    await page.evaluate(() => sessionStorage.clear());
    await page.goto("about:blank");
    await page.goto(`/#key=${key}`);
    await expect(e.token("waitress")).toBeVisible();
    expect(page.url()).not.toContain("key");
  }
});

test("with a key that has been withdrawn, Save asks for another or downloads", async ({ editor: e, page, request }) => {
  await request.put("/v1/libraries/locked", { data: "kbd: 1\n", headers: { Authorization: `Bearer ${fullKey}` } });
  await e.enter("Access key", fullKey);
  await e.open("locked");
  await page.goto("/#key=a-key-that-was-withdrawn");
  await expect(e.dialog).toContainText("That key was refused");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  expect(String(await e.download())).toBe("kbd: 1\n");
  await e.click("Save");
  await e.enter("Access key", fullKey);
  await expect(page.getByText("Saved locked on the server")).toBeVisible();
});

test("a read-only user is told at once, and can change keys", async ({ editor: e, page }) => {
  await e.enter("Access key", readKey);
  await expect(page.getByRole("alert")).toContainText("Your key is read-only");
  expect(String(await e.download())).toContain("waitress");
  await e.go("Play");
  await expect(page.getByRole("main")).toContainText("Playing takes a full key");
  await e.click("Enter another key");
  await e.enter("Access key", fullKey);
  await expect(page.getByRole("timer")).toBeVisible();
  await expect(page.getByRole("alert")).toBeHidden();
});

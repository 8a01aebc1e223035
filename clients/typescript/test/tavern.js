// tavern.js VITE CHROMIUM [PICTURE]: builds the copy of examples/tavern in this folder, and plays it as a person would.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [viteFolder, executablePath, picture] = process.argv.slice(2);
const vite = await import(pathToFileURL(`${viteFolder}/dist/node/index.js`));
await vite.build({ logLevel: "warn" });
const server = await vite.preview({ preview: { host: "127.0.0.1", port: 0 } });
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage({ viewport: { width: 1100, height: 700 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.setDefaultTimeout(120_000);
  const logged = (text) => page.getByRole("log").getByText(text).first().waitFor();
  const press = (name) => page.getByRole("button", { name }).first().click();

  await page.goto(server.resolvedUrls.local[0]);
  await page.getByText("You hold nothing").waitFor();
  await page.keyboard.down("ArrowUp");
  await logged("Done: Go into the tavern");
  await page.keyboard.up("ArrowUp");
  await logged("innkeeper: greet you");
  await press("Save");
  await logged("Saved.");
  await press(/^steal/);
  await logged("knows of your theft");
  if (picture) await page.screenshot({ path: picture });
  await page.getByText("You are wanted!").waitFor();
  await press("Load");
  await page.getByText("You hold nothing").waitFor();
  assert.equal(await page.locator("li.met").count(), 1);
  assert.deepEqual(errors, []);
} finally {
  await browser.close();
  await server.close();
}

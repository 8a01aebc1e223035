// replay_chromium.js PLAYWRIGHT CHROMIUM START STEPS SAVE: the page imports the package with no bundler.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";

const [playwright, executablePath, start, steps, saveTo] = process.argv.slice(2);
const server = createServer(({ url }, response) => {
  const file = { "/start": start, "/steps": steps }[url] ?? `.${url}`;
  response.setHeader("Content-Type", url.endsWith(".js") ? "text/javascript" : "text/html");
  response.end(url !== "/" && existsSync(file) ? readFileSync(file) : "");
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const browser = await createRequire(import.meta.url)(playwright).chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const { printed, save } = await page.evaluate(async () => {
    const [{ replay }, kbd] = [await import("/replay.js"), await import("/node_modules/kbd/dist/index.js")];
    const start = new Uint8Array(await (await fetch("/start")).arrayBuffer());
    return replay(kbd, start, await (await fetch("/steps")).text());
  });
  writeFileSync(saveTo, save);
  console.log(printed);
} finally {
  await browser.close();
  server.close();
}

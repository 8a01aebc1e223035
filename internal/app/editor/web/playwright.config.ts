import { defineConfig } from "@playwright/test";

// TestInChromium, in ../editor_test.go, starts the servers and sets these variables.
export default defineConfig({
  testDir: "tests",
  reporter: "list",
  workers: 2,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  use: {
    baseURL: process.env.KBD_URL,
    viewport: { width: 1440, height: 900 },
    actionTimeout: 60_000,
    reducedMotion: "reduce",
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-software-rasterizer"] },
  },
});

import { expect } from "@playwright/test";
import { test } from "./editor";

const farm = `kbd: 1
attributes: {flow: {unit: l/s}, area: {unit: m²}, age: {}, done: {default: false}}
classes:
  post: {attributes: {age: 0}, services: {weather: {per: 1s, do: [self.age += 1]}}}
  tap: {is: [post], attributes: {flow: 5 ml/s, area: 0.003}}
  field: {attributes: [done], services: {plough: {action: plough, takes: 1h, do: [self.done = true]}}}
  farmer: {can: [plough], goals: [work]}
  hand: {can: [plough], goals: [help]}
goals: {work: {want: field_1.done}, help: {want: field_12.done}}
instances:
  posts: {class: post, at: [0, 5, 0], grid: {count: [30, 7, 1], spacing: [0.5, 0.5, 0]}}
  field_1: {class: field, at: [3, 0, 0]}
  field_12: {class: field, at: [6, 0, 0]}
  farmer_1: {class: farmer}
  farmer_12: {class: hand, at: [9, 0, 0]}
  tap: {class: tap, at: [12, 0, 0]}
`;

test("play shows small numbers, any instance's past, one instance's events, and goals under control", async ({
  editor: e,
  page,
}) => {
  await e.openText(farm);
  await e.go("Play");
  const events = page.getByRole("list", { name: "Events" });
  await expect(events).toContainText("farmer_12 plans");
  await e.click("Pause");
  await e.field("Filter events").fill("farmer_1");
  await expect(events).toContainText("farmer_1 plans");
  await expect(events).not.toContainText(/farmer_12|field_12/);

  await e.token("tap").click();
  await expect(e.section("Attributes")).toContainText("0.005 l/s");
  await expect(e.section("Attributes")).toContainText("0.003 m²");
  await e.click("Plot age");
  await expect(page.getByRole("img", { name: "age over time" }).getByText("0 s", { exact: true })).toBeVisible();

  await e.token("farmer_1").press("Enter");
  await e.click("Take control");
  const goals = e.section("Goals");
  await expect(goals).toContainText(/work.*on hold/);
  await e.click("Try anything");
  for (const end of ["Cancel field_12.done", "Let go"]) {
    await e.enter("Pursue a goal or a condition", "field_12.done");
    await expect(goals).toContainText("12.done");
    await e.click(end);
    await expect(goals).not.toContainText("12.done");
  }
  await expect(goals).toContainText(/work.*at it/);
});

test("a scenario's buttons are in sight in a low window, and a lost world starts again", async ({ editor: e, page, request }) => {
  await page.setViewportSize({ width: 1366, height: 650 });
  await e.open(/^fire drill/);
  const started = page.waitForRequest((r) => r.method() === "PUT");
  await e.go("Play");
  const start = e.section("Scenario").getByRole("button", { name: "start", exact: true });
  await expect(start).toBeInViewport({ ratio: 1 });

  const world = (await started).url();
  expect(world).toMatch(/editor-tab-[0-9a-f]{32}$/);
  expect((await request.post(`${world}/keepalive`)).status()).toBe(204);
  await request.delete(world);
  await expect(page.getByText("so it has started again")).toBeVisible();
});

test("play shows the time of day, and reports on time, needs and things", async ({ editor: e, page }) => {
  await e.openText(`kbd: 1
day: {length: 1d, start: "23:30"}
attributes: {done: {default: false}, fed: {default: false}}
classes:
  field: {attributes: [done], services: {plough: {action: plough, takes: 1h, do: [self.done = true]}}}
  loaf: {services: {bite: {action: eat, do: [actor.fed = true]}}}
  farmer: {can: [plough, eat], attributes: [fed], goals: [work, eat]}
goals: {work: {want: near.done}, eat: {want: actor.fed, priority: 5}}
instances:
  near: {class: field}
  far: {class: field, at: [9, 0, 0]}
  ada: {class: farmer}
`);
  await e.go("Play");
  await expect(page.getByTitle("Time of day")).toHaveText("Day 1, 23:30");
  await e.click("Report");
  await expect(e.section("Who spent the time on what")).toContainText(/ada.*work 100%/);
  await expect(e.section("Needs that went unmet")).toContainText(/ada.*eat.*nothing to eat/);
  await expect(e.section("Things that nobody used")).toContainText("1 of 2");
  await e.section("Things that nobody used").getByRole("button", { name: "far", exact: true }).click();
  await expect(page.getByRole("complementary", { name: "Inspector" }).getByRole("heading", { name: "far" })).toBeVisible();
});

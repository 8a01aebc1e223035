import { expect } from "@playwright/test";
import { test } from "./editor";

test("an attribute gets its limits back with its type", async ({ editor: e, page }) => {
  await e.openText("kbd: 1\nattributes:\n  heat: {min: 5, max: 90, default: 20}\nclasses:\n  pot: {attributes: {heat: 30}}\n");
  await e.go("Library");
  await e.click("heat", page.getByRole("complementary", { name: "Definitions" }));
  for (const type of ["True or false", "One of some states", "A number"]) {
    await e.click(type);
    await e.settled();
  }
  await expect(e.field("At most")).toHaveValue("90");
  await expect(e.field("Starts as")).toHaveValue("20");
  await expect(page.getByRole("button", { name: "No problems" })).toBeVisible();
});

test("what is typed for a name is matched to the names that exist", async ({ editor: e }) => {
  await e.openText("kbd: 1\ninclude: [std]\nclasses:\n  imp: {}\n");
  await e.go("Library");
  await e.enter("Add an action", "Pick up");
  await e.enter("Add an action", "cast spell");
  await e.enter("Add an attribute", "hungr");
  await e.click("Use hunger", e.section("Form"));
  await e.enter("Add stock", "SM_Food_Apple_01");
  await e.enter("Add stock", "Pretzel_01");
  await e.click("Take it as an asset", e.section("Form"));
  const text = String(await e.download());
  expect(text).toContain("can: [pick_up, cast_spell]");
  expect(text).toContain("attributes: {hunger: 0}");
  expect(text).toContain("SM_Food_Apple_01: {asset: SM_Food_Apple_01}");
  expect(text).toContain("Pretzel_01: {asset: Pretzel_01}");
  expect(text).not.toMatch(/^attributes/m);
});

test("a concept's parts are plain classes of its own, and Undo takes them back", async ({ editor: e, page }) => {
  await e.openText("kbd: 1\n");
  await e.go("Library");
  for (const [word, found, part] of [
    ["bed", /^bed a kind of bedroom furniture/, "bedstead"],
    ["chair", /^chair a kind of seat/, "seat"],
  ] as const) {
    await e.click("Concepts");
    await e.field("Search concepts").fill(word);
    await page.getByRole("button", { name: found }).first().click();
    await e.section("Form").getByRole("checkbox", { name: part, exact: true }).check();
    await e.click("Create a class from it");
    await expect(e.yaml).toContainText(new RegExp(`  ${word}(_2)?_${part}: \\{\\}`));
    await expect(e.yaml).toContainText(new RegExp(`parts: \\{${word}(_2)?_${part}: 1\\}`));
    await expect(page.getByRole("button", { name: "No problems" })).toBeVisible();
    await e.click("Undo (Ctrl+Z)");
    await expect(e.yaml).toHaveText("kbd: 1");
  }
});

test("a character is offered a class's own services, and none of its parts'", async ({ editor: e, page }) => {
  await e.openText("kbd: 1\ninstances:\n  guest: {asset: SK_Chr_Customer_01}\n");
  await e.go("Library");
  await e.click("Concepts");
  await e.field("Search concepts").fill("bed");
  await e.click(/^bed a kind of bedroom furniture/);
  for (const name of ["bedstead", "mattress"]) await e.section("Form").getByRole("checkbox", { name, exact: true }).check();
  await e.click("Create a class from it");
  await e.click("Place");
  await e.clickAt(2, 0);
  await e.go("Play");
  await page.keyboard.press("Escape");
  await e.token("guest").press("Enter");
  await e.click("Take control");
  await expect(e.section("Possible actions").locator(".label", { hasNotText: "guest" })).toHaveText([/^bed(_2)?$/]);
  await expect(e.section("Possible actions")).toContainText("lie");
});

test("nothing in the bar overlaps in the narrowest window", async ({ editor: e, page }) => {
  await page.setViewportSize({ width: 900, height: 650 });
  await e.pick("A file on this computer…", "a world with a rather long name.yaml", "kbd: 1\n");
  await e.go("Library");
  await e.yaml.fill("kbd: 1\n# Edited.\n");
  const edges = await page
    .locator("header.bar")
    .locator("button, h1, .note")
    .evaluateAll((all) =>
      all.map((el) => [el.getBoundingClientRect().left, el.getBoundingClientRect().left + el.scrollWidth, el.tagName] as const),
    );
  for (const [i, [, right, tag]] of edges.entries())
    if (tag !== "H1") expect(right).toBeLessThanOrEqual((edges[i + 1]?.[0] ?? 900) + 1);
});

import { expect } from "@playwright/test";
import { test } from "./editor";

test("the restaurant is built by clicking, and the dessert is served", async ({ editor: e, page }) => {
  await e.open("An empty level");
  await e.place("chair", -2.8, -2);
  await expect(e.inspector.getByRole("checkbox", { name: "sit" })).toBeChecked();
  await e.click("Same kind");
  await expect(e.section("Next objects")).toContainText("SM_Prop_Stool_01");
  await e.click("Goes with it");
  await e.click("SM_Prop_Table_01", e.section("Next objects"));
  await e.clickAt(-2, -2);
  await e.place("steak", -2.2, -2);
  await expect(e.section("Place")).toContainText("Rests on table");
  await e.place("counter", 4, 2);
  await e.place("cheesecake", 4, 2.2);
  await e.place("customer", -6, -2);
  await e.place("waitress", 2, 4);
  await expect(e.inspector.getByRole("checkbox", { name: "serve" })).toBeChecked();

  await e.go("Play");
  await e.click("20×");
  await e.field("Filter events").fill("cheesecake");
  const events = page.getByRole("list", { name: "Events" });
  await expect(events).toContainText("waitress does: serve customer with cheesecake");
  await expect(events).toContainText("customer does: eat cheesecake");
  await expect(e.token("cheesecake")).toBeHidden();

  await e.click("Pause");
  await e.click("Restart");
  await expect(page.getByRole("timer")).toHaveText("0:00.0");
  await e.click("Step one tick (.)");
  await expect(page.getByRole("timer")).toHaveText("0:00.1");
  await e.token("customer").click();
  await expect(e.section("Plan")).toContainText("sit chair");
  await expect(e.section("Plan")).toContainText("Claims");
  await e.click("Plot hunger", e.section("Needs"));
  await expect(page.getByRole("img", { name: "hunger over time" })).toBeVisible();
});

test("the ticket machine is defined in the forms, and sells a ticket", async ({ editor: e, page }) => {
  const create = async (name: string) => {
    await e.click("New class, attribute or goal");
    await e.enter("Name", name);
    await expect(e.field("Name of the class")).toHaveValue(name);
  };
  const form = e.section("Form");
  await e.open("An empty level");
  await e.go("Library");
  await create("ticket_machine");
  await e.enter("Add stock", "ticket");
  await e.click("Create the class ticket", form);
  await e.enter("Amount of ticket", "1000");
  await e.enter("Add a service", "buy");
  await e.enter("Add a demand", "coin");
  await e.click("Create the class coin", form);
  await e.field("Add an effect").selectOption("Hand over stock");
  await e.enter("Hand over", "ticket");
  await expect(page.getByRole("list", { name: "Steps of buy" })).toHaveText(/buy.*coin.*Hand over.*ticket/);
  await expect(e.yaml).toContainText("demands: [{class: coin}]");
  await e.click("Place");
  await e.clickAt(2, 0);

  await e.go("Library");
  await create("traveller");
  await e.enter("Add an action", "buy");
  await e.enter("Add stock", "coin");
  await e.click("Place");
  await e.clickAt(-2, 0);
  await expect(page.getByRole("button", { name: "No problems" })).toBeVisible();

  await e.go("Play");
  await expect(e.section("Holds")).toContainText("coin × 1");
  await e.click("Take control");
  await e.click("buy", e.section("Possible actions"));
  await expect(e.section("Holds")).toContainText("ticket × 1");
  await expect(e.section("Holds")).not.toContainText("coin");

  // With no coin left it isn't offered, and trying it anyway says why.
  await expect(e.section("Possible actions")).toContainText("nothing that traveller can do");
  await e.click("Try anything");
  await e.field("Action").fill("buy");
  await e.enter("Target", "ticket_machine");
  await expect(page.getByText(/Nothing happens: .*coin/)).toBeVisible();
});

import { expect, test } from "@playwright/test";
import { chooseClip, matchClip } from "../src/kit/clips";

test("clips are matched to actions by their names, and corrections outrank that", () => {
  const clips =
    `T-Pose 2H_Melee_Idle Jump_Idle Sit_Floor_Idle Sit_Chair_Down Sit_Chair_Idle Idle_A Lie_StandUp Lie_Idle Walking_Backwards
    Running_A Walking_A Light_Attack 1H_Melee_Attack_Chop PickUp Interact Armature|Dancing Cheer`.split(/\s+/);
  const wanted = [
    ["idle", "idle", "Idle_A"],
    ["walk", "walk", "Walking_A"],
    ["sit", "sit", "Sit_Chair_Idle"],
    ["sleep", "sleep", "Lie_Idle"],
    ["harvest", "pick_up", "PickUp"],
    ["chop", "swing", "1H_Melee_Attack_Chop"],
    ["light", "reach", "Interact"],
    ["dance", "dance", "Armature|Dancing"],
    ["talk", "talk", "Idle_A"],
    ["constructor", "constructor", "Interact"],
  ] as const;
  expect(wanted.map(([action, animation]) => matchClip(clips, action, animation))).toEqual(wanted.map((row) => row[2]));
  expect(matchClip(["Run", "Death"], "walk")).toBe("Run");
  expect(matchClip(["Visit", "Death"], "sit")).toBeUndefined();

  const corrections = { swing: "Cheer", chop: "none", sit: "a clip that has gone" };
  expect(chooseClip(clips, corrections, "fight", "swing")).toBe("Cheer");
  expect(chooseClip(clips, corrections, "chop", "swing")).toBeUndefined();
  expect(chooseClip(clips, corrections, "sit")).toBe("Sit_Chair_Idle");
});

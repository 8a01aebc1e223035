import { computed } from "@preact/signals";
import { DoorClosed, MousePointer2, Sparkles, Square } from "lucide";
import { AgainButton, askToGenerate } from "../kit/generate";
import { isSpace, type Point, roomsOf, type Scene, tokensOf } from "../map/scene";
import { LevelViews } from "../map/views";
import { errors, outline } from "../state/draft";
import { selection, welcome } from "../state/ui";
import { Button } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { addDoor, addRoom, carried, classOf, duplicate, erase, move, place, relations } from "./changes";
import { Inspector } from "./inspector";
import { glyphOfItem, Palette } from "./palette";
import { nameOf, tool } from "./tools";

const scene = computed((): Scene => {
  const faulty = new Set(errors.value.flatMap((f) => (f.path[0] === "instances" ? [f.path[1]] : [])));
  const all = outline.value.instances;
  const hasRooms = all.filter(isSpace).length > 1;
  const things = all.map((t) => ({
    ...t,
    at: t.position,
    caption: t.copies ? `× ${t.copies}` : hasRooms && classOf(t)?.door && !t.joins ? "joins nothing" : undefined,
    faulty: faulty.has(t.id),
  }));
  return { tokens: tokensOf(things), rooms: roomsOf(all) };
});

const take = (next: typeof tool.value) => () => {
  tool.value = next;
};

function hint(): string {
  const held = tool.value;
  if (held === "room") return "Drag from one corner of the room to the opposite one.";
  if (held === "door") return "Click on the wall between two rooms.";
  if (held !== "select") return `Click to place ${nameOf(held)}. With Shift, place several.`;
  if (welcome.value) return "This level is only asset names and positions. Press Play, or drop a folder of your own models here.";
  return outline.value.instances.length === 0 ? "Choose something on the left, then click here to place it." : "";
}

export function LevelView() {
  const held = tool.value;
  useKeys({
    v: take("select"),
    r: take("room"),
    d: take("door"),
    Escape: () => {
      if (tool.value === "select") selection.value = [];
      tool.value = "select";
    },
    Delete: () => erase(selection.value),
    Backspace: () => erase(selection.value),
    "Ctrl+d": () => duplicate(selection.value),
  });
  const put = (at: Point, again: boolean) => {
    if (!again) tool.value = "select";
    return typeof held === "object" ? place(held, at) : addDoor(at);
  };
  const glyph = typeof held === "object" ? glyphOfItem(held) : { icon: DoorClosed, tone: "furniture" };
  const links = relations()
    .filter(([from = "", , to = ""]) => selection.value.includes(from) || selection.value.includes(to))
    .map(([from = "", label, to = ""]) => ({ ids: [from, to], label }));
  return (
    <>
      <Palette />
      <LevelViews
        scene={scene.value}
        links={links}
        brush={held === "select" || held === "room" ? undefined : { glyph, put }}
        onBox={held === "room" ? (box) => addRoom(box).then(take("select")) : undefined}
        mover={{ carried, move }}
      >
        <div class="toolbar tools">
          <Button
            icon={MousePointer2}
            look="quiet"
            title="Select and move (V)"
            pressed={held === "select"}
            onClick={take("select")}
          >
            Select
          </Button>
          <Button icon={Square} look="quiet" title="Draw a room (R)" pressed={held === "room"} onClick={take("room")}>
            Room
          </Button>
          <Button icon={DoorClosed} look="quiet" title="Join two rooms (D)" pressed={held === "door"} onClick={take("door")}>
            Door
          </Button>
          <Button icon={Sparkles} title="Generate a place…" onClick={() => askToGenerate()} />
          <AgainButton />
        </div>
        <output class="hint">{hint()}</output>
      </LevelViews>
      <Inspector />
    </>
  );
}

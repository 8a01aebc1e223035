import type { Box, Point, Room } from "./scene";
import { overlap } from "./tokens";

/** A room with its box in pixels. */
export interface DrawnRoom extends Box {
  room: Room;
  /** It is selected, or else the selection is in it or joins it. */
  mark?: "chosen" | "related";
  name?: Box;
}

/** How wide the strip inside a wall is, by which its room can be dragged. */
const GRIP = 7;
const NAME_HEIGHT = 18;

const shortName = (room: Room) => (room.id.length > 28 ? `${room.id.slice(0, 27)}…` : room.id);

/**
 * Finds each room's name a place along its top or bottom wall, within the view. A name covers tokens only if it must, and
 * never another name: then it is left out, unless its room is selected.
 */
export function placeNames(rooms: DrawnRoom[], view: Box, tokens: Box[]) {
  const names: Box[] = [];
  const isChosen = (r: DrawnRoom) => Number(r.mark === "chosen");
  for (const r of rooms.toReversed().sort((a, b) => isChosen(b) - isChosen(a))) {
    const width = shortName(r.room).length * 7 + 12;
    if (r.room.zone || !overlap(r, view) || (r.width < width / 3 && r.mark !== "chosen")) continue;
    const [left, right] = [Math.max(r.x, view.x) + 6, Math.min(r.x + r.width, view.x + view.width) - width - 6];
    const [top, bottom] = [Math.max(r.y, view.y), Math.min(r.y + r.height, view.y + view.height)];
    const spots = [top + 5, bottom - NAME_HEIGHT - 5, top - NAME_HEIGHT - 2, bottom + 2].flatMap((y) =>
      [0, 1, 0.25, 0.5, 0.75].map((share) => ({ x: left + share * Math.max(0, right - left), y, width, height: NAME_HEIGHT })),
    );
    const free = spots.filter((spot) => overlap(spot, view) && !names.some((name) => overlap(name, spot)));
    const covered = (spot: Box) => tokens.filter((token) => overlap(token, spot)).length;
    r.name = free.find((spot) => covered(spot) === 0) ?? free.sort((a, b) => covered(a) - covered(b))[0];
    if (isChosen(r)) r.name ??= spots[0];
    if (r.name) names.push(r.name);
  }
}

export function RoomShape({ drawn: { room, mark, x, y, width, height } }: { drawn: DrawnRoom }) {
  if (room.wall) return <rect class={`wall ${mark ?? ""}`} data-id={room.id} x={x} y={y} width={width} height={height} />;
  const inner = { x: x + GRIP / 2, y: y + GRIP / 2, width: Math.max(0, width - GRIP), height: Math.max(0, height - GRIP) };
  return (
    <g class={`room ${room.zone ? "zone" : room.sized ? "" : "loose"} ${mark ?? ""}`}>
      <rect class="floor" x={x} y={y} width={width} height={height} rx={4} />
      {!room.zone && <rect class="grip" data-id={room.id} stroke-width={GRIP} {...inner} />}
    </g>
  );
}

export function RoomName({ drawn: { room, mark, name }, onChoose }: { drawn: DrawnRoom; onChoose(add: boolean): void }) {
  const choose = (event: KeyboardEvent) => {
    if (event.key !== "Enter") return;
    event.stopPropagation();
    onChoose(event.shiftKey);
  };
  return (
    name && (
      // biome-ignore lint/a11y/useSemanticElements: SVG has no button.
      <g
        class="room-name"
        data-id={room.id}
        role="button"
        tabindex={0}
        aria-label={room.id}
        aria-pressed={mark === "chosen"}
        onKeyDown={choose}
      >
        <rect {...name} rx={5} />
        <text x={name.x + name.width / 2} y={name.y + 13}>
          {shortName(room)}
        </text>
      </g>
    )
  );
}

/** A line from a door to a room that it joins without standing in its wall, as stairs or a portal may. */
export function Passage({ from, to, metre }: { from: Point; to: Box; metre: number }) {
  const [x, y] = [Math.min(Math.max(from.x, to.x), to.x + to.width), Math.min(Math.max(from.y, to.y), to.y + to.height)];
  return Math.hypot(x - from.x, y - from.y) > metre ? <line class="passage" x1={from.x} y1={from.y} x2={x} y2={y} /> : null;
}

// Draws the tavern from above, with the player in the middle.
import type { Point } from "kbd";
import { area, covers, footprint, isDoor, isPerson, isRoom, isWall, nameOf, player, type Thing } from "./level";

const hidden = new Set(["chandelier", "painting", "banner", "shield"]);
const colours: Record<string, string> = {
  rug: "#7d3b36",
  bed: "#cfc3a8",
  fireplace: "#d9662b",
  oven: "#45423e",
  wall_torch: "#ffc14d",
  lantern: "#ffc14d",
  candle: "#ffe9a8",
  table: "#a5763f",
  counter: "#b8874b",
  bowl: "#e6e0d2",
  mug: "#e6e0d2",
  guard: "#7fa3d8",
  customer: "#d79a6e",
  adventurer: "#7ee081",
};

export class View {
  readonly #pen: CanvasRenderingContext2D;
  /** Where each person is drawn. It follows the world's ticks smoothly. */
  readonly #shown = new Map<string, { x: number; z: number }>();
  readonly #speech = new Map<string, { text: string; until: number }>();
  #centre = { x: 0, z: 0 };
  #scale = 1;

  constructor(readonly canvas: HTMLCanvasElement) {
    const pen = canvas.getContext("2d");
    if (!pen) throw new Error("this browser can't draw on a canvas");
    this.#pen = pen;
  }

  say(id: string, text: string): void {
    this.#speech.set(id, { text, until: performance.now() + 3500 });
  }

  pointAt({ offsetX, offsetY }: MouseEvent): Point {
    const { clientWidth, clientHeight } = this.canvas;
    return [
      this.#centre.x + (offsetX - clientWidth / 2) / this.#scale,
      0,
      this.#centre.z + (offsetY - clientHeight / 2) / this.#scale,
    ];
  }

  /** The person at a point, or else the smallest thing there. */
  thingAt(point: Point, things: Thing[]): Thing | undefined {
    const there = standing(things).filter(
      (t) => !isWall(t) && t.model !== "rug" && covers(footprint(t), point, isPerson(t) || isDoor(t) ? 0.2 : 0.05),
    );
    return there.find(isPerson) ?? there.at(-1);
  }

  draw(things: Thing[], chosen: string | undefined, seconds: number): void {
    const [pen, { clientWidth, clientHeight }] = [this.#pen, this.canvas];
    [this.canvas.width, this.canvas.height] = [clientWidth * devicePixelRatio, clientHeight * devicePixelRatio];
    const people = things.filter(isPerson);
    for (const person of people) this.#follow(person, seconds);
    this.#centre = this.#shown.get(player) ?? this.#centre;
    this.#scale = Math.min(clientWidth, clientHeight) / 14;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(clientWidth / 2 - this.#centre.x * this.#scale, clientHeight / 2 - this.#centre.z * this.#scale);
    pen.font = "12px system-ui";
    pen.textAlign = "center";
    pen.lineWidth = 2;
    pen.strokeStyle = "white";
    for (const room of things.filter(isRoom)) this.#box(room, room.id === "outside" ? "#2c3a26" : "#544a3e");
    for (const thing of standing(things).filter((t) => !isPerson(t))) {
      const door = thing.attributes.open ? "#c8934a30" : "#c8934a";
      this.#box(thing, isDoor(thing) ? door : isWall(thing) ? "#191512" : (colours[thing.model ?? ""] ?? "#7c5a33"));
      if (thing.id === chosen) pen.stroke();
    }
    for (const person of people) this.#person(person, person.id === chosen);
    for (const person of people) this.#bubble(person.id);
  }

  #follow(person: Thing, seconds: number): void {
    const { x, z } = footprint(person);
    const from = this.#shown.get(person.id) ?? { x, z };
    const share = Math.min(1, 10 * seconds);
    this.#shown.set(person.id, { x: from.x + (x - from.x) * share, z: from.z + (z - from.z) * share });
  }

  #box(thing: Thing, colour: string): void {
    const [pen, scale, { x, z, width, depth }] = [this.#pen, this.#scale, footprint(thing)];
    pen.fillStyle = colour;
    pen.beginPath();
    pen.roundRect(
      (x - width / 2) * scale,
      (z - depth / 2) * scale,
      width * scale,
      depth * scale,
      isWall(thing) || isRoom(thing) ? 0 : 4,
    );
    pen.fill();
  }

  #person(person: Thing, isChosen: boolean): void {
    const [pen, scale, { x, z } = this.#centre] = [this.#pen, this.#scale, this.#shown.get(person.id)];
    pen.fillStyle = colours[person.model ?? ""] ?? "#e8d27c";
    pen.beginPath();
    pen.arc(x * scale, z * scale, 0.25 * scale, 0, 2 * Math.PI);
    pen.fill();
    if (isChosen) pen.stroke();
    const doing = person.attributes.health === 0 ? "dead" : (person.doing ?? person.using.at(-1))?.action;
    pen.fillStyle = "white";
    pen.fillText(nameOf(person.id), x * scale, (z + 0.25) * scale + 12);
    pen.fillStyle = "#d8ccb4";
    pen.fillText(doing === "sit" ? "" : nameOf(doing ?? ""), x * scale, (z + 0.25) * scale + 24);
  }

  #bubble(id: string): void {
    const [pen, speech, at] = [this.#pen, this.#speech.get(id), this.#shown.get(id)];
    if (!speech || !at || speech.until < performance.now()) return;
    const [x, y, width] = [at.x * this.#scale, (at.z - 0.3) * this.#scale, pen.measureText(speech.text).width + 14];
    pen.fillStyle = "#fffaf0";
    pen.beginPath();
    pen.roundRect(x - width / 2, y - 22, width, 20, 8);
    pen.fill();
    pen.fillStyle = "#222";
    pen.fillText(speech.text, x, y - 8);
  }
}

/** What stands in a room, and isn't held or hung up. The largest come first, so that small things lie on top. */
function standing(things: Thing[]): Thing[] {
  const holders = new Set(things.filter((t) => isPerson(t) || t.attributes.open === false).map((t) => t.id));
  return things
    .filter((t) => !isRoom(t) && !holders.has(t.in ?? "") && !hidden.has(t.model ?? ""))
    .sort((a, b) => area(b) - area(a));
}

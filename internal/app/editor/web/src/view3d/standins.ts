// What is drawn where there is no model: boxes, and a jointed figure for a character.

import {
  AnimationClip,
  Box3,
  BoxGeometry,
  CanvasTexture,
  Color,
  Group,
  Mesh,
  MeshLambertMaterial,
  NumberKeyframeTrack,
  type Object3D,
  PlaneGeometry,
  SRGBColorSpace,
  Vector3,
} from "three";
import { baseName } from "../assets/list";
import { glyphOfClass } from "../map/glyph";
import { spaced, wordOf } from "../words";
import type { Model } from "./models";
import type { Thing } from "./things";

type Triple = [number, number, number];
/** A box's size, the middle of its underside, and a colour of its own. Lengths are shares of the whole. */
type Part = [size: Triple, at: Triple, colour?: string];

interface Shape {
  /** The roles, classes and concepts that have it. */
  words: string;
  size: Triple;
  parts?: Part[];
  colour?: string;
}

const corners = [-1, 1].flatMap((x) => [-1, 1].map((z) => [x, z] as const));
const legs = (width: number, height: number, out: number) =>
  corners.map(
    ([x, z]): Part => [
      [width, height, width],
      [x * out, 0, z * out],
    ],
  );

// biome-ignore format: a table
const shapes: Shape[] = [
  { words: "wall", size: [2, 2.6, 0.2], colour: "#efe6d4" },
  { words: "door", size: [1, 2.1, 0.1], colour: "#8a5a36" },
  { words: "floor roof zone", size: [2, 0.05, 2], colour: "#c2ab88" },
  { words: "animal_being", size: [0.35, 0.7, 1], colour: "#a8835f", parts: [[[1, 0.4, 0.75], [0, 0.35, -0.12]], [[0.75, 0.35, 0.3], [0, 0.65, 0.35]], ...corners.map(([x, z]): Part => [[0.25, 0.35, 0.1], [x * 0.35, 0, z * 0.3 - 0.12]])] },
  { words: "bed resting_place", size: [1, 0.55, 2], parts: [[[1, 0.55, 1], [0, 0, 0]], [[0.94, 0.3, 0.96], [0, 0.55, 0], "#e9e4da"], [[0.6, 0.15, 0.16], [0, 0.85, -0.37], "#ffffff"]] },
  { words: "stool bench", size: [0.4, 0.45, 0.4], parts: [[[1, 0.15, 1], [0, 0.85, 0]], ...legs(0.14, 0.85, 0.4)] },
  { words: "seat", size: [0.48, 0.9, 0.48], parts: [[[1, 0.08, 1], [0, 0.42, 0]], [[1, 0.5, 0.14], [0, 0.5, -0.43]], ...legs(0.14, 0.42, 0.43)] },
  { words: "table desk", size: [1.1, 0.75, 0.9], parts: [[[1, 0.08, 1], [0, 0.92, 0]], ...legs(0.08, 0.92, 0.42)] },
  { words: "surface", size: [1.2, 0.9, 1] },
  { words: "tree", size: [2, 4, 2], parts: [[[0.16, 0.4, 0.16], [0, 0, 0], "#7b5638"], [[1, 0.38, 1], [0, 0.4, 0]], [[0.6, 0.22, 0.6], [0, 0.78, 0]]] },
  { words: "portable edible drinkable mess", size: [0.2, 0.12, 0.2] },
];
const plain: Shape = { words: "", size: [0.6, 0.7, 0.6] };

const tones: Record<string, string> = {
  food: "#e08a4c",
  furniture: "#b08a5a",
  device: "#7fa6ad",
  nature: "#5c9b58",
  trinket: "#b58bb0",
};
const grounds: [RegExp, string][] = [
  [/road|street|path|square|pav/i, "#a39c90"],
  [/soil|field|dirt|plot/i, "#7d6044"],
  [/grass|lawn|garden|pasture/i, "#79a35e"],
  [/water|pond|river/i, "#6aa0c7"],
];

/** Makes each value once. */
function cached<T>(make: (key: string) => T) {
  const all = new Map<string, T>();
  return (key: string) => all.get(key) ?? (all.set(key, make(key)).get(key) as T);
}

const cube = new BoxGeometry().translate(0, 0.5, 0);
const card = new PlaneGeometry(1, 0.25).rotateX(-Math.PI / 2);
const paint = cached((color) => new MeshLambertMaterial({ color }));
const tint = new MeshLambertMaterial({ color: "#4650cc", transparent: true, opacity: 0.25, depthWrite: false });

/** A name tag. That of a placeholder, whose key starts with "!", is yellow. */
const tag = cached((key) => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 256, height: 64 });
  const pen = canvas.getContext("2d");
  if (pen) {
    pen.fillStyle = key.startsWith("!") ? "#ffd23c" : "#f4f1ea";
    pen.fillRect(0, 0, 256, 64);
    Object.assign(pen, { fillStyle: "#1c2030", font: "600 44px system-ui, sans-serif", textAlign: "center" });
    pen.fillText(key.slice(1), 128, 46, 240);
  }
  return new MeshLambertMaterial({
    map: Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, anisotropy: 4 }),
  });
});

function box([size, at, colour]: Part, usual: string) {
  const mesh = new Mesh(cube, paint(colour ?? usual));
  mesh.scale.set(...size);
  mesh.position.set(...at);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

/** A thin lid over a flat box. */
export function slab({ min, max }: Box3, colour: string) {
  return box(
    [
      [max.x - min.x, 0.01, max.z - min.z],
      [(min.x + max.x) / 2, min.y, (min.z + max.z) / 2],
    ],
    colour,
  );
}

function joint(name: string, at: Triple, ...children: Object3D[]) {
  const group = Object.assign(new Group().add(...children), { name });
  group.position.set(...at);
  return group;
}

/** Each joint swings about x through some angles, in a loop. */
function clip(name: string, seconds: number, angles: Record<string, number[]>) {
  const tracks = Object.entries(angles).map(([part, turns]) => {
    const loop = [...turns, ...turns.slice(0, 1)];
    const times = loop.map((_, i) => (seconds * i) / turns.length);
    return new NumberKeyframeTrack(`${part}.rotation[x]`, times, loop);
  });
  return new AnimationClip(name, seconds, tracks);
}

const figureClips = [
  clip("idle", 3, { arm_l: [0.05, -0.05], arm_r: [-0.05, 0.05] }),
  clip("walk", 0.9, { leg_l: [0.5, -0.5], leg_r: [-0.5, 0.5], arm_l: [-0.4, 0.4], arm_r: [0.4, -0.4] }),
  clip("sit", 1, { leg_l: [-1.5], leg_r: [-1.5], shin_l: [1.5], shin_r: [1.5], arm_l: [-0.5], arm_r: [-0.5] }),
  clip("interact", 0.8, { arm_l: [-0.6, -0.9], arm_r: [-1.5, -0.8] }),
];

/** A person, 1.7 m tall, in a colour that goes by the class. */
function figure(name: string): Model {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  const [shirt, skin, trousers] = [new Color().setHSL(hue / 360, 0.55, 0.3).getStyle(), "#e3b994", "#454b5e"];
  const limb = (width: number, length: number, colour: string) =>
    box(
      [
        [width, length, width],
        [0, -length, 0],
      ],
      colour,
    );
  const sides = Object.entries({ l: 1, r: -1 }).flatMap(([side, x]) => [
    joint(
      `leg_${side}`,
      [0.1 * x, 0, 0],
      limb(0.16, 0.42, trousers),
      joint(`shin_${side}`, [0, -0.42, 0], limb(0.15, 0.43, trousers)),
    ),
    joint(`arm_${side}`, [0.26 * x, 0.53, 0], limb(0.11, 0.5, shirt), joint(`hand_${side}`, [0, -0.5, 0], limb(0.1, 0.1, skin))),
  ]);
  const head = joint(
    "head",
    [0, 0.58, 0],
    box(
      [
        [0.25, 0.24, 0.25],
        [0, 0, 0.01],
      ],
      skin,
    ),
    box(
      [
        [0.27, 0.17, 0.25],
        [0, 0.1, -0.03],
      ],
      "#4a3526",
    ),
  );
  const scene = new Group().add(
    joint(
      "hips",
      [0, 0.85, 0],
      box(
        [
          [0.4, 0.56, 0.23],
          [0, 0, 0],
        ],
        shirt,
      ),
      head,
      ...sides,
    ),
  );
  return { scene, clips: figureClips, box: new Box3().setFromObject(scene) };
}

/** A stand-in of the size that is given, or else of the usual one. */
export function standIn(thing: Thing, given: Vector3 | undefined, marked: boolean): Model {
  const c = thing.class;
  const words = [thing.role, ...[c?.concept ?? "", ...(c?.ancestry ?? [])].map(wordOf), ...(c?.lineage ?? [])];
  const shape = words.map((word) => shapes.find((s) => s.words.split(" ").includes(word))).find((s) => s) ?? plain;
  if (thing.role === "character" && !words.includes("animal_being")) return figure(c?.name ?? "");
  const size = given?.clone() ?? new Vector3(...shape.size).setY(thing.top ?? shape.size[1]);
  const flat = thing.role === "floor" || thing.role === "zone";
  if (flat) size.y = shape.size[1];
  const ground = flat ? grounds.find(([name]) => name.test(`${baseName(thing.asset ?? "")} ${thing.id}`))?.[1] : undefined;
  const colour = ground ?? shape.colour ?? tones[glyphOfClass(c).tone] ?? "#999999";
  const parts = (
    shape.parts ?? [
      [
        [1, 1, 1],
        [0, flat ? -1 : 0, 0],
      ],
    ]
  ).map((part) => box(part, colour));
  if (thing.role === "zone") for (const part of parts) Object.assign(part, { material: tint, castShadow: false });
  const boxes = new Group().add(...parts);
  boxes.scale.copy(size).max(new Vector3(0.01, 0.01, 0.01));
  const scene = new Group().add(boxes);
  const bounds = new Box3().setFromObject(scene);
  if (thing.role === "object" && (marked || !shape.parts)) {
    const name = c?.concept ? wordOf(c.concept) : (c?.name ?? thing.id);
    const label = new Mesh(card, tag(`${marked ? "!" : " "}${spaced(name).slice(0, 20)}`));
    const [[width, height], [, base, z]] = shape.parts?.[shape.words.startsWith("bed") ? 1 : 0] ?? [
      [1, 1],
      [0, 0, 0],
    ];
    label.scale.setScalar(Math.min(size.x * width * 0.85, size.z * 3, 0.8));
    label.position.set(0, size.y * (base + height) + 0.004, size.z * z);
    scene.add(label);
  }
  return { scene, clips: [], box: bounds };
}

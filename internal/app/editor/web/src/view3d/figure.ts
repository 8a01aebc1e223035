// One thing in the scene: its body, and where that is going.

import { Group, InstancedMesh, MathUtils, type Object3D, Raycaster, SkinnedMesh, Vector3 } from "three";
import { animationOf } from "../kit/looks";
import type { Look, Step } from "../types";
import { bodyOf, sizeOf } from "./body";
import { type Model, meshesOf } from "./models";
import { type Posture, Puppet } from "./puppet";
import type { Thing } from "./things";

/** Seconds that a walker takes to where the last frame had it. */
const GLIDE = 0.13;
const TURNS_A_SECOND = 1.6;
const SEAT_WIDTH = 0.6;
const postures = new Map<string, Posture>(Object.entries({ sit: "sit", ride: "sit", drive: "sit", lie: "lie", sleep: "lie" }));

const postureOf = (step?: Step) => step && postures.get(animationOf(step.action));
const heading = (way: Vector3) => (Math.hypot(way.x, way.z) > 0.02 ? Math.atan2(way.x, way.z) : undefined);

/** The part of a door that swings: a node that is named so within a frame, or else all of it, about its edge. */
function leafOf(body: Model, thing: Thing): Object3D | undefined {
  const meshes = meshesOf(body.scene);
  const named = meshes.find((mesh) => /door$|leaf$/i.test(mesh.name));
  if (named && meshes.length > 1) return named;
  const framed = /wall|frame|doorway|arch/i.test(thing.asset ?? "");
  if (framed || !thing.class?.affords?.includes("open")) return undefined;
  const hinge = new Group();
  hinge.position.x = body.box.min.x;
  for (const part of [...body.scene.children]) hinge.attach(part);
  body.scene.add(hinge);
  return hinge;
}

export class Figure {
  readonly root = new Group();
  readonly body: Model;
  readonly puppet?: Puppet;
  readonly isStandIn: boolean;
  thing: Thing;
  /** Who has each place, if it is a seat. */
  private readonly places: (Figure | undefined)[] = [];
  private seat?: Figure;
  readonly leaf?: { part: Object3D; shut: number };
  private readonly goal = new Vector3();
  private facing = 0;
  private glide = 0;
  private walking = false;
  private top?: number;

  constructor(thing: Thing, look: Look, model?: Model) {
    this.thing = thing;
    this.isStandIn = !model;
    this.body = bodyOf(thing, look, model);
    if (thing.role === "character") this.puppet = new Puppet(this.body, look.clips);
    const part = thing.role === "door" ? leafOf(this.body, thing) : undefined;
    this.leaf = part && { part, shut: part.rotation.y };
    this.root.add(this.puppet?.object ?? this.body.scene);
    this.root.rotation.order = "YXZ";
    this.facing = MathUtils.degToRad(thing.rotation?.y ?? 0);
  }

  /** The height of its middle, where people sit and things are put. */
  private topHeight() {
    if (this.top !== undefined) return this.top;
    const { box } = this.body;
    this.root.updateWorldMatrix(true, true);
    const above = this.root.localToWorld(box.getCenter(new Vector3()).setY(box.max.y + 1));
    const [hit] = new Raycaster(above, new Vector3(0, -1, 0)).intersectObject(this.root);
    this.top = hit ? hit.point.y - this.root.position.y : box.max.y / 2;
    return this.top;
  }

  /** The nth of some spots that lie side by side on it, in the world. */
  spot(n: number, of: number) {
    const { box } = this.body;
    const [size, point] = [sizeOf(box), box.getCenter(new Vector3())];
    const long = size.x >= size.z ? "x" : "z";
    point[long] += ((n + 0.5) / of - 0.5) * size[long];
    return this.root.localToWorld(point.setY(this.thing.top ?? this.topHeight()));
  }

  /** A point just above it. */
  crown() {
    return this.puppet?.crown() ?? this.root.position.clone().setY(this.root.position.y + this.body.box.max.y + 0.1);
  }

  /** Puts a thing, which is no character, where the level has it. */
  place(thing: Thing) {
    this.thing = thing;
    // A zone would flicker at the floor's own height.
    this.root.position.copy(thing.at).y += thing.role === "zone" ? 0.02 : 0;
    this.root.rotation.setFromVector3((thing.rotation?.clone() ?? new Vector3()).multiplyScalar(MathUtils.DEG2RAD));
    if (this.leaf) this.leaf.part.rotation.y = this.leaf.shut + (thing.shut ? 0 : 1.5);
  }

  private take(seat: Figure | undefined, posture: Posture) {
    if (seat !== this.seat && this.seat) this.seat.places[this.seat.places.indexOf(this)] = undefined;
    this.seat = seat;
    if (!seat) return;
    const { places } = seat;
    if (!places.includes(this)) places[[...places, undefined].indexOf(undefined)] = this;
    const size = sizeOf(seat.body.box);
    const room = posture === "sit" && size.x > 1.5 * size.z ? Math.floor(size.x / SEAT_WIDTH) : 1;
    this.goal.copy(seat.spot(places.indexOf(this), Math.max(room, places.length)));
    this.facing = seat.root.rotation.y + (posture === "lie" && size.x > size.z ? Math.PI / 2 : 0);
  }

  /** Has a character do what the frame says. `passed` is the world's seconds since the last, and below 0 for a fresh start. */
  direct(thing: Thing, others: Map<string, Figure>, passed: number, smoothly: boolean) {
    const way = thing.at.clone().sub(this.thing.at);
    if (passed !== 0) this.walking = passed > 0 && way.lengthSq() > 1e-6;
    this.thing = thing;
    const rest = thing.using?.find(postureOf) ?? (!this.walking && postureOf(thing.doing) ? thing.doing : undefined);
    const posture = postureOf(rest) ?? "stand";
    const seat = rest?.target === thing.id ? undefined : others.get(rest?.target ?? "");
    const target = others.get(thing.doing?.target ?? "");
    const aim = this.walking ? way : target?.thing.holder === thing.id ? undefined : target?.thing.at.clone().sub(thing.at);
    const [before, seated] = [this.goal.clone(), this.seat];
    this.goal.copy(thing.at);
    this.facing = (aim && heading(aim)) ?? this.facing;
    if (passed < 0) this.facing = MathUtils.degToRad(thing.rotation?.y ?? 0);
    this.take(seat, posture);
    // Someone who stands idle turns to whoever has come up to them.
    if (target?.puppet && !this.walking && !target.thing.doing && !target.seat && aim)
      target.facing = heading(aim.clone().negate()) ?? target.facing;
    const action = this.walking ? "walk" : thing.doing === rest ? undefined : thing.doing?.action;
    this.puppet?.play(posture, rest?.action ?? action ?? "idle", posture === "sit" ? action : undefined, smoothly);
    if (!smoothly || seat !== seated) this.arrive();
    else if (!before.equals(this.goal)) this.glide = GLIDE;
  }

  private arrive() {
    this.root.position.copy(this.goal);
    this.root.rotation.y = this.facing;
    this.glide = 0;
  }

  /** Moves a character on by some real seconds, and its clip by `pace` times that. */
  advance(seconds: number, pace: number) {
    this.root.position.lerp(this.goal, seconds >= this.glide ? 1 : seconds / this.glide);
    this.glide = Math.max(0, this.glide - seconds);
    const turn = MathUtils.euclideanModulo(this.facing - this.root.rotation.y + Math.PI, 2 * Math.PI) - Math.PI;
    const most = 2 * Math.PI * TURNS_A_SECOND * seconds * pace;
    this.root.rotation.y += MathUtils.clamp(turn, -most, most);
    this.puppet?.advance(seconds * pace);
  }

  dispose() {
    this.take(undefined, "stand");
    this.root.removeFromParent();
    for (const mesh of meshesOf(this.root)) {
      if (mesh instanceof InstancedMesh) mesh.dispose();
      if (mesh instanceof SkinnedMesh) mesh.skeleton.dispose();
    }
  }
}

// Plays a character's clips, and fits its body to a seat or a bed.

import {
  type AnimationAction,
  AnimationClip,
  AnimationMixer,
  Box3,
  Group,
  LoopOnce,
  type Object3D,
  SkinnedMesh,
  Vector3,
} from "three";
import { chooseClip } from "../kit/clips";
import { animationOf } from "../kit/looks";
import type { Model } from "./models";

export type Posture = "stand" | "sit" | "lie";

const FADE = 0.15;
const ARMS = /arm(?!ature)|hand|wrist|shoulder|clavicle|elbow/i;
const HANDS = [/(?<![a-z])r(ight)?(?![a-z])|Right|R$/, /(?<![a-z])l(eft)?(?![a-z])|Left|L$/];
/** A clip such as Lie_Down ends in the pose that is wanted. */
const TRANSITION = /down|enter|start/i;

/** A walk that moves its own root is made to stay in place, since the world moves the character. */
function inPlace(clip: AnimationClip) {
  const copy = clip.clone();
  for (const { name, times, values } of copy.tracks) {
    if (!name.endsWith(".position") || values.length !== 3 * times.length) continue;
    const drift = [0, 1, 2].map((axis) => (values.at(axis - 3) ?? 0) - (values[axis] ?? 0));
    const share = (key: number) => (times[key] ?? 0) / (times.at(-1) || 1);
    values.set(values.map((value, i) => value - (drift[i % 3] ?? 0) * share(Math.floor(i / 3))));
  }
  return copy;
}

/** The arms of one clip on the body of another, as for eating while seated. */
function layered(body: AnimationClip, arms: AnimationClip) {
  const tracks = [...body.tracks.filter((t) => !ARMS.test(t.name)), ...arms.tracks.filter((t) => ARMS.test(t.name))];
  return new AnimationClip(`${body.name} ${arms.name}`, arms.duration, tracks);
}

export class Puppet {
  /** Holds the body. Its origin is at the feet, on the seat or in the middle of the mattress. */
  readonly object = new Group();
  private readonly model: Model;
  private readonly corrections: Record<string, string>;
  private readonly mixer: AnimationMixer;
  private readonly nodes: Object3D[] = [];
  private readonly actions = new Map<string, AnimationAction | undefined>();
  private playing?: AnimationAction;
  private posture?: Posture;
  private readonly head?: Object3D;
  private readonly headHeight: number;

  constructor(model: Model, corrections: Record<string, string> = {}) {
    [this.model, this.corrections] = [model, corrections];
    this.object.add(model.scene);
    this.mixer = new AnimationMixer(model.scene);
    // A skinned mesh may be named "Head" too, and stays at the origin.
    model.scene.traverse((node) => node instanceof SkinnedMesh || this.nodes.push(node));
    this.head = this.nodes.find((node) => /head/i.test(node.name));
    this.headHeight = model.box.max.y - (this.head?.getWorldPosition(new Vector3()).y ?? 0);
  }

  private clipFor(action?: string) {
    const names = this.model.clips.map((clip) => clip.name);
    const name = action && chooseClip(names, this.corrections, action, animationOf(action));
    return this.model.clips.find((clip) => clip.name === name);
  }

  private actionFor(base: string, gesture?: string) {
    const key = `${base} ${gesture}`;
    if (this.actions.has(key)) return this.actions.get(key);
    const [posed, arms] = [this.clipFor(base), this.clipFor(gesture)];
    const body = posed ?? this.clipFor("idle");
    const clip =
      body && base === "walk" ? inPlace(body) : body && arms && arms !== this.clipFor("idle") ? layered(body, arms) : body;
    const action = clip && this.mixer.clipAction(clip);
    this.actions.set(key, action);
    return action;
  }

  /** Where a bone is, within the holder. */
  private find(name: RegExp) {
    const node = this.nodes.find((n) => name.test(n.name));
    return node && this.object.worldToLocal(node.getWorldPosition(new Vector3()));
  }

  /** Moves the body so that its present pose rests on the origin, whatever rig it has and wherever its clip puts it. */
  private fit(posture: Posture) {
    const { scene, box } = this.model;
    scene.position.set(0, 0, 0);
    scene.rotation.set(0, 0, 0);
    if (posture === "stand") return;
    const height = box.max.y - box.min.y;
    const hips = this.find(/hips|pelvis/i) ?? this.find(/^(torso|body|spine)/i) ?? new Vector3(0, height * 0.4, 0);
    if (posture === "sit") {
      scene.position.set(0, height * 0.05, 0).sub(hips);
      return;
    }
    const spine = (this.find(/head/i) ?? hips.clone().setY(height)).sub(hips);
    const upright = spine.y > Math.hypot(spine.x, spine.z);
    if (upright) scene.rotation.x = -Math.PI / 2;
    else scene.rotation.y = Math.PI - Math.atan2(spine.x, spine.z);
    // The bounds are taken with the holder at the world's origin.
    scene.removeFromParent().updateMatrixWorld(true);
    const lying = new Box3().setFromObject(scene, true);
    this.object.add(scene);
    lying
      .getCenter(scene.position)
      .negate()
      .setY(upright ? height * 0.05 : 0);
  }

  /** `base` is what the whole body does, and `gesture` what the arms do meanwhile. */
  play(posture: Posture, base: string, gesture: string | undefined, smoothly: boolean) {
    const next = this.actionFor(base, gesture);
    if (next === this.playing && posture === this.posture) return;
    const blends = smoothly && posture === this.posture;
    if (blends) this.playing?.fadeOut(FADE);
    else this.mixer.stopAllAction();
    next?.reset().play();
    if (blends) next?.fadeIn(FADE);
    else if (next) next.time = next.getClip().duration * 0.35;
    if (next && posture !== "stand" && TRANSITION.test(next.getClip().name))
      Object.assign(next, { loop: LoopOnce, clampWhenFinished: true, time: next.getClip().duration });
    this.mixer.update(0);
    if (posture !== this.posture) this.fit(posture);
    [this.playing, this.posture] = [next, posture];
  }

  advance(seconds: number) {
    this.mixer.update(seconds);
  }

  /** A point of the world just above the head. */
  crown() {
    const point = (this.head ?? this.model.scene).getWorldPosition(new Vector3());
    return point.setY(point.y + (this.posture === "lie" ? 0.4 : this.headHeight + 0.1));
  }

  /** Where the right hand, or else the left, is in the world. */
  hand(side: number): Vector3 {
    const hands = this.nodes.filter((n) => /hand/i.test(n.name) && !/ik|thumb|index|middle|ring|pinky/i.test(n.name));
    // three.js drops the point from a name such as "hand.r".
    const mine = hands.filter((n) => HANDS[side]?.test(n.name.replace(/(hand|slot)([lr])$/i, "$1_$2")));
    const { y } = this.model.box.max;
    return (
      mine.at(-1)?.getWorldPosition(new Vector3()) ??
      this.object.localToWorld(new Vector3((side - 0.5) * 0.3 * y, y / 2, 0.2 * y))
    );
  }
}

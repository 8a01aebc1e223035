// The camera: it orbits, follows someone, or takes a scenario's shot.

import { type Box3, MathUtils, PerspectiveCamera, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Camera } from "../types";
import { pointOf } from "./things";

const FOV = 35;
const FOLLOW_DISTANCE = 13;
/** How much of the picture a whole level fills. */
const FILL = 0.86;

const cornersOf = ({ min, max }: Box3) =>
  [min.x, max.x].flatMap((x) => [min.y, max.y].flatMap((y) => [min.z, max.z].map((z) => new Vector3(x, y, z))));

export class Rig {
  readonly camera = new PerspectiveCamera(FOV);
  readonly controls: OrbitControls;
  /** Set until the designer moves the camera. Such a camera keeps the whole level in view. */
  fitted = true;

  constructor(canvas: HTMLElement) {
    this.controls = new OrbitControls(this.camera, canvas);
    Object.assign(this.controls, { minDistance: 1, maxDistance: 5000, screenSpacePanning: false, zoomToCursor: true });
    this.controls.listenToKeyEvents(canvas);
  }

  get target() {
    return this.controls.target;
  }

  get distance() {
    return this.camera.position.distanceTo(this.target);
  }

  private aim(from: Vector3, at: Vector3, fov: number) {
    this.camera.position.copy(from);
    this.target.copy(at);
    this.camera.fov = fov;
    this.camera.lookAt(at);
  }

  /** Looks down on some boxes from the front right, from just far enough to see them all. */
  fit(boxes: Box3[]) {
    const back = new Vector3(0.45, 0.95, 0.85).normalize();
    this.aim(back, new Vector3(), FOV);
    const unturn = this.camera.quaternion.clone().invert();
    const points = boxes.flatMap(cornersOf).map((corner) => corner.applyQuaternion(unturn));
    const slope = Math.tan(MathUtils.degToRad(FOV / 2)) * FILL;
    // In the camera's own axes, two opposite sides of the view close in until each touches a point. They meet at the eye.
    const meet = (axis: "x" | "y", spread: number) => {
      const reach = (sign: number) => points.reduce((most, p) => Math.max(most, sign * p[axis] + spread * p.z), -Infinity);
      return { middle: (reach(1) - reach(-1)) / 2, depth: (reach(1) + reach(-1)) / (2 * spread) };
    };
    const [x, y] = [meet("x", slope * this.camera.aspect), meet("y", slope)];
    const eye = new Vector3(x.middle, y.middle, Math.max(x.depth, y.depth)).applyQuaternion(this.camera.quaternion);
    const floor = boxes.reduce((least, box) => Math.min(least, box.min.y), Infinity);
    const target = eye.clone().addScaledVector(back, (floor - eye.y) / back.y);
    this.aim(eye.sub(target).clampLength(6, Infinity).add(target), target, FOV);
  }

  /** Moves sideways so that a point is in the middle and, with `near`, comes close to it. */
  centre(point: Vector3, near = false) {
    const back = this.camera.position.clone().sub(this.target);
    if (near) back.clampLength(0, FOLLOW_DISTANCE);
    this.aim(back.add(point), point, this.camera.fov);
    this.fitted = false;
  }

  /** `find` gives the position of an instance, and of its middle. If one has gone, the camera stays as it is. */
  shoot(shot: Camera, find: (id: string) => { foot: Vector3; middle: Vector3 } | undefined) {
    const base = shot.follow ? find(shot.follow)?.foot : new Vector3();
    const subject = shot.look_at ? find(shot.look_at)?.middle : pointOf(shot.towards ?? []);
    if (base && subject) this.aim(pointOf(shot.at).add(base), subject, shot.fov);
    this.fitted = false;
  }

  zoom(factor: number) {
    this.camera.position.lerp(this.target, 1 - Math.max(factor, 1 / this.distance));
    this.fitted = false;
  }

  /** Keeps the depth range close around what is looked at, and the orbit above the ground. */
  prepare(free: boolean) {
    Object.assign(this.camera, {
      near: Math.max(0.1, this.distance / 25),
      far: this.distance * 12 + 200,
    }).updateProjectionMatrix();
    this.controls.maxPolarAngle = free ? Math.PI / 2 - 0.03 : Math.PI;
    this.camera.updateMatrixWorld();
  }
}

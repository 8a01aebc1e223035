// Keeps a three.js scene in step with a level, and draws it when something has changed.

import {
  Box3,
  CircleGeometry,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Raycaster,
  RingGeometry,
  Scene,
  SkinnedMesh,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { lookOf } from "../kit/looks";
import type { Camera } from "../types";
import { sizeOf } from "./body";
import { boundsOf, Cutaway, isCutAway } from "./cutaway";
import { Figure } from "./figure";
import { Light } from "./light";
import { type Model, meshesOf, modelAt } from "./models";
import { Rig } from "./rig";
import type { Level, Thing } from "./things";

/** Milliseconds between pictures while the world runs. */
const FRAME = 30;
/** How far the ground lies below the lowest floor, so that the two don't flicker. */
const GROUND_DEPTH = 0.06;

/** All that the stage shows. */
export interface Show {
  level: Level;
  /** The world's time, and the hour of its day. */
  seconds?: number;
  hour?: number;
  /** How fast clips play: 0 while the world stands still. */
  pace: number;
  selected?: string;
  follow?: string;
  shot?: Camera;
}

/** Where a character's head is on the canvas. */
export interface Marker {
  thing: Thing;
  x: number;
  y: number;
  depth: number;
}

export class Stage {
  private readonly renderer = new WebGLRenderer({ antialias: true });
  readonly canvas = this.renderer.domElement;
  readonly rig = new Rig(this.canvas);
  onDraw?: (markers: Marker[]) => void;
  private readonly scene = new Scene();
  private readonly light = new Light(this.scene);
  private readonly ground = new Mesh(new CircleGeometry(1).rotateX(-Math.PI / 2), new MeshLambertMaterial({ color: "#87a070" }));
  private readonly ring = new Mesh(
    new RingGeometry(0.88, 1, 40).rotateX(-Math.PI / 2),
    new MeshBasicMaterial({ color: "#5b66ff" }),
  );
  private readonly figures = new Map<string, Figure>();
  /** What each figure was built from. */
  private readonly recipes = new WeakMap<Figure, { key: string; model?: Model }>();
  private held: Map<string | undefined, Figure[]> = new Map();
  private cutaway?: Cutaway;
  /** What the camera frames, and the box around all of that. */
  private boxes: Box3[] = [];
  private bounds = new Box3();
  private now: Show = { level: { things: [], rooms: [] }, pace: 0 };
  private requested = false;
  private drawnAt = 0;

  constructor() {
    this.renderer.shadowMap.enabled = this.renderer.localClippingEnabled = this.ground.receiveShadow = true;
    this.scene.add(this.ground, this.ring);
    this.rig.controls.addEventListener("change", this.request);
    this.canvas.addEventListener("webglcontextrestored", this.request);
  }

  resize(width: number, height: number) {
    this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.rig.camera.aspect = width / height;
    this.request();
  }

  /** Builds and removes figures, and reports whether anything that stands still has changed. */
  private cast(things: Thing[]): boolean {
    let changed = false;
    const gone = new Set(this.figures.keys());
    const looks = new Map([...new Set(things.map((t) => t.asset))].map((asset) => [asset, lookOf(asset)]));
    const keys = new Map([...looks].map(([asset, look]) => [asset, JSON.stringify(look)]));
    for (const thing of things) {
      gone.delete(thing.id);
      const look = looks.get(thing.asset) ?? { name: "" };
      const model = look.path ? modelAt(look.path) : undefined;
      const key = `${keys.get(thing.asset)} ${thing.class?.name} ${thing.class?.concept} ${thing.role} ${thing.extent?.toArray()}`;
      let figure = this.figures.get(thing.id);
      const recipe = figure && this.recipes.get(figure);
      if (!figure || recipe?.key !== key || recipe.model !== model) {
        figure?.dispose();
        figure = new Figure(thing, look, model);
        this.recipes.set(figure, { key, model });
        this.figures.set(thing.id, figure);
        this.scene.add(figure.root);
        changed = true;
      }
      if (figure.puppet) continue;
      const old = figure.thing;
      changed ||= old.holder !== thing.holder || (!thing.holder && !old.at.equals(thing.at));
      changed ||= thing.role !== "object" && old.rotation?.y !== thing.rotation?.y;
      figure.place(thing);
    }
    for (const id of gone) {
      this.figures.get(id)?.dispose();
      this.figures.delete(id);
    }
    return changed || gone.size > 0;
  }

  show(next: Show) {
    const { things, rooms } = next.level;
    const before = new Set(this.figures.values());
    const changed = this.cast(things);
    // Time runs backward when the world starts again.
    const passed = (next.seconds ?? 0) - (this.now.seconds ?? Infinity);
    for (const thing of things) {
      const figure = this.figures.get(thing.id);
      if (figure?.puppet) figure.direct(thing, this.figures, passed, before.has(figure) && next.pace > 0 && passed >= 0);
    }
    const all = [...this.figures.values()];
    this.held = Map.groupBy(
      all.filter((f) => f.thing.holder),
      (f) => f.thing.holder,
    );
    if (changed || rooms !== this.now.level.rooms) this.cutaway = new Cutaway(this.figures, rooms);
    // The view doesn't shift as things move about in play.
    if (next.seconds === undefined || passed < 0 || rooms !== this.now.level.rooms || (changed && next.pace === 0)) {
      this.boxes = all.length > 0 ? all.map(boundsOf) : [new Box3().setFromArray([-3, 0, -3, 3, 0, 3])];
      this.bounds = this.boxes.reduce((whole, box) => whole.union(box), new Box3());
    }
    this.ground.position.copy(this.bounds.getCenter(new Vector3()));
    this.ground.position.y = things.reduce((y, t) => Math.min(y, t.at.y), 0) - GROUND_DEPTH;
    this.ground.scale.setScalar(sizeOf(this.bounds).length() * 4 + 100);
    const [follows, selects] = [next.follow !== this.now.follow, next.selected !== this.now.selected];
    this.now = next;
    const subject = this.find(next.follow ?? next.selected ?? "")?.middle;
    if (subject && next.follow && follows) this.rig.centre(subject, true);
    else if (subject && selects && !this.rig.fitted && !this.project(subject)) this.rig.centre(subject);
    this.request();
  }

  private find = (id: string) => {
    const figure = this.figures.get(id);
    return figure && { foot: figure.root.position, middle: boundsOf(figure).getCenter(new Vector3()) };
  };

  /** A point's pixel, if it is in view. */
  private project(point: Vector3) {
    const { x, y, z } = point.clone().project(this.rig.camera);
    const size = this.renderer.getSize(new Vector2());
    return Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1
      ? undefined
      : { x: ((1 + x) / 2) * size.x, y: ((1 - y) / 2) * size.y, depth: z };
  }

  /** The instance at a pixel. */
  pick(x: number, y: number): string | undefined {
    const [caster, size] = [new Raycaster(), this.renderer.getSize(new Vector2())];
    caster.setFromCamera(new Vector2((2 * x) / size.x - 1, 1 - (2 * y) / size.y), this.rig.camera);
    const near = [...this.figures.values()].filter(
      (f) => f.root.visible && caster.ray.intersectsBox(boundsOf(f).expandByScalar(f.puppet ? f.body.box.max.y : 1)),
    );
    const hits = near.flatMap((figure) =>
      meshesOf(figure.root).flatMap((mesh) => {
        // Its bounds are those of the pose that it last had them worked out in.
        if (mesh instanceof SkinnedMesh) Object.assign(mesh, { boundingSphere: null, boundingBox: null });
        const hit = caster.intersectObject(mesh, false).find(({ point }) => !isCutAway(mesh, point));
        return hit ? [{ figure, distance: hit.distance }] : [];
      }),
    );
    return hits.sort((a, b) => a.distance - b.distance)[0]?.figure.thing.owner;
  }

  /** Has the next frame of the screen draw the scene. */
  request = () => {
    if (!this.requested) requestAnimationFrame(this.tick);
    this.requested = true;
  };

  private tick = (time: number) => {
    this.requested = false;
    if (!this.canvas.isConnected || this.boxes.length === 0) return;
    const moving = this.now.pace > 0 && this.now.level.things.some((thing) => thing.role === "character");
    if (moving) this.request();
    if (moving && time - this.drawnAt < FRAME) return;
    if (moving) for (const f of this.figures.values()) if (f.puppet) f.advance((time - this.drawnAt) / 1000, this.now.pace);
    this.drawnAt = time;
    this.draw();
  };

  /** Puts what is carried into hands, and what has no place of its own onto its surface. */
  private placeHeld() {
    for (const [id, items] of this.held) {
      const holder = this.figures.get(id ?? "");
      if (!holder) continue;
      for (const [n, { root, body }] of items.entries()) {
        root.position.copy(holder.puppet?.hand(n) ?? holder.spot(n, items.length));
        if (holder.puppet) root.position.y -= Math.min(0.15, body.box.max.y / 3);
        root.rotation.set(0, holder.root.rotation.y, 0);
      }
    }
  }

  private draw() {
    const { rig, now, ring } = this;
    this.placeHeld();
    const followed = this.find(now.follow ?? "");
    if (now.shot) rig.shoot(now.shot, this.find);
    else if (followed) rig.centre(followed.middle);
    else if (rig.fitted) rig.fit(this.boxes);
    rig.prepare(!now.shot);
    this.cutaway?.update(rig.camera.position, rig.target);

    const all = [...this.figures.values()];
    const reach = Math.min(Math.max(rig.distance * 0.8, 10), sizeOf(this.bounds).length() + 4);
    const flames = all.filter((f) => f.thing.lit).map((f) => f.crown().add(new Vector3(0, 0.3, 0)));
    this.light.update(now.hour, rig.target, reach, flames);

    const chosen = this.figures.get(now.selected ?? "");
    ring.visible = !!chosen && chosen.thing.role !== "floor";
    if (chosen) {
      const size = sizeOf(chosen.body.box);
      ring.position
        .copy(boundsOf(chosen).getCenter(new Vector3()))
        .setY((chosen.puppet ? chosen.thing.at : chosen.root.position).y + 0.03);
      ring.scale.setScalar(chosen.puppet ? 0.5 : Math.hypot(size.x, size.z) / 2 + 0.08);
    }
    this.renderer.render(this.scene, rig.camera);
    this.onDraw?.(
      all.flatMap((f) => {
        const pixel = (f.puppet || f === chosen) && this.project(f.crown());
        return pixel ? [{ thing: f.thing, ...pixel }] : [];
      }),
    );
  }
}

// Cuts away the walls that stand between the camera and a room, and hides what hangs on them.

import { Box3, DoubleSide, Group, Line3, type Material, type Mesh, Plane, Ray, Vector3 } from "three";
import { sizeOf } from "./body";
import type { Figure } from "./figure";
import { eachTriangle, meshesOf } from "./models";
import { slab } from "./standins";

/** What is left of a wall, in metres. */
const STUB = 0.45;
const HANGS_FROM = 0.15;
const CUT_COLOUR = "#46444a";

interface Wall {
  figure: Figure;
  box: Box3;
  /** Across it, and whether there is a room on that side and on the other. */
  normal: Vector3;
  sides: [ahead: boolean, behind: boolean];
  hung: Figure[];
  away?: boolean;
}

const stubs = new WeakMap<Material, Map<number, Material>>();
const whole = new WeakMap<Mesh, Mesh["material"]>();
const caps = new WeakMap<Figure, Group>();

const isWide = (figure: Figure) => sizeOf(figure.body.box).x >= sizeOf(figure.body.box).z;

/** The material up to a height. */
function stubOf(material: Material, height: number): Material {
  const heights = stubs.get(material) ?? new Map<number, Material>();
  const cutOff = { side: DoubleSide, clipShadows: true, clippingPlanes: [new Plane(new Vector3(0, -1, 0), height)] };
  const stub = heights.get(height) ?? Object.assign(material.clone(), cutOff);
  stubs.set(material, heights.set(height, stub));
  return stub;
}

/** Models are hollow, so the cut is closed with a slab over each stretch of wall. A doorway stays open. */
function capOf(figure: Figure, height: number): Group {
  const { root, body, leaf } = figure;
  const [plane, point] = [new Plane(new Vector3(0, -1, 0), height), new Vector3()];
  const [along, moving] = [isWide(figure) ? "x" : "z", leaf ? meshesOf(leaf.part) : []] as const;
  const pieces: Box3[] = [];
  root.updateMatrixWorld(true);
  for (const mesh of meshesOf(body.scene).filter((m) => !moving.some((other) => other === m)))
    eachTriangle(mesh, ({ a, b, c }) => {
      const piece = new Box3();
      for (const edge of [new Line3(a, b), new Line3(b, c), new Line3(c, a)])
        if (plane.intersectsLine(edge) && plane.intersectLine(edge, point)) piece.expandByPoint(root.worldToLocal(point));
      if (!piece.isEmpty()) pieces.push(piece);
    });
  const stretches: Box3[] = [];
  for (const piece of pieces.sort((a, b) => a.min[along] - b.min[along])) {
    const last = stretches.at(-1);
    if (last && piece.min[along] < last.max[along] + 0.02) last.union(piece);
    else stretches.push(piece);
  }
  const cap = new Group();
  for (const stretch of stretches) cap.add(slab(stretch, CUT_COLOUR));
  root.add(cap);
  caps.set(figure, cap);
  return cap;
}

function cut({ figure, box, hung }: Wall, away: boolean) {
  for (const thing of hung) thing.root.visible = !away;
  if (figure.isStandIn) {
    figure.root.scale.y = away ? Math.min(1, STUB / figure.body.box.max.y) : 1;
    return;
  }
  const height = Math.round((box.min.y + STUB) * 20) / 20;
  const stub = (material: Material) => stubOf(material, height);
  for (const mesh of meshesOf(figure.body.scene)) {
    const own = whole.get(mesh) ?? mesh.material;
    whole.set(mesh, own);
    mesh.material = !away ? own : Array.isArray(own) ? own.map(stub) : stub(own);
  }
  const cap = caps.get(figure) ?? (away ? capOf(figure, height) : undefined);
  if (cap) cap.visible = away;
}

/** Whether a point of a mesh is in the part that has been cut away. */
export const isCutAway = (mesh: Mesh, point: Vector3) =>
  [mesh.material].flat().some((material) => material.clippingPlanes?.some((plane) => plane.distanceToPoint(point) < 0));

export function boundsOf(figure: Figure) {
  figure.root.updateMatrix();
  return figure.body.box.clone().applyMatrix4(figure.root.matrix);
}

export class Cutaway {
  private readonly walls: Wall[];
  private readonly roofs: Figure[];
  private readonly rooms: Box3[];

  constructor(byID: Map<string, Figure>, rooms: Box3[]) {
    const figures = [...byID.values()];
    const upright = figures.filter((f) => f.thing.role === "wall" || f.thing.role === "door");
    // In a level with walls and no spaces, all that lies among the walls counts as one room.
    this.rooms = rooms.length > 0 ? rooms : [upright.reduce((all, f) => all.expandByPoint(f.root.position), new Box3())];
    this.walls = upright.map((figure) => {
      figure.root.scale.y = 1;
      const box = boundsOf(figure);
      const normal = (isWide(figure) ? new Vector3(0, 0, 1) : new Vector3(1, 0, 0)).applyEuler(figure.root.rotation);
      const beside = (side: number) => this.indoors(box.getCenter(new Vector3()).addScaledVector(normal, side * 0.8));
      return { figure, box, normal, sides: [beside(1), beside(-1)], hung: [] };
    });
    this.roofs = figures.filter((f) => f.thing.role === "roof");
    for (const figure of figures) {
      const { role, holder, resting } = figure.thing;
      figure.root.visible = true;
      if (role !== "object" || holder) continue;
      // What lies on a shelf goes with the shelf.
      const base = byID.get(resting?.id ?? "") ?? figure;
      const [bounds, { at }] = [boundsOf(base).expandByScalar(0.1), base.thing];
      const touched = this.walls.filter((w) => at.y - w.box.min.y > HANGS_FROM && w.box.intersectsBox(bounds));
      touched.sort((a, b) => a.box.distanceToPoint(at) - b.box.distanceToPoint(at))[0]?.hung.push(figure);
    }
  }

  private indoors({ x, z }: Vector3, margin = 0) {
    return this.rooms.some(({ min, max }) => Math.min(x - min.x, max.x - x, z - min.z, max.z - z) >= margin);
  }

  /** Whether a wall, seen from above, has a room right behind it or hides part of one further off. */
  private hidesRoom({ box, normal, sides }: Wall, camera: Vector3) {
    const centre = box.getCenter(new Vector3());
    const way = centre.clone().setY(box.max.y).sub(camera);
    const hidden = centre.add(
      way
        .clone()
        .multiplyScalar((box.min.y - box.max.y) / way.y)
        .clampLength(0, 5),
    );
    return sides[way.dot(normal) > 0 ? 0 : 1] || this.indoors(hidden, 0.5);
  }

  update(camera: Vector3, target: Vector3) {
    const sight = new Ray(camera, target.clone().sub(camera).normalize());
    const [point, range] = [new Vector3(), camera.distanceTo(target)];
    const blocks = (box: Box3) => (sight.intersectBox(box, point)?.distanceTo(camera) ?? range) < range - 0.6;
    for (const wall of this.walls) {
      // From within a building, only what is in the way goes.
      const away = (camera.y > wall.box.max.y && this.hidesRoom(wall, camera)) || blocks(wall.box);
      if (wall.away !== away) cut(wall, away);
      wall.away = away;
    }
    for (const roof of this.roofs) roof.root.visible = camera.y < roof.root.position.y;
  }
}

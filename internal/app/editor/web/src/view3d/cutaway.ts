// Cuts away the walls that stand between the camera and a room, and hides what hangs on them.

import { Box3, DoubleSide, type Material, type Mesh, Plane, Ray, Vector3 } from "three";
import { sizeOf } from "./body";
import type { Figure } from "./figure";
import { meshesOf } from "./models";

/** What is left of a wall, in metres. */
const STUB = 0.45;
const HANGS_FROM = 0.5;

interface Wall {
  figure: Figure;
  box: Box3;
  /** Across it, and whether there is a room on that side and on the other. */
  normal: Vector3;
  rooms: [ahead: boolean, behind: boolean];
  hung: Figure[];
}

const stubs = new WeakMap<Material, Map<number, Material>>();
const whole = new WeakMap<Mesh, Mesh["material"]>();

/** The material up to a height. The inside that this lays open is drawn flat, so that it looks like a cut face. */
function stubOf(material: Material, height: number): Material {
  const heights = stubs.get(material) ?? new Map<number, Material>();
  const stub = heights.get(height) ?? material.clone();
  if (heights.has(height)) return stub;
  stubs.set(material, heights.set(height, stub));
  Object.assign(stub, { side: DoubleSide, clipShadows: true, clippingPlanes: [new Plane(new Vector3(0, -1, 0), height)] });
  stub.onBeforeCompile = (shader) => {
    const cap = "if (!gl_FrontFacing) gl_FragColor = vec4(0.24, 0.23, 0.25, 1.0);";
    shader.fragmentShader = shader.fragmentShader.replace(/}\s*$/, `${cap}}`);
  };
  return stub;
}

function cut({ figure, box, hung }: Wall, away: boolean) {
  const stub = (material: Material) => stubOf(material, Math.round((box.min.y + STUB) * 20) / 20);
  // A box need only be lower.
  if (figure.isStandIn) figure.root.scale.y = away ? Math.min(1, STUB / figure.body.box.max.y) : 1;
  for (const mesh of figure.isStandIn ? [] : meshesOf(figure.root)) {
    const own = whole.get(mesh) ?? mesh.material;
    whole.set(mesh, own);
    mesh.material = !away ? own : Array.isArray(own) ? own.map(stub) : stub(own);
  }
  for (const thing of hung) thing.root.visible = !away;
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
  private readonly states = new Map<Wall, boolean>();

  constructor(byID: Map<string, Figure>, rooms: Box3[]) {
    const figures = [...byID.values()];
    const upright = figures.filter((f) => f.thing.role === "wall" || f.thing.role === "door");
    // In a level with walls and no spaces, all that lies among the walls counts as one room.
    const among = upright.reduce((all, f) => all.expandByPoint(f.root.position), new Box3());
    const indoors = (p: Vector3) =>
      (rooms.length > 0 ? rooms : [among]).some((room) => room.distanceToPoint(p.clone().setY(room.min.y)) === 0);
    this.walls = upright.map((figure) => {
      figure.root.scale.y = 1;
      const [box, size] = [boundsOf(figure), sizeOf(figure.body.box)];
      const normal = (size.x < size.z ? new Vector3(1, 0, 0) : new Vector3(0, 0, 1)).applyEuler(figure.root.rotation);
      const beside = (side: number) => indoors(box.getCenter(new Vector3()).addScaledVector(normal, side * 0.8));
      return { figure, box, normal, rooms: [beside(1), beside(-1)], hung: [] };
    });
    this.roofs = figures.filter((f) => f.thing.role === "roof");
    for (const figure of figures) {
      const { role, holder, resting } = figure.thing;
      figure.root.visible = true;
      if (role !== "object" || holder) continue;
      // What lies on a shelf goes with the shelf.
      const base = byID.get(resting?.id ?? "") ?? figure;
      const bounds = boundsOf(base).expandByScalar(0.1);
      this.walls.find((w) => base.thing.at.y - w.box.min.y > HANGS_FROM && w.box.intersectsBox(bounds))?.hung.push(figure);
    }
  }

  update(camera: Vector3, target: Vector3) {
    const sight = new Ray(camera, target.clone().sub(camera).normalize());
    const [point, range] = [new Vector3(), camera.distanceTo(target)];
    for (const wall of this.walls) {
      const { box, normal, rooms } = wall;
      const side = box.getCenter(point).sub(camera).setY(0).normalize().dot(normal);
      // From above, every wall with a room behind it goes, unless it is seen edge on. From within, only what is in the way.
      const away =
        camera.y > box.max.y
          ? Math.abs(side) > 0.15 && rooms[side > 0 ? 0 : 1]
          : (sight.intersectBox(box.clone().expandByScalar(0.5), point)?.distanceTo(camera) ?? range) < range - 0.6;
      if (this.states.get(wall) !== away) cut(wall, away);
      this.states.set(wall, away);
    }
    for (const roof of this.roofs) roof.root.visible = camera.y < roof.root.position.y;
  }
}

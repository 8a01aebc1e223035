// A thing's model, or its stand-in, at the size and in the place that the file gives it.

import { Box3, Group, InstancedMesh, MathUtils, Matrix4, type Object3D, Vector3 } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import type { Look } from "../types";
import { type Model, meshesOf } from "./models";
import { standIn } from "./standins";
import type { Thing } from "./things";

/** A model that is over so many units across, and has no scale, is taken to be in centimetres. */
const CENTIMETRES_FROM = 30;
const MAX_TILES_ACROSS = 100;

const vector = (numbers?: number[]) => numbers && new Vector3().fromArray(numbers);
const wrap = (object: Object3D) => new Group().add(object);
export const sizeOf = (box: Box3) => box.getSize(new Vector3());

/** The factors that take one size to another. A flat side stays as it is. */
const ratio = (to: Vector3, from: Vector3) =>
  new Vector3(...(["x", "y", "z"] as const).map((axis) => (from[axis] > 1e-4 && to[axis] > 0 ? to[axis] / from[axis] : 1)));

/** Applies an entry of `models`: the pivot, the scale and the turn. */
function fitted(model: Model, look: Look): Model {
  const inner = wrap(clone(model.scene));
  const [own, height] = [sizeOf(model.box), look.size?.[1]];
  const guess = height && own.y > 1e-4 ? height / own.y : Math.max(...own) > CENTIMETRES_FROM ? 0.01 : 1;
  inner.scale.copy(vector(look.stretch) ?? new Vector3(1, 1, 1)).multiplyScalar(look.scale ?? guess);
  inner.rotation.y = MathUtils.degToRad(look.turn ?? 0);
  inner.position
    .copy(vector(look.pivot) ?? new Vector3())
    .multiply(inner.scale)
    .applyEuler(inner.rotation)
    .negate();
  inner.updateMatrix();
  return { scene: wrap(inner), clips: model.clips, box: model.box.clone().applyMatrix4(inner.matrix) };
}

/** Covers an extent with whole tiles, which are stretched to fit. */
function tiled(tile: Model, extent: Vector3): Model {
  const size = sizeOf(tile.box);
  const count = (axis: "x" | "z") => MathUtils.clamp(Math.round(extent[axis] / size[axis]) || 1, 1, MAX_TILES_ACROSS);
  const [across, along] = [count("x"), count("z")];
  const cell = new Vector3(extent.x / across, size.y, extent.z / along);
  const stretch = ratio(cell, size);
  const centre = tile.box.getCenter(new Vector3()).multiply(stretch);
  const scene = new Group();
  tile.scene.updateMatrixWorld(true);
  for (const mesh of meshesOf(tile.scene)) {
    const tiles = new InstancedMesh(mesh.geometry, mesh.material, across * along);
    for (let n = 0; n < tiles.count; n++) {
      const [x, z] = [((n % across) + 0.5) * cell.x - extent.x / 2, (Math.floor(n / across) + 0.5) * cell.z - extent.z / 2];
      const place = new Matrix4().scale(stretch).setPosition(x - centre.x, 0, z - centre.z);
      tiles.setMatrixAt(n, place.multiply(mesh.matrixWorld));
    }
    tiles.receiveShadow = true;
    scene.add(tiles);
  }
  return { scene, clips: [], box: new Box3().setFromCenterAndSize(new Vector3(), extent.clone().setY(0)) };
}

/** The result's scene is the thing's own, and its box is in metres around the thing's position. */
export function bodyOf(thing: Thing, look: Look, model?: Model): Model {
  const size = vector(look.size);
  const extent = size && thing.usualExtent && thing.role === "object" ? undefined : thing.extent;
  if (!model) return standIn(thing, extent ?? size, !!look.placeholder);
  const body = fitted(model, look);
  if (extent && thing.role === "floor") return tiled(body, extent);
  if (!extent || !size || thing.role === "character") return body;
  body.scene.scale.copy(ratio(extent, size));
  body.scene.updateMatrix();
  return { ...body, scene: wrap(body.scene), box: body.box.applyMatrix4(body.scene.matrix) };
}

// What the server needs to know of a model to lay it out.

import { Box3, SkinnedMesh, Vector3 } from "three";
import { type Model, meshesOf, readModel } from "./models";

const CELLS = 8;

/** The greatest height in each cell of a grid over the model, which shows a chair's back and a table's top. */
function topsOf({ scene, box }: Model): number[] {
  const tops = new Array<number>(CELLS * CELLS).fill(box.min.y);
  const [corner, bounds] = [new Vector3(), new Box3()];
  // A triangle that only touches a cell's edge isn't in it.
  const cells = (axis: "x" | "z"): [number, number] => {
    const across = (n: number) => ((n - box.min[axis]) / (box.max[axis] - box.min[axis] || 1)) * CELLS;
    return [Math.max(0, Math.floor(across(bounds.min[axis]) + 0.01)), Math.min(CELLS, across(bounds.max[axis]) - 0.01)];
  };
  for (const mesh of meshesOf(scene)) {
    const { index, attributes } = mesh.geometry;
    for (let i = 0; i + 2 < ((index ?? attributes.position)?.count ?? 0); i += 3) {
      bounds.makeEmpty();
      for (let n = i; n < i + 3; n++)
        bounds.expandByPoint(mesh.getVertexPosition(index?.getX(n) ?? n, corner).applyMatrix4(mesh.matrixWorld));
      const [[left, right], [back, front]] = [cells("x"), cells("z")];
      for (let z = back; z < front; z++)
        for (let x = left; x < right; x++) tops[CELLS * z + x] = Math.max(tops[CELLS * z + x] ?? 0, bounds.max.y);
    }
  }
  return tops;
}

const short = (numbers: Iterable<number>) => [...numbers].map((n) => Number(n.toPrecision(6)));

/** Gives nothing for a file that can't be read. */
export async function measure(path: string) {
  const model = await readModel(path, false);
  if (!model) return undefined;
  const rigged = meshesOf(model.scene).some((mesh) => mesh instanceof SkinnedMesh);
  return { min: short(model.box.min), max: short(model.box.max), rigged, tops: rigged ? undefined : short(topsOf(model)) };
}

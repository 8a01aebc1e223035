// What the server needs to know of a model to lay it out.

import { Box3, SkinnedMesh } from "three";
import { eachTriangle, type Model, meshesOf, readModel } from "./models";

const CELLS = 8;

/** The greatest height in each cell of a grid over the model, which shows a chair's back and a table's top. */
function topsOf({ scene, box }: Model): number[] {
  const tops = new Array<number>(CELLS * CELLS).fill(box.min.y);
  const bounds = new Box3();
  // A triangle that only touches a cell's edge isn't in it.
  const cells = (axis: "x" | "z"): [number, number] => {
    const across = (n: number) => ((n - box.min[axis]) / (box.max[axis] - box.min[axis] || 1)) * CELLS;
    return [Math.max(0, Math.floor(across(bounds.min[axis]) + 0.01)), Math.min(CELLS, across(bounds.max[axis]) - 0.01)];
  };
  for (const mesh of meshesOf(scene)) {
    eachTriangle(mesh, ({ a, b, c }) => {
      bounds.setFromPoints([a, b, c]);
      const [[left, right], [back, front]] = [cells("x"), cells("z")];
      for (let z = back; z < front; z++)
        for (let x = left; x < right; x++) tops[CELLS * z + x] = Math.max(tops[CELLS * z + x] ?? 0, bounds.max.y);
    });
  }
  return tops;
}

const short = (numbers: Iterable<number>) => [...numbers].map((n) => Number(n.toPrecision(6)));

/** Gives nothing for a file that can't be read. */
export async function measure(path: string) {
  const model = await readModel(path, false);
  if (!model) return undefined;
  const skinned = meshesOf(model.scene).filter((mesh) => mesh instanceof SkinnedMesh);
  if (skinned.length === 0) return { min: short(model.box.min), max: short(model.box.max), tops: short(topsOf(model)) };
  // A hat doesn't make anyone taller.
  const { min, max } = skinned.reduce((box, mesh) => box.expandByObject(mesh, true), new Box3());
  return { min: short(min), max: short(max), rigged: true };
}

// Turns the kit's files into models, each once.

import { signal } from "@preact/signals";
import {
  type AnimationClip,
  Bone,
  Box3,
  InstancedMesh,
  type Material,
  Mesh,
  MeshLambertMaterial,
  type MeshStandardMaterial,
  type Object3D,
  SkinnedMesh,
  Texture,
  Triangle,
} from "three";
import { clipNames, faults, kit, partOf } from "../kit/files";
import { messageOf } from "../state/ui";
import { type Parts, readGLTF, Unsupported } from "./gltf";
import { readOBJ } from "./obj";

const MAX_BYTES = 128 << 20;
const MAX_TRIANGLES = 2_000_000;
const MAX_PIXELS_ACROSS = 2048;

export interface Model {
  scene: Object3D;
  clips: AnimationClip[];
  /** In the file's units. */
  box: Box3;
}

export function meshesOf(root: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  root.traverse((object) => object instanceof Mesh && meshes.push(object));
  return meshes;
}

/** Visits a mesh's triangles, in the world's coordinates. The one object is used for all. */
export function eachTriangle(mesh: Mesh, visit: (triangle: Triangle) => void) {
  const [{ index, attributes }, triangle] = [mesh.geometry, new Triangle()];
  for (let i = 0; i + 2 < ((index ?? attributes.position)?.count ?? 0); i += 3) {
    for (const [n, corner] of [triangle.a, triangle.b, triangle.c].entries())
      mesh.getVertexPosition(index?.getX(i + n) ?? i + n, corner).applyMatrix4(mesh.matrixWorld);
    visit(triangle);
  }
}

function bytesOf(file: File) {
  if (file.size > MAX_BYTES) throw new Unsupported(`is too large: ${file.name} has over ${MAX_BYTES >> 20} MiB`);
  return file.arrayBuffer();
}

/** By content, since a kit's models often each hold a copy of one atlas. */
const pictures = new Map<string, Promise<Texture>>();

async function decode(bytes: ArrayBuffer) {
  const options = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;
  const whole = await createImageBitmap(new Blob([bytes]), options);
  const excess = Math.max(whole.width, whole.height) / MAX_PIXELS_ACROSS;
  if (excess <= 1) return new Texture(whole);
  const size = { resizeWidth: Math.ceil(whole.width / excess), resizeHeight: Math.ceil(whole.height / excess) };
  return new Texture(await createImageBitmap(whole, { ...options, ...size }).finally(() => whole.close()));
}

async function textureOf(bytes: ArrayBuffer) {
  const key = `${bytes.byteLength} ${new Uint8Array(bytes).reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 0)}`;
  const texture = pictures.get(key) ?? decode(bytes);
  pictures.set(key, texture);
  return (await texture).clone();
}

/** One cheap material serves for all. Metals would be black without surroundings to mirror. */
function matte(old: Material) {
  const { name, transparent, opacity, alphaTest, side, vertexColors } = old;
  const { color, map, emissive, emissiveMap, flatShading } = old as Partial<MeshStandardMaterial>;
  const kept = { name, transparent, opacity, alphaTest, side, vertexColors, color, map, emissive, emissiveMap, flatShading };
  return new MeshLambertMaterial(Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined)));
}

function prepare(scene: Object3D) {
  const meshes = meshesOf(scene);
  const triangles = (m: Mesh) =>
    (((m.geometry.index ?? m.geometry.attributes.position)?.count ?? 0) / 3) * (m instanceof InstancedMesh ? m.count : 1);
  if (meshes.reduce((sum, mesh) => sum + triangles(mesh), 0) > MAX_TRIANGLES)
    throw new Unsupported(`has over ${MAX_TRIANGLES.toLocaleString("en")} triangles`);
  const rigged = meshes.some((mesh) => mesh instanceof SkinnedMesh);
  const materials = new Map([...new Set(meshes.flatMap((mesh) => mesh.material))].map((old) => [old, matte(old)]));
  const replaced = (old: Material) => materials.get(old) ?? old;
  const unwanted: Object3D[] = [];
  scene.traverse((object) => "isLight" in object && unwanted.push(object));
  for (const mesh of meshes) {
    mesh.material = Array.isArray(mesh.material) ? mesh.material.map(replaced) : replaced(mesh.material);
    mesh.castShadow = mesh.receiveShadow = true;
    // A skinned mesh's bounds are those of one pose.
    mesh.frustumCulled = !(mesh instanceof SkinnedMesh);
    // Characters come with every weapon in their hands at once. Here they hold what the world gives them.
    const bone = [mesh.parent, mesh.parent?.parent].find((above) => above instanceof Bone);
    if (rigged && mesh.frustumCulled && /hand|weapon/i.test(bone?.name ?? "")) unwanted.push(mesh);
  }
  for (const object of unwanted) object.removeFromParent();
}

function noteFault(path: string, text: string) {
  faults.value = new Map(faults.peek()).set(path, `${path} ${text}.`);
}

/** Gives nothing, and notes why, for a file that can't be drawn. */
export async function readModel(path: string, textured: boolean): Promise<Model | undefined> {
  const warn = (error: unknown) => noteFault(path, `is drawn without some colours: ${messageOf(error)}`);
  const parts: Parts = {
    async bytes(reference) {
      const file = partOf(path, reference);
      if (!file) throw new Error(`${reference.slice(0, 200)} isn't in the folder`);
      return bytesOf(file);
    },
    async picture(name, bytes) {
      const damaged = () => Promise.reject(new Error(`${name} is no picture that the browser can read`));
      const read = async () => textureOf(await bytes()).catch(damaged);
      return (textured && (await read().catch(warn))) || null;
    },
  };
  try {
    const file = kit.peek().get(path);
    if (!file) return undefined;
    const bytes = await bytesOf(file);
    const { scene, clips } = await (/\.obj$/i.test(path) ? readOBJ(bytes, parts, warn) : readGLTF(bytes, parts));
    if (!scene) throw new Error("it has no scene");
    prepare(scene);
    scene.updateMatrixWorld(true);
    const box = new Box3().setFromObject(scene, true);
    if (![...box.min, ...box.max].every(Number.isFinite)) throw new Error("it has no shape, or a broken one");
    return { scene, clips, box };
  } catch (error) {
    // What the loader trips over in a damaged file means nothing to a designer.
    const plain = error instanceof Error && (error.name === "Error" || error instanceof DOMException);
    const why = plain ? `can't be read: ${error.message.replace(/^THREE\.\w+: |\.$/g, "").slice(0, 300)}` : "is damaged";
    noteFault(path, error instanceof Unsupported ? error.message : why);
    return undefined;
  }
}

const loaded = new Map<File, Model | undefined>();
let loadedFrom = kit.peek();
let queue = Promise.resolve();

/** How many models are waiting to be read. */
export const reading = signal(0);

/** Changes when all that were waiting have been read, so that they appear together. */
const batches = signal(0);

/** Gives a model once it has been read, and has it read if it hasn't been. An effect that asks runs again then. */
export function modelAt(path: string): Model | undefined {
  const file = batches.value >= 0 && kit.value.get(path);
  if (kit.value !== loadedFrom) forgetAll();
  if (!file || loaded.has(file)) return file ? loaded.get(file) : undefined;
  loaded.set(file, undefined);
  reading.value = reading.peek() + 1;
  queue = queue.then(async () => {
    const model = await readModel(path, true);
    if (loaded.has(file)) loaded.set(file, model);
    clipNames.value = new Map(clipNames.peek()).set(path, model?.clips.map((clip) => clip.name) ?? []);
    if (--reading.value === 0) batches.value++;
  });
  return undefined;
}

/** Any new file may be the part that a model lacked, so all are read again when the kit changes. */
function forgetAll() {
  for (const mesh of [...loaded.values()].flatMap((model) => (model ? meshesOf(model.scene) : []))) {
    mesh.geometry.dispose();
    for (const material of [mesh.material].flat() as MeshLambertMaterial[])
      for (const part of [material, material.map, material.emissiveMap]) part?.dispose();
  }
  loaded.clear();
  pictures.clear();
  loadedFrom = kit.peek();
}

// Reads OBJ, with the colours and textures of its MTL files.

import { Color, Mesh, type MeshPhongMaterial, RepeatWrapping, SRGBColorSpace } from "three";
import { type MaterialInfo, MTLLoader } from "three/addons/loaders/MTLLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import type { Parts } from "./gltf";

const textOf = (bytes: ArrayBuffer) => new TextDecoder().decode(bytes);

export async function readOBJ(bytes: ArrayBuffer, parts: Parts, warn: (error: unknown) => void) {
  const text = textOf(bytes);
  const scene = new OBJLoader().parse(text);
  const described: Record<string, MaterialInfo> = {};
  for (const name of new Set([...text.matchAll(/^mtllib +(.*\S)/gm)].flatMap((match) => match[1] ?? [])))
    await parts.bytes(name).then((mtl) => Object.assign(described, new MTLLoader().parse(textOf(mtl), "").materialsInfo), warn);
  const materials = new Set<MeshPhongMaterial>(scene.children.flatMap((child) => (child instanceof Mesh ? child.material : [])));
  for (const material of materials) {
    const { kd, map_kd: picture } = described[material.name] ?? {};
    const [r = 1, g = r, b = r] = kd ?? [];
    material.color = new Color().setRGB(r, g, b, SRGBColorSpace);
    // Options, such as "-s 1 1 1", come before the name.
    const name = picture?.replace(/^(-\w+( +(-?[\d.]+|on|off))+ +)+/, "");
    material.map = name ? await parts.picture(name, () => parts.bytes(name)) : null;
    if (!material.map) continue;
    // A picture's first row is its top, and OBJ counts from the bottom.
    material.map.repeat.y = -1;
    Object.assign(material.map, { colorSpace: SRGBColorSpace, wrapS: RepeatWrapping, wrapT: RepeatWrapping });
  }
  return { scene, clips: [] };
}

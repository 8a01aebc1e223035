// Small models for the tests of the 3D view.

import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { crc32, deflateSync } from "node:zlib";

type Triple = [number, number, number];

/** A node, with a box that stands on its origin if it has a size. */
export interface Part {
  name: string;
  size?: Triple;
  colour?: Triple;
  translation?: Triple;
  children?: number[];
}

const FACES = [0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3];
const corner = ([x, y, z]: Triple, n: number) => [n & 4 ? x / 2 : -x / 2, n & 2 ? y : 0, n & 1 ? z / 2 : -z / 2];

/** The first part is the root. Each clip holds some nodes at a translation. A part with no colour has the picture `image`. */
export function gltf(parts: Part[], clips: Record<string, Record<number, Triple>> = {}, image?: string) {
  const [numbers, accessors, bufferViews]: [number[], object[], object[]] = [[], [], []];
  const add = (values: number[], width: number, bounds = {}) => {
    bufferViews.push({ buffer: 0, byteOffset: 4 * numbers.length, byteLength: 4 * values.length });
    numbers.push(...values);
    const type = width === 1 ? "SCALAR" : `VEC${width}`;
    return (
      accessors.push({ bufferView: accessors.length, componentType: 5126, count: values.length / width, type, ...bounds }) - 1
    );
  };
  const solid = parts.filter((part) => part.size);
  const meshes = solid.map(({ size = [0, 0, 0] }, material) => {
    const POSITION = add(
      FACES.flatMap((n) => corner(size, n)),
      3,
      { min: corner(size, 0), max: corner(size, 7) },
    );
    return {
      primitives: [
        {
          material,
          attributes: {
            POSITION,
            TEXCOORD_0: add(
              FACES.flatMap(() => [0.5, 0.5]),
              2,
            ),
          },
        },
      ],
    };
  });
  const animations = Object.entries(clips).map(([name, moves]) => ({
    name,
    samplers: Object.values(moves).map((to) => ({
      input: add([0, 1], 1, { min: [0], max: [1] }),
      output: add([...to, ...to], 3),
    })),
    channels: Object.keys(moves).map((node, sampler) => ({ sampler, target: { node: Number(node), path: "translation" } })),
  }));
  const bin = Buffer.from(new Float32Array(numbers).buffer);
  const json = {
    ...{ asset: { version: "2.0" }, scene: 0, scenes: [{ nodes: [0] }], meshes, animations, accessors, bufferViews },
    nodes: parts.map((p) => ({
      name: p.name,
      translation: p.translation,
      children: p.children,
      mesh: p.size && solid.indexOf(p),
    })),
    materials: solid.map(({ colour }) => ({
      pbrMetallicRoughness: colour ? { baseColorFactor: [...colour, 1] } : { baseColorTexture: { index: 0 } },
    })),
    ...(image && { images: [{ uri: image }], textures: [{ source: 0 }] }),
  };
  return {
    bin,
    /** As a .gltf, whose numbers are at that address. */
    text: (uri: string, changes = {}) => JSON.stringify({ ...json, buffers: [{ uri, byteLength: bin.length }], ...changes }),
    glb() {
      const text = JSON.stringify({ ...json, buffers: [{ byteLength: bin.length }] });
      const head = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
      const words = (...all: number[]) => Buffer.from(new Uint32Array(all).buffer);
      const start = words(0x46546c67, 2, 28 + head.length + bin.length, head.length, 0x4e4f534a);
      return Buffer.concat([start, head, words(bin.length, 0x004e4942), bin]);
    },
  };
}

export const block = (size: Triple, colour: Triple) => gltf([{ name: "block", size, colour }]);

export function obj(size: Triple, library: string) {
  const vertices = [0, 1, 2, 3, 4, 5, 6, 7].map((n) => `v ${corner(size, n).join(" ")}`);
  const faces = FACES.flatMap((_, i) =>
    i % 3
      ? []
      : `f ${FACES.slice(i, i + 3)
          .map((n) => n + 1)
          .join(" ")}`,
  );
  return [`mtllib ${library}`, ...vertices, "usemtl paint", ...faces, ""].join("\r\n");
}

/** A picture of one pixel. */
export function png(colour: Triple) {
  const chunk = (type: string, data: Buffer) => {
    const [body, out] = [Buffer.concat([Buffer.from(type), data]), Buffer.alloc(data.length + 12)];
    out.writeUInt32BE(data.length);
    out.writeUInt32BE(crc32(body), 4 + body.copy(out, 4));
    return out;
  };
  const header = Buffer.from([0, 0, 0, 1, 0, 0, 0, 1, 8, 2, 0, 0, 0]);
  const chunks = [chunk("IHDR", header), chunk("IDAT", deflateSync(Buffer.from([0, ...colour]))), chunk("IEND", Buffer.alloc(0))];
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks]);
}

export async function writeFolder(folder: string, files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  return folder;
}

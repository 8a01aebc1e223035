// Reads glTF and GLB from the kit's files. No address in a model is ever fetched.

import type { Texture } from "three";
import { GLTFLoader, type GLTFParser } from "three/addons/loaders/GLTFLoader.js";

const MAX_NODES = 20_000;
const MAX_ELEMENTS = 30_000_000;
const COMPRESSIONS: Record<string, string> = {
  KHR_draco_mesh_compression: "Draco",
  EXT_meshopt_compression: "meshopt",
  KHR_meshopt_compression: "meshopt",
};

/** A file that may be sound, and is past what the editor reads. The message goes on from its name. */
export class Unsupported extends Error {}

/** How a reader gets at what a model refers to. */
export interface Parts {
  bytes(reference: string): Promise<ArrayBuffer>;
  /** Gives null for a picture that is missing, damaged or not wanted. */
  picture(name: string, bytes: () => Promise<ArrayBuffer>): Promise<Texture | null>;
}

interface Document {
  extensionsRequired?: string[];
  extensionsUsed?: string[];
  accessors?: { count: number }[];
  nodes?: { children?: number[] }[];
  buffers?: { uri?: string }[];
  images?: { uri?: string; bufferView?: number; name?: string }[];
}

/** Refuses what the loader would hang on, or run out of memory with. */
function check({ nodes = [], accessors = [], extensionsRequired = [], extensionsUsed = [] }: Document) {
  const draco = extensionsUsed.filter((name) => name.includes("draco"));
  const compression = [...extensionsRequired, ...draco].map((name) => COMPRESSIONS[name]).find((name) => name);
  if (compression) throw new Unsupported(`is compressed with ${compression}. Export it without that`);
  if (nodes.length > MAX_NODES) throw new Unsupported(`has over ${MAX_NODES.toLocaleString("en")} nodes`);
  if (accessors.reduce((sum, a) => sum + Math.abs(a.count), 0) > MAX_ELEMENTS)
    throw new Unsupported(`has over ${MAX_ELEMENTS.toLocaleString("en")} vertices, indices and keys`);
  const children = nodes.flatMap((node) => node.children ?? []);
  const below = new Set(children);
  if (below.size < children.length) throw new Error("a node has two parents");
  const reached = [...nodes.keys()].filter((i) => !below.has(i));
  for (const i of reached) reached.push(...(nodes[i]?.children ?? []));
  if (reached.length !== nodes.length) throw new Error("its nodes don't form a tree");
}

function decoded(uri: string) {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

function readFromKit(parser: GLTFParser, parts: Parts) {
  const document: Document = parser.json;
  check(document);
  const bytes = async (uri: string) =>
    uri.startsWith("data:")
      ? Uint8Array.from(atob(uri.slice(uri.indexOf(",") + 1)), (c) => c.charCodeAt(0)).buffer
      : parts.bytes(decoded(uri));
  const embedded = parser.loadBuffer.bind(parser);
  parser.loadBuffer = async (i) => {
    const uri = document.buffers?.[i]?.uri;
    return uri === undefined && i === 0 ? embedded(i) : bytes(uri ?? "");
  };
  parser.loadImageSource = async (i) => {
    const { uri, bufferView, name = `picture ${i + 1}` } = document.images?.[i] ?? {};
    const read = () => (bufferView === undefined ? bytes(uri ?? "") : parser.getDependency("bufferView", bufferView));
    const texture = await parts.picture(uri && !uri.startsWith("data:") ? decoded(uri) : name, read);
    // The loader goes on without a texture that fails.
    return texture ?? Promise.reject();
  };
  return { name: "kit" };
}

export async function readGLTF(bytes: ArrayBuffer, parts: Parts) {
  const { scene, animations } = await new GLTFLoader().register((parser) => readFromKit(parser, parts)).parseAsync(bytes, "");
  return { scene, clips: animations };
}

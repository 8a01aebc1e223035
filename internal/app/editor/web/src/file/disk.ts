// Files on the designer's own machine.

/** The server's default limit on a request. */
const MAX_BYTES = 32 << 20;

/** How a file's text was stored, so that it can be written back in the same way. */
export interface Form {
  encoding: "utf-8" | "utf-16le" | "utf-16be";
  mark: boolean;
  crlf: boolean;
}

export const plainForm: Form = { encoding: "utf-8", mark: false, crlf: false };

export function decode(name: string, bytes: Uint8Array): { text: string; form: Form } {
  const [a, b] = bytes;
  const encoding = a === 0xfe && b === 0xff ? "utf-16be" : (a === 0xff && b === 0xfe) || b === 0 ? "utf-16le" : "utf-8";
  try {
    const raw = new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
    const form: Form = { encoding, mark: raw.startsWith("\ufeff"), crlf: raw.includes("\r\n") };
    return { text: raw.slice(form.mark ? 1 : 0).replace(/\r\n?/g, "\n"), form };
  } catch {
    throw new Error(`${name} isn't UTF-8 or UTF-16 text. Save it as UTF-8.`);
  }
}

export function encode(text: string, form: Form): Uint8Array<ArrayBuffer> {
  const raw = (form.mark ? "\ufeff" : "") + (form.crlf ? text.replaceAll("\n", "\r\n") : text);
  if (form.encoding === "utf-8") return new TextEncoder().encode(raw);
  const out = new DataView(new ArrayBuffer(2 * raw.length));
  for (let i = 0; i < raw.length; i++) out.setUint16(2 * i, raw.charCodeAt(i), form.encoding === "utf-16le");
  return new Uint8Array(out.buffer);
}

export async function bytesOf(file: File): Promise<Uint8Array> {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is over ${MAX_BYTES >> 20} MiB, which is too large for the editor.`);
  return new Uint8Array(await file.arrayBuffer());
}

/** Never resolves if the designer cancels. */
export function pickFiles(options: { accept?: string; multiple?: boolean; webkitdirectory?: boolean }): Promise<File[]> {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement("input"), options, { type: "file" });
    input.onchange = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

declare global {
  interface Window {
    showOpenFilePicker?(options: object): Promise<FileSystemFileHandle[]>;
  }
  // The browsers that have the picker have these too.
  interface FileSystemFileHandle {
    queryPermission(options: { mode: "read" | "readwrite" }): Promise<PermissionState>;
    requestPermission(options: { mode: "read" | "readwrite" }): Promise<PermissionState>;
  }
}

/** Comes with a handle in the browsers that can write a file back to its place. */
export async function pickWorldFile(): Promise<{ file?: File; handle?: FileSystemFileHandle }> {
  const extensions = [".yaml", ".yml", ".json"];
  if (!window.showOpenFilePicker) return { file: (await pickFiles({ accept: extensions.join() }))[0] };
  const types = [{ description: "World files", accept: { "application/yaml": extensions } }];
  const [handle] = await window.showOpenFilePicker({ types }).catch((error: DOMException) => {
    if (error.name !== "AbortError") throw error;
    return [];
  });
  return { file: await handle?.getFile(), handle };
}

export function download(name: string, bytes: Uint8Array<ArrayBuffer>) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/yaml" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** The files of a folder, by their paths. */
export const pickFolder = async () => new Map((await pickFiles({ webkitdirectory: true })).map((f) => [f.webkitRelativePath, f]));

/** All the files in what was dropped, folders included, by their paths. One that the browser can't open counts as empty. */
export async function filesIn(entries: FileSystemEntry[]): Promise<Map<string, File>> {
  const files: Promise<[string, File]>[] = [];
  const open = (entry: FileSystemFileEntry) => new Promise<File>((got) => entry.file(got, () => got(new File([], entry.name))));
  for (const entry of entries) {
    if (entry.isFile) files.push(open(entry as FileSystemFileEntry).then((file) => [entry.fullPath.slice(1), file]));
    const reader = entry.isDirectory ? (entry as FileSystemDirectoryEntry).createReader() : undefined;
    while (reader) {
      const page = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      if (page.length === 0) break;
      entries.push(...page);
    }
  }
  return new Map(await Promise.all(files));
}

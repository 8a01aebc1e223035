import { decoder } from "./transport.js";

const success = 0;
const badDescriptor = 8;
const notSupported = 52;

/**
 * Gives the module the little of WASI that Go needs: a clock, random bytes, and somewhere to print.
 * It has no files, arguments or environment.
 */
export function systemCalls(module: WebAssembly.Module, memory: () => ArrayBuffer, print: (text: string) => void) {
  const view = () => new DataView(memory());
  const none = (count: number, size: number) => {
    view().setUint32(count >>> 0, 0, true);
    view().setUint32(size >>> 0, 0, true);
    return success;
  };
  const calls: WebAssembly.ModuleImports = {
    args_sizes_get: none,
    environ_sizes_get: none,
    args_get: () => success,
    environ_get: () => success,
    sched_yield: () => success,
    fd_prestat_get: () => badDescriptor,
    clock_time_get(_clock: number, _precision: bigint, time: number) {
      view().setBigUint64(time >>> 0, BigInt(Math.round((performance.timeOrigin + performance.now()) * 1e6)), true);
      return success;
    },
    random_get(start: number, size: number) {
      crypto.getRandomValues(new Uint8Array(memory(), start >>> 0, size));
      return success;
    },
    // Go waits here for its timers. It looks at the clock afterwards, so there is no need to block the page.
    poll_oneoff(_wanted: number, _events: number, _count: number, happened: number) {
      view().setUint32(happened >>> 0, 0, true);
      return success;
    },
    fd_write(_descriptor: number, pieces: number, count: number, written: number) {
      let total = 0;
      for (let piece = pieces >>> 0; piece < (pieces >>> 0) + 8 * count; piece += 8) {
        const size = view().getUint32(piece + 4, true);
        print(decoder.decode(new Uint8Array(memory(), view().getUint32(piece, true), size)));
        total += size;
      }
      view().setUint32(written >>> 0, total, true);
      return success;
    },
    proc_exit(code: number) {
      throw new Error(`it exited with ${code}`);
    },
  };
  for (const { name } of WebAssembly.Module.imports(module)) calls[name] ??= () => notSupported;
  return { wasi_snapshot_preview1: calls };
}

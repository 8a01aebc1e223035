/**
 * Gives the module the little of WASI that Go needs: a clock, random bytes, and somewhere to print.
 * It has no files, arguments or environment.
 */
export declare function systemCalls(module: WebAssembly.Module, memory: () => ArrayBuffer, print: (text: string) => void): {
    wasi_snapshot_preview1: WebAssembly.ModuleImports;
};

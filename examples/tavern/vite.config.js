// The package kbd is a link to a folder outside this one, from which Vite has to serve kbd.wasm.
export default { base: "./", server: { fs: { allow: [".", "../../clients/typescript"] } } };

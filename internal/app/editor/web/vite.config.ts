import { defineConfig } from "vite";

export default defineConfig(({ command }) => ({
  base: command === "build" ? "/editor/" : "/",
  server: { proxy: { "/v1": "http://127.0.0.1:7420" } },
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    target: ["chrome123", "firefox128", "safari17.5"],
    license: { fileName: "licenses.txt" },
    modulePreload: { polyfill: false },
    chunkSizeWarningLimit: 800,
    // The output is committed. Lasting names, and libraries in a file apart, keep its history small.
    rolldownOptions: {
      output: {
        entryFileNames: "editor.js",
        chunkFileNames: "[name].js",
        assetFileNames: "editor[extname]",
        codeSplitting: {
          groups: [
            { name: "three", test: /node_modules[\\/]three[\\/]/ },
            { name: "libraries", test: /node_modules[\\/](?!lucide)/ },
          ],
        },
      },
    },
  },
}));

import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    target: "es2023",
    // The Content-Security-Policy allows no data: URL for fonts or workers.
    assetsInlineLimit: 0,
    // The charts' chunk is the largest, and loads on demand.
    chunkSizeWarningLimit: 600,
  },
  server: {
    proxy: {
      "/api": {
        target: process.env.WADI_URL ?? "http://127.0.0.1:8081",
        changeOrigin: true,
        // The server refuses an Origin that is not its own.
        configure: (proxy) => proxy.on("proxyReq", (request) => request.removeHeader("origin")),
      },
    },
  },
});

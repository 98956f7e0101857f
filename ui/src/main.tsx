import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./theme.css";
import "./base.css";
import "./components/components.css";
import "./components/tables.css";

import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { RequireSignIn } from "./access/SignIn";
import { queryClient } from "./api/queries";
import { router } from "./router";

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <RequireSignIn>
        <RouterProvider router={router} />
      </RequireSignIn>
    </QueryClientProvider>
  </StrictMode>,
);

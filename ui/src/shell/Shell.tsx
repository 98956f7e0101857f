import "./shell.css";

import { Outlet, useLocation } from "@tanstack/react-router";
import { Moon, Sun } from "lucide-react";
import { Account } from "../access/SignIn";
import { ViewLink } from "../view/ViewLink";
import { CatalogTree } from "./CatalogTree";
import { useMenu } from "./screens";
import { setTheme, useTheme } from "./theme";
import { TopBar } from "./TopBar";

function ThemeButton() {
  const other = useTheme() === "dark" ? "light" : "dark";
  const label = `Switch to the ${other} theme`;
  return (
    <button className="button quiet push" aria-label={label} title={label} onClick={() => setTheme(other)}>
      {other === "dark" ? <Moon /> : <Sun />}
    </button>
  );
}

export function Shell() {
  const { pathname } = useLocation();
  const menu = useMenu();
  const section = pathname === "/execution" ? "/executions" : pathname;
  return (
    <div className="shell">
      <button className="button skip" onClick={() => document.querySelector("main")?.focus()}>
        Skip to the content
      </button>
      <aside className="sidebar" aria-label="Navigation">
        <div className="brand row">
          <img src="/favicon.svg" alt="" width={24} height={24} />
          Wadi
          <ThemeButton />
        </div>
        <nav aria-label="Screens">
          {menu.map(({ to, label, Icon }) => (
            <ViewLink key={to} to={to} className="menu-item" data-current={to === section}>
              <Icon />
              {label}
            </ViewLink>
          ))}
        </nav>
        <CatalogTree />
        <Account />
      </aside>
      <TopBar />
      <main tabIndex={0}>
        <Outlet />
      </main>
    </div>
  );
}

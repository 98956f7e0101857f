import "./access.css";

import { useMutation } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import { useState, type FormEvent, type ReactNode } from "react";
import { ApiError, needsToken, request } from "../api/client";
import { Notice } from "../components/States";
import { useSession } from "./session";

/** A new page keeps nothing that the last user read. */
const startAfresh = () => location.reload();

async function signIn(token: string) {
  if (!/^\w+$/.test(token)) throw new ApiError("the token is unknown or revoked", 401);
  await request("POST", "/session", { token });
}

function SignIn() {
  const [token, setToken] = useState("");
  const attempt = useMutation({ mutationFn: signIn, onSuccess: startAfresh, meta: { signsIn: true } });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    attempt.mutate(token.trim());
  };
  return (
    <main className="sign-in">
      <form className="panel stack" onSubmit={submit}>
        <h1 className="row">
          <img src="/favicon.svg" alt="" width={24} height={24} />
          Sign in to Wadi
        </h1>
        <label className="field">
          Token
          <input
            type="password"
            autoComplete="current-password"
            required
            autoFocus
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        </label>
        {attempt.error && <Notice tone="bad">Not signed in: {attempt.error.message}</Notice>}
        <button className="button primary" disabled={attempt.isPending}>
          Sign in
        </button>
        <p className="muted small">
          An administrator makes one with <code>wadi token create --role viewer</code>
        </p>
      </form>
    </main>
  );
}

/** Shows the sign-in page in place of its children for as long as the server wants a token. */
export function RequireSignIn({ children }: { children: ReactNode }) {
  const session = useSession();
  if (session.isPending) return null;
  return needsToken(session.error) ? <SignIn /> : children;
}

export function Account() {
  const session = useSession().data;
  const signOut = useMutation({ mutationFn: () => request("DELETE", "/session"), onSuccess: startAfresh });
  if (!session || session.open) return null;
  return (
    <div className="account">
      {signOut.error && <Notice tone="bad">{signOut.error.message}</Notice>}
      <div className="row">
        <span className="clip muted">{session.name ? `${session.name} (${session.role})` : session.role}</span>
        <button className="button quiet push" onClick={() => signOut.mutate()}>
          <LogOut />
          Sign out
        </button>
      </div>
    </div>
  );
}

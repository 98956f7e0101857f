import { useQuery } from "@tanstack/react-query";
import { apiQuery, SETTLED } from "../api/queries";

/** Read once, and again whenever the server asks for a token. */
export function useSession() {
  return useQuery({ ...apiQuery("/session", {}), ...SETTLED, retry: false, retryOnMount: false });
}

/** False for a viewer, from whom the controls that the server would refuse are hidden. */
export function useMayManage(): boolean {
  return useSession().data?.role !== "viewer";
}

import { callAuth } from "@/kit/api/client";

/** `main.tsx` imports this before all other code, which then starts up while the request travels. */
export const firstRequest = callAuth("read_installation", {});

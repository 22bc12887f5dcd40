import { call, everyPage } from "../api/client";
import type { Channel, Output } from "../api/types";
import { t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { hasModule } from "../state/session";

export type Known = Output<"agent_get_controls"> & { channels: Channel[] };
export type Rule = Known["default"];
export type Party = "owner" | "admin";

async function load(user_id: string): Promise<Known> {
  const listing = hasModule("chat")
    ? everyPage(
        (paging) => call("chat_list_channels", { ...paging, include_archived: true }),
        (page) => page.channels,
      )
    : [];
  const [controls, channels] = await Promise.all([call("agent_get_controls", { user_id }), listing]);
  return { ...controls, channels };
}

export function useControls(agentId: string) {
  return useLoad(() => load(agentId), [agentId], ["member.", "channel."]);
}

export function titleOf(party: Party): string {
  return party === "owner"
    ? t("The owner's rule", "Regel der zuständigen Person")
    : t("The admins' rule", "Regel der Admins");
}

import type { Words } from "@/kit/features/types";
import { t } from "@/kit/lib/i18n";

export function words() {
  return {
    parameters: {
      webhook_id: "Webhook",
      format: "Format",
    },
    actions: { webhook_revoke: t("revoke a webhook", "einen Webhook widerrufen") },
    steps: { webhook_list: t("list a channel's webhooks", "die Webhooks eines Kanals auflisten") },
    management: t("webhooks", "Webhooks"),
  } satisfies Words;
}

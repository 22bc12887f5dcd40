import { call } from "../api/client";
import { t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { navigate, route } from "../lib/router";
import { channelHref } from "../state/channels";
import { Failed, Page, Spinner } from "../ui/Page";
import { Unavailable } from "./ChannelPage";

export function Permalink() {
  const [, messageId = ""] = route.value;
  const { error, reload } = useLoad(
    async () => {
      const { message } = await call("chat_get_message", { message_id: messageId });
      if (route.value[1] !== messageId) return;
      navigate(channelHref(message.channel_id ?? "", message.thread_id, message.id), { replace: true });
    },
    [messageId],
    "once",
  );
  return (
    <Page title={t("Message", "Nachricht")}>
      {!error ? <Spinner /> : error.passing ? <Failed error={error} retry={reload} /> : <Unavailable />}
    </Page>
  );
}

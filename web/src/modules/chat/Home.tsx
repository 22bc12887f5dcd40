import { Hash } from "lucide";
import { useLayoutEffect } from "preact/hooks";
import { t } from "@/kit/lib/i18n";
import { channelHref } from "@/kit/state/channels";
import { href, navigate } from "@/kit/state/router";
import { account, hasModule } from "@/kit/state/session";
import { Empty, Page } from "@/kit/ui/Page";
import { homeChannel } from "./opening";

/** Goes on to the channel that was open last, or waits for a first one. */
export function Home() {
  const channel = homeChannel();
  const onward = channel ? channelHref(channel.id) : !hasModule("chat") && href("inbox");
  useLayoutEffect(() => {
    if (onward) navigate(onward, { replace: true });
  }, [onward]);
  if (onward) return null;
  return (
    <Page title={t("Welcome", "Willkommen")}>
      <Empty icon={Hash} title={t("You are in no channel yet", "Du bist noch in keinem Kanal")}>
        <p>{t("When someone adds you to one, it opens here.", "Sobald dich jemand hinzufügt, öffnet er sich hier.")}</p>
        {!account.value.guest && (
          <a class="button" href={href("channels")}>
            {t("Browse channels", "Kanäle ansehen")}
          </a>
        )}
      </Empty>
    </Page>
  );
}

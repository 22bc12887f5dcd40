import "./notifications.css";
import { type IconNode, Send } from "lucide";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { callAsUser } from "../api/client";
import type { Output } from "../api/types";
import { t } from "../lib/i18n";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { toast } from "../ui/Toasts";

type Way = "push" | "mail";

export interface SectionProps {
  settings: Output<"notifications_get">;
  reload: () => Promise<void>;
}

interface WayProps {
  icon: IconNode;
  name: string;
  tag?: ComponentChildren;
  hint?: string;
  children?: ComponentChildren;
}

/** A device or an address, with its buttons. */
export function WayRow({ icon, name, tag, hint, children }: WayProps) {
  return (
    <li class="way">
      <Icon of={icon} size={20} />
      <div class="grow">
        <div class="row wrap">
          <bdi>{name}</bdi>
          {tag}
        </div>
        {hint && <span class="hint">{hint}</span>}
      </div>
      <div class="row wrap">{children}</div>
    </li>
  );
}

export function TestButton({ way, reload }: { way: Way; reload: () => Promise<void> }) {
  const test = async () => {
    await callAsUser("notifications_test", { way });
    toast(t("A test is on its way.", "Ein Test ist unterwegs."));
    // By then a quick failure is known, and by the second time a slow one.
    for (const delay of [3_000, 14_000, 49_000]) setTimeout(reload, delay);
  };
  return (
    <Button icon={Send} onClick={test}>
      {t("Send a test", "Test senden")}
    </Button>
  );
}

export function Delayed({ way, settings, reload }: SectionProps & { way: Way }) {
  const delayed = settings.delayed_tests.includes(way);
  useEffect(() => {
    const timer = delayed ? setInterval(reload, 5_000) : undefined;
    return () => clearInterval(timer);
  }, [delayed, reload]);
  if (!delayed) return null;
  return (
    <p class="note warning" role="status">
      {t(
        "The server could not send the test, and keeps trying. Whoever runs it finds the cause in its log.",
        "Der Server konnte den Test nicht senden und versucht es weiter. Die Ursache steht in seinem Log.",
      )}
    </p>
  );
}

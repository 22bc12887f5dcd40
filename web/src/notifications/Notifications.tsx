import { useState } from "preact/hooks";
import { callAsUser } from "../api/client";
import { t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { href } from "../lib/router";
import { Section, saved } from "../settings/Section";
import { me } from "../state/session";
import { Checkbox, Field, Form, type Values } from "../ui/Form";
import { Loaded } from "../ui/Page";
import { MailSection } from "./MailSection";
import { PushSection } from "./PushSection";
import type { SectionProps } from "./parts";

export function Notifications() {
  const loading = useLoad(() => callAsUser("notifications_get", {}), [], ["member."]);
  return (
    <Loaded from={loading}>
      {(settings) => (
        <>
          <PushSection settings={settings} reload={loading.reload} />
          <MailSection settings={settings} reload={loading.reload} />
          <QuietHours settings={settings} reload={loading.reload} />
        </>
      )}
    </Loaded>
  );
}

function QuietHours({ settings, reload }: SectionProps) {
  const [wanted, setWanted] = useState(!!settings.quiet_from);
  const save = async (values: Values) => {
    await callAsUser("notifications_update", {
      quiet_from: values.text("quiet_from"),
      quiet_until: values.text("quiet_until"),
    });
    await reload();
    saved();
  };
  const lead = (
    <>
      {t(
        "No push comes then, and e-mail waits until they end. Your time zone is ",
        "Dann kommt kein Push, und E-Mails warten bis zum Ende. Deine Zeitzone ist ",
      )}
      <a href={href("settings", "profile")}>{me.value.time_zone.replaceAll("_", " ")}</a>.
    </>
  );
  const now = settings.quiet_now && <span class="tag accent">{t("Quiet now", "Gerade still")}</span>;
  return (
    <Section title={t("Quiet hours", "Ruhezeiten")} lead={lead} action={now}>
      <Form submit={t("Save", "Speichern")} onSubmit={save}>
        <Checkbox
          name="quiet"
          label={t("Keep quiet hours every day", "Jeden Tag Ruhezeiten einhalten")}
          checked={wanted}
          onChange={(event) => setWanted(event.currentTarget.checked)}
        />
        {wanted && (
          <div class="pair">
            <Field
              name="quiet_from"
              type="time"
              label={t("From", "Von")}
              defaultValue={settings.quiet_from ?? "20:00"}
              required
            />
            <Field
              name="quiet_until"
              type="time"
              label={t("Until", "Bis")}
              defaultValue={settings.quiet_until ?? "08:00"}
              required
            />
          </div>
        )}
      </Form>
    </Section>
  );
}

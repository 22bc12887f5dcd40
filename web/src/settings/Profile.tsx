import { call } from "../api/client";
import { type Language, language, t } from "../lib/i18n";
import { type Theme, theme } from "../lib/theme";
import { memberOf } from "../state/members";
import { loadSession, me } from "../state/session";
import { Field, Form, Select, type Values } from "../ui/Form";
import { Spinner } from "../ui/Page";
import { OwnData } from "./OwnData";
import { PictureChoice } from "./PictureChoice";
import { Section, saved } from "./Section";

export function timeZoneOptions(current: string): [string, string][] {
  const zones = new Set([current, "UTC", ...Intl.supportedValuesOf("timeZone")]);
  return [...zones].sort().map((zone) => [zone, zone.replaceAll("_", " ")]);
}

export function Profile() {
  const member = memberOf(me.value);
  const save = async (values: Values) => {
    await call("user_update", {
      name: values.text("name"),
      status: values.text("status"),
      language: values.text("language") as Language,
      time_zone: values.text("time_zone"),
    });
    await loadSession();
    saved();
  };
  if (!member) return <Spinner />;
  return (
    <>
      <Section
        title={t("Profile", "Profil")}
        lead={[`@${me.value.handle}`, me.value.email].filter(Boolean).join(" · ")}
      >
        <PictureChoice member={member} save={(picture_file_id) => call("user_update", { picture_file_id })} />
        <Form submit={t("Save", "Speichern")} onSubmit={save}>
          <Field name="name" label="Name" defaultValue={me.value.name} autocomplete="name" required />
          <Field
            name="status"
            label="Status"
            defaultValue={member.status}
            hint={t("Shown beside your name, in this account only.", "Steht neben deinem Namen, nur in diesem Konto.")}
          />
          <div class="pair">
            <Select
              name="language"
              label={t("Language", "Sprache")}
              initial={language.value}
              options={[
                ["de", "Deutsch"],
                ["en", "English"],
              ]}
            />
            <Select
              name="time_zone"
              label={t("Time zone", "Zeitzone")}
              initial={me.value.time_zone}
              options={timeZoneOptions(me.value.time_zone)}
            />
          </div>
        </Form>
      </Section>
      <Section title={t("This browser", "Dieser Browser")}>
        <Select
          name="theme"
          label={t("Appearance", "Darstellung")}
          initial={theme.value}
          onChange={(chosen) => {
            theme.value = chosen as Theme;
          }}
          options={[
            ["system", t("As the system", "Wie das System")],
            ["light", t("Light", "Hell")],
            ["dark", t("Dark", "Dunkel")],
          ]}
        />
      </Section>
      <OwnData />
    </>
  );
}

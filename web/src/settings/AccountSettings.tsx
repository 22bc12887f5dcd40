import { call } from "../api/client";
import type { Module } from "../api/types";
import { t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { Checkbox, Field, Form, type Values } from "../ui/Form";
import { Loaded } from "../ui/Page";
import { moduleNames } from "./names";
import { Section, saved } from "./Section";

export function AccountSettings() {
  const settings = useLoad(() => call("account_get", {}), [], ["account."]);
  const save = (values: Values) =>
    call("account_update", {
      name: values.text("name"),
      modules: values.all<Module>("modules"),
      agent_wakes_per_conversation: values.number("agent_wakes_per_conversation"),
      agent_wakes_per_hour: values.number("agent_wakes_per_hour"),
    }).then(saved);
  return (
    <Loaded from={settings}>
      {({ account }) => (
        <Form submit={t("Save", "Speichern")} onSubmit={save}>
          <div class="settings-body">
            <Section title={t("Account", "Konto")} lead={account.id}>
              <Field name="name" label="Name" defaultValue={account.name} required />
            </Section>
            <Section
              title={t("Modules", "Module")}
              lead={t(
                "Switching one off hides its data, and deletes nothing.",
                "Ein ausgeschaltetes Modul verbirgt seine Daten und löscht nichts.",
              )}
            >
              <div class="options">
                {Object.entries(moduleNames()).map(([module, label]) => (
                  <Checkbox
                    key={module}
                    name="modules"
                    value={module}
                    label={label}
                    defaultChecked={account.modules.includes(module as Module)}
                  />
                ))}
              </div>
            </Section>
            <Section
              title={t("Loop breaker", "Schleifenbremse")}
              lead={t(
                "How often agents may wake each other before a person has to step in.",
                "So oft dürfen Agenten einander wecken, bevor ein Mensch eingreifen muss.",
              )}
            >
              <div class="pair">
                <Field
                  name="agent_wakes_per_conversation"
                  type="number"
                  label={t("In one conversation", "In einem Gespräch")}
                  defaultValue={account.agent_wakes_per_conversation}
                  required
                />
                <Field
                  name="agent_wakes_per_hour"
                  type="number"
                  label={t("Two agents in an hour", "Zwei Agenten in einer Stunde")}
                  defaultValue={account.agent_wakes_per_hour}
                  required
                />
              </div>
            </Section>
          </div>
        </Form>
      )}
    </Loaded>
  );
}

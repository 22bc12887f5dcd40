import { MonitorSmartphone } from "lucide";
import { useState } from "preact/hooks";
import { callAsUser, knock } from "../api/client";
import { NewPassword } from "../entry/NewPassword";
import { t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { shortTime } from "../lib/time";
import { loadSession, me, signOut } from "../state/session";
import { Button } from "../ui/Button";
import { Field, Form, type Values } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { Loaded } from "../ui/Page";
import { toast } from "../ui/Toasts";
import { Section } from "./Section";

export function Security() {
  const [changes, setChanges] = useState(0);
  const held = useLoad(() => callAsUser("token_list", {}), [changes], ["member."]);
  const change = async (values: Values) => {
    await knock("change_password", {
      current_password: values.text("current_password"),
      password: values.text("password"),
    });
    await loadSession();
    setChanges(changes + 1);
    toast(t("Your password is changed.", "Dein Passwort ist geändert."));
  };
  return (
    <>
      <Section
        title={t("Password", "Passwort")}
        lead={t("Changing it signs out your other devices.", "Eine Änderung meldet deine anderen Geräte ab.")}
      >
        <Form key={changes} submit={t("Change password", "Passwort ändern")} onSubmit={change}>
          <input hidden autocomplete="username" value={me.value.handle} />
          <div class="pair">
            {me.value.has_password && (
              <Field
                name="current_password"
                type="password"
                label={t("Current password", "Bisheriges Passwort")}
                autocomplete="current-password"
                required
              />
            )}
            <NewPassword label={t("New password", "Neues Passwort")} />
          </div>
        </Form>
      </Section>
      <Section title={t("Devices", "Geräte")} lead={t("Where you are signed in.", "Hier bist du angemeldet.")}>
        <Loaded from={held}>
          {({ tokens }) => (
            <ul class="rows">
              {tokens
                .filter((token) => token.kind === "session")
                .map(({ id, name, current, last_used_at, created_at }) => (
                  <li key={id}>
                    <Icon of={MonitorSmartphone} size={20} />
                    <div class="grow">
                      <div class="row wrap">
                        {name}
                        {current && <span class="tag accent">{t("This device", "Dieses Gerät")}</span>}
                      </div>
                      <span class="hint">
                        {t("Last active", "Zuletzt aktiv")}: {shortTime(last_used_at ?? created_at)}
                      </span>
                    </div>
                    <Button
                      onClick={current ? signOut : () => callAsUser("token_revoke", { token_id: id }).then(held.reload)}
                    >
                      {t("Sign out", "Abmelden")}
                    </Button>
                  </li>
                ))}
            </ul>
          )}
        </Loaded>
      </Section>
    </>
  );
}

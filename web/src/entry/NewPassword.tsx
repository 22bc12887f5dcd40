import { t } from "../lib/i18n";
import { Field } from "../ui/Form";

export function NewPassword({ label = t("Password", "Passwort") }: { label?: string }) {
  const hint = t("At least 10 characters.", "Mindestens 10 Zeichen.");
  return <Field name="password" type="password" label={label} hint={hint} autocomplete="new-password" required />;
}

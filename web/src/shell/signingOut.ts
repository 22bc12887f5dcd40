import { count, t } from "../lib/i18n";
import { signOut, unsentCount } from "../state/session";
import { confirm } from "../ui/Dialog";

/** Signing out deletes what this browser holds, so it asks first if that includes unsent messages. */
export function askToSignOut(): Promise<void> | void {
  const unsent = unsentCount();
  if (!unsent) return signOut();
  confirm(
    t("Sign out now?", "Jetzt abmelden?"),
    count(
      unsent,
      ["message has not been sent. Signing out deletes it.", "messages have not been sent. Signing out deletes them."],
      [
        "Nachricht ist noch nicht gesendet. Das Abmelden löscht sie.",
        "Nachrichten sind noch nicht gesendet. Das Abmelden löscht sie.",
      ],
    ),
    t("Sign out", "Abmelden"),
    signOut,
  );
}

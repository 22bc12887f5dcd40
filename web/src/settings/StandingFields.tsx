import { useState } from "preact/hooks";
import type { Role } from "../api/types";
import { t } from "../lib/i18n";
import { Checkbox } from "../ui/Form";
import { roleNames } from "./names";

/** The fields `guest` and `roles`. */
export function StandingFields({ guest = false, roles = [] }: { guest?: boolean; roles?: Role[] }) {
  const [isGuest, setIsGuest] = useState(guest);
  const hints: Record<Role, string> = {
    admin: t("Manages members, workspaces and settings.", "Verwaltet Mitglieder, Arbeitsbereiche und Einstellungen."),
    employer: t("Sees and manages everyone's working time.", "Sieht und verwaltet die Arbeitszeit aller."),
  };
  return (
    <div class="options">
      <Checkbox
        name="guest"
        checked={isGuest}
        onChange={() => setIsGuest(!isGuest)}
        label={t("Guest", "Gast")}
        hint={t(
          "Sees only the channels they are added to, and has no DMs.",
          "Sieht nur Kanäle, zu denen jemand sie oder ihn hinzufügt, und hat keine Direktnachrichten.",
        )}
      />
      {!isGuest &&
        (["admin", "employer"] as const).map((role) => (
          <Checkbox
            key={role}
            name="roles"
            value={role}
            defaultChecked={roles.includes(role)}
            label={roleNames()[role]}
            hint={hints[role]}
          />
        ))}
    </div>
  );
}

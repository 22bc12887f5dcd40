import { X } from "lucide";
import { useId, useState } from "preact/hooks";
import type { Member } from "../api/types";
import { t } from "../lib/i18n";
import { IconButton } from "./Button";
import { closeDialog, Dialog, openDialog } from "./Dialog";
import { MemberPicker } from "./MemberPicker";

export interface Choosing {
  workspaceId?: string | null;
  offers?: (member: Member) => boolean;
}

export function pickMember(title: string, choosing: Choosing, onPick: (member: Member) => unknown): void {
  const pick = (member: Member) => {
    closeDialog();
    return onPick(member);
  };
  openDialog(
    <Dialog bare title={title}>
      <MemberPicker label={title} onPick={pick} {...choosing} />
    </Dialog>,
  );
}

interface Props extends Choosing {
  name: string;
  label: string;
  hint?: string;
  initial?: string | null;
}

/** A form's field whose value is one member's handle, or empty. */
export function MemberField({ name, label, hint, initial, ...choosing }: Props) {
  const [handle, setHandle] = useState(initial ?? "");
  const id = useId();
  return (
    <div class="field">
      <label id={id} for={`${id}-button`}>
        {label}
      </label>
      <div class="row">
        <button
          id={`${id}-button`}
          type="button"
          class="input clip"
          aria-describedby={`${id}-value`}
          aria-haspopup="dialog"
          onClick={() => pickMember(label, choosing, (member) => setHandle(member.handle))}
        >
          <span id={`${id}-value`}>{handle ? `@${handle}` : t("Nobody", "Niemand")}</span>
        </button>
        {handle && <IconButton icon={X} label={t("Nobody", "Niemand")} onClick={() => setHandle("")} />}
      </div>
      <input type="hidden" name={name} value={handle} />
      {hint && <p class="hint">{hint}</p>}
    </div>
  );
}

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Member } from "../api/types";
import { t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { findMembers } from "../state/members";
import { Picker } from "./Choices";
import { Person } from "./Person";
import { attempt } from "./Toasts";

interface Props {
  label: string;
  workspaceId?: string | null;
  /** Also offer those who were deactivated. */
  orInactive?: boolean;
  /** Beyond being active. */
  offers?: (member: Member) => boolean;
  onPick: (member: Member) => unknown;
  children?: ComponentChildren;
}

export function MemberPicker({ label, workspaceId, orInactive, offers = () => true, onPick, children }: Props) {
  const [filter, setFilter] = useState("");
  const { data, error, stale } = useLoad(() => findMembers(filter, workspaceId), [filter, workspaceId], "once");
  const choices = (data ?? [])
    .filter((member) => (member.active || orInactive) && offers(member))
    .map((member) => ({
      key: member.id,
      content: <Person user={member} />,
      choose: () => {
        setFilter("");
        void attempt(Promise.resolve(onPick(member)));
      },
    }));
  const empty = error?.message ?? t("Nobody matches.", "Niemand gefunden.");
  return (
    <Picker {...{ label, filter, choices, stale, empty }} onFilter={setFilter}>
      {children}
    </Picker>
  );
}

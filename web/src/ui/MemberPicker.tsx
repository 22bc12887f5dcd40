import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Member } from "../api/types";
import { bestFirst } from "../lib/fit";
import { t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { findMembers, namesOf, PICKER_SHOWS } from "../state/members";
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
  const isOffered = (member: Member) => (member.active || !!orInactive) && offers(member);
  const {
    data = [],
    error,
    stale,
  } = useLoad(() => findMembers(filter, workspaceId, isOffered), [filter, workspaceId], "once");
  const choices = bestFirst(data, filter, namesOf)
    .slice(0, PICKER_SHOWS)
    .filter(isOffered)
    .map((member) => ({
      key: member.id,
      names: namesOf(member),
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
      {data.length > PICKER_SHOWS && (
        <p class="hint picker-more">
          {t("There are more. Type a name to find them.", "Es gibt weitere. Tippe einen Namen, um sie zu finden.")}
        </p>
      )}
    </Picker>
  );
}

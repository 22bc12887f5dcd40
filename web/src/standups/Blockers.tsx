import { OctagonAlert } from "lucide";
import { t } from "../lib/i18n";
import { nameOf } from "../state/members";
import { Icon } from "../ui/Icon";
import { Markdown } from "../ui/Markdown";
import { Avatar } from "../ui/Person";
import type { Entry } from "./names";

export function Blockers({ entries }: { entries: Entry[] }) {
  const blocked = entries.filter((entry) => entry.blocked);
  if (!blocked.length) return null;
  return (
    <section class="card standup-blockers">
      <h3 class="row">
        <Icon of={OctagonAlert} />
        {t("Blockers", "Hindernisse")}
      </h3>
      {blocked.map(({ user, parts }) => (
        <div key={user.id} class="standup-blocker">
          <Avatar user={user} size={24} />
          <div class="grow">
            <bdi class="standup-name">{nameOf(user)}</bdi>
            {parts.map((part) => part.blocker && <Markdown key={part.question} html={part.html} />)}
          </div>
        </div>
      ))}
    </section>
  );
}

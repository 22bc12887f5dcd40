import { Plus } from "lucide";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { locale, t } from "../lib/i18n";
import { account } from "../state/session";
import { IconButton } from "../ui/Button";
import { More } from "../ui/Page";
import type { Columns } from "./columns";
import { StatusMark } from "./marks";
import { fieldsFrom } from "./NewTask";
import { QuickAdd } from "./QuickAdd";
import type { Card, Status } from "./types";
import { statusName } from "./words";

const MOST_COUNTED = 1_000;

interface Props {
  columns: Columns;
  status: Status;
  class: string;
  children: (card: Card) => ComponentChildren;
}

/** The tasks of one status: a column of the board, or a section of the list. */
export function Group({ columns, status, class: look, children }: Props) {
  const [adding, setAdding] = useState(false);
  const [cards, extent, name] = [columns.of(status), columns.extents.value[status], statusName(status)];
  const count = extent?.hasMore ? extent.count : cards.length;
  return (
    <section class={look} data-status={status} aria-label={name}>
      <header class="group-head">
        <StatusMark status={status} />
        <h2>{name}</h2>
        <span class="grow muted">
          {count.toLocaleString(locale())}
          {count >= MOST_COUNTED && "+"}
        </span>
        {!account.value.guest && (
          <IconButton
            icon={Plus}
            label={t(`Add to ${name}`, `Zu ${name} hinzufügen`)}
            onClick={() => setAdding(true)}
          />
        )}
      </header>
      {adding && <QuickAdd fields={{ ...fieldsFrom(columns.filter), status }} onClose={() => setAdding(false)} />}
      <div class="group-body">
        <ul class="group-cards">
          {cards.map((card) => (
            <li key={card.id} data-task={card.id}>
              {children(card)}
            </li>
          ))}
        </ul>
        <More load={extent?.hasMore ? () => columns.more(status) : undefined} />
      </div>
    </section>
  );
}

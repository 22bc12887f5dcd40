import { Plus } from "lucide";
import type { ComponentChildren } from "preact";
import { locale, t } from "@/kit/lib/i18n";
import { account } from "@/kit/state/session";
import { IconButton } from "@/kit/ui/Button";
import { useGradually } from "@/kit/ui/gradually";
import { More } from "@/kit/ui/Page";
import { StatusMark } from "../marks";
import { fieldsFrom } from "../NewTask";
import { statusName } from "../names";
import { useQuickAdd } from "../QuickAdd";
import type { Card, Status } from "../types";
import type { Columns } from "./columns";
import type { Selection } from "./selection";

const MOST_COUNTED = 1_000;

interface Props {
  columns: Columns;
  selection: Selection;
  status: Status;
  class: string;
  children: (card: Card) => ComponentChildren;
}

/** The tasks of one status: a column of the board, or a section of the list. */
export function Group({ columns, selection, status, class: look, children }: Props) {
  const fields = { ...fieldsFrom(columns.filter), status };
  const quickAdd = useQuickAdd(status, { fields, shows: ({ id }) => !!columns.find(id) });
  const isSelecting = selection.isOn.value;
  const [cards, extent, name] = [columns.of(status), columns.extents.value[status], statusName(status)];
  const count = extent?.hasMore ? extent.count : cards.length;
  const { box, drawn } = useGradually<HTMLUListElement>(cards.length);
  return (
    <section class={look} data-status={status} aria-label={name}>
      <header class="group-head">
        {isSelecting && cards.length > 0 && (
          <input
            type="checkbox"
            class="task-tick"
            aria-label={t(`Select all shown in ${name}`, `Alle angezeigten in ${name} auswählen`)}
            checked={selection.hasAll(status)}
            onChange={() => selection.toggleAll(status)}
          />
        )}
        <StatusMark status={status} />
        <h2>{name}</h2>
        <span class="grow muted">
          {count.toLocaleString(locale())}
          {count >= MOST_COUNTED && "+"}
        </span>
        {!account.value.guest && (
          <IconButton icon={Plus} label={t(`Add to ${name}`, `Zu ${name} hinzufügen`)} onClick={quickAdd.open} />
        )}
      </header>
      {quickAdd.field}
      <div class="group-body">
        <ul ref={box} class="group-cards">
          {cards.slice(0, drawn).map((card) => (
            <Item key={card.id} {...{ card, selection }}>
              {children(card)}
            </Item>
          ))}
        </ul>
        <More load={extent?.hasMore ? () => columns.more(status) : undefined} />
      </div>
    </section>
  );
}

/** While selecting, a click on a task selects it, and does not open it. */
function Item({ card, selection, children }: { card: Card; selection: Selection; children: ComponentChildren }) {
  const onClick = (event: MouseEvent) => {
    if (!selection.isOn.value || event.defaultPrevented || !(event.target as Element).closest("a")) return;
    event.preventDefault();
    selection.toggle(card, event.shiftKey);
  };
  const onKeyDown = ({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent) => {
    if (key.toLowerCase() === "x" && !(ctrlKey || metaKey || altKey || account.value.guest)) {
      selection.toggle(card, shiftKey);
    }
  };
  return (
    <li data-task={card.id} {...{ onClick, onKeyDown }}>
      {selection.isOn.value && (
        <input
          type="checkbox"
          class="task-tick"
          aria-label={t(`Select ${card.key}`, `${card.key} auswählen`)}
          checked={selection.has(card)}
          onClick={(event) => selection.toggle(card, event.shiftKey)}
        />
      )}
      {children}
    </li>
  );
}

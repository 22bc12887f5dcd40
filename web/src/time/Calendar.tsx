import { CalendarDays } from "lucide";
import { call } from "../api/client";
import type { Output } from "../api/types";
import { t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { href } from "../lib/router";
import { nameOf } from "../state/members";
import { Empty, Loaded } from "../ui/Page";
import { ABSENCE_TYPES, addDays, formatDate, term } from "./format";
import { PeriodBar, periodOf } from "./Period";
import { today } from "./status";

type Row = Output<"time_get_calendar">["rows"][number];

export function Calendar() {
  const period = periodOf("month");
  const month = period.start_date.slice(0, 7);
  const calendar = useLoad(() => call("time_get_calendar", { month }), [month], ["time."]);
  const dates = Array.from({ length: Number(period.end_date.slice(8)) }, (_, index) =>
    addDays(period.start_date, index),
  );
  return (
    <>
      <PeriodBar period={period} />
      <Loaded from={calendar}>
        {({ rows }) =>
          rows.length ? (
            <>
              <div class="time-frame">
                <table class="time-calendar">
                  <thead>
                    <tr>
                      <th scope="col">Person</th>
                      {dates.map((date) => (
                        <th key={date} scope="col" aria-current={date === today() ? "date" : undefined}>
                          <span class="hint">{formatDate(date, { weekday: "narrow" })}</span>
                          {Number(date.slice(8))}
                        </th>
                      ))}
                    </tr>
                  </thead>
                  <tbody>
                    {rows.map((row) => (
                      <tr key={row.user.id}>
                        <th scope="row" class="clip">
                          <a href={`${href("time", "team", row.user.id)}?span=month&date=${period.start_date}`}>
                            {nameOf(row.user)}
                          </a>
                        </th>
                        {dates.map((date) => (
                          <Cell key={date} row={row} date={date} />
                        ))}
                      </tr>
                    ))}
                  </tbody>
                </table>
              </div>
              <p class="row wrap small muted">
                {ABSENCE_TYPES.map((type) => (
                  <span key={type} class="row">
                    <span class={`time-mark ${type}`}>{term(type)[0]}</span>
                    {term(type)}
                  </span>
                ))}
                <span class="row">
                  <span class="time-mark vacation pending" />
                  {term("pending")}
                </span>
              </p>
            </>
          ) : (
            <Empty icon={CalendarDays} title={t("Nobody is absent in this month", "In diesem Monat fehlt niemand")} />
          )
        }
      </Loaded>
    </>
  );
}

function Cell({ row, date }: { row: Row; date: string }) {
  if (row.days_off.includes(date)) return <td class="off" />;
  const absence = row.absences.filter(({ start_date, end_date }) => start_date <= date && date <= end_date).at(-1);
  if (!absence) return <td />;
  const label = [term(absence.type), absence.half_day && "½", absence.pending && term("pending")]
    .filter(Boolean)
    .join(", ");
  return (
    <td>
      <span
        role="img"
        aria-label={label}
        title={label}
        class={`time-mark ${absence.type} ${absence.pending ? "pending" : ""}`}
      >
        {absence.half_day ? "½" : label[0]}
      </span>
    </td>
  );
}

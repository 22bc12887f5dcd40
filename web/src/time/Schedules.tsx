import { Plus, Trash2 } from "lucide";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import { language, t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { timeZoneOptions } from "../settings/Profile";
import { hasRole, me } from "../state/session";
import { Button, IconButton } from "../ui/Button";
import { closeDialog, confirm, Dialog, openDialog } from "../ui/Dialog";
import { Field, Form, Select, type Values } from "../ui/Form";
import { Loaded } from "../ui/Page";
import { addDays, days, formatDate, HOURS_PATTERN, hours, parseHours, type Schedule, signed } from "./format";
import { today } from "./status";

const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const A_MONDAY = "2024-01-01";

const weekdayName = (index: number) => formatDate(addDays(A_MONDAY, index), { weekday: "short" });

export function scheduleText({
  minutes,
  region,
  time_zone,
  vacation_days,
  opening_balance_minutes: opening,
}: Schedule): string {
  const week = WEEKDAYS.flatMap((day, index) => (minutes[day] ? `${weekdayName(index)} ${hours(minutes[day])}` : []));
  const vacation =
    vacation_days !== undefined && t(`${days(vacation_days)} of vacation`, `${days(vacation_days)} Urlaub`);
  const balance = opening !== undefined && `${t("opening balance", "Startsaldo")} ${signed(opening)}`;
  return [week.join(", "), region, time_zone, vacation, balance].filter(Boolean).join(" · ");
}

/** Someone's own schedules, or without `userId` the account's defaults. */
export function Schedules({ userId: user_id }: { userId?: string }) {
  const load = async () =>
    user_id
      ? (await call("time_list_schedules", { user_id })).schedules
      : (await call("time_get_settings", {})).default_schedules;
  const schedules = useLoad(load, [user_id], ["time."]);
  const remove = ({ valid_from }: Schedule) =>
    confirm(
      t("Delete schedule", "Modell löschen"),
      t(
        "The schedule before it then holds on, and balances change.",
        "Dann gilt das Modell davor weiter, und die Salden ändern sich.",
      ),
      t("Delete", "Löschen"),
      () => call("time_delete_schedule", { user_id, valid_from }),
    );
  const none = user_id
    ? t(
        "None of their own. The account's default holds, if there is one.",
        "Kein eigenes. Es gilt das Standardmodell des Kontos, falls es eines gibt.",
      )
    : t(
        "None yet. Whoever has no schedule of their own has no target, and gets no checks of the working time act.",
        "Noch keines. Wer kein eigenes Modell hat, hat kein Soll und wird nicht nach dem Arbeitszeitgesetz geprüft.",
      );
  return (
    <section class="stack time-section">
      <div class="row">
        <h2 class="grow">{user_id ? t("Schedule", "Arbeitszeitmodell") : t("Default schedule", "Standardmodell")}</h2>
        {hasRole("employer") && (
          <Button
            icon={Plus}
            onClick={() => openDialog(<ScheduleDialog userId={user_id} latest={schedules.data?.at(-1)} />)}
          >
            {t("New schedule", "Neues Modell")}
          </Button>
        )}
      </div>
      <Loaded from={schedules}>
        {(list) =>
          list.length ? (
            <ul class="rows">
              {[...list].reverse().map((schedule) => (
                <li key={schedule.valid_from}>
                  <div class="grow">
                    <span class="time-name">
                      {hours(Object.values(schedule.minutes).reduce((sum, minutes) => sum + minutes, 0))}{" "}
                      {t("h a week, from", "Std. pro Woche, ab")} {formatDate(schedule.valid_from)}
                    </span>
                    <span class="hint">{scheduleText(schedule)}</span>
                  </div>
                  {hasRole("employer") && (
                    <IconButton
                      icon={Trash2}
                      label={t("Delete schedule", "Modell löschen")}
                      onClick={() => remove(schedule)}
                    />
                  )}
                </li>
              ))}
            </ul>
          ) : (
            <p class="muted small">{none}</p>
          )
        }
      </Loaded>
    </section>
  );
}

function ScheduleDialog({ userId: user_id, latest }: { userId?: string; latest?: Schedule }) {
  const save = async (values: Values) => {
    const schedule = {
      valid_from: values.text("valid_from"),
      minutes: Object.fromEntries(WEEKDAYS.map((day) => [day, parseHours(values.optional(`minutes.${day}`) ?? "0")])),
      region: values.text("region"),
      time_zone: values.text("time_zone"),
      vacation_days: values.number("vacation_days"),
    };
    const opening = values.optional("opening_balance_minutes");
    if (user_id)
      await call("time_set_schedule", {
        user_id,
        ...schedule,
        opening_balance_minutes: opening ? parseHours(opening) : undefined,
      });
    else await call("time_update_settings", { default_schedule: schedule });
    closeDialog();
  };
  const zone = latest?.time_zone ?? me.value.time_zone;
  return (
    <Dialog wide title={t("New schedule", "Neues Modell")}>
      <Form submit={t("Save", "Speichern")} onSubmit={save} onCancel={closeDialog}>
        <Field
          name="valid_from"
          type="date"
          required
          label={t("Valid from", "Gültig ab")}
          defaultValue={today()}
          hint={t("Earlier days keep their targets.", "Frühere Tage behalten ihr Soll.")}
        />
        <div class="time-week">
          {WEEKDAYS.map((day, index) => (
            <Field
              key={day}
              name={`minutes.${day}`}
              label={weekdayName(index)}
              pattern={HOURS_PATTERN}
              title="7:30"
              defaultValue={hours(latest?.minutes[day] ?? (index < 5 ? 480 : 0))}
            />
          ))}
        </div>
        <RegionFields initial={latest?.region ?? "DE"} />
        <div class="time-fields">
          <Select name="time_zone" label={t("Time zone", "Zeitzone")} initial={zone} options={timeZoneOptions(zone)} />
          <Field
            name="vacation_days"
            type="number"
            min={0}
            step="0.5"
            label={t("Vacation days", "Urlaubstage")}
            hint={t("Each year.", "Pro Jahr.")}
            defaultValue={latest?.vacation_days?.toString()}
          />
        </div>
        {user_id && (
          <Field
            name="opening_balance_minutes"
            label={t("Opening balance", "Startsaldo")}
            pattern={`[+\\-−]?${HOURS_PATTERN}`}
            hint={t(
              "In hours, such as -3:30. Empty carries the balance on.",
              "In Stunden, etwa -3:30. Leer führt das Zeitkonto fort.",
            )}
          />
        )}
      </Form>
    </Dialog>
  );
}

function RegionFields({ initial }: { initial: string }) {
  const [country, setCountry] = useState(initial.slice(0, 2));
  const known = useLoad(() => call("time_list_regions", { country }), [country]);
  const names = new Intl.DisplayNames(language.value, { type: "region" });
  const byName = (options: [string, string][]) => options.sort((a, b) => a[1].localeCompare(b[1]));
  const catholic = t(" (Catholic municipalities)", " (katholische Gemeinden)");
  return (
    <Loaded from={known}>
      {({ countries, regions }) => (
        <div class="time-fields">
          <Select
            name="country"
            label={t("Public holidays of", "Feiertage von")}
            initial={country}
            onChange={setCountry}
            options={byName(countries.map((code) => [code, names.of(code) ?? code]))}
          />
          <Select
            key={country}
            name="region"
            label="Region"
            initial={initial.startsWith(country) ? initial : country}
            options={[
              [country, t("Only nationwide ones", "Nur landesweite")],
              ...byName(
                Object.entries(known.stale ? {} : regions).map(([code, name]) => [
                  code,
                  code.endsWith("-catholic") ? name + catholic : name,
                ]),
              ),
            ]}
          />
        </div>
      )}
    </Loaded>
  );
}

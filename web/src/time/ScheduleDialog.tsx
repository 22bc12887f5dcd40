import { useState } from "preact/hooks";
import { call } from "../api/client";
import { language, t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { timeZoneOptions } from "../settings/Profile";
import { closeDialog, Dialog } from "../ui/Dialog";
import { Field, Form, Select, type Values } from "../ui/Form";
import { Loaded } from "../ui/Page";
import { DurationField, durationIn } from "./DurationField";
import { type Schedule, WEEKDAYS, weekdayName } from "./format";
import { today } from "./status";

interface Props {
  /** Without it, a default schedule. */
  userId?: string;
  /** What the fields start from. */
  from?: Schedule;
  /** Changes `from`, and adds none. */
  editing?: boolean;
  /** For when there is nothing to start from. */
  timeZone: string;
}

export function ScheduleDialog({ userId: user_id, from, editing, timeZone }: Props) {
  const save = async (values: Values) => {
    const optional = {
      vacation_days: values.number("vacation_days"),
      opening_balance_minutes: durationIn(values, "opening_balance_minutes"),
    };
    const emptied = (["vacation_days", "opening_balance_minutes"] as const).filter(
      (name) => optional[name] === undefined,
    );
    const schedule = {
      valid_from: values.text("valid_from"),
      minutes: Object.fromEntries(WEEKDAYS.map((day) => [day, durationIn(values, `minutes.${day}`) ?? 0])),
      region: values.optional("region"),
      time_zone: values.text("time_zone"),
      ...optional,
      ...(editing && { replaces: from?.valid_from, clear: emptied }),
    };
    if (user_id) await call("time_set_schedule", { user_id, ...schedule });
    else await call("time_update_settings", { default_schedule: schedule });
    closeDialog();
  };
  const zone = from?.time_zone ?? timeZone;
  return (
    <Dialog wide title={editing ? t("Edit schedule", "Modell bearbeiten") : t("New schedule", "Neues Modell")}>
      <Form submit={t("Save", "Speichern")} onSubmit={save} onCancel={closeDialog}>
        <Field
          name="valid_from"
          type="date"
          required
          label={t("Valid from", "Gültig ab")}
          defaultValue={editing ? from?.valid_from : today()}
          hint={
            editing
              ? t("A change holds back to this day.", "Eine Änderung gilt rückwirkend ab diesem Tag.")
              : t("Earlier days keep their targets.", "Frühere Tage behalten ihr Soll.")
          }
        />
        <div class="time-week">
          {WEEKDAYS.map((day, index) => (
            <DurationField
              key={day}
              name={`minutes.${day}`}
              label={weekdayName(index)}
              initial={from?.minutes[day] ?? (index < 5 ? 480 : 0)}
            />
          ))}
        </div>
        <RegionFields initial={from?.region ?? "DE"} />
        <div class="time-fields">
          <Select
            name="time_zone"
            label={t("Time zone", "Zeitzone")}
            hint={t("Of the place of work.", "Des Arbeitsorts.")}
            initial={zone}
            options={timeZoneOptions(zone)}
          />
          <Field
            name="vacation_days"
            type="number"
            min={0}
            step="any"
            label={t("Vacation days", "Urlaubstage")}
            hint={t("Each year.", "Pro Jahr.")}
            defaultValue={from?.vacation_days?.toString()}
          />
        </div>
        {user_id && (
          <DurationField
            signed
            name="opening_balance_minutes"
            label={t("Opening balance", "Startsaldo")}
            initial={editing ? from?.opening_balance_minutes : undefined}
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
  const known = useLoad(() => call("time_list_regions", { country }), [country], "once");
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

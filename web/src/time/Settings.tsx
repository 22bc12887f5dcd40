import { Plus, UserRound, X } from "lucide";
import { call } from "../api/client";
import type { Member } from "../api/types";
import { t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { href, navigate } from "../lib/router";
import { Button, IconButton } from "../ui/Button";
import { closeDialog, Dialog, openDialog } from "../ui/Dialog";
import { Field, Form } from "../ui/Form";
import { MemberPicker } from "../ui/MemberPicker";
import { Loaded } from "../ui/Page";
import { formatDate, monthName } from "./format";
import { Schedules } from "./Schedules";

/** The list is fetched afresh, since the call replaces all of it. */
async function changeHalfDays(change: (dates: string[]) => string[]): Promise<void> {
  await call("time_update_settings", { half_days: change((await call("time_get_settings", {})).half_days) });
}

export function Settings() {
  const settings = useLoad(() => call("time_get_settings", {}), [], ["time.own"]);
  return (
    <>
      <Schedules />
      <section class="row wrap time-section">
        <div class="grow">
          <h2>{t("Personal schedules", "Eigene Modelle")}</h2>
          <p class="muted small">
            {t("They are set on each person's timesheet.", "Du legst sie im Stundenzettel der Person fest.")}
          </p>
        </div>
        <Button icon={UserRound} onClick={() => openDialog(<ChoosePerson />)}>
          {t("Choose person", "Person wählen")}
        </Button>
      </section>
      <Loaded from={settings}>
        {({ half_days, locked_months }) => (
          <>
            <section class="stack time-section">
              <div class="row">
                <div class="grow">
                  <h2>{t("Half days", "Halbe Tage")}</h2>
                  <p class="muted small">
                    {t(
                      "Everyone owes half their target, and vacation costs half a day.",
                      "Alle haben das halbe Soll, und Urlaub kostet einen halben Tag.",
                    )}
                  </p>
                </div>
                <Button icon={Plus} onClick={() => openDialog(<AddHalfDay />)}>
                  {t("Add", "Hinzufügen")}
                </Button>
              </div>
              <ul class="row wrap">
                {half_days.map((date) => (
                  <li key={date} class="time-chip">
                    {formatDate(date)}
                    <IconButton
                      icon={X}
                      label={t(`Remove ${formatDate(date)}`, `${formatDate(date)} entfernen`)}
                      onClick={() => changeHalfDays((dates) => dates.filter((other) => other !== date))}
                    />
                  </li>
                ))}
              </ul>
            </section>
            <section class="stack time-section">
              <div>
                <h2>{t("Locked months", "Abgeschlossene Monate")}</h2>
                <p class="muted small">
                  {t(
                    "Lock and reopen a month in the team's overview.",
                    "Einen Monat schließt und öffnest du in der Teamübersicht.",
                  )}
                </p>
              </div>
              <ul class="row wrap">
                {locked_months.map((month) => (
                  <li key={month}>
                    <a class="button" href={`${href("time", "team")}?date=${month}-01`}>
                      {monthName(month)}
                    </a>
                  </li>
                ))}
              </ul>
            </section>
          </>
        )}
      </Loaded>
    </>
  );
}

function ChoosePerson() {
  const open = (member: Member) => {
    closeDialog();
    navigate(href("time", "team", member.id));
  };
  return (
    <Dialog title={t("Choose person", "Person wählen")}>
      <MemberPicker label="Name" offers={(member) => !member.guest} onPick={open} />
    </Dialog>
  );
}

function AddHalfDay() {
  return (
    <Dialog title={t("Add a half day", "Halben Tag hinzufügen")}>
      <Form
        submit={t("Add", "Hinzufügen")}
        onCancel={closeDialog}
        onSubmit={(values) => changeHalfDays((dates) => [...dates, values.text("date")]).then(closeDialog)}
      >
        <Field name="date" type="date" required label={t("Date", "Datum")} />
      </Form>
    </Dialog>
  );
}

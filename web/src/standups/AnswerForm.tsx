import { useState } from "preact/hooks";
import { call } from "../api/client";
import { reportUnreached } from "../chat/outbox";
import { t } from "../lib/i18n";
import { recall, remember } from "../lib/storage";
import { ownKey } from "../state/session";
import { Editor } from "../ui/Editor";
import { Form } from "../ui/Form";
import type { Overview, Standup } from "./names";

interface Props {
  standup: Standup;
  date: string;
  form: NonNullable<Overview["form"]>;
  onDone: () => Promise<unknown>;
  onCancel?: () => void;
}

export function AnswerForm({ standup, date, form, onDone, onCancel }: Props) {
  // What was typed survives a reload, and a look at another page.
  const key = ownKey(`standup ${standup.id} ${date}`);
  const [typed, setTyped] = useState(() => recall<Record<string, string>>(key, {}));
  const answers = standup.questions.map((question, place) => typed[question] ?? form.answers[place] ?? "");
  const type = (question: string, text: string) => {
    setTyped({ ...typed, [question]: text });
    remember(key, { ...typed, [question]: text });
  };
  const submit = async () => {
    reportUnreached(await call("standup_submit", { standup_id: standup.id, date, answers }));
    remember(key, null);
    await onDone();
  };
  const cancel = () => {
    remember(key, null);
    onCancel?.();
  };
  const submitOnCtrlEnter = (event: KeyboardEvent) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
      (event.target as HTMLTextAreaElement).form?.requestSubmit();
  };
  return (
    <section class="card standup-form" aria-label={t("Your answer", "Deine Antwort")}>
      <Form
        submit={form.answered ? t("Save", "Speichern") : t("Submit", "Abschicken")}
        onSubmit={submit}
        onCancel={onCancel && cancel}
      >
        <div>
          <h3>{t("Your answer", "Deine Antwort")}</h3>
          {!form.answered && form.answers.some(Boolean) && (
            <p class="hint">
              {t(
                "Drafted from your tasks. Nobody sees it until you submit.",
                "Aus deinen Aufgaben entworfen. Niemand sieht es, bevor du es abschickst.",
              )}
            </p>
          )}
        </div>
        {standup.questions.map((question, place) => (
          <div key={question} class="standup-question">
            <p dir="auto" aria-hidden="true">
              {question}
            </p>
            <div class="compose-box compose-row">
              <Editor
                label={question}
                value={answers[place] ?? ""}
                onInput={(text) => type(question, text)}
                onKey={submitOnCtrlEnter}
              />
            </div>
          </div>
        ))}
      </Form>
    </section>
  );
}

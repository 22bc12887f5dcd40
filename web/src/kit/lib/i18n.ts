import { effect, signal } from "@preact/signals";

export type Language = "en" | "de";

const preferred = navigator.languages.find((tag) => /^(en|de)\b/.test(tag));

export const language = signal<Language>(preferred?.startsWith("de") ? "de" : "en");

effect(() => {
  document.documentElement.lang = language.value;
});

/** Both languages stand side by side where a text is used, so neither can be forgotten. */
export function t(en: string, de: string): string {
  return language.value === "de" ? de : en;
}

/** The browser's own variant of the language, such as de-AT or en-GB, decides how dates and numbers look. */
export function locale(): string {
  return navigator.languages.find((tag) => tag.startsWith(`${language.value}-`))?.slice(0, 5) ?? language.value;
}

export function count(amount: number, en: [string, string], de: [string, string]): string {
  const form = amount === 1 ? 0 : 1;
  return `${amount} ${t(en[form], de[form])}`;
}

export function listOf(names: string[]): string {
  // The first format takes milliseconds to make.
  return names.length > 1 ? new Intl.ListFormat(language.value).format(names) : (names[0] ?? "");
}

/** The word for one of some fixed values, if it is one of them. */
export function wordOf(words: Record<string, string>, value: unknown): string | undefined {
  return typeof value === "string" && Object.hasOwn(words, value) ? words[value] : undefined;
}

/** Without case and accents. */
export function fold(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ß", "ss");
}

/** For filtering what is already on the screen. */
export function matches(text: string, filter: string): boolean {
  return fold(text).includes(fold(filter.trim()));
}

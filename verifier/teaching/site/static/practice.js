// The list of exercises, and one exercise with its fields.

import { ask, askOfLatest, follower, waitFor } from "./engine.js";
import { fetchJson } from "./network.js";
import { button, debounced, el, errorLine, keepingThePlace, offerFile, quietButton, save, saved, savedNames, site, STORAGE, t, textField } from "./page.js";

/** A new build may have dropped or changed an exercise. The answers to it are still the student's. */
function answersLeftOver() {
  const ids = site.exercises.flatMap((exercise) => exercise.ids);
  const typed = savedNames().filter((name) => /^[0-9a-f]{10}$/.test(name) && !ids.includes(name))
    .map((id) => Object.entries(saved(id)?.answers ?? {}).filter(([, answer]) => answer)).filter((answers) => answers.length);
  return typed.length > 0 && el("details", { class: "field" }, el("summary", {}, t("Your answers to exercises that have since changed")),
    el("ul", {}, typed.map((answers) => el("li", {}, answers.map(([name, answer]) => el("div", {}, el("code", {}, `${name}: ${answer}`)))))));
}

export async function contentsScreen() {
  const entry = ({ title, parts, ids }) => {
    const isDone = ids.some((id) => saved(id)?.isDone);
    const facts = [parts === 1 ? t("One part.") : t("{0} parts.", parts), isDone ? t("✓ Done.") : ""];
    return el("li", {}, el("a", { href: `#/exercise/${ids[0]}`, html: title }), el("div", { class: "faint" }, facts.join(" ")));
  };
  const topics = Map.groupBy(site.exercises, ({ topic }) => topic);
  return [
    el("h1", {}, t("Exercises")),
    el("p", {}, t("Work an exercise by hand, and have each step checked exactly. Your answers stay in this browser.")),
    ...[...topics].flatMap(([topic, exercises]) =>
      [(topic || topics.size > 1) && el("h2", {}, topic || t("Other exercises")), el("ul", { class: "contents" }, exercises.map(entry))]),
    answersLeftOver(),
  ];
}

class Part {
  constructor(part, number, exercise, onEdit) {
    Object.assign(this, part);
    const id = `part-${number}`;
    this.preview = el("div", { class: "preview", id: `${id}-preview` }, this.shape);
    this.feedback = el("div", { class: "feedback", id: `${id}-feedback` });
    const read = follower("preview", () => ({ exercise, name: this.name, answer: this.input.value }), (reply) => this.showReading(reply));
    this.refresh = debounced(() => (this.input.value.trim() ? read() : this.showReading({})), 150);
    this.input = textField({
      id, "aria-describedby": `${id}-preview ${id}-feedback`,
      oninput: () => {
        onEdit();
        this.refresh();
      },
    });
    const label = el("label", { for: id }, el("span", { class: "number" }, `(${number})`),
      el("span", { html: this.prompt }), " ", el("span", { class: "faint" }, `[${this.worth}]`));
    this.node = el("div", { class: "part" }, label, this.input, this.preview, this.feedback);
  }

  showReading({ html, error, isStopped }) {
    const isRead = this.input.value.trim() && !isStopped;
    keepingThePlace(() => this.preview.replaceChildren(...(isRead && html ? [t("Read as: "), el("span", { html })] : [(isRead && error) || this.shape])));
  }

  showGrade({ outcome, verdict, hints, first }, lessons) {
    const truth = el("details", {}, el("summary", {}, t("Show the answer")), el("p", { html: this.answer }));
    this.feedback.className = `feedback ${outcome}${first ? " first" : ""}`;
    this.feedback.replaceChildren(
      el("p", {}, el("strong", {}, verdict), first && ` ${t("This is the first wrong step.")}`),
      ...hints.map((hint) => (Object.hasOwn(lessons, hint) ? el("p", { html: lessons[hint] }) : el("p", {}, hint))),
      ...(outcome === "correct" ? [] : [truth]),
    );
  }
}

function solutionToggle(id, holder) {
  return button(t("Worked solution"), async ({ target }) => {
    const isOpening = target.ariaExpanded !== "true";
    target.ariaExpanded = isOpening;
    holder.replaceChildren();
    if (!isOpening) return;
    const node = await waitFor(fetchJson(`exercises/${id}-${site.language}-solution.json`))
      .then((html) => el("div", { html }), () => errorLine(t("This exercise has changed. Reload the page.")));
    if (target.ariaExpanded !== "true") return;
    holder.replaceChildren(node);
    holder.scrollIntoView();
  }, { "aria-expanded": "false" });
}

export async function exerciseScreen(id) {
  const { ids } = site.exercises.find((exercise) => exercise.ids.includes(id));
  const { title, problem, instruction, exercise, lessons, tables, ...question } = await fetchJson(`exercises/${id}-${site.language}.json`);
  const lead = el("div", { class: "lead", role: "status" });
  const answers = () => Object.fromEntries(parts.map((part) => [part.name, part.input.value]));

  /** Only what has changed is written, on top of what any tab has saved. */
  function keep(change, changedAnswers = {}) {
    const before = saved(id) ?? {};
    const isKept = save(id, { ...before, ...change, answers: { ...before.answers, ...changedAnswers } });
    if (!isKept) lead.append(errorLine(t("This browser cannot keep your work. Copy or download it before you leave.")));
  }

  /** A verdict is about the text that was checked, and an answer can change the verdicts that follow from it. */
  const forgetGradesFrom = (place) => keepingThePlace(() => {
    parts.forEach(({ feedback }, own) => (own >= place || feedback.matches(".carried, .undecided")) && feedback.replaceChildren());
    lead.replaceChildren();
  });

  const parts = question.parts.map((part, place) => new Part(part, place + 1, exercise, () => {
    forgetGradesFrom(place);
    keep({ isChecked: false }, { [part.name]: parts[place].input.value });
  }));

  function showSaved() {
    const typed = saved(id)?.answers ?? {};
    parts.forEach((part, place) => {
      if ((typed[part.name] ?? "") === part.input.value) return;
      part.input.value = typed[part.name] ?? "";
      part.refresh();
      forgetGradesFrom(place);
    });
  }

  async function check() {
    const reply = await askOfLatest("grade", () => ({ exercise, answers: answers() }));
    const wrong = parts[reply.parts?.findIndex(({ first }) => first)];
    keepingThePlace(() => {
      lead.replaceChildren(reply.error ? errorLine(reply.error)
        : el("p", {}, reply.lead, " ", wrong && quietButton(t("Go to it"), () => wrong.input.focus())));
      reply.parts?.forEach((grade, place) => parts[place].showGrade(grade, lessons));
    });
    if (reply.parts) keep({ isChecked: true, ...(reply.parts.every(({ outcome }) => outcome === "correct") && { isDone: true }) });
  }

  function onsubmit(event) {
    event.preventDefault();
    lead.replaceChildren(el("p", {}, t("Checking…")));
    check().then(() => document.activeElement.matches("button[type=submit]") && lead.scrollIntoView({ block: "nearest" }));
  }

  const solution = el("section", { class: "solution" });
  const another = () => location.assign(`#/exercise/${ids[(ids.indexOf(id) + 1) % ids.length]}`);
  const fields = parts.flatMap((part, place) => [part.context && part.context !== parts[place - 1]?.context && el("h3", { html: part.context }), part.node]);
  const form = el("form", { onsubmit }, el("h2", {}, t("Your answers")), el("p", { class: "faint" }, instruction), fields,
    el("div", { class: "actions" }, el("button", { type: "submit" }, t("Check")), solutionToggle(id, solution),
      ids.length > 1 && button(t("Another like this"), another)), lead);

  // The same exercise in another tab shows the same answers. The listener of a screen that has gone removes itself.
  addEventListener("storage", function follow({ key }) {
    if (!form.isConnected) removeEventListener("storage", follow);
    else if (key === STORAGE + id) showSaved();
  });
  showSaved();
  if (saved(id)?.isChecked) check();
  else ask("grade", { exercise, answers: {} }); // so that Python is ready for the first answer
  const files = Object.entries(tables).map(([name, data]) => quietButton(t("Download {0}", name), () => offerFile(name, data)));
  return [el("h1", { html: title }), el("div", { html: problem }), files.length > 0 && el("div", { class: "actions" }, files), form, solution];
}

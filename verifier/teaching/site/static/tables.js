// The field for a table: a file or pasted text, its first rows, and what each column is.

import { follower } from "./engine.js";
import { base64Of, debounced, el, errorLine, fileButton, keepingThePlace, options, quietButton, t, takingFiles, textField } from "./page.js";

const IGNORED = " ignored"; // No role starts with a space.
const OF_A_CLASS = "p_";
const FOOTER = /,?\s*\bfooter\s*[:：]\s*"?\d+"?/;

const isOfAClass = (header) => header.toLowerCase().startsWith(OF_A_CLASS);
const sameName = (a, b) => a.trim().toLowerCase() === b.trim().toLowerCase();

/** What a column is, from a list. A column of probabilities also needs the name of its class. */
function roleChooser(header, headers, field, state, update) {
  const chosen = Object.keys(state.columns ?? {}).find((role) => state.columns[role] === header);
  const isTaken = (role) => Object.hasOwn(state.columns ?? {}, role);
  const byName = field.roles.find(([role]) => !isTaken(role) && (role === OF_A_CLASS ? isOfAClass(header) && headers.filter(isOfAClass).length > 1 : sameName(role, header)));
  const labelOf = ([role, label]) => (role === OF_A_CLASS ? t("probability of one class") : label);
  const choose = (role) => {
    const columns = Object.fromEntries(Object.entries(state.columns ?? {}).filter(([, own]) => own !== header));
    const ignore = (state.ignore ?? []).filter((own) => own !== header);
    update({ columns: role && role !== IGNORED ? { ...columns, [role]: header } : columns, ignore: role === IGNORED ? [...ignore, header] : ignore });
  };
  const value = state.ignore?.includes(header) ? IGNORED : chosen?.startsWith(OF_A_CLASS) ? OF_A_CLASS : chosen ?? "";
  const select = el("select", { "data-key": `role ${header}`, onchange: () => choose(select.value === OF_A_CLASS ? OF_A_CLASS + header : select.value) }, options([
    ["", byName ? t("{0}, by its name", labelOf(byName)) : t("Not chosen")], ...field.roles.map((role) => [role[0], labelOf(role)]), [IGNORED, t("Ignore it")],
  ], value));
  const className = value === OF_A_CLASS && el("label", { class: "pair" }, t("Its class"),
    textField({ "data-key": `class ${header}`, value: chosen.slice(OF_A_CLASS.length), onchange: ({ target }) => choose(OF_A_CLASS + target.value.trim()) }));
  return [el("label", { class: "pair" }, el("code", {}, header), select), className];
}

function filterChooser(columns, state, update) {
  const choose = (header) => ({ target }) => {
    const others = Object.entries(state.where ?? {}).filter(([own]) => own !== header);
    update({ where: Object.fromEntries(target.value ? [...others, [header, target.value]] : others) });
  };
  const lists = columns.filter(({ header, values }) => values.length > 1 || state.where?.[header]).map(({ header, values }) =>
    el("label", { class: "pair" }, el("code", {}, header), el("select", { "data-key": `where ${header}`, onchange: choose(header) },
      options([["", t("Any value")], ...[...new Set([...values, state.where?.[header]])].filter(Boolean).map((own) => [own, own])], state.where?.[header]))));
  return lists.length > 0 && el("details", { class: "filter" }, el("summary", {}, t("Use only some rows")), lists);
}

function firstRows({ rows, width, columns }) {
  const cells = (tag, of) => el("tr", {}, columns.map((column) => el(tag, { scope: tag === "th" && "col" }, of(column))));
  return [
    el("p", { class: "faint" }, t("Rows: {0}. Columns: {1}.", rows, width), width > columns.length && ` ${t("The first {0} are shown.", columns.length)}`),
    el("div", { class: "grid", tabindex: 0 }, el("table", { class: "rows" }, cells("th", ({ header }) => header),
      columns[0].first.map((_, row) => cells("td", ({ first }) => first[row])))),
  ];
}

export function table(field, value, set, named) {
  const state = { ...value };
  const chosen = el("p", { role: "status" });
  const details = el("div");
  let known = null; // the verifier's account of the table that is on the screen

  const area = el("textarea", {
    ...named, rows: 4, wrap: "off", spellcheck: "false", value: state.text ?? "", placeholder: t("Or paste a table here, with its header."),
    oninput: () => replace({ text: area.value }),
  });
  const optionsField = textField({ value: state.options ?? "", oninput: ({ target }) => change({ options: target.value }) });
  const typed = el("details", { open: Boolean(state.options) }, el("summary", {}, t("More options")),
    el("label", { class: "faint" }, t("Such as sheet: Results, header: 3, footer: 1 or dates: dmy"), optionsField));

  const isFilled = () => Boolean(state.data || state.text?.trim());
  const request = () => ({ table: { name: state.name, data: state.data, text: state.text, options: state.options }, roles: field.roles.map(([role]) => role) });
  const look = follower("table", request, (reply) => {
    known = reply;
    // A choice about a column that is gone could be neither seen nor undone.
    const isThere = (header) => reply.width > reply.columns.length || reply.columns.some((column) => column.header === header);
    const choices = () => ({
      columns: Object.fromEntries(Object.entries(state.columns ?? {}).filter(([, header]) => isThere(header))),
      where: Object.fromEntries(Object.entries(state.where ?? {}).filter(([header]) => isThere(header))), ignore: (state.ignore ?? []).filter(isThere),
    });
    const headers = [...Object.values(state.columns ?? {}), ...Object.keys(state.where ?? {}), ...state.ignore ?? []];
    if (reply.columns && !headers.every(isThere)) update(choices());
    else draw();
  });
  const lookSoon = debounced(() => isFilled() && look(), 400);

  const draw = () => keepingThePlace(() => {
    const focused = details.contains(document.activeElement) && document.activeElement.dataset.key;
    const isFilterOpen = details.querySelector(".filter")?.open || Object.keys(state.where ?? {}).length > 0;
    area.hidden = Boolean(state.data);
    typed.hidden = !isFilled() && !state.options;
    chosen.replaceChildren(...(state.data ? [el("strong", {}, state.name), " ", quietButton(t("Remove the file"), () => replace({ name: "", data: "" }))] : []));
    details.replaceChildren(...(!isFilled() ? [] : !known ? [el("p", { class: "faint" }, t("Reading the table…"))] : known.error ? [errorLine(known.error)] : [
      ...firstRows(known),
      el("fieldset", {}, el("legend", {}, t("Which column is which?")), known.columns.flatMap(({ header }) => roleChooser(header, known.columns.map((own) => own.header), field, state, update))),
      filterChooser(known.columns, state, update),
    ].filter(Boolean)));
    details.querySelector(".filter")?.toggleAttribute("open", isFilterOpen);
    [...details.querySelectorAll("[data-key]")].find((own) => own.dataset.key === focused)?.focus({ preventScroll: true });
  });

  function update(choices) {
    set(Object.assign(state, choices));
    draw();
  }

  function change(content) {
    known = null;
    update(content);
    lookSoon();
  }

  /** A footer that was left out of one table would be a real row of the next. */
  function replace(content) {
    optionsField.value = optionsField.value.replace(FOOTER, "").replace(/^[,\s]+/, "");
    change({ ...content, options: optionsField.value });
  }

  const take = ([file]) => base64Of(file).then((data) => {
    if (!data) throw new Error(t("{0} could not be read.", file.name));
    replace({ name: file.name, data });
  }).catch((error) => chosen.append(el("span", { class: "error" }, ` ✗ ${error.message}`)));

  draw();
  if (isFilled()) look();
  return el("div", takingFiles(take), el("div", { class: "actions" }, fileButton(t("Choose a file"), take)), chosen, area, details, typed);
}

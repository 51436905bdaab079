// Checking a calculation of one's own, from a form or from a case file.

import { deskFor } from "./drafts.js";
import { ask, askOfLatest } from "./engine.js";
import { formulaFields, formulasExample } from "./formulas.js";
import { asSeen, formIn, linkTo } from "./links.js";
import { fetchJson } from "./network.js";
import { base64Of, button, el, errorLine, fileButton, offerFile, options, quietButton, save, saved, site, t, textField } from "./page.js";
import { exampleOf, problemFields } from "./problems.js";

const LONGEST_LINK = 100_000;

function verdicts({ errors = [], cases = [], summary = [] }, titleOf = () => undefined) {
  const claim = ({ passes, verdict, name, facts, notes }) => el("li", { class: `feedback ${passes ? "correct" : "wrong"}` },
    el("p", {}, el("strong", {}, verdict), " ", titleOf(name) ?? el("code", {}, name)),
    el("dl", {}, facts.flatMap(([title, value]) => [el("dt", { class: "faint" }, title), el("dd", {}, el("code", {}, value))])),
    notes.map((note) => el("p", {}, note)));
  return [
    ...errors.map(errorLine),
    ...summary.map((line) => el("p", {}, el("strong", {}, line))),
    ...cases.flatMap(({ title, lines, claims }) =>
      [title && el("h2", {}, title), ...lines.map((line) => el("p", { class: "faint" }, line)), el("ul", { class: "findings" }, claims.map(claim))]),
  ].filter(Boolean);
}

function settingLabel([key, value]) {
  if (key !== "footer") return t("Read it with {0}", `${key}: ${value}`);
  return Number(value) ? t("Leave out the last rows: {0}", value) : t("Keep every row");
}

/** A button for each way to settle how a table is read. */
function settingButtons(settings, table, onChosen) {
  return settings.map(({ file, columns = {}, ignore = [], where = {}, ...typed }) => {
    const isNew = ([key]) => !table.options?.includes(key);
    const labels = [
      ...Object.entries(columns).filter(([role, header]) => table.columns?.[role] !== header).map(([role, header]) => t("Use {0} as {1}", header, role)),
      ...ignore.filter((header) => !table.ignore?.includes(header)).map((header) => t("Ignore {0}", header)),
      ...Object.entries(typed).filter(isNew).map(settingLabel),
    ];
    const text = Object.entries({ ...typed, ...(!table.where && Object.keys(where).length && { where }) }).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
    return button(labels.join("; ") || file, () => onChosen({ ...table, columns, ignore, options: text.join(", ") }));
  });
}

function precisionFields(form, onEdit) {
  const set = (change) => {
    Object.assign(form, change);
    onEdit();
  };
  return [
    el("p", {}, el("label", {}, el("input", { type: "checkbox", checked: Boolean(form.rounded), onchange: ({ target }) => set({ rounded: target.checked }) }),
      " ", t("My decimals are roundings"))),
    el("p", { "data-field": "digits" }, el("label", { class: "inline" }, t("Significant digits that count in a pasted float: "),
      textField({ inputmode: "numeric", size: 3, value: form.digits ?? "", oninput: ({ target }) => set({ digits: target.value }) }))),
  ];
}

/** One form with its results. When it is replaced, a reply that is still on its way has nowhere to show. */
function formNode(problem, form, keep, reopen) {
  const results = el("section", { class: "results", tabindex: -1, "aria-live": "polite" });
  function forgetResults() {
    results.replaceChildren();
    for (const refusal of node.querySelectorAll(".refusal")) refusal.remove();
    for (const field of node.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
  }
  function onEdit() {
    forgetResults();
    keep(form);
  }
  const fields = problem ? problemFields(problem, form, onEdit) : formulaFields(form, onEdit);
  const isTyping = (since) => document.activeElement !== since && document.activeElement.matches("input, textarea");

  function showRefusal({ error, field, settings = [] }, mayMove) {
    const holder = [...node.querySelectorAll("[data-field]")].findLast((own) => own.dataset.field.split("\n").includes(field));
    if (!holder) return results.replaceChildren(errorLine(error));
    const name = field.slice("given.".length);
    const settle = (table) => {
      keep(Object.assign(form, { inputs: { ...form.inputs, [name]: table } }));
      reopen(form).requestSubmit();
    };
    const refusal = el("div", { class: "refusal", tabindex: -1 }, errorLine(error), el("div", { class: "actions" }, settingButtons(settings, form.inputs?.[name], settle)));
    holder.append(refusal);
    holder.closest("details")?.setAttribute("open", "");
    for (const own of holder.querySelectorAll(":scope > input, :scope > select, label > input, :scope > div > input")) own.ariaInvalid = true;
    results.replaceChildren(el("p", {}, t("A field above needs a change."), " ", quietButton(t("Go to it"), () => refusal.focus())));
    if (mayMove) refusal.focus();
  }

  const run = (job, nodesOf) => async (event) => {
    event.preventDefault();
    const since = document.activeElement;
    forgetResults();
    results.append(el("p", { class: "faint" }, t("Checking…")));
    const reply = await askOfLatest(job, () => ({ form: asSeen(form) }));
    if (!node.isConnected) return;
    forgetResults();
    if (reply.error) return showRefusal(reply, !isTyping(since));
    results.append(...nodesOf(reply));
    if (!isTyping(since)) results.focus();
  };
  async function share() {
    const value = await linkTo(form).catch(() => "");
    results.replaceChildren(!value || value.length > LONGEST_LINK ? errorLine(t("This case is too large for a link. Download it instead."))
      : el("label", {}, t("This link holds the whole case, with its data:"), textField({ value, readonly: true, onfocus: ({ target }) => target.select() })));
    results.querySelector("input")?.focus();
  }
  const saveCase = (file) => {
    offerFile(file.name, file.data);
    return [el("p", {}, t("Saved as {0}.", file.name))];
  };
  const node = el("form", { onsubmit: run("check", (reply) => verdicts(reply, fields.titleOf)) }, fields.nodes, precisionFields(form, onEdit),
    el("div", { class: "actions" }, el("button", { type: "submit" }, t("Check")),
      button(t("Worked solution"), run("solve", ({ html }) => [el("div", { html })])),
      button(t("Download the case"), run("save", saveCase)), button(t("Share as a link"), share)),
    results);
  return node;
}

function caseFiles() {
  const results = el("section", { class: "file-results", "aria-live": "polite" });
  async function check(files) {
    results.replaceChildren(el("p", { class: "faint" }, t("Checking…")));
    const reply = await Promise.all(files.map(async (file) => [file.name, await base64Of(file)]))
      .then((read) => ask("check", { files: Object.fromEntries(read) }), (error) => ({ error: error.message }));
    results.replaceChildren(el("p", {}, files.map(({ name }) => name).join(", ")), ...(reply.error ? [errorLine(reply.error)] : verdicts(reply)));
  }
  return el("details", { class: "field" }, el("summary", {}, t("Check a case file instead")),
    el("p", {}, fileButton(t("Choose it together with its tables"), check, { multiple: true })), results);
}

const describe = (form) => (form.problem ? Object.values(form.inputs).map((value) => value.name || value.text || (value.length ? value : ""))
  : [...form.given, ...form.steps].map(([name, value]) => name && `${name} = ${value}`)).filter(Boolean).join("; ");

export async function ownScreen(link) {
  const problems = await fetchJson(`forms-${site.language}.json`);
  const named = (name) => problems.find((problem) => problem.name === name);
  const fresh = (name, isEmpty) => ({ ...(name ? exampleOf(named(name), isEmpty) : formulasExample(isEmpty)), rounded: true, digits: "12" });
  // The first version of the site kept one form for each problem in local storage.
  const draftOf = async (name) => structuredClone(await deskFor(`own:${name}`).load()) ?? saved(`own:${name}`) ?? fresh(name);
  const holder = el("div");
  const leaveLink = () => history.replaceState(null, "", "#/own"); // A reload would otherwise bring the link's case back.

  function open(form, { isAnothers = false } = {}) {
    const desk = deskFor(`own:${form.problem}`);
    const earlier = saved(`own:${form.problem}`);
    const remember = () => ["localStorage", "sessionStorage"].forEach((where) => save("own", form.problem, where));
    function keep(changed) {
      leaveLink();
      remember();
      if (isAnothers && !desk.key && earlier) desk.replace(earlier);
      desk[isAnothers ? "replace" : "keep"](changed);
      isAnothers = false;
    }
    function startWith(other) {
      isAnothers = true;
      keep(other);
      open(other);
      holder.querySelector("button").focus();
    }
    const node = formNode(named(form.problem), form, keep, open);
    holder.replaceChildren(
      el("div", { class: "actions" }, quietButton(t("Clear"), () => startWith(fresh(form.problem, true))),
        quietButton(t("Restore the example"), () => startWith(fresh(form.problem)))),
      node, desk.warning, desk.earlier(describe, (other) => {
        leaveLink();
        open(structuredClone(other));
        picker.focus();
      }));
    if (!isAnothers) remember();
    return node;
  }

  const last = saved("own", "sessionStorage") ?? saved("own");
  const first = link ? await formIn(link, problems) : await draftOf(named(last)?.name ?? "");
  const listed = (isWanted) => options(problems.filter(({ isOfPredictions }) => isOfPredictions === isWanted).map(({ name, title }) => [name, title]), first.problem);
  const picker = el("select", {
    id: "problem",
    onchange: async () => {
      leaveLink();
      holder.replaceChildren();
      const form = await draftOf(picker.value);
      if (form.problem === picker.value) open(form);
    },
  }, options([["", t("My own formulas")]], first.problem),
  el("optgroup", { label: t("A file of predictions") }, listed(true)), el("optgroup", { label: t("Other problems") }, listed(false)));
  open(first, { isAnothers: Boolean(link) });
  return [
    el("h1", {}, t("Check my own")),
    el("p", {}, t("Check your own formulas, the scores of a file of predictions, or a standard problem. Put your numbers in place of the example's. Nothing leaves this browser.")),
    el("div", { class: "field" }, el("label", { for: "problem" }, t("What to check")), picker),
    holder,
    caseFiles(),
  ];
}

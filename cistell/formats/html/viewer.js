// One set of listeners serves every view of a page, also those that a notebook adds later.
(() => {
  if (window.cistellViews) return;
  const views = (window.cistellViews = new WeakMap());

  const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

  class View {
    constructor(root) {
      this.root = root;
      this.facts = root.querySelector(".cs-facts");
      this.invitation = [...this.facts.childNodes];
      this.lit = new Map(); // class → the elements that have it
      this.chosen = this.current = this.pointed = null;
      this.order = []; // the first piece of each mention
      this.chains = new Map(); // entity → its mentions → their pieces
      for (const span of root.querySelectorAll(".cs-text span")) {
        const { e, m } = span.dataset;
        if (!this.chains.has(e)) this.chains.set(e, []);
        if ((this.chains.get(e)[m] ??= []).push(span) === 1) this.order.push(span);
      }
      const buttons = root.querySelectorAll("li button:not([data-m])");
      this.buttons = new Map([...buttons].map((button) => [button.dataset.e, button]));
    }

    pieces(entity, mention) {
      return this.chains.get(entity)?.[mention] ?? [];
    }

    light(name, elements) {
      for (const each of this.lit.get(name) ?? []) each.classList.remove(name);
      for (const each of elements) each.classList.add(name);
      this.lit.set(name, elements);
    }

    members(entity) {
      return entity ? [...this.chains.get(entity).flat(), this.buttons.get(entity)] : [];
    }

    point(target) {
      const entity = target?.dataset.e;
      if (entity !== this.pointed?.dataset.e) this.light("cs-pointed", this.members(entity));
      this.pointed = target;
      this.describe(target ?? this.current);
    }

    choose(entity) {
      if (entity === this.chosen) return;
      this.buttons.get(this.chosen)?.removeAttribute("aria-current");
      this.buttons.get(entity)?.setAttribute("aria-current", "true");
      this.chosen = entity;
      const members = this.members(entity);
      this.light("cs-chosen", members);
      // In a report, what the other side made of the same mentions.
      const twins = members.filter((each) => each.dataset.twin);
      this.light("cs-twin", twins.flatMap((each) => this.pieces(...each.dataset.twin.split(" "))));
      this.root.querySelector("nav").hidden = !entity;
    }

    visit(span, { focus = false, scroll = true } = {}) {
      const pieces = span ? this.pieces(span.dataset.e, span.dataset.m) : [];
      this.current = pieces[0] ?? null;
      this.light("cs-current", pieces);
      this.describe(this.current);
      if (focus) {
        span.tabIndex = -1;
        span.focus({ preventScroll: true });
      }
      if (span && scroll) this.reveal(span);
    }

    // Only the text scrolls, never the page. Blocks get their true height as they come into sight, so look again.
    reveal(span, looks = 4) {
      const pane = span.closest(".cs-text");
      const [inner, outer] = [span.getBoundingClientRect(), pane.getBoundingClientRect()];
      const [top, bottom] = [Math.max(outer.top, 0), Math.min(outer.bottom, innerHeight)];
      if (inner.top < top + 40 || inner.top > bottom - 50) pane.scrollTop += inner.top - top - (bottom - top) / 3;
      if (looks) requestAnimationFrame(() => span === this.current && this.reveal(span, looks - 1));
    }

    describe(target) {
      if (target === this.described) return;
      this.described = target;
      if (!target) return this.facts.replaceChildren(...this.invitation);
      const { e, m } = target.dataset;
      const button = this.buttons.get(e);
      const title = Object.assign(element("h3", ""), { className: button.parentNode.className });
      title.append(...[...button.querySelectorAll("b, bdi")].map((each) => each.cloneNode(true)));
      const size = this.chains.get(e).length;
      const place = m ? `Mention ${+m + 1} of ${size}` : `${size} mention${size > 1 ? "s" : ""}`;
      const line = [place, this.pieces(e, m)[0]?.title].filter(Boolean).join(": ");
      const basket = Object.assign(button.nextElementSibling.cloneNode(true), { hidden: false });
      this.facts.replaceChildren(title, element("p", line), basket);
    }

    follow(target, options) {
      const { e, m = 0 } = target.dataset;
      this.choose(e);
      this.visit(target.matches("span") ? target : this.pieces(e, m)[0], options);
    }

    alongChain(step, focus) {
      const entity = this.chosen ?? this.current?.dataset.e;
      if (!entity) return;
      const chain = this.chains.get(entity);
      const from = this.current?.dataset.e === entity ? +this.current.dataset.m : step > 0 ? -1 : 0;
      this.follow(chain.at((from + step) % chain.length)[0], { focus });
    }

    alongText(step) {
      const next = this.order[this.current ? this.order.indexOf(this.current) + step : 0];
      if (next) this.visit(next, { focus: true });
    }

    clear() {
      this.choose(null);
      this.point(null);
      this.visit(null);
    }

    filter(query) {
      const wanted = query.trim().toLowerCase();
      for (const list of this.root.querySelectorAll("ol")) {
        for (const line of list.children) line.hidden = !line.textContent.toLowerCase().includes(wanted);
        enter(list, list.querySelector("li:not([hidden]) button"));
      }
    }
  }

  // The one button of a list that the Tab key reaches.
  function enter(list, button) {
    for (const each of list.querySelectorAll('[tabindex="0"]')) each.tabIndex = -1;
    if (button) button.tabIndex = 0;
  }

  function alongList(line, direction) {
    do line = line[direction];
    while (line?.hidden);
    if (!line) return;
    enter(line.parentNode, line.firstChild);
    line.firstChild.focus();
  }

  function on(type, handle) {
    document.addEventListener(type, (event) => {
      const root = event.target.closest?.(".cistell");
      if (!root || (document.readyState === "loading" && !root.nextSibling)) return; // not all there yet
      if (!views.has(root)) views.set(root, new View(root));
      handle(views.get(root), event.target, event);
    }, true); // while capturing, since a notebook takes keys for itself
  }

  // Not mouseover, which also fires when the keys scroll the text under a resting pointer.
  on("mousemove", (view, target) => view.point(target.closest("[data-e]")));
  on("mouseout", (view, target, event) => view.root.contains(event.relatedTarget) || view.point(null));
  on("input", (view, target) => view.filter(target.value));

  on("click", (view, target) => {
    const [chain, step] = [target.closest("[data-e]"), target.dataset.step];
    const inText = target.closest(".cs-text") !== null;
    if (step) view.alongChain(+step, false);
    else if (inText && !getSelection().isCollapsed) return; // the reader is selecting words
    else if (chain) view.follow(chain, { focus: inText, scroll: !inText });
    else if (inText) view.clear();
  });

  on("keydown", (view, target, event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input")) return;
    const line = target.closest("li");
    const inText = target.closest(".cs-text") !== null;
    const action = {
      Escape: (view.chosen || view.current) && (() => view.clear()),
      n: () => view.alongChain(1, inText),
      p: () => view.alongChain(-1, inText),
      ArrowRight: inText && (() => view.alongText(1)),
      ArrowLeft: inText && (() => view.alongText(-1)),
      Enter: inText && view.current && (() => view.follow(view.current)),
      ArrowDown: line && (() => alongList(line, "nextElementSibling")),
      ArrowUp: line && (() => alongList(line, "previousElementSibling")),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  });
})();

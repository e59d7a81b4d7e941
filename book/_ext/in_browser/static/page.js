// Run, Edit and Reset under the chapters' cells. Python and the editor load when first asked for.
(() => {
  const script = document.currentScript;
  const beside = (name) => new URL(name, script.src).href;

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }
  const button = (text, onclick) => element("button", { type: "button", onclick }, text);

  // What the reader typed, kept under the printed code. A browser may refuse to store anything.
  const edits = {
    key: (original) => `freqface:${location.pathname}:${original}`,
    get(original) {
      try { return localStorage.getItem(this.key(original)) ?? original; } catch { return original; }
    },
    set(original, source) {
      try {
        if (source === original) localStorage.removeItem(this.key(original));
        else localStorage.setItem(this.key(original), source);
      } catch { /* the edit lasts until the page is closed */ }
    },
  };

  // One request at a time. `ask` resolves to nothing when it is done, or to why it was cut short.
  const python = {
    worker: null,
    loaded: false,
    finish: null,
    count: 0,
    ask(request, onEvent) {
      const id = ++this.count;
      if (this.loaded) this.stop("Stopped, to run something else.");
      else this.finish?.(""); // the download goes on, for the new request
      this.worker ??= new Worker(beside("worker.mjs"), { type: "module" });
      this.worker.onerror = () => this.stop("Python could not be loaded. Check the connection, and try again.");
      this.worker.onmessage = ({ data }) => {
        if (data.kind !== "progress") this.loaded = true;
        if (data.kind !== "progress" && data.id !== id) return;
        if (data.kind === "done") this.finish();
        else if (data.kind === "crash") this.stop(`Python failed (${data.text}). Try again.`);
        else onEvent(data);
      };
      this.worker.postMessage({ id, request });
      return new Promise((resolve) => {
        this.finish = (reason) => { this.finish = null; resolve(reason); };
      });
    },
    // A static host cannot give a page the shared memory that an interrupt needs, so end the worker.
    stop(reason = "Stopped.") {
      if (!this.finish) return;
      this.worker.onmessage = null;
      this.worker.terminate();
      this.worker = null;
      this.loaded = false;
      this.finish(reason);
    },
  };

  function picture({ label, width, height, rgba }) {
    const canvas = element("canvas", { width, height, role: "img", ariaLabel: label });
    const bytes = atob(rgba), image = new ImageData(width, height), { data } = image;
    for (let i = 0; i < bytes.length; i++) data[i] = bytes.charCodeAt(i);
    canvas.getContext("2d").putImageData(image, 0, 0);
    return element("div", { className: "ff-drawn" }, canvas, element("span", {}, label));
  }

  // Add one of Python's outputs to `place`. Text is only ever set as text.
  function show(place, { kind, text, pictures }) {
    if (kind === "pictures") {
      const row = element("div", { className: "ff-drawings" }, ...pictures.map(picture));
      place.append(row, element("p", { className: "ff-note" }, text));
    } else if (kind === "print" && place.lastChild?.className === "ff-print") {
      place.lastChild.append(text);
    } else {
      place.append(element(kind === "print" || kind === "error" ? "pre" : "p", { className: `ff-${kind}` }, text));
    }
  }

  function tell(status, text = "", share) {
    status.replaceChildren(...(share ? [element("progress", { value: share, ariaLabel: "Loading" })] : []), text);
  }

  class Cell {
    constructor(node, number) {
      this.node = node;
      this.number = number;
      this.isSettings = node.matches(".ff-settings");
      this.isNeeded = node.matches(".ff-settings, .ff-run"); // by the cells below it
      this.input = node.querySelector(".cell_input");
      this.ranWith = null;
      this.original = this.input.querySelector("pre").textContent.trimEnd();
      this.source = edits.get(this.original);
      this.runText = this.isSettings ? "Run all" : node.matches(".ff-exercise") ? "Run and check" : "Run";
      this.runButton = button(this.runText, () => (running === this ? python.stop() : this.run()));
      this.runButton.className = "ff-go";
      this.status = element("span", { role: "status" });
      this.output = element("div", { className: "ff-output tex2jax_ignore mathjax_ignore", ariaLive: "polite" });
      const edit = button("Edit", async () => (await this.open())?.focus());
      const reset = button("Reset", () => this.reset());
      this.input.after(element("div", { className: "ff-bar" }, this.runButton, edit, reset, this.status), this.output);
    }

    // Swap the printed code for an editor.
    open() {
      return (this.editor ??= import(beside("editor.js")).then(
        ({ makeEditor }) => {
          const editor = makeEditor({
            source: this.source,
            label: `Python code, cell ${this.number}. Shift+Enter runs it.`,
            onChange: (source) => this.change(source),
            onRun: () => this.run(),
          });
          this.input.replaceChildren(editor.element);
          return editor;
        },
        () => tell(this.status, "The editor could not be loaded. Check the connection, and reload the page."),
      ));
    }

    change(source) {
      this.source = source;
      edits.set(this.original, source);
      markStale();
    }

    async reset() {
      if (running === this) python.stop();
      if (this.source !== this.original) (await this.editor)?.replace(this.original);
      this.showPrinted();
      this.change(this.original);
      tell(this.status, this.editor ? "Reset. Undo in the editor brings your code back." : "");
    }

    showPrinted() {
      this.output.replaceChildren();
      this.ranWith = null; // the code that the live output came from
    }

    // This cell, after those that it needs.
    get chain() {
      return [...cells.slice(0, this.number - 1).filter((cell) => cell.isNeeded), this];
    }

    async run() {
      const chain = this.isSettings ? cells.filter((cell) => cell.isNeeded) : this.chain;
      const sources = chain.map((cell) => cell.source);
      let current, failed;
      const settings = chain.findIndex((cell) => cell.isSettings);
      const request = { method: "run", sources, again: chain.indexOf(this), settings, limits: script.dataset.limits };
      const answer = python.ask(request, (event) => {
        if (event.kind === "progress") return tell(this.status, event.text, event.share);
        if (event.kind === "error") failed = current;
        if (event.kind !== "cell") return show(current.output, event);
        current = chain[event.index];
        current.ranWith = sources.slice(0, event.index + 1).join("\0");
        current.output.replaceChildren();
        tell(current.status);
        tell(this.status, current === this ? "Running…" : "Running the cells that go with this one…");
        markStale();
      });
      await null; // a run that this one has stopped tidies up first
      running = this;
      this.runButton.textContent = "Stop";
      tell(this.status, "Starting…");
      const cutShort = await answer;
      running = null;
      this.runButton.textContent = this.runText;
      tell(this.status, cutShort ?? (failed ? "Failed." : "Done."));
      if (failed && failed !== this) {
        const goThere = button("Go to it", () => (failed.runButton.focus(), failed.output.scrollIntoView({ block: "center" })));
        this.status.replaceChildren("Another cell has an error. ", goThere);
      }
    }
  }

  // Dim every output that came from other code than the page now shows.
  function markStale() {
    const joined = (chain, key) => chain.map((cell) => cell[key]).join("\0");
    for (const cell of cells) {
      const now = joined(cell.chain, "source"), printed = joined(cell.chain, "original");
      if (now === printed && cell.ranWith !== now) cell.showPrinted();
      cell.node.classList.toggle("ff-ran", cell.ranWith !== null);
      cell.node.classList.toggle("ff-stale", now !== (cell.ranWith ?? printed));
    }
  }

  const nodes = [...document.querySelectorAll(".ff-cell")];
  const playground = document.getElementById("live-playground")?.closest("section");
  const note = (text) => element("p", { className: "ff-note ff-how" }, text);
  let running = null;
  let cells = [];

  if (location.protocol === "file:" || script.dataset.runtime !== "yes") {
    const line = note("To run Python on this page, build the book with Node.js 26 while online, and open it with “make serve”.");
    nodes.length ? nodes[0].before(line) : playground.append(line);
    return;
  }

  cells = nodes.map((node, i) => new Cell(node, i + 1));
  for (const cell of cells) if (cell.source !== cell.original) cell.open();
  markStale();
  nodes[0]?.before(note(
    "Cells with a Run button run in your browser, and your edits stay there. In the editor, Shift+Enter runs " +
    "and Ctrl+] (⌘] on a Mac) indents. The figures and the text keep the printed settings.",
  ));

  if (playground) {
    const open = button("Open the live Playground", async () => {
      try {
        const { openPlayground } = await import(beside("playground.mjs"));
        await openPlayground(bar, { python, edits, show, tell });
      } catch {
        tell(status, "The Playground could not be loaded. Check the connection, and reload the page.");
      }
    });
    open.className = "ff-go";
    const status = element("span", { role: "status" });
    const bar = element("div", { className: "ff-bar" }, open, status);
    playground.append(bar);
  }
})();

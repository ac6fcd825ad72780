// An editor over a textarea. The textarea stays in its form and always holds the code.
// The colours are in courseapp/static/code.css.

import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState, countColumn } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter, tagHighlighter, tags } from "@lezer/highlight";

const INDENT = 4;
const DEEPEST_HANG = 14; // Half the width of a phone.

// classHighlighter gives a function the same class as any other name.
const functionHighlighter = tagHighlighter([
  { tag: tags.function(tags.definition(tags.variableName)), class: "tok-function" },
]);

function type(view, text) {
  view.dispatch(view.state.replaceSelection(text), { scrollIntoView: true, userEvent: "input.type" });
}

// Tab moves to the next stop, as in a notebook. With a selection it indents the lines.
function indent(view) {
  const { state } = view;
  const { empty, head } = state.selection.main;
  if (!empty) return indentMore(view);
  const line = state.doc.lineAt(head);
  const spaces = INDENT - (countColumn(line.text, INDENT, head - line.from) % INDENT);
  type(view, " ".repeat(spaces));
  return true;
}

function shortcut(key, action) {
  const run = () => {
    action?.();
    return true;
  };
  return { key, run };
}

// Escape simplifies a selection by default, and a key that is handled no longer frees Tab.
function freeTab(view) {
  view.setTabFocusMode(2000);
  return false;
}

// Left to itself, Chromium carries the colour of replaced text over in an inline style, which the CSP refuses.
function typeOverSelection(event, view) {
  if (event.inputType !== "insertText" || !event.data || view.state.selection.main.empty) return false;
  type(view, event.data);
  return true;
}

function keepInStep(textarea) {
  return EditorView.updateListener.of((update) => {
    if (!update.docChanged) return;
    textarea.value = update.state.doc.toString();
    textarea.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

function accessibility(textarea) {
  const attributes = { "aria-label": textarea.getAttribute("aria-label") ?? "Python code", tabindex: "0" };
  const description = textarea.getAttribute("aria-describedby");
  if (description) attributes["aria-describedby"] = description;
  return EditorView.contentAttributes.of(attributes);
}

// In Python indentation has meaning, so the rest of a wrapped line hangs further in than its start.
const hangingIndent = EditorView.decorations.of((view) => {
  const lines = [];
  for (let at = view.viewport.from; at <= view.viewport.to; ) {
    const line = view.state.doc.lineAt(at);
    const hang = Math.min(line.text.search(/[^ ]|$/) + 2, DEEPEST_HANG);
    lines.push(Decoration.line({ attributes: { style: `--hang: ${hang}ch` } }).range(line.from));
    at = line.to + 1;
  }
  return Decoration.set(lines);
});

// The bare language: python() would add its completions.
export const python = [pythonLanguage, indentUnit.of(" ".repeat(INDENT)), hangingIndent];

export function attach(textarea, { nonce = "", onRun, onSubmit } = {}, language = python) {
  const view = new EditorView({
    doc: textarea.value,
    extensions: [
      EditorView.cspNonce.of(nonce),
      EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      accessibility(textarea),
      keepInStep(textarea),
      lineNumbers(),
      EditorView.lineWrapping,
      highlightSpecialChars(),
      history(),
      EditorState.readOnly.of(textarea.readOnly),
      language,
      syntaxHighlighting(classHighlighter),
      syntaxHighlighting(functionHighlighter),
      bracketMatching(),
      indentOnInput(),
      keymap.of([
        shortcut("Mod-Enter", onRun),
        shortcut("Ctrl-Enter", onRun),
        shortcut("Mod-Shift-Enter", onSubmit),
        shortcut("Ctrl-Shift-Enter", onSubmit),
        { key: "Tab", run: indent, shift: indentLess },
        { key: "Escape", run: freeTab },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
    ],
  });
  textarea.after(view.dom);
  textarea.hidden = true;
  return {
    view,
    setValue: (text) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } }),
    focus: () => view.focus(),
  };
}

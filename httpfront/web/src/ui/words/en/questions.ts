export default {
  question: {
    answers: { Yes: "Yes", No: "No" },
    submit: "Submit",
    moreOptions: (count: number) => (count === 1 ? "1 more option" : `${count} more options`),
    answer: "Answer",
    waiting: "A question for you",
    scroll: "Scroll to read the rest",
    others: (count: number) => `${count} more waiting`,
    inTerminal: "Pi is waiting in the terminal",
    whichTerminal: (folder: string) => `Go to the terminal that runs Pi in ${folder}.`,
  },
  screen: {
    label: "An extension's screen",
    hint: "Keys go to the extension. Ctrl+I goes back to the composer.",
    type: "Type here",
    keys: {
      escape: "Esc",
      tab: "Tab",
      left: "Left",
      up: "Up",
      down: "Down",
      right: "Right",
      space: "Space",
      backspace: "Backspace",
      enter: "Enter",
    },
  },
};

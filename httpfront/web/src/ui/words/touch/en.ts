import type { TouchWords } from "../../touch-words";

export default {
  chat: { uncommitted: "The git branch. Tap for what is uncommitted." },
  composer: {
    busy: "Steer Pi, or follow up",
    stuck: { terminal: "Pi is not answering. Look at its terminal: it may be blocked or suspended." },
  },
  files: { severalFiles: (path) => `Several files are named ${path}. Choose one with the panel's search button.` },
  guide: {
    changes: "A turn that changes files ends with a line such as “2 files, +9 −1”. Tap it to review and undo.",
    preview: "To point at your running app, tap the search button and type its address, such as localhost:5173.",
    cells: "In a notebook, select a cell and tap the run button. Pi can run cells too.",
    keys: "Hold a button to see what it does.",
  },
  notebook: { emptyMarkdown: "Empty Markdown cell. Select it and tap the pencil to write." },
  preview: {
    pickHint: "Tap an element to select it, and tap it again for the element around it.",
    driven: "The agent is using the app. Tap in it to take over.",
  },
  screen: { hint: "The buttons below, and what you type, go to the extension." },
  selection: {
    viewedFileOn: "Pi is told this file's path, but not its contents. Tap to turn that off.",
    viewedFileOff: "Pi is not told which file you are viewing. Tap to turn that on.",
  },
  changes: { keys: "" },
  sidebar: { nextHint: "" },
} satisfies TouchWords;

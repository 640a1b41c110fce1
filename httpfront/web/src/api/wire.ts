// Code generated from the Go types. DO NOT EDIT: change those or scripts/wiretypes, and run scripts/generate.

/** Edit is one call by which the agent edited documents through a page. */
export interface AgentEdit {
  editID: string;
  /** Files are in the order in which they were last written. */
  files: string[];
  /** UndoID is set while the edit is undone. Reversing that undo brings it back. */
  undoID?: string;
}

/** Alert says that a session has asked, failed or finished while nobody was looking at it. */
export interface Alert {
  sessionID: string;
  reason: AttentionReason;
  /** Words has the notification in each language of the page. */
  words: {
    [k: string]: AlertWords;
  };
}

/** AlertWords are the two lines of a notification. */
export interface AlertWords {
  title: string;
  body: string;
}

/** Dialog is a page's alert, confirm, prompt or beforeunload. */
export interface AppDialog {
  kind: string;
  message: string;
  /** Text is what a prompt's field starts with. */
  text?: string;
}

/** Answer closes a dialog. */
export interface AppDialogAnswer {
  accept: boolean;
  text?: string;
}

/** File is an attached file. */
export interface AttachedFile {
  /** Path is absolute. */
  path: string;
  size: number;
}

export type AttentionReason = "asking" | "error" | "unread" | "running";

/** Background is a subagent that no call waits for, or a package that says it is at work. */
export interface Background {
  id: string;
  label: string;
  state: SubagentState;
  /** SessionID is set if it has a transcript. */
  sessionID?: string;
}

/** Preview is what bringing a task back would do. */
export interface BringBackPreview {
  files: ChangedFile[];
  conflicts: MergeConflict[];
  /** Digest changes with any of that. */
  digest: string;
  /** Left has the ignored files and the new repositories that stay in the task, from the top of its worktree. */
  left: string[];
}

/** BrowserMarks is the read marks that a browser has stored, which it hands over once. */
export interface BrowserMarks {
  /** Since is when the browser first opened the page. */
  since?: number;
  /** Times has each session's time of update when it was last on screen. */
  times?: {
    [k: string]: number;
  };
  /** Failures has the sessions that had failed since. */
  failures?: string[];
}

export interface BusyStatus {
  type: "busy";
}

/** CatalogUpdated says that a login, a package or a project's trust has changed, and with it what Pi offers. */
export type CatalogUpdated = Record<string, never>;

/** Run is one execution of a cell, as a page reads it. */
export interface CellRun {
  /** RunID is chosen by the page. Asking again with the same one runs nothing more. */
  runId: string;
  /** CellID tells the cells of a notebook apart. A run replaces the earlier runs of its cell. */
  cellId: string;
  source: string;
  /** Anchor is what a page needs to find the cell again. It is passed on as it is. */
  anchor?: unknown;
  /** MayFail lets the cells after it run even if it fails. */
  mayFail?: boolean;
  /** Author is set if the agent asked for the run. The save of its outputs names it. */
  author?: string;
  status: RunStatus;
  /** the execution count, once the kernel has given it */
  count?: number;
  /** Outputs are in nbformat's form, but a long stream is several. They follow the first Kept, which the reader has. */
  kept: number;
  outputs: JsonObject[];
  /** NextInput is set until it has been saved with the outputs. */
  nextInput?: NextInput;
  /** Saved means that the notebook's file has these outputs. */
  saved?: boolean;
  /** FileIsNewer means that the file was written after the run ended, so its cell may have run elsewhere since. */
  fileIsNewer?: boolean;
}

/** Cell is a cell's code, as it was when its run was asked for. */
export interface CellToRun {
  /** RunID is chosen by the page. Asking again with the same one runs nothing more. */
  runId: string;
  /** CellID tells the cells of a notebook apart. A run replaces the earlier runs of its cell. */
  cellId: string;
  source: string;
  /** Anchor is what a page needs to find the cell again. It is passed on as it is. */
  anchor?: unknown;
  /** MayFail lets the cells after it run even if it fails. */
  mayFail?: boolean;
  /** Author is set if the agent asked for the run. The save of its outputs names it. */
  author?: string;
}

/** Count is the size of a difference. A binary file has no lines. */
export interface ChangeSize {
  files: number;
  additions: number;
  deletions: number;
}

export type ChangeStatus = "added" | "deleted" | "modified" | "renamed";

/** File is a file's change, and how far it can be undone now. */
export interface ChangedFile {
  /** File is the path from the session's folder. */
  file: string;
  /** Patch is a unified diff. It has no hunks if the file is binary, or if its content is not stored. */
  patch: string;
  additions: number;
  deletions: number;
  status: ChangeStatus;
  /** its path before it was renamed */
  from?: string;
  before?: FileSide;
  after?: FileSide;
  binary?: boolean;
  /** Deferred says that a lean review has left out its patch. */
  deferred?: boolean;
  /** SharedWith has the sessions that may have made this change instead. */
  sharedWith?: string[];
  /** UndoneHunks counts from 0. */
  undoneHunks?: number[];
  /** UndoneParts has the ids of its [Parts] that are undone. */
  undoneParts?: string[];
  undone?: boolean;
  /** Blocked says why an undo of all the changes would skip the file. The other two are as in [Skipped]. */
  blocked?: string;
  blockedCode?: string;
  blockedDetail?: string;
}

/** Folder is a folder that was made empty, removed empty, or given another mode. */
export interface ChangedFolder {
  path: string;
  status: ChangeStatus;
  undone?: boolean;
}

/** ChangesRecorded says that the session has a new checkpoint, edit, undo or commit. */
export interface ChangesRecorded {
  sessionID: string;
}

/** Scope is one turn, that turn with later ones, or with no MessageID the whole session. */
export interface ChangesScope {
  messageID?: string;
  /** Onward takes in all later turns, and Through those up to a message. */
  onward?: boolean;
  through?: string;
}

/** CheckRequest asks a page what became of the notes that only a surface understands. */
export interface CheckRequest {
  messageID?: string;
  /** Onward takes in all later turns, and Through those up to a message. */
  onward?: boolean;
  through?: string;
  /** IsLatest says that no later turn has run, so that what the page can see now is what the turn left. */
  isLatest: boolean;
  notes: NoteToCheck[];
}

/** Checkout is a move of HEAD by which git itself changed files. */
export interface Checkout {
  /** Repository is its folder in the project, and is empty for the project's own. */
  repository?: string;
  /** From and To are branches, or else commits. */
  from: string;
  to: string;
  files: number;
}

/** Completion is what can stand between two places in the code, which count code points. */
export interface CodeCompletion {
  matches: string[];
  cursor_start: number;
  cursor_end: number;
}

/** Command is a slash command, in the SDK's form. */
export interface Command {
  name: string;
  description: string;
  source: string;
  template: string;
  hints: string[];
}

/** CommitPreview is exactly what a commit would have. */
export interface CommitPreview {
  inRepository: boolean;
  /** GitFails says that there is a repository which git cannot read, as when git is missing. The refusal of a commit or a task says why. */
  gitFails?: boolean;
  /** Branch is absent if HEAD is detached, and Commit if there is none yet. */
  branch?: string;
  commit?: string;
  /** Failure says why none of the changes are known. */
  failure?: string;
  failureCode?: string;
  /** Uncovered says why only the files that a tool named are known, and not what commands changed. */
  uncovered?: string;
  uncoveredCode?: string;
  /** GitFailure says why git could not be asked, so that its checkouts count as the agent's changes. */
  gitFailure?: string;
  gitFailureCode?: string;
  /** Background says that some of its changes were made while only background work was running, so they may be the user's. */
  background?: boolean;
  files: ChangedFile[];
  skipped: Skipped[];
  /** NewBranch is the one that the commit makes unless it names another, as the first commit in a task does. */
  newBranch?: string;
  /** Digest changes with any of that. */
  digest: string;
}

/** CommitRequest commits the session's changes that are not yet committed. */
export interface CommitRequest {
  message: string;
  /** Files leaves out all others. A renamed file answers to both of its names. */
  files?: string[];
  /** Whole has those to commit as they are on disk, with anybody's edits. */
  whole?: string[];
  /** Branch, if set, is made for the commit and checked out. */
  branch?: string;
  /** Expect is a [CommitPreview.Digest]. With it, nothing is committed that the preview did not show. */
  expect?: string;
}

/** Committed is what a commit did. */
export interface Committed {
  commit: string;
  /** Branch is absent if HEAD is detached. */
  branch?: string;
  files: string[];
  skipped: Skipped[];
  /** IndexFailure says why git's index still has the files as they were before the commit. */
  indexFailure?: string;
}

export interface CompactionPart {
  id: string;
  sessionID: string;
  messageID: string;
  type: "compaction";
  deferred?: boolean;
  /** compaction */
  auto: boolean;
}

/** Connected is the first event on each connection. Resumed says whether the stream continues from the client's last event. */
export interface Connected {
  timestamp: number;
  resumed: boolean;
}

/** ContextUsage has no Tokens or Percent between a compaction and the next reply. */
export interface ContextUsage {
  tokens: number | null;
  contextWindow: number;
  percent: number | null;
}

/** Declared is what a notebook's metadata says of its kernel. Either field may be empty. */
export interface DeclaredKernel {
  language?: string;
  kernelName?: string;
}

export type Delivery = "steer" | "followUp";

/** Server is a port that can be reached on loopback. */
export interface DevServer {
  url: string;
  /** Program is the name of the program that listens, if the user may see it. */
  program?: string;
}

/** Devices are the phones, and what is needed to add one. */
export interface Devices {
  phones: Phone[];
  /** OpenCodeID names the code that a phone can use now, if there is one. */
  openCodeId?: string;
  /** Port is the one that a proxy must lead to. Origins are those that are allowed already. */
  port: number;
  origins: string[];
  /** IsHost is false for a sidecar that stands alone, whose phones last only as long as its token. */
  isHost: boolean;
}

/** DevicesUpdated says that the phones should be read again, or that a code for adding one has ended. */
export interface DevicesUpdated {
  /** Phones is how many are listed. */
  phones: number;
}

/** Dialog is the kind and title of an open dialog, as Pi reports them. See also [Question]. */
export interface Dialog {
  kind: string;
  title: string;
}

/** Draft is the content of a session's composer. */
export interface Draft {
  text: string;
  images: DraftImage[];
  notes?: Note[];
  /** Revision is zero for an empty draft. Otherwise each edit gives it a value that it has not had before. */
  revision: number;
}

/** DraftBody replaces the draft that has this revision. */
export interface DraftBody {
  text: string;
  revision: number;
  /** Images stay as they are if this is absent. */
  images?: DraftBodyImage[];
  /** Notes stay as they are if this is absent. */
  notes?: (Note | Pick<Note, "id"> | Pick<Note, "id" | "comment" | "revision" | "changed">)[];
}

/**
 * DraftBodyImage is a new image if it has a URL, and otherwise the draft's image with that id.
 * Copies share their id, and the file name tells them apart.
 */
export interface DraftBodyImage {
  id?: string;
  mime?: string;
  filename?: string;
  url?: string;
}

/** Image is an attachment. */
export interface DraftImage {
  id: string;
  mime: string;
  filename?: string;
  /** of the URL */
  size: number;
  /** URL is a data: URL. A record that has been read lacks it, until [Store.LoadImages]. */
  url?: string;
}

/** DraftUpdated says that the session's draft has a new revision. */
export interface DraftUpdated {
  sessionID: string;
  revision: number;
}

export type DropReason = "page-timeout" | "page-error" | "sidecar-timeout" | "sidecar-error";

/** EarlierNote is one that has been sent. */
export interface EarlierNote {
  id: string;
  comment: string;
}

/** State is the file's content, and how the running sidecar differs from it. */
export interface EaselSettings {
  path: string;
  /** Values are the defaults if there is a Problem, which is why the file cannot be read. */
  values: SettingValues;
  problem?: string;
  /** IsHost is false for a sidecar that stands alone, to which no change applies. */
  isHost: boolean;
  /** Port is the one on which the sidecar listens. */
  port: number;
  /** NeedRestart names the settings whose value in the file is not yet in effect. */
  needRestart: string[];
  /** Flags has, for each setting that a flag overrides, that flag. FlagOrigins are allowed besides the file's. */
  flags: {
    [k: string]: string;
  };
  flagOrigins: string[];
}

/** EditorTextSet offers the text that another extension has put in Pi's editor. Its ID is unique to the event. */
export interface EditorTextSet {
  sessionID: string;
  id: string;
  text: string;
}

/** Image is an element's picture. */
export interface ElementImage {
  elementId: string;
  mime: string;
  data: string;
}

/** ErrorData is the body of an [Error]. */
export interface ErrorData {
  message: string;
  isRetryable: boolean;
  /** Cause is set for a provider's error of a known kind. */
  cause?: "quota" | "login" | "rate-limit" | "context" | "image" | "connection";
}

/** The properties of each event. */
export interface EventProperties {
  "easel.aborted": PromptAborted;
  "easel.alert": Alert;
  "easel.attention": SessionAttention;
  "easel.catalog": CatalogUpdated;
  "easel.changes": ChangesRecorded;
  "easel.devices": DevicesUpdated;
  "easel.draft": DraftUpdated;
  "easel.editor-text": EditorTextSet;
  "easel.file": FileUpdated;
  "easel.kernel": KernelUpdated;
  "easel.login": LoginUpdated;
  "easel.notes": NotesUpdated;
  "easel.notice": NoticeEvent;
  "easel.package-job": PackageJobUpdated;
  "easel.preview": PreviewUpdated;
  "easel.preview-driven": PreviewDriven;
  "easel.rendered": Rendered;
  "easel.reset": TranscriptReset;
  "easel.screen": ScreenDrawn;
  "easel.selection-returned": SelectionReturned;
  "easel.state": SessionState;
  "easel.step": StepStarted;
  "easel.subagent": SubagentUpdated;
  "easel.surfaces": SurfaceRegistered;
  "easel.task": TaskUpdated;
  "easel.terminal": TerminalMoved;
  "easel.update": UpdateWaiting;
  "easel.worker": WorkerMoved;
  "message.part.delta": PartDelta;
  "message.part.removed": PartRemoved;
  "message.part.updated": PartUpdated;
  "message.removed": MessageRemoved;
  "message.updated": MessageUpdated;
  "question.asked": Question;
  "question.rejected": QuestionRejected;
  "question.replied": QuestionReplied;
  "server.connected": Connected;
  "server.heartbeat": Heartbeat;
  "session.created": SessionCreated;
  "session.deleted": SessionDeleted;
  "session.error": SessionFailed;
  "session.idle": SessionIdle;
  "session.status": StatusChanged;
  "session.updated": SessionUpdated;
}

/** Excerpt is a target's lines before and after. */
export interface Excerpt {
  /** OldStart and NewStart count from 1. */
  oldStart: number;
  newStart: number;
  /** Lines start with a sign, as in a unified diff. */
  lines: string[];
}

/** Error is why a reply or a session failed. */
export interface Failure {
  name: string;
  data: ErrorData;
}

/** Entry is a file or a folder. Its JSON is what OpenCode's clients and PiAgentUI both expect. */
export interface FileEntry {
  name: string;
  /** from the project's folder, with forward slashes */
  path: string;
  absolute: string;
  type: FileType;
  size: number;
  ignored: boolean;
  /** LinkProblem is set for a symlink that cannot be opened. */
  linkProblem?: LinkProblem;
}

/** Facts say what a file is, by its content and not by its name. */
export interface FileFacts {
  size: number;
  mediaType: string;
  /** Extension is the one that is usual for the type, with its dot. Some types have none. */
  extension?: string;
  kind: FileKind;
  /** Description says all of this in English, for the model. */
  description: string;
}

export type FileKind =
  | "pdf"
  | "spreadsheet"
  | "document"
  | "presentation"
  | "office"
  | "email"
  | "book"
  | "database"
  | "parquet"
  | "program"
  | "archive"
  | "audio"
  | "video"
  | "image"
  | "font"
  | "text"
  | "binary";

export interface FilePart {
  id: string;
  sessionID: string;
  messageID: string;
  type: "file";
  deferred?: boolean;
  /** file */
  mime: string;
  filename?: string;
  url?: string;
}

/** Parts are pieces of one file's change that are no hunks: cells, rows, shapes, or single edits of its lines. */
export interface FileParts {
  file: string;
  /** Before and After are the revisions that were compared, which give the ids their meaning. */
  before: string;
  after: string;
  ids: string[];
  /** Rewrite is the file without them, or for a redo with them. Only ids from [LinesPart] need none. */
  rewrite?: Rewrite;
}

/** Side is a file before or after a change. */
export interface FileSide {
  /** Mode is in octal as git writes it, but with the exact permissions. */
  mode: string;
  size: number;
  /** Revision is for [Reviews.Content]. It is absent if the content is not stored. */
  revision?: string;
  /** Encoding is set on both sides of a change that has converted the file from one to another. */
  encoding?: string;
}

export type FileType = "file" | "directory";

/** FileUpdated says that an open document differs on disk. Revision is empty if the file is gone or cannot be read. */
export interface FileUpdated {
  path: string;
  revision: string;
}

/** Versions is the change of a note's file. A side is empty if the file did not exist then, or is not stored. */
export interface FileVersions {
  /** File is its path afterwards, from the session's folder. */
  file: string;
  before?: string;
  after?: string;
}

/** Followed is what became of the files in a move. */
export interface Followed {
  restored: string[];
  skipped: Skipped[];
  /** UndoID reverses it. It is empty if nothing was restored. */
  undoID: string;
  /** Failure says why the changes of a turn are missing, so that they could not follow. */
  failure?: string;
}

/** Head is what is checked out in a session's folder. */
export interface GitHead {
  inRepository: boolean;
  /** GitFails says that there is a repository which git cannot read, as when git is missing. The refusal of a commit or a task says why. */
  gitFails?: boolean;
  /** Branch is absent if HEAD is detached, and Commit if there is none yet. */
  branch?: string;
  commit?: string;
}

/** Heartbeat shows that a connection still works. */
export interface Heartbeat {
  timestamp: number;
}

/** Holder is the Pi process that writes a session. */
export interface Holder {
  /** "terminal" or "worker" */
  kind: HolderKind;
  pid: number;
  /** connected to this sidecar */
  here: boolean;
}

export type HolderKind = "terminal" | "worker";

/** Operation is one call, as the browser receives it. */
export interface HostOperation {
  id: string;
  sessionId: string;
  op: string;
  source?: string;
  document?: string;
  payload: JsonObject | null;
  /**
   * Directory is the session's folder. Only the agent's tools set it, and with it a page that shows another session
   * can perform the operation.
   */
  directory?: string;
  /** EditID names an edit. For a tool's, it is the [rpc.ToolParams.EditID]. */
  editId?: string;
  /** Author is what each save that the page makes for this operation must name. */
  author?: string;
}

/** Hunk is one of the hunks in a file's patch. They count from 0. */
export interface HunkRef {
  file: string;
  index: number;
  /** Revision, if set, is that of the patch's new side. A later turn gives a scope of several turns another patch. */
  revision?: string;
}

export interface IdleStatus {
  type: "idle";
}

/** InCommit says that changes have been committed. If that took several commits, it names the last. */
export interface InCommit {
  id: string;
  subject: string;
  /** Partly says that some of their files are in no commit. */
  partly?: boolean;
}

/** Instance is what a page needs to know of the server, and of the terminal whose link opened it. */
export interface Instance {
  version: string;
  /** BuildID tells builds of one version apart. A program from a plain "go build" has none. */
  buildId?: string;
  /** UpdateWaiting says that another build will take over as soon as nothing is running. */
  updateWaiting?: boolean;
  cwd: string;
  home: string;
  /** SessionID is the terminal's session, or empty. */
  sessionId: string;
}

/** IssuedKey is what a browser gets for a link's token, or a phone for its code. */
export interface IssuedKey {
  key: string;
}

export type JsonObject = Record<string, unknown>;

/** Choice is a kernel that can be started. */
export interface KernelChoice {
  id: string;
  name: string;
  language: string;
  /** Program is what runs, such as the path of a Python. */
  program: string;
  /** KernelName is Jupyter's name for it, if it has one. */
  kernelName?: string;
}

/** Problem is why there is no kernel. */
export interface KernelProblem {
  /** Code is for a client that words the problem itself. */
  code: string;
  message: string;
  /** Command fixes it, if one is known. */
  command?: string;
}

/** Prompt is a running cell's question, as from Python's input(). */
export interface KernelPrompt {
  /** ID names it in the answer. */
  id: string;
  runId: string;
  text: string;
  password?: boolean;
}

/** State is a notebook's kernel, and the runs that were updated since a cursor. */
export interface KernelState {
  cursor: string;
  status: KernelStatus;
  kernel?: KernelChoice;
  problem?: KernelProblem;
  prompt?: KernelPrompt;
  /** Reset means that the cursor was empty or too old. Runs then has all that are pending or not saved, whole. */
  reset?: boolean;
  runs: CellRun[];
}

export type KernelStatus = "off" | "starting" | "idle" | "busy";

/** KernelUpdated says that a notebook's kernel or runs should be read again. */
export interface KernelUpdated {
  path: string;
}

/** Origin is the turn that wrote a line. */
export interface LineOrigin {
  sessionID: string;
  messageID: string;
}

export type LinkProblem = "outside" | "broken";

/** ListedModel is what the page needs to know of a model. */
export interface ListedModel {
  providerID: string;
  modelID: string;
  name: string;
  providerName: string;
  contextWindow: number;
  images: boolean;
  thinkingLevels: string[];
  /** Hidden models are outside Pi's enabledModels. */
  hidden: boolean;
}

/** Key is a key going down or up, with the DOM's names for it. */
export interface LiveKey {
  down: boolean;
  key: string;
  code: string;
  keyCode: number;
  /** Text is what the key types, if anything. */
  text?: string;
  modifiers?: number;
}

/** Mouse is one event of the mouse or its wheel. */
export interface LiveMouse {
  type: "mouseMoved" | "mousePressed" | "mouseReleased" | "mouseWheel";
  x: number;
  y: number;
  button?: string;
  /** Buttons are those that are held, as in the DOM. */
  buttons?: number;
  clicks?: number;
  delta?: Point;
  modifiers?: number;
}

/** Move is the user's own navigation. With "blocked" they go on to the site that the app was kept from. */
export interface LiveMove {
  to: "back" | "reload" | "blocked" | "address";
  address?: string;
}

/** Opening may name where a preview was before it turned live. */
export interface LiveOpening {
  address?: string;
}

/** Reply answers the request with the same id. */
export interface LiveReply {
  id: number;
  result?: unknown;
  error?: string;
  /** Code is "left" if the document was replaced before it answered, and "no-browser" if the user has none. */
  code?: string;
}

/** Request is one message from a viewer. Beside its id it has one field. */
export interface LiveRequest {
  /** ID is repeated in the [Reply] to Open, Go and Call. Nothing else is answered. */
  id?: number;
  /** Open loads the app unless the tab has it, and loads it again if it has changed. */
  open?: LiveOpening;
  go?: LiveMove;
  call?: PickerCall;
  /** Size is the room that the viewer has. With a width of zero, it is not watching. */
  size?: LiveSize;
  /** Shown acknowledges a picture. */
  shown?: boolean;
  mouse?: LiveMouse;
  key?: LiveKey;
  text?: LiveText;
  touch?: LiveTouch;
  answer?: AppDialogAnswer;
}

/** Size is a viewport, in CSS pixels, and the screen that it is for. */
export interface LiveSize {
  width: number;
  height: number;
  /** Density is how many pixels the screen has for each of those. */
  density: number;
  touch?: boolean;
}

/** Text is typed without keys, as by a paste or an input method. */
export interface LiveText {
  text: string;
  /** Composing means that an input method has yet to settle on it. The next text replaces it. */
  composing?: boolean;
}

/** Touch has the fingers that are on the screen. It has none as the last is lifted. */
export interface LiveTouch {
  type: "touchStart" | "touchMove" | "touchEnd" | "touchCancel";
  fingers: Point[];
}

/** Update is one message to a viewer. It has one of its fields. */
export interface LiveUpdate {
  state?: TabState;
  /** Report is an event of the picker's, and untrusted. */
  report?: unknown;
  reply?: LiveReply;
}

/** LoggedUndo is an entry of the log. */
export interface LoggedUndo {
  undoID: string;
  /** MessageID is the first turn that it concerns, and Turns has all whose changes it took back. */
  messageID: string;
  turns?: string[];
  editID?: string;
  files: string[];
  /** Transfer is set for a step between a task and its project, which concerns no turn. */
  transfer?: "bring-back" | "merge-project";
  /** Reversed says that it has been redone. */
  reversed: boolean;
}

/** Login is what a page shows of a login. It holds none of the user's answers. */
export interface Login {
  provider: string;
  method: LoginMethod;
  /** Name is what to call the provider, for other pages that show this login. */
  name?: string;
  id: string;
  state: LoginState;
  notices: LoginNotice[];
  prompt?: LoginPrompt;
  error?: string;
}

/** LoginAnswer answers a prompt. Its value is a secret. */
export interface LoginAnswer {
  promptID: string;
  value: string;
}

/** LoginLink is a page for the user to open. */
export interface LoginLink {
  url: string;
  label?: string;
}

export type LoginMethod = "oauth" | "api_key";

/** LoginNotice is something that a provider shows during a login. */
export interface LoginNotice {
  kind: "info" | "auth_url" | "device_code" | "progress";
  message?: string;
  links?: LoginLink[];
  /** Code is what the user enters on the provider's page. */
  code?: string;
}

/** LoginOption is one choice of a select prompt. */
export interface LoginOption {
  id: string;
  label: string;
  description?: string;
}

/** LoginPrompt is something that a provider asks during a login. */
export interface LoginPrompt {
  id: string;
  kind: "text" | "secret" | "select" | "manual_code";
  message: string;
  placeholder?: string;
  options?: LoginOption[];
}

/** Request starts a login. */
export interface LoginRequest {
  provider: string;
  method: LoginMethod;
  /** Name is what to call the provider, for other pages that show this login. */
  name?: string;
}

export type LoginState = "running" | "succeeded" | "failed" | "expired";

/** LoginUpdated says that the login should be read again. It carries nothing, so that no secret can get into it. */
export type LoginUpdated = Record<string, never>;

/** MeasuredTask is a task as it is now, with the size of its files. */
export interface MeasuredTask {
  id: string;
  title?: string;
  /** Group is the same for the tasks that try one prompt in several ways, which Way counts from 1. */
  group?: string;
  way?: number;
  created: number;
  /** Deleted is set while it is in the trash. */
  deleted?: number;
  project: string;
  directory: string;
  port: number;
  /** Folder is "missing" if another program has removed it. */
  folder: "present" | "preparing" | "archived" | "missing";
  /** Change counts what has not been brought back. */
  change: ChangeSize;
  /** Repositories are those that were made in the task. Their files cannot be brought back. */
  repositories?: string[];
  /** HasWork says that there is either. */
  hasWork: boolean;
  /** BroughtBack is the latest time that its changes were, as an entry of the undo log. */
  broughtBack?: UndoLogEntry;
  setup: TaskSetup;
  waiting?: string[];
  bytes: number;
  /** Failure says why its work is only as it was last measured. */
  failure?: string;
}

/** Conflict is a file that a transfer cannot merge. */
export interface MergeConflict {
  file: string;
  cause:
    | "same-lines"
    | "both-added"
    | "not-text"
    | "deleted-in-ours"
    | "deleted-in-theirs"
    | "has-markers"
    | "unwritable";
}

/** Message is one bubble of a transcript. */
export interface Message {
  info: MessageInfo;
  parts: Part[];
}

/** Info is a message without its content. */
export interface MessageInfo {
  id: string;
  sessionID: string;
  role: Role;
  kind?: MessageKind;
  time: MessageTime;
  agent: string;
  /** of a user message */
  model?: ModelRef;
  selections?: SentSelection[];
  /** SelectionDropped is set if the message went without whatever was selected. */
  selectionDropped?: DropReason;
  parentID?: string;
  modelID?: string;
  providerID?: string;
  mode?: string;
  path?: ReplyPath;
  cost?: number;
  tokens?: Tokens;
  finish?: string;
  error?: Failure;
  /** clients read any value as a compaction */
  summary?: boolean;
}

export type MessageKind = "bash" | "custom" | "compaction" | "branch-summary" | "damage";

/** MessageRemoved removes a message with its parts. */
export interface MessageRemoved {
  sessionID: string;
  messageID: string;
}

/** MessageTime has no Completed while a reply streams or its tools run. */
export interface MessageTime {
  created: number;
  completed?: number;
}

/** MessageUpdated adds a message, or replaces what is known of it apart from its parts. */
export interface MessageUpdated {
  sessionID: string;
  info: MessageInfo;
}

/** ModelChoice is a model, a thinking level, or both. */
export interface ModelChoice {
  model?: ModelRef;
  thinking?: string;
}

/** ModelList is every model that Pi can use, and the one that a new session starts with. */
export interface ModelList {
  models: ListedModel[];
  default?: ModelRef;
}

/** ModelRef names a model. */
export interface ModelRef {
  providerID: string;
  modelID: string;
}

/** Moved is a session that has gone to another place in its tree. */
export interface Moved {
  id: string;
  /** ParentID is set if it is a subagent's. */
  parentID?: string;
  /** ForkOf is the session that it began as a copy of, which may have been deleted since. */
  forkOf?: string;
  /** Project is the project that it belongs to, and Directory the folder that it works in. */
  project: string;
  directory: string;
  /** Task is set if that folder is a task's. It is the id of the task's first session. */
  task?: string;
  title: string;
  time: SessionTime;
  summary: SessionSummary;
  status: SessionStatus;
  revert?: Revert;
  holder?: Holder;
  /** Draft is how the draft begins, in a session that has no messages yet. */
  draft?: string;
  /** Empty is set for a new session that has no message, draft, name, pin, task or terminal. */
  empty?: boolean;
  /** Files is what became of the project's files, if they moved too. */
  files?: Followed;
}

/** NextInput is code that a run asks to have put into the notebook, as IPython's %load does. It is not run. */
export interface NextInput {
  text: string;
  /** Replace means that it takes the place of the cell's source. Otherwise it is a new cell below. */
  replace?: boolean;
}

/**
 * Note is a selection with the user's comment, pinned until it is sent or removed.
 * It holds all that the model is told, so that it can be sent while no page is open.
 */
export interface Note {
  id: string;
  comment: string;
  source: string;
  resource: Resource;
  summary?: string;
  /** Elements are the selection as its surface published it. */
  elements: { id: string; type: string; [field: string]: unknown }[];
  /** Prepared is what the model gets in place of Elements, where the surface adds to them. */
  prepared?: { id: string; type: string; [field: string]: unknown }[];
  facts?: string[];
  /** SourceLines are the places that the rows name as their sources. They follow their files until the note is sent. */
  sourceLines?: SourceLine[];
  /** Anchor is what the page needs to find the content again. */
  anchor?: unknown;
  /** Incomplete marks a note that lacks Prepared and Anchor, which any page can add from the note's file. */
  incomplete?: boolean;
  /** Snapshot marks content that is not followed in a file, because it was too large to keep an anchor for. */
  snapshot?: boolean;
  /** Revision is the version of the file in which the page last looked for the content. */
  revision?: string;
  /** Changed says that the content was not in that version. */
  changed?: boolean;
  /** Picture shows content that no checkpoint has, such as an element of a running app. It is for the note's receipt. */
  picture?: ElementImage;
  /** HasPicture says that surface_read gives a picture of the content, which a model that takes only text will not see. */
  hasPicture?: boolean;
  /** Follows is the note that this one sends again. */
  follows?: EarlierNote;
}

/** Check is what is found out about a target, here or by a page. */
export interface NoteCheck {
  outcome?: NoteOutcome;
  /** Parts has the ids of the differences in its file that concern it, and Differences counts all in that file. */
  parts?: string[];
  differences?: number;
  /** Text and Picture show the target afterwards, where no checkpoint does. */
  text?: string;
  picture?: ElementImage;
}

export type NoteOutcome = "changed" | "gone" | "untouched";

/** NoteToCheck is answered by a [Check] under the note's id. */
export interface NoteToCheck {
  note: Note;
  versions?: FileVersions;
}

/** Lines are some of a file's at one revision. */
export interface NotedLines {
  revision: string;
  /** ElementIDs are those of the text view. */
  elementIds: string[];
}

/** NotesUpdated says that a note which the session has sent was resolved, or has an outcome now. */
export interface NotesUpdated {
  sessionID: string;
}

/** Notice is a message for the user. Easel's own have a code, and other extensions' have none. */
export interface NoticeEvent {
  sessionID: string;
  level: NoticeLevel;
  code?: string;
  message: string;
  /** the cause that the message mentions */
  detail?: string;
}

export type NoticeLevel = "info" | "warning" | "error";

/** Result is the browser's answer to an operation. */
export interface OperationResult {
  id: string;
  ok: boolean;
  value?: unknown;
  error?: {
    code: string;
    message: string;
    index?: number;
  };
  /** Front has the paths of the documents on screen. It comes with the selection that is read for a message. */
  front?: string[];
}

/** Original is what a page needs to find a mention's content again, once its ids name something else. */
export interface Original {
  /** Elements are the selection as its surface published it. */
  elements: { id: string; type: string; [field: string]: unknown }[];
  anchor?: unknown;
}

/** OtherChanges are in one file. */
export interface OtherChanges {
  file: string;
  additions: number;
  deletions: number;
  /** Differences is set, in place of those two, if others in the file are a note's. */
  differences?: number;
}

/** Other is a file that the user, a program or another session changed. */
export interface OthersChange {
  file: string;
  status: ChangeStatus;
  /** SessionID is set if that session's agent named the file. */
  sessionID?: string;
}

/** OwnerLink leads to the page of the sidecar that holds a session. */
export interface OwnerLink {
  link: string;
}

/** Package is an entry of Pi's settings, with what is installed for it. */
export interface Package {
  source: string;
  scope: PackageScope;
  /** Path is empty if the package is not on the disk. */
  path?: string;
  /** Resources counts the extensions, skills, prompt templates and themes in it. */
  resources: number;
  kind: PackageKind;
  /** Name is the one in its package.json, or else its folder's. */
  name: string;
  /** Version is the one in its package.json. A clone's has its commit too. */
  version?: string;
  updatable: boolean;
  isEasel: boolean;
}

export type PackageAction = "install" | "update" | "remove";

/** Job is one change to the packages. */
export interface PackageJob {
  source: string;
  scope: PackageScope;
  action: PackageAction;
  id: string;
  /** Output is the end of what Pi, npm and git have printed. */
  output: string;
  outcome?: PackageOutcome;
  /** Package is as the job has left it, or as it was if it is gone. */
  package?: Package;
  /** Error is a cause that the output does not have. Code names it, if it is one of Easel's refusals. */
  error?: string;
  code?: string;
  /** Backup is the folder with the user's files that the job has replaced or deleted. */
  backup?: string;
}

/** PackageJobUpdated says that the job which changes a package should be read again. */
export type PackageJobUpdated = Record<string, never>;

export type PackageKind = "npm" | "git" | "local";

export type PackageOutcome = "done" | "unchanged" | "failed" | "cancelled" | "empty" | "broken" | "pi-fails";

/** Request starts a job. The source of an update or a removal is spelled as it is listed. */
export interface PackageRequest {
  source: string;
  scope: PackageScope;
  action: PackageAction;
}

export type PackageScope = "user" | "project";

/** Part is a piece of a message. Which fields are set depends on Type. */
export type Part = TextPart | ReasoningPart | FilePart | ToolPart | StepStartPart | StepFinishPart | CompactionPart;

/** PartDelta appends to a field of a part. */
export interface PartDelta {
  sessionID: string;
  messageID: string;
  partID: string;
  field: string;
  delta: string;
}

/** PartRemoved removes a part. */
export interface PartRemoved {
  sessionID: string;
  messageID: string;
  partID: string;
}

/** PartUpdated adds or replaces a part. */
export interface PartUpdated {
  sessionID: string;
  part: Part;
}

/** Phone is a browser that was added with a code. Its times are in milliseconds. */
export interface Phone {
  /** ID is that of its key. */
  id: string;
  name: string;
  /** Installed marks an app on the home screen, as against a tab of the browser. */
  installed?: boolean;
  origin: string;
  added: number;
  lastSeen: number;
  /** CodeID names the code with which it was added, if this server made that code. */
  codeId?: string;
  /** SignedOut says that its key has ended, because Easel started on another port. */
  signedOut?: boolean;
  /** IsCaller marks the phone that asks. */
  isCaller?: boolean;
}

/** PhoneLink signs one phone in. */
export interface PhoneLink {
  codeId: string;
  origin: string;
  link: string;
  /** QR is the link as a PNG, in a data URL. */
  qr: string;
}

/** PickerCall is for the picker in the tab's own document. */
export interface PickerCall {
  method: string;
  argument?: unknown;
}

/** Point is a place in the viewport, in CSS pixels. */
export interface Point {
  x: number;
  y: number;
}

/** Polled holds the operations that a page is to perform. */
export interface Polled {
  operations: HostOperation[];
}

/** Choice is a decision about an app. */
export interface PreviewChoice {
  live?: boolean;
  /**
   * RefusedBy is a URL that the framed app has failed to reach. If a server listens there, it has refused the frame's
   * origin, and the app is shown live from now on.
   */
  refusedBy?: string;
  /** Allow names withheld files, which the page may read from now on. */
  allow?: string[];
}

/** PreviewDriven says that a session's agent has begun to use an app, which its page may want to show. */
export interface PreviewDriven {
  sessionID: string;
  path: string;
}

/** Status says where a preview is served, and how its target is. */
export interface PreviewStatus {
  port: number;
  /** Start is the path, query and fragment of the first page. */
  start: string;
  /** Root is the start of every path of a file's preview. It is a credential for the project's web assets. */
  root?: string;
  /** Down means that the server does not answer. */
  down?: boolean;
  /** Version rises when the page should be loaded again: its files have changed, or its server is back. */
  version: number;
  /** Live means that the app is to be shown from the host's browser, and not in a frame. */
  live?: boolean;
  /** Withheld are the data files that an HTML file has asked for, and that the user has yet to allow. */
  withheld?: string[];
}

/** PreviewUpdated says that a preview's status differs, as when its files have changed or its server has gone. */
export interface PreviewUpdated {
  path: string;
}

/** PromptAborted has the text of a prompt that an abort has kept from being sent. */
export interface PromptAborted {
  sessionID: string;
  text: string;
}

/** PromptBody has the fields of a prompt and of a command, on either set of routes. */
export interface PromptBody {
  parts?: PromptPart[];
  text?: string;
  command?: string;
  arguments?: string;
  model?: ModelRef;
  variant?: string;
  delivery?: Delivery;
  messageID?: string;
  clientId?: string;
  language?: string;
  sessionID?: string;
  noReply?: boolean;
  /** Draft says that the prompt is this revision of the session's draft. */
  draft?: number;
  /** Selections are what was selected at the send. With them, even if there are none, no page is asked. */
  selections?: PromptSelection[];
  /** Front has the paths of the documents that were on screen. */
  front?: string[];
}

export interface PromptFile {
  type: "file";
  mime: string;
  filename?: string;
  url: string;
}

/** PromptPart is a prompt's text, or one of its files. */
export type PromptPart = PromptText | PromptFile;

/** Selection is what the user has selected in one document. */
export interface PromptSelection {
  source: string;
  revision: number;
  resource: Resource;
  /** Elements are objects with an id and a type. Their other fields are the surface's own. */
  elements: { id: string; type: string; [field: string]: unknown }[];
  /** if more than were sent */
  total?: number;
  images?: ElementImage[];
  /** Facts are what the surface says about the rows, such as that a table is filtered. */
  notes?: string[];
  /** Next is the offset of the following page, if an element stands for several rows. */
  next?: number;
  operations?: string[];
  /** Original is stored with the mention, and never shown to the model. */
  original?: Original;
  /** Viewed marks the entry, without elements, that names the document in front when a message is sent. */
  viewed?: boolean;
}

export interface PromptText {
  type: "text";
  text: string;
}

/** Proof answers a challenge. */
export interface Proof {
  /** Address is where the server listens. */
  address: string;
  proof: string;
}

/** Provider is a source of models that Pi knows. It holds no secret. */
export interface Provider {
  id: string;
  name: string;
  /** Methods is empty for a provider that is set up outside Pi. */
  methods: LoginMethod[];
  /** Usable says that Pi has a key or a login for it. */
  usable: boolean;
  /** Stored is the kind of its entry in Pi's auth.json, which logging out removes. */
  stored?: LoginMethod;
  /** Origin is where the key of a usable provider comes from, if it is not stored. */
  origin?: "environment" | "configuration" | "flag";
  /** Variable names the environment's variable or file, if Pi says which it is. */
  variable?: string;
}

/** PushKey is what a browser subscribes with. */
export interface PushKey {
  publicKey: string;
}

/** Question is another extension's dialog, in the SDK's form. It is also the event that says that it has opened. */
export interface Question {
  id: string;
  sessionID: string;
  questions: QuestionAsk[];
  kind: QuestionKind;
  placeholder?: string;
  prefill?: string;
  /** Code names the title, and Detail is the command, file or session that the question is about. */
  code?: string;
  detail?: string;
  /** Reasons are the paragraphs of the text, if they depend on more than the code. */
  reasons?: Reason[];
}

/** QuestionAsk is the one thing that a [Question] asks. */
export interface QuestionAsk {
  question: string;
  header: string;
  options: QuestionOption[];
  custom: boolean;
}

export type QuestionKind = "confirm" | "select" | "input" | "editor" | "custom";

/** QuestionOption is a possible answer. */
export interface QuestionOption {
  label: string;
  description: string;
}

/** QuestionRejected closes a question that has no answer from a client. */
export interface QuestionRejected {
  sessionID: string;
  requestID: string;
}

/** QuestionReplied closes a question that has been answered. */
export interface QuestionReplied {
  sessionID: string;
  requestID: string;
  answers: string[][];
}

/** QueuedImage names an image of a prompt. Its content is fetched apart, since the state is sent whenever anything in it changes. */
export interface QueuedImage {
  id: string;
  filename?: string;
}

/** QueuedPrompt is a prompt that waits for its turn. */
export interface QueuedPrompt {
  id: string;
  text: string;
  delivery: Delivery;
  images?: QueuedImage[];
}

/** ReadBody has, for each session that has been read, its time of update then. */
export interface ReadBody {
  times: {
    [k: string]: number;
  };
}

/** Reason is a paragraph of a question. Detail is the name or the code that it mentions. */
export interface Reason {
  code: string;
  detail?: string;
}

export interface ReasoningPart {
  id: string;
  sessionID: string;
  messageID: string;
  type: "reasoning";
  deferred?: boolean;
  /** text, reasoning */
  text: string;
  time?: Span;
}

/** Receipt is a note with its target before and after. */
export interface Receipt {
  id: string;
  messageID: string;
  comment: string;
  /** Outcome is absent until the run has ended, and where it cannot be known. */
  outcome?: NoteOutcome;
  resolved: boolean;
  /** Number is its place among its message's notes, from 1. */
  number: number;
  /** Ended says that the run which answered it has. LastMessageID is then that run's last message, but not in a fork. */
  ended?: boolean;
  lastMessageID?: string;
  /** SentAgain says that a later note follows it up. */
  sentAgain?: boolean;
  /** Path is the document that it was made in, and File the absolute path of the file that it is about. */
  path: string;
  file?: string;
  /** Lines is where an open note about lines is now, if they can be found. */
  lines?: NotedLines;
  note: Note;
  check: NoteCheck;
  versions?: FileVersions;
  excerpts?: Excerpt[];
  /** StandsAlone says that its parts are no other note's, so that they can be undone by themselves. */
  standsAlone?: boolean;
  undone?: boolean;
}

/** Receipts is what became of the notes of one message. */
export interface Receipts {
  /** Scope has the turns that answered them. */
  scope: ChangesScope;
  receipts: Receipt[];
  /** Others has the changes that belong to no note. */
  others: OtherChanges[];
}

/** Module is a surface that another extension has added. */
export interface RegisteredModule {
  id: string;
  /** URL is unguessable, because import() cannot send the secret. */
  url: string;
}

/** Rendered adds or replaces renderings. */
export interface Rendered {
  sessionID: string;
  renderings: Rendering[];
}

/** Rendering is the lines that another extension draws in Pi's terminal for one of a session's entries. */
export interface Rendering {
  /** ID is the entry's. */
  id: string;
  /** With a CallID, it is that call of the message. With IsMessage, it is the message. Otherwise it follows the message. */
  messageID: string;
  callID?: string;
  isMessage?: boolean;
  /** IsPartial marks a call's lines that hold only while it runs. */
  isPartial?: boolean;
  folded: string[];
  /** Unfolded is absent if it is the same. */
  unfolded?: string[];
}

/** Path is where a reply ran. */
export interface ReplyPath {
  cwd: string;
  root: string;
}

/** Resource is a document. */
export interface Resource {
  /** Path is a file's, or the address of something else, such as changes://SESSION/MESSAGE. */
  path: string;
  display: string;
  /** File is the project's file that a selection at an address is about, if there is one. */
  file?: string;
  /** Place is the part of the document that a selection is in, such as a page of a running app. */
  place?: string;
}

export interface RetryStatus {
  type: "retry";
  attempt: number;
  message: string;
  next: number;
}

/** Revert names the first message that the next prompt will leave behind. */
export interface Revert {
  messageID: string;
}

/** Review is all that a user should see of some changes before undoing them. */
export interface Review {
  /** MessageID is the first of the turns, from which an undo of all of them starts. */
  messageID?: string;
  files: ChangedFile[];
  /** Folders has the changes to folders that no file's change implies. */
  folders?: ChangedFolder[];
  /** Others changed meanwhile, but not by this agent. No undo touches them. */
  others: OthersChange[];
  checkouts?: Checkout[];
  /** CoversCommands is false if only the files that a tool named are known. */
  coversCommands: boolean;
  /** Failure says why none of the changes are known. */
  failure?: string;
  failureCode?: string;
  /** Uncovered says why only the files that a tool named are known, and not what commands changed. */
  uncovered?: string;
  uncoveredCode?: string;
  /** GitFailure says why git could not be asked, so that its checkouts count as the agent's changes. */
  gitFailure?: string;
  gitFailureCode?: string;
  /** Shared says that some changes may be another session's, since its command ran at the same time. */
  shared?: boolean;
  sharedWith?: string[];
  /** Background says that some changes were made while only background work was running, so they may be the user's. */
  background?: boolean;
  /** Titles has those of the sessions that the review names, by id. */
  titles?: {
    [k: string]: string;
  };
  /**
   * HeadMoved says that another commit is checked out than when the first turn began, and not because the
   * session's changes were committed.
   */
  headMoved?: boolean;
  commit?: InCommit;
  /** Unlisted counts the uncommitted files that are past the limit. */
  unlisted?: number;
}

/** Rewrite is content that a surface has made from the file as it is. */
export interface Rewrite {
  /** Base is the revision that it was made from. */
  base: string;
  content: string;
  /** Encoding, if set, is the file's, and Content is then UTF-8. */
  encoding?: string;
}

export type Role = "user" | "assistant";

/** RunChange is the size of a run's change. */
export interface RunChange {
  files: number;
  additions: number;
  deletions: number;
}

/** Request asks for cells to be run. */
export interface RunRequest {
  language?: string;
  kernelName?: string;
  cells: CellToRun[];
  /** Restart replaces the kernel first. */
  restart?: boolean;
  /** Allow is the user's consent to the project's own kernels, now and later. */
  allow?: boolean;
}

export type RunStatus = "queued" | "running" | "ok" | "error" | "dropped";

/** Submitted answers a [Request] of the user's. */
export interface RunSubmitted {
  /** NeedsConsent is set if nothing was queued, because this kernel came with the project. Ask, and set Allow. */
  needsConsent?: KernelChoice;
}

/** ScreenDrawn has the lines that a question of kind custom shows now. It has none while only its terminal can show it. */
export interface ScreenDrawn {
  sessionID: string;
  requestID: string;
  lines: string[];
}

/** Hit is where a search found its text. */
export interface SearchHit {
  session: Session;
  messageID: string;
  snippet: string;
  /** BranchEnd is set if the message is on another branch than the active one. It is the tree's node that ends that branch. */
  branchEnd?: string;
}

/** Seen is what an agent has seen of one document. */
export interface Seen {
  /** Revision changes whenever the values do. */
  revision: string;
  /** Values are by element id. They are absent if the caller has them already. */
  values?: {
    [k: string]: string;
  };
}

/** SeenUpdate is what a page has shown the agent since it last told the host. */
export interface SeenUpdate {
  /** Known is the revision that the page has. */
  known?: string;
  set?: {
    [k: string]: string;
  };
  forget?: string[];
  /** Earlier are values from before the host kept any. They count only for elements of which it has none. */
  earlier?: {
    [k: string]: string;
  };
}

/** SelectionReturned says that an input which took the selections in some documents will not become a message. */
export interface SelectionReturned {
  sessionID: string;
  paths: string[];
}

/** Listed is a note that has been sent. */
export interface SentNote {
  id: string;
  messageID: string;
  comment: string;
  /** Outcome is absent until the run has ended, and where it cannot be known. */
  outcome?: NoteOutcome;
  resolved: boolean;
  /** Number is its place among its message's notes, from 1. */
  number: number;
  /** Ended says that the run which answered it has. LastMessageID is then that run's last message, but not in a fork. */
  ended?: boolean;
  lastMessageID?: string;
  /** SentAgain says that a later note follows it up. */
  sentAgain?: boolean;
  /** Path is the document that it was made in, and File the absolute path of the file that it is about. */
  path: string;
  file?: string;
  /** Lines is where an open note about lines is now, if they can be found. */
  lines?: NotedLines;
}

/**
 * Selection records what a mention stands for, so that a click on it can select the same again.
 * It is stored in Pi's sessions.
 */
export interface SentSelection {
  mention: string;
  surface: string;
  /** the name that the user saw */
  document: string;
  path: string;
  elements: string[];
  /** Place is the part of the document that it was made in, such as a page of a running app. */
  place?: string;
  /** Original is absent in the sessions of earlier releases, and where it was too large to keep. */
  original?: Original;
  /** Note is its number, if it was sent as a note. */
  note?: number;
  /** Snapshot says that Path names no document that could be opened. */
  snapshot?: boolean;
  /** Content is the selection itself if it is of no file, such as a quote, so that a revert can bring it back. */
  content?: PromptSelection;
}

/** One event of the stream. */
export type ServerEvent = {
  [T in keyof EventProperties]: {
    id: string;
    type: T;
    properties: EventProperties[T] &
      (EventProperties[T] extends { sessionID: string } ? unknown : { sessionID?: never });
  };
}[keyof EventProperties];

/** Session describes one of Pi's sessions. */
export interface Session {
  id: string;
  /** ParentID is set if it is a subagent's. */
  parentID?: string;
  /** ForkOf is the session that it began as a copy of, which may have been deleted since. */
  forkOf?: string;
  /** Project is the project that it belongs to, and Directory the folder that it works in. */
  project: string;
  directory: string;
  /** Task is set if that folder is a task's. It is the id of the task's first session. */
  task?: string;
  title: string;
  time: SessionTime;
  summary: SessionSummary;
  status: SessionStatus;
  revert?: Revert;
  holder?: Holder;
  /** Draft is how the draft begins, in a session that has no messages yet. */
  draft?: string;
  /** Empty is set for a new session that has no message, draft, name, pin, task or terminal. */
  empty?: boolean;
}

/** Attention says whether a session needs the user, and why. It is also the event that says that this has changed. */
export interface SessionAttention {
  sessionID: string;
  /** Reason is absent once the session neither needs the user nor is running. */
  reason?: AttentionReason;
  /** RequestID names the question, if clients can answer it. */
  requestID?: string;
  /** Text is the start of the question, the error or the reply, on one line. Code is set if the words are Easel's own. */
  text?: string;
  code?: string;
  /** Detail is what a question of Easel's own is about, such as a file. */
  detail?: string;
  /** Change is what a run that has finished did to the project's files. */
  change?: RunChange;
}

/** SessionCreated adds a session to the list. */
export interface SessionCreated {
  sessionID: string;
  info: Session;
}

/** SessionDeleted removes a session from the list. */
export interface SessionDeleted {
  sessionID: string;
  info: Session;
}

/** SessionFailed reports a failed run, or a failure that belongs to no message. Easel's own have a code. */
export interface SessionFailed {
  sessionID: string;
  error: Failure;
  code?: string;
  /** the cause that the message mentions */
  detail?: string;
}

/** SessionIdle follows a [StatusChanged] to idle. */
export interface SessionIdle {
  sessionID: string;
}

/** State is what the page shows around a transcript. It is also the event that says that any of this has changed. */
export interface SessionState {
  sessionID: string;
  status: Status;
  model?: ModelRef;
  thinking?: string;
  thinkingLevels: string[];
  queue: QueuedPrompt[];
  compacting: boolean;
  waiting?: Dialog;
  context?: ContextUsage;
  untrusted: boolean;
  widgets?: Widget[];
  statuses?: StatusText[];
  /** Background is the work that goes on beside the conversation. Status is busy while there is any. */
  background: Background[];
  /** OnlyBackground says that Status is busy for no other reason. */
  onlyBackground?: boolean;
  /** MissingModel is the session's own model, if Pi no longer has it and Model is only Pi's fallback. */
  missingModel?: ModelRef;
  /** NextModel is what was chosen during a run, until the session has taken it on. */
  nextModel?: ModelChoice;
  /** Slept is when the session's worker was ended for being idle, if no Pi has held it since. */
  slept?: number;
  /** Unconfirmed are the prompts that Pi was given a while ago, and has neither queued nor started. */
  unconfirmed?: QueuedPrompt[];
  /** Stuck is the kind of the session's Pi, if a Stop has not ended its run. */
  stuck?: HolderKind;
  /** UnsavedCode says why the conversation is not being saved, and Unsaved says it in English. UnsavedDetail is the cause that it mentions. */
  unsavedCode?: string;
  unsaved?: string;
  unsavedDetail?: string;
}

/** Stats counts what is on a session's active branch. */
export interface SessionStats {
  /** absent until Pi has written it */
  file?: string;
  prompts: number;
  replies: number;
  toolCalls: number;
  tokens: Tokens;
  cost: number;
}

export type SessionStatus = "idle" | "running" | "error";

/** SessionSummary totals a session over all its branches. */
export interface SessionSummary {
  title: string;
  tokens: number;
  cost: number;
  /** The SDK requires these. They stay zero: a list of sessions reads no checkpoints. */
  additions: number;
  deletions: number;
  files: number;
}

/** SessionTime is in epoch milliseconds, as is every time in this package. */
export interface SessionTime {
  created: number;
  updated: number;
  /** Pinned and Archived are set while the session is. */
  pinned?: number;
  archived?: number;
}

/** SessionUpdated replaces a session in the list. */
export interface SessionUpdated {
  sessionID: string;
  info: Session;
}

/** Values are the settings, with the default for each that the file leaves out. */
export interface SettingValues {
  port: number;
  /** AllowOrigin is spelled as by [ParseOrigin]. */
  allowOrigin: string[];
  uiDir: string;
  record: string;
  maxWorkers: number;
  /** Remember lets the browsers' keys outlast the host's orderly exit. */
  remember: boolean;
  checkpoints: boolean;
  /** Browser is the program that is the host's own browser. */
  browser: string;
}

/** Change names the settings to change. Origins are added and removed singly, so that one which was added by hand stays. */
export interface SettingsChange {
  port?: number;
  uiDir?: string;
  record?: string;
  maxWorkers?: number;
  remember?: boolean;
  checkpoints?: boolean;
  browser?: string;
  addOrigin?: string;
  removeOrigin?: string;
}

export type SetupAction = "retry" | "skip" | "hand-over";

/** SetupCommand is a project's set-up command. */
export interface SetupCommand {
  /** Command is what the user has confirmed, which may be nothing. Until then it is only a suggestion, and is not run. */
  command: string;
  confirmed: boolean;
  /** Trusted is false if the command would not run, because the user does not trust the project. */
  trusted: boolean;
}

export type SetupState = "due" | "running" | "failed" | "done" | "skipped" | "untrusted";

/** ShellBody is a command for the shell, without its "!". */
export interface ShellBody {
  command: string;
  messageID?: string;
  /** ExcludeFromContext keeps the command and its output from the model, as "!!" does. */
  excludeFromContext?: boolean;
  /** Async asks for a 204 if the command takes long, since a browser has few connections to wait on. */
  async?: boolean;
}

/** Skipped is a file that an undo left as it was. */
export interface Skipped {
  file: string;
  /** Reason is an English sentence, Code names it, and Detail is the path or the cause that it mentions. */
  reason: string;
  code: string;
  detail?: string;
}

/** SourceHint is where an app's framework says that an element was written. It comes from the app, so it is untrusted. */
export interface SourceHint {
  /** File is absolute, or a path from the dev server's root, perhaps after a base path. */
  file: string;
  line?: number;
  /** Text is that line, if the framework has it. */
  text?: string;
  /** Checksum is that line's, in place of Text, for an HTML file that the preview has marked. */
  checksum?: string;
  /** Tag is the name of the element, in place of Text. Line may then be any line of its opening tag, as Astro gives the last. */
  tag?: string;
}

/** SourceLine is where an element of a page was written, with what finds that line again after its file has been edited. */
export interface SourceLine {
  /** File is a path from the project's folder. It is empty if the place is not known. */
  file: string;
  /** Line counts from 1. It is 0 if only the file is known. */
  line?: number;
  revision?: string;
  /** Exact is the hashes of the fewest lines around the line that no other place in the file has. */
  exact?: number[];
  /** Edited is the same for the line's start alone, up to its tag's name. It finds the line after its text has changed. */
  edited?: number[];
}

/** Span has no End while it lasts. */
export interface Span {
  start: number;
  end?: number;
}

/** Status is what a session is doing, in the SDK's form. */
export type Status = IdleStatus | BusyStatus | RetryStatus;

/** StatusChanged says what a session is doing now. */
export interface StatusChanged {
  sessionID: string;
  status: Status;
}

/** StatusText is an extension's entry in the status line. It may hold ANSI escapes. */
export interface StatusText {
  key: string;
  text: string;
}

export interface StepFinishPart {
  id: string;
  sessionID: string;
  messageID: string;
  type: "step-finish";
  deferred?: boolean;
  /** step-finish */
  reason: string;
  cost: number;
  tokens: Tokens;
}

export interface StepStartPart {
  id: string;
  sessionID: string;
  messageID: string;
  type: "step-start";
  deferred?: boolean;
}

/** StepStarted says that the model has begun another reply within a run. */
export interface StepStarted {
  sessionID: string;
}

/** Stopped says how a Stop went. */
export interface Stopped {
  /** Queued are the texts of the prompts that have gone back to the draft. */
  queued: string[];
  /** Stuck is the kind of the session's Pi if the run is still going, and Message then says what to do. */
  stuck?: HolderKind;
  message?: string;
}

/** Subagent is an agent that an extension runs, or has run, for a session. */
export interface Subagent {
  id: string;
  label: string;
  state: SubagentState;
  /** SessionID is set if it has a transcript. */
  sessionID?: string;
  /** MessageID and CallID name the tool call that started it, if one did. */
  messageID?: string;
  callID?: string;
  /** Step is the tool that it is using, with its main argument. */
  step?: string;
  cost?: number;
  canStop?: boolean;
}

export type SubagentState = "queued" | "running" | "done" | "failed" | "stopped" | "unknown";

/** SubagentUpdated adds or replaces a subagent. */
export interface SubagentUpdated {
  sessionID: string;
  subagent: Subagent;
}

/** SurfaceRegistered says that there is a new surface module. */
export interface SurfaceRegistered {
  id: string;
}

/** TabState is what a viewer shows around the picture. */
export interface TabState {
  /** Address is a path, query and fragment, or the whole URL of a page that is not the app's. */
  address: string;
  /** Document changes with each page that is loaded. It is absent while there is none that has the picker. */
  document?: string;
  size: LiveSize;
  /** Unreachable means that the browser shows its own error page. */
  unreachable?: boolean;
  /** Driven means that the tab is in the agent's hands. */
  driven?: boolean;
  dialog?: AppDialog;
  /** Blocked is the other site that the app was kept from going to. The user may go on there. */
  blocked?: string;
  crashed?: boolean;
}

/** TaskInfo is a task, with the prompts that wait for its folder, its set-up or its Pi. */
export interface Task {
  id: string;
  title?: string;
  /** Group is the same for the tasks that try one prompt in several ways, which Way counts from 1. */
  group?: string;
  way?: number;
  created: number;
  /** Deleted is set while it is in the trash. */
  deleted?: number;
  project: string;
  directory: string;
  port: number;
  /** Folder is "missing" if another program has removed it. */
  folder: "present" | "preparing" | "archived" | "missing";
  /** Change counts what has not been brought back. */
  change: ChangeSize;
  /** Repositories are those that were made in the task. Their files cannot be brought back. */
  repositories?: string[];
  /** HasWork says that there is either. */
  hasWork: boolean;
  /** BroughtBack is the latest time that its changes were, as an entry of the undo log. */
  broughtBack?: UndoLogEntry;
  setup: TaskSetup;
  waiting?: string[];
}

/** Setup is the command that makes a task's folder fit to work in, and what has become of it. */
export interface TaskSetup {
  state?: SetupState;
  command?: string;
  /** Output is the end of what it has printed. It is dropped once the command has succeeded. */
  output?: string;
}

/** TaskUpdated says that a task should be read again. It may be gone. */
export interface TaskUpdated {
  id: string;
}

/** TasksBody is a prompt, and the model of each task that is to get it. */
export interface TasksBody {
  parts?: PromptPart[];
  text?: string;
  command?: string;
  arguments?: string;
  model?: ModelRef;
  variant?: string;
  delivery?: Delivery;
  messageID?: string;
  clientId?: string;
  language?: string;
  sessionID?: string;
  noReply?: boolean;
  /** Draft says that the prompt is this revision of the session's draft. */
  draft?: number;
  /** Selections are what was selected at the send. With them, even if there are none, no page is asked. */
  selections?: PromptSelection[];
  /** Front has the paths of the documents that were on screen. */
  front?: string[];
  ways: ModelChoice[];
}

/** TerminalCommand is a line for the user's shell. */
export interface TerminalCommand {
  command: string;
}

/** TerminalMoved says that a terminal has moved to this session, from the previous one if it had any. */
export interface TerminalMoved {
  sessionID: string;
  previous?: string;
}

export interface TextPart {
  id: string;
  sessionID: string;
  messageID: string;
  type: "text";
  deferred?: boolean;
  /** text, reasoning */
  text: string;
  time?: Span;
}

/** Tokens counts one model call. */
export interface Tokens {
  input: number;
  output: number;
  reasoning: number;
  cache: {
    read: number;
    write: number;
  };
}

export interface ToolPart {
  id: string;
  sessionID: string;
  messageID: string;
  type: "tool";
  deferred?: boolean;
  /** tool */
  callID: string;
  tool: string;
  state: ToolState;
}

/** ToolState is a tool call together with its result. */
export interface ToolState {
  status: ToolStatus;
  /** Input is Pi's arguments, plus the names that OpenCode's cards read: filePath, oldString, newString. */
  input: JsonObject | null;
  /** pending */
  raw?: string;
  title?: string;
  output?: string;
  error?: string;
  /** Metadata is the result's details, plus diff (unified), exit, interrupted, and output while it runs. */
  metadata?: JsonObject;
  time?: Span;
  attachments?: FilePart[];
  /** Calls are those that the tool has made itself. They have no output. */
  calls?: ToolPart[];
}

export type ToolStatus = "pending" | "running" | "completed" | "error";

/** TranscriptReset tells clients to read the transcript again. */
export interface TranscriptReset {
  sessionID: string;
}

/** Transferred is what a transfer did. */
export interface Transferred {
  files: string[];
  conflicts: string[];
  /** UndoID reverses it. It is empty if nothing was written. */
  undoID: string;
}

/** Node is a message in the tree of a session's branches. */
export interface TreeNode {
  /** ID is the entry to move to. For a reply it is the last of its tool results, which belong with it. */
  id: string;
  /** empty at a root */
  parentID: string;
  messageID: string;
  role: string;
  text: string;
  time: number;
  active: boolean;
}

/** Trust is whether Pi would load a project's own resources in a worker. */
export interface Trust {
  project: string;
  trusted: boolean;
  /** Resources are the paths of what Pi loads only with trust. Those in the project are relative. */
  resources: string[];
}

/** Turn sums up a turn that changed files, or whose changes are not known. */
export interface TurnChanges {
  messageID: string;
  /** LastMessageID is the turn's last message. It is absent if Easel did not see the turn end. */
  lastMessageID?: string;
  files: number;
  additions: number;
  deletions: number;
  /** Folders counts the changes to folders that no file's change implies. */
  folders?: number;
  checkouts?: Checkout[];
  /** Background is as in a [Review]. */
  background?: boolean;
  commit?: InCommit;
  /** SinceLastLook says that it is later than the turns which the user had looked at before. */
  sinceLastLook?: boolean;
  /** Failure says why the turn cannot be undone. */
  failure?: string;
  failureCode?: string;
}

/** LogEntry is a step in the undo log of the task's first session. */
export interface UndoLogEntry {
  undoID: string;
  undone: boolean;
}

/** UndoRequest names what to undo: a scope's files, hunks or parts, all of it if it names none, an edit, or an earlier undo. */
export interface UndoRequest {
  messageID?: string;
  /** Onward takes in all later turns, and Through those up to a message. */
  onward?: boolean;
  through?: string;
  files?: string[];
  hunks?: HunkRef[];
  parts?: FileParts;
  /** Redo makes the scope's changes again instead. */
  redo?: boolean;
  editID?: string;
  undoID?: string;
}

/** Undone is what an undo did. */
export interface Undone {
  restored: string[];
  skipped: Skipped[];
  /** UndoID reverses it. It is empty if nothing was restored. */
  undoID: string;
}

/** UpdateWaiting says whether another build will take over as soon as nothing is running. */
export interface UpdateWaiting {
  waiting: boolean;
}

/**
 * Viewing is what a tab shows. The tab reports it when that changes, and again for each [events.Attention] by
 * which the session needs the user. That shows that its connection is alive, so no tab needs a heartbeat.
 */
export interface Viewing {
  tab: string;
  /** Sequence rises with each of the tab's reports, which may overtake each other. */
  sequence: number;
  /** SessionID is absent while the tab is hidden, or shows none. */
  sessionID?: string;
  /** Updated is the session's time of update, up to which it has now been read. */
  updated?: number;
}

/** Way is how one of the tasks that try the same prompt has gone. */
export interface Way {
  session: Session;
  model?: ModelRef;
  /** Answer is the last text that the model wrote, and Failure is set if its last reply ended in one. */
  answer: string;
  failure?: Failure;
  /** Duration adds up the time from each prompt to the end of its last reply, in milliseconds. */
  duration: number;
}

/** Widget is the lines that an extension shows beside the editor. They may hold ANSI escapes. */
export interface Widget {
  key: string;
  lines: string[];
  /** under the editor rather than above it */
  below?: boolean;
}

/** WorkerMoved says that an extension has moved a worker to this session, from the previous one. */
export interface WorkerMoved {
  sessionID: string;
  previous: string;
}

/** WrittenMessage is the model's proposal for a commit. */
export interface WrittenMessage {
  message: string;
}

// Code generated from the Go types. DO NOT EDIT: change those or scripts/wiretypes, and run scripts/generate.

export const VERSION = 1;

export const EXTENSION_OUTDATED = "extension-outdated";

export type ParamsOf<M extends keyof Requests> = Parameters<Requests[M]>[0];
export type ResultOf<M extends keyof Requests> = ReturnType<Requests[M]>;

/** AbortParams stops the run. */
export interface AbortParams {
  sessionId: string;
  /** KeepEditor leaves the terminal's editor as it is; else Pi moves the queued prompts into it. */
  keepEditor?: boolean;
}

/** AnswerParams closes a [Question]. With neither Value nor Confirmed, it dismisses the dialog. */
export interface AnswerParams {
  sessionId: string;
  id: string;
  value?: string;
  confirmed?: boolean;
}

/** Applied is what an edit did. */
export interface Applied {
  resource: Resource;
  created: string[];
  changed: string[];
  notes?: string[];
}

/** ApplyParams is another extension's edit. */
export interface ApplyParams {
  sessionId: string;
  callId: string;
  source: string;
  ops: Operation[];
}

/** BeforeToolParams lets the sidecar record the project's files before a tool changes them. */
export interface BeforeToolParams {
  sessionId: string;
  callId: string;
  tool: string;
  /** ReadOnly is the tool's own word that it changes nothing. */
  readOnly?: boolean;
  /** Asked is when the tool began to wait, in milliseconds since 1970. It is zero if the tool does not wait. */
  asked: number;
  /** Path is the file that Pi's edit or write is about to change, as that tool will read the path. */
  path?: string;
}

export interface BlockDelta {
  sessionId: string;
  type: "delta";
  index: number;
  delta: string;
}

export interface BlockSet {
  sessionId: string;
  type: "block";
  index: number;
  block: unknown;
}

/** Call names a surface request, so that it can be aborted. */
export interface Call {
  sessionId: string;
  callId: string;
}

/** Catalog is what a Pi offers in its folder. */
export interface Catalog {
  current?: ModelRef;
  models: Model[];
  tools: Tool[];
  commands: Command[];
  /** Default is the model that Pi's settings give a new session, if they name one. */
  default?: ModelRef;
}

/** ClaimParams asks for a session file that Pi is about to open. */
export interface ClaimParams {
  file: string;
}

/** Command is an extension's command, a prompt template or a skill. */
export interface Command {
  name: string;
  description: string;
  /** extension, prompt or skill */
  source: string;
  path: string;
  scope: string;
}

/** CompactParams compacts the context. */
export interface CompactParams {
  sessionId: string;
  instructions?: string;
}

export interface CompactionFailed {
  sessionId: string;
  type: "compaction_failed";
  error: string;
}

/** CompleteParams asks the session's model one question, outside the conversation. */
export interface CompleteParams {
  sessionId: string;
  system: string;
  prompt: string;
}

/** Completion is the model's answer. */
export interface Completion {
  text: string;
}

/** ConfigureParams sets whichever of the two is given. */
export interface ConfigureParams {
  sessionId: string;
  model?: ModelRef;
  thinking?: string;
}

/** Content is a block of text or a base64 image, as Pi takes them. */
export type Content = TextContent | ImageContent;

/** ContextUsage has no Tokens or Percent between a compaction and the next reply. */
export interface ContextUsage {
  tokens: number | null;
  contextWindow: number;
  percent: number | null;
}

export interface Delivered {
  sessionId: string;
  type: "delivered";
  inputId: string;
}

export type Delivery = "steer" | "followUp";

export interface Dequeued {
  sessionId: string;
  type: "dequeued";
  inputId: string;
}

/** Stored with a message. Of its fields, the extension knows only these. */
export type Detail = { version: 1; text?: string; viewed?: { path: string; text?: string }; dropped?: string };

/** Dialog is the kind and title of an open dialog, as Pi reports them. See also [Question]. */
export interface Dialog {
  kind: string;
  title: string;
}

export type Disposition = "started" | "queued" | "handled" | "deferred" | "unconfirmed";

/** DrawParams has a worker draw its screens and widgets, which it does not do while no page shows its session. */
export interface DrawParams {
  sessionId: string;
  /** Columns, unless it is zero, is their width from now on. */
  columns?: number;
}

/** EditorTextParams is text that an extension has put in the editor. */
export interface EditorTextParams {
  sessionId: string;
  text: string;
}

/** Image is an element's picture. */
export interface ElementImage {
  elementId: string;
  mime: string;
  data: string;
}

/** Entry is a line of a session that has no file to read it from. */
export interface Entry {
  sessionId: string;
  entry: unknown;
}

/** Flags are arguments for another Pi. Their paths are absolute. */
export interface Flags {
  /** Extensions has what each -e names, apart from Easel. */
  extensions?: string[];
  /** Model has the flags that choose a model. A stored session keeps its own instead. */
  model?: string[];
  /** Other has all the others but those that name a session, a mode or a prompt, or that limit tools. */
  other?: string[];
}

/** ForkParams copies the branch that ends at LeafID into a new file, without switching to it. */
export interface ForkParams {
  sessionId: string;
  leafId: string;
}

/** Forked has no File if the branch holds no conversation. */
export interface Forked {
  file?: string;
}

export interface ImageContent {
  type: "image";
  data: string;
  mimeType: string;
  /** MaxBytes has the extension scale an image down until its Data is no longer than this. */
  maxBytes?: number;
}

/** InitializeParams introduces a Pi process. */
export interface InitializeParams {
  /** if absent, the sidecar assumes its own version */
  version: number;
  pid: number;
  /** Pi's mode: tui, rpc, json or print */
  mode: string;
  /** StartedAt is when Pi started, in epoch milliseconds. */
  startedAt?: number;
  /** Command starts another Pi like this one. Extension is the path from which this Pi loaded Easel. */
  command?: string[];
  extension?: string;
  /** ToolLimits are those of Pi's command line, which workers keep to. */
  toolLimits?: ToolLimits;
  /** Flags are the rest of Pi's command line that workers take. */
  flags?: Flags;
  /** Token and Port carry the secret and the address over a restart of the sidecar. */
  token?: string;
  port?: number;
  /** TokenSince is when the extension made or got the token, in epoch milliseconds. */
  tokenSince?: number;
}

/** InitializeResult says where the page is. */
export interface InitializeResult {
  version: number;
  url: string;
  /** Recording asks for every entry, even those in the session's file, so that the script can be replayed without it. */
  recording?: boolean;
}

/** InstalledPackage is what Pi finds for a source. */
export interface InstalledPackage {
  source: string;
  scope: PackageScope;
  /** Path is empty if the package is not on the disk. */
  path?: string;
  /** Resources counts the extensions, skills, prompt templates and themes in it. */
  resources: number;
}

/** KeysParams is input for a screen. Each item is one key or one paste, as a terminal sends it. */
export interface KeysParams {
  sessionId: string;
  id: string;
  keys: string[];
}

/** LeaveParams moves Pi to a new session, because another process writes this one. */
export interface LeaveParams {
  sessionId: string;
  reason: string;
}

/** What the sidecar asks of the extension, whichever session is open. */
export interface LinkMethods {
  "sidecar/restart": () => void;
  "sidecar/stop": () => void;
  "token/set": (params: TokenParams) => void;
}

/** ListPackagesParams says whether the project's settings may be read. */
export interface ListPackagesParams {
  trusted: boolean;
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

/** LoginParams starts a login. */
export interface LoginParams {
  provider: string;
  method: LoginMethod;
}

/** LoginPrompt is something that a provider asks during a login. */
export interface LoginPrompt {
  id: string;
  kind: "text" | "secret" | "select" | "manual_code";
  message: string;
  placeholder?: string;
  options?: LoginOption[];
}

/** LoginStep has one of its fields set. */
export interface LoginStep {
  notice?: LoginNotice;
  prompt?: LoginPrompt;
  /** Withdrawn is the id of a prompt that needs no answer any more, as when the browser has delivered the code itself. */
  withdrawn?: string;
}

/** LogoutParams removes a provider's stored key or login. */
export interface LogoutParams {
  provider: string;
}

/** What the sidecar asks of the extension. */
export interface Methods {
  "catalog/list": () => Promise<Catalog>;
  "extensions/others": (params: Target) => boolean | Promise<boolean>;
  "images/resize": (params: ResizeParams) => Resized | Promise<Resized>;
  "render/entries": (params: RenderParams) => Rendered | Promise<Rendered>;
  "render/running": (params: Target) => Rendered | Promise<Rendered>;
  "request/measure": (params: Target) => RequestSize | Promise<RequestSize>;
  sendUserMessage: (params: Send) => Sent | Promise<Sent>;
  "session/abort": (params: AbortParams) => void | Promise<void>;
  "session/compact": (params: CompactParams) => void | Promise<void>;
  "session/complete": (params: CompleteParams) => Completion | Promise<Completion>;
  "session/configure": (params: ConfigureParams) => void | Promise<void>;
  "session/entries": (params: Target) => void | Promise<void>;
  "session/fork": (params: ForkParams) => Forked | Promise<Forked>;
  "session/leave": (params: LeaveParams) => void | Promise<void>;
  "session/navigate": (params: NavigateParams) => void | Promise<void>;
  "session/reload": (params: Target) => void | Promise<void>;
  "session/rename": (params: RenameParams) => void | Promise<void>;
  "session/reopen": (params: Target) => void | Promise<void>;
  "session/sync": (params: Target) => void | Promise<void>;
  "session/warn": (params: WarnParams) => void | Promise<void>;
  "session/withdraw": (params: WithdrawParams) => void | Promise<void>;
  "shell/abort": (params: Target) => void | Promise<void>;
  "shell/run": (params: ShellParams) => ShellResult | Promise<ShellResult>;
  "subagent/stop": (params: SubagentParams) => void | Promise<void>;
  "ui/answer": (params: AnswerParams) => boolean | Promise<boolean>;
  "ui/draw": (params: DrawParams) => void | Promise<void>;
  "ui/keys": (params: KeysParams) => boolean | Promise<boolean>;
}

/** Model is one that Pi has a key for. */
export interface Model {
  id: string;
  name: string;
  provider: string;
  providerName: string;
  api: string;
  contextWindow: number;
  maxTokens: number;
  reasoning: boolean;
  images: boolean;
  thinkingLevels: string[];
  cost: {
    input: number;
    output: number;
    cacheRead: number;
    cacheWrite: number;
  };
  /** Virtual models route each request to another model. */
  virtual?: boolean;
  /** Hidden models are left out of Pi's picker by enabledModels or --models. They can still be named. */
  hidden?: boolean;
}

/** ModelRef names a model. */
export interface ModelRef {
  providerID: string;
  modelID: string;
}

/** NavigateParams moves to an entry, or to just before it if it is a prompt, and records the move. */
export interface NavigateParams {
  sessionId: string;
  entryId: string;
  /** the message that the move reverts */
  revert?: string;
  /** where undoing that leads, if not to the current leaf */
  from?: string;
}

/** What the extension tells the sidecar. */
export interface Notifications {
  "agent/pre-step-timeout": PreStepTimeoutParams;
  "login/step": LoginStep;
  "render/available": RenderableParams;
  "render/changed": Target;
  "session/changed": State;
  "session/ended": Target;
  "session/entry": Entry;
  "session/event": SessionEvent;
  "session/started": Started;
  "shell/output": ShellOutputParams;
  "subagent/messages": SubagentMessagesParams;
  "surface/abort": Call;
  "ui/editor-text": EditorTextParams;
  "ui/notify": NotifyParams;
  "ui/screen": ScreenParams;
}

/** NotifyParams is an extension's notice to the user. */
export interface NotifyParams {
  sessionId: string;
  /** info, warning or error */
  level: string;
  message: string;
  /** Code is set if the notice is Easel's own, and Detail is then the cause that it mentions. */
  code?: string;
  detail?: string;
}

/** OpenParams asks for the page. */
export interface OpenParams {
  /** LinkOnly starts no browser. */
  linkOnly?: boolean;
  /** QR asks for the link as a QR code, and starts no browser. */
  qr?: boolean;
}

/** Opened says whether a browser was started. If not, the user needs the link. */
export interface Opened {
  opened: boolean;
  /** SessionID goes in the link. The extension adds the token itself, which keeps the token out of recordings. */
  sessionId: string;
  /** QR is the code and its caption, as lines for a terminal. It holds the token, so a recording sidecar makes none. */
  qr?: string[];
}

/** One edit of a document. */
export type Operation = { op: string; payload: Record<string, unknown> };

/** Original is what a page needs to find a mention's content again, once its ids name something else. */
export interface Original {
  /** Elements are the selection as its surface published it. */
  elements: { id: string; type: string; [field: string]: unknown }[];
  anchor?: unknown;
}

/** PackageRef names a package. A relative path starts at the folder of its scope's settings. */
export interface PackageRef {
  source: string;
  scope: PackageScope;
}

export type PackageScope = "user" | "project";

/** Plan is what a call of a surface tool would do, in the terms of Pi's own tools. */
export interface Plan {
  /** Document is the one that the call is for. */
  document?: string;
  /** Writes has the absolute path of each file that it would write. */
  writes?: string[];
  /** Run is set if it would run code. */
  run?: Run;
}

/** PreStepParams is one input from the user, or with no Text a run that has none. */
export interface PreStepParams {
  sessionId: string;
  inputId: string;
  text: string;
  images?: ImageContent[];
  /** ImageSizes are the lengths of the input's images in base64. The sidecar's own prompts come without Images. */
  imageSizes?: number[];
  /** TextOnly says that the session's model cannot see images. */
  textOnly?: boolean;
}

/** PreStepResult is what the sidecar adds to the input. */
export interface PreStepResult {
  /** Tools turns the surface tools on. */
  tools?: boolean;
  mention?: string;
  images?: ImageContent[];
  /** Detail is stored with the message as it is. Its field "text" is the hidden message. */
  detail?: Detail;
  /** Warning is for the user at the terminal. */
  warning?: string;
  /** Refused stops the input and returns it to the editor. Taken stops it because the sidecar will send it again. */
  refused?: boolean;
  taken?: boolean;
}

/** PreStepTimeoutParams names an input that goes ahead without the answer to its pre-step. */
export interface PreStepTimeoutParams {
  sessionId: string;
  inputId: string;
}

/** What the sidecar asks only of a Pi that it has started itself. */
export interface ProbeMethods {
  "login/answer": (params: LoginAnswer) => void | Promise<void>;
  "packages/list": (params: ListPackagesParams) => InstalledPackage[] | Promise<InstalledPackage[]>;
  "packages/locate": (params: PackageRef) => InstalledPackage | Promise<InstalledPackage>;
  "providers/list": () => Promise<Provider[]>;
  "providers/login": (params: LoginParams) => void | Promise<void>;
  "providers/logout": (params: LogoutParams) => void | Promise<void>;
}

/** A SessionEvent without its session. */
export type Progress = { [E in SessionEvent as E["type"]]: Omit<E, keyof Target> }[SessionEvent["type"]];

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

/** Question is another extension's open dialog that can be answered from outside the terminal. */
export interface Question {
  id: string;
  /** confirm, select, input, editor or custom */
  kind: string;
  title: string;
  message?: string;
  options?: string[];
  placeholder?: string;
  prefill?: string;
  /** Code names the title, and Detail is the command, file or session that the question is about. */
  code?: string;
  detail?: string;
  /** Reasons are the paragraphs of the text, if they depend on more than the code. */
  reasons?: Reason[];
}

/** Queued is a prompt that waits for its turn. */
export interface Queued {
  id: string;
  text: string;
  delivery: Delivery;
}

/** Reason is a paragraph of a question. Detail is the name or the code that it mentions. */
export interface Reason {
  code: string;
  detail?: string;
}

/** RenameParams names the session. */
export interface RenameParams {
  sessionId: string;
  name: string;
}

/** RenderParams asks how some entries look. */
export interface RenderParams {
  /** File has the entries. Without it, they are those of the session that Pi has open. */
  file?: string;
  entryIds: string[];
}

/** RenderableParams names entries that have a renderer. A tool call is named by the entry of its result. */
export interface RenderableParams {
  sessionId: string;
  entryIds: string[];
  /** Outdated has earlier ones that may look different by now. */
  outdated?: string[];
}

/** Rendered leaves out the entries for which no renderer shows anything. */
export interface Rendered {
  entries: RenderedEntry[];
}

/** RenderedEntry is the lines that Pi's terminal shows for an entry. They may hold ANSI escapes. */
export interface RenderedEntry {
  /** EntryID is, for a running call, the session's leaf as the call began. */
  entryId: string;
  /** CallID is set for a tool call. IsMessage is set for a custom message, and neither for a custom entry. */
  callId?: string;
  isMessage?: boolean;
  folded: string[];
  /** Unfolded is absent if it is the same. */
  unfolded?: string[];
}

export interface ReplyStart {
  sessionId: string;
  type: "reply_start";
  message: unknown;
}

/** RequestLimits are those that Pi knows for a model. Zero means that it knows none. */
export interface RequestLimits {
  bytes?: number;
  requestImages?: number;
  messageImages?: number;
}

/** RequestSize is what the session's model would be sent now, with the messages in Pi's queue. */
export interface RequestSize {
  limits: RequestLimits;
  /** Bytes counts text and images, the latter in base64. */
  bytes: number;
  images: number;
  /** StepImages are those in the tools' results since the model's last reply. */
  stepImages: number;
}

/** What the extension asks of the sidecar. */
export interface Requests {
  "agent/after-tool": (params: Call) => null;
  "agent/before-tool": (params: BeforeToolParams) => null;
  "agent/pre-step": (params: PreStepParams) => PreStepResult;
  "agent/step-ended": (params: Target) => null;
  initialize: (params: InitializeParams) => InitializeResult;
  "page/open": (params: OpenParams) => Opened;
  "session/claim": (params: ClaimParams) => null;
  "surface/apply": (params: ApplyParams) => Applied;
  "surface/isLive": (params: Target) => boolean;
  "surface/plan": (params: ToolParams) => Plan;
  "surface/readSelections": (params: Call) => Selection[];
  "surface/register": (params: SurfaceModule) => null;
  "surface/tool": (params: ToolParams) => ToolResult;
}

/** ResizeParams asks for the images that have MaxBytes to be scaled down. */
export interface ResizeParams {
  sessionId: string;
  images: ImageContent[];
}

/** Resized answers [ResizeParams]. */
export interface Resized {
  content: Content[];
  /** Notes tell the model the images' original sizes, as Pi does when it resizes one. */
  notes: string[];
  /** Failed says that an image could not be scaled down. Content has it as it was. */
  failed?: boolean;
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

/** Run is code, and the program that runs it. */
export interface Run {
  program: string;
  code: string;
  /** NeedsConsent says that the program came with the project, and that the user has not yet allowed it. */
  needsConsent?: boolean;
}

export interface RunEnd {
  sessionId: string;
  type: "run_end";
}

/** ScreenParams is what a screen shows now. It has no lines while only the terminal can show it. */
export interface ScreenParams {
  sessionId: string;
  id: string;
  lines: string[];
}

/** Selection is what the user has selected in one document. */
export interface Selection {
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

/** Send is a prompt. Its InputID comes back in the pre-step, the queue and the Delivered event. */
export interface Send {
  sessionId: string;
  inputId: string;
  text: string;
  images?: ImageContent[];
  delivery: Delivery;
  /** ImageNotes are those of [Resized]. They go in the hidden message. */
  imageNotes?: string[];
}

/** Sent answers a [Send]. */
export interface Sent {
  disposition: Disposition;
}

/** Event is progress that is not in the session's entries yet. */
export type SessionEvent =
  ReplyStart | BlockSet | BlockDelta | ToolOutput | Delivered | Dequeued | RunEnd | CompactionFailed;

/** ShellOutputParams is what the running command has printed since the last report, or the end of that. */
export interface ShellOutputParams {
  sessionId: string;
  delta: string;
}

/** ShellParams runs a command in the session's folder, and stores it with its output. */
export interface ShellParams {
  sessionId: string;
  command: string;
  /** ExcludeFromContext keeps the command and its output from the model, as "!!" does. */
  excludeFromContext?: boolean;
}

/** ShellResult has no ExitCode if the command was cancelled. */
export interface ShellResult {
  output: string;
  exitCode?: number;
  cancelled: boolean;
}

/** Started announces the one session that a connection holds. It is repeated after a reload. */
export interface Started {
  sessionId: string;
  /** empty until Pi has written it */
  file?: string;
  /** the end of the active branch */
  leafId?: string;
  /** the newest entry that Pi knows of */
  lastId?: string;
  busy?: boolean;
  compacting?: boolean;
  queue?: Queued[];
  waiting?: Dialog;
  /** What other extensions show. A worker's plain dialogs come over Pi's own RPC instead. */
  questions?: Question[];
  widgets?: Widget[];
  statuses?: StatusText[];
  /** Subagents are the latest that this Pi has run in the session, oldest first. */
  subagents?: Subagent[];
  /** BusyPackages are those that say they have background work. */
  busyPackages?: string[];
  /** Processes counts those that a worker's tools have started, and that are still running. */
  processes?: number;
  model?: ModelRef;
  thinking?: string;
  thinkingLevels?: string[];
  context?: ContextUsage;
  cwd: string;
  sessionDir?: string;
  created: number;
  /** Trusted says whether Pi loaded the project's own resources. It is absent if there are none. */
  trusted?: boolean;
  /** RetryDelay is Pi's first pause before a retry, in milliseconds; each further one doubles, up to MaxRetryDelay. */
  retryDelay?: number;
  maxRetryDelay?: number;
}

/** State is all that can change about a session, sent whole whenever any of it does. */
export interface State {
  sessionId: string;
  /** empty until Pi has written it */
  file?: string;
  /** the end of the active branch */
  leafId?: string;
  /** the newest entry that Pi knows of */
  lastId?: string;
  busy?: boolean;
  compacting?: boolean;
  queue?: Queued[];
  waiting?: Dialog;
  /** What other extensions show. A worker's plain dialogs come over Pi's own RPC instead. */
  questions?: Question[];
  widgets?: Widget[];
  statuses?: StatusText[];
  /** Subagents are the latest that this Pi has run in the session, oldest first. */
  subagents?: Subagent[];
  /** BusyPackages are those that say they have background work. */
  busyPackages?: string[];
  /** Processes counts those that a worker's tools have started, and that are still running. */
  processes?: number;
  model?: ModelRef;
  thinking?: string;
  thinkingLevels?: string[];
  context?: ContextUsage;
}

/** StatusText is an extension's entry in the status line. It may hold ANSI escapes. */
export interface StatusText {
  key: string;
  text: string;
}

/** Subagent is an agent that an extension runs for the session, whichever package that is. */
export interface Subagent {
  id: string;
  label: string;
  state: SubagentState;
  /** CallID is the tool call that started it, if one did, and EntryID the leaf as that call began. */
  callId?: string;
  entryId?: string;
  /** Step is the tool that it is using, with its main argument. */
  step?: string;
  cost?: number;
  /** File has its session, if that is saved. */
  file?: string;
  /** Background says that no running call waits for it. */
  background?: boolean;
  canStop?: boolean;
}

/** SubagentMessagesParams has further messages of a subagent whose session is not saved. */
export interface SubagentMessagesParams {
  sessionId: string;
  id: string;
  /** From is how many came before these. */
  from: number;
  messages: unknown[];
}

/** SubagentParams names a subagent. */
export interface SubagentParams {
  sessionId: string;
  id: string;
}

export type SubagentState = "queued" | "running" | "done" | "failed" | "stopped" | "unknown";

/** RegisterParams adds a browser module. */
export interface SurfaceModule {
  id: string;
  modulePath: string;
}

/** Target names a session by Pi's own id. */
export interface Target {
  sessionId: string;
}

export interface TextContent {
  type: "text";
  text: string;
}

/** TokenParams replaces the terminal's token, whose old value is no longer accepted. */
export interface TokenParams {
  token: string;
}

/** Tool is one that the model can call. */
export interface Tool {
  name: string;
  description: string;
  parameters: unknown;
}

/** ToolLimits are Pi's flags that limit the model's tools. */
export interface ToolLimits {
  /** absent without --tools; an empty list allows none */
  tools?: string[];
  excludeTools?: string[];
  noTools?: boolean;
  noBuiltinTools?: boolean;
  noMcp?: boolean;
}

export interface ToolOutput {
  sessionId: string;
  type: "tool";
  message?: unknown;
  callId: string;
}

/** ToolParams is the model's call of a surface tool. */
export interface ToolParams {
  sessionId: string;
  callId: string;
  name: string;
  arguments: unknown;
  /** EditID is stored with the result of an edit, so that the page finds the edit's card in the transcript. */
  editId?: string;
  turn?: Turn;
  /** Approved is the plan that Pi's guards have let through. The call is refused if it would now do anything else. */
  approved?: Plan;
}

/** ToolResult goes to the model. */
export interface ToolResult {
  content: Content[];
  /** IsError marks a failure that has more to show than its message. */
  isError?: boolean;
}

/** Turn describes the user's message that the agent is working on. */
export interface Turn {
  /** Began is the message's time, in milliseconds since 1970. */
  began: number;
  /** Selected has the path of each selection and note that it carried. */
  selected?: string[];
  /** Edited is when one of Pi's tools that can change files last ended in this turn, in the same unit. */
  edited?: number;
}

/** WarnParams is for the user at the terminal. */
export interface WarnParams {
  sessionId: string;
  message: string;
}

/** Widget is the lines that an extension shows beside the editor. They may hold ANSI escapes. */
export interface Widget {
  key: string;
  lines: string[];
  /** under the editor rather than above it */
  below?: boolean;
}

/** WithdrawParams drops the inputs that Pi has neither queued nor started. */
export interface WithdrawParams {
  sessionId: string;
  inputIds: string[];
}

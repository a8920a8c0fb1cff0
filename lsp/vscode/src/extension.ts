// Starts `mtqe lsp` once a file is open that may hold translations, and connects the commands and views to it.

import { homedir } from "node:os";
import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, State } from "vscode-languageclient/node";
import { findProgram } from "./program";
import { type Doubt, editAt, ReviewQueue } from "./queue";
import { type Status, showNotRunning, showStatus } from "./status";

const SURELY_TRANSLATIONS = /\.(po|xlf|xliff|sdlxliff|mqxliff|mxliff|tmx|arb|ftl|strings)$/i;
const PERHAPS_TRANSLATIONS = /\.(json|jsonl|ndjson|ya?ml|xml|ts|csv|tsv|properties)$/i;

let client: LanguageClient | undefined;
let lastStart: Promise<void> | undefined;
let hasExplained = false;
const statuses = new Map<string, Status>();
const log = vscode.window.createOutputChannel("mtqe", { log: true });
const item = vscode.window.createStatusBarItem("mtqe.status", vscode.StatusBarAlignment.Left);
const queue = new ReviewQueue(async (uri) => (await ask<Doubt[]>("mtqe.queue", uri)) ?? []);

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const commands = {
    "mtqe.goToNext": "mtqe.next",
    "mtqe.acceptSegment": "mtqe.accept",
    "mtqe.showProgress": "mtqe.progress",
    "mtqe.downloadModel": "mtqe.download",
  };
  item.name = "mtqe";
  context.subscriptions.push(
    item,
    log,
    vscode.window.registerTreeDataProvider("mtqe.reviewQueue", queue),
    ...Object.entries(commands).map(([ours, theirs]) => vscode.commands.registerCommand(ours, () => atCursor(theirs))),
    vscode.commands.registerCommand("mtqe.edit", editAt),
    vscode.commands.registerCommand("mtqe.restart", () => start(true)),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.workspace.onDidOpenTextDocument(startFor),
    vscode.workspace.onDidCloseTextDocument((document) => statuses.delete(document.uri.toString())),
    vscode.workspace.onDidGrantWorkspaceTrust(() => lastStart && start(false)),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (lastStart && event.affectsConfiguration("mtqe")) void start(event.affectsConfiguration("mtqe.path"));
    }),
  );
  vscode.workspace.textDocuments.forEach(startFor);
  // A config may make a translation of any file.
  if ((await vscode.workspace.findFiles("**/.mtqe.yaml", "**/node_modules/**", 1)).length && !lastStart) void start(true);
}

export async function deactivate(): Promise<void> {
  await client?.dispose();
}

function startFor(document: vscode.TextDocument): void {
  if (document.uri.scheme !== "file" || client) return;
  const isSure = SURELY_TRANSLATIONS.test(document.fileName);
  if (isSure ? !hasExplained : !lastStart && PERHAPS_TRANSLATIONS.test(document.fileName)) void start(isSure);
}

/** `explains` is whether to say how to install mtqe: not to someone who only opened some JSON. */
function start(explains: boolean): Promise<void> {
  hasExplained ||= explains;
  return (lastStart = (lastStart ?? Promise.resolve()).then(() => startAfresh(explains)));
}

async function startAfresh(explains: boolean): Promise<void> {
  await client?.dispose().catch((error) => log.warn(String(error)));
  client = undefined;
  statuses.clear();
  const settings = vscode.workspace.getConfiguration("mtqe");
  const setting = settings.get("path", "").trim();
  const command = await findProgram(setting);
  if (!command) {
    if (explains) void explainInstalling(setting);
    return refresh();
  }
  const args = ["lsp"];
  for (const name of ["predictor", "sensitivity", "threshold"]) {
    const value = settings.get(name) ?? "";
    if (value !== "") args.push(`--${name}=${value}`);
  }
  log.info(`starting ${command}`);
  client = new LanguageClient(
    "mtqe",
    { command, args, options: { cwd: homedir() } },
    {
      // The server decides what a translation is, and needs unsaved configs, glossaries and sources too.
      documentSelector: [{ scheme: "file" }],
      outputChannel: log,
      middleware: {
        provideInlayHints: (document, range, token, next) => {
          const hints = next(document, range, token); // The request also tells the server what is in view.
          return settings.get("showScores") ? hints : [];
        },
      },
    },
  );
  client.onDidChangeState(refresh);
  client.onNotification("mtqe/status", (status: Status) => {
    statuses.set(vscode.Uri.parse(status.uri).toString(), status);
    refresh();
  });
  await client.start().catch((error) => log.error(String(error)));
}

async function explainInstalling(setting: string): Promise<void> {
  const trust = vscode.workspace.isTrusted ? "" : " A copy inside this workspace is used only once you trust it.";
  const message = setting
    ? "The setting mtqe.path names no program."
    : `mtqe was not found. In a clone of mtqe, run "pipx install .", or set mtqe.path to where it is installed.${trust}`;
  const choice = await vscode.window.showWarningMessage(message, "Open Settings", "Try Again");
  if (choice === "Open Settings") await vscode.commands.executeCommand("workbench.action.openSettings", "mtqe.path");
  if (choice === "Try Again") await start(true);
}

function refresh(): void {
  const document = vscode.window.activeTextEditor?.document;
  const status = document && statuses.get(document.uri.toString());
  const isStopped = !client || client.state === State.Stopped || client.state === State.StartFailed;
  if (status?.isTranslation && !isStopped) showStatus(item, status);
  else if (isStopped && document && (status || SURELY_TRANSLATIONS.test(document.fileName))) showNotRunning(item);
  else item.hide();
  void vscode.commands.executeCommand("setContext", "mtqe.inTranslation", Boolean(status?.isTranslation));
  queue.refresh();
}

async function atCursor(command: string): Promise<void> {
  await (client ? lastStart : start(true));
  const editor = vscode.window.activeTextEditor;
  await ask(command, editor?.document.uri, editor?.selection.active);
}

async function ask<Result>(command: string, uri?: vscode.Uri, cursor?: vscode.Position): Promise<Result | undefined> {
  if (!client?.isRunning()) return undefined;
  const convert = client.code2ProtocolConverter;
  const place = { uri: uri && convert.asUri(uri), position: cursor && convert.asPosition(cursor) };
  return client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [place] });
}

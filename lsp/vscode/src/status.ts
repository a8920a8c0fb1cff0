// The status-bar item.

import * as vscode from "vscode";

/** The server's `mtqe/status` notification. */
export interface Status {
  uri: string;
  isTranslation: boolean;
  segments: number;
  scored: number;
  waiting: number;
  doubtful: number;
  resolved: number;
  edited: number;
  hter: number;
  isBroken: boolean;
  modelProblem: string | null;
  needsDownload: boolean;
}

export function showStatus(item: vscode.StatusBarItem, status: Status): void {
  const isClean = !status.doubtful && !status.isBroken;
  const parts = [`${status.doubtful} doubtful`];
  if (status.resolved) parts.push(`${status.resolved} resolved`);
  if (status.edited) parts.push(`HTER ${status.hter.toFixed(1)}`);
  if (status.isBroken) parts.push("syntax error");
  if (status.waiting) parts.push(`${status.waiting} to score`);
  else if (!status.scored || status.modelProblem) parts.push(status.needsDownload ? "get the model" : "rules only");
  item.text = `$(${status.waiting ? "sync~spin" : isClean ? "check" : "warning"}) mtqe: ${parts.join(" · ")}`;
  item.tooltip = [
    `${status.scored} of ${status.segments} segments scored, ${status.edited} edited since opening.`,
    status.modelProblem,
    status.needsDownload ? "Click to download the model." : "Click for the next doubtful segment.",
  ]
    .filter(Boolean)
    .join("\n");
  item.command = status.needsDownload ? "mtqe.downloadModel" : "mtqe.goToNext";
  item.show();
}

export function showNotRunning(item: vscode.StatusBarItem): void {
  item.text = "$(error) mtqe: not running";
  item.tooltip = "Click to try again.";
  item.command = "mtqe.restart";
  item.show();
}

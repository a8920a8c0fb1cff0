// The review queue: the doubtful segments of the active file, worst first.

import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";

/** An item of the server's `mtqe.queue` command. */
export interface Doubt {
  range: Range;
  score: number | null;
  severity: "error" | "warning";
  code: string;
  message: string;
  source: string;
  target: string;
}

export class ReviewQueue implements vscode.TreeDataProvider<vscode.TreeItem> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(private readonly doubtsIn: (uri: vscode.Uri) => Promise<Doubt[]>) {}

  refresh(): void {
    this.changed.fire();
  }

  getTreeItem(item: vscode.TreeItem): vscode.TreeItem {
    return item;
  }

  async getChildren(): Promise<vscode.TreeItem[]> {
    const uri = vscode.window.activeTextEditor?.document.uri;
    return uri ? (await this.doubtsIn(uri)).map((doubt) => toItem(uri, doubt)) : [];
  }
}

/** Unlike `vscode.open` from a view, this moves the focus, so that one can type at once. */
export async function editAt(uri: vscode.Uri, cursor: vscode.Position): Promise<void> {
  await vscode.window.showTextDocument(uri, { selection: new vscode.Range(cursor, cursor) });
}

function toItem(uri: vscode.Uri, doubt: Doubt): vscode.TreeItem {
  const { line, character } = doubt.range.start;
  const score = doubt.score === null ? "" : `${Math.floor(doubt.score)} · `;
  const colour = doubt.severity === "error" ? "problemsErrorIcon.foreground" : "problemsWarningIcon.foreground";
  return {
    label: score + (doubt.target.trim() || "(blank)").replace(/\s+/g, " "),
    description: doubt.code,
    tooltip: `${doubt.message}\n\nSource: ${doubt.source}`,
    iconPath: new vscode.ThemeIcon(doubt.severity, new vscode.ThemeColor(colour)),
    command: { title: "Go to the segment", command: "mtqe.edit", arguments: [uri, new vscode.Position(line, character)] },
  };
}

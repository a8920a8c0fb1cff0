// Finds the mtqe program.

import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

const [SCRIPTS, PROGRAM] = process.platform === "win32" ? ["Scripts", "mtqe.exe"] : ["bin", "mtqe"];

interface PythonApi {
  environments: { getActiveEnvironmentPath(): { path: string } };
}

export async function findProgram(setting: string): Promise<string | undefined> {
  // A stranger's workspace may hold a program of this name, or choose the Python environment.
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []).map((f) => f.uri.fsPath) : [];
  const onPath = (name: string) => (process.env.PATH ?? "").split(path.delimiter).map((dir) => path.join(dir, name));
  let candidates: string[];
  if (setting) {
    const given = setting.replace(/^~(?=[\\/])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
    candidates = [given, ...folders.map((folder) => path.join(folder, given))];
    candidates.push(...(path.basename(given) === given ? onPath(given) : []));
  } else {
    const environments = [
      ...(await activeEnvironment()),
      process.env.VIRTUAL_ENV ?? "",
      process.env.CONDA_PREFIX ?? "",
      ...folders.flatMap((folder) => [path.join(folder, ".venv"), path.join(folder, "venv")]),
    ];
    candidates = [
      ...environments.map((environment) => path.join(environment, SCRIPTS, PROGRAM)),
      ...onPath(PROGRAM),
      // Where pipx and uv put it, which a desktop's PATH often lacks.
      path.join(homedir(), ".local", "bin", PROGRAM),
    ];
  }
  return candidates.filter((candidate) => path.isAbsolute(candidate)).find(isProgram);
}

async function activeEnvironment(): Promise<string[]> {
  const python = vscode.workspace.isTrusted ? vscode.extensions.getExtension<PythonApi>("ms-python.python") : undefined;
  try {
    const interpreter = (await python?.activate())?.environments.getActiveEnvironmentPath().path;
    // It is the environment itself, or a program in it or in its scripts.
    return interpreter ? [interpreter, path.dirname(interpreter), path.dirname(path.dirname(interpreter))] : [];
  } catch {
    return [];
  }
}

function isProgram(candidate: string): boolean {
  try {
    accessSync(candidate, constants.X_OK);
    return statSync(candidate).isFile();
  } catch {
    return false;
  }
}

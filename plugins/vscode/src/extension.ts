// Starts `linkcbr lsp`, which does all the rest. VS Code does not load this in a workspace that is not trusted.

import * as vscode from "vscode";
import { LanguageClient, type Middleware } from "vscode-languageclient/node";

import { findProgram } from "./find";

const PAGES = "**/*.{md,markdown,mdown,mkdn,mkd,mdx,rst,rest,html,htm,xhtml}";
const INSTALL =
  "Install it with `pip install .` in a clone of linkcbr, either into this project's .venv or on your PATH. " +
  "If it is installed elsewhere, set linkcbr.path.";

let client: LanguageClient | undefined;
let restarted = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.commands.registerCommand("linkcbr.restart", restart),
    vscode.commands.registerCommand("linkcbr.linkHere", () =>
      vscode.commands.executeCommand("editor.action.sourceAction", { kind: "source.linkHere", apply: "never" }),
    ),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("linkcbr") && restart()),
  );
  void restart();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  await running?.dispose().catch(() => undefined); // it throws if the server never started
}

/** One at a time, or two servers could be left running. */
function restart(): Promise<void> {
  return (restarted = restarted.then(deactivate).then(start));
}

async function start(): Promise<void> {
  const setting = vscode.workspace.getConfiguration("linkcbr").get("path", "");
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const command = findProgram(setting, folders);
  if (command === undefined) {
    void offerHelp(setting ? `linkcbr.path is ${setting}, which is not a file.` : `linkcbr was not found. ${INSTALL}`);
    return;
  }
  const documentSelector = [{ scheme: "file", pattern: PAGES }];
  const middleware: Middleware = {
    workspace: { willRenameFiles: async (event, next) => withoutUnseen(await next(event), documentSelector) },
  };
  client = new LanguageClient("linkcbr", "linkcbr", { command, args: ["lsp"] }, { documentSelector, middleware });
  await client.start().catch(() => void offerHelp(`\`${command} lsp\` did not start. It needs linkcbr 0.2 or later.`));
}

/** The server knows a file that is no page, such as mkdocs.yml, only as it was saved. */
function withoutUnseen(edit: vscode.WorkspaceEdit | null | undefined, seen: vscode.DocumentSelector) {
  const unseen = vscode.workspace.textDocuments.filter((each) => each.isDirty && !vscode.languages.match(seen, each));
  const safe = new vscode.WorkspaceEdit();
  for (const [uri, edits] of edit?.entries() ?? []) {
    if (unseen.some((each) => each.uri.toString() === uri.toString())) {
      const name = vscode.workspace.asRelativePath(uri);
      void vscode.window.showWarningMessage(`${name} has unsaved changes, so its links were not updated.`);
    } else {
      safe.set(uri, edits);
    }
  }
  return safe.size ? safe : undefined;
}

async function offerHelp(problem: string): Promise<void> {
  const choice = await vscode.window.showWarningMessage(problem, "Try Again", "Open Settings");
  if (choice === "Try Again") {
    await restart();
  } else if (choice === "Open Settings") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "linkcbr.path");
  }
}

// Starts `wireplay lsp`, which does all the work.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient, type LanguageClientOptions } from "vscode-languageclient/node";

const PATH_SETTING = "wireplay.path";

// The server finds the game that each file is in, and says nothing about other files.
const OPTIONS: LanguageClientOptions = {
  documentSelector: [
    { scheme: "file", language: "json" },
    { scheme: "file", language: "jsonc" },
    { scheme: "file", pattern: "**/*.{csv,tsv,tmx}" },
  ],
};

let client: LanguageClient | undefined;
// Restarts take turns, so that two at once cannot leave two servers running.
let restarted: Promise<void> = Promise.resolve();

export function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("wireplay.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(PATH_SETTING) && restart()),
  );
  return restart();
}

export async function deactivate(): Promise<void> {
  // A client that never started refuses to stop.
  await client?.dispose().catch((): void => {});
  client = undefined;
}

function restart(): Promise<void> {
  restarted = restarted.then(deactivate).then(start);
  return restarted;
}

async function start(): Promise<void> {
  const command = workspace.getConfiguration().get<string>(PATH_SETTING) || "wireplay";
  client = new LanguageClient("wireplay", "wireplay", { command, args: ["lsp"] }, OPTIONS);
  await client.start().catch((): void => void offerSetting(command));
}

async function offerSetting(command: string): Promise<void> {
  const message = `Cannot run "${command} lsp". Put wireplay on the PATH, or set ${PATH_SETTING}.`;
  if (await window.showErrorMessage(message, "Open Settings")) {
    await commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
  }
}

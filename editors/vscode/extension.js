// Starts `stepcheck server`, and starts it again when its setting changes.
const { execFile } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGES = ["latex", "tex", "markdown", "quarto", "rmd", "python"];
let client;

function command(folder) {
  const chosen = vscode.workspace.getConfiguration("stepcheck").get("path");
  const local = folder && path.join(folder, ".venv", "bin", "stepcheck");
  return chosen || (local && fs.existsSync(local) ? local : "stepcheck");
}

async function start() {
  await deactivate();
  const folder = vscode.workspace.workspaceFolders?.[0].uri.fsPath;
  const server = { command: command(folder), args: ["server"], options: { cwd: folder } };
  const documentSelector = LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme })));
  try {
    await promisify(execFile)(server.command, ["--version"]);
  } catch {
    vscode.window.showErrorMessage("Cannot run stepcheck. Install it, or give its path in the setting stepcheck.path.");
    return;
  }
  client = new LanguageClient("stepcheck", "stepcheck", server, { documentSelector });
  await client.start();
}

function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("stepcheck.restart", start),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("stepcheck") && start()),
  );
  return start();
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

module.exports = { activate, deactivate };

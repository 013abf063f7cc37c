// Finding the linkcbr program.

import { statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";

const IS_WINDOWS = process.platform === "win32";
const PROGRAM = IS_WINDOWS ? "linkcbr.exe" : "linkcbr";
const ENVIRONMENTS = [".venv", "venv", "env"];

/** `setting` is the user's choice, or empty. `folders` are those of the workspace. */
export function findProgram(setting: string, folders: string[]): string | undefined {
  return (setting ? chosen(setting, folders) : usual(folders)).find(isFile);
}

function chosen(setting: string, folders: string[]): string[] {
  const given = setting.replace(/^~(?=[\\/])/, homedir()).replace("${workspaceFolder}", ".");
  if (path.isAbsolute(given)) {
    return [given];
  }
  return [...folders, ...searchPath()].map((folder) => path.resolve(folder, given));
}

function usual(folders: string[]): string[] {
  const own = folders.flatMap((folder) => ENVIRONMENTS.map((name) => path.join(folder, name)));
  const active = [process.env.VIRTUAL_ENV, process.env.CONDA_PREFIX].filter((folder) => folder !== undefined);
  const scripts = [...own, ...active].map((folder) => path.join(folder, IS_WINDOWS ? "Scripts" : "bin"));
  // pipx and uv install there, and an editor that was started from the desktop may not have it on its PATH.
  const personal = path.join(homedir(), ".local", "bin");
  return [...scripts, ...searchPath(), personal].map((folder) => path.join(folder, PROGRAM));
}

function searchPath(): string[] {
  return (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

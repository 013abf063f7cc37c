import json
import os
import re
import subprocess

from support.editors import PROGRAM, editor_program
from support.notes import DIARY, KILN
from support.sites import PROJECT

# What an author does, with Neovim's own client. Only the choice from the menu is made by the script.
SESSION = """
local seen = {}
local function await(what, test) assert(vim.wait(60000, test, 20), "no " .. what) end
local function line() return vim.api.nvim_buf_get_lines(0, 4, 5, true)[1] end

vim.cmd.edit("docs/diary.md")
vim.api.nvim_buf_set_lines(0, 4, 4, true, { "Schön 🏺! Before you load the shelves, read the Kiln Firing Schedule twice." })
await("diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
local mark = vim.diagnostic.get(0)[1]
seen.phrase = line():sub(mark.col + 1, mark.end_col)

vim.ui.select = function(items, _, choose) choose(items[1], 1) end
vim.api.nvim_win_set_cursor(0, { mark.lnum + 1, mark.col })
vim.lsp.buf.code_action()
await("link", function() return line():find("](", 1, true) and #vim.diagnostic.get(0) == 0 end)
seen.linked = line()

vim.api.nvim_create_autocmd("CompleteChanged", { callback = function()
  seen.first = vim.fn.complete_info({ "items" }).items[1].word
  vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
  vim.schedule(function() vim.cmd("qall!") end)
end })
vim.api.nvim_input("Go<CR>We wait for [slow cooling](")
"""


def test_neovim_shows_a_proposal_writes_it_and_completes_an_address(docs, tmp_path):
    """It is set up by the very lines that the manual gives."""
    project = docs.parent
    [set_up] = re.findall(r"```lua\n(.*?)```", (PROJECT / "docs/editor.md").read_text(), re.DOTALL)
    guarded = f"local ok, why = pcall(function()\n{SESSION}\nend)\nif not ok then print(why) vim.cmd('cquit') end"
    (script := tmp_path / "session.lua").write_text(set_up + guarded)
    homes = {f"XDG_{name}_HOME": str(tmp_path / name) for name in ("STATE", "CACHE", "DATA")}
    environment = os.environ | homes | {"PATH": os.pathsep.join([str(PROGRAM.parent), os.environ["PATH"]])}
    command = [editor_program("nvim"), "--clean", "-n", "--headless", "-c", f"luafile {script}"]
    done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert json.loads((project / "seen.json").read_text()) == {
        "phrase": KILN,
        "linked": f"Schön 🏺! Before you load the shelves, read the [{KILN}](guide/kiln.md) twice.",
        "first": "guide/kiln.md#slow-cooling",
    }
    assert (project / "docs/diary.md").read_text() == DIARY

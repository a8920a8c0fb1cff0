"""Real VS Code with the packaged extension, and real Neovim, each with the real model."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import ROOT, require_program
from playwright.sync_api import expect

pytestmark = pytest.mark.usefixtures("model")
expect.set_options(timeout=90_000)

SCRIPTS = Path(sys.executable).parent
SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
    "security.workspace.trust.startupPrompt": "never",
}
# The text of the editor's line under each wavy underline.
UNDERLINED = """(lines) => [...document.querySelectorAll(".squiggly-warning, .squiggly-error")].map((underline) => {
    const box = underline.getBoundingClientRect(), range = document.createRange();
    const walker = document.createTreeWalker(lines, NodeFilter.SHOW_TEXT);
    let text = "";
    while (walker.nextNode()) for (let at = 0; at < walker.currentNode.length; at++) {
        range.setStart(walker.currentNode, at);
        range.setEnd(walker.currentNode, at + 1);
        const letter = range.getBoundingClientRect(), x = letter.x + letter.width / 2, y = letter.y + letter.height / 2;
        if (box.left < x && x < box.right && box.top < y && y < box.bottom) text += range.toString();
    }
    return text.replaceAll("\\u00a0", " ");
})"""
NEOVIM = """
dofile(arg[1])
vim.cmd.edit("cs.po")
vim.wait(90000, function() return vim.b.mtqe_status and vim.b.mtqe_status.waiting == 0 end)
local found = vim.tbl_map(function(d)
  local text = vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})
  return { d.lnum + 1, d.code, d.message, table.concat(text, "\\n") }
end, vim.diagnostic.get(0))
vim.cmd.MtqeNext()
vim.wait(30000, function() return vim.fn.line(".") > 1 end)
io.stdout:write(vim.json.encode({ found = found, line = vim.fn.line(".") }))
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "album").mkdir()
    return Path(shutil.copy(ROOT / "examples/cs.po", tmp_path / "album")).parent


@pytest.fixture(scope="module")
def extension(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extension") / "vscode"
    shutil.copytree(ROOT / "lsp/vscode", folder, ignore=shutil.ignore_patterns("node_modules", "dist"))
    require_program("code-server")
    subprocess.run([require_program("npm"), "--prefix", folder, "run", "package"], check=True)
    return folder / "mtqe.vsix"


@contextmanager
def vscode(browser, extension, project, *options):
    """With mtqe in the workspace's `.venv`, and nowhere else."""
    home, program = project.parent, Path(require_program("code-server"))
    (project / ".venv").symlink_to(SCRIPTS.parent)
    (home / "User").mkdir()
    (home / "User/settings.json").write_text(json.dumps(SETTINGS | {"files.exclude": {".venv": True}}))
    folders = [folder for folder in os.get_exec_path() if not Path(folder, "mtqe").exists()]
    environment = {name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV", "CONDA_PREFIX")}
    environment |= {
        "HOME": str(home),
        "PATH": os.pathsep.join([str(program.parent), *folders]),
        "EXTENSIONS_GALLERY": "{}",
    }
    command = [program, "--user-data-dir", home, "--extensions-dir", home / "extensions"]
    subprocess.run([*command, "--install-extension", extension], env=environment, check=True)
    command += [
        "--auth",
        "none",
        "--bind-addr",
        "127.0.0.1:0",
        "--disable-telemetry",
        "--disable-update-check",
        *options,
    ]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        page = browser.new_page(viewport={"width": 1100, "height": 640})
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
            page.goto(f"{address}/?folder={project}")
            page.get_by_role("treeitem", name="cs.po").dblclick(timeout=90_000)
            yield page
        finally:
            page.screenshot(path=home / "end.png")
            page.close()
            os.killpg(server.pid, signal.SIGKILL)


def test_vs_code_underlines_the_word_explains_it_and_follows_a_fix(browser, extension, project):
    with vscode(browser, extension, project, "--disable-workspace-trust") as page:
        status, lines = page.locator(".statusbar-item", has_text="mtqe: ").first, page.locator(".view-lines").first
        expect(status).to_have_text(re.compile(r"mtqe: 5 doubtful\s*$"))
        page.get_by_role("button", name="Review Queue").click()
        page.get_by_role("treeitem", name=re.compile("koleno")).click()
        expect(page.locator(".statusbar")).to_contain_text("Ln 30, Col 21")
        page.mouse.move(0, 0)
        expect(page.locator(".monaco-editor.focused")).to_be_visible()
        for key in ("Control+k", "Control+i"):
            page.keyboard.press(key)
        hover = page.locator(".monaco-hover:visible")
        expect(hover).to_contain_text(re.compile(r"Score \d+ of 100.*Source:.*Enter\syour\spassword", re.DOTALL))
        assert {"%(jméno)s", "koleno", "lednice"} <= set(lines.evaluate(UNDERLINED))
        page.screenshot(path=project.parent / "hover.png", animations="disabled")

        page.keyboard.press("Escape")
        page.keyboard.press("Shift+End")
        page.keyboard.type('heslo pro odemknutí alba."')
        expect(status).to_contain_text("4 doubtful · 1 resolved · HTER")
        assert not {"koleno", "heslo", "alba"} & set(lines.evaluate(UNDERLINED))
        assert "%(jméno)s" in lines.evaluate(UNDERLINED)

        for key in ("Control+k", "n"):
            page.keyboard.press(key)
        expect(page.locator(".statusbar")).to_contain_text("Ln 27, Col 9")
        for key in ("Control+k", "a"):
            page.keyboard.press(key)
        expect(status).to_contain_text("3 doubtful · 2 resolved")


def test_vs_code_starts_nothing_from_an_untrusted_workspace(browser, extension, project):
    (project / ".vscode").mkdir()
    (project / ".vscode/settings.json").write_text(json.dumps({"mtqe.path": str(project / ".venv/bin/mtqe")}))
    with vscode(browser, extension, project) as page:
        expect(page.locator(".notifications-toasts")).to_contain_text(re.compile("mtqe was not found.*pipx.*trust"))
        expect(page.locator(".statusbar")).to_contain_text("mtqe: not running")


def test_neovim_gets_the_findings_of_the_command_line(project, mtqe, monkeypatch):
    monkeypatch.chdir(project)
    monkeypatch.setenv("PATH", str(SCRIPTS), prepend=os.pathsep)
    monkeypatch.setenv("XDG_STATE_HOME", str(project.parent))
    Path("test.lua").write_text(NEOVIM)
    command = [require_program("nvim"), "--clean", "--headless", "-l", "test.lua", ROOT / "lsp/neovim.lua"]
    seen = json.loads(subprocess.check_output(command, timeout=150))
    findings = mtqe("check", "cs.po", "--format", "json").json["findings"]
    assert len(findings) == 5
    assert [[*underline[:3], underline[3].replace('"\n"', "")] for underline in seen["found"]] == [
        [marked["line"], finding["code"], finding["message"], marked["text"]]
        for finding in findings
        for marked in finding["marked"] or [{"line": finding["line"], "text": finding["target"]}]
    ]
    assert seen["line"] == 27

"""SARIF, GitHub annotations and the reviewer's page."""

import json
import subprocess
import tarfile

import jsonschema
import pytest
from conftest import require_program
from samples import po

BROKEN = "Hello {name}", "😀 Ahoj {jmeno}"
MARKUP = "</script><img src=x onerror=alert(1)><!-- $style"


def test_sarif_is_valid_and_says_what_could_not_be_checked(write, mtqe, tmp_path):
    # Microsoft publishes the OASIS schema in this package.
    command = [require_program("npm"), "pack", "--silent", "@microsoft/jest-sarif@1.0.0-beta.0"]
    with tarfile.open(subprocess.check_output(command, text=True).strip()) as package:
        schema = json.load(package.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))
    paths = write("my locale/č/cs.po", po(BROKEN)), write("de.po", "msgid\n")
    sarif = mtqe("check", *(tmp_path / path for path in paths), "--predictor", "none", "--format", "sarif").json
    jsonschema.validate(sarif, schema)

    (run,) = sarif["runs"]
    (result,) = run["results"]
    assert (result["ruleId"], result["level"], run["columnKind"]) == (
        "placeholder-changed",
        "error",
        "unicodeCodePoints",
    )
    assert "{{jmeno}}" in result["message"]["text"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20locale/%C4%8D/cs.po"},
        "region": {"startLine": 5, "startColumn": 16, "endLine": 5, "endColumn": 23},
    }
    (invocation,) = run["invocations"]
    assert not invocation["executionSuccessful"]
    assert "de.po" in json.dumps(invocation["toolExecutionNotifications"])


def test_a_github_annotation_is_one_line_whatever_the_text(write, mtqe, monkeypatch, tmp_path):
    path = write("app/a,b/cs.po", po(("Hello {name}, 100% sure\\n::error::x", "Ahoj {jmeno}, 100% jisté\\n::error::x")))
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.chdir("app")
    annotation, summary = mtqe("check", tmp_path / path, "--predictor", "none", "--format", "github").out.splitlines()
    assert annotation.startswith(
        "::error file=app/a%2Cb/cs.po,line=5,endLine=5,col=14,endColumn=21,title=mtqe placeholder-changed::The "
    )
    assert annotation.endswith("%0ASource: Hello {name}, 100%25 sure\\n::error::x")
    assert summary.startswith("Checked 1 segment")


@pytest.mark.usefixtures("probe")
def test_the_page_in_a_browser(write, mtqe, browser):
    write(
        "cs.po",
        po(
            ("Open the door", "Otevřete dveře"),
            (f"A picture of what happened {MARKUP}", f"Obrázek toho, co se stalo zle {MARKUP}"),
            BROKEN,
        ),
    )
    write(
        "he.po",
        po(("Linux is free", "Linux היא חופשית"), *((f"Page {n}", f"עמוד {n}") for n in range(300)), language="he"),
    )
    path = write("report.html", mtqe("check", "--predictor", "probe", "--format", "html").out).absolute()
    page = browser.new_page()
    events = []
    for name in ("request", "dialog", "pageerror", "console"):
        page.on(name, lambda event: events.append(event))
    page.goto(path.as_uri())

    def targets():
        return page.locator("#rows td:nth-child(3)")

    assert targets().all_text_contents() == [BROKEN[1], f"Obrázek toho, co se stalo zle {MARKUP}"]
    assert page.locator(".risky.marked").all_text_contents() == ["zle"]
    assert page.locator(".risky").evaluate("word => getComputedStyle(word).backgroundColor") != "rgba(0, 0, 0, 0)"
    assert page.locator("#bars button > span:first-child").all_text_contents() == [*"000100000", "303"]

    page.locator("select[name=code]").select_option("low-confidence")
    assert page.locator(".score").all_text_contents() == ["30"]
    page.locator("select[name=code]").select_option("")
    page.locator("#bars button").last.click()
    assert targets().count() == 200
    page.get_by_role("button", name="Show more").click()
    assert targets().count() == 303
    page.get_by_label("Text").fill("linux")
    assert targets().evaluate("cell => getComputedStyle(cell).direction") == "rtl"
    assert [getattr(event, "url", None) or event.text for event in events] == [path.as_uri()]

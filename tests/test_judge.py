"""The rating page, served by a real process to a real browser."""

import csv
import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests
from conftest import ROOT
from playwright.sync_api import expect

from mtqe_plugin.judge import web
from mtqe_plugin.judge.screens import Screens
from mtqe_plugin.judge.study import Study

MARKUP = '<img src=x onerror="document.title=1"> <b>jó</b>'
TEXTS = {"source.en": ["One", "=Two"], "alpha.hu": [MARKUP, "jó kettő"], "beta.hu": ["rossz egy", "rossz kettő"]}
STUDY = "study.db", "--source", "source.en", "--target", "alpha.hu", "beta.hu"


@pytest.fixture
def serve(write):
    """Each call kills the last server, and starts another."""
    for name, lines in TEXTS.items():
        write(name, "\n".join(lines))
    running = []

    def stop():
        while running:
            with running.pop() as process:
                process.kill()

    def start(*arguments, port=0):
        stop()
        command = [sys.executable, "-m", "mtqe_plugin", "judge", *arguments, "--port", str(port)]
        running.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return running[-1].stdout.readline().strip()

    start.stop = stop
    yield start
    stop()


def enter(browser, url, name):
    page = browser.new_page()
    page.goto(url)
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("#source")).not_to_be_empty()
    return page


def rate(page, good, bad, done):
    for text in page.locator("article .text").all_inner_texts():
        page.keyboard.type(bad if "rossz" in text else good)
    expect(page.locator("#count")).to_have_text(f"{done} of 2 done")


def test_two_raters_at_once_and_a_killed_server(browser, serve, mtqe):
    url = serve(*STUDY)
    first, second = (enter(browser, url, name) for name in ("First", "Second"))
    seen = first.locator("article .text").all_inner_texts()
    assert not any(name in first.content() for name in ("alpha", "beta"))
    rate(first, "55", "21", done=1)
    rate(second, "54", "21", done=1)
    seen += first.locator("article .text").all_inner_texts()
    assert MARKUP in seen
    assert (first.locator("main img").count(), first.title()) == (0, "Judge translations")
    expect(first.locator("#pace")).to_contain_text("s per sentence")

    serve.stop()
    second.keyboard.press("5")
    expect(second.get_by_role("alert")).to_contain_text("earlier answers are safe")
    serve("study.db", port=urlsplit(url).port)
    rate(second, "54", "21", done=2)
    first.close()
    first = enter(browser, url, " first")
    expect(first.locator("#count")).to_have_text("1 of 2 done")
    rate(first, "55", "21", done=2)
    expect(first.locator("#finished")).to_be_visible()

    mtqe("judge", "study.db", "--export", "out")
    columns = [Path("out", name).read_text(encoding="utf-8").splitlines() for name in ("target.hu", "labels.txt")]
    assert dict(zip(*columns, strict=True)) == {
        MARKUP: "4.75",
        "jó kettő": "4.75",
        "rossz egy": "1.5",
        "rossz kettő": "1.5",
    }
    with open("out/judgements.csv", encoding="utf-8-sig", newline="") as file:
        assert {row["source"] for row in csv.DictReader(file)} == {"One", "'=Two"}
    figures = mtqe("agreement", "study.db", "--format", "json").json
    assert [figures[scale]["exact"] for scale in ("adequacy", "fluency")] == [1, 0.5]
    assert mtqe("agreement", "out/judgements.csv", "--format", "json").json == figures


def test_comparing_and_a_source_that_is_not_understood(browser, serve, mtqe):
    page = enter(browser, serve(*STUDY, "--compare"), "First")
    page.keyboard.press("2" if "rossz" in page.locator("article .text").first.inner_text() else "1")
    expect(page.locator("#count")).to_have_text("1 of 2 done")
    page.keyboard.press("0")
    expect(page.locator("#finished")).to_be_visible()
    mtqe("judge", "study.db", "--export", "out")
    assert Path("out/labels.txt").read_text().split() == ["100", "0"]


def test_raters_get_the_translations_in_orders_of_their_own(serve):
    serve(*STUDY, "--compare")
    screens = Screens(study := Study(Path("study.db")))
    places = set()
    for rater in map(str, range(40)):
        places.add(is_bad_first := "rossz" in screens.show(rater, 0)["translations"][0])
        screens.answer(rater, 0, 0, -1 if is_bad_first else 1, 1.0)
    assert (places, {answer.value for answer in study.answers()}) == ({True, False}, {1})


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "https://example.invalid"}, 403),
        ({"Host": "example.invalid"}, 403),
        ({"Content-Type": "text/plain"}, 403),
    ],
)
def test_other_sites_are_refused(serve, headers, status):
    url = serve(*STUDY)
    assert urlsplit(url).hostname == "127.0.0.1"
    body = json.dumps({"rater": "a", "screen": None})
    assert (
        requests.post(f"{url}screen", body, headers={"Content-Type": "application/json"} | headers).status_code
        == status
    )


def test_on_a_network_the_token_is_needed(serve, monkeypatch):
    serve(*STUDY)
    monkeypatch.setattr(web, "is_loopback", lambda host: False)
    with web.JudgeServer(Study(Path("study.db")), "127.0.0.1", 0) as server, ThreadPoolExecutor() as pool:
        url, token = server.url.split("#")
        for given, status in (("", 403), (token[:-1], 403), (token, 200)):
            pool.submit(server.handle_request)
            headers = {"Authorization": f"Bearer {given}"}
            assert (
                requests.post(f"{url}screen", json={"rater": "a", "screen": 0}, headers=headers).status_code == status
            )


def test_a_study_is_never_replaced(serve, mtqe):
    serve(*STUDY)
    assert "holds a study of other files" in mtqe("judge", *STUDY[:-1]).err
    assert "is not a file of judgements" in mtqe("judge", "source.en", *STUDY[1:]).err
    with closing(sqlite3.connect("study.db")) as database:
        database.execute("PRAGMA user_version = 2")
    assert "upgrade mtqe" in mtqe("judge", "study.db").err


def test_a_study_of_format_1_still_opens(mtqe, write):
    """Never write that file again: users have studies like it."""
    with closing(sqlite3.connect("study.db")) as database:
        database.executescript((ROOT / "tests/stored/study-1.sql").read_text(encoding="utf-8"))
    mtqe("judge", "study.db", "--export", "out")
    assert [Path("out", name).read_text() for name in ("target.hu", "labels.txt")] == ["Egy\n", "4.5\n"]

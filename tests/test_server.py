"""The language server, as an editor meets it. `probe_plugin` stands in for the model."""

import json
from pathlib import Path

import pytest
from lsp_client import Client
from samples import po

import mtqe_plugin

GOOD = "Open the door", "Otevřete dveře"
BAD = "Close the window", "Zavřete to zle okno"
WORSE = "Wash the dishes now", "Umyjte zle hned všechno zle nádobí"
BROKEN = "Hello %(name)s", "Ahoj %(jmeno)s"

LOW, CHANGED = ("low-confidence", "zle"), ("placeholder-changed", "%(jmeno)s")

AWKWARD = (
    '<xliff version="1.2"><file source-language="en" target-language="cs"><body>\r\n'
    '<trans-unit id="1"><source>Hi 😀 {name} &amp; friends</source>\r\n'
    "<target>😀 Ahoj\u2028&amp; &#x1F600; přátelé {jmeno}</target></trans-unit>\r\n"
    '<trans-unit id="2"><source>Tea &lt;3 and\r\ncake</source>'
    "<target>Čaj 🍵 &lt;3 a\r\nten z&#108;e dort</target></trans-unit>\r\n"
    "</body></file></xliff>\r\n"
)


@pytest.fixture
def start(probe, write):
    clients = []

    def start_client(*options, **settings):
        clients.append(Client(*(options or ("--predictor", "probe")), **settings))
        return clients[-1]

    yield start_client
    (probe / "hold").unlink(missing_ok=True)
    assert [client.stop() for client in clients] == [0] * len(clients)


def seen(probe):
    return [line.strip("'") for line in (probe / "seen").read_text(encoding="utf-8").splitlines()]


def messages(client):
    return [params["message"] for params in client.said("window/showMessage")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_the_api_the_cli_and_the_server_agree_on_an_awkward_file(start, write, mtqe, encoding):
    path = write("cs.xlf", AWKWARD)
    client = start(encoding=encoding)
    uri = client.open(path)
    diagnostics = client.expect(uri, ("placeholder-changed", "{jmeno}"), ("low-confidence", "z&#108;e"))
    from_server = [(d["code"], d["message"], *client.offsets(uri, d["range"])) for d in diagnostics]

    def offset(line, column):
        return sum(len(earlier) + 1 for earlier in AWKWARD.split("\n")[: line - 1]) + column - 1

    placed = mtqe_plugin.check(path, predictor="probe").findings()
    assert from_server == [(p.finding.code, p.finding.message, *(offset(*end) for end in p.range())) for p in placed]
    assert from_server == [
        (f["code"], f["message"], offset(f["line"], f["column"]), offset(f["end_line"], f["end_column"]))
        for f in mtqe("check", path, "--predictor", "probe", "--format", "json").json["findings"]
    ]


def test_an_underline_follows_escapes_and_wrapped_lines_and_goes_with_a_fix(start, write, probe):
    client = start()
    uri = client.open(
        write("cs.po", "\ufeff" + po(GOOD, ('Say \\"hello\\" now', 'Řekni \\"ahoj\\" z"\n"le teď'), BROKEN))
    )
    client.expect(uri, ("low-confidence", 'z"\n"le'), CHANGED)
    client.replace(uri, 'z"\n"le', "hned")
    client.expect(uri, CHANGED)
    client.wait(lambda: seen(probe)[3:] == ['Řekni "ahoj" hned teď'])


def test_an_omission_points_at_the_source_in_its_own_file(start, write):
    write(".mtqe.yaml", "overrides:\n  - paths: [text.cs]\n    source: text.en\n")
    client = start()
    source = client.open(write("text.en", "Open the door\nBring 😀 the umbrella\n"))
    uri = client.open(write("text.cs", "Otevřete dveře\nPřineste…\n"))
    (diagnostic,) = client.expect(uri, ("omission", "Přineste…"))
    location = diagnostic["relatedInformation"][0]["location"]
    assert (location["uri"], client.text_in(source, location["range"])) == (source, "umbrella")

    client.replace(source, "Open the door", "Open {door}")
    client.expect(uri, ("placeholder-missing", "Otevřete dveře"), ("omission", "Přineste…"))


def test_rules_do_not_wait_for_the_model_and_an_edit_jumps_the_queue(start, write, probe):
    (probe / "hold").touch()
    others = [(f"Count the sheep {number}", f"Spočítejte ovce {number}") for number in range(300)]
    client = start()
    uri = client.open(write("cs.po", po(BROKEN, *others, ("Bring a very long ladder", "Přineste velmi dlouhý žebřík"))))
    client.expect(uri, CHANGED)
    first_batch = client.wait(lambda: seen(probe))
    client.replace(uri, "dlouhý", "zle")
    client.expect(uri, CHANGED)
    (probe / "hold").unlink()
    client.expect(uri, CHANGED, LOW)
    assert seen(probe)[len(first_batch)] == "Přineste velmi zle žebřík"

    client.wait(lambda: any(progress["value"]["kind"] == "end" for progress in client.said("$/progress")))
    assert len(seen(probe)) == len(set(seen(probe))) == 302


def test_a_score_that_an_edit_overtook_is_never_shown(start, write, probe):
    (probe / "hold").touch()
    client = start()
    uri = client.open(write("cs.po", po(BAD)))
    client.wait(lambda: seen(probe))
    client.replace(uri, "to zle ", "")
    client.expect(uri)
    (probe / "hold").unlink()
    client.wait(lambda: any(status["scored"] for status in client.said("mtqe/status")))
    assert not any(params["diagnostics"] for params in client.said("textDocument/publishDiagnostics"))


def test_cached_scores_are_shown_without_the_predictor(start, write, probe):
    mtqe_plugin.check(path := write("cs.po", po(GOOD, BAD)), predictor="probe")
    client = start()
    client.expect(client.open(path), LOW)
    assert len(seen(probe)) == 2


def test_a_half_typed_catalogue_keeps_its_other_findings(start, write):
    client = start()
    uri = client.open(write("cs.po", po(BROKEN, GOOD, BAD).replace('dveře"', "dveře")))
    client.expect(uri, CHANGED, LOW, ("syntax", '"Otevřete dveře'))
    client.replace(uri, "jmeno", "name")
    client.expect(uri, LOW, ("syntax", '"Otevřete dveře'))
    client.replace(uri, "dveře", 'zle dveře"')
    client.expect(uri, LOW, LOW)


def test_half_typed_xml_keeps_its_other_findings_in_their_new_places(start, write):
    client = start()
    uri = client.open(write("cs.xlf", AWKWARD))
    client.expect(uri, ("placeholder-changed", "{jmeno}"), ("low-confidence", "z&#108;e"))
    client.replace(uri, "Ahoj", "Ahoj\r\n<g")
    diagnostics = client.wait(lambda: client.diagnostics(uri))
    assert [diagnostic["code"] for diagnostic in diagnostics] == ["low-confidence", "syntax"]
    assert client.text_in(uri, diagnostics[0]["range"]) == "z&#108;e"


def test_a_hover_gives_source_score_and_reasons_as_plain_words(start, write):
    client = start()
    uri = client.open(write("cs.po", po(("Click ``` ![x](y) here", "Klikni ``` ![x](y) zle sem"), GOOD)))
    client.expect(uri, LOW)
    hover = client.request("textDocument/hover", textDocument={"uri": uri}, position=client.at(uri, "zle"))
    assert hover["contents"]["value"].split("\n\n") == [
        "**Score 30 of 100**",
        '- Compare "zle" with the source.',
        "Source:\n````text\nClick ``` ![x](y) here\n````",
    ]
    everything = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}
    hints = client.request("textDocument/inlayHint", textDocument={"uri": uri}, range=everything)
    assert [(hint["label"], hint["position"]["line"]) for hint in hints] == [("30", 4), ("90", 7)]


@pytest.mark.parametrize(
    ("name", "text", "spelling"),
    [
        ("cs.po", po(("A and B", "A spojka B")), r"\"&\" <\\"),
        ("cs.xlf", AWKWARD.replace("Čaj", "spojka"), '"&amp;" &lt;\\'),
    ],
)
def test_a_fix_is_spelt_as_its_file_needs(start, write, name, text, spelling):
    client = start()
    uri = client.open(write(name, text))
    (action,) = (action for action in client.actions(uri, "spojka").values() if "Spell" in json.dumps(action))
    (edit,) = action["edit"]["changes"][uri]
    assert (client.text_in(uri, edit["range"]), edit["newText"]) == ("spojka", spelling)


def test_an_accepted_segment_is_quiet_everywhere_until_it_changes(start, write, mtqe):
    client = start()
    uri = client.open(path := write("locale/cs.po", po(BROKEN, BAD)))
    client.expect(uri, CHANGED, LOW)

    def run(title, near):
        command = client.actions(uri, near)[title]["command"]
        client.command(command["command"], **command["arguments"][0])

    run("Accept this segment", "zle")
    client.expect(uri, CHANGED)
    summary = mtqe("check", path, "--predictor", "probe", "--format", "json").json["summary"]
    assert (Path(".mtqe-baseline.jsonl").exists(), summary["warnings"], summary["accepted"]) == (True, 0, 1)
    client.replace(uri, "okno", "okénko")
    client.expect(uri, CHANGED, LOW)
    client.replace(uri, "okénko", "okno")
    client.expect(uri, CHANGED)
    run("Stop accepting this segment", "zle")
    client.expect(uri, CHANGED, LOW)


def test_the_queue_is_worst_first_and_progress_counts_the_work(start, write):
    client = start()
    uri = client.open(write("cs.po", po(GOOD, BAD, WORSE, BROKEN)))
    client.expect(uri, LOW, LOW, LOW, CHANGED)
    assert [item["target"] for item in client.command("mtqe.queue", uri=uri)] == [BROKEN[1], WORSE[1], BAD[1]]
    assert [client.command("mtqe.next")["range"]["start"]["line"] for _ in range(4)] == [13, 10, 7, 13]
    assert client.said("window/showDocument")[0]["selection"]["start"] == client.at(uri, "%(jmeno)s")

    uri = client.open(write("de/cs.po", po(GOOD, BAD, WORSE)))
    client.expect(uri, LOW, LOW, LOW)
    client.replace(uri, "to zle okno", "to okno")
    status = client.command("mtqe.progress", uri=uri)
    assert [status[key] for key in ("segments", "doubtful", "resolved", "edited")] == [3, 1, 1, 1]
    # One word deleted; the three translations now have 2 + 3 + 6 words.
    assert status["hter"] == pytest.approx(100 / 11)


def test_the_config_takes_effect_saved_or_not_and_survives_being_half_typed(start, write):
    client = start()
    uri = client.open(write("cs.po", po(BROKEN, BAD)))
    client.expect(uri, CHANGED, LOW)
    path = write(".mtqe.yaml", "threshold: 10\n")
    client.expect(uri, CHANGED)
    config = client.open(path)
    client.replace(config, "threshold: 10", "severity: {placeholder: off}")
    client.expect(uri, LOW)
    client.replace(config, "severity", "severty")
    assert "did you mean 'severity'" in client.wait(lambda: client.diagnostics(config))[0]["message"]
    client.expect(uri, LOW)
    client.notify("textDocument/didClose", textDocument={"uri": config})
    client.expect(uri, CHANGED)
    client.expect(config)
    assert messages(client) == []


@pytest.mark.parametrize("agrees", [True, False])
def test_the_download_is_offered_once_with_its_size(start, write, probe, agrees):
    (probe / "remote").touch()
    client = start(answer=0 if agrees else 1)
    uri = client.open(write("cs.po", po(BROKEN, BAD)))
    client.wait(lambda: client.said("window/showMessageRequest"))
    if not agrees:
        client.replace(uri, "okno", "okénko")
        client.notify("textDocument/didSave", textDocument={"uri": uri})
        client.expect(uri, CHANGED)
        client.wait(lambda: any(status["needsDownload"] for status in client.said("mtqe/status")))
        assert (probe / "remote").exists()
        client.command("mtqe.download")
    client.expect(uri, CHANGED, LOW)
    (question,) = client.said("window/showMessageRequest")
    assert "3 MB" in question["message"]


def test_without_model_or_network_there_is_one_message_and_the_rules(start, write):
    client = start("--predictor", "neural", answer=0)
    uri = client.open(write("cs.po", po(BROKEN, BAD)))
    client.wait(lambda: messages(client))
    client.replace(uri, "Ahoj", "Nazdar")
    client.expect(uri, CHANGED)
    assert "1.9 GB" in client.said("window/showMessageRequest")[0]["message"]
    assert ["mtqe download" in message for message in messages(client)] == [True]


def test_a_crashing_rule_or_predictor_is_named_once_and_costs_only_its_segments(start, write):
    words = {"accident": "havárie", "impact": "pád"}
    crashes = [(f"An {word} {number}", f"To je {words[word]} {number}") for number in (1, 2) for word in words]
    client = start()
    uri = client.open(write("cs.po", po(*crashes, BROKEN, BAD)))
    client.expect(uri, CHANGED, LOW)
    client.replace(uri, "pád 1", "pád 1!")
    client.expect(uri, CHANGED, LOW)
    assert sorted(message.partition(" of probe failed")[0] for message in messages(client)) == [
        "mtqe: the check 'probe'",
        "mtqe: the predictor 'probe'",
    ]


def test_other_files_get_nothing_and_load_no_model(start, write, probe):
    client = start()
    texts = {"package.json": '{"name": "zle",', "ci.yml": "on: [push", "notes.txt": "zle", "main.ts": "let a = <T>1"}
    for name, text in texts.items():
        uri = client.open(write(name, text))
        assert client.request("textDocument/hover", textDocument={"uri": uri}, position=client.position(uri, 1)) is None
        client.expect(uri)
    assert (messages(client), client.said("mtqe/status"), seen(probe)) == ([], [], [])


def test_an_unknown_language_is_said(start, write):
    client = start()
    client.expect(client.open(write("app.po", po(BROKEN, BAD, language=""))), CHANGED)
    assert "set target-lang in .mtqe.yaml" in client.wait(lambda: messages(client))[0]


def test_a_file_is_checked_though_its_config_or_source_is_half_typed(start, write):
    write(".mtqe.yaml", "treshold: 3\n")
    client = start()
    source = client.open(write("locales/en.json", '{"a": "Hello {name}"}'))
    uri = client.open(write("locales/cs.json", '{"a": "Ahoj {jmeno}"}'))
    client.expect(uri, changed := ("placeholder-changed", "{jmeno}"))
    client.replace(source, '}"', "}")
    client.replace(uri, "Ahoj", "Ahoj zle")
    client.expect(uri, LOW, changed)


def test_a_glossary_takes_effect_unsaved(start, write):
    write(".mtqe.yaml", "glossary: terms.csv\n")
    client = start()
    glossary = client.open(write("terms.csv", "en,cs\ndoor,dveře\n"))
    uri = client.open(write("cs.po", po(("Open the door", "Otevřete dveře"), BROKEN)))
    client.expect(uri, CHANGED)
    client.replace(glossary, "dveře", "vrata")
    client.expect(uri, ("terminology-missing", "Otevřete dveře"), CHANGED)

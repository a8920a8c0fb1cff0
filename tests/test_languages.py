from pathlib import Path

import pytest
from samples import po, read

from mtqe_plugin.languages import language_of_path, normalize


@pytest.mark.parametrize(
    ("written", "tag"),
    [
        *[("cs", "cs"), ("CS", "cs"), ("ces", "cs"), ("Czech", "cs"), ("pt_br", "pt-BR"), ("zh_hans", "zh-Hans")],
        *[("sr@latin", "sr"), ("de_DE.UTF-8", "de-DE"), ("iw", "he"), ("tlh", "tlh"), ("LANGUAGE", None), ("", None)],
    ],
)
def test_normalize(written, tag):
    assert normalize(written) == tag


@pytest.mark.parametrize(
    ("path", "tag"),
    [
        *[
            ("locale/cs/LC_MESSAGES/app.po", "cs"),
            ("po/pt_BR.po", "pt-BR"),
            ("po/pt-br.po", "pt-BR"),
            ("po/mt.po", "mt"),
        ],
        *[("messages.de-CH.xlf", "de-CH"), ("news.hu", "hu"), ("news.hu.txt", "hu"), ("fr/classes.po", "fr")],
        *[("app_cs.po", "cs"), ("app_zh_CN.po", "zh-CN"), ("news.en-de.txt", "de"), ("de/how_to.po", "de")],
        *[("out.mt", None), ("mt.txt", None), ("test.src", None), ("messages.po", None), ("ref.txt", None)],
        *[("mt/out.txt", None), ("run/out.txt", None), ("hyp.tok", None)],
    ],
)
def test_language_of_path(path, tag):
    assert language_of_path(Path("/project") / path) == tag


def test_the_file_outranks_flags_config_and_path_in_that_order(write):
    def language(**options):
        return read("de.po", **options).entries[0].segment.target_lang

    write("de.po", po(("a", "b"), language=""))
    assert language() == "de"
    write(".mtqe.yaml", "target-lang: no")
    assert language() == "no"
    assert language(target_lang="hu") == "hu"
    write("de.po", po(("a", "b"), language="cs"))
    assert language(target_lang="hu") == "cs"
    assert "so hu is not used" in read("de.po", target_lang="hu").notes[0]

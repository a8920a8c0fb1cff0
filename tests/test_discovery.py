"""Which files of a repository are translations, and of what."""

import os
import subprocess
from pathlib import Path

import pytest
from conftest import require_program
from samples import po, problem, read

import mtqe_plugin
from mtqe_plugin import Engine, State
from mtqe_plugin.engine.discovery import walk
from mtqe_plugin.files import Files

CONTENT = {
    ".json": '{"a": "%s"}',
    ".arb": '{"a": "%s"}',
    ".yml": "a: %s",
    ".xml": '<resources><string name="a">%s</string></resources>',
    ".properties": "a=%s",
    ".strings": '"a" = "%s";',
    ".ftl": "a = %s",
}


def write_pair(write, source, target):
    write(source, CONTENT[Path(source).suffix] % "Tea")
    return write(target, CONTENT[Path(target).suffix] % "Čaj")


@pytest.mark.parametrize(
    ("source", "target", "language"),
    [
        ("locales/en.json", "locales/pt-BR.json", "pt-BR"),
        ("i18n/en_US.json", "i18n/zh_Hant_TW.json", "zh-Hant-TW"),
        ("lang/en-us.json", "lang/fil.json", "fil"),
        ("lang/english.json", "lang/german.json", "de"),
        ("lang/en.json", "lang/cz.json", "cs"),
        ("locales/en/nav.json", "locales/de/nav.json", "de"),
        ("locales/en/admin/id.json", "locales/de/admin/id.json", "de"),
        ("strings_en.i18n.json", "strings_de.i18n.json", "de"),
        ("en-common.json", "de-common.json", "de"),
        ("locales/en.default.json", "locales/de.json", "de"),
        ("package.nls.json", "package.nls.zh-cn.json", "zh-CN"),
        ("l10n/app_en.arb", "l10n/app_pt_BR.arb", "pt-BR"),
        ("config/locales/devise.en.yml", "config/locales/devise.no.yml", "no"),
        ("res/values/strings.xml", "res/values-pt-rBR/strings.xml", "pt-BR"),
        ("res/values/strings.xml", "res/values-in-land/more.xml", "id"),
        ("my_app.properties", "my_app_zh_CN.properties", "zh-CN"),
        ("text_en.properties", "text_de.properties", "de"),
        ("Base.lproj/App.strings", "zh-Hans.lproj/App.strings", "zh-Hans"),
        ("English.lproj/App.strings", "German.lproj/App.strings", "de"),
        ("l10n/en-US/browser/menu.ftl", "l10n/kab/browser/menu.ftl", "kab"),
    ],
)
def test_each_ecosystem_s_source_is_found(write, source, target, language):
    write_pair(write, source, target)
    report = mtqe_plugin.check(".", predictor="none")
    assert (report.problems, [skipped.path for skipped in report.skipped]) == ([], [Path(source)])
    (file,) = report.files
    (segment,) = (entry.segment for entry in file.document.entries)
    assert (segment.source, segment.target, segment.source_lang[:2], segment.target_lang) == (
        "Tea",
        "Čaj",
        "en",
        language,
    )


@pytest.mark.parametrize(
    ("settings", "text", "source", "target"),
    [
        (".mtqe.yaml", "source-lang: de", "de-DE.json", "en.json"),
        ("l10n.yaml", "arb-dir: lib\ntemplate-arb-file: app_de.arb\n", "lib/app_de.arb", "lib/app_en.arb"),
        ("manifest.json", '{"default_locale": "de"}', "_locales/de/messages.json", "_locales/en/messages.json"),
    ],
)
def test_the_source_language_need_not_be_english(write, settings, text, source, target):
    write(settings, text)
    segment = read(write_pair(write, source, target)).entries[0].segment
    assert (segment.source, segment.source_lang[:2], segment.target_lang) == ("Tea", "de", "en")


OTHER_FILES = {
    "package.json": '{"name": "app", "description": "An app of ours"}',
    "locales/de/package.json": "{",
    "languages/py/settings.json": "{",
    "de.lproj/Built.strings": b"bplist00\xdb\0",
    "tsconfig.json": "{ // a comment\n}",
    "data/id.json": b"\xff{",
    "docker-compose.yml": "a: [",
    "deploy/it/values.yaml": "{{ template }}",
    "pom.xml": "<project>",
    "res/values-night/strings.xml": "<resources/>",
    "res/values-de/dimens.xml": '<resources><dimen name="a">1dp</dimen></resources>',
    "res/layout-de/main.xml": "<LinearLayout/>",
    "gradle.properties": "a=\\u",
    "application.properties": "a=b",
    "application-it.properties": "a=c",
    "locales/de.ts": "export default {a: '<TS>'}",
    "video.ts": b"G@\0\x11\xff",
    "level.tmx": '<?xml version="1.0"?><map version="1"/>',
    "templates/de/mail.ftl": "<#if a>${b}</#if>",
    "people.csv": "id,no,name\n1,2,Ann Lee\n",
    "prices.csv": 'a,"b\n\xe9'.encode("latin-1"),
    "edges.csv": "source,target,weight\nAnn Lee,Bo Ng,1\n",
    "redirects.tsv": "source\ttarget\n/old\t/new\n",
    "speakers.csv": "country,English,French\nCanada,20,7\n",
    "log.jsonl": '{"level": "info", "source": "db"}\n{',
}


def test_other_files_are_left_alone(write):
    for name, content in OTHER_FILES.items():
        write(name, content)
    write("po/cs.po", po(("Tea", "Čaj")))
    report = mtqe_plugin.check(".", predictor="none")
    assert (report.problems, report.summary.files, report.exit_status) == ([], 1, 0)
    assert {skipped.path for skipped in report.skipped} == set(map(Path, OTHER_FILES))


@pytest.mark.parametrize(
    "name",
    ["locales/de.json", "i18n/de/app.yml", "app_de.arb", "values-de/strings.xml", "messages_de.properties", "de.ftl"],
)
def test_a_translation_without_a_source_is_not_passed_over(write, name):
    write(name, CONTENT[Path(name).suffix] % "Tee")
    assert "its source file was not found" in problem(".")


def test_a_missing_file_is_said_to_be_missing(write):
    assert "cannot be read" in problem("package.json")
    assert "cannot be read" in problem("app.properties")


@pytest.mark.parametrize(
    ("template", "source", "target"),
    [
        ("texts/master.json", "texts/master.json", "texts/cs.json"),
        ("texts/master.json", "texts/master.json", "out/translated.json"),
        ("master/{name}", "master/app.json", "cs/app.json"),
        ("master/{subpath}", "master/admin/app.json", "cs/admin/app.json"),
        ("'{folder}/{domain}.base.json'", "a/app.base.json", "a/app_cs.json"),
    ],
)
def test_the_config_names_a_source_and_spares_other_files(write, template, source, target):
    write(".mtqe.yaml", f"source: {template}")
    write_pair(write, source, target)
    write("package.json", OTHER_FILES["package.json"])
    write("tsconfig.json", OTHER_FILES["tsconfig.json"])
    write("cs.po", po(("Tea", "Čaj")))
    write_pair(write, "app.properties", "app_cs.properties")
    report = mtqe_plugin.check(".", predictor="none")
    assert report.problems == []
    assert {file.document.file.path for file in report.files} == {
        Path(target),
        Path("cs.po"),
        Path("app_cs.properties"),
    }
    assert {verdict.segment.source for verdict in report.verdicts} == {"Tea"}


def test_a_configured_source_that_is_missing_is_said(write):
    write(".mtqe.yaml", "source: master.json")
    assert "master.json, which .mtqe.yaml names, does not exist" in problem(write("locales/de.json", '{"a": "b"}'))


def test_a_named_source_pairs_any_two_files(write):
    assert read(write_pair(write, "a.json", "b.json"), source="a.json").entries[0].segment.source == "Tea"
    assert (
        read(write("b.csv", "Čaj, prosím"), source=write("a.csv", "Tea, please")).entries[0].segment.source
        == "Tea, please"
    )
    assert "leave out --source" in problem(write("cs.po", po(("Tea", "Čaj"))), source="a.csv")


def xliff(language, *pairs):
    units = "".join(f"<trans-unit><source>{key}</source><target>{text}</target></trans-unit>" for key, text in pairs)
    return f'<xliff><file source-language="en" target-language="{language}">{units}</file></xliff>'


@pytest.mark.parametrize(("suffix", "build"), [("xlf", xliff), ("po", lambda tag, *pairs: po(*pairs, language=tag))])
def test_sources_that_are_keys_get_their_texts_from_the_english_file(write, suffix, build):
    write(f"app.en.{suffix}", build("en", ("menu.tea", "Tea"), ("milk", "Milk"), ("menu.new", "New")))
    pairs = ("menu.tea", "Čaj"), ("milk", "Mléko"), ("menu.old", "Starý"), ("menu.new", "__menu.new"), ("Oh no", "Ne")
    write(f"app.cs.{suffix}", build("cs", *pairs))
    (file,) = mtqe_plugin.check(".", predictor="none").files
    assert [(entry.segment.source, entry.segment.state) for entry in file.document.entries] == [
        ("Tea", State.TRANSLATED),
        ("Milk", State.TRANSLATED),
        ("menu.old", State.EXCLUDED),
        ("New", State.UNTRANSLATED),
        ("Oh no", State.TRANSLATED),
    ]


def test_a_host_s_files_stand_in_for_the_disk(write):
    class Buffers(Files):
        def exists(self, path):
            return path.name in ("en.json", "cs.json")

        def read_bytes(self, path):
            return b'{"a": "%s"}' % path.stem.encode()

    segment = Engine().read(Path("cs.json"), files=Buffers()).entries[0].segment
    assert (segment.source, segment.target) == ("en", "cs")


def found(folder):
    return {path.as_posix() for path in walk(Path(folder), [".po"], pytest.fail)}


def test_what_git_ignores_is_passed_over(write):
    git = require_program("git")
    subprocess.run([git, "init", "-q"], check=True)
    write(
        ".gitignore",
        "\ufeffbuild/\r\n/top.po\r\n*.old.po\r\nout/*\r\n!out/keep.po\r\n!build/a.po\r\n[z-a\r\n!\r\n\\\r\n",
    )
    write("sub/.gitignore", "!b.old.po\ndeep/**/c.po\ngen/**\n!gen/a.po\n")
    write(".git/info/exclude", "private.po\n")
    names = "a top sub/top a.old sub/b.old sub/a.old build/a sub/build/a out/a out/keep sub/deep/x/c deep/c private"
    for name in [*names.split(), "sub/gen/a", "sub/gen/b"]:
        write(f"{name}.po", "")
    listing = [git, "-c", f"core.excludesFile={os.devnull}", "ls-files", "--others", "--exclude-standard", "*.po"]
    kept = set(subprocess.run(listing, check=True, capture_output=True, text=True).stdout.split())
    assert found(".") == kept
    assert found("sub") == {name for name in kept if name.startswith("sub/")}
    assert found("build") == {"build/a.po"}


def test_hidden_folders_packages_and_pipes_are_passed_over(write):
    for name in ("a.po", ".cache/a.po", "node_modules/x/a.po", "env/a.po", "env/pyvenv.cfg"):
        write(name, "")
    if hasattr(os, "mkfifo"):
        os.mkfifo("pipe.po")
    assert found(".") == {"a.po"}

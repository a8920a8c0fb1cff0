import pytest
from conftest import ROOT
from samples import po, problem

import mtqe_plugin
from mtqe_plugin.text.terms import may_hold


@pytest.fixture
def codes(write):
    def check(glossary, source, target, language="de", name="terms.csv"):
        write(name, glossary)
        write(".mtqe.yaml", f"glossary: [{name}]")
        report = mtqe_plugin.check(write("app.po", po((source, target), language=language)), predictor="none")
        assert not report.problems
        return [placed.finding.code.removeprefix("terminology-") for placed in report.findings()]

    return check


@pytest.mark.parametrize(
    ("language", "term", "right", "wrong"),
    [
        ("de", "Ordner", "Unterordnern", "Verzeichnisse"),
        ("de", "Konto", "Benutzerkonten", "Das konnte der Account"),
        ("de", "Buch", "Bücher", "Hefte"),
        ("de", "anmelden", "Melden Sie sich an", "Einloggen"),
        ("cs", "složka", "Ve složce", "V adresáři"),
        ("cs", "složka", "Pět složek", "Slovník"),
        ("pl", "plik tymczasowy", "Tymczasowych plików", "Plików stałych"),
        ("ru", "папка", "Нет папок", "Нет каталогов"),
        ("ru", "учётная запись", "Учетной записи", "Аккаунта"),
        ("fi", "kauppa", "Kaupassa", "Myymälässä"),
        ("tr", "kitap", "Kitabı", "Defteri"),
        ("fr", "mot de passe", "Mots de passe", "Codes secrets"),
        ("fr", "journal", "Journaux", "Registres"),
        ("pt", "configuração", "Configurações", "Ajustes"),
        ("ar", "مجلد", "بالمجلدات", "الدليل"),
        ("ja", "フォルダー", "このフォルダを開く", "このディレクトリを開く"),
        ("ja", "保存する", "保存しました", "セーブしました"),
        ("zh", "文件夹", "打开文件夹", "打开文件"),
        ("ko", "폴더", "폴더를 여세요", "디렉터리를 여세요"),
        ("th", "โฟลเดอร์", "เปิดโฟลเดอร์นี้", "เปิดแฟ้มนี้"),
        ("de", "Ordner", "Ord&ner", "Mappe"),
    ],
)
def test_a_term_may_be_inflected(codes, language, term, right, wrong):
    glossary = f"source,target\nentry,{term}\n"
    assert codes(glossary, "Entries", right, language) == []
    assert codes(glossary, "Entries", wrong, language) == ["missing"]


TERMS = """source,target,forbidden,do not translate,language
file,Datei,,,
file system,Dateisystem|Filesystem,System,,
folder,Ordner,Verzeichnis,,
folder,dossier,,,fr
Bridge,,,yes,
,,Handy,,
"""


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("The file system", "Das Filesystem", []),
        ("Your profile", "Ihr Profil", []),
        ("Open {file} at https://a.org/file", "Öffne {file} auf https://a.org/file", []),
        ("Fi&le", "&Akte", ["missing"]),
        ("The folders", "Die Verzeichnisse", ["forbidden"]),
        ("The index", "Das Verzeichnis", []),
        ("Your phones", "Ihre Handys", ["forbidden"]),
        ("Start Bridge", "Brücke starten", ["translated"]),
        ("Start Bridge", "Bridge-App starten", []),
        ("The bridge", "Die Brücke", []),
    ],
)
def test_what_a_glossary_asks_for(codes, source, target, expected):
    assert codes(TERMS, source, target) == expected


TBX_2 = """<martif><text><body><termEntry><langSet xml:lang="en-US"><tig><term>folder</term></tig></langSet>
<langSet xml:lang="de-DE"><ntig><termGrp><term>Ordner</term></termGrp></ntig><tig><term>Mappe</term>
<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
</langSet></termEntry></body></text></martif>"""
TBX_3 = (
    TBX_2.replace("martif", "tbx")
    .replace("termEntry", "conceptEntry")
    .replace("langSet", "langSec")
    .replace("<tig", "<termSec")
    .replace("</tig", "</termSec")
)


@pytest.mark.parametrize(
    ("name", "glossary"),
    [
        (
            "a.csv",
            "\ufeffOur terms;;\r\n\r\nSource Term;Target Term;Status\r\nfolder ;Ordner;\r\nfolder;Mappe;Forbidden\r\n",
        ),
        ("a.csv", "ID,English,German,fr,forbidden\n1,folder,Ordner,dossier,Mappe\n"),
        ("a.tsv", "en\tde\tavoid\nfolder\tOrdner\tMappe\n".encode("utf-16")),
        ("a.yaml", "- {source: folder, target: Ordner, forbidden: [Mappe]}"),
        ("a.yaml", "terms:\n  folder: {de: Ordner, no: mappe, forbidden: Mappe}"),
        ("a.tbx", TBX_2),
        ("a.tbx", TBX_3),
    ],
)
def test_each_kind_of_file_says_the_same(codes, name, glossary):
    found = [codes(glossary, "A folder", target, name=name) for target in ("Ein Ordner", "Eine Mappe", "Ein Fach")]
    assert found == [[], ["forbidden"], ["missing"]]


def test_a_glossary_is_for_the_language_in_its_name(codes):
    assert codes("folder: Ordner", "A folder", "Un dossier", "fr", "terms.de.yaml") == []
    assert codes("folder: Ordner", "A folder", "Ein Fach", "de-AT", "terms.de.yaml") == ["missing"]


def test_the_example(codes):
    assert codes((ROOT / "examples/glossary.csv").read_bytes(), "Open the folder", "Otevřít adresář", "cs") == [
        "forbidden"
    ]


@pytest.mark.parametrize(
    ("name", "glossary", "said"),
    [
        ("a.csv", "folder,Ordner\n", "a.csv:1:1: has no header"),
        ("a.csv", "source,target\n,Ordner\n", "a.csv:2:1: this entry has no source term"),
        ("a.csv", "source,target,language\na,b,Elvish\n", "a.csv:2:1: 'Elvish' is no language"),
        ("a.yaml", "- source: a\n  targte: b", "a.yaml:2:3: 'targte' is no language and no key"),
        ("a.yaml", "a: [[b]]", "a.yaml:1:4: write a term"),
        ("a.tbx", "<tmx/>", "a.tbx:1:1: is not TBX"),
        ("a.xlsx", "", "a.xlsx: is no kind of glossary"),
    ],
)
def test_a_bad_glossary_is_named_with_its_fault(write, name, glossary, said):
    write(name, glossary)
    write(".mtqe.yaml", f"glossary: [{name}]")
    assert said in problem(write("de.po", po(("a", "b"))))


@pytest.mark.parametrize(
    ("term", "language", "forms", "others"),
    [
        ("Datei", "de", "Dateien Textdatei", "Daten Update"),
        ("Konto", "de", "Konten Kontostand", "Kontakt Kontrolle"),
        ("окно", "ru", "окна окон", "около волокно"),
    ],
)
def test_a_short_term_is_told_from_words_like_it(term, language, forms, others):
    assert [word for word in f"{forms} {others}".split() if may_hold(term, word, language)] == forms.split()

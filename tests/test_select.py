import pytest
import sacrebleu

from mtqe_plugin.corpus.selecting import chrf_between

pytestmark = pytest.mark.usefixtures("probe")

SOURCES = ["Open the front door", "It costs 15 euros", "Please close the window", "Thank you"]
# The probe's score falls for "zle". Each system fails on another line.
SYSTEMS = {
    "a.cs": ["Otevři zle přední dveře", "Stojí to 15 eur", "Prosím zavři okno", "Děkuji"],
    "b.cs": ["Otevři přední dveře", "Stojí to 51 eur", "Prosím zavři okno", "Děkuji"],
    "c.cs": ["Otevři přední dveře", "Stojí to 15 eur", "", "Děkuji"],
}
BEST = ["Otevři přední dveře", "Stojí to 15 eur", "Prosím zavři okno", "Děkuji"]


@pytest.fixture
def select(mtqe, write):
    for name, lines in {"src.en": SOURCES, **SYSTEMS}.items():
        write(name, "\n".join(lines) + "\n")
    return lambda *arguments: mtqe("select", "--source", "src.en", "--predictor", "probe", *arguments)


def test_agreement_is_sacrebleus_sentence_chrf():
    systems = list(SYSTEMS.values())
    expected = [
        sacrebleu.sentence_chrf(ours, [theirs]).score
        for voter in systems
        for judged in systems
        for ours, theirs in zip(judged, voter, strict=True)
    ]
    assert chrf_between(systems).ravel().tolist() == pytest.approx(expected)


def test_the_best_of_each_line_with_a_report(select):
    outcome = select(*SYSTEMS)
    assert (outcome.status, outcome.out.splitlines()) == (0, BEST)
    rows = [row.split() for row in outcome.err.splitlines() if row.partition(" ")[0] in SYSTEMS]
    assert sum(int(row[1]) for row in rows) == len(SOURCES)
    assert [int(row[1]) + int(row[2]) for row in rows] == [3, 3, 3]


def test_jsonl_names_the_winner_whatever_the_order(select):
    for order in (list(SYSTEMS), list(SYSTEMS)[::-1]):
        records = select(order[0], "--format", "jsonl", *order[1:]).records
        assert [SYSTEMS[record["system"]][record["line"] - 1] for record in records] == BEST


def test_one_system_is_printed_as_it_is(select):
    assert select("c.cs").out.splitlines() == SYSTEMS["c.cs"]


def test_two_systems_that_are_nearly_one_do_not_elect_each_other(select, write):
    for name in ("x.cs", "y.cs"):
        write(name, "".join(f"{line} zle\n" for line in BEST))
    write("good.cs", "\n".join(BEST))
    assert select("x.cs", "y.cs", "good.cs").out.splitlines() == BEST


def test_a_system_that_crashed_does_not_sway_the_others(select, write):
    write("good.cs", "\n".join(BEST))
    write("longer.cs", "\n".join([f"{BEST[0]} zle", *(f"{line} tedy" for line in BEST[1:])]))
    write("blank.cs", "\n" * len(BEST))
    assert select("longer.cs", "good.cs", "blank.cs").out.splitlines() == BEST


def test_a_short_file_is_named(select, write):
    write("b.cs", "Ahoj\n")
    outcome = select(*SYSTEMS)
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err.startswith("b.cs:2: error: has 1 lines, but its source src.en has 4")

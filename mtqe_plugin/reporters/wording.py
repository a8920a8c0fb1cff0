"""Sentences that several reports share."""

from mtqe_plugin.report import Report


def summary_line(report: Report) -> str:
    summary = report.summary
    counts = (summary.errors, "error"), (summary.warnings, "warning"), (summary.hints, "hint")
    found = ", ".join(counted(count, noun) for count, noun in counts if count) or "no findings"
    scored = f"{summary.scored} scored" if report.signatures else "rules only"
    checked = f"Checked {counted(summary.checked, 'segment')} in {counted(summary.files, 'file')} ({scored}): {found}."
    sentences = [checked if summary.checked or any(count for count, _ in counts) else "Nothing was checked."]
    skipped = (
        (summary.unchanged, f"{summary.unchanged} unchanged"),
        (summary.untranslated, f"{summary.untranslated} not yet translated"),
        (summary.excluded, f"{summary.excluded} excluded"),
        (len(report.skipped), f"{counted(len(report.skipped), 'file')} without translations"),
    )
    if passed_over := ", ".join(phrase for count, phrase in skipped if count):
        sentences.append(f"Skipped {passed_over}.")
    if summary.accepted:
        sentences.append(f"The baseline hides {counted(summary.accepted, 'finding')}.")
    if report.problems:
        sentences.append(f"{counted(len(report.problems), 'problem')} left the check incomplete.")
    return " ".join(sentences)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"

"""One source that a file translates in two ways."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from mtqe_plugin.data import Finding, Segment, Severity, State

# Access keys, as in "開く(&O)", spacing and punctuation make no other translation.
_INCIDENTAL = re.compile(r"\([&_]\w\)|[\s&_.,:;!?…。：！？\"'“”„«»’-]")
_LONGEST_QUOTE = 60


class ConsistencyCheck:
    def check_file(self, segments: Sequence[Segment]) -> Iterator[tuple[int, Finding]]:
        first: dict[str, Segment] = {}
        varied = {
            segment.source for segment in segments if first.setdefault(segment.source, segment).target != segment.target
        }
        groups = defaultdict(list)
        for index, segment in enumerate(segments) if varied else ():
            if segment.source in varied and _is_comparable(segment):
                groups[segment.source, segment.target_lang].append(index)
        for indices in groups.values():
            wordings = {index: _INCIDENTAL.sub("", segments[index].target).casefold() for index in indices}
            usual = Counter(wordings.values()).most_common(1)[0][0]
            model = next(segments[index].target for index in indices if wordings[index] == usual)
            quote = model if len(model) <= _LONGEST_QUOTE else model[:_LONGEST_QUOTE] + "…"
            message = (
                f"This file also translates the same source as '{quote}'; use one wording if the meaning is the same."
            )
            yield from (
                (index, Finding("inconsistent", Severity.INFO, message))
                for index in indices
                if wordings[index] != usual
            )


def _is_comparable(segment: Segment) -> bool:
    if segment.state is not State.TRANSLATED or segment.plural or not segment.target.strip():
        return False
    # A single word that was given a context has several meanings.
    return sum(map(str.isalpha, segment.source)) > 1 and (" " in segment.source or "has-context" not in segment.flags)

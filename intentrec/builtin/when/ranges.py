"""Turn a stretch into a Range, with the words that open or close it: "since", "after", "for 2 hours"."""

from dataclasses import replace

from intentrec.builtin.when.durations import read_length
from intentrec.builtin.when.line import Line
from intentrec.builtin.when.moments import Moment
from intentrec.builtin.when.placing import place, place_moment
from intentrec.builtin.when.stretches import Stretch
from intentrec.values import Range


def as_range(line: Line, stretch: Stretch) -> tuple[int, int, Range]:
    """The range and where its words lie. A lone time of day gives an empty one."""
    start, end, moment, last, length = stretch
    lead = line.behind(r"(\w+) (?:on |at |around |about |the )*", start)
    opener = lead[1].replace("through", "until") if lead else ""
    if length:
        begins = place_moment(line, moment).start
        return start, end, Range(begins, length.counted_from(begins))
    if last:
        first, final = place(line, stretch)
        value = Range(first.start, final.end)
        is_opened = opener in ("from", "between", "after", "starting")
    else:
        end, value = _from_one_moment(line, moment, opener)
        is_opened = opener in ("since", "after", "before", "until", "by", "from", "starting")
    return lead.start() if lead and is_opened else start, end, value


def _from_one_moment(line: Line, moment: Moment, opener: str) -> tuple[int, Range]:
    if opener == "since":
        since = place_moment(line.looking_back(), moment).start
        return moment.end, Range(since, line.query.now.replace(microsecond=0))
    start, end, *_ = place_moment(line, moment)
    length = read_length(line, moment.end + len("for ")) if line.word(moment.end) == "for" else None
    if length and (start == end or length.is_whole_days):
        return length.end, Range(start, length.counted_from(start))
    has_day = moment.clock and (moment.days or moment.clock_span[0] > moment.start)
    inner = (
        line.previous(moment.clock_span[0]) if has_day and moment.days_span[0] < moment.clock_span[0] else ""
    )
    if inner in ("after", "from", "starting", "before", "until", "by"):
        day = place_moment(line, replace(moment, clock=None))
        return moment.end, Range(day.start, start) if inner in ("before", "until", "by") else Range(
            start, day.end
        )
    # "Orders from last week" means that week; "from 5pm" and "from Monday onwards" have no end.
    onwards = line.skip("onwards ", moment.end)
    if onwards > moment.end or opener == "starting" or (opener == "from" and start == end):
        return onwards, Range(start, None)
    if backwards := line.match("backwards ", moment.end):
        return backwards.end(), Range(None, end)
    edges = {"after": (end, None), "before": (None, start), "until": (None, end), "by": (None, end)}
    return moment.end, Range(*edges.get(opener, (start, end)))

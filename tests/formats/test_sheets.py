import io

import openpyxl
import pytest

from intentrec import Intent, IntentRec, IntentRecError, IntentRecWarning, formats

CLEAN = 'text,intent\n"hi, you",greet\nhello,greet\nto the café,go\n42,go\npenguins swim,None\n'
ROWS = [
    ["hi, you", "greet"],
    ["hello", "greet"],
    ["to the café", "go"],
    [42, "go"],
    ["penguins swim", "None"],
]


def table(separator, rows):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def workbook(*sheets, merged=()):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        tab = book.create_sheet(f"Tab {number}")
        for row in rows:
            tab.append(row)
        for cells in merged:
            tab.merge_cells(cells)
    book.save(data := io.BytesIO())
    return data.getvalue()


VARIANTS = {
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.txt": table("\t", [["text", "intent"], *ROWS]).encode("utf-16"),
    "excel.csv": CLEAN.encode("cp1252"),
    "no mark.csv": CLEAN.encode("utf-16-le"),
    "mac.CSV": CLEAN.replace("\n", "\r"),
    "semicolons.csv": "sep=;\n" + table(";", [["Text", " INTENT "], *ROWS]),
    "title.csv": "Our bot\nversion 2, draft\n\n,\n" + CLEAN + ",\n\n",
    "names.tsv": table("\t", [["id", "Intent name*", "Training phrases"], *([1, b, a] for a, b in ROWS)]),
    "joined.csv": CLEAN + "\ufeff" + CLEAN,
    "blank.csv": CLEAN.replace("None", ""),
    "case.csv": CLEAN + "hello, Greet \nhello,greet.\n",
    "headless.csv": CLEAN.partition("\n")[2],
    "plain.xlsx": workbook([["text", "intent"], *ROWS]),
    "offset.xlsx": workbook(
        [["Read me"]], [["Bot"], [], [None, "Utterance", "Label"], *([None, *r] for r in ROWS)]
    ),
    "tabs.xlsx": workbook([["text", "intent"], *ROWS[:2]], [["text", "intent"], *ROWS[2:]]),
    "merged.xlsx": workbook([["text", "intent"], *ROWS], merged=["B2:B3", "B4:B5"]),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(load, name):
    clean = load("clean.csv", CLEAN)
    assert (clean.texts("go"), clean.spec.none, clean.notes) == (
        ["42", "to the café"],
        ("penguins swim",),
        "",
    )
    assert load(name, VARIANTS[name]).fingerprint == clean.fingerprint


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode("utf-16")[:-1], "a.csv:6: .*damaged"),
        ("text,intent\nhi,greet\nhello,\nhey,\nbye,leave\nciao,leave\n", "a.csv:3: the intent is blank"),
        ("text,intent\nbye,leave\nciao,leave\nhi,greet\nhello,\n", "a.csv:5: the intent is blank"),
        ("text,intent\nhi,greet\nyo,greet\nhey,\nbye,leave\n", "a.csv:4: the intent is blank"),
        (CLEAN + "hey,greet\nyo,\n", "a.csv:8: the intent is blank"),
        *(
            (f"{CLEAN}yo,{cell}\n", "a.csv:7: .*placeholder")
            for cell in ("#N/A", "#REF!", "#NV", "nan", "〃")
        ),
        (CLEAN + "#NAME?,greet\n", "a.csv:7: .*formula"),
        (CLEAN + "well, hello,greet\n", "a.csv:7: the header has 2 columns, but this row has 3"),
        (CLEAN + '"hello,greet\nbye,go\n', "a.csv:7: a quoted cell"),
        (CLEAN + '"hello,greet\nthe 12",go\n', "a.csv:7: a quote opens here"),
        ("text,intent\nhi,greet\nhello,\nbye,leave\nciao,\n", "a.csv:3: the intent is blank"),
        ("question,message,intent\na,b,c\n", "a.csv:1: the columns .*'question', 'message'"),
        ("Frage,Absicht\nhi,greet\nhello,greet\nhey,greet\n", "no header row.*Frage"),
        ("", "is empty"),
    ],
)
def test_an_ambiguous_sheet_gets_its_cause_named(load, content, message):
    with pytest.raises(IntentRecError, match=message):
        load("a.csv", content)


def test_quotes_in_a_tsv_file_may_be_plain_text(load):
    assert load("a.tsv", 'text\tintent\n"hi" I said\tgreet\n').texts("greet") == ['"hi" I said']


def test_rows_keep_their_line_their_other_columns_and_their_spans(write):
    spans = '"[{""start"": 3, ""end"": 7, ""name"": ""to""}]"'
    path = write("a.csv", f'text,intent,domain,entities\n"two\nlines",a,x,\nto Oslo,a,y,{spans}\n')
    with pytest.warns(match="not trained on: 'domain'"):
        _, row = formats.read_rows(path)
    assert (row.origin.line, row.extra, row.spans) == (4, {"domain": "y"}, ((3, 7, "to"),))


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        ("cp1252", ["it’s €5", "to Zürich"]),
        ("cp1250", ["gdzie jest moje zamówienie", "proszę anulować przesyłkę"]),
        ("cp1251", ["где мой заказ", "отмените заказ"]),
        ("cp932", ["こんにちは", "注文をキャンセルして"]),
    ],
)
def test_a_windows_code_page_is_read_and_named(load, encoding, texts):
    bot = load("a.csv", table(";", [["text", "intent"], *([text, "a"] for text in texts)]).encode(encoding))
    assert bot.texts("a") == texts
    assert "is not UTF-8, and is read as" in bot.notes


def test_blanks_among_shuffled_rows_and_names_with_a_hash_are_kept(load):
    bot = load("a.csv", "text,intent\nhi,#greet\npenguins,\nbye,go\nyo,#greet\n#help!,go\n")
    assert (bot.spec.none, bot.texts("go")) == (("penguins",), ["#help!", "bye"])


def test_a_slots_object_labels_the_values_that_stand_in_the_text(load):
    row = {
        "text": "2 seats, Oslo to oslo",
        "intent": "a",
        "slots": {"stop": ["Oslo", "Oslo"], "n": 2, "x": "?"},
    }
    bot = load("a.json", [row])
    assert bot.marked("a") == ["<n=2> seats, <stop=Oslo> to <stop=oslo>"]
    assert "not in their sentence are left out: 'x'" in bot.notes
    sheet = load("a.tsv", 'Text\tIntent\tSlots\nto Oslo\ta\t{"to": "Oslo"}\n')
    assert (sheet.marked("a"), sheet.notes) == (["to <to=Oslo>"], "")


def test_an_added_intent_that_is_spelt_like_a_declared_one_is_noted(write):
    model = IntentRec()
    model.add(Intent("book_trip"), Intent("greet"))
    with pytest.warns(IntentRecWarning, match="csv:3: 'Book trip' .* beside 'book_trip'") as warned:
        model.add_file(write("more.csv", "text,intent\nhi,greet\nfly me home,Book trip\n"))
    assert len(warned) == 1

import io
import runpy
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"

CONVERSATION = [
    ("hi, I'd like a pizza with ham and olives", "What size?"),
    ("yes", "Sorry, I didn't get that. What size?"),
    ("what time do you close?", "We are open from noon to midnight. What size?"),
    ("jumbo", "When shall we bring it?"),
    ("7:30 pm", "A family classic pizza with ham and olives at 19:30. Is that right?"),
    ("no olives", "A family classic pizza with ham at 19:30. Is that right?"),
    ("no, make it a thin crust", "A family thin pizza with ham at 19:30. Is that right?"),
    ("add goat cheese too", "A family thin pizza with ham and goat cheese at 19:30. Is that right?"),
    ("yes, perfect", "It is on its way."),
    ("a small pizza please", "When shall we bring it?"),
    ("never mind", "Nothing is ordered."),
]


def test_the_weather_bot_finds_a_city_that_it_never_saw(capsys):
    runpy.run_path(str(EXAMPLES / "weather.py"), run_name="__main__")
    assert capsys.readouterr().out == "weather {'location': 'Oslo'}\n"


def test_the_pizza_bot_holds_a_conversation(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(text for text, _ in CONVERSATION)))
    runpy.run_path(str(EXAMPLES / "pizza.py"), run_name="__main__")
    assert capsys.readouterr().out.splitlines()[1:] == [reply for _, reply in CONVERSATION]

import json

from intentrec import Entity, Intent, IntentRec
from intentrec.report.examine import examine


def test_a_slots_object_is_scored_by_value(tmp_path):
    city = Entity("city", {"New York": ["NYC"], "Oslo": []}, closed=True)
    trip = Intent("trip", [("fly to", city), (Entity.builtin("number").slot("seats"), "seats to", city)])
    trip.add_slot(Entity("cabin", ["economy"], closed=True).slot("cabin", default="economy"))
    model = IntentRec()
    model.add(trip, Intent("greet", ["hello"]))
    rows = [
        ("fly to NYC", {"city": "New York", "cabin": "economy"}),
        ("two seats to NYC", {"city": "nyc", "seats": 2}),
        ("fly to Oslo", {"city": "New York"}),
        ("fly to Oslo", {}),
    ]
    path = tmp_path / "test.jsonl"
    path.write_text("".join(json.dumps({"text": t, "intent": "trip", "slots": s}) + "\n" for t, s in rows))
    report = examine(model, path, 0.5)
    assert report["frame_accuracy"] == 50
    faults = [
        [[s["text"] for s in miss[key]] for key in ("slots_missed", "slots_extra")]
        for miss in report["misses"]
    ]
    assert faults == [[["New York"], ["Oslo"]], [[], ["Oslo"]]]

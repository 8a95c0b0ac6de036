from agytui.accounts import readings
from agytui.accounts.reading_log import logged_readings
from agytui.accounts.readings import Reading, forget_reading, log_paths, record_reading
from agytui.agy.quota import Bucket


def record(at, remaining, email="a@example.com", resets_at=None):
    record_reading("main", Reading(at, email, buckets=(Bucket("gemini-5h", remaining, resets_at),)))


def levels(since=0):
    return [(reading.at, reading.buckets[0].remaining) for reading in logged_readings("main", since)]


def test_only_a_change_of_level_is_logged():
    for at, remaining in enumerate((1, 1, 0.9, 0.9, 0.5), 1):
        record(at * 100, remaining, resets_at=at * 100 + 18_000)
    assert levels() == [(100, 1), (300, 0.9), (500, 0.5)]
    assert levels(since=300) == [(300, 0.9), (500, 0.5)]
    assert b"example.com" not in log_paths("main")[1].read_bytes()


def test_the_log_is_bounded_and_keeps_the_newest(monkeypatch):
    monkeypatch.setattr(readings, "LOG_BYTES", 1000)
    for at in range(1, 61):
        record(at, 1 - at / 100)
    assert sum(path.stat().st_size for path in log_paths("main") if path.exists()) < 2300
    assert [at for at, _ in levels()][-9:] == list(range(52, 61))


def test_a_cut_line_spoils_no_other():
    record(1, 0.9)
    with log_paths("main")[1].open("ab") as file:
        file.write(b'\n{"at":2,"buck\xff')
    record(3, 0.7)
    assert levels() == [(1, 0.9), (3, 0.7)]


def test_the_log_goes_with_its_person():
    record(1, 0.9)
    record(2, 0.9, email="b@example.com")
    assert levels() == [(2, 0.9)]
    forget_reading("main")
    assert levels() == []

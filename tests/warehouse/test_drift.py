from tests.warehouse.batches import ask, publish


def test_a_changed_night_is_published_with_a_warning(store):
    publish(store, day=1, seeds=range(60))
    publish(store, day=2, seeds=range(60, 120))
    publish(store, day=3, seeds=range(120, 180), rewards={"win": 100})
    query = "SELECT success, offending FROM validations WHERE severity = 'warning' ORDER BY day"
    (steady, _), (changed, shifts) = ask(store, query)
    assert (steady, changed) == (True, False)
    assert shifts[0].startswith("weapons baseline default: mean total_reward went from")
    assert ask(store, "SELECT count(*) FROM episodes") == [(180,)]

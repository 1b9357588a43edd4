import arenalab
from arenalab.experiments.profiles.loading import load_profile


def test_random_play_is_seeded_and_far_below_the_baseline():
    first, again = (arenalab.evaluate("random", episodes=120) for _ in range(2))
    assert first == again
    assert first.ci_high < arenalab.evaluate("baseline", episodes=120).ci_low


def test_a_profile_that_names_random_evaluates_it(tmp_path):
    (file := tmp_path / "mine.toml").write_text("[nethack.behaviour.episodes]\nrandom = 0\n")
    plan = load_profile(str(file)).nethack
    assert "random" in {match.player.policy for match in plan.rivals}

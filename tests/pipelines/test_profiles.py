import pickle

import pytest

from pipelines.profiles.loading import BUILT_IN, load_profile
from sims.errors import InputError


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, name="mine"):
        (path := tmp_path / f"{name}.toml").write_text(text)
        return load_profile(str(path))

    return write_and_load


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_profiles_load_and_can_go_to_a_worker(name):
    assert pickle.loads(pickle.dumps(load_profile(name))).name == name


def test_a_file_overrides_only_the_keys_that_it_names(load):
    mine = load('base = "smoke"\n[nethack.online.dqn]\nlearning_rate = 0.5')
    smoke = load_profile("smoke")
    assert (mine.name, mine.hash == smoke.hash) == ("mine", False)
    changed, original = (p.nethack.online[0].settings for p in (mine, smoke))
    assert changed == original.model_copy(update={"learning_rate": 0.5})
    assert load('base = "smoke"').hash == smoke.hash


def test_variants_and_scenarios_unfold_in_order_of_precedence(load):
    profile = load("""
        base = "smoke"
        nethack.offline = false
        [nethack.scenarios.liches]
        monsters = ["lich"]
        [nethack.online.own]
        only = ["weapons", "liches"]
        steps = 1
        scenarios.liches.steps = 2
        variants.long = { steps = 3, only = ["liches"] }
    """)
    own = [learner for learner in profile.nethack.online if learner.player.policy == "own"]
    assert [(o.scenario.name, o.player.variant, o.settings.steps) for o in own] == [
        ("weapons", "default", 1),
        ("liches", "default", 2),
        ("liches", "long", 3),
    ]
    assert own[1].scenario.opponents == ("lich",)
    assert not profile.nethack.offline


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[nethak]", 'unknown key "nethak". Did you mean "nethack"?'),
        ("nethack.online.dqn.step = 5", 'nethack.online.dqn: unknown key "step". Did you mean'),
        ("nethack.online.dqn.steps = -5", "nethack.online.dqn: steps: Input should be greater"),
        ('nethack.online.dqn.only = ["wepons"]', 'no scenario "wepons". Did you mean "weapons"?'),
        ('nethack.scenarios.weapons.monsters = ["litch"]', 'Did you mean "lich"?'),
        ("nethack.behaviour.episodes.exprt = 5", 'no policy "exprt". Did you mean "expert"?'),
        ('nethack.offline.offline_cql.data.policies = ["exprt"]', 'Did you mean "expert"?'),
        ('nethack.offline.offline_cql.data.purposes = ["evaluation"]', "must not learn from"),
        ('nethack.policies.expert = "math:sqrt"', '"expert" is the name of another policy'),
        ('nethack.policies.own = "nowhere:play"', "cannot be imported: ModuleNotFoundError"),
        ("battlegrounds.evaluation.games.expert.gredy = 5", 'Did you mean "greedy"?'),
        ('base = "smok"', 'Did you mean "smoke"?'),
        ('base = "mine.toml"', "its own base"),
        ('name = "quick"', "the name of a built-in profile"),
        ('name = "<b>"', "is not up to 60 letters"),
        ("steps = = 3", "not valid TOML: Invalid value (at line 1"),
    ],
)
def test_a_mistake_is_named_with_its_place(load, text, message):
    with pytest.raises(InputError, match=r"mine\.toml: ") as refusal:
        load(text)
    assert message in str(refusal.value)

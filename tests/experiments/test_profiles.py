import pickle
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arenalab._errors import InputError
from arenalab.experiments.profiles.loading import BUILT_IN, load_profile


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


TYPED = """base = "smoke"
[nethack.scenarios.hounds]
base = "items"
monsters = ["hell hound", "Olog-hai"]
role = "valkyrie"
summoning = true
item_pools.wand = { items = ["wand of cold"], count = 1 }
[nethack.offline.offline_cql]
only = ["hounds"]
data = { policies = ["exploring_baseline"], purposes = ["behaviour"] }
[battlegrounds.evaluation.games]
mcts = { expert = 2 }
"""


@pytest.mark.parametrize(
    "retype",
    [
        str.upper,
        str.title,
        lambda text: re.sub('"(.*?)"', "\u201c\\1\u201d", text),
        lambda text: re.sub('"(.*?)"', '" \\1  "', text).replace(" = ", "\xa0= "),
        lambda text: text.replace("[nethack.offline", "[NetHack.offline"),
    ],
)
def test_letter_case_curly_quotes_and_stray_spaces_change_nothing(load, retype):
    assert load(retype(TYPED)).hash == load(TYPED).hash != load('base = "smoke"').hash


def test_the_users_own_names_keep_their_case(load):
    profile = load("""
        name = "Mine"
        nethack.policies.MyBot = "fractions:Fraction"
        nethack.online.DQN.variants.Fast.steps = 5
    """)
    players = [match.player for match in (*profile.nethack.rivals, *profile.nethack.online)]
    assert {("MyBot", "default"), ("dqn", "Fast")} <= {(p.policy, p.variant) for p in players}
    assert profile.name == "Mine"


@given(data=st.data())
def test_any_value_under_any_key_gives_a_profile_or_a_message(tmp_path_factory, data):
    keys = re.findall(r"^\w[\w.]* = ", TYPED, re.MULTILINE)
    values = ["0", "-1", "1e99", "nan", "true", "false", '""', '"\\u0000"', "[]", "[[1]]", "{}"]
    text = TYPED
    for key in data.draw(st.lists(st.sampled_from(keys), min_size=1, max_size=2)):
        line = key + data.draw(st.sampled_from([*values, "{ a = 1 }", "2026-01-01"]))
        text = re.sub(f"(?m)^{key}.*", lambda _, line=line: line, text)
    (path := tmp_path_factory.getbasetemp() / "fuzzed.toml").write_text(text)
    with suppress(InputError):
        assert load_profile(str(path)).name == "fuzzed"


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
        ("nethack.online.dqn.steps = 1\nNetHack.online.DQN.Steps = 2", "dqn.steps: is given twice"),
        ("a." * 2000 + "a = 1", "nested more than 20 deep"),
        ("a = " + "9" * 5000, "not valid TOML"),
        ("steps = = 3", "not valid TOML: Invalid value (at line 1"),
    ],
)
def test_a_mistake_is_named_with_its_place(load, text, message):
    with pytest.raises(InputError, match=r"mine\.toml: ") as refusal:
        load(text)
    assert message in str(refusal.value)


def test_one_value_stands_for_a_list_of_one(tmp_path):
    loaded = []
    for keys in ('hidden = 128\nonly = "weapons"', 'hidden = [128]\nonly = ["weapons"]'):
        (tmp_path / "mine.toml").write_text(f"[nethack.online.dqn]\n{keys}")
        online = load_profile(str(tmp_path / "mine.toml")).nethack.online
        loaded.append([(one.scenario.name, one.settings) for one in online])
    assert loaded[0] == loaded[1]


@pytest.mark.parametrize(
    ("keys", "scenarios"),
    [
        ("online.dqn.steps = 5", ["weapons", "items", "dungeon"]),
        ("scenarios.items = false", ["weapons"]),
        ('policies.old = "0123456789abcdef"', ["weapons", "items"]),
        ("scenarios = { items = false, dungeon = {} }", ["weapons", "dungeon"]),
        ("scenarios = { items = false, weapons = false }", ["dungeon"]),
        ("scenarios.dungeon = false", ["weapons", "items"]),
    ],
)
def test_a_profile_about_the_arena_inherits_no_dungeon(load, keys, scenarios):
    trials = load(f"[nethack]\n{keys}").nethack.trials
    assert [trial.scenario.name for trial in trials] == scenarios


def test_the_dungeon_has_its_own_sizes_behaviour_and_learners(load):
    plan = load("""
        [nethack]
        scenarios.deep = { base = "dungeon", min_depth = 10 }
        evaluation = { fights_per_monster = 5, dungeon_selection_fights = 7 }
        behaviour.scenarios.deep.episodes = { baseline = 3 }
        online.dqn.skip = ["deep", "items"]
        offline.offline_cql.only = ["dungeon"]
        offline.offline_bc = false
        online.climber = false
    """).nethack
    deep = plan.trials[-1]
    assert (deep.selection_episodes, deep.evaluation_episodes) == (7, 60)
    logged = [(m.player.policy, m.episodes) for m in plan.behaviour if m.scenario.name == "deep"]
    assert logged == [("baseline", 3)]
    trained = [one.scenario.name for one in plan.online if one.player.policy == "dqn"]
    assert trained == ["weapons", "dungeon"]
    assert [one.scenario.name for one in plan.offline] == ["dungeon"]
